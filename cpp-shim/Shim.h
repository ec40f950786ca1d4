// What the shim's files share. src/llvm/shim.rs declares the same interface.

#ifndef WAVELIFT_SHIM_H
#define WAVELIFT_SHIM_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Target/TargetMachine.h"

namespace wavelift {

/// Borrowed bytes, not terminated.
struct Text {
  const char *Data;
  size_t Size;

  llvm::StringRef ref() const { return {Data, Size}; }
};

inline Text text(llvm::StringRef Bytes) { return {Bytes.data(), Bytes.size()}; }

/// One function, and what its pass manager lends while a pass runs on it.
struct PassContext {
  llvm::Function *F;
  llvm::FunctionAnalysisManager *Analyses;
  llvm::TargetMachine *Machine;

  template <typename Analysis> typename Analysis::Result &get() const {
    return Analyses->getResult<Analysis>(*F);
  }
};

enum class Change : uint8_t { None, Instructions, ControlFlow };

/// Inclusive and signed.
struct Bounds {
  int64_t Low;
  int64_t High;
};

struct Bits {
  uint64_t Zero;
  uint64_t One;
};

enum class RemarkKind : uint8_t { Passed, Missed, Analysis, Warning };

struct RemarkField {
  Text Key;
  Text Content;
};

/// The source variable, or the fragment of one, that an alloca holds.
struct Variable {
  llvm::DILocalVariable *Node;
  const llvm::DILocation *Location;
  Text Name;
  uint64_t FirstBit;
  uint64_t Bits;
  /// The operations of the address expression, as DWARF opcodes and operands.
  const uint64_t *Operations;
  size_t OperationCount;
};

enum class PipelinePoint : uint8_t {
  Start,
  EarlySimplification,
  FullLinkEarly,
  AfterInlining,
  Peephole,
  VectorizerStart,
  AheadOfLast,
  Last,
  AheadOfFullLinkLast,
  FullLinkLast
};

/// Whether they are bytes that count from 0.
template <typename Enum>
constexpr bool numbered(std::initializer_list<Enum> All) {
  unsigned Next = 0;
  for (const Enum Each : All)
    if (static_cast<unsigned>(Each) != Next++)
      return false;
  return sizeof(Enum) == 1;
}

// src/llvm/shim.rs asserts the same figures.
static_assert(sizeof(Text) == 16 && offsetof(Text, Data) == 0 &&
              offsetof(Text, Size) == 8);
static_assert(sizeof(PassContext) == 24 && offsetof(PassContext, F) == 0 &&
              offsetof(PassContext, Analyses) == 8 &&
              offsetof(PassContext, Machine) == 16);
static_assert(sizeof(Bounds) == 16 && offsetof(Bounds, Low) == 0 &&
              offsetof(Bounds, High) == 8);
static_assert(sizeof(Bits) == 16 && offsetof(Bits, Zero) == 0 &&
              offsetof(Bits, One) == 8);
static_assert(sizeof(RemarkField) == 32 && offsetof(RemarkField, Key) == 0 &&
              offsetof(RemarkField, Content) == 16);
static_assert(sizeof(Variable) == 64 && offsetof(Variable, Node) == 0 &&
              offsetof(Variable, Location) == 8 &&
              offsetof(Variable, Name) == 16 &&
              offsetof(Variable, FirstBit) == 32 &&
              offsetof(Variable, Bits) == 40 &&
              offsetof(Variable, Operations) == 48 &&
              offsetof(Variable, OperationCount) == 56);
static_assert(numbered({Change::None, Change::Instructions,
                        Change::ControlFlow}));
static_assert(numbered({RemarkKind::Passed, RemarkKind::Missed,
                        RemarkKind::Analysis, RemarkKind::Warning}));
static_assert(numbered(
    {PipelinePoint::Start, PipelinePoint::EarlySimplification,
     PipelinePoint::FullLinkEarly, PipelinePoint::AfterInlining,
     PipelinePoint::Peephole, PipelinePoint::VectorizerStart,
     PipelinePoint::AheadOfLast, PipelinePoint::Last,
     PipelinePoint::AheadOfFullLinkLast, PipelinePoint::FullLinkLast}));

inline llvm::PreservedAnalyses preservedAfter(Change Made) {
  if (Made == Change::None)
    return llvm::PreservedAnalyses::all();
  llvm::PreservedAnalyses Kept;
  if (Made == Change::Instructions)
    Kept.preserveSet<llvm::CFGAnalyses>();
  return Kept;
}

} // namespace wavelift

#endif

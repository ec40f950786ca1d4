// Remarks, warnings, errors, and the debug records of variables.

#include "Shim.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace wavelift;

namespace {

template <typename Remark>
void emit(const PassContext &Context, const char *Pass, StringRef Name,
          const DILocation *Location, ArrayRef<RemarkField> Fields) {
  const DiagnosticLocation Where =
      Location ? DiagnosticLocation(DebugLoc(Location))
               : DiagnosticLocation(Context.F->getSubprogram());
  Remark Message(Pass, Name, Where, &Context.F->getEntryBlock());
  for (const RemarkField &Field : Fields)
    Message << ore::NV(Field.Key.ref(), Field.Content.ref());
  Context.F->getContext().diagnose(Message);
}

} // namespace

extern "C" {

bool wavelift_remarks_enabled(const PassContext *Context, const char *Pass) {
  return OptimizationRemarkEmitter::allowExtraAnalysis(*Context->F, Pass);
}

void wavelift_remark(const PassContext *Context, RemarkKind Kind,
                     const char *Pass, Text Name, const DILocation *Location,
                     const RemarkField *Fields, size_t Count) {
  const ArrayRef<RemarkField> Message(Fields, Count);
  switch (Kind) {
  case RemarkKind::Passed:
    return emit<OptimizationRemark>(*Context, Pass, Name.ref(), Location,
                                    Message);
  case RemarkKind::Missed:
    return emit<OptimizationRemarkMissed>(*Context, Pass, Name.ref(), Location,
                                          Message);
  case RemarkKind::Analysis:
    return emit<OptimizationRemarkAnalysis>(*Context, Pass, Name.ref(),
                                            Location, Message);
  case RemarkKind::Warning:
    return emit<DiagnosticInfoOptimizationFailure>(*Context, Pass, Name.ref(),
                                                   Location, Message);
  }
}

void wavelift_error(const PassContext *Context, Text Message) {
  Context->F->getContext().emitError(Message.ref());
}

void wavelift_variables_of(AllocaInst *Alloca, void *Sink,
                           void (*Push)(void *, Variable)) {
  SmallVector<DbgVariableRecord *> Records =
      at::getDVRAssignmentMarkers(Alloca);
  append_range(Records, findDVRDeclares(Alloca));
  for (const DbgVariableRecord *Record : Records) {
    const auto Fragment = Record->getFragmentOrEntireVariable();
    const ArrayRef<uint64_t> Operations =
        (Record->isDbgAssign() ? Record->getAddressExpression()
                               : Record->getExpression())
            ->getElements();
    Push(Sink, {Record->getVariable(), Record->getDebugLoc().get(),
                text(Record->getVariable()->getName()), Fragment.OffsetInBits,
                Fragment.SizeInBits, Operations.data(), Operations.size()});
  }
}

/// Pushes the name and the bits of each variable declared on a line.
void wavelift_variables_at(DILocation *At, void *Sink,
                           void (*Push)(void *, Text, uint64_t)) {
  for (const auto *Node : At->getScope()->getSubprogram()->getRetainedNodes())
    if (const auto *Local = dyn_cast<DILocalVariable>(Node);
        Local && Local->getLine() == At->getLine())
      Push(Sink, text(Local->getName()), Local->getSizeInBits().value_or(0));
}

void wavelift_declare_fragment(AllocaInst *Alloca, const Variable *Whole,
                               size_t KeptOperations, uint64_t FirstBit,
                               uint64_t Bits) {
  SmallVector<uint64_t> Fragment(ArrayRef(Whole->Operations, KeptOperations));
  if (Whole->Node->getSizeInBits() != Bits)
    Fragment.append({dwarf::DW_OP_LLVM_fragment, FirstBit, Bits});
  DbgVariableRecord *Record = DbgVariableRecord::createDVRDeclare(
      Alloca, Whole->Node, DIExpression::get(Alloca->getContext(), Fragment),
      Whole->Location);
  Alloca->getParent()->insertDbgRecordAfter(Record, Alloca);
}

void wavelift_erase_debug_records(Instruction *I) {
  at::deleteAssignmentMarkers(I);
  for (DbgVariableRecord *Record : findDVRDeclares(I))
    Record->eraseFromParent();
}
}

// What the shim's files share. src/llvm/shim.rs declares the same interface.

#ifndef WAVELIFT_SHIM_H
#define WAVELIFT_SHIM_H

#include "llvm/ADT/StringSet.h"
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
  llvm::StringSet<> *ReportedErrors;

  template <typename Analysis> typename Analysis::Result &get() const {
    return Analyses->getResult<Analysis>(*F);
  }
};

enum class Change : uint8_t { None, Instructions, ControlFlow };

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

// Small questions that LLVM's C API cannot answer.

#include "Shim.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace wavelift;

extern "C" {

bool wavelift_loop_contains(Loop *L, BasicBlock *Block) {
  return L->contains(Block);
}

bool wavelift_knows_pass(PassBuilder &Builder, Text Name) {
  FunctionPassManager Passes;
  return !errorToBool(Builder.parsePassPipeline(Passes, Name.ref()));
}

bool wavelift_is_global_isel_on() {
  const auto *Option = static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions().lookup("global-isel"));
  return Option && Option->getValue() == cl::boolOrDefault::BOU_TRUE;
}
}

// Runs a pipeline that may hold the plugin's own passes, as the host does.

#include "AnalysisManagers.h"
#include "Compat.h"
#include "Shim.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace wavelift;

extern "C" bool wavelift_optimise(Module *M, TargetMachine *Machine,
                                  Text Pipeline, bool UnrollsAndVectorises,
                                  void (*Register)(PassBuilder &)) {
  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = Tuning.LoopInterleaving = Tuning.LoopVectorization =
      Tuning.SLPVectorization = UnrollsAndVectorises;
  PassInstrumentationCallbacks Callbacks;
  auto Builder = compat::makeBuilder<PassBuilder>(
      M->getContext(), compat::Preferred(), Machine, Tuning, std::nullopt,
      &Callbacks);
  Register(Builder);
  AnalysisManagers Analyses(Builder);
  ModulePassManager Passes;
  if (errorToBool(Builder.parsePassPipeline(Passes, Pipeline.ref())))
    return false;
  Passes.run(*M, Analyses.Modules);
  return true;
}

// The analyses for a pipeline that the plugin runs itself.

#ifndef WAVELIFT_ANALYSIS_MANAGERS_H
#define WAVELIFT_ANALYSIS_MANAGERS_H

#include "llvm/Passes/PassBuilder.h"

namespace wavelift {

struct AnalysisManagers {
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager Components;
  llvm::ModuleAnalysisManager Modules;

  explicit AnalysisManagers(llvm::PassBuilder &Builder) {
    Builder.registerLoopAnalyses(Loops);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerCGSCCAnalyses(Components);
    Builder.registerModuleAnalyses(Modules);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  }
};

} // namespace wavelift

#endif

// Adds functions to the module, and takes them out again.

#include "Shim.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace wavelift;

extern "C" {

/// An internal function without a body, with the function attributes of `Like`.
/// It stands before the function under the pass, where the pass manager has
/// been already.
Function *wavelift_add_function(const PassContext *Context, Function *Like,
                                FunctionType *Signature, Text Name) {
  Module &Into = *Like->getParent();
  Function *New = Function::Create(Signature, GlobalValue::InternalLinkage,
                                   Like->getAddressSpace(), Name.ref());
  Into.getFunctionList().insert(Context->F->getIterator(), New);
  New->setCallingConv(Like->getCallingConv());
  New->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  New->addFnAttrs(
      AttrBuilder(Into.getContext(), Like->getAttributes().getFnAttrs()));
  if (DISubprogram *Scope = Like->getSubprogram()) {
    DIBuilder Debug(Into, /*AllowUnresolved=*/false, Scope->getUnit());
    New->setSubprogram(Debug.createFunction(
        Scope->getFile(), Scope->getName(), New->getName(), Scope->getFile(),
        Scope->getLine(),
        Debug.createSubroutineType(Debug.getOrCreateTypeArray({})),
        Scope->getScopeLine(), DINode::FlagArtificial,
        (Scope->getSPFlags() & DISubprogram::SPFlagOptimized) |
            DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit));
    Debug.finalizeSubprogram(New->getSubprogram());
  }
  return New;
}

bool wavelift_has_call_graph(const PassContext *Context) {
  return Context->get<ModuleAnalysisManagerFunctionProxy>()
      .cachedResultExists<LazyCallGraphAnalysis>(*Context->F->getParent());
}

void wavelift_delete_function(const PassContext *Context, Function *F) {
  Context->Analyses->clear(*F, F->getName());
  F->replaceAllUsesWith(PoisonValue::get(F->getType()));
  F->eraseFromParent();
}
}

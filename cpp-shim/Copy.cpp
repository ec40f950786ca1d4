// Copies a function into a module of its own. CloneModule would declare every
// global of the original, and CloneFunctionInto copy its whole compile unit.

#include "Shim.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace wavelift;

namespace {

/// Declares each global in the copy when it is first named.
class Copier final : public ValueMaterializer {
public:
  explicit Copier(Module &Into) : Into(Into) {}

  Value *materialize(Value *V) override {
    const auto *Global = dyn_cast<GlobalValue>(V);
    return Global ? declare(*Global) : nullptr;
  }

  /// Gives a global its place before any definition can name it.
  bool reserve(const GlobalValue &Global) {
    WeakTrackingVH &Copy = Copies[&Global];
    if (Copy)
      return false;
    if (const auto *Alias = dyn_cast<GlobalAlias>(&Global))
      Copy =
          GlobalAlias::create(Alias->getValueType(), Alias->getAddressSpace(),
                              Alias->getLinkage(), Alias->getName(), &Into);
    else
      Copy = declare(Global);
    return true;
  }

  void define(const GlobalValue &Global) {
    auto *Copy = copyOf<GlobalValue>(Global);
    Copy->setLinkage(Global.getLinkage());
    if (const auto *F = dyn_cast<Function>(&Global)) {
      defineFunction(*F, *cast<Function>(Copy));
    } else if (const auto *Alias = dyn_cast<GlobalAlias>(&Global)) {
      cast<GlobalAlias>(Copy)->copyAttributesFrom(Alias);
      cast<GlobalAlias>(Copy)->setAliasee(
          Mapper.mapConstant(*Alias->getAliasee()));
    } else if (const auto &Data = cast<GlobalVariable>(Global);
               Data.hasInitializer()) {
      cast<GlobalVariable>(Copy)->setInitializer(
          Mapper.mapConstant(*Data.getInitializer()));
    }
  }

  void copyFlags(const Module &From) {
    if (const NamedMDNode *Flags = From.getModuleFlagsMetadata())
      for (const MDNode *Flag : Flags->operands())
        Into.getOrInsertModuleFlagsMetadata()->addOperand(
            Mapper.mapMDNode(*Flag));
  }

  template <typename Kind> Kind *copyOf(const Value &Original) {
    return cast<Kind>(Copies[&Original]);
  }

private:
  GlobalValue *declare(const GlobalValue &Global) {
    if (auto *Signature = dyn_cast<FunctionType>(Global.getValueType())) {
      Function *Copy =
          Function::Create(Signature, GlobalValue::ExternalLinkage,
                           Global.getAddressSpace(), Global.getName(), &Into);
      if (const auto *F = dyn_cast<Function>(&Global)) {
        Copy->setCallingConv(F->getCallingConv());
        Copy->setAttributes(F->getAttributes());
        Copy->setVisibility(F->getVisibility());
      }
      return Copy;
    }
    auto *Copy = new GlobalVariable(
        Into, Global.getValueType(), /*isConstant=*/false,
        GlobalValue::ExternalLinkage, nullptr, Global.getName(), nullptr,
        Global.getThreadLocalMode(), Global.getAddressSpace());
    if (const auto *Data = dyn_cast<GlobalVariable>(&Global)) {
      Copy->copyAttributesFrom(Data);
      Copy->setConstant(Data->isConstant());
      Copy->setMetadata(LLVMContext::MD_absolute_symbol,
                        Data->getMetadata(LLVMContext::MD_absolute_symbol));
    }
    return Copy;
  }

  void defineFunction(const Function &F, Function &Copy) {
    Copy.copyAttributesFrom(&F);
    Copy.copyMetadata(&F, /*Offset=*/0);
    for (const Argument &Parameter : F.args())
      Copies[&Parameter] = Copy.getArg(Parameter.getArgNo());
    for (const BasicBlock &Block : F)
      Copies[&Block] = CloneBasicBlock(&Block, Copies, "", &Copy);
    // First, or the mapper would follow it to every variable of the module.
    stripDebugInfo(Copy);
    Mapper.remapFunction(Copy);
  }

  Module &Into;
  ValueToValueMapTy Copies;
  ValueMapper Mapper{Copies, RF_None, nullptr, this};
};

} // namespace

extern "C" {

/// Returns the copy of the first. The caller owns its module.
Function *wavelift_copy_definitions(GlobalValue **Kept, size_t Count) {
  const Module &From = *Kept[0]->getParent();
  auto *Into = new Module(From.getModuleIdentifier(), From.getContext());
  Into->setDataLayout(From.getDataLayout());
  Into->setTargetTriple(From.getTargetTriple());
  Copier Copies(*Into);
  SmallVector<const GlobalValue *> Distinct;
  for (const GlobalValue *Global : ArrayRef(Kept, Count))
    if (Copies.reserve(*Global))
      Distinct.push_back(Global);
  for (const GlobalValue *Global : Distinct)
    Copies.define(*Global);
  Copies.copyFlags(From);
  return Copies.copyOf<Function>(*Kept[0]);
}

void wavelift_delete_copy(const PassContext *Context) {
  Module *Copy = Context->F->getParent();
  for (Function &F : *Copy)
    Context->Analyses->clear(F, F.getName());
  delete Copy;
}
}

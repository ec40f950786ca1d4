// LLVM's utilities that change the IR, and its value handles.

#include "Compat.h"
#include "Shim.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace wavelift;

extern "C" {

WeakVH *wavelift_weak_new(Value *V) { return new WeakVH(V); }
Value *wavelift_weak_get(WeakVH *Handle) { return *Handle; }
void wavelift_weak_delete(WeakVH *Handle) { delete Handle; }

WeakTrackingVH *wavelift_tracking_new(Value *V) {
  return new WeakTrackingVH(V);
}
Value *wavelift_tracking_get(WeakTrackingVH *Handle) { return *Handle; }
void wavelift_tracking_delete(WeakTrackingVH *Handle) { delete Handle; }

Value *wavelift_simplify(Instruction *I, Value **Operands, size_t Count) {
  return simplifyInstructionWithOperands(I, {Operands, Count},
                                         SimplifyQuery(I->getDataLayout()));
}

BasicBlock *wavelift_destination(Instruction *Exit, ConstantInt *Condition) {
  if (auto *Switch = dyn_cast<SwitchInst>(Exit))
    return Switch->findCaseValue(Condition)->getCaseSuccessor();
  const bool IsBranch = !isa<CallBase>(Exit) && Exit->getNumSuccessors() == 2;
  return IsBranch ? Exit->getSuccessor(Condition->isZero()) : nullptr;
}

bool wavelift_is_promotable(AllocaInst *Alloca) {
  return isAllocaPromotable(Alloca);
}

void wavelift_promote_to_ssa(Function *F, AllocaInst **Allocas, size_t Count) {
  DominatorTree Dominators(*F);
  PromoteMemToReg({Allocas, Count}, Dominators);
}

void wavelift_delete_if_dead(Value *V) {
  RecursivelyDeleteTriviallyDeadInstructions(V);
}

BasicBlock *wavelift_split_block(Instruction *First) {
  return First->getParent()->splitBasicBlock(First);
}

void wavelift_move_before(Instruction *I, Instruction *Next) {
  I->moveBefore(*Next->getParent(), Next->getIterator());
}

void wavelift_set_allocated_type(AllocaInst *Alloca, Type *Contents) {
  Alloca->setAllocatedType(Contents);
}

void wavelift_start_lifetime(AllocaInst *Alloca, Instruction *Next) {
  IRBuilder<>(Next).CreateLifetimeStart(Alloca);
}

Value *wavelift_lower_object_size(IntrinsicInst *Call) {
  return lowerObjectSizeCall(Call, Call->getDataLayout(), nullptr,
                             /*MustSucceed=*/true);
}

void wavelift_drop_droppable_uses(Value *V) { V->dropDroppableUses(); }

bool wavelift_inline_call(CallBase *Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess();
}

/// A new machine like the host's, which writes commented assembly that names
/// the function's processor.
TargetMachine *wavelift_verbose_machine(const TargetMachine &Like, Text CPU) {
  TargetOptions Options = Like.Options;
  Options.MCOptions.AsmVerbose = true;
  Options.BBAddrMap = true;
  compat::stackUsageFile(Options, compat::Preferred()).clear();
  // opt's machine is at -O0 whatever its passes are, and llc's is at -O2.
  CodeGenOptLevel Level = Like.getOptLevel();
  if (Level == CodeGenOptLevel::None)
    Level = CodeGenOptLevel::Default;
  return compat::createMachine(
      Like.getTarget(), Like.getTargetTriple(), compat::Preferred(),
      CPU.Size != 0 ? CPU.ref() : Like.getTargetCPU(),
      Like.getTargetFeatureString(), Options, Like.getRelocationModel(),
      Like.getCodeModel(), Level);
}
}

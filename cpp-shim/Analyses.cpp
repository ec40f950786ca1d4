// Read-only queries: LLVM's analyses, and facts about the IR and the target.

#include "Compat.h"
#include "Shim.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace wavelift;

namespace {

Bounds boundsOf(const ConstantRange &Range) {
  return {Range.getSignedMin().getSExtValue(),
          Range.getSignedMax().getSExtValue()};
}

} // namespace

extern "C" {

void wavelift_reverse_post_order(Function *F, void *Sink,
                                 void (*Push)(void *, BasicBlock *)) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(F))
    Push(Sink, Block);
}

bool wavelift_is_divergent(const PassContext *Context, Value *V) {
  return compat::isDivergent(Context->get<UniformityInfoAnalysis>(), V,
                             compat::Preferred());
}

bool wavelift_is_divergent_use(const PassContext *Context, User *U,
                               unsigned Operand) {
  return compat::isDivergent(Context->get<UniformityInfoAnalysis>(),
                             U->getOperandUse(Operand), compat::Preferred());
}

bool wavelift_types_may_alias(const PassContext *Context, Instruction *A,
                              Instruction *B) {
  AAResults Types(Context->get<TargetLibraryAnalysis>());
  Types.addAAResult(Context->get<TypeBasedAA>());
  return !Types.isNoAlias(MemoryLocation::get(A), MemoryLocation::get(B));
}

bool wavelift_leaves_cycle(const PassContext *Context, BasicBlock *From,
                           BasicBlock *To) {
  return compat::leavesCycle(Context->get<CycleAnalysis>(), From, To,
                             compat::Preferred());
}

// These three take integers of at most 64 bits.
Bounds wavelift_bounds_by_conditions(const PassContext *Context, Value *V,
                                     Instruction *At) {
  return boundsOf(Context->get<LazyValueAnalysis>().getConstantRange(
      V, At, /*UndefAllowed=*/false));
}

Bounds wavelift_bounds_by_evolution(const PassContext *Context, Value *V) {
  ScalarEvolution &Evolution = Context->get<ScalarEvolutionAnalysis>();
  return boundsOf(Evolution.getSignedRange(Evolution.getSCEV(V)));
}

Bits wavelift_known_bits(const PassContext *Context, Value *V) {
  const KnownBits Known = computeKnownBits(V, Context->F->getDataLayout());
  return {Known.Zero.getZExtValue(), Known.One.getZExtValue()};
}

unsigned wavelift_signed_width(const PassContext *Context, Value *V) {
  return ComputeMaxSignificantBits(V, Context->F->getDataLayout());
}

unsigned wavelift_demanded_width(const PassContext *Context, Instruction *I) {
  return Context->get<DemandedBitsAnalysis>()
      .getDemandedBits(I)
      .getActiveBits();
}

Loop *wavelift_loop_of(const PassContext *Context, BasicBlock *Block) {
  return Context->get<LoopAnalysis>().getLoopFor(Block);
}

Loop *wavelift_loop_parent(Loop *L) { return L->getParentLoop(); }

unsigned wavelift_trip_count(const PassContext *Context, Loop *L) {
  return Context->get<ScalarEvolutionAnalysis>().getSmallConstantTripCount(L);
}

unsigned wavelift_max_trip_count(const PassContext *Context, Loop *L) {
  return Context->get<ScalarEvolutionAnalysis>().getSmallConstantMaxTripCount(
      L);
}

BasicBlock *wavelift_dominator(const PassContext *Context, BasicBlock *Block) {
  const DomTreeNode *Node =
      Context->get<DominatorTreeAnalysis>().getNode(Block);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

uint64_t wavelift_block_frequency(const PassContext *Context,
                                  BasicBlock *Block) {
  return Context->get<BlockFrequencyAnalysis>()
      .getBlockFreq(Block)
      .getFrequency();
}

uint64_t wavelift_edge_frequency(const PassContext *Context, BasicBlock *From,
                                 BasicBlock *To) {
  return Context->get<BranchProbabilityAnalysis>()
      .getEdgeProbability(From, To)
      .scale(wavelift_block_frequency(Context, From));
}

void wavelift_forget_analyses(const PassContext *Context, Change Made) {
  Context->Analyses->invalidate(*Context->F, preservedAfter(Made));
}

void wavelift_clear_analyses(const PassContext *Context) {
  Context->Analyses->clear(*Context->F, Context->F->getName());
}

/// Pushes each variable index with its scale, and last a null index with the
/// constant offset.
bool wavelift_gep_terms(GetElementPtrInst *GEP, void *Sink,
                        void (*Push)(void *, Value *, int64_t)) {
  const DataLayout &Layout = GEP->getDataLayout();
  const unsigned Width = Layout.getIndexTypeSizeInBits(GEP->getType());
  compat::GepTerms Terms;
  APInt Constant(Width, 0);
  if (!GEP->collectOffset(Layout, Width, Terms, Constant))
    return false;
  for (const auto &[Index, Scale] : Terms)
    Push(Sink, Index, Scale.getSExtValue());
  Push(Sink, nullptr, Constant.getSExtValue());
  return true;
}

bool wavelift_static_alloca_size(AllocaInst *Alloca, uint64_t *Bytes) {
  if (!Alloca->isStaticAlloca() || Alloca->isSwiftError())
    return false;
  const std::optional<TypeSize> Size =
      Alloca->getAllocationSize(Alloca->getDataLayout());
  if (!Size || Size->isScalable())
    return false;
  *Bytes = Size->getFixedValue();
  return true;
}

uint64_t wavelift_param_align(CallBase *Call, unsigned Argument) {
  return Call->getParamAlign(Argument).valueOrOne().value();
}

bool wavelift_is_fence_in(Value *V, const char *Scope) {
  auto *Fence = dyn_cast<FenceInst>(V);
  return Fence && Fence->getSyncScopeID() ==
                      V->getContext().getOrInsertSyncScopeID(Scope);
}

bool wavelift_is_non_integral(Module *M, Type *T) {
  return M->getDataLayout().isNonIntegralPointerType(T);
}

bool wavelift_is_interposable(GlobalValue *Global) {
  return Global->isInterposable();
}

bool wavelift_is_inline_viable(const PassContext *Context, Function *Callee) {
  // The target also caps the number of blocks, which is a matter of cost. So it
  // is shown a callee with the same attributes and no body.
  // It reads the module's flags too.
  Function *Bodiless =
      Function::Create(Callee->getFunctionType(), GlobalValue::ExternalLinkage,
                       Callee->getAddressSpace(), "", Callee->getParent());
  Bodiless->setCallingConv(Callee->getCallingConv());
  Bodiless->setAttributes(Callee->getAttributes());
  Bodiless->addFnAttr(Attribute::InlineHint);
  const bool SuitsTarget = Context->get<TargetIRAnalysis>().areInlineCompatible(
      Context->F, Bodiless);
  Bodiless->eraseFromParent();
  return SuitsTarget && isInlineViable(*Callee).isSuccess() &&
         AttributeFuncs::areInlineCompatible(*Context->F, *Callee);
}

Constant *wavelift_fold_constant(Module *M, Constant *Expression) {
  return ConstantFoldConstant(Expression, M->getDataLayout());
}

bool wavelift_is_function_alias(Value *V) {
  const auto *Alias = dyn_cast<GlobalAlias>(V);
  return Alias && !isa_and_nonnull<GlobalVariable>(Alias->getAliaseeObject());
}

Constant *wavelift_read_constant(Module *M, Constant *Source, Type *T,
                                 uint64_t Offset) {
  return ConstantFoldLoadFromConst(Source, T, APInt(64, Offset),
                                   M->getDataLayout());
}

Constant *wavelift_read_through_constant(Module *M, Constant *Pointer, Type *T,
                                         uint64_t Offset) {
  const DataLayout &Layout = M->getDataLayout();
  const APInt At(Layout.getIndexTypeSizeInBits(Pointer->getType()), Offset);
  return ConstantFoldLoadFromConstPtr(Pointer, T, At, Layout);
}

Text wavelift_intrinsic_name(Intrinsic::ID Id) {
  return text(Intrinsic::getBaseName(Id));
}

void wavelift_demangled_name(Function *F, void *Sink,
                             void (*Push)(void *, uint8_t)) {
  for (const char Byte : demangle(F->getName()))
    Push(Sink, Byte);
}

/// Pushes the scopes of a C++ function and its plain name, each with a zero.
void wavelift_demangled_parts(Function *F, void *Sink,
                              void (*Push)(void *, uint8_t)) {
  const std::string Symbol = F->getName().str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return;
  for (char *Part : {Parts.getFunctionDeclContextName(nullptr, nullptr),
                     Parts.getFunctionBaseName(nullptr, nullptr)}) {
    for (const char Byte : StringRef(Part))
      Push(Sink, Byte);
    Push(Sink, 0);
    std::free(Part);
  }
}

Metadata *wavelift_distinct_node(LLVMContext *Context) {
  return MDNode::getDistinct(*Context, {});
}

Metadata *wavelift_global_metadata(GlobalObject *Global, const char *Kind) {
  return Global->getMetadata(Kind);
}

Text wavelift_constant_string(Value *Pointer) {
  StringRef String;
  return getConstantStringInfo(Pointer, String) ? text(String)
                                                : Text{nullptr, 0};
}

unsigned wavelift_opcode(Value *V) { return Operator::getOpcode(V); }

const char *wavelift_opcode_name(unsigned Opcode) {
  return Instruction::getOpcodeName(Opcode);
}

/// The feature's bit, or -1. `checkFeatures` says true of an unknown name.
int wavelift_feature_bit(const TargetMachine *Machine, Text Name) {
  const ArrayRef<SubtargetFeatureKV> All =
      compat::subtarget(Machine->getMCSubtargetInfo())
          ->getAllProcessorFeatures();
  const auto *Found = lower_bound(All, Name.ref());
  return Found != All.end() &&
                 compat::nameOf(*Found, compat::Preferred()) == Name.ref()
             ? static_cast<int>(Found->Value)
             : -1;
}

bool wavelift_has_feature(const PassContext *Context, unsigned Bit) {
  return Context->Machine->getSubtargetImpl(*Context->F)->hasFeature(Bit);
}

bool wavelift_knows_processor(const TargetMachine *Machine, Text Name) {
  return compat::subtarget(Machine->getMCSubtargetInfo())
      ->isCPUStringValid(Name.ref());
}

/// Where these headers put the triple. It reads none of the bytes.
Text wavelift_inlined_triple(const TargetMachine *Machine) {
  return text(Machine->getTargetTriple().str());
}

Text wavelift_default_features(const PassContext *Context) {
  return text(Context->Machine->getTargetFeatureString());
}

void wavelift_launch_bounds(const PassContext *Context, void *Sink,
                            void (*Push)(void *, Text, int64_t)) {
  SmallVector<std::pair<StringRef, int64_t>> Named;
  compat::collectLaunchBounds(Context->get<TargetIRAnalysis>(), *Context->F,
                              Named, compat::Preferred());
  for (const auto &[Name, Bound] : Named)
    Push(Sink, text(Name), Bound);
}
}

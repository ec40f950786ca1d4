// All that differs between the LLVMs that the shim compiles against.
// src/llvm/compat.rs is its counterpart.
//
// ROCm's LLVMs are snapshots between releases, so each helper detects an
// interface, and none reads a version number. Of two overloads, the one that
// takes `Preferred` wins if its return type is well formed.

#ifndef WAVELIFT_COMPAT_H
#define WAVELIFT_COMPAT_H

#include "llvm/ADT/Any.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

// A type's id is this symbol's address, so the plugin must not have a copy of
// its own. Older headers do not say so.
extern template struct llvm::Any::TypeId<const llvm::Function *>;

namespace wavelift::compat {

struct Fallback {};
struct Preferred : Fallback {};

// Up to 22, divergence "at the definition" and "at the use" had other names.
template <typename Info>
auto isDivergent(const Info &Uniformity, const llvm::Value *V, Preferred)
    -> decltype(Uniformity.isDivergentAtDef(V)) {
  return Uniformity.isDivergentAtDef(V);
}
template <typename Info>
bool isDivergent(const Info &Uniformity, const llvm::Value *V, Fallback) {
  return Uniformity.isDivergent(V);
}
template <typename Info>
auto isDivergent(const Info &Uniformity, const llvm::Use &U, Preferred)
    -> decltype(Uniformity.isDivergentAtUse(U)) {
  return Uniformity.isDivergentAtUse(U);
}
template <typename Info>
bool isDivergent(const Info &Uniformity, const llvm::Use &U, Fallback) {
  return Uniformity.isDivergentUse(U);
}

// 19 collects a GEP's terms in another kind of map.
template <typename Map>
Map termsOf(bool (llvm::GetElementPtrInst::*)(const llvm::DataLayout &,
                                              unsigned, Map &, llvm::APInt &)
                const);
using GepTerms = decltype(termsOf(&llvm::GetElementPtrInst::collectOffset));

// 19 and 20 cannot be asked for launch bounds, and leave `Bounds` empty.
template <typename Info, typename List>
auto collectLaunchBounds(const Info &Target, const llvm::Function &F,
                         List &Bounds, Preferred)
    -> decltype(Target.collectKernelLaunchBounds(F, Bounds)) {
  Target.collectKernelLaunchBounds(F, Bounds);
}
template <typename Info, typename List>
void collectLaunchBounds(const Info &, const llvm::Function &, List &,
                         Fallback) {}

// 19 and 20 take the triple as a string.
template <typename Target, typename... Rest>
auto createMachine(const Target &Of, const llvm::Triple &Triple, Preferred,
                   const Rest &...Arguments)
    -> decltype(Of.createTargetMachine(Triple, Arguments...)) {
  return Of.createTargetMachine(Triple, Arguments...);
}
template <typename Target, typename... Rest>
llvm::TargetMachine *createMachine(const Target &Of, const llvm::Triple &Triple,
                                   Fallback, const Rest &...Arguments) {
  return Of.createTargetMachine(Triple.str(), Arguments...);
}

// After 22, the option has another name.
template <typename Options>
auto stackUsageFile(Options &Of, Preferred) -> decltype((Of.StackUsageOutput)) {
  return Of.StackUsageOutput;
}
template <typename Options> auto &stackUsageFile(Options &Of, Fallback) {
  return Of.StackUsageFile;
}

// After 22, the machine gives a reference, and a feature's name is private.
inline auto *subtarget(const llvm::MCSubtargetInfo *Of) { return Of; }
inline auto *subtarget(const llvm::MCSubtargetInfo &Of) { return &Of; }
template <typename Entry>
auto nameOf(const Entry &Feature, Preferred)
    -> decltype(llvm::StringRef(Feature.key())) {
  return Feature.key();
}
template <typename Entry>
llvm::StringRef nameOf(const Entry &Feature, Fallback) {
  return Feature.Key;
}

// After 22, a level is a plain enum.
template <typename Level>
auto speedOf(Level Of, Preferred) -> decltype(Of.getSpeedupLevel()) {
  return Of.getSpeedupLevel();
}
template <typename Level> unsigned speedOf(Level Of, Fallback) {
  return static_cast<unsigned>(Of);
}

// What a pass runs on, if that is a function. Up to 23 it comes as an `Any`.
inline const llvm::Function *functionOf(const llvm::Any &Unit) {
  const auto *F = llvm::any_cast<const llvm::Function *>(&Unit);
  return F ? *F : nullptr;
}
template <typename Reference>
const llvm::Function *functionOf(const Reference &Unit) {
  return llvm::dyn_cast<llvm::Function>(Unit);
}

// After 23, a PassBuilder reads its options from a context.
template <typename Builder, typename... Rest>
auto makeBuilder(llvm::LLVMContext &Context, Preferred, Rest... Arguments)
    -> decltype(Builder(Context, Arguments...)) {
  return Builder(Context, Arguments...);
}
template <typename Builder, typename... Rest>
Builder makeBuilder(llvm::LLVMContext &, Fallback, Rest... Arguments) {
  return Builder(Arguments...);
}

// After 23, a cycle is an index into the analysis.
template <typename Info>
auto leavesCycle(const Info &Cycles, llvm::BasicBlock *From,
                 llvm::BasicBlock *To, Preferred)
    -> decltype(Cycles.getCycle(From).isValid()) {
  const auto Inner = Cycles.getCycle(From);
  return Inner.isValid() && !Cycles.contains(Inner, To);
}
template <typename Info>
bool leavesCycle(const Info &Cycles, llvm::BasicBlock *From,
                 llvm::BasicBlock *To, Fallback) {
  const auto *Inner = Cycles.getCycle(From);
  return Inner && !Inner->contains(To);
}

} // namespace wavelift::compat

// The plugin API moved in 22.
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#endif

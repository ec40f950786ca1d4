// Lends Rust the extension points of LLVM's default pipelines.

#include "Compat.h"
#include "Private.h"
#include "Shim.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace wavelift;

extern "C" {
Text wavelift_extension_passes(void *Extension, unsigned SpeedLevel);
void wavelift_extension_delete(void *Extension);
bool wavelift_skips(Text Pass, const Function *F);
}

// The target's callbacks are registered first, and nothing public can go before
// them. Only an LLVM that lacks VectorizerEnd needs to, and every 22 has that.
#if LLVM_VERSION_MAJOR < 22
namespace wavelift {
struct LastTag {};
auto &memberOf(PassBuilder &, LastTag);
template struct Expose<LastTag, &PassBuilder::OptimizerLastEPCallbacks>;
struct FullLinkLastTag {};
auto &memberOf(PassBuilder &, FullLinkLastTag);
template struct Expose<FullLinkLastTag,
                       &PassBuilder::FullLinkTimeOptimizationLastEPCallbacks>;

template <typename Tag, typename Callback>
static void prepend(PassBuilder &Builder, const Callback &Extend) {
  auto &Callbacks = memberOf(Builder, Tag());
  Callbacks.insert(Callbacks.begin(), Extend);
}
} // namespace wavelift
#endif

extern "C" {

/// Takes the extension. False if this LLVM lacks the point.
bool wavelift_extend(PassBuilder &Builder, PipelinePoint Point, void *Owned) {
  const std::shared_ptr<void> Extension(Owned, wavelift_extension_delete);
  const auto Extend = [&Builder, Extension](auto &Passes,
                                            OptimizationLevel Level, auto...) {
    const Text Pipeline = wavelift_extension_passes(
        Extension.get(), compat::speedOf(Level, compat::Preferred()));
    if (Pipeline.Size != 0)
      cantFail(Builder.parsePassPipeline(Passes, Pipeline.ref()));
  };
  switch (Point) {
  case PipelinePoint::Start:
    Builder.registerPipelineStartEPCallback(Extend);
    return true;
  case PipelinePoint::EarlySimplification:
    Builder.registerPipelineEarlySimplificationEPCallback(Extend);
    return true;
  case PipelinePoint::FullLinkEarly:
    Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Extend);
    return true;
  case PipelinePoint::AfterInlining:
    Builder.registerCGSCCOptimizerLateEPCallback(Extend);
    return true;
  case PipelinePoint::Peephole:
    Builder.registerPeepholeEPCallback(Extend);
    return true;
  case PipelinePoint::VectorizerStart:
    Builder.registerVectorizerStartEPCallback(Extend);
    return true;
  case PipelinePoint::VectorizerEnd:
    return compat::atVectorizerEnd(Builder, Extend, compat::Preferred());
  case PipelinePoint::Last:
    Builder.registerOptimizerLastEPCallback(Extend);
    return true;
  case PipelinePoint::FullLinkLast:
    Builder.registerFullLinkTimeOptimizationLastEPCallback(Extend);
    return true;
#if LLVM_VERSION_MAJOR < 22
  case PipelinePoint::AheadOfLast:
    prepend<LastTag>(Builder, Extend);
    return true;
  case PipelinePoint::AheadOfFullLinkLast:
    prepend<FullLinkLastTag>(Builder, Extend);
    return true;
#endif
  default:
    return false;
  }
}

void wavelift_ask_before_passes(PassBuilder &Builder) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, const auto &Unit) {
          const Function *F = compat::functionOf(Unit);
          return !F || !wavelift_skips(text(Pass), F);
        });
}
}

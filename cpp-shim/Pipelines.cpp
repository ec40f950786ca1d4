// Lends Rust the extension points of LLVM's default pipelines.

#include "Compat.h"
#include "Private.h"
#include "Shim.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace wavelift;

extern "C" {
Text wavelift_extension_passes(void *Extension, unsigned SpeedLevel);
void wavelift_extension_delete(void *Extension);
bool wavelift_skips(Text Pass, const Function *F);
}

// The target's callbacks are registered first, and nothing public can go before
// them.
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

extern "C" {

/// Takes the extension.
void wavelift_extend(PassBuilder &Builder, PipelinePoint Point, void *Owned) {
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
    break;
  case PipelinePoint::EarlySimplification:
    Builder.registerPipelineEarlySimplificationEPCallback(Extend);
    break;
  case PipelinePoint::FullLinkEarly:
    Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Extend);
    break;
  case PipelinePoint::AfterInlining:
    Builder.registerCGSCCOptimizerLateEPCallback(Extend);
    break;
  case PipelinePoint::Peephole:
    Builder.registerPeepholeEPCallback(Extend);
    break;
  case PipelinePoint::VectorizerStart:
    Builder.registerVectorizerStartEPCallback(Extend);
    break;
  case PipelinePoint::Last:
    Builder.registerOptimizerLastEPCallback(Extend);
    break;
  case PipelinePoint::FullLinkLast:
    Builder.registerFullLinkTimeOptimizationLastEPCallback(Extend);
    break;
  case PipelinePoint::AheadOfLast:
    prepend<LastTag>(Builder, Extend);
    break;
  case PipelinePoint::AheadOfFullLinkLast:
    prepend<FullLinkLastTag>(Builder, Extend);
    break;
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

// Registers the passes and options. Rust says which passes exist and where
// they go in the pipeline.

#include "Shim.h"

#include "llvm/Config/abi-breaking.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace wavelift;

static_assert(LLVM_PLUGIN_API_VERSION == 2, "see src/llvm/entry.rs");

namespace {

enum class PipelinePoint : uint8_t {
  Start,
  EarlySimplification,
  FullLinkEarly,
  Peephole,
  VectorizerEnd,
  Last
};

} // namespace

extern "C" {
Text wavelift_pass_name(unsigned Pass);
bool wavelift_pass_is_required(unsigned Pass);
Change wavelift_run_pass(unsigned Pass, Text Parameters, PassContext Context);
Text wavelift_passes_at(PipelinePoint Point, unsigned SpeedLevel, Text Triple);
}

namespace {

cl::opt<std::string> Goal("wavelift-goal", cl::value_desc("speed|no-scratch"),
                          cl::desc("What wavelift aims for (default: speed)"));
cl::opt<bool> TrialCodegen(
    "wavelift-trial-codegen",
    cl::desc("Compile each candidate plan for a kernel, and keep the best"));
cl::opt<bool> MarkRewrites(
    "wavelift-mark-rewrites", cl::Hidden,
    cl::desc("Put !wavelift.rewritten on the instructions that are created"));
cl::opt<bool> CheckPlans("wavelift-check-plans", cl::Hidden,
                         cl::desc("Verify each plan against its problem"));

// PassBuilder has no getter for its TargetMachine, which alone knows -mcpu for
// a function without attributes. An explicit instantiation may name a private
// member.
TargetMachine *machineOf(PassBuilder &Builder);
template <TargetMachine *PassBuilder::*Member> struct MachineAccess {
  friend TargetMachine *machineOf(PassBuilder &Builder) {
    return Builder.*Member;
  }
};
template struct MachineAccess<&PassBuilder::TM>;

template <unsigned Id> class RustPass : public PassInfoMixin<RustPass<Id>> {
public:
  RustPass(StringRef Parameters, TargetMachine *Machine)
      : Parameters(Parameters), Machine(Machine) {}

  static StringRef name() { return wavelift_pass_name(Id).ref(); }
  static bool isRequired() { return wavelift_pass_is_required(Id); }

  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) {
    OS << name();
    if (!Parameters.empty())
      OS << '<' << Parameters << '>';
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    return preservedAfter(wavelift_run_pass(
        Id, text(Parameters), {&F, &Analyses, Machine, &ReportedErrors}));
  }

private:
  std::string Parameters;
  TargetMachine *Machine;
  StringSet<> ReportedErrors;
};

template <unsigned Id> void registerPass(PassBuilder &Builder) {
  const StringRef Name = RustPass<Id>::name();
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(Name, Name);
  Builder.registerPipelineParsingCallback(
      [Name, Machine = machineOf(Builder)](
          StringRef Spelling, FunctionPassManager &Passes,
          ArrayRef<PassBuilder::PipelineElement> Nested) {
        if (!Nested.empty() ||
            !PassBuilder::checkParametrizedPassName(Spelling, Name))
          return false;
        Spelling.consume_front(Name);
        Spelling.consume_front("<");
        Spelling.consume_back(">");
        Passes.addPass(RustPass<Id>(Spelling, Machine));
        return true;
      });
}

template <typename Manager>
auto extend(PassBuilder &Builder, PipelinePoint Point) {
  return [&Builder, Point](Manager &Passes, OptimizationLevel Level, auto...) {
    const TargetMachine *Machine = machineOf(Builder);
    const std::string Triple = Machine ? Machine->getTargetTriple().str() : "";
    const Text Pipeline =
        wavelift_passes_at(Point, Level.getSpeedupLevel(), text(Triple));
    if (Pipeline.Size != 0)
      cantFail(Builder.parsePassPipeline(Passes, Pipeline.ref()));
  };
}

template <typename Type> cl::opt<Type> *findOption(Text Name) {
  return static_cast<cl::opt<Type> *>(
      cl::getRegisteredOptions().lookup(Name.ref()));
}

template <typename Type> const Type *givenOption(Text Name) {
  cl::opt<Type> *Option = findOption<Type>(Name);
  return Option && Option->getNumOccurrences() > 0 ? &Option->getValue()
                                                   : nullptr;
}

} // namespace

extern "C" {

void wavelift_register(PassBuilder &Builder) {
  // Reading the guard keeps the reference that rejects a host with another ABI.
#if LLVM_ENABLE_ABI_BREAKING_CHECKS
  (void)*static_cast<volatile int *>(&EnableABIBreakingChecks);
#else
  (void)*static_cast<volatile int *>(&DisableABIBreakingChecks);
#endif
  registerPass<0>(Builder);
  registerPass<1>(Builder);
  registerPass<2>(Builder);
  registerPass<3>(Builder);
  registerPass<4>(Builder);
  registerPass<5>(Builder);
  Builder.registerPipelineStartEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Start));
  Builder.registerPipelineEarlySimplificationEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::EarlySimplification));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::FullLinkEarly));
  Builder.registerPeepholeEPCallback(
      extend<FunctionPassManager>(Builder, PipelinePoint::Peephole));
  Builder.registerVectorizerEndEPCallback(
      extend<FunctionPassManager>(Builder, PipelinePoint::VectorizerEnd));
  Builder.registerOptimizerLastEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Last));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Last));
}

const bool *wavelift_bool_option(Text Name) { return givenOption<bool>(Name); }

const unsigned *wavelift_unsigned_option(Text Name) {
  return givenOption<unsigned>(Name);
}

bool wavelift_parse_unsigned(Text Digits, unsigned *Number) {
  return !Digits.ref().getAsInteger(0, *Number);
}

Text wavelift_string_option(Text Name) {
  const std::string *Value = givenOption<std::string>(Name);
  return Value ? text(*Value) : Text{nullptr, 0};
}

void wavelift_override_bool_option(Text Name, bool Value) {
  if (cl::opt<bool> *Option = findOption<bool>(Name))
    Option->setValue(Value);
}
}

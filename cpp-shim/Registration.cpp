// Registers the passes and options. Rust says which passes exist and where
// they go in the pipeline.

#include "Compat.h"
#include "Shim.h"

#include "llvm/Config/abi-breaking.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;
using namespace wavelift;

static_assert(sizeof(PassPluginLibraryInfo) ==
                  (3 + LLVM_PLUGIN_API_VERSION) * sizeof(void *),
              "see PluginInfo in src/llvm/entry.rs");

namespace {

/// Each pass is a type of its own. Those that Rust leaves unnamed are unused.
constexpr unsigned MostPasses = 8;

} // namespace

extern "C" {
Text wavelift_pass_name(unsigned Pass);
bool wavelift_pass_is_required(unsigned Pass);
void *wavelift_pass_new(unsigned Pass, Text Parameters);
void wavelift_pass_delete(void *Instance);
Change wavelift_run_pass(void *Instance, PassContext Context);
void wavelift_run_module_pass(Module *M, TargetMachine *Machine);
Text wavelift_passes_at(PipelinePoint Point, unsigned SpeedLevel);
bool wavelift_skips(Text Pass, const Function *F);
}

namespace {

cl::opt<std::string> Goal("wavelift-goal", cl::value_desc("speed|no-scratch"),
                          cl::desc("What wavelift aims for (default: speed)"));
cl::opt<bool> TrialCodegen(
    "wavelift-trial-codegen",
    cl::desc("Compile each candidate plan for a kernel, and keep the best"));
cl::opt<std::string>
    Launches("wavelift-launches", cl::value_desc("file"),
             cl::desc("The sizes with which kernels are launched"));
cl::opt<std::string>
    SkipShield("wavelift-skip-shield", cl::value_desc("name,..."),
               cl::desc("Leave these shields out, to show LLVM's faults"));
cl::opt<std::string> FindLaunches(
    "wavelift-find-launches", cl::Hidden, cl::value_desc("file"),
    cl::desc("Write the launches in HIP host code here, and compile nothing"));
cl::opt<bool> MarkRewrites(
    "wavelift-mark-rewrites", cl::Hidden,
    cl::desc("Put !wavelift.rewritten on the instructions that are created"));
cl::opt<bool> CheckPlans("wavelift-check-plans", cl::Hidden,
                         cl::desc("Verify each plan against its problem"));

// An explicit instantiation may name a private member, and so hand it out.
template <typename Tag, auto Member> struct Expose {
  friend auto &memberOf(PassBuilder &Builder, Tag) { return Builder.*Member; }
};

// The TargetMachine alone knows -mcpu for a function without attributes.
struct MachineTag {};
auto &memberOf(PassBuilder &, MachineTag);
template struct Expose<MachineTag, &PassBuilder::TM>;

// The target's callbacks are registered first, and nothing else can go before.
struct OptimizerLastTag {};
auto &memberOf(PassBuilder &, OptimizerLastTag);
template struct Expose<OptimizerLastTag,
                       &PassBuilder::OptimizerLastEPCallbacks>;
struct FullLinkLastTag {};
auto &memberOf(PassBuilder &, FullLinkLastTag);
template struct Expose<FullLinkLastTag,
                       &PassBuilder::FullLinkTimeOptimizationLastEPCallbacks>;

TargetMachine *machineOf(PassBuilder &Builder) {
  return memberOf(Builder, MachineTag());
}

template <unsigned Id> class RustPass : public PassInfoMixin<RustPass<Id>> {
public:
  RustPass(StringRef Parameters, TargetMachine *Machine)
      : Parameters(Parameters), Machine(Machine),
        Instance(wavelift_pass_new(Id, text(Parameters)),
                 wavelift_pass_delete) {}

  static StringRef name() { return wavelift_pass_name(Id).ref(); }
  static bool isRequired() { return wavelift_pass_is_required(Id); }

  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) {
    OS << name();
    if (!Parameters.empty())
      OS << '<' << Parameters << '>';
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    return preservedAfter(
        wavelift_run_pass(Instance.get(), {&F, &Analyses, Machine}));
  }

private:
  std::string Parameters;
  TargetMachine *Machine;
  std::unique_ptr<void, void (*)(void *)> Instance;
};

struct RustModulePass : PassInfoMixin<RustModulePass> {
  TargetMachine *Machine;

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    wavelift_run_module_pass(&M, Machine);
    return PreservedAnalyses::none();
  }
};

template <unsigned Id> void registerPass(PassBuilder &Builder) {
  const StringRef Name = RustPass<Id>::name();
  if (Name.empty())
    return;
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

template <unsigned... Ids>
void registerPasses(PassBuilder &Builder,
                    std::integer_sequence<unsigned, Ids...>) {
  (registerPass<Ids>(Builder), ...);
}

template <typename Manager>
auto extend(PassBuilder &Builder, PipelinePoint Point) {
  return [&Builder, Point](Manager &Passes, OptimizationLevel Level, auto...) {
    const Text Pipeline =
        wavelift_passes_at(Point, compat::speedOf(Level, compat::Preferred()));
    if (Pipeline.Size != 0)
      cantFail(Builder.parsePassPipeline(Passes, Pipeline.ref()));
  };
}

/// Stands in for VectorizerEnd with the next module-level point, ahead of the
/// target's attributor and its lowering of LDS.
void extendAfterVectorizer(PassBuilder &Builder) {
  const auto Extend =
      extend<ModulePassManager>(Builder, PipelinePoint::VectorizerEnd);
  // The compile before a ThinLTO link reaches OptimizerLast without
  // vectorising.
  const auto HasVectorizer = std::make_shared<bool>(false);
  Builder.registerVectorizerStartEPCallback(
      [HasVectorizer](auto &&...) { *HasVectorizer = true; });
  auto &Last = memberOf(Builder, OptimizerLastTag());
  Last.insert(Last.begin(),
              [=](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
                if (std::exchange(*HasVectorizer, false))
                  Extend(Passes, Level);
              });
  // A full link vectorises from -O2.
  auto &LinkLast = memberOf(Builder, FullLinkLastTag());
  LinkLast.insert(LinkLast.begin(),
                  [=](ModulePassManager &Passes, OptimizationLevel Level) {
                    *HasVectorizer = false;
                    if (compat::speedOf(Level, compat::Preferred()) <= 1)
                      return;
                    Extend(Passes, Level);
                    // As follows the real point. 19's back end crashes on an
                    // internal function that has lost its last call.
                    Passes.addPass(GlobalDCEPass(/*InLTOPostLink=*/true));
                  });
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

TargetMachine *wavelift_machine_of(PassBuilder &Builder) {
  return machineOf(Builder);
}

void wavelift_fatal_error(Text Message) {
  report_fatal_error(Message.ref(), /*gen_crash_diag=*/false);
}

void wavelift_register_passes(PassBuilder &Builder) {
  // Reading the guard keeps the reference that rejects a host with another ABI.
#if LLVM_ENABLE_ABI_BREAKING_CHECKS
  (void)*static_cast<volatile int *>(&EnableABIBreakingChecks);
#else
  (void)*static_cast<volatile int *>(&DisableABIBreakingChecks);
#endif
  registerPasses(Builder, std::make_integer_sequence<unsigned, MostPasses>());
}

void wavelift_extend_pipelines(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Start));
  Builder.registerPipelineEarlySimplificationEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::EarlySimplification));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::FullLinkEarly));
  Builder.registerCGSCCOptimizerLateEPCallback(
      extend<CGSCCPassManager>(Builder, PipelinePoint::AfterInlining));
  Builder.registerPeepholeEPCallback(
      extend<FunctionPassManager>(Builder, PipelinePoint::Peephole));
  if (!compat::atVectorizerEnd(
          Builder,
          extend<FunctionPassManager>(Builder, PipelinePoint::VectorizerEnd),
          compat::Preferred()))
    extendAfterVectorizer(Builder);
  Builder.registerOptimizerLastEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Last));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      extend<ModulePassManager>(Builder, PipelinePoint::Last));
}

void wavelift_ask_before_passes(PassBuilder &Builder) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, const auto &Unit) {
          const Function *F = compat::functionOf(Unit);
          return !F || !wavelift_skips(text(Pass), F);
        });
}

void wavelift_start_with_module_pass(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [Machine = machineOf(Builder)](ModulePassManager &Passes, auto...) {
        Passes.addPass(RustModulePass{{}, Machine});
      });
}

/// Runs LLVM's function passes, with analyses of their own.
bool wavelift_run_passes(const PassContext *Context, Text Pipeline) {
  PassBuilder Builder(Context->Machine);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  FunctionPassManager Passes;
  if (errorToBool(Builder.parsePassPipeline(Passes, Pipeline.ref())))
    return false;
  Passes.run(*Context->F, Functions);
  return true;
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
  // Other threads may be reading a value that is right already.
  if (cl::opt<bool> *Option = findOption<bool>(Name);
      Option && *Option != Value)
    Option->setValue(Value);
}
}

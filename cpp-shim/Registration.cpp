// Registers the passes and options. Rust says which passes exist.

#include "AnalysisManagers.h"
#include "Compat.h"
#include "Private.h"
#include "Shim.h"

#include "llvm/Config/abi-breaking.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace wavelift;

static_assert(sizeof(PassPluginLibraryInfo) ==
                  (3 + LLVM_PLUGIN_API_VERSION) * sizeof(void *),
              "see PluginInfo in src/llvm/entry.rs");

// The TargetMachine alone knows -mcpu for a function without attributes.
namespace wavelift {
struct MachineTag {};
auto &memberOf(PassBuilder &, MachineTag);
template struct Expose<MachineTag, &PassBuilder::TM>;
} // namespace wavelift

namespace {

TargetMachine *machineOf(PassBuilder &Builder) {
  return memberOf(Builder, MachineTag());
}

/// Each pass is a type of its own. Those that Rust leaves unnamed are unused.
constexpr unsigned MostPasses = 9;
constexpr unsigned MostModulePasses = 2;

} // namespace

extern "C" {
Text wavelift_pass_name(unsigned Pass);
bool wavelift_pass_is_required(unsigned Pass);
void *wavelift_pass_new(unsigned Pass, Text Parameters);
void wavelift_pass_delete(void *Instance);
Change wavelift_run_pass(void *Instance, PassContext Context);
Text wavelift_module_pass_name(unsigned Pass);
bool wavelift_module_pass_is_required(unsigned Pass);
void wavelift_run_module_pass(unsigned Pass, Module *M,
                              FunctionAnalysisManager *Analyses,
                              TargetMachine *Machine);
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
    cl::desc("Answer this request for the launches in HIP host code"));
cl::opt<bool> ListRecipes(
    "wavelift-list-recipes", cl::Hidden,
    cl::desc("Try every recipe, and list them in remarks for wavelift tune"));
cl::opt<bool> MarkRewrites(
    "wavelift-mark-rewrites", cl::Hidden,
    cl::desc("Put !wavelift.rewritten on the instructions that are created"));
cl::opt<bool> CheckPlans("wavelift-check-plans", cl::Hidden,
                         cl::desc("Verify each plan against its problem"));

// LLVM's base classes for passes differ by version, and add nothing to these.
template <unsigned Id> class RustPass {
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

template <unsigned Id> struct RustModulePass {
  TargetMachine *Machine;

  static StringRef name() { return wavelift_module_pass_name(Id).ref(); }
  static bool isRequired() { return wavelift_module_pass_is_required(Id); }

  static void printPipeline(raw_ostream &OS,
                            function_ref<StringRef(StringRef)>) {
    OS << name();
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    auto &Functions = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M);
    wavelift_run_module_pass(Id, &M, &Functions.getManager(), Machine);
    return PreservedAnalyses::none();
  }
};

/// For `-print-after` and its kin. False for a pass that is unused.
bool registerName(PassBuilder &Builder, StringRef Name) {
  if (Name.empty())
    return false;
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(Name, Name);
  return true;
}

template <unsigned Id> void registerPass(PassBuilder &Builder) {
  const StringRef Name = RustPass<Id>::name();
  if (!registerName(Builder, Name))
    return;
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

template <unsigned Id> void registerModulePass(PassBuilder &Builder) {
  const StringRef Name = RustModulePass<Id>::name();
  if (!registerName(Builder, Name))
    return;
  Builder.registerPipelineParsingCallback(
      [Name, Machine = machineOf(Builder)](
          StringRef Spelling, ModulePassManager &Passes,
          ArrayRef<PassBuilder::PipelineElement> Nested) {
        if (!Nested.empty() || Spelling != Name)
          return false;
        Passes.addPass(RustModulePass<Id>{Machine});
        return true;
      });
}

template <unsigned... Ids, unsigned... ModuleIds>
void registerPasses(PassBuilder &Builder,
                    std::integer_sequence<unsigned, Ids...>,
                    std::integer_sequence<unsigned, ModuleIds...>) {
  (registerPass<Ids>(Builder), ...);
  (registerModulePass<ModuleIds>(Builder), ...);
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
  registerPasses(Builder, std::make_integer_sequence<unsigned, MostPasses>(),
                 std::make_integer_sequence<unsigned, MostModulePasses>());
}

/// Runs LLVM's function passes, with analyses of their own.
bool wavelift_run_passes(const PassContext *Context, Text Pipeline) {
  auto Builder = compat::makeBuilder<PassBuilder>(
      Context->F->getContext(), compat::Preferred(), Context->Machine);
  AnalysisManagers Analyses(Builder);
  // A function pass cannot compute a module's analysis, and from 23 on the
  // passes of the code generator need this one. Older LLVMs lack it.
  ModulePassManager Required;
  if (!errorToBool(Builder.parsePassPipeline(Required,
                                             "require<libcall-lowering-info>")))
    Required.run(*Context->F->getParent(), Analyses.Modules);
  FunctionPassManager Passes;
  if (errorToBool(Builder.parsePassPipeline(Passes, Pipeline.ref())))
    return false;
  Passes.run(*Context->F, Analyses.Functions);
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

void wavelift_replace_option(Text Name, Text Value) {
  if (cl::Option *Option = cl::getRegisteredOptions().lookup(Name.ref())) {
    Option->reset();
    Option->addOccurrence(0, Name.ref(), Value.ref());
  }
}

void wavelift_override_bool_option(Text Name, bool Value) {
  // Other threads may be reading a value that is right already.
  if (cl::opt<bool> *Option = findOption<bool>(Name);
      Option && *Option != Value)
    Option->setValue(Value);
}
}

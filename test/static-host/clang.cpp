// The least that makes clang's libraries a compiler: its driver, and -cc1.

#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace clang;

namespace {

int compile(ArrayRef<const char *> Arguments, DiagnosticsEngine &Errors) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  CompilerInstance Compiler;
  if (!CompilerInvocation::CreateFromArgs(Compiler.getInvocation(),
                                          Arguments.drop_front(2), Errors,
                                          Arguments[0]))
    return 1;
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics();
  return ExecuteCompilerInvocation(&Compiler) ? 0 : 1;
}

int drive(ArrayRef<const char *> Arguments, DiagnosticsEngine &Errors) {
  const std::string Self = llvm::sys::fs::getMainExecutable(
      Arguments[0], reinterpret_cast<void *>(drive));
  driver::Driver Driver(Self, llvm::sys::getDefaultTargetTriple(), Errors);
  const std::unique_ptr<driver::Compilation> Jobs(
      Driver.BuildCompilation(Arguments));
  if (!Jobs || Jobs->containsError())
    return 1;
  SmallVector<std::pair<int, const driver::Command *>> Failures;
  return Driver.ExecuteCompilation(*Jobs, Failures) != 0 || !Failures.empty();
}

} // namespace

int main(int Count, const char **Words) {
  const StringRef Mode = Count > 1 ? Words[1] : "";
  // The assembler is in no library, and loads no plugin. Another clang has it.
  if (Mode == "-cc1as")
    return execv(ASSEMBLER, const_cast<char **>(Words));
  const llvm::InitLLVM Process(Count, Words);
  SmallVector<const char *> Arguments(Words, Words + Count);
  llvm::BumpPtrAllocator Strings;
  llvm::ExitOnError()(
      driver::expandResponseFiles(Arguments, /*ClangCLMode=*/false, Strings));
  DiagnosticOptions Options;
  DiagnosticsEngine Errors(DiagnosticIDs::create(), Options,
                           new TextDiagnosticPrinter(llvm::errs(), Options));
  return (Mode == "-cc1" ? compile : drive)(Arguments, Errors);
}

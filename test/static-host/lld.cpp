// The least that makes lld's libraries an ELF linker.

#include "lld/Common/Driver.h"
#include "llvm/Support/InitLLVM.h"
// Defines -load, as in the real lld.
#include "llvm/Support/PluginLoader.h"

LLD_HAS_DRIVER(elf)

int main(int Count, const char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  const llvm::ArrayRef<const char *> Arguments(Words, Count);
  return lld::lldMain(Arguments, llvm::outs(), llvm::errs(),
                      {{lld::Gnu, &lld::elf::link}})
      .retCode;
}

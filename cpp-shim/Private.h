// Reaches the members of PassBuilder for which LLVM has no public interface.

#ifndef WAVELIFT_PRIVATE_H
#define WAVELIFT_PRIVATE_H

#include "llvm/Passes/PassBuilder.h"

namespace wavelift {

// An explicit instantiation may name a private member, and so hand it out.
template <typename Tag, auto Member> struct Expose {
  friend auto &memberOf(llvm::PassBuilder &Builder, Tag) {
    return Builder.*Member;
  }
};

} // namespace wavelift

#endif

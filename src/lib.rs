//! wavelift: LLVM passes that give AMDGPU private objects their cheapest home, and that fold wave
//! intrinsics on uniform values. `docs/architecture.md` is the guided tour.
#![deny(unsafe_code)]

mod annotation;
mod claim;
mod llvm;
mod options;
mod pipeline;
mod promote;
mod shield;
mod target;
mod wave;

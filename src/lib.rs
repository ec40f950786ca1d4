//! wavelift: LLVM passes that give AMDGPU private objects their cheapest home, and that fold wave
//! intrinsics on uniform values. `docs/architecture.md` is the guided tour.
#![deny(unsafe_code)]

mod choose;
mod config;
mod launches;
pub mod llvm;
mod plugin;
mod promote;
mod shield;
mod stock;
mod uniform_combine;
mod uniformity;

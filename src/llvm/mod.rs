//! Safe wrappers over LLVM: all the `unsafe`, and all that depends on LLVM's version.
//!
//! [`Value`], [`Type`] and [`Block`] are plain copies of the host's pointers. Every `SAFETY`
//! comment here leans on one rule: *a wrapper names a live object of the host's context.* The
//! passes keep it by erasing last, through [`DeadInstructions`], and by holding [`Tracked`] or [`Weak`]
//! handles across a change. A wrapper checks the kind of its object before it calls a function
//! that needs one, so a misuse is a panic, which [`entry`] reports, and not a wild read.
#![allow(unsafe_code)]

mod analyses;
mod builder;
mod compat;
mod context;
mod debug;
mod diagnostics;
mod entry;
mod features;
mod flow;
mod function;
mod handles;
pub mod host;
mod instruction;
pub mod options;
mod sandbox;
mod shim;
mod types;
mod value;

pub use analyses::{Bounds, Loop};
pub use builder::Builder;
pub use context::{Change, LaunchBounds, PassContext, PipelinePoint};
pub use debug::Location;
pub use diagnostics::{Remark, RemarkKind};
pub(crate) use entry::export_plugin;
pub use entry::{Pass, Plugin, PluginInfo};
pub use features::{Feature, Machine};
pub use flow::{backward_slice, forward_slice};
pub use function::{Block, Function, Module};
pub use handles::{DeadInstructions, Weak};
pub use inkwell::IntPredicate;
pub use instruction::Opcode;
pub use sandbox::Sandbox;
pub use types::{Shape, Type};
pub use value::Value;

/// AMDGPU's address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const LDS: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
}

// The unit tests have no host to take LLVM from.
#[cfg(test)]
include!(concat!(env!("OUT_DIR"), "/link.rs"));

//! Safe wrappers over LLVM: all the `unsafe`, and all that depends on LLVM's version.
//!
//! Every `SAFETY` comment here leans on one rule: *a handle names a live object.* The compiler
//! keeps it. A [`Value`], [`Block`], [`Function`], [`Module`], [`Loop`] or [`Builder`] borrows the
//! [`PassContext`] for `'ir`, and whatever frees IR or analyses takes that context as `&mut`. Only
//! [`Weak`] handles cross such a call. Types, plain constants and debug locations belong to the
//! `LLVMContext`, which no pass can free, so they borrow nothing.
//!
//! A wrapper checks the kind of its object before it calls a function that needs one, so a misuse
//! is a panic, which `entry` reports, and not a wild read.
//!
//! The wrappers work through inkwell where they can. Each file says why it calls llvm-sys if it does.
#![allow(unsafe_code)]

mod access_groups;
mod added;
mod analyses;
mod assembly;
mod builder;
mod compat;
mod context;
mod debug;
mod diagnostics;
mod entry;
mod enumerators;
mod erase;
mod features;
mod flow;
mod function;
mod handles;
pub mod host;
mod instruction;
mod isolation;
mod linkage;
mod module;
mod module_context;
pub mod options;
mod pipelines;
mod sandbox;
mod shim;
mod trial_compiler;
mod typed;
mod types;
mod value;

pub use access_groups::AccessGroup;
pub use added::Added;
pub use analyses::{Bounds, Loop};
pub use builder::Builder;
pub use context::{Change, LaunchBounds, PassContext};
pub use debug::{Location, SourceLine};
pub use diagnostics::{Remark, RemarkKind};
pub(crate) use entry::export_plugin;
pub use entry::{ModulePass, Pass, Plugin, PluginInfo};
pub use erase::DeadInstructions;
pub use features::{Feature, Machine};
pub use flow::{backward_slice, forward_slice};
pub use function::{Block, Function};
pub use handles::Weak;
pub use inkwell::IntPredicate;
pub use instruction::Opcode;
pub use linkage::Linkage;
pub use module::Module;
pub use module_context::ModuleContext;
pub use pipelines::{PipelinePoint, Pipelines};
pub use sandbox::Sandbox;
pub use trial_compiler::Pipeline;
pub use types::{Shape, Type};
pub use value::Value;

/// The borrow of the pass context that keeps a handle's object alive.
type Borrow<'ir> = std::marker::PhantomData<&'ir PassContext>;

/// AMDGPU's address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const LDS: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
}

#[cfg(doctest)]
#[doc = include_str!("soundness.md")]
struct Soundness;

// The unit tests have no host to take LLVM from.
#[cfg(test)]
include!(concat!(env!("OUT_DIR"), "/link.rs"));

//! Reads a clang command line as flags, so that a value is never taken for an option or an input.

mod expand;
mod flag;
pub mod plugin;
pub mod split;

pub use expand::Expander;
pub use flag::{Flag, parse};

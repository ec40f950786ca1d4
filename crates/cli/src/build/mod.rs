//! Builds the sources for one side, by the path that the user's own build takes, and measures them.

mod assemble;
mod compile;
mod link;
mod measure;
mod result;
mod workspace;

pub use compile::Compile;
pub use link::Link;
pub use result::{Build, Side};
pub use workspace::{Workspace, holds_stock_of};

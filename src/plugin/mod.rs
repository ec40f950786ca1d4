//! Registration, the passes' places in the pipeline, and switching LLVM's own passes off.

mod passes;
mod pipeline;
mod upstream;

pub use passes::Pass;
pub use pipeline::passes_at;

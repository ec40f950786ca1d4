//! Copies of a function, on which a change is tried before it is made.

use crate::config::Config;
use crate::llvm::{PassContext, Sandbox};
use crate::promote::analysis::CallGraph;
use crate::promote::estimate;

/// With all that it reaches. `None` if that cannot be copied.
pub fn of(context: &mut PassContext) -> Option<Sandbox<'_>> {
    Sandbox::new(context, |function| CallGraph::of(function).definitions())
}

/// The setting for a copy, which lacks the other kernels' variables and so cannot tell whether LDS
/// is laid out already.
pub fn config(original: &PassContext, config: &Config) -> Config {
    let allows_lds = config.allows_lds && !estimate::is_lds_laid_out(original);
    Config { allows_lds, ..config.clone() }
}

//! How kernels are launched: the file that says so, which the command writes and the plugin reads,
//! and what the plugin tells the command of one source's host code.

mod file;
mod findings;
mod names;
mod shape;

pub use file::{Entry, File, Index, Origin, Unknown};
pub use findings::{Definition, Findings, Place, Use};
pub use names::{plain_name, without_suffix};
pub use shape::Shape;

//! How kernels are launched: the file that says so, which the command writes and the plugin reads,
//! and what the plugin and the command tell each other.

mod file;
mod findings;
mod names;
mod recipe;
mod shape;
mod sizes;

pub use file::{Entry, File, Index, Origin, Unknown};
pub use findings::{Definition, Findings, Place, Request, Use};
pub use names::{plain_name, without_suffix};
pub use recipe::{Candidate, Candidates, Edit, Recipe};
pub use shape::Shape;
pub use sizes::Sizes;

//! What the user asked of one function: options, attributes, annotations and launch sizes.

pub mod annotation;
mod bounds;
mod goal;
mod hardware;
mod launch;
pub mod opt_out;
mod options;

pub use hardware::wave_size;
pub use launch::{Launch, Loader, SizeSource, required_group_shape};
pub use options::{Config, Scope};

//! What the user asked of one function: options, attributes, annotations and launch sizes.

pub mod annotation;
mod bounds;
mod goal;
mod hardware;
mod launch;
mod launches_file;
mod options;

pub use hardware::wave_size;
pub use launch::{
    Launch, Loader, SizeSource, asks_for_waves, required_group_shape, set_bound, set_least_waves,
};
pub use launches_file::recipe;
pub use options::{Config, DEFER, Effort, Scope};

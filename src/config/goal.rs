//! Reads a goal's name.

use anyhow::{Result, anyhow};
use wavelift_model::Goal;

/// The key of the annotation, and the name of the function attribute.
pub const KEY: &str = "wavelift-goal";

pub fn parse(value: &str, source: &str) -> Result<Goal> {
    Goal::from_name(value).ok_or_else(|| {
        anyhow!("invalid value '{value}' for {source}: expected 'speed' or 'no-scratch'")
    })
}

//! The size of a work-group, in three dimensions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::units::Lanes;

/// One that the hardware can launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub struct Shape([u32; 3]);

impl Shape {
    /// The most work-items in a group, and so the bound of a HIP kernel that declares none.
    pub const MOST_LANES: Lanes = Lanes(1024);

    pub fn new(sizes: [u32; 3]) -> Result<Shape, String> {
        let lanes = sizes.into_iter().fold(1, u32::saturating_mul);
        match (1..=Self::MOST_LANES.0).contains(&lanes) {
            true => Ok(Shape(sizes)),
            false => Err(format!(
                "a work-group must have 1 to {} work-items, not {}",
                Self::MOST_LANES,
                Shape(sizes)
            )),
        }
    }

    pub fn sizes(self) -> [u32; 3] {
        self.0
    }

    pub fn lanes(self) -> Lanes {
        Lanes(self.0.iter().product())
    }
}

impl TryFrom<Vec<u32>> for Shape {
    type Error = String;

    /// As in `dim3`, a size that is left out is 1.
    fn try_from(sizes: Vec<u32>) -> Result<Shape, String> {
        match sizes[..] {
            [x] => Shape::new([x, 1, 1]),
            [x, y] => Shape::new([x, y, 1]),
            [x, y, z] => Shape::new([x, y, z]),
            _ => Err("a work-group has 1 to 3 dimensions, as in [256, 1, 1]".into()),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 1, 1] => write!(out, "{x}"),
            [x, y, 1] => write!(out, "{x}x{y}"),
            [x, y, z] => write!(out, "{x}x{y}x{z}"),
        }
    }
}

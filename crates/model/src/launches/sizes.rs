//! The work-group sizes that some launches can have.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::shape::Shape;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sizes {
    pub exact: BTreeSet<Shape>,
    /// Besides those, any size with no more work-items than this.
    pub up_to: Option<Shape>,
}

impl Sizes {
    pub fn exactly(exact: BTreeSet<Shape>) -> Sizes {
        Sizes { exact, up_to: None }
    }

    pub fn up_to(largest: Shape) -> Sizes {
        Sizes { exact: BTreeSet::new(), up_to: Some(largest) }
    }

    pub fn add(&mut self, other: &Sizes) {
        self.exact.extend(&other.exact);
        self.up_to = self.up_to.into_iter().chain(other.up_to).max_by_key(|&it| (it.lanes(), it));
    }

    pub fn is_in_range(&self, shape: Shape) -> bool {
        self.up_to.is_some_and(|largest| shape.lanes() <= largest.lanes())
    }

    /// As the launches file has them, where the end of a range stands for all of it.
    pub fn listed(&self) -> BTreeSet<Shape> {
        self.exact.iter().copied().chain(self.up_to).collect()
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = self.up_to.map(|largest| format!("up to {largest}"));
        let others = self.exact.iter().filter(|&&it| !self.is_in_range(it)).map(Shape::to_string);
        out.write_str(&range.into_iter().chain(others).collect::<Vec<_>>().join(", "))
    }
}

//! What is learnt of a size that varies.

use std::collections::BTreeSet;
use wavelift_model::Lanes;
use wavelift_model::launches::Shape;

/// A range that saves less than a wave of 64 says no more than the hardware does.
pub const LARGEST_RANGE: Lanes = Lanes(Shape::MOST_LANES.0 - 64);

/// All that the two arguments of a `dim3` can be.
pub struct Found {
    pub values: BTreeSet<[u64; 2]>,
    /// The program may use any part of them, so only the largest is worth naming.
    pub is_range: bool,
}

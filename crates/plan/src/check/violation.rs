//! What can be wrong with a plan.

use crate::problem::{ObjectId, PartitionId, UseId};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The plan has not one entry for each object, partition and use.
    Shape,
    /// The partition cannot live in such a home, or is forbidden to.
    Home(ObjectId, PartitionId),
    /// The code does not reach every slot of the use, or does not suit the home.
    Lowering(ObjectId, PartitionId, UseId),
    /// Only some of an indivisible object leaves scratch.
    Divided(ObjectId),
    Pin(ObjectId),
    UserLimit,
    Registers {
        position: usize,
    },
    /// It takes more LDS than a launch can have, or than its occupancy leaves.
    Lds,
    /// Two partitions that are live together have one byte of LDS.
    SharedLds(ObjectId, ObjectId),
    /// Its occupancy is lower than the goal allows.
    Floor,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the plan fails its check: {self:?}")
    }
}

impl std::error::Error for Violation {}

pub fn require(holds: bool, otherwise: Violation) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(otherwise) }
}

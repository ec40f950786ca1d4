//! Gives each private object its cheapest home.
//!
//! A private pointer is an object and a byte offset. [`analysis`] finds the objects and splits them
//! into partitions that no access can tell apart, [`estimate`] states them as a problem, the planner
//! gives each partition a home, and [`rewrite`] turns each access into one to those homes. That is
//! sound because the analysis refuses an object unless it sees every use of its address, so nothing
//! else can reach the bytes.

pub mod analysis;
pub mod estimate;
pub mod object;
pub mod prepare;
pub mod remarks;
pub mod rewrite;

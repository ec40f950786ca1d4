//! Problem in, plan out. Nothing here knows LLVM.
//!
//! A [`Problem`] lists a function's private objects, their partitions and how those are used. A
//! [`Plan`] gives each partition a [`Home`], and each use a [`Lowering`], so what is priced is what
//! is emitted. [`check`] accepts or rejects any plan, and shares no code with the search.

#![forbid(unsafe_code)]

mod check;
mod demand;
mod interval;
pub mod limits;
mod lowering;
mod plan;
mod price;
mod problem;
mod search;

pub use check::{Violation, check, check_pins};
pub use interval::{Span, StridedInterval};
pub use plan::{
    Form, Home, Lowering, Method, ObjectPlan, Obstacle, Outlook, Placement, Plan, Segment,
    Selection, Shortfall, Visit,
};
pub use problem::{
    Index, LdsUse, Object, ObjectId, Partition, PartitionId, Pattern, Pin, Problem, StockHome, Use,
    UseId, Width,
};
pub use search::{Choices, as_scalars, as_stock, choices, choose};

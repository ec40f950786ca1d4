//! The hardware, the goals and the launches, stated once for the planner, the chooser and the command.

#![forbid(unsafe_code)]

mod compare;
mod goal;
mod isa;
pub mod launches;
pub mod pressure;
pub mod prices;
mod processor;
mod rates;
mod tail;
mod target;
pub mod timing;
mod units;

pub use compare::{Comparison, Outcome, Regression, Rule, Verdict, compare};
pub use goal::Goal;
pub use isa::IsaVersion;
pub use processor::{Family, Generation, Processor, RegisterFile, Traits};
pub use tail::Tail;
pub use target::{Attributes, Target};
pub use units::{Bytes, Lanes, Registers, Waves};

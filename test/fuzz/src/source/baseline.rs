//! Holds a kernel's scratch and modelled time against those of a stock compile.

use std::collections::BTreeMap;

use anyhow::Result;
use wavelift_cost::Counts;
use wavelift_model::{Attributes, Lanes, Outcome, Processor, Target};

use super::clang::{Clang, Job};
use super::program::Program;
use crate::tools::{Failure, Kind};

/// The most modelled time that a kernel may take, over stock's.
const SLOWEST: f64 = 1.05;
/// The metadata has one for each kernel, in their order.
const BOUND: &str = ".max_flat_workgroup_size: ";

/// What a kernel's assembly says of it, at the size of its launch.
#[derive(Clone, Copy)]
pub struct Figures {
    outcome: Outcome,
    has_dynamic_stack: bool,
}

/// By kernel.
pub type Measured = BTreeMap<String, Figures>;

pub struct Comparison {
    /// Modelled time over stock's, if scratch competes for L1.
    pub ratio: f64,
    pub failure: Option<Failure>,
}

/// The figures of the program's kernels, but for those with a pin, which overrules the goal.
pub fn measure(program: &Program, listings: &[String]) -> Result<Measured, Failure> {
    let mut measured = Measured::new();
    for listing in listings {
        let kernels = wavelift_cost::analyse(listing, &Counts::new()).map_err(|error| Failure {
            kind: Kind::Uncompared,
            message: format!("the assembly cannot be measured: {error}"),
        })?;
        let bounds =
            listing.lines().filter_map(|line| line.trim().strip_prefix(BOUND)?.parse().ok());
        for (kernel, bound) in kernels.into_iter().zip(bounds) {
            let dispatch = program.dispatches.iter().find(|own| own.kernel == kernel.name);
            if let Some(dispatch) = dispatch.filter(|own| !program.has_pin(&own.kernel)) {
                let launched = Lanes(dispatch.shape.work_items());
                let outcome =
                    kernel.outcome(judged_size(kernel.residency.processor, Lanes(bound), launched));
                let has_dynamic_stack = kernel.resources.dynamic_stack;
                measured.insert(kernel.name, Figures { outcome, has_dynamic_stack });
            }
        }
    }
    Ok(measured)
}

/// The launch's size, rounded up to one at which the plugin's aims hold. Groups are small here only
/// to run quickly, and the plugin takes a kernel's bound for its size.
fn judged_size(processor: Processor, bound: Lanes, launched: Lanes) -> Lanes {
    let attributes = Attributes { most_group_size: Some(bound), ..Attributes::default() };
    Target::new(processor, attributes)
        .launch_sizes()
        .find(|&size| size >= launched)
        .unwrap_or(bound)
}

pub fn measure_stock(clang: &Clang, program: &Program) -> Result<Result<Measured, Failure>> {
    let listings = clang.stock().listings(&Job::new(program)?)?;
    Ok(listings.and_then(|listings| measure(program, &listings)))
}

impl Figures {
    fn has_scratch(&self) -> bool {
        self.outcome.scratch.0 > 0 || self.has_dynamic_stack
    }

    pub fn against(&self, stock: &Self) -> Comparison {
        let ratio = self.outcome.time_ratio(&stock.outcome);
        let kind = match self.has_scratch() && !stock.has_scratch() {
            true => Some(Kind::NewScratch),
            false => (ratio > SLOWEST).then_some(Kind::Slower),
        };
        let [ours, stock] = [self.outcome, stock.outcome];
        let failure = kind.map(|kind| {
            let message = format!(
                "{ratio:.2} times stock's time ({:.2} if scratch hits L1); \
                 {} bytes of scratch, stock {}; {:.1} waves, stock {:.1}",
                ours.time_ratio_if_scratch_hits(&stock),
                ours.scratch.0,
                stock.scratch.0,
                ours.occupancy,
                stock.occupancy
            );
            Failure { kind, message }
        });
        Comparison { ratio, failure }
    }
}

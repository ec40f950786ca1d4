//! Models the time of a run, for a GPU that is full of work-groups like this one:
//!
//! ```text
//! cycles a wave = max(load on the busiest unit, (one wave's latency + its time on L2) / resident waves)
//! ```
//!
//! The cycles are a SIMD's: it finishes one wave in so many.

mod constants;
mod footprint;
mod meter;
mod occupancy;

use serde::Serialize;
use wavelift_difftest::Launch;

pub use footprint::Touch;
pub use meter::{Caches, Meter, Moment};
pub use occupancy::resident_waves;

use crate::fault::Result;
use crate::{CodeObject, run};

/// A struct of figures that can be listed and averaged.
macro_rules! figures {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $field:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, Serialize)]
        pub struct $name {
            $($(#[$doc])* pub $field: f64,)*
        }

        impl $name {
            pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
                [$((stringify!($field), self.$field)),*].into_iter()
            }

            fn mean(all: impl Iterator<Item = Self> + Clone) -> Self {
                Self { $($field: mean(all.clone().map(|each| each.$field)),)* }
            }
        }
    };
}

figures! {
    /// What a wave executes.
    Counts {
        valu,
        /// With scalar loads.
        salu,
        taken_branches,
        /// Those of `s_nop`.
        wait_states,
        /// Those of `s_delay_alu`.
        delay_cycles,
        scalar_loads,
        lds_accesses,
        lds_conflict_cycles,
        global_loads,
        global_stores,
        global_lines,
        scratch_loads,
        scratch_stores,
        scratch_lines,
        /// The lines that loads miss when scratch competes for L1.
        scratch_missed_lines,
    }
}

figures! {
    /// The cycles for which a wave holds its SIMD's part of each unit.
    Loads {
        valu,
        salu,
        lds,
        l1,
        l2_read,
        l2_write,
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scenario {
    pub loads: Loads,
    pub latency: f64,
    pub cycles: f64,
    /// The busiest unit, or `latency`.
    pub bound: &'static str,
}

/// The means for one wave.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    /// On one SIMD.
    pub resident_waves: f64,
    pub counts: Counts,
    /// Scratch never goes past L1.
    pub scratch_hits: Scenario,
    /// Scratch shares L1 with that of every resident wave, and its stores go on to L2.
    pub scratch_competes: Scenario,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

impl Scenario {
    fn new(loads: Loads, latency: f64, resident_waves: f64) -> Self {
        let larger = |a: (_, f64), b: (_, f64)| if b.1 > a.1 { b } else { a };
        let alone = latency + loads.l2_read + loads.l2_write;
        let (bound, cycles) = loads.named().fold(("latency", alone / resident_waves), larger);
        Self { loads, latency, cycles, bound }
    }
}

impl Timing {
    /// A full GPU runs all kinds of wave at once, so the maximum is taken of the means.
    pub(crate) fn mean(all: impl Iterator<Item = Self> + Clone) -> Self {
        let resident_waves = mean(all.clone().map(|each| each.resident_waves));
        let scenario = |pick: fn(Self) -> Scenario| {
            let all = all.clone().map(pick);
            let latency = mean(all.clone().map(|each| each.latency));
            Scenario::new(Loads::mean(all.map(|each| each.loads)), latency, resident_waves)
        };
        Self {
            resident_waves,
            counts: Counts::mean(all.clone().map(|each| each.counts)),
            scratch_hits: scenario(|each| each.scratch_hits),
            scratch_competes: scenario(|each| each.scratch_competes),
        }
    }
}

/// The mean over some launches of one kernel.
pub fn time(object: &CodeObject, launches: impl Iterator<Item = Launch>) -> Result<Timing> {
    let timings = launches.zip(0..).map(|(launch, noise)| Ok(run(object, &launch, noise)?.timing));
    Ok(Timing::mean(timings.collect::<Result<Vec<_>>>()?.into_iter()))
}

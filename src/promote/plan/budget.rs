//! The registers and LDS that each occupancy leaves, and the occupancies that a goal allows.

use super::problem::Problem;
use super::weights;
use crate::options::Goal;
use crate::promote::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub waves: u32,
    /// The most live values, counted as [`Problem::pressure`] counts them.
    pub pressure: u32,
    /// For each lane.
    pub lds_bytes: u32,
}

/// The lowest occupancy that the goal allows.
pub fn floor(problem: &Problem) -> u32 {
    let target = &problem.target;
    match problem.goal {
        Goal::NoScratch => target.min_waves,
        Goal::Speed => {
            // Stock LLVM's occupancy is not known, so take the highest that it could be.
            let registers = weights::fewest_registers(problem.peak_pressure());
            let at_best = target.waves_with(registers, problem.lds_taken);
            at_best.min(target.hardware_waves / 2).max(target.min_waves)
        }
    }
}

/// The distinct budgets, from the occupancy that the function has now downwards.
pub fn levels(problem: &Problem) -> Vec<Budget> {
    let (target, peak) = (&problem.target, problem.peak_pressure());
    let most = weights::pressure_within(target.registers_at(target.min_waves));
    if !problem.is_entry_point {
        let pressure = match problem.goal {
            Goal::Speed => weights::CALLABLE_PRESSURE_FOR_SPEED,
            Goal::NoScratch => weights::CALLABLE_PRESSURE_AT_MOST,
        };
        return vec![Budget {
            waves: target.max_waves,
            pressure: pressure.min(most),
            lds_bytes: 0,
        }];
    }
    // Away from its peak a function has registers to spare, unless it spills already.
    let paid_for = if peak <= most { peak } else { 0 };
    let budget = |waves: u32| Budget {
        waves,
        pressure: weights::pressure_within(target.registers_at(waves)).max(paid_for),
        lds_bytes: problem.lds.map_or(0, |lds| {
            let free = target.lds_at(waves).saturating_sub(problem.lds_taken);
            (free / lds.lanes).min(limits::LDS_BYTES_PER_LANE)
        }),
    };
    let now = target.waves_with(weights::likely_registers(peak), problem.lds_taken);
    let mut levels: Vec<Budget> =
        (target.min_waves..=now.max(floor(problem))).rev().map(budget).collect();
    levels.dedup_by_key(|level| (level.pressure, level.lds_bytes));
    levels
}

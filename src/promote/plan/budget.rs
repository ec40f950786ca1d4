//! The registers and LDS that each occupancy leaves, and the occupancies that a goal allows.

use super::problem::{Problem, StockHome};
use super::weights;
use crate::options::Goal;
use crate::promote::limits;
use crate::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub waves: u32,
    /// The most live values, counted as [`Problem::pressure`] counts them.
    pub pressure: u32,
    /// For each lane.
    pub lds_bytes: u32,
}

/// The function's occupancy without us is not known, so this is the highest that it could be.
fn waves_at_best(problem: &Problem) -> u32 {
    let registers = weights::fewest_registers(problem.peak_pressure());
    problem.target.waves_with(registers, problem.lds_taken)
}

pub fn spills_already(problem: &Problem) -> bool {
    let target = &problem.target;
    weights::likely_registers(problem.peak_pressure()) > target.registers_at(target.min_waves)
}

/// The lowest occupancy that the goal allows.
pub fn floor(problem: &Problem) -> u32 {
    let target = &problem.target;
    match problem.goal {
        Goal::NoScratch => 1,
        Goal::Speed => waves_at_best(problem).min(target.hardware_waves / 2).max(target.min_waves),
    }
}

/// The distinct budgets, from the function's own occupancy downwards.
pub fn levels(problem: &Problem) -> Vec<Budget> {
    let target = &problem.target;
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
    // What stock LLVM takes costs no wave against it.
    let by_stock =
        problem.objects.iter().filter(|object| object.stock_home == Some(StockHome::Lds));
    let by_stock: u32 = by_stock.filter(|object| object.is_stock_sure).map(|o| o.bytes).sum();
    let budget = |waves: u32, target: &Target, lds_waves: u32| Budget {
        waves: waves.min(lds_waves),
        pressure: weights::pressure_within(target.registers_at(waves)),
        lds_bytes: problem.lds.map_or(0, |lds| {
            let free =
                target.lds_at(lds_waves, problem.lds_taken).saturating_sub(problem.lds_taken);
            (free / lds.lanes).max(by_stock).min(limits::LDS_BYTES_PER_LANE)
        }),
    };
    let occupancies = (target.min_waves..=waves_at_best(problem)).rev();
    let mut levels: Vec<Budget> = occupancies.map(|waves| budget(waves, target, waves)).collect();
    // A smaller launch than the declared one has fewer waves than LLVM's least, which are the last
    // to be given up.
    let (last, declared) = (target.min_waves, &target.as_declared());
    let most = budget(last, declared, last);
    let fewer = (1..last).rev().map(|waves| budget(last, target, waves));
    levels.extend(fewer.filter(|level| level.lds_bytes <= most.lds_bytes));
    if levels.last().is_some_and(|level| level.lds_bytes < most.lds_bytes) {
        levels.push(Budget { waves: 1, ..most });
    }
    levels.dedup_by_key(|level| (level.pressure, level.lds_bytes));
    levels
}

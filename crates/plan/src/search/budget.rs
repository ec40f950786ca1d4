//! The registers and LDS that each occupancy leaves, and the occupancies that a goal allows.

use crate::limits;
use crate::problem::Problem;
use wavelift_model::{Bytes, Goal, Registers, Target, Waves, pressure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub waves: Waves,
    /// The most live values, counted as [`Problem::pressure`] counts them.
    pub pressure: Registers,
    /// For each lane.
    pub lds: Bytes,
    /// It counts on a file of AGPRs, to which the back end can only spill.
    pub has_agpr_file: bool,
    pub allows_vectors: bool,
}

/// The function's occupancy without us is not known, so this is the highest that it could be.
fn waves_at_best(problem: &Problem) -> Waves {
    let registers = pressure::fewest_registers(problem.peak_pressure());
    problem.target.reported_waves(registers, problem.lds_taken)
}

/// The lowest occupancy that the goal allows, if a trial confirms it.
pub fn floor(problem: &Problem) -> Waves {
    let target = &problem.target;
    let own = waves_at_best(problem);
    let floor = match problem.keeps_waves {
        true => own,
        false => own.min(problem.goal.lowest(target.processor.wave_slots)),
    };
    if problem.goal == Goal::Speed { floor.max(target.min_waves) } else { floor }
}

/// The distinct budgets, from the function's own occupancy downwards.
pub fn levels(problem: &Problem) -> Vec<Budget> {
    let target = &problem.target;
    if !problem.is_entry_point {
        return vec![for_callable(problem)];
    }
    let by_stock = problem.lds_by_stock();
    let budget = |launched: &Target, waves: Waves| {
        let free = launched.lds_at(waves, problem.lds_taken).saturating_sub(problem.lds_taken);
        let lds = free.among(target.group_size).max(by_stock).min(limits::LDS_PER_LANE);
        Budget {
            waves,
            pressure: pressure::within(target.registers_at(waves.max(target.min_waves))),
            lds: problem.lds.map_or(Bytes::ZERO, |_| lds),
            has_agpr_file: false,
            allows_vectors: true,
        }
    };
    // Only a launch that is smaller than the declared one can have fewer waves than LLVM's least.
    let most = budget(&target.as_declared(), target.min_waves);
    let mut levels: Vec<Budget> = ((1..=waves_at_best(problem).0).rev())
        .map(|waves| budget(target, Waves(waves)))
        .filter(|level| level.waves >= target.min_waves || level.lds <= most.lds)
        .collect();
    if levels.last().is_some_and(|level| level.lds < most.lds) {
        levels.push(Budget { waves: Waves(1), ..most });
    }
    let with_agprs = |level: &Budget| {
        let pressure = pressure::within(target.room_at(level.waves));
        // A vector is spilled whole, and brought back whole for each access.
        Budget { pressure, has_agpr_file: true, allows_vectors: false, ..*level }
    };
    levels.extend(levels.last().map(with_agprs));
    levels.dedup_by_key(|level| (level.pressure, level.lds));
    levels
}

fn for_callable(problem: &Problem) -> Budget {
    let target = &problem.target;
    let allowed = match problem.goal {
        Goal::Speed => limits::CALLABLE_PRESSURE_FOR_SPEED,
        Goal::NoScratch => limits::CALLABLE_PRESSURE_AT_MOST,
    };
    let pressure = allowed.min(pressure::within(target.registers_at(target.min_waves)));
    Budget {
        waves: target.max_waves,
        pressure,
        lds: Bytes::ZERO,
        has_agpr_file: false,
        allows_vectors: true,
    }
}

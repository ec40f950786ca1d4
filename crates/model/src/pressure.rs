//! From the values that are live in the IR to the registers that the back end takes.

use crate::units::Registers;

/// The back end needs registers for addresses and copies that the IR does not show.
const HIDDEN: Registers = Registers(8);

/// Its real count, in percent of the estimate, at 10, 50, 75 and 90% of 30 tuning kernels that
/// need over 64; `bench/run.py --remarks` measures it. It needs fewer where it sinks or recomputes
/// values, and takes more for its schedule.
const FEWEST_PERCENT: u32 = 65;
const LIKELY_PERCENT: u32 = 105;
const PRUDENT_PERCENT: u32 = 116;
const MOST_PERCENT: u32 = 130;

/// The pressure that is likely to fit in this many registers.
pub fn within(registers: Registers) -> Registers {
    (registers * 100 / PRUDENT_PERCENT).saturating_sub(HIDDEN)
}

pub fn likely_registers(pressure: Registers) -> Registers {
    (pressure + HIDDEN) * LIKELY_PERCENT / 100
}

pub fn fewest_registers(pressure: Registers) -> Registers {
    (pressure + HIDDEN) * FEWEST_PERCENT / 100
}

pub fn most_registers(pressure: Registers) -> Registers {
    (pressure + HIDDEN) * MOST_PERCENT / 100
}

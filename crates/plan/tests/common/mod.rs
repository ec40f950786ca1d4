//! Small problems for the planner's tests.

use index_vec::index_vec;
use wavelift_model::timing::{Demand, Rates};
use wavelift_model::{
    Attributes, Bytes, Goal, IsaVersion, Lanes, Processor, Registers, Target, Waves,
};
use wavelift_plan::*;

pub const POSITIONS: u32 = 100;

/// A kernel with launch bounds of so many lanes, one group of which must fit.
pub fn target(processor: &str, lanes: u32) -> Target {
    let processor = Processor::new(IsaVersion::parse(processor).unwrap().traits());
    let min_waves = processor.waves_in_group(Lanes(lanes)).div_ceil(processor.shared_simds);
    let (most_group_size, min_waves) = (Some(Lanes(lanes)), Some(Waves(min_waves)));
    Target::new(processor, Attributes { most_group_size, min_waves, ..Default::default() })
}

/// An array of dwords that is read and written `runs` times each, and lives throughout.
pub fn array(slots: u32, index: Index, runs: f64) -> Object {
    let touched = StridedInterval::new(0, 1, if index == Index::Constant { 1 } else { slots });
    let used = |writes| {
        let pattern = Pattern {
            slots: touched,
            index,
            drifts: false,
            is_stack_top: false,
            width: Width::Slot,
            writes,
            is_stored_to: writes,
            sharers: 1,
            slices_per_dword: 1,
            is_volatile: false,
        };
        Use { pattern, sites: 1, runs }
    };
    let partition = Partition {
        slots,
        slot_bytes: Bytes::DWORD,
        live: Span { first: 0, last: POSITIONS - 1 },
        uses: index_vec![used(false), used(true)],
        is_constant: false,
        needs_scalars: false,
        holds_frame_addresses: false,
    };
    Object {
        bytes: partition.bytes(),
        partitions: index_vec![partition],
        allows_registers: true,
        allows_tails: true,
        ..Default::default()
    }
}

pub fn arithmetic(instructions: f64) -> Demand {
    Rates::of(&target("gfx942", 256).processor).vector_instructions(instructions)
}

pub fn kernel(goal: Goal, pressure: u32, objects: Vec<Object>) -> Problem {
    Problem {
        goal,
        target: target("gfx942", 256),
        is_entry_point: true,
        keeps_waves: false,
        objects: objects.into(),
        pressure: vec![Registers(pressure); POSITIONS as usize],
        lds_taken: Bytes::ZERO,
        lds: Some(LdsUse { setup_cost: 2.0, is_last_resort: false }),
        allows_tables: true,
        other_scratch: Bytes::ZERO,
        other_demand: arithmetic(100.0),
        growth: 1e6,
        register_limit: Bytes::MAX,
    }
}

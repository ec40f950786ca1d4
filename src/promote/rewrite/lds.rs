//! Slots in LDS, as `[slot][lane]`: whatever their indices, two lanes never meet in a bank.

use super::lane;
use super::linear::Linear;
use super::place::Pick;
use crate::config::Launch;
use crate::llvm::{Builder, Function, Type, Value, space};
use std::collections::BTreeMap;
use wavelift_plan::{Form, Plan, Problem};

const ALIGNMENT: u32 = 16;

/// A kernel's block of LDS: for each width of slot, this lane's address in its first row.
#[derive(Default)]
pub struct Lds<'ir> {
    first_rows: BTreeMap<u32, Value<'ir>>,
    lanes: u32,
}

/// The rows of one segment, in LDS or in a lane's scratch.
pub struct Rows<'ir> {
    pub lane_address: Value<'ir>,
    first_row: u32,
    row_bytes: u32,
    slot_bytes: u32,
}

impl<'ir> Lds<'ir> {
    pub fn allocate(
        builder: &Builder<'ir>,
        function: Function<'ir>,
        launch: &Launch,
        problem: &Problem,
        plan: &Plan,
    ) -> Lds<'ir> {
        let mut row_counts: BTreeMap<u32, u32> = BTreeMap::new();
        let partitions = problem.objects.iter().flat_map(|object| &object.partitions);
        for (partition, home) in partitions.zip(plan.homes()) {
            for segment in home.segments() {
                if let Form::Lds { first_row } = segment.form {
                    let count = row_counts.entry(partition.slot_bytes.0).or_default();
                    *count = (first_row + segment.slot_count()).max(*count);
                }
            }
        }
        if row_counts.is_empty() {
            return Lds::default();
        }
        let lanes = launch.target.group_size.0;
        let bytes: u32 = row_counts.iter().map(|(width, rows)| width * rows * lanes).sum();
        let contents = builder.module.int(32).array(bytes / 4).undef();
        let name = format!("{}.wavelift.lds", function.name());
        let block = builder.module.add_global(&name, contents, space::LDS, ALIGNMENT, false);
        // What was inferred of the kernel's effects no longer holds.
        function.remove_flag("memory");

        let lane = lane::number(builder, function, launch.sizes);
        let mut lds = Lds { first_rows: BTreeMap::new(), lanes };
        let mut start = 0;
        // The widest first, so that every row is aligned.
        for (&width, rows) in row_counts.iter().rev() {
            let address = builder.address(block, builder.scale(lane, width.into()));
            lds.first_rows.insert(width, builder.address(address, builder.word(start.into())));
            start += width * rows * lanes;
        }
        lds
    }

    pub fn rows(&self, slot_bytes: u32, first_row: u32) -> Rows<'ir> {
        let lane_address = self.first_rows[&slot_bytes];
        Rows { lane_address, first_row, row_bytes: slot_bytes * self.lanes, slot_bytes }
    }
}

impl<'ir> Rows<'ir> {
    /// Rows of dwords that lie `row_bytes` apart.
    pub fn of_dwords(lane_address: Value<'ir>, first_row: u32, row_bytes: u32) -> Rows<'ir> {
        Rows { lane_address, first_row, row_bytes, slot_bytes: 4 }
    }

    /// Slots that lie side by side, as in scratch.
    pub fn of_one_lane(address: Value<'ir>, slot_bytes: u32) -> Rows<'ir> {
        Rows { lane_address: address, first_row: 0, row_bytes: slot_bytes, slot_bytes }
    }

    /// The constant comes last, so that it folds into the instruction.
    pub fn address(
        &self,
        builder: &Builder<'ir>,
        slot: Linear<'ir>,
        byte: Value<'ir>,
    ) -> Value<'ir> {
        let distance =
            slot.shifted(self.first_row.into()).times(self.row_bytes.into()).simplified();
        let row = distance.index_from(builder, self.lane_address);
        match byte.as_signed() {
            Some(byte) => builder.address(row, builder.word(distance.shifted(byte).constant)),
            None => builder.address(builder.address(row, byte), builder.word(distance.constant)),
        }
    }

    /// The address of the picked slot, or of another of ours if the place is elsewhere.
    fn some_address(&self, builder: &Builder<'ir>, pick: &Pick<'ir>) -> Value<'ir> {
        let ordinal = Linear::of(pick.ordinal.clamped(builder, pick.slots.count));
        self.address(builder, Pick { ordinal, ..*pick }.slot(), builder.word(0))
    }

    pub fn load(&self, builder: &Builder<'ir>, pick: &Pick<'ir>, slot: Type) -> Value<'ir> {
        builder.load(slot, self.some_address(builder, pick), self.slot_bytes, false)
    }

    /// Writes the old value back if the place is elsewhere, which is cheaper than a branch.
    pub fn store(&self, builder: &Builder, pick: &Pick, value: Value) {
        let new =
            builder.select(pick.is_here(builder), value, self.load(builder, pick, value.ty()));
        builder.store(new, self.some_address(builder, pick), self.slot_bytes, false);
    }
}

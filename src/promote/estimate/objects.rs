//! States an object as the planner sees it: its partitions, and their uses by pattern.

use super::frequency::Frequencies;
use super::lifetime;
use crate::config::Config;
use crate::llvm::{Block, Module, space};
use crate::promote::analysis::Survey;
use crate::promote::object::{Access, Extent, Marker, Object, Partition, Slice, limits};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_model::{Bytes, prices};
use wavelift_plan::limits::SMALL_PARTITION;
use wavelift_plan::{self as plan, ObjectId, PartitionId, Pattern, Use, UseId, Width};

/// The largest element of a stack that gets a head.
const PAIR_BYTES: u32 = 8;

pub fn describe_all(
    module: Module,
    config: &Config,
    survey: &Survey,
    frequencies: &Frequencies,
) -> IndexVec<ObjectId, plan::Object> {
    let crowded = crowded_blocks(survey);
    let describe = |object: &Object| {
        let bytes = Bytes(object.bytes());
        let largest = object.members.iter().map(|member| Bytes(member.bytes.len() as u32)).max();
        let largest = largest.unwrap_or_default().registers();
        plan::Object {
            partitions: partitions(module, survey, frequencies, object),
            bytes,
            pin: object.pin,
            is_volatile: object.is_volatile,
            is_indivisible: is_indivisible(module, object),
            allows_registers: config.allows_registers
                && config.registers_per_array.is_none_or(|most| largest <= most),
            allows_tails: has_plain_lifetime(object) && object.accesses.iter().all(suits_a_tail),
            is_crowded: bytes.registers() <= SMALL_PARTITION
                && object.accesses.iter().any(|a| crowded.contains(&a.instruction.block())),
            stock_home: None,
        }
    };
    survey.objects.iter().map(describe).collect()
}

fn partitions(
    module: Module,
    survey: &Survey,
    frequencies: &Frequencies,
    object: &Object,
) -> IndexVec<PartitionId, plan::Partition> {
    let mut partitions: IndexVec<PartitionId, plan::Partition> = (object.partitions.iter())
        .zip(lifetime::live_spans(&survey.order, object))
        .map(|(partition, live)| plan::Partition {
            slots: partition.slots,
            slot_bytes: Bytes(partition.slot_bytes),
            live,
            uses: IndexVec::new(),
            is_constant: partition.constant.is_some(),
            needs_scalars: needs_scalars(module, partition),
            holds_frame_addresses: matches!(
                partition.pointer.and_then(|ty| ty.pointer_space()),
                Some(space::PRIVATE | space::FLAT)
            ),
        })
        .collect();
    let mut ids: FxHashMap<(PartitionId, Pattern), UseId> = FxHashMap::default();
    for access in &object.accesses {
        let is_loop = matches!(access.extent, Extent::Granule(_));
        let trips = if is_loop { prices::ASSUMED_TRIPS } else { 1 };
        let runs = frequencies.runs(access.instruction.block()) * f64::from(trips);
        for slice in &access.slices {
            let pattern = pattern(object, access, slice);
            let uses = &mut partitions[slice.partition].uses;
            let id = *(ids.entry((slice.partition, pattern)))
                .or_insert_with(|| uses.push(Use { pattern, sites: 0, runs: 0.0 }));
            uses[id].sites += 1;
            uses[id].runs += runs;
        }
    }
    partitions
}

fn crowded_blocks<'ir>(survey: &Survey<'ir>) -> FxHashSet<Block<'ir>> {
    let mut slices: FxHashMap<Block, usize> = FxHashMap::default();
    for access in survey.objects.iter().flat_map(|object| &object.accesses) {
        *slices.entry(access.instruction.block()).or_default() += access.slices.len();
    }
    slices.retain(|_, &mut slices| slices > limits::LDS_ACCESSES_PER_BLOCK);
    slices.into_keys().collect()
}

fn needs_scalars(module: Module, partition: &Partition) -> bool {
    partition
        .pointer
        .is_some_and(|ty| module.is_non_integral(ty) || ![4, 8].contains(&partition.slot_bytes))
}

/// Each slice gets a branch of its own, and cannot share an access to scratch with its neighbours.
/// That is too costly for large records, but not for a pair, such as a node and its distance.
fn suits_a_tail(access: &Access) -> bool {
    let is_small = access.starts.is_some_and(|starts| starts.step <= PAIR_BYTES);
    !access.is_stack_top || access.slices.len() <= 2 && is_small
}

/// Whether it is one alloca, which all its markers name directly.
fn has_plain_lifetime(object: &Object) -> bool {
    let is_direct = |marker: &Marker| match *marker {
        Marker::Lifetime { call, alloca } => call.operand(call.argument_count() - 1) == alloca,
        _ => true,
    };
    object.members.len() == 1 && object.markers.iter().all(is_direct)
}

fn is_indivisible(module: Module, object: &Object) -> bool {
    object.is_volatile
        || object.has_pointers_from_integers()
        || object.is_bound_by_a_copy()
        || object.partitions.iter().any(|partition| needs_scalars(module, partition))
}

pub fn pattern(object: &Object, access: &Access, slice: &Slice) -> Pattern {
    Pattern {
        slots: slice.slots,
        index: access.index,
        drifts: access.drifts,
        is_stack_top: access.is_stack_top,
        width: match slice.byte {
            None => Width::MovingBytes,
            Some(_) if slice.bytes < object.partitions[slice.partition].slot_bytes => {
                Width::FixedBytes
            }
            Some(_) => Width::Slot,
        },
        writes: access.writes,
        is_stored_to: access.is_stored_to,
        sharers: access.sharers,
        slices_per_dword: match slice.byte {
            None => (4 / slice.bytes).clamp(1, access.slices.len() as u32),
            Some(_) => 1,
        },
        is_volatile: access.instruction.is_volatile(),
    }
}

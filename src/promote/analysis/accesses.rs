//! Finds how many bytes each access touches, and at which offsets.

use super::nodes::Nodes;
use super::stacks;
use crate::llvm::{Opcode, PassContext, Value};
use crate::promote::object::offsets::Offsets;
use crate::promote::object::{Access, Extent, MemoryIntrinsic, Reason, Refusal, limits};
use crate::uniformity::Uniformity;
use rustc_hash::FxHashSet;
use wavelift_plan::{Index, StridedInterval};

/// A loop moves up to 8 bytes at a time, so that it can keep a pointer whole.
const GRANULE_BITS: u32 = 3;

/// The widest LDS access, and so the largest alignment that matters.
pub const WIDEST_SLOT: u32 = 16;

pub fn describe<'ir>(
    context: &'ir PassContext,
    uniformity: &Uniformity<'ir>,
    web: &Nodes<'ir>,
    instruction: Value<'ir>,
    operand: u32,
) -> Result<Access<'ir>, Refusal<'ir>> {
    let (extent, bytes, alignment) = extent(context, instruction, operand)?;
    let node = web.id(instruction.operand(operand));
    let (start, end) = web.bytes_for(node, instruction, bytes);
    let mut offsets = web.offsets_at(context, node, instruction);
    let wraps = offsets.wraps;

    // An address is aligned no better than its alloca is known to be.
    let mut alignment = alignment.min(web.alignment.min(WIDEST_SLOT).into()) as i64;
    if let Extent::Granule(granule) = extent {
        let length = context.bounds(instruction.operand(2), instruction);
        let longest = if length.low < 0 { i64::MAX } else { length.high };
        let last_trip = (longest / i64::from(granule) - 1).max(0);
        offsets = offsets.plus(Offsets::scaled(granule.into(), (0, 0), 0, last_trip));
        alignment = alignment.min(granule.into());
    }
    let starts = match offsets.stride {
        0 => Some(StridedInterval::new(offsets.remainder, 0, 1)),
        _ => offsets.members(start.into(), i64::from(end) - i64::from(bytes), alignment),
    };
    let writes = match instruction.opcode() {
        Opcode::Load => false,
        Opcode::Store => true,
        _ => operand == 0,
    };
    // A move may run backwards, from an end that depends on its length and on both addresses.
    let is_looped_move = matches!(extent, Extent::Granule(_))
        && MemoryIntrinsic::of(instruction) == Some(MemoryIntrinsic::Move);
    let mut deciding = if is_looped_move { 0..3 } else { operand..operand + 1 };
    let index = match starts {
        None | Some(StridedInterval { count: 1, .. }) => Index::Constant,
        _ if deciding.any(|operand| uniformity.may_diverge_at(instruction, operand)) => {
            Index::Divergent
        }
        _ => Index::Uniform,
    };
    let drifts =
        index == Index::Divergent && stacks::only_counts(web, instruction.operand(operand));
    Ok(Access {
        instruction,
        operand,
        node,
        writes,
        is_stored_to: writes,
        sharers: 1,
        extent,
        starts,
        wraps,
        index,
        drifts,
        is_stack_top: drifts && starts.is_some_and(|all| stacks::starts_low(web, node, all)),
        slices: Vec::new(),
    })
}

/// Finds the work that accesses, and the slices of each, can share.
pub fn find_sharing<'ir>(accesses: &mut [Access<'ir>]) {
    let place = |access: &Access<'ir>| (access.node, access.instruction.block());
    let written: FxHashSet<_> = accesses.iter().filter(|access| access.writes).map(place).collect();
    for access in accesses {
        access.is_stored_to = written.contains(&place(access));
        if access.slices.is_sorted_by(|a, b| a.slots == b.slots) {
            access.sharers = access.slices.len().max(1) as u32;
        }
    }
}

/// The extent of an access, its bytes, and the alignment that it claims.
fn extent<'ir>(
    context: &'ir PassContext,
    instruction: Value<'ir>,
    operand: u32,
) -> Result<(Extent, u32, u64), Refusal<'ir>> {
    let limited = |bytes: u64, most: u32| match bytes <= most.into() {
        true => Ok(bytes as u32),
        false => Err(Reason::TooLarge.at(instruction)),
    };
    let ty = match instruction.opcode() {
        Opcode::Load => instruction.ty(),
        Opcode::Store => instruction.operand(0).ty(),
        _ => {
            let (length, alignment) =
                (instruction.operand(2), instruction.argument_alignment(operand));
            if let Some(bytes) = length.as_unsigned() {
                let bytes = limited(bytes, limits::OBJECT_BYTES)?;
                return Ok((Extent::Bytes(bytes), bytes, alignment));
            }
            let (known, bits) = context.low_bits(length, GRANULE_BITS);
            let granule = 1 << bits.trailing_zeros().min(known);
            return Ok((Extent::Granule(granule), granule, alignment));
        }
    };
    if !ty.has_fixed_size() {
        return Err(Reason::OpaqueType.at(instruction));
    }
    let bytes = limited(context.module().store_size(ty), limits::VALUE_BYTES)?;
    Ok((Extent::Typed(ty), bytes, instruction.alignment().into()))
}

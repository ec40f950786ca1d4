//! Two faults of the back end in indirect register addressing. Empty inline assembly keeps each
//! away: it costs no instruction, and no pass can look through it.

use super::{dwords, opaque};
use crate::llvm::{
    Builder, Change, Feature, Opcode, PassContext, Shape, Value, backward_slice, forward_slice,
};
use crate::uniformity::Uniformity;
use rustc_hash::FxHashSet;

/// Shorter vectors, and narrow elements, are picked by shifts and selects.
const LONGEST_SELECTED_BYTES: u64 = 16;

/// The operand that is the index, if the back end may address registers with it.
fn indirect_index(context: &PassContext, access: Value) -> Option<u32> {
    let operand = access.element_index()?;
    let (module, vector) = (context.module(), access.operand(0).ty());
    let is_indirect = vector.has_fixed_size()
        && module.bit_size(vector.scalar()) >= 32
        && module.store_size(vector) > LONGEST_SELECTED_BYTES;
    (is_indirect && !access.operand(operand).is_constant()).then_some(operand)
}

pub fn indirect_accesses<'ir>(context: &'ir PassContext) -> Vec<(Value<'ir>, u32)> {
    let instructions = context.function().instructions();
    instructions.filter_map(|access| Some((access, indirect_index(context, access)?))).collect()
}

/// On gfx9, an index that turns constant only in the machine code crashes the expansion of the
/// access.
pub fn hide_constant_indices(context: &mut PassContext) -> Change {
    let mut accesses =
        if context.has(Feature::Movrel) { Vec::new() } else { indirect_accesses(context) };
    if accesses.is_empty() {
        return Change::None;
    }
    let doubtful = doubtful(context, accesses.iter().map(|&(access, n)| access.operand(n)));
    // A divergent index becomes selects.
    accesses.retain(|&(access, operand)| {
        let index = access.operand(operand);
        doubtful.contains(&index)
            && !index.is_inline_assembly()
            && !context.is_divergent_use(access, operand)
    });
    opaque::hide_operands(context, accesses)
}

/// The values that may turn constant, of the indices and of what they are computed from.
pub fn doubtful<'ir>(
    context: &'ir PassContext,
    indices: impl Iterator<Item = Value<'ir>>,
) -> FxHashSet<Value<'ir>> {
    let is_computed = |value: Value| value.opcode() != Opcode::Load;
    let inputs = backward_slice(indices, is_computed);
    let has_dead_edges =
        context.function().blocks().any(|block| is_decided(context, block.terminator()));
    let seeds = inputs.iter().copied().filter(|&v| may_turn_constant(context, v, has_dead_edges));
    forward_slice(seeds, |user| inputs.contains(&user) && is_computed(user))
}

/// Whether a branch goes one way only, though the IR still has its other edges.
fn is_decided(context: &PassContext, terminator: Value) -> bool {
    let is_fixed = |condition: Value| {
        condition.ty().integer_bits().is_some()
            && (context.has_known_value(condition)
                || condition.is_instruction() && condition.operands().all(Value::is_constant))
    };
    terminator.block().successors().nth(1).is_some() && is_fixed(terminator.operand(0))
}

/// Whether the back end may find that a value, or some of its bits, are constant.
fn may_turn_constant(context: &PassContext, value: Value, has_dead_edges: bool) -> bool {
    // It knows the range of a work-item's id, and the place of each variable in LDS.
    let is_of_target = |name: &str| name.starts_with("amdgcn.") && name != "amdgcn.readfirstlane";
    let heads_loop = || {
        let inner = context.loop_of(value.block());
        inner.is_some() && value.incoming_blocks().any(|from| context.loop_of(from) != inner)
    };
    match value.opcode() {
        _ if !value.is_instruction() => {
            value.is_constant() && !value.is_plain_data() && value.as_function().is_none()
        }
        Opcode::Load => false,
        Opcode::Phi => has_dead_edges || !heads_loop(),
        // Known bits follow neither a float's bits, nor the dwords of a wide read.
        Opcode::PtrToInt | Opcode::BitCast => true,
        _ if value.intrinsic() == Some("amdgcn.readfirstlane")
            && context.module().bit_size(value.ty()) > 32 =>
        {
            true
        }
        _ if value.intrinsic().is_some_and(|name| name.starts_with("amdgcn.workgroup.id")) => false,
        _ => {
            value.intrinsic().is_some_and(is_of_target)
                || value.operands().all(Value::is_constant)
                || context.has_known_value(value)
                || has_one_value(context, value)
        }
    }
}

/// Known bits look only six steps back, and the back end may first fold a longer chain.
fn has_one_value(context: &PassContext, instruction: Value) -> bool {
    let bounds = context.bounds(instruction, instruction);
    bounds.low == bounds.high
}

/// On gfx8 and gfx10, the back end merges an indirect read and a left shift by whole bytes into an
/// SDWA instruction that has no encoding.
pub fn hide_shifted_reads(context: &mut PassContext) -> Change {
    if !context.has(Feature::Movrel) || !context.has(Feature::Sdwa) {
        return Change::None;
    }
    let mut reads = indirect_accesses(context);
    reads.retain(|&(read, _)| {
        read.is_extract_element() && dwords::can_map(context.module(), read.ty())
    });
    if reads.is_empty() {
        return Change::None;
    }
    let shifts = context.function().instructions().filter(|&user| may_become_shift(context, user));
    let shifted =
        backward_slice(shifts.flat_map(Value::operands), |user| keeps_bits(context, user));
    reads
        .retain(|&(read, index)| shifted.contains(&read) && !context.is_divergent_use(read, index));
    if reads.is_empty() {
        return Change::None;
    }
    let uniformity = Uniformity::of(context);
    let reads: Vec<(Value, bool)> =
        reads.into_iter().map(|(read, _)| (read, uniformity.may_diverge(read))).collect();

    let builder = Builder::new(context.function());
    let allows_wave_calls = !context.function().has_convergence_tokens();
    for (read, is_divergent) in reads {
        let users = read.users();
        builder.before(read.next_instruction().expect("a terminator"));
        let hidden = dwords::map(&builder, read, |part| match builder.opaque(part, 'v') {
            // LLVM takes any result in a vector register for divergent.
            hidden if !is_divergent && allows_wave_calls => builder.first_lane(hidden),
            hidden => hidden,
        });
        users.for_each(|user| read.replace_in(user, hidden));
    }
    Change::Instructions
}

fn has_narrow_elements(context: &PassContext, value: Value) -> bool {
    value.ty().has_fixed_size() && context.module().bit_size(value.ty().scalar()) < 32
}

/// Whether the back end may move a later shift onto this instruction's operands.
fn keeps_bits(context: &PassContext, instruction: Value) -> bool {
    use Opcode::*;
    let is_plain = matches!(
        instruction.opcode(),
        Add | Sub
            | And
            | Or
            | Xor
            | Phi
            | Select
            | Freeze
            | BitCast
            | Trunc
            | ZExt
            | SExt
            | Regroup
    );
    is_plain && !has_narrow_elements(context, instruction)
}

/// Narrow values are packed by shifts, and products and addresses are computed by them.
fn may_become_shift(context: &PassContext, instruction: Value) -> bool {
    match instruction.opcode() {
        Opcode::Load | Opcode::Store | Opcode::ICmp => false,
        Opcode::Arithmetic if instruction.ty().scalar().shape() == Shape::Float => {
            has_narrow_elements(context, instruction)
        }
        _ => !instruction.is_inline_assembly() && !keeps_bits(context, instruction),
    }
}

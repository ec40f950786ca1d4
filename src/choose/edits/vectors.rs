//! Makes an object again of a vector that stock LLVM's early pass has made of an array.
//!
//! A flat array of records becomes one long vector, which selects among all its slots or goes through
//! the stack. As an object, its columns are partitions, and each gets a home of its own.

use crate::choose::plans;
use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::llvm::{Block, Builder, Change, DeadInstructions, Opcode, PassContext, Value};
use crate::promote::analysis::Order;
use crate::promote::remarks::Reporter;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_model::Bytes;
use wavelift_plan::limits;

/// The successive values of one array: `insertelement`s, and the phis between them.
type Versions<'ir> = FxHashSet<Value<'ir>>;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    if !trials.config.has_a_home() || arrays(trials.context).is_empty() {
        return Ok(Vec::new());
    }
    let base = Recipe { vectors_as_objects: true, bound: trials.leanest().bound, ..Recipe::STOCK };
    Ok(plans::with_homes(trials, &base)?.unwrap_or_default())
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let arrays = if job.recipe.vectors_as_objects { arrays(context) } else { Vec::new() };
    if arrays.is_empty() {
        return Ok(Change::None);
    }
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    let instructions: Vec<Value> = context.function().instructions().collect();
    arrays.iter().for_each(|it| to_memory(context, &builder, &instructions, it, &mut dead));
    drop(builder);
    Reporter::new(context, &job.config).changed_vector(
        "VectorAsObject",
        "is placed again",
        "LLVM's own form selects among all its slots, or goes through scratch",
    );
    let orphans = context.erase(dead);
    context.erase_if_dead(&orphans);
    Ok(Change::Instructions)
}

fn is_write(value: Value) -> bool {
    value.is_instruction() && value.element_index() == Some(2)
}

fn arrays(context: &PassContext) -> Vec<Versions<'_>> {
    let module = context.module();
    let may_gain = |write: &Value| {
        let (ty, index) = (write.ty(), write.operand(2));
        let is_long = || {
            let bytes = [ty, ty.scalar()].map(|ty| Bytes(module.store_size(ty) as u32));
            limits::goes_through_stack(bytes[0], bytes[1])
        };
        // On gfx8, the back end can take minutes over a chain of writes to packed bytes or halves.
        !index.is_constant()
            && ty.has_fixed_size()
            && [32, 64].contains(&module.bit_size(ty.scalar()))
            && (place(context, *write, index).1 > 1 || is_long())
    };
    let writes: Vec<Value> =
        context.function().instructions().filter(|&it| is_write(it)).filter(may_gain).collect();
    if writes.is_empty() {
        return Vec::new();
    }
    let order = Order::of(context.function());
    let (mut seen, mut arrays) = (Versions::default(), Vec::new());
    for write in writes {
        let (mut versions, mut pending) = (Versions::default(), vec![write]);
        while let Some(value) = pending.pop() {
            let is_version =
                value.ty() == write.ty() && (is_write(value) || value.opcode() == Opcode::Phi);
            if is_version && seen.insert(value) {
                versions.insert(value);
                pending.extend(value.operands().chain(value.users()));
            }
        }
        arrays.extend((!versions.is_empty() && take_turns(&order, &versions)).then_some(versions));
    }
    arrays
}

/// The outside vectors that an edge from a block gives to the phis of an array.
fn entering<'ir>(from: Block<'ir>, versions: &Versions<'ir>) -> Vec<Value<'ir>> {
    let phis = from
        .successors()
        .flat_map(|to| to.instructions().take_while(|it| it.opcode() == Opcode::Phi));
    let sources = phis
        .filter(|phi| versions.contains(phi))
        .flat_map(|phi| phi.operands().zip(phi.incoming_blocks()));
    let outside = sources.filter(|(value, block)| *block == from && !versions.contains(value));
    outside.map(|(value, _)| value).collect()
}

/// Whether each use is of the newest version, so that one place in memory can hold them all.
fn take_turns<'ir>(order: &Order<'ir>, versions: &Versions<'ir>) -> bool {
    // What memory holds at the end of each block. It only ever turns from a value to `None`.
    let mut at_end: FxHashMap<Block, Option<Value>> = FxHashMap::default();
    loop {
        let mut is_settled = true;
        let mut edges = Vec::new();
        for &block in &order.blocks {
            let mut known =
                order.predecessors(block).iter().filter_map(|it| at_end.get(it).copied());
            let mut newest =
                known.next().flatten().filter(|&first| known.all(|it| it == Some(first)));
            for instruction in block.instructions() {
                let is_version = versions.contains(&instruction);
                if instruction.opcode() == Opcode::Phi && is_version {
                    edges.extend(instruction.incoming_blocks().zip(instruction.operands()));
                } else if instruction
                    .operands()
                    .any(|it| versions.contains(&it) && Some(it) != newest)
                {
                    return false;
                }
                newest = if is_version { Some(instruction) } else { newest };
            }
            let last = entering(block, versions).pop().or(newest);
            let last = last.filter(|_| at_end.get(&block).is_none_or(|&old| old == last));
            is_settled &= at_end.insert(block, last) == Some(last);
        }
        if is_settled {
            let is_held = |&(from, value): &(Block, Value)| {
                at_end.get(&from) == Some(&Some(value)) && !value.is_terminator()
            };
            return edges.iter().all(is_held);
        }
    }
}

/// An index as `value × step + first`, with the largest `value` that keeps it in the vector.
fn place<'ir>(
    context: &PassContext,
    at: Value<'ir>,
    index: Value<'ir>,
) -> (Value<'ir>, i64, i64, i64) {
    let last = i64::from(at.operand(0).ty().vector_length().expect("a vector")) - 1;
    let small = |number: Option<u64>| number.filter(|&it| it <= last as u64).map(|it| it as i64);
    let is_sum = index.is_instruction() && index.opcode() == Opcode::Add;
    let first = is_sum.then(|| small(index.operand(1).as_unsigned())).flatten();
    let (product, first) = first.map_or((index, 0), |first| (index.operand(0), first));
    if let Some(step) = small(product.constant_factor()).filter(|&step| step > 0) {
        let (value, bounds) = (product.operand(0), context.bounds(product.operand(0), at));
        let is_exact = index.ty().integer_bits() >= Some(32) && bounds.low >= 0;
        if is_exact && bounds.high <= (last - first) / step {
            return (value, step, first, bounds.high);
        }
    }
    (index, 1, 0, last)
}

fn to_memory<'ir>(
    context: &PassContext,
    builder: &Builder<'ir>,
    instructions: &[Value<'ir>],
    versions: &Versions<'ir>,
    dead: &mut DeadInstructions,
) {
    let ty = versions.iter().next().expect("a version").ty();
    let size = builder.module.store_size(ty.scalar()) as u32;
    builder.at_entry();
    let array = builder.buffer(builder.module.store_size(ty) as u32, size.max(4));
    // LLVM may run an access whose index is poison or out of range, and then not use it.
    let address = |at: Value<'ir>, index: Value<'ir>| {
        let (value, step, first, most) = place(context, at, index);
        let value = match value.as_unsigned() {
            Some(known) => builder.word(known.min(most as u64) as i64),
            None => builder.umin(builder.resize(builder.freeze(value), 32, false), most),
        };
        let start = builder.address(array, builder.word(first * i64::from(size)));
        builder.indexed(start, value, step as u32 * size)
    };
    for &old in instructions {
        let is_version = versions.contains(&old);
        let used = old.operands().find(|operand| versions.contains(operand));
        if is_version || used.is_some() || old.is_terminator() {
            builder.before(old);
        }
        match used {
            _ if is_version && is_write(old) => {
                if used.is_none() {
                    builder.store(old.operand(0), array, size, false);
                }
                builder.store(old.operand(1), address(old, old.operand(2)), size, false);
            }
            Some(_) if old.is_extract_element() => {
                dead.replace(
                    old,
                    builder.load(old.ty(), address(old, old.operand(1)), size, false),
                );
            }
            Some(used) if !is_version => used.replace_in(old, builder.load(ty, array, size, false)),
            _ => {}
        }
        if is_version {
            dead.erase(old);
        } else if old.is_terminator()
            && let Some(value) = entering(old.block(), versions).pop()
        {
            builder.store(value, array, size, false);
        }
    }
}

//! Keeps a stack apart from the fields beside it, as in `struct { int slots[48], top; }`.
//!
//! Its top has no known bound, so in the IR a push may land on any field, and they would all be one
//! partition. A guard sends such an index to a copy of the access, which a right program never runs.
//! Both copies do just what the access did, so a wrong guess at the array's ends costs only time.

use super::listener::Listener;
use crate::llvm::{Builder, Change, DeadInstructions, IntPredicate, PassContext, Shape, Value};
use crate::promote::analysis;
use crate::promote::object::{Access, Extent, Object, Origin, Term, limits};
use anyhow::Result;
use num_integer::Integer;
use std::ops::Range;

/// A shorter run of bytes without a constant access may be only padding.
const SHORTEST_ARRAY: i64 = 32;

/// An access at `constant + scale × index`, and the indices for each of its copies.
struct Guard<'ir> {
    access: Value<'ir>,
    alloca: Value<'ir>,
    index: Value<'ir>,
    scale: i64,
    constant: i64,
    /// The bits of the index that reach the address, if its product may wrap.
    mask: Option<i64>,
    below: Range<i64>,
    within: Range<i64>,
    above: Range<i64>,
}

pub fn applies_to(context: &PassContext, object: &Object) -> bool {
    guards(context, object).is_some()
}

pub fn run(context: &mut PassContext, listener: &dyn Listener) -> Result<Change> {
    let objects = analysis::survey(context)?.objects;
    let all: Vec<Vec<Guard>> = objects.iter().filter_map(|it| guards(context, it)).collect();
    if all.is_empty() {
        return Ok(Change::None);
    }
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    all.iter().for_each(|guards| listener.guarded(context, guards[0].alloca));
    for guard in all.iter().flatten() {
        builder.before(guard.access);
        match guard.build(&builder) {
            Some(loaded) => dead.replace(guard.access, loaded),
            None => dead.erase(guard.access),
        }
    }
    drop(builder);
    context.forget_analyses(Change::ControlFlow);
    let orphans = context.erase(dead);
    context.erase_if_dead(&orphans);
    Ok(Change::ControlFlow)
}

/// Not empty. `None` unless they keep every indexed access away from some field.
fn guards<'ir>(context: &PassContext, object: &Object<'ir>) -> Option<Vec<Guard<'ir>>> {
    let [member] = &object.members[..] else { return None };
    let is_record = matches!(member.alloca.allocated_type().shape(), Shape::Struct { .. });
    let is_push = |access: &&Access| access.writes && access.is_stack_top;
    let pushes = object.accesses.iter().filter(is_push).filter_map(|push| linear(object, push));
    let start = pushes.map(|(_, constant)| constant).min().filter(|_| is_record)?.max(0);

    let bytes = |access: &Access| i64::from(access.extent.bytes(context.module()));
    let reach = |access: &Access| access.starts.map(|all| all.first..all.last() + bytes(access));
    let (indexed, fixed): (Vec<&Access>, Vec<&Access>) =
        object.accesses.iter().partition(|access| access.starts.is_some_and(|all| all.count > 1));
    let typed = fixed.into_iter().filter(|access| matches!(access.extent, Extent::Typed(_)));
    let fields: Vec<i64> = typed.filter_map(|access| Some(reach(access)?.start)).collect();
    // The array ends where the longest gap between constant accesses does.
    let mut marks: Vec<i64> = fields.iter().copied().filter(|&at| at > start).collect();
    marks.extend([start, member.bytes.end.into()]);
    marks.sort();
    let gap = marks.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
    let array = start..gap[1];
    if gap[1] - gap[0] < SHORTEST_ARRAY || fields.iter().all(|at| array.contains(at)) {
        return None;
    }

    let guard = |access: &Access<'ir>| {
        let ((&Term { index, scale, .. }, constant), all) =
            (linear(object, access)?, access.starts?);
        let from = |offset: i64| Integer::div_ceil(&(offset - constant), &scale);
        let (first, end) = (from(all.first), from(all.last() + 1));
        let within = from(array.start).max(first)..from(array.end - bytes(access) + 1).min(end);
        let (below, above) = (first..within.start, within.end..end);
        let mask = (access.wraps && scale > 1).then(|| i64::from(u32::MAX) / scale);
        let (access, alloca) = (access.instruction, member.alloca);
        (!within.is_empty()).then_some(Guard {
            access,
            alloca,
            index,
            scale,
            constant,
            mask,
            below,
            within,
            above,
        })
    };
    let strays =
        |it: &&Access| reach(it).is_some_and(|it| it.start < array.start || it.end > array.end);
    let guards: Vec<Guard> =
        indexed.into_iter().filter(strays).map(guard).collect::<Option<_>>()?;
    (1..=limits::SPLIT_CHOICES).contains(&guards.len()).then_some(guards)
}

/// The one variable term in the address of a plain load or store, and the constant.
fn linear<'a, 'ir>(object: &'a Object<'ir>, access: &Access) -> Option<(&'a Term<'ir>, i64)> {
    let (mut node, mut terms, mut constant) = (access.node, Vec::new(), 0);
    loop {
        match &object.nodes[node].origin {
            Origin::Member(_) => break,
            Origin::Alias(base) => node = *base,
            Origin::Step(step) => {
                terms.extend(&step.terms);
                (node, constant) = (step.base, constant + step.constant);
            }
            _ => return None,
        }
    }
    let [term] = terms[..] else { return None };
    let is_plain =
        access.instruction.is_simple_access() && (!access.wraps || term.scale.count_ones() == 1);
    is_plain.then_some((term, constant))
}

impl<'ir> Guard<'ir> {
    fn build(&self, builder: &Builder<'ir>) -> Option<Value<'ir>> {
        let index = builder.resize(self.index, 32, true);
        let place = |range: &Range<i64>| {
            let place = builder.offset(index, -range.start);
            self.mask.map_or(place, |mask| builder.mask(place, mask))
        };
        let holds = |range: &Range<i64>| {
            builder.compare(IntPredicate::ULT, place(range), builder.word(range.end - range.start))
        };
        let [below, within, above] = [&self.below, &self.within, &self.above].map(|range| {
            move || {
                // The bound is there for the analysis to see.
                let place = builder.umin(place(range), range.end - range.start - 1);
                let first = builder.word(self.constant + range.start * self.scale);
                let address =
                    builder.indexed(builder.address(self.alloca, first), place, self.scale as u32);
                builder.access_like(self.access, address)
            }
        });
        let outside = || match (self.below.is_empty(), self.above.is_empty()) {
            (true, _) => above(),
            (_, true) => below(),
            _ => builder.either(holds(&self.below), [("below", &below), ("above", &above)]),
        };
        builder.mostly(holds(&self.within), [("array", &within), ("fields", &outside)])
    }
}

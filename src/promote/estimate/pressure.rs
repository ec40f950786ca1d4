//! Estimates how many vector registers a function needs at each instruction, as it stands.

use super::banks::Banks;
use super::last_uses::{element_count, last_uses};
use crate::llvm::{Function, Loop, Module, Opcode, PassContext, Shape, Value};
use crate::promote::analysis::Order;
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;
use wavelift_model::Registers;
use wavelift_plan::Span;

/// Registers that a call may overwrite: at least those for arguments, and at most all that the
/// calling convention does not preserve.
const LEAST_CLOBBERED: u32 = 32;
const MOST_CLOBBERED: u32 = 144;

/// The estimate for each position of `order`.
pub fn pressure(context: &PassContext, order: &Order, banks: &Banks) -> Vec<Registers> {
    let mut loops: FxHashMap<Loop, Span> = FxHashMap::default();
    for &block in order.blocks.iter().rev() {
        // Going backwards, a loop's blocks all come before its header passes them outwards.
        let mut span = order.span(block).expect("a reachable block");
        for around in successors(context.loop_of(block), |inner| inner.parent()).take(2) {
            span =
                *loops.entry(around).and_modify(|known| *known = known.hull(span)).or_insert(span);
        }
    }
    // A value from outside a loop must last through all its trips.
    let held_until = |defined: u32, used: u32| {
        let inner = context.loop_of(order.instructions[used as usize].block());
        let nest = successors(inner, |inner| inner.parent()).map(|around| loops[&around]);
        nest.take_while(|span| span.first > defined).last().map_or(used, |span| span.last)
    };
    let mut pressure = profile(context.module(), order, |value| banks.is_vector(value), held_until);

    let mut clobbered: FxHashMap<Function, u32> = FxHashMap::default();
    for (&call, live) in order.instructions.iter().zip(&mut pressure) {
        if call.is_any_call() && call.intrinsic().is_none() && !call.is_inline_assembly() {
            *live += match call.callee().filter(|callee| !callee.is_declaration()) {
                Some(callee) => *clobbered.entry(callee).or_insert_with(|| needed_by(callee)),
                None => MOST_CLOBBERED,
            };
        }
    }
    pressure.into_iter().map(Registers).collect()
}

/// A coarser estimate, for a function whose analyses are not ours to ask.
fn needed_by(callee: Function) -> u32 {
    let order = Order::of(callee);
    let held_until = |defined: u32, used: u32| match order.closed(Span::at(used)) {
        cycle if cycle.first > defined => cycle.last,
        _ => used,
    };
    let peak = profile(callee.module(), &order, |_| true, held_until).into_iter().max();
    peak.unwrap_or(0).max(LEAST_CLOBBERED)
}

fn profile(
    module: Module,
    order: &Order,
    is_in_vectors: impl Fn(Value) -> bool,
    held_until: impl Fn(u32, u32) -> u32,
) -> Vec<u32> {
    let mut steps = vec![0i64; order.instructions.len() + 1];
    let mut hold = |first: u32, end: u32, registers: u32| {
        steps[first as usize] += i64::from(registers);
        steps[end as usize] -= i64::from(registers);
    };
    for ((value, _), end) in last_uses(module, order, held_until) {
        let defined = order.position(value).unwrap_or(0);
        if end > defined && is_in_vectors(value) {
            hold(defined, end, registers_for_element(module, value));
        }
    }
    for &cycle in order.cycles() {
        hold(cycle.first, cycle.last, hoisted_constants(module, order, cycle));
    }
    steps.pop();
    let sums = steps.into_iter().scan(0, |live, step| {
        *live += step;
        Some((*live).min(u16::MAX.into()) as u32)
    });
    sums.collect()
}

/// An instruction cannot hold a double, so the back end puts each in two registers before the
/// loop. About half of them are vector registers.
fn hoisted_constants(module: Module, order: &Order, cycle: Span) -> u32 {
    let body = &order.instructions[cycle.first as usize..=cycle.last as usize];
    let is_double =
        |value: &Value| value.ty().shape() == Shape::Float && module.bit_size(value.ty()) == 64;
    let operands = body.iter().flat_map(|instruction| instruction.operands());
    let doubles: FxHashSet<Value> =
        operands.filter(|o| o.is_constant()).filter(is_double).collect();
    doubles.len() as u32
}

fn registers_for_element(module: Module, value: Value) -> u32 {
    let ty = value.ty();
    match ty.scalar().shape() {
        _ if value.opcode() == Opcode::Alloca || !ty.has_fixed_size() => 0,
        // A condition is a mask in scalar registers.
        Shape::Integer { bits: 1 } => 0,
        _ => {
            module.store_size(ty).div_ceil(4).min(u16::MAX.into()) as u32
                / element_count(module, ty)
        }
    }
}

//! Estimates how many vector registers a function needs at each instruction, as it stands.

use super::order::Order;
use crate::llvm::{Function, Host, Loop, Module, Opcode, Shape, Value};
use crate::promote::plan::Span;
use rustc_hash::FxHashMap;
use std::iter::successors;

/// Registers that a call may overwrite: at least those for arguments, and at most all that the
/// calling convention does not preserve.
const LEAST_CLOBBERED: u32 = 32;
const MOST_CLOBBERED: u32 = 144;

/// The estimate for each position of `order`.
pub fn pressure(host: &Host, order: &Order) -> Vec<u32> {
    let mut loops: FxHashMap<Loop, Span> = FxHashMap::default();
    for &block in order.blocks.iter().rev() {
        // Going backwards, a loop's blocks all come before its header passes them outwards.
        let mut span = order.span(block).expect("a reachable block");
        for around in successors(host.loop_of(block), |inner| inner.parent()).take(2) {
            span =
                *loops.entry(around).and_modify(|known| *known = known.hull(span)).or_insert(span);
        }
    }
    // A value from outside a loop must last through all its trips.
    let held_until = |defined: u32, used: u32| {
        let inner = host.loop_of(order.instructions[used as usize].block());
        let nest = successors(inner, |inner| inner.parent()).map(|around| loops[&around]);
        nest.take_while(|span| span.first > defined).last().map_or(used, |span| span.last)
    };
    let is_per_lane = |value: Value| {
        // The scalar unit has no floating point.
        let is_float_result = value.ty().shape() == Shape::Float
            && matches!(value.opcode(), Opcode::Arithmetic | Opcode::Call);
        is_float_result || host.is_divergent(value)
    };
    let mut pressure = profile(host.function(), order, is_per_lane, held_until);

    let mut clobbered: FxHashMap<Function, u32> = FxHashMap::default();
    for (&call, live) in order.instructions.iter().zip(&mut pressure) {
        if call.is_any_call() && call.intrinsic().is_none() && !call.is_inline_assembly() {
            *live += match call.callee().filter(|callee| !callee.is_declaration()) {
                Some(callee) => *clobbered.entry(callee).or_insert_with(|| needed_by(callee)),
                None => MOST_CLOBBERED,
            };
        }
    }
    pressure
}

/// A coarser estimate, for a function whose analyses are not ours to ask.
fn needed_by(callee: Function) -> u32 {
    let order = Order::of(callee);
    let held_until = |defined: u32, used: u32| match order.closed(Span::at(used)) {
        cycle if cycle.first > defined => cycle.last,
        _ => used,
    };
    let peak = profile(callee, &order, |_| true, held_until).into_iter().max();
    peak.unwrap_or(0).max(LEAST_CLOBBERED)
}

fn profile(
    function: Function,
    order: &Order,
    is_per_lane: impl Fn(Value) -> bool,
    held_until: impl Fn(u32, u32) -> u32,
) -> Vec<u32> {
    let mut ends: FxHashMap<Value, u32> = FxHashMap::default();
    for (position, &user) in order.instructions.iter().enumerate().rev() {
        let mut note = |value: Value, used: u32| {
            if !value.is_constant() {
                let end = held_until(order.position(value).unwrap_or(0), used);
                ends.entry(value).and_modify(|known| *known = end.max(*known)).or_insert(end);
            }
        };
        if user.opcode() == Opcode::Phi {
            let edges = user.operands().zip(user.incoming_blocks());
            edges.for_each(|(value, from)| {
                order.span(from).into_iter().for_each(|s| note(value, s.last))
            });
        } else {
            user.operands().for_each(|operand| note(operand, position as u32));
        }
        if shares_operand_register(user)
            && let Some(&end) = ends.get(&user)
        {
            ends.entry(user.operand(0)).and_modify(|known| *known = end.max(*known));
        }
    }

    let mut steps = vec![0i64; order.instructions.len() + 1];
    for value in function.parameters().chain(order.instructions.iter().copied()) {
        let defined = order.position(value).unwrap_or(0);
        if let Some(&end) = ends.get(&value).filter(|&&end| end > defined)
            && !shares_operand_register(value)
            && is_per_lane(value)
        {
            let registers = i64::from(registers_for(function.module(), value));
            steps[defined as usize] += registers;
            steps[end as usize] -= registers;
        }
    }
    steps.pop();
    let sums = steps.into_iter().scan(0, |live, step| {
        *live += step;
        Some((*live).min(u16::MAX.into()) as u32)
    });
    sums.collect()
}

/// Whether the back end needs no register for the value beyond its first operand's.
fn shares_operand_register(value: Value) -> bool {
    match value.opcode() {
        Opcode::BitCast | Opcode::Freeze => true,
        Opcode::Gep => value.operands().skip(1).all(Value::is_constant),
        _ => false,
    }
}

fn registers_for(module: Module, value: Value) -> u32 {
    let ty = value.ty();
    match ty.shape() {
        _ if value.opcode() == Opcode::Alloca || !ty.has_fixed_size() => 0,
        // A condition is a mask in scalar registers.
        Shape::Integer { bits: 1 } => 0,
        _ => module.store_size(ty).div_ceil(4).min(u16::MAX.into()) as u32,
    }
}

//! Reads a function into [`Object`]s, without changing it.

mod accesses;
pub mod assembly;
mod call_graph;
mod cells;
mod grid;
mod groups;
mod integers;
mod nodes;
mod order;
mod partition;
mod pointer_slots;
mod stacks;
mod tables;
mod web;

pub use call_graph::{CallGraph, calling_kernels};
pub use grid::waits_for_grid;
pub use order::Order;

use super::object::{Cell, Object, Reason, Refusal, limits};
use crate::llvm::{Function, Opcode, PassContext, Value, forward_slice, space};
use crate::uniformity::Uniformity;
use anyhow::{Context, Result};
use index_vec::IndexVec;
use nodes::Nodes;
use rustc_hash::FxHashSet;
use wavelift_plan::{ObjectId, Pin};
use web::Web;

pub struct Survey<'ir> {
    pub order: Order<'ir>,
    pub objects: IndexVec<ObjectId, Object<'ir>>,
    pub refused: Vec<Refused<'ir>>,
}

/// Allocas that stay exactly as they are.
pub struct Refused<'ir> {
    pub allocas: Vec<Value<'ir>>,
    /// All that may point into them, in program order.
    pub pointers: Vec<Value<'ir>>,
    pub pin: Option<Pin>,
    /// Not empty. The uses that block the object, in program order.
    pub refusals: Vec<Refusal<'ir>>,
}

pub fn is_private_alloca(instruction: Value) -> bool {
    instruction.opcode() == Opcode::Alloca
        && instruction.ty().pointer_space() == Some(space::PRIVATE)
}

/// The only ones that stock LLVM looks at.
pub fn entry_allocas(function: Function<'_>) -> impl Iterator<Item = Value<'_>> {
    function.entry().instructions().filter(|&i| is_private_alloca(i))
}

pub fn has_objects(function: Function) -> bool {
    function.instructions().any(is_private_alloca)
}

/// A cheap guess at the values that hold a private address, as a pointer or as a number.
pub fn addresses<'ir>(function: Function<'ir>) -> FxHashSet<Value<'ir>> {
    use Opcode::*;
    let allocas = function.instructions().filter(|&i| is_private_alloca(i));
    forward_slice(allocas, |user| match user.opcode() {
        Load => false,
        PtrToInt | Add | Trunc | ZExt | SExt => true,
        _ => user.ty().pointer_space().is_some(),
    })
}

pub fn survey<'ir>(context: &'ir PassContext) -> Result<Survey<'ir>> {
    survey_with(context, false)
}

/// As if no callee touched the objects that it is given, or kept their addresses. Every slot is a
/// dword, so that two functions agree on them.
pub fn survey_across_calls<'ir>(context: &'ir PassContext) -> Result<Survey<'ir>> {
    survey_with(context, true)
}

/// The fields that must become values before some addresses can be followed.
pub fn cells(context: &PassContext) -> Result<Vec<Cell<'_>>> {
    let order = Order::of(context.function());
    cells::find(context, &order, &allocas(&order))
}

fn allocas<'ir>(order: &Order<'ir>) -> Vec<Value<'ir>> {
    order.instructions.iter().copied().filter(|&it| is_private_alloca(it)).collect()
}

fn survey_with<'ir>(context: &'ir PassContext, crosses_calls: bool) -> Result<Survey<'ir>> {
    let order = Order::of(context.function());
    let webs = web::find(context, &order, &allocas(&order), &[])
        .with_context(|| format!("in function '{}'", context.function().source_name()))?;

    let uniformity = Uniformity::of(context);
    let blocks = |refusal: &&Refusal| !crosses_calls || refusal.reason != Reason::PassedToCall;
    let analyse = |web: &Web<'ir>| match web.refusals.iter().find(blocks) {
        Some(&refusal) => Err(refusal),
        None => object(context, &order, &uniformity, web, crosses_calls),
    };
    let mut outcomes: Vec<Result<Object, Refusal>> = webs.iter().map(analyse).collect();
    refuse_long_copies(&mut outcomes, limits::growth(order.instructions.len()));

    let (mut objects, mut refused) = (IndexVec::new(), Vec::new());
    for (web, outcome) in webs.into_iter().zip(outcomes) {
        match outcome {
            Ok(object) => _ = objects.push(object),
            Err(refusal) => {
                let allocas =
                    web.pointers.iter().copied().filter(|&it| is_private_alloca(it)).collect();
                let refusals = if web.refusals.is_empty() { vec![refusal] } else { web.refusals };
                refused.push(Refused { allocas, pointers: web.pointers, pin: web.pin, refusals });
            }
        }
    }
    Ok(Survey { order, objects, refused })
}

/// A long copy out of an object becomes a store for every few words, in any home. Refuses the
/// objects that take the most of them, until the rest fit in `most`.
fn refuse_long_copies<'ir>(outcomes: &mut [Result<Object<'ir>, Refusal<'ir>>], most: usize) {
    let demand = |(number, outcome): (usize, &Result<Object<'ir>, Refusal>)| {
        let accesses = outcome.as_ref().ok()?.accesses.iter();
        let mut copies = accesses.filter(|access| !access.writes && access.is_long_copy());
        let stores: usize = copies.clone().map(|copy| copy.slices.len() / 4).sum();
        Some((stores, number, copies.next()?.instruction))
    };
    let mut demands: Vec<_> = outcomes.iter().enumerate().filter_map(demand).collect();
    demands.sort_by_key(|&(stores, ..)| stores);
    let mut total = 0;
    for (stores, number, copy) in demands {
        total += stores;
        if total > most {
            outcomes[number] = Err(Reason::LongCopies.at(copy));
        }
    }
}

fn object<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    uniformity: &Uniformity<'ir>,
    web: &Web<'ir>,
    crosses_calls: bool,
) -> Result<Object<'ir>, Refusal<'ir>> {
    let solved = Nodes::solve(context, order, web)?;
    if let Some(merge) = solved.meeting_a_foreigner() {
        return Err(Reason::MeetsUnknownPointer.at(merge));
    }
    let observers = web.observers.iter().map(|&instruction| solved.observer(instruction));
    let observers = observers.collect::<Result<_, _>>()?;
    let accesses = (web.accesses.iter())
        .map(|&(instruction, operand)| {
            accesses::describe(context, uniformity, &solved, instruction, operand)
        })
        .collect::<Result<_, _>>()?;
    let mut calls: Vec<Value> = web.refusals.iter().map(|refusal| refusal.at).collect();
    calls.dedup();
    let arguments = calls.into_iter().flat_map(|call| solved.arguments(context, call)).collect();
    let mut object = Object {
        members: solved.members,
        nodes: solved.nodes,
        accesses,
        arguments,
        observers,
        tests_alignment: web.tests_alignment,
        markers: web.markers.clone(),
        partitions: IndexVec::new(),
        pin: web.pin,
        is_volatile: false,
        cell_bytes: 4,
    };
    partition::split(context.module(), &mut object)?;
    pointer_slots::retype(context.module(), &mut object, !crosses_calls)?;
    accesses::find_sharing(&mut object.accesses);
    tables::find(context.module(), &mut object);
    Ok(object)
}

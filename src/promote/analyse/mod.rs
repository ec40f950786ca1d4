//! Reads a function into [`Object`]s, without changing it.

mod accesses;
mod banks;
mod frequency;
mod integers;
mod last_uses;
mod lifetime;
mod nodes;
mod order;
mod pointer_slots;
mod pressure;
mod reach;
mod split;
mod tables;
mod web;

pub use frequency::Frequencies;
pub use lifetime::live_spans;
pub use order::Order;
pub use pressure::pressure;
pub use reach::{LdsObstacle, Reach};

use super::limits;
use super::model::Object;
use super::refusal::{Reason, Refusal};
use crate::annotation::Pin;
use crate::llvm::{Host, Opcode, Value, space};
use anyhow::{Context, Result};
use nodes::Nodes;
use web::Web;

pub struct Survey {
    pub order: Order,
    pub objects: Vec<Object>,
    pub refused: Vec<Refused>,
}

/// Allocas that stay exactly as they are.
pub struct Refused {
    pub allocas: Vec<Value>,
    pub pin: Option<Pin>,
    /// Not empty. The uses that block the object, in program order.
    pub refusals: Vec<Refusal>,
}

pub fn is_private_alloca(instruction: Value) -> bool {
    instruction.opcode() == Opcode::Alloca
        && instruction.ty().pointer_space() == Some(space::PRIVATE)
}

pub fn survey(host: &Host) -> Result<Survey> {
    let order = Order::of(host.function());
    let mut allocas = order.instructions.clone();
    allocas.retain(|&instruction| is_private_alloca(instruction));
    let webs = web::find(host, &order, &allocas)
        .with_context(|| format!("in function '{}'", host.function().source_name()))?;

    let analyse = |web: &Web| match web.refusals.first() {
        Some(&refusal) => Err(refusal),
        None => object(host, &order, web),
    };
    let mut outcomes: Vec<Result<Object, Refusal>> = webs.iter().map(analyse).collect();
    refuse_long_copies(&mut outcomes, limits::growth(order.instructions.len()));

    let (mut objects, mut refused) = (Vec::new(), Vec::new());
    for (mut web, outcome) in webs.into_iter().zip(outcomes) {
        match outcome {
            Ok(object) => objects.push(object),
            Err(refusal) => {
                web.pointers.retain(|&pointer| is_private_alloca(pointer));
                let refusals = if web.refusals.is_empty() { vec![refusal] } else { web.refusals };
                refused.push(Refused { allocas: web.pointers, pin: web.pin, refusals });
            }
        }
    }
    Ok(Survey { order, objects, refused })
}

/// A long copy out of an object becomes a store for every few words, in any home. Refuses the
/// objects that take the most of them, until the rest fit in `most`.
fn refuse_long_copies(outcomes: &mut [Result<Object, Refusal>], most: usize) {
    let demand = |(number, outcome): (usize, &Result<Object, Refusal>)| {
        let accesses = outcome.as_ref().ok()?.accesses.iter();
        let mut copies = accesses.filter(|access| !access.writes && access.is_long_transfer());
        let stores: usize = copies.clone().map(|copy| copy.parts.len() / 4).sum();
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

fn object(host: &Host, order: &Order, web: &Web) -> Result<Object, Refusal> {
    let solved = Nodes::solve(host, order, &web.pointers)?;
    let observers = web.observers.iter().map(|&instruction| solved.observer(instruction));
    let observers = observers.collect::<Result<_, _>>()?;
    let accesses = (web.accesses.iter())
        .map(|&(instruction, operand)| accesses::describe(host, &solved, instruction, operand))
        .collect::<Result<_, _>>()?;
    let mut object = Object {
        members: solved.members,
        nodes: solved.nodes,
        accesses,
        observers,
        markers: web.markers.clone(),
        pieces: Vec::new(),
        pin: web.pin,
        is_volatile: false,
        cell_bytes: 4,
    };
    split::split(host.module(), &mut object)?;
    pointer_slots::retype(host.module(), &mut object)?;
    accesses::find_sharing(&mut object.accesses);
    tables::find(host.module(), &mut object);
    Ok(object)
}

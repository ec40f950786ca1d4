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

    let (mut objects, mut refused) = (Vec::new(), Vec::new());
    let mut stores_left = limits::growth(order.instructions.len());
    for mut web in webs {
        if web.refusals.is_empty() {
            match object(host, &order, &web).and_then(|o| charge_copies(o, &mut stores_left)) {
                Ok(object) => objects.push(object),
                Err(refusal) => web.refusals.push(refusal),
            }
        }
        if !web.refusals.is_empty() {
            web.pointers.retain(|&pointer| is_private_alloca(pointer));
            refused.push(Refused { allocas: web.pointers, pin: web.pin, refusals: web.refusals });
        }
    }
    Ok(Survey { order, objects, refused })
}

/// Counts the stores that long copies out of the object become, in any home.
fn charge_copies(object: Object, stores_left: &mut usize) -> Result<Object, Refusal> {
    let mut left = *stores_left;
    for read in object.accesses.iter().filter(|access| !access.writes && access.is_long_transfer())
    {
        let stores = read.parts.len() / 4;
        left = left.checked_sub(stores).ok_or(Reason::LongCopies.at(read.instruction))?;
    }
    *stores_left = left;
    Ok(object)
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

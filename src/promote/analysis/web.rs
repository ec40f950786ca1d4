//! Follows every pointer from the allocas to its uses, and groups the allocas whose pointers meet.

use super::groups::Groups;
use super::integers;
use super::order::Order;
use crate::config::annotation;
use crate::llvm::{Opcode, PassContext, Value, space};
use crate::promote::object::{Cell, Marker, MemoryIntrinsic, Reason, Refusal, limits};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use wavelift_plan::Pin;

/// The pointers of one object and their uses, each in program order.
#[derive(Default)]
pub struct Web<'ir> {
    pub pointers: Vec<Value<'ir>>,
    /// For each pointer that is loaded from a cell, all that is stored there.
    pub held: FxHashMap<Value<'ir>, Vec<Value<'ir>>>,
    /// An instruction that reads or writes memory, and the operand that is the address.
    pub accesses: Vec<(Value<'ir>, u32)>,
    /// Comparisons and `ptrtoint`s.
    pub observers: Vec<Value<'ir>>,
    pub tests_alignment: bool,
    pub markers: Vec<Marker<'ir>>,
    /// Of several, one to scratch rules, or else the first.
    pub pin: Option<Pin>,
    pub refusals: Vec<Refusal<'ir>>,
}

enum Use<'ir> {
    /// Gives another pointer of the web, or is an assumption, which is simply dropped.
    Passive,
    Access,
    Observer,
    Marker(Marker<'ir>),
    Pin(Pin),
    Refused(Reason),
}

/// Whether `user` is a pointer to the same object as its pointer operands.
fn derives_pointer(user: Value) -> bool {
    use Opcode::*;
    let passes_on = match user.opcode() {
        Gep | Phi | Select | Freeze | BitCast | AddrSpaceCast => true,
        Call => {
            const IDENTITIES: [&str; 3] =
                ["launder.invariant.group", "strip.invariant.group", "ptr.annotation"];
            user.intrinsic().is_some_and(|name| IDENTITIES.contains(&name))
                && !user.has_operand_bundles()
        }
        _ => false,
    };
    passes_on && matches!(user.ty().pointer_space(), Some(space::PRIVATE | space::FLAT))
}

fn is_merge(value: Value) -> bool {
    matches!(value.opcode(), Opcode::Phi | Opcode::Select) && derives_pointer(value)
}

/// An address is followed through `cells`, though its store is still among the refusals.
pub fn find<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    allocas: &[Value<'ir>],
    cells: &[Cell<'ir>],
) -> Result<Vec<Web<'ir>>> {
    let cell_of: FxHashMap<Value, &Cell> = (cells.iter())
        .flat_map(|cell| cell.loads.iter().chain(&cell.stores).map(move |&access| (access, cell)))
        .collect();
    let mut pointers = allocas.to_vec();
    let mut groups = Groups::default();
    pointers.retain(|&alloca| groups.add(alloca));
    let mut users = BTreeSet::new();
    let mut next = 0;
    let mut returns = Vec::new();
    let mut rounds = 1..limits::ROUNDS;
    let mut flow = loop {
        while let Some(&pointer) = pointers.get(next) {
            users.extend(pointer.users().filter_map(|user| order.position(user)));
            let derived = pointer.users().filter(|&user| derives_pointer(user));
            // A merge of nothing but nulls derives from no alloca, so it is found from its user.
            let merged = pointer.operands().filter(|&source| is_merge(pointer) && is_merge(source));
            let is_store =
                |user: &Value| user.opcode() == Opcode::Store && user.operand(0) == pointer;
            let holders = pointer.users().filter(is_store).filter_map(|store| cell_of.get(&store));
            let loaded = holders.flat_map(|cell| cell.loads.iter().copied());
            for other in
                derived.chain(merged).chain(loaded).filter(|&other| order.position(other).is_some())
            {
                pointers.extend(groups.add(other).then_some(other));
                groups.join(pointer, other);
            }
            next += 1;
        }
        let all = users.iter().map(|&position| order.instructions[position as usize]);
        let conversions = all.filter(|user| user.opcode() == Opcode::PtrToInt);
        let flow = integers::follow(context, order, conversions, &mut groups);
        if flow.returns.iter().all(|&(_, cast)| groups.contains(cast)) || rounds.next().is_none() {
            break flow;
        }
        for &(pointer, cast) in &flow.returns {
            pointers.extend(groups.add(cast).then_some(cast));
            groups.join(pointer, cast);
        }
        returns.extend(flow.returns);
    };
    // Each round sees more addresses, so only the last can vouch for a cast.
    let vouched: FxHashSet<Value> = flow.returns.iter().map(|&(_, cast)| cast).collect();
    for (pointer, cast) in returns.into_iter().chain(flow.returns) {
        match vouched.contains(&cast) && groups.contains(cast) {
            true => groups.join(pointer, cast),
            false => flow.leaks.push((pointer, Reason::AddressAsInteger.at(cast))),
        }
    }

    let mut uses = Vec::new();
    for user in users.into_iter().map(|position| order.instructions[position as usize]) {
        for (operand, pointer) in (0..).zip(user.operands()) {
            if groups.contains(pointer) {
                uses.push((pointer, user, operand, classify(user, operand, &mut groups)?));
            }
        }
    }

    pointers.sort_by_key(|&pointer| order.position(pointer));
    let mut webs: Vec<Web> = Vec::new();
    let mut numbers: FxHashMap<usize, usize> = FxHashMap::default();
    for pointer in pointers {
        let number = *numbers.entry(groups.root(pointer)).or_insert(webs.len());
        webs.resize_with(webs.len().max(number + 1), Web::default);
        webs[number].pointers.push(pointer);
        let stored = |cell: &&Cell<'ir>| cell.stores.iter().map(|store| store.operand(0)).collect();
        webs[number].held.extend(cell_of.get(&pointer).map(|cell| (pointer, stored(cell))));
    }
    for (pointer, user, operand, found) in uses {
        let web = &mut webs[numbers[&groups.root(pointer)]];
        match found {
            Use::Passive => {}
            Use::Access => web.accesses.push((user, operand)),
            Use::Observer if web.observers.last() == Some(&user) => {}
            Use::Observer => web.observers.push(user),
            Use::Marker(marker) => web.markers.push(marker),
            Use::Pin(Pin::Scratch) => {
                web.pin = Some(Pin::Scratch);
                web.refusals.push(Reason::PinnedToScratch.at(user));
            }
            Use::Pin(pin) => {
                web.pin = web.pin.or(Some(pin));
                web.markers.push(Marker::Hint(user));
            }
            Use::Refused(reason) => web.refusals.push(reason.at(user)),
        }
    }
    for (pointer, _) in flow.masks {
        webs[numbers[&groups.root(pointer)]].tests_alignment = true;
    }
    for (pointer, refusal) in flow.leaks {
        webs[numbers[&groups.root(pointer)]].refusals.push(refusal);
    }
    Ok(webs)
}

fn classify<'ir>(user: Value<'ir>, operand: u32, groups: &mut Groups<'ir>) -> Result<Use<'ir>> {
    Ok(match user.opcode() {
        _ if user.intrinsic() == Some("ptr.annotation") && groups.contains(user) => {
            annotation::pin_of(user)?;
            // The call passes on its first operand only.
            if operand == 0 { Use::Passive } else { Use::Refused(Reason::UnsupportedUse) }
        }
        Opcode::Load => Use::Access,
        _ if groups.contains(user) => Use::Passive,
        Opcode::Store if operand == 1 => Use::Access,
        Opcode::Store => Use::Refused(Reason::AddressStored),
        Opcode::PtrToInt => Use::Observer,
        Opcode::ICmp => {
            if user.operands().all(|side| groups.contains(side)) {
                groups.join(user.operand(0), user.operand(1));
            }
            Use::Observer
        }
        Opcode::Atomic => Use::Refused(Reason::Atomic),
        Opcode::Call => classify_call(user, operand)?,
        _ => Use::Refused(Reason::UnsupportedUse),
    })
}

fn classify_call(call: Value, operand: u32) -> Result<Use> {
    let is_argument = operand < call.argument_count();
    Ok(match call.intrinsic() {
        Some("assume") => Use::Passive,
        None if is_argument => Use::Refused(Reason::PassedToCall),
        _ if !is_argument || call.has_operand_bundles() => Use::Refused(Reason::UnsupportedUse),
        Some("lifetime.start" | "lifetime.end") => {
            Use::Marker(Marker::Lifetime { call, alloca: call.operand(operand) })
        }
        Some("objectsize") => Use::Marker(Marker::ObjectSize(call)),
        Some("invariant.start" | "invariant.end" | "fake.use") => Use::Marker(Marker::Hint(call)),
        Some("var.annotation") if operand == 0 => {
            annotation::pin_of(call)?.map_or(Use::Marker(Marker::Hint(call)), Use::Pin)
        }
        _ => match MemoryIntrinsic::of(call) {
            Some(_) if MemoryIntrinsic::is_volatile(call) => Use::Refused(Reason::VolatileShape),
            Some(_) => Use::Access,
            None => Use::Refused(Reason::PassedToCall),
        },
    })
}

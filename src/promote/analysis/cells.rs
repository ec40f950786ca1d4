//! Finds the fields that hold a private address, and that nothing touches but as that pointer.
//!
//! Such a *cell* is an ordinary variable, even in an object that points into itself. The argument is
//! circular: to see every access to the cell, the pointers loaded from it must be followed. So a
//! round assumes the cells that the last one found, and they hold once a round confirms them all.

use super::accesses;
use super::nodes::Nodes;
use super::order::Order;
use super::web::{self, Web};
use crate::llvm::{Block, Module, Opcode, PassContext, Value, forward_slice};
use crate::promote::object::{Access, Cell, Extent, Member, Reason, limits};
use crate::uniformity::Uniformity;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Those that, together, are all that keeps some objects from being followed.
pub fn find<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    allocas: &[Value<'ir>],
) -> Result<Vec<Cell<'ir>>> {
    let uniformity = Uniformity::of(context);
    let (mut assumed, mut barred) = (Vec::new(), FxHashSet::default());
    for _ in 0..2 * limits::ROUNDS {
        let webs = web::find(context, order, allocas, &assumed)?;
        let refusals = webs.iter().flat_map(|web| &web.refusals);
        let stored = refusals.filter(|it| it.reason == Reason::AddressStored).map(|it| it.at);
        let round = Round { context, order, uniformity: &uniformity, stored: stored.collect() };
        let mut found: Vec<Cell> =
            webs.iter().filter_map(|web| round.cells(web)).flatten().collect();
        found.retain(|cell| !barred.contains(&cell.place));
        found.sort_by_key(|cell| order.position(cell.stores[0]));
        if found != assumed {
            let lost = assumed.iter().filter(|old| found.iter().all(|new| new.place != old.place));
            barred.extend(lost.map(|cell: &Cell| cell.place));
            assumed = found;
            continue;
        }
        // An address that also goes elsewhere may come back unseen.
        let followed: FxHashSet<Value> =
            found.iter().flat_map(|cell| cell.stores.clone()).collect();
        let mut spoilt: FxHashSet<Value> = FxHashSet::default();
        for web in
            webs.iter().filter(|web| web.refusals.iter().any(|it| !followed.contains(&it.at)))
        {
            spoilt.extend(web.refusals.iter().map(|it| it.at));
            spoilt.extend(web.accesses.iter().map(|&(instruction, _)| instruction));
        }
        let is_spoilt = |cell: &Cell| cell.stores.iter().any(|store| spoilt.contains(store));
        if !found.iter().any(is_spoilt) {
            return Ok(found);
        }
        barred.extend(assumed.extract_if(.., |cell| is_spoilt(cell)).map(|cell| cell.place));
    }
    Ok(Vec::new())
}

struct Round<'a, 'ir> {
    context: &'ir PassContext,
    order: &'a Order<'ir>,
    uniformity: &'a Uniformity<'ir>,
    /// The stores of private addresses.
    stored: FxHashSet<Value<'ir>>,
}

impl<'ir> Round<'_, 'ir> {
    fn cells(&self, web: &Web<'ir>) -> Option<Vec<Cell<'ir>>> {
        web.accesses.iter().find(|(instruction, _)| self.stored.contains(instruction))?;
        let nodes = Nodes::solve(self.context, self.order, web).ok()?;
        // The distance to a foreign pointer would give the address away.
        let is_number = |observer: &Value| observer.opcode() == Opcode::PtrToInt;
        if nodes.meeting_a_foreigner().is_some() && web.observers.iter().any(is_number) {
            return None;
        }
        let describe = |&(instruction, operand): &(Value<'ir>, u32)| {
            accesses::describe(self.context, self.uniformity, &nodes, instruction, operand).ok()
        };
        let accesses: Vec<Access> = web.accesses.iter().map(describe).collect::<Option<_>>()?;
        let mut seen = FxHashSet::default();
        let cell = |store: &Access<'ir>| {
            let (member, at) = exact_place(&nodes, store).filter(|&(_, at)| seen.insert(at))?;
            let ty = store.instruction.operand(0).ty();
            let place = (member.alloca, at - i64::from(member.bytes.start));
            let empty = Cell { place, ty, loads: vec![], stores: vec![], clears: vec![] };
            self.complete(empty, at, &nodes, &accesses)
        };
        let stores = accesses.iter().filter(|access| self.stored.contains(&access.instruction));
        Some(stores.take(limits::CELL_ACCESSES).filter_map(cell).collect())
    }

    /// Gives a cell its accesses. `None` if any other may change its pointer, or see it.
    fn complete(
        &self,
        mut cell: Cell<'ir>,
        at: i64,
        nodes: &Nodes<'ir>,
        accesses: &[Access<'ir>],
    ) -> Option<Cell<'ir>> {
        let module = self.context.module();
        let end = at + module.store_size(cell.ty) as i64;
        let mut strays = Vec::new();
        for access in accesses {
            let (instruction, bytes) = (access.instruction, access.extent.bytes(module));
            let Some(starts) = access.starts else { continue };
            let mut all = (0..starts.count).map(|n| starts.nth(n));
            if !all.any(|start| start < end && at < start + i64::from(bytes)) {
                continue;
            }
            let is_whole =
                access.extent == Extent::Typed(cell.ty) && instruction.is_simple_access();
            match exact_place(nodes, access).map(|(_, start)| start) {
                Some(start) if start == at && is_whole && access.writes => {
                    cell.stores.push(instruction)
                }
                Some(start) if start == at && is_whole => cell.loads.push(instruction),
                Some(start)
                    if start <= at
                        && end <= start + i64::from(bytes)
                        && access.is_fixed_clear() =>
                {
                    cell.clears.push(instruction)
                }
                Some(start)
                    if !access.writes
                        && leaves_out(module, instruction, at - start..end - start) => {}
                _ if starts.count > 1 => strays.push(access),
                _ => return None,
            }
        }
        if cell.stores.is_empty() || cell.loads.len() + cell.stores.len() > limits::CELL_ACCESSES {
            return None;
        }
        // An index without a known bound seems to reach every field. The source's types rule most out.
        strays.retain(|stray| {
            // A write matters to the cell's loads, and a read to its stores.
            let own = if stray.writes { &cell.loads } else { &cell.stores };
            own.iter().any(|&it| {
                !it.has_tag("tbaa") || self.context.types_may_alias(stray.instruction, it)
            })
        });
        (!self.may_replace(&cell, &strays)).then_some(cell)
    }

    /// Whether the strays may read the pointer, or write all of another before it is next used.
    /// Fewer bytes than that leave no valid pointer, so a right program's do not hit the cell.
    fn may_replace(&self, cell: &Cell<'ir>, strays: &[&Access<'ir>]) -> bool {
        let module = self.context.module();
        if strays.iter().any(|it| !it.writes || matches!(it.extent, Extent::Granule(_))) {
            return true;
        }
        let whole = module.store_size(cell.ty) as u32;
        let bytes: FxHashMap<Value, u32> =
            strays.iter().map(|it| (it.instruction, it.extent.bytes(module))).collect();
        let own: FxHashSet<&Value> = cell.loads.iter().chain(&cell.stores).collect();
        // The most bytes that they may have written since the pointer was known whole, at each block's start.
        let mut most: FxHashMap<Block, u32> = FxHashMap::default();
        let mut pending: Vec<Block> = strays.iter().map(|it| it.instruction.block()).collect();
        while let Some(block) = pending.pop() {
            let mut written = most.get(&block).copied().unwrap_or(0);
            for instruction in block.instructions() {
                if !own.contains(&instruction) {
                    written = whole.min(written + bytes.get(&instruction).unwrap_or(&0));
                } else if instruction.opcode() == Opcode::Load && written == whole {
                    return true;
                } else if instruction.opcode() == Opcode::Store || is_dereferenced(instruction) {
                    written = 0;
                }
            }
            for next in block.successors() {
                if written > most.get(&next).copied().unwrap_or(0) {
                    most.insert(next, written);
                    pending.push(next);
                }
            }
        }
        false
    }
}

/// LLVM may run a load early and then not use it, so only an access shows that a pointer is whole.
fn is_dereferenced(load: Value) -> bool {
    let pointers = forward_slice([load], |user| user.opcode() == Opcode::Gep);
    let accesses = |user: Value| match user.opcode() {
        Opcode::Load => true,
        Opcode::Store => pointers.contains(&user.operand(1)),
        _ => false,
    };
    let mut users = pointers.iter().flat_map(|it| it.users());
    users.any(|it| it.block() == load.block() && accesses(it))
}

/// The member and the offset in the object, if an access is sure to start there.
fn exact_place<'a, 'ir>(nodes: &'a Nodes<'ir>, access: &Access) -> Option<(&'a Member<'ir>, i64)> {
    let facts = nodes.nodes[access.node].facts;
    let member = nodes.members.iter().find(|it| (it.bytes.start, it.bytes.end) == facts.within)?;
    let is_exact = facts.offsets.stride == 0 && !facts.may_be_null;
    (is_exact && !matches!(access.extent, Extent::Granule(_)))
        .then_some((member, facts.offsets.remainder))
}

/// Whether a load's users take only elements outside some of its bytes. LLVM's vectorisers load the
/// fields on both sides of a pointer as one vector.
fn leaves_out(module: Module, load: Value, bytes: Range<i64>) -> bool {
    if !load.is_simple_access() || load.ty().vector_length().is_none() {
        return false;
    }
    let size = module.bit_size(load.ty().scalar()) as i64;
    let misses = |(source, element): (Value, u32)| {
        let start = i64::from(element) * size;
        source != load || start + size <= 8 * bytes.start || 8 * bytes.end <= start
    };
    let is_harmless = |user: Value| match (user.element_index(), user.ty().vector_length()) {
        (Some(1), _) => user.element_source(0).is_some_and(misses),
        (None, Some(length)) if user.opcode() == Opcode::Regroup => {
            (0..length).filter_map(|element| user.element_source(element)).all(misses)
        }
        _ => false,
    };
    load.users().all(is_harmless)
}

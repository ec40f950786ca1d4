//! Carries out a plan. Nothing here decides or refuses.
//!
//! New code goes in front of the old, which stays in place until the end. So an index that is
//! itself a load from a promoted object is valid throughout, and then follows its replacement.

mod bytes;
mod lds;
mod linear;
mod memory;
mod observers;
mod place;
mod pointers;
mod registers;
mod side;
mod storage;
mod table;
mod transfers;
mod variables;

use super::analyse::Survey;
use super::model::{Access, Extent, Marker, Object, Observer, Transfer};
use super::plan::{Home, Plan};
use super::work_group::WorkGroup;
use crate::llvm::{Builder, Change, Graveyard, Host, Module, Opcode, Type, Value};
use crate::shield;
use crate::target::Target;
use bytes::Bytes;
use lds::Lds;
use linear::Linear;
use memory::Memory;
use pointers::{Pointers, Purpose};
use rustc_hash::{FxHashMap, FxHashSet};
use side::Side;
use storage::{Site, Storage};
use transfers::End;

/// An object of which something leaves scratch.
struct Move<'a> {
    object: &'a Object,
    pieces: Vec<Storage>,
    /// Otherwise its allocas stay, with all that does not touch the pieces that leave.
    is_whole: bool,
}

/// By instruction and operand.
type Sides<'a> = FxHashMap<(Value, u32), Side<'a>>;

pub fn apply(host: &Host, survey: Survey, plan: &Plan) -> Change {
    let stays = |homes: &[Home]| !homes.is_empty() && homes.iter().all(|h| *h == Home::Scratch);
    if plan.homes.iter().all(|homes| stays(homes)) {
        return Change::None;
    }
    let function = host.function();
    let group = WorkGroup::of(function, &Target::of(host));
    // Some of them watch the values that are about to go.
    host.forget_analyses(Change::Instructions);

    let builder = Builder::new(function);
    let lds = Lds::allocate(&builder, function, &group, &survey.objects, plan);
    let allows_wave_calls = !function.has_convergence_tokens();
    let site = Site { builder: &builder, function, lds: &lds, allows_wave_calls };
    let moves: Vec<Move> = (survey.objects.iter().zip(&plan.homes))
        .filter(|(_, homes)| !stays(homes))
        .map(|(object, homes)| Move::new(&site, object, homes))
        .collect();
    let pieces = moves.iter().flat_map(|moved| &moved.pieces);
    let variables: Vec<Value> = pieces.flat_map(Storage::variables).map(|(v, _)| v).collect();
    variables.iter().for_each(|&variable| registers::clear(&builder, variable));

    let mut graveyard = Graveyard::default();
    let mut sides = Sides::default();
    for moved in &moves {
        variables::inherit(&builder, moved.object, &moved.pieces);
        moved.prepare(&builder, &mut sides, &mut graveyard);
    }
    let change = rewrite_accesses(&builder, &survey.order.instructions, &sides, &mut graveyard);

    let orphans = graveyard.bury();
    function.promote_to_ssa(variables);
    for instruction in builder.finish().iter().rev().chain(&orphans) {
        instruction.delete_if_dead();
    }
    host.forget_analyses(change);
    shield::after_promotion(host);
    change
}

impl<'a> Move<'a> {
    fn new(site: &Site, object: &'a Object, homes: &[Home]) -> Self {
        let name = object.members[0].alloca.name();
        let pieces = object.pieces.iter().zip(homes);
        Move {
            object,
            pieces: pieces.map(|(piece, home)| Storage::new(site, piece, home, &name)).collect(),
            is_whole: !homes.contains(&Home::Scratch),
        }
    }

    fn homes(&self, access: &Access) -> impl Iterator<Item = &Storage> {
        access.parts.iter().map(|part| &self.pieces[part.piece])
    }

    fn needs_offset(&self, access: &Access) -> bool {
        let has_slots = |home: &Storage| matches!(home, Storage::Slots(_) | Storage::Constants(_));
        matches!(access.extent, Extent::Granule(_))
            || access.reach.is_some_and(|reach| reach.count > 1)
                && self.homes(access).any(has_slots)
    }

    /// Computes the offsets, and deals with all that uses the object but its accesses.
    fn prepare(&'a self, builder: &Builder, sides: &mut Sides<'a>, graveyard: &mut Graveyard) {
        let object = self.object;
        let leaves_scratch = |access: &&Access| {
            self.is_whole || self.homes(access).any(|home| !matches!(home, Storage::Scratch))
        };
        let touched: FxHashSet<Value> =
            object.accesses.iter().filter(leaves_scratch).map(|a| a.instruction).collect();
        let accesses = || object.accesses.iter().filter(|a| touched.contains(&a.instruction));
        let observers = if self.is_whole { &object.observers[..] } else { &[] };

        let indexed = accesses().filter(|access| self.needs_offset(access));
        let observed = observers.iter().flat_map(Observer::nodes);
        let wanted = (indexed.map(|access| (access.node, Purpose::Access)))
            .chain(observed.map(|node| (node, Purpose::Observation)));
        let pointers = Pointers::build(builder, object, wanted.collect());

        let is_wordwise = is_written_in_words(builder.module, object, &touched);
        let is_read_in_words = is_read_in_words(builder.module, object);
        for access in accesses() {
            let offset = match self.needs_offset(access) {
                true => pointers.offset(access.node, Purpose::Access),
                false => Linear::constant(0),
            };
            let has_whole_words = is_wordwise && access.parts.iter().all(|part| part.bytes == 4);
            let memory =
                Memory { has_whole_words, ..memory_at(access.instruction, access.operand) };
            let side =
                Side { object, access, pieces: &self.pieces, offset, memory, is_read_in_words };
            sides.insert((access.instruction, access.operand), side);
        }
        for &observer in observers {
            let (instruction, answer) = observers::answer(builder, object, &pointers, observer);
            graveyard.replace(instruction, answer);
        }
        if self.is_whole {
            erase_web(object, graveyard);
        }
    }
}

/// Whether each write to the object makes all of a dword poison, or none of it. One that is
/// `rewritten` freezes what it packs.
fn is_written_in_words(module: Module, object: &Object, rewritten: &FxHashSet<Value>) -> bool {
    let mut kept =
        object.accesses.iter().filter(|a| a.writes && !rewritten.contains(&a.instruction));
    kept.all(|write| is_in_words(module, write))
        && !object.pieces.iter().any(|piece| piece.has_narrow_stores)
}

/// Whether one poison byte spoils each read of its dword anyway.
fn is_read_in_words(module: Module, object: &Object) -> bool {
    let mut reads = object.accesses.iter().filter(|access| !access.writes);
    reads.all(|read| is_in_words(module, read) && read.parts.iter().all(|part| part.bytes >= 4))
}

fn is_in_words(module: Module, access: &Access) -> bool {
    let is_words = |ty: Type| !ty.is_aggregate() && module.bit_size(ty.scalar()).is_multiple_of(32);
    matches!(access.extent, Extent::Typed(ty) if is_words(ty))
}

fn erase_web(object: &Object, graveyard: &mut Graveyard) {
    for marker in &object.markers {
        match *marker {
            Marker::ObjectSize(call) => graveyard.replace(call, call.lower_object_size()),
            Marker::Lifetime { call, .. } | Marker::Hint(call) => graveyard.erase(call),
        }
    }
    for node in &object.nodes {
        node.pointer.drop_from_assumptions();
        graveyard.erase(node.pointer);
    }
}

fn memory_at(instruction: Value, operand: u32) -> Memory {
    let alignment = match instruction.opcode() {
        Opcode::Call => instruction.argument_alignment(operand),
        _ => instruction.alignment().into(),
    };
    Memory { address: instruction.operand(operand), alignment, has_whole_words: false }
}

fn rewrite_accesses(
    builder: &Builder,
    instructions: &[Value],
    sides: &Sides,
    graveyard: &mut Graveyard,
) -> Change {
    let mut loops = Vec::new();
    for &instruction in instructions {
        let [first, second] = [0, 1].map(|operand| sides.get(&(instruction, operand)).copied());
        let Some(side) = first.or(second) else { continue };
        builder.before(instruction);
        if instruction.opcode() == Opcode::Load {
            graveyard.replace(instruction, load(builder, instruction, &side));
            continue;
        }
        graveyard.erase(instruction);
        if instruction.opcode() == Opcode::Store {
            store(builder, instruction, &side);
            continue;
        }
        let has_whole_words =
            side.is_read_in_words && side.access.parts.iter().all(|part| part.bytes >= 4);
        let end = |side: Option<_>, operand: u32| match side {
            Some(side) => End::Promoted(side),
            None if Transfer::of(instruction) == Some(Transfer::Fill) => {
                End::Byte(instruction.operand(operand))
            }
            None => End::Foreign(Memory { has_whole_words, ..memory_at(instruction, operand) }),
        };
        match side.access.extent {
            Extent::Granule(granule) => {
                loops.push((instruction, end(first, 0), end(second, 1), granule))
            }
            _ => transfers::unrolled(builder, end(first, 0), end(second, 1)),
        }
    }
    // Last to first, so that splitting a block moves each instruction only once.
    for &(call, to, from, granule) in loops.iter().rev() {
        transfers::looped(builder, call, to, from, granule);
    }
    if loops.is_empty() { Change::Instructions } else { Change::ControlFlow }
}

fn load(builder: &Builder, load: Value, side: &Side) -> Value {
    if load.is_volatile() {
        let (address, alignment) = side.whole_in_lds(builder);
        return builder.load(load.ty(), address, alignment, true);
    }
    side.read(builder).assemble(builder, load.ty())
}

fn store(builder: &Builder, store: Value, side: &Side) {
    if store.is_volatile() {
        let (address, alignment) = side.whole_in_lds(builder);
        return builder.store(builder.freeze(store.operand(0)), address, alignment, true);
    }
    if let Some(vector) =
        side.whole_vector().filter(|v| v.allocated_type() == store.operand(0).ty())
    {
        return registers::write(builder, vector, store.operand(0));
    }
    side.write(builder, &Bytes::of(builder, store.operand(0)));
}

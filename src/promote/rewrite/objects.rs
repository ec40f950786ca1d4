//! Sets up an object's new homes, and deals with all that uses it but its accesses.

use super::linear::Linear;
use super::memory::Memory;
use super::observers;
use super::pointers::{Pointers, Purpose};
use super::rest::Rest;
use super::side::{Lowerings, Side, Sides};
use super::storage::{Site, Storage};
use crate::llvm::{Builder, DeadInstructions, Module, Value};
use crate::promote::estimate;
use crate::promote::object::{Access, Extent, Marker, NodeId, Object, Observer, Slice};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use wavelift_plan::{self as plan, Home, Lowering, ObjectPlan, PartitionId};

/// An object of which something leaves scratch.
pub struct Move<'a> {
    pub object: &'a Object<'a>,
    pub partitions: IndexVec<PartitionId, Storage<'a>>,
    lowerings: Lowerings<'a>,
    /// Every access gets a new address. Otherwise its allocas stay as they are, with all that does
    /// not touch the partitions that leave.
    is_whole: bool,
    rest: Option<Rest<'a>>,
    /// Other functions access it too.
    is_shared: bool,
}

impl<'a> Move<'a> {
    pub fn new(
        site: &Site<'a>,
        object: &'a Object<'a>,
        stated: &plan::Object,
        plan: &'a ObjectPlan,
    ) -> Self {
        let name = object.members[0].alloca.name();
        let homes = object.partitions.iter().zip(plan.homes());
        let lowerings = stated.partitions.iter_enumerated().flat_map(|(id, partition)| {
            partition
                .patterns()
                .map(move |&pattern| (id, pattern))
                .zip(&plan.partitions[id].lowerings)
        });
        let partitions: IndexVec<PartitionId, Storage> =
            homes.map(|(partition, home)| Storage::new(site, partition, home, &name)).collect();
        let rest = Rest::pack(object, &partitions);
        let is_whole = rest.is_some() || plan.homes().all(|home| *home != Home::Scratch);
        Move {
            object,
            partitions,
            lowerings: lowerings.collect(),
            is_whole,
            rest,
            is_shared: false,
        }
    }

    /// For partitions that are each one segment in LDS.
    pub fn shared(object: &'a Object<'a>, partitions: IndexVec<PartitionId, Storage<'a>>) -> Self {
        const IN_LDS: &Lowering = &Lowering::Lds { segment: 0 };
        let lowerings = object.accesses.iter().flat_map(|access| {
            let key =
                move |slice: &Slice| (slice.partition, estimate::pattern(object, access, slice));
            access.slices.iter().map(move |slice| (key(slice), IN_LDS))
        });
        let lowerings = lowerings.collect();
        Move { object, partitions, lowerings, is_whole: true, rest: None, is_shared: true }
    }

    fn homes(&self, access: &Access<'a>) -> impl Iterator<Item = &Storage<'a>> {
        access.slices.iter().map(|slice| &self.partitions[slice.partition])
    }

    fn needs_offset(&self, access: &Access) -> bool {
        let has_slots = |home: &Storage| match home {
            Storage::Slots(_) | Storage::Constants(_) => true,
            Storage::Scratch => self.rest.is_some(),
            Storage::Unused => false,
        };
        matches!(access.extent, Extent::Granule(_))
            || access.starts.is_some_and(|starts| starts.count > 1)
                && self.homes(access).any(has_slots)
    }

    /// Whether an access needs only a new address in scratch, for each byte of it lies there.
    fn keeps_its_form(&self, module: Module, access: &Access<'a>) -> bool {
        let bytes = match access.extent {
            // An atomic one could not bear a lower alignment.
            Extent::Typed(ty) if access.instruction.is_simple_access() => {
                module.store_size(ty) as u32
            }
            Extent::Bytes(bytes) => bytes,
            Extent::Typed(_) | Extent::Granule(_) => return false,
        };
        self.homes(access).all(|home| matches!(home, Storage::Scratch))
            && access.slices.iter().map(|slice| slice.bytes).sum::<u32>() == bytes
            && bytes > 0
    }

    /// Computes the offsets, and deals with all that uses the object but its accesses.
    pub fn prepare(
        &'a self,
        builder: &Builder<'a>,
        sides: &mut Sides<'a>,
        dead: &mut DeadInstructions,
    ) {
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

        let is_readdressed = |access: &Access<'a>| {
            self.rest.is_some() && self.keeps_its_form(builder.module, access)
        };
        let rewritten = accesses().filter(|access| !is_readdressed(access)).map(|a| a.instruction);
        let is_wordwise = is_written_in_words(builder.module, object, &rewritten.collect());
        let is_read_in_words = !self.is_shared && is_read_in_words(builder.module, object);
        for access in accesses() {
            let offset = match self.needs_offset(access) {
                true => pointers.offset(access.node, Purpose::Access),
                false => Linear::constant(0),
            };
            if let Some(rest) = self.rest.as_ref().filter(|_| is_readdressed(access)) {
                let Access { instruction, operand, .. } = *access;
                builder.before(instruction);
                let (address, alignment) = rest.address(builder, access, offset, 0);
                let address = builder.cast_pointer(address, instruction.operand(operand).ty());
                instruction.set_address(operand, address, alignment);
                continue;
            }
            let has_whole_words = is_wordwise && access.slices.iter().all(|slice| slice.bytes == 4);
            let memory =
                Memory { has_whole_words, ..Memory::of(access.instruction, access.operand) };
            let side = Side {
                object,
                access,
                partitions: &self.partitions,
                lowerings: &self.lowerings,
                offset,
                memory,
                rest: self.rest.as_ref(),
                is_read_in_words,
            };
            sides.insert((access.instruction, access.operand), side);
        }
        for &observer in observers {
            let (instruction, answer) = observers::answer(builder, object, &pointers, observer);
            dead.replace(instruction, answer);
        }
        if self.is_whole {
            let survivors = self.rest.as_ref().map(|rest| rest.survivors(object));
            erase_web(object, &survivors.unwrap_or_default(), dead);
            self.rest.iter().for_each(|rest| rest.resize(object));
        }
    }
}

/// Whether each write to the object makes all of a dword poison, or none of it. One that is
/// `rewritten` freezes what it packs.
fn is_written_in_words(module: Module, object: &Object, rewritten: &FxHashSet<Value>) -> bool {
    let mut kept =
        object.accesses.iter().filter(|a| a.writes && !rewritten.contains(&a.instruction));
    kept.all(|write| write.is_in_words(module))
        && !object.partitions.iter().any(|partition| partition.has_narrow_stores)
}

/// Whether one poison byte spoils each read of its dword anyway.
fn is_read_in_words(module: Module, object: &Object) -> bool {
    let mut reads = object.accesses.iter().filter(|access| !access.writes);
    reads.all(|read| read.is_in_words(module) && read.slices.iter().all(|slice| slice.bytes >= 4))
}

/// For an object that goes away whole, and has no new homes: gives the offsets of its accesses and of
/// `more` pointers, and deals with all else that uses it.
pub fn dissolve<'a>(
    builder: &Builder<'a>,
    object: &'a Object<'a>,
    more: impl IntoIterator<Item = NodeId>,
    dead: &mut DeadInstructions,
) -> Pointers<'a> {
    let used = object.accesses.iter().map(|access| access.node).chain(more);
    let observed = object.observers.iter().flat_map(Observer::nodes);
    let wanted = used
        .map(|node| (node, Purpose::Access))
        .chain(observed.map(|node| (node, Purpose::Observation)));
    let pointers = Pointers::build(builder, object, wanted.collect());
    for &observer in &object.observers {
        let (instruction, answer) = observers::answer(builder, object, &pointers, observer);
        dead.replace(instruction, answer);
    }
    erase_web(object, &FxHashSet::default(), dead);
    pointers
}

fn erase_web(object: &Object, survivors: &FxHashSet<Value>, dead: &mut DeadInstructions) {
    for marker in &object.markers {
        match *marker {
            Marker::ObjectSize(call) => dead.replace(call, call.lower_object_size()),
            Marker::Lifetime { call, .. } if survivors.contains(&call) => {}
            Marker::Lifetime { call, .. } | Marker::Hint(call) => dead.erase(call),
        }
    }
    for node in &object.nodes {
        node.pointer.drop_from_assumptions();
        if !survivors.contains(&node.pointer) {
            dead.erase(node.pointer);
        }
    }
}

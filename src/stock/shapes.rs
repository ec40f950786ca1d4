//! What stock LLVM's promotion makes of an alloca, if it has the room.
//!
//! Its passes cannot be asked, as they crash on some shapes. A shape that they might get wrong
//! counts as one that they do. The testers hold the rest against their real output.

use crate::llvm::{Module, Opcode, Shape, Type, Value, backward_slice, forward_slice, host, space};
use crate::promote::object::MemoryIntrinsic;
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;

/// Unreachable code may hold a GEP of itself.
const LONGEST_CHAIN: usize = 16;

/// Of several uses, the greatest decides: stock LLVM checks them all before it changes anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    Promotes,
    /// It would crash on a value that it erases, unless [that is copied](StockView::fragile_uses).
    Fragile,
    /// It would crash or miscompile, because the alloca is as this says.
    Mishandles(&'static str),
    Refuses,
}

/// An alloca's pointers and their uses.
pub struct StockView<'ir> {
    module: Module<'ir>,
    alloca: Value<'ir>,
    pointers: FxHashSet<Value<'ir>>,
}

impl<'ir> StockView<'ir> {
    pub fn of(module: Module<'ir>, alloca: Value<'ir>) -> Self {
        use Opcode::*;
        let derives =
            |user: Value| matches!(user.opcode(), Gep | Phi | Select | BitCast | AddrSpaceCast);
        StockView { module, alloca, pointers: forward_slice([alloca], derives) }
    }

    /// `None` for an alloca that stock LLVM does not look at.
    pub fn bytes(&self) -> Option<u64> {
        let is_single = self.alloca.operand(0).as_unsigned() == Some(1);
        self.alloca.static_alloca_size().filter(|_| is_single)
    }

    /// The type of the elements of the vector that it would become.
    pub fn element(&self) -> Option<Type> {
        let mut ty = self.alloca.allocated_type();
        // LLVM 21 began to flatten nested arrays, and arrays of vectors.
        let is_flat = |element: Type| !element.is_aggregate() && element.vector_length().is_none();
        while let Shape::Array { element, .. } = ty.shape() {
            if host::is_before(20, 2) && !is_flat(element) {
                return None;
            }
            ty = element;
        }
        let element = ty.scalar();
        let is_scalar =
            matches!(element.shape(), Shape::Integer { .. } | Shape::Float | Shape::Pointer { .. });
        (is_scalar && element != self.alloca.allocated_type()).then_some(element)
    }

    /// Before LLVM 21, the limit is 16 elements of any size.
    pub fn fits_vector(&self, most_registers: u32) -> bool {
        let (Some(bytes), Some(element)) = (self.bytes(), self.element()) else { return false };
        let elements = bytes / self.module.store_size(element).max(1);
        let fits = match host::is_before(20, 2) {
            true => elements <= 16,
            false => bytes <= 4 * u64::from(most_registers),
        };
        fits && elements >= 2
    }

    /// The variable indices of its GEPs, in no order.
    pub fn indices(&self) -> impl Iterator<Item = (Value<'ir>, u32)> {
        let steps = self.pointers.iter().filter(|pointer| pointer.opcode() == Opcode::Gep);
        let operands = steps.flat_map(|&step| (1..step.operand_count()).map(move |n| (step, n)));
        operands.filter(|&(step, operand)| !step.operand(operand).is_constant())
    }

    pub fn as_vector(&self) -> Handling {
        let (Some(bytes), Some(element)) = (self.bytes(), self.element()) else {
            return Handling::Refuses;
        };
        let ty = self.alloca.allocated_type();
        let own = mishandles_if(
            !self.is_regular(element) || self.module.store_size(ty) != bytes,
            "its type has padding",
        );
        self.worst(own, |user, pointer| {
            let is_fragile = self.fragile_operands(user).next().is_some();
            let least = if is_fragile { Handling::Fragile } else { Handling::Promotes };
            self.vector_use(user, pointer, element, bytes).max(least)
        })
    }

    /// The instructions, each with an operand that stock LLVM may remember and then erase.
    ///
    /// It remembers each index, and the vector that each store leaves. That is the stored value if the
    /// store is whole, and a placeholder for the old vector if the store changes nothing.
    pub fn fragile_uses(&self) -> Vec<(Value<'ir>, Value<'ir>)> {
        let users = self.pointers.iter().flat_map(|pointer| pointer.users());
        users.flat_map(|user| self.fragile_operands(user).map(move |value| (user, value))).collect()
    }

    fn fragile_operands(&self, user: Value<'ir>) -> impl Iterator<Item = Value<'ir>> {
        user.operands().zip(0..).filter_map(move |(value, at)| {
            let is_fragile = match (user.opcode(), at) {
                (Opcode::Gep, 1..) => comes_from_scratch(value),
                (Opcode::Store, 0) => {
                    let is_whole = value.ty().has_fixed_size()
                        && Some(self.module.store_size(value.ty())) == self.bytes();
                    is_whole && comes_from_scratch(value) || self.may_change_nothing(user)
                }
                // The code generator makes a plain store of the operand of an exchange.
                (Opcode::Atomic, 1..) => comes_from_scratch(value) || value.is_undef(),
                _ => false,
            };
            is_fragile.then_some(value)
        })
    }

    /// Whether it may store undef, or what its own block has loaded from the same place. That may have
    /// been through another object, which becomes a vector first.
    fn may_change_nothing(&self, store: Value<'ir>) -> bool {
        let (value, to) = (store.operand(0), offset_in_alloca(store.operand(1)));
        let regroups = |value: Value| matches!(value.opcode(), Opcode::BitCast | Opcode::Regroup);
        let is_same_place = |load: Value<'ir>| {
            let from = offset_in_alloca(load.operand(0));
            from.0 == to.0 && (from.1 == to.1 || value.opcode() == Opcode::Regroup)
        };
        let is_reloaded = |source: Value<'ir>| {
            reads_memory(source)
                && source.block() == store.block()
                && self.pointers.contains(&source.operand(0))
                && is_same_place(source)
        };
        let sources = backward_slice([value], regroups);
        let is_from_another = |&source: &Value<'ir>| {
            comes_from_scratch(source)
                && source.block() == store.block()
                && !self.pointers.contains(&source.operand(0))
        };
        value.is_undef()
            || sources.iter().copied().any(is_reloaded)
            || sources.iter().any(is_from_another)
                && self.pointers.iter().flat_map(|pointer| pointer.users()).any(is_reloaded)
    }

    pub fn in_lds(&self) -> Handling {
        if self.bytes().is_none() {
            return Handling::Refuses;
        }
        self.worst(Handling::Promotes, |user, pointer| {
            let is_ragged = self.overclaims(user, pointer);
            self.lds_use(user, pointer).max(if is_ragged { RAGGED } else { Handling::Promotes })
        })
    }

    /// The alignment that it keeps in LDS, where the lanes' copies lie end to end.
    pub fn alignment_in_lds(&self) -> u64 {
        1 << self.bytes().unwrap_or(1).max(1).trailing_zeros()
    }

    /// The accesses, each with its pointer, that claim more than [that](Self::alignment_in_lds).
    pub fn overclaiming_uses(&self) -> Vec<(Value<'ir>, Value<'ir>)> {
        self.uses().filter(|&(user, pointer)| self.overclaims(user, pointer)).collect()
    }

    fn overclaims(&self, user: Value, pointer: Value) -> bool {
        let claimed = match user.opcode() {
            Opcode::Load | Opcode::Store => user.alignment().into(),
            _ if MemoryIntrinsic::of(user).is_none() => 1,
            _ => (0..2)
                .filter(|&end| user.operand(end) == pointer)
                .fold(1, |most, end| user.argument_alignment(end).max(most)),
        };
        claimed > self.alignment_in_lds()
    }

    fn uses(&self) -> impl Iterator<Item = (Value<'ir>, Value<'ir>)> {
        self.pointers.iter().flat_map(|&pointer| pointer.users().map(move |user| (user, pointer)))
    }

    fn worst(&self, own: Handling, of: impl Fn(Value<'ir>, Value<'ir>) -> Handling) -> Handling {
        self.uses().map(|(user, pointer)| of(user, pointer)).fold(own, Handling::max)
    }

    /// A whole number of bytes, with no padding in an array.
    fn is_regular(&self, scalar: Type) -> bool {
        [8, 16, 32, 64].contains(&self.module.bit_size(scalar))
    }

    fn vector_use(&self, user: Value, pointer: Value, element: Type, bytes: u64) -> Handling {
        match user.opcode() {
            Opcode::Load | Opcode::Store if user.is_volatile() => Handling::Refuses,
            Opcode::Load => self.vector_access(user.ty(), element, bytes),
            Opcode::Store if user.operand(0) == pointer => Handling::Refuses,
            Opcode::Store => self.vector_access(user.operand(0).ty(), element, bytes),
            // The early pass refuses it, but the late one finds a load and a store.
            Opcode::Atomic if user.operands().skip(1).all(|value| value != pointer) => {
                self.vector_access(user.operand(1).ty(), element, bytes)
            }
            Opcode::Gep => self.vector_step(user, element),
            Opcode::Call => match (MemoryIntrinsic::of(user), user.intrinsic()) {
                _ if MemoryIntrinsic::is_volatile(user) => Handling::Refuses,
                (Some(MemoryIntrinsic::Fill), _) => match user.operand(2).as_unsigned() {
                    Some(length) if length == bytes && pointer == self.alloca => mishandles_if(
                        element.pointer_space().is_some() && !user.operand(1).is_null(),
                        "its pointers are filled with bytes",
                    ),
                    _ => Handling::Refuses,
                },
                (Some(_), _) if user.operands().take(2).all(|end| self.pointers.contains(&end)) => {
                    copy_within(user, bytes)
                }
                (None, Some("lifetime.start" | "lifetime.end")) => Handling::Promotes,
                (None, Some("var.annotation")) => Handling::Mishandles("it has an annotation"),
                (None, Some(name)) if !name.starts_with("amdgcn.") => INTRINSIC,
                _ => Handling::Refuses,
            },
            Opcode::BitCast | Opcode::AddrSpaceCast if host::is_before(20, 1) => CAST,
            Opcode::ICmp if user.users().all(|user| user.intrinsic().is_some()) => INTRINSIC,
            _ => Handling::Refuses,
        }
    }

    fn vector_access(&self, ty: Type, element: Type, bytes: u64) -> Handling {
        if ty.is_aggregate() || !ty.has_fixed_size() {
            return Handling::Refuses;
        }
        let (size, width) = (self.module.store_size(ty), self.module.store_size(element));
        let fits = size == width || ty.vector_length().is_some() && size.is_multiple_of(width);
        if !fits && size != bytes {
            return Handling::Refuses;
        }
        let has_pointers = [ty.scalar(), element].iter().any(|ty| ty.pointer_space().is_some());
        // One poison element would spoil its neighbours in a wider one.
        let is_narrower = self.module.store_size(ty.scalar()) < width;
        let is_other = ty.scalar() != element && (!self.is_regular(ty.scalar()) || is_narrower);
        // It casts pointers through integers of the wrong width.
        let casts_pointers = has_pointers && ty != element;
        mishandles_if(is_other || casts_pointers || size > bytes, "it is used as two types")
    }

    fn vector_step(&self, step: Value, element: Type) -> Handling {
        let Some(offset) = step.gep_offset() else { return Handling::Refuses };
        let width = self.module.store_size(element).max(1) as i64;
        let amounts = || offset.terms.iter().map(|&(_, scale)| scale).chain([offset.constant]);
        let (all, _) = offset_in_alloca(step);
        let is_chained = step.operand(0) != self.alloca;
        // From LLVM 23 it takes a count of bytes if that is known to be one of whole elements.
        let is_between = match host::is_before(23, 0) {
            true => amounts().any(|amount| amount % width != 0),
            false => offset.constant % width != 0,
        };
        if all.len() > 1 || is_between || is_chained && host::is_before(20, 2) {
            return Handling::Refuses;
        }
        let indices = || all.keys().copied();
        let is_odd = indices().any(|index| index.ty().integer_bits() < Some(32))
            || amounts().any(|amount| amount < 0) && host::is_before(22, 1);
        mishandles_if(is_odd, "an index is negative or narrow")
    }

    fn lds_use(&self, user: Value, pointer: Value) -> Handling {
        match user.opcode() {
            Opcode::Store if user.operand(0) == pointer => Handling::Refuses,
            Opcode::Load | Opcode::Store if user.is_volatile() => Handling::Refuses,
            Opcode::Load | Opcode::Store => Handling::Promotes,
            Opcode::Atomic => mishandles_if(
                user.operands().skip(1).any(|value| value == pointer),
                "an atomic operation stores its address",
            ),
            // It changes the type of the pointer, and does not look at its uses.
            Opcode::Regroup if user.is_extract_element() => VECTOR,
            Opcode::Gep => match user.gep_offset() {
                Some(offset) if offset.in_bounds => Handling::Promotes,
                Some(_) => Handling::Refuses,
                None => VECTOR,
            },
            Opcode::Phi if user.operand_count() > 2 => Handling::Refuses,
            Opcode::Phi | Opcode::Select | Opcode::ICmp => {
                let sides = user.operands().filter(|side| side.ty() == pointer.ty());
                sides.filter(|&side| side != pointer).fold(Handling::Promotes, |worst, side| {
                    worst.max(match underlying(side) {
                        root if root == self.alloca => Handling::Promotes,
                        root if root.is_null() => Handling::Mishandles("its address meets null"),
                        _ => Handling::Refuses,
                    })
                })
            }
            Opcode::Call => match user.intrinsic() {
                Some("memcpy" | "memmove" | "memset" | "lifetime.start" | "lifetime.end") => {
                    mishandles_if(MemoryIntrinsic::is_volatile(user), "it has a volatile copy")
                }
                Some(name) if name.contains("invariant") || name == "objectsize" => INTRINSIC,
                _ => Handling::Refuses,
            },
            Opcode::BitCast => CAST,
            Opcode::AddrSpaceCast if host::is_before(20, 1) => CAST,
            _ => Handling::Refuses,
        }
    }
}

const VECTOR: Handling = Handling::Mishandles("it has a vector of pointers");
pub const RAGGED: Handling = Handling::Mishandles("its size is no multiple of its alignment");
const CAST: Handling = Handling::Mishandles("its address is cast");
const INTRINSIC: Handling = Handling::Mishandles("an intrinsic looks at its address");

fn mishandles_if(is_so: bool, shape: &'static str) -> Handling {
    if is_so { Handling::Mishandles(shape) } else { Handling::Promotes }
}

/// Each variable index with its scale, and the constant, over a whole chain of GEPs.
fn offset_in_alloca<'ir>(pointer: Value<'ir>) -> (FxHashMap<Value<'ir>, i64>, i64) {
    let as_step =
        |it: Value<'ir>| (it.is_instruction() && it.opcode() == Opcode::Gep).then_some(it);
    let chain = successors(as_step(pointer), |step| as_step(step.operand(0))).take(LONGEST_CHAIN);
    let (mut terms, mut constant) = (FxHashMap::<Value, i64>::default(), 0i64);
    for offset in chain.filter_map(Value::gep_offset) {
        constant = constant.wrapping_add(offset.constant);
        for (index, scale) in offset.terms {
            let sum = terms.entry(index).or_default();
            *sum = sum.wrapping_add(scale);
        }
    }
    (terms, constant)
}

/// It becomes a shuffle. One that moves nothing folds to the placeholder for the old vector.
fn copy_within(copy: Value, bytes: u64) -> Handling {
    let [(to_terms, to), (from_terms, from)] =
        [0, 1].map(|end| offset_in_alloca(copy.operand(end)));
    let is_fixed = to_terms.is_empty() && from_terms.is_empty();
    let Some(length) = copy.operand(2).as_unsigned().filter(|_| is_fixed) else {
        return Handling::Refuses;
    };
    let is_inside =
        |start: i64| u64::try_from(start).is_ok_and(|it| it.saturating_add(length) <= bytes);
    let is_plain = to != from && length > 0 && is_inside(to) && is_inside(from);
    mishandles_if(!is_plain || host::is_before(22, 1), "it is copied into itself")
}

fn underlying(mut pointer: Value) -> Value {
    for _ in 0..LONGEST_CHAIN {
        if pointer.is_instruction() && pointer.opcode() == Opcode::Gep {
            pointer = pointer.operand(0);
        }
    }
    pointer
}

fn reads_memory(value: Value) -> bool {
    matches!(value.opcode(), Opcode::Load | Opcode::Atomic)
}

/// Whether it is read from scratch, or is a cast that may fold to such a value.
fn comes_from_scratch(value: Value) -> bool {
    let is_read = |value: Value| {
        reads_memory(value) && value.operand(0).ty().pointer_space() == Some(space::PRIVATE)
    };
    is_read(value) || value.opcode() == Opcode::BitCast && is_read(value.operand(0))
}

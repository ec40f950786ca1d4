//! Operations on addresses and memory.

use super::Step;
use crate::address::{Extent, Home};
use crate::arith::Flags;
use crate::memory::{Object, Toucher};
use crate::program::{Access, Field, Meaning, Op, Pointer, Register, Slot, Stride, Update};
use crate::value::{Value, lanes, low_bits, sign_extend};
use crate::{Fault, FaultKind, VolatileAccess};

/// The first byte of an access that has been checked.
#[derive(Clone, Copy)]
enum Place {
    Private(usize),
    /// An alloca outside its lifetime. LLVM may speculate a load from it, which gives poison.
    Dead,
    Shared {
        object: Object,
        address: u64,
        toucher: Toucher,
    },
}

impl Step<'_, '_> {
    pub(super) fn touch_memory(&mut self, op: &Op) -> Result<(), Fault> {
        match *op {
            Op::Offset { result, base, ref strides, flags } => self.for_lanes(|step, lane| {
                let address = step.offset(base, strides, flags, lane)?;
                step.registers.set(result, lane, address);
                Ok(())
            }),
            Op::Allocate { result, bytes, count, alignment, is_live } => {
                let most = lanes(self.exec).try_fold(0, |most, lane| {
                    self.registers.defined(count, lane, "an alloca's size").map(|own| own.max(most))
                })?;
                let base = self.private.allocate(bytes.saturating_mul(most), alignment, is_live)?;
                self.assign(result, |_, _| Value::known(base & low_bits(32)));
                Ok(())
            }
            Op::Lifetime { object, starts } => {
                // The verifier allows only an alloca itself, or poison, which has no object.
                if let Home::Private(index) = self.home(object, self.exec.trailing_zeros() as usize)
                {
                    self.private.set_lifetime(index, self.exec, starts);
                }
                Ok(())
            }
            Op::ObjectSize { result, pointer, width, if_unknown } => {
                self.for_lanes(|step, lane| {
                    let address =
                        pointer.space.flatten(step.registers.get(pointer.address, lane).bits);
                    let size = match step.extent(step.home(pointer, lane))? {
                        Some(extent) if extent.holds(address, 0) => {
                            extent.base + extent.size - address
                        }
                        Some(_) => 0,
                        None => if_unknown,
                    };
                    step.registers.set(result, lane, Value::known(size & low_bits(width)));
                    Ok(())
                })
            }
            Op::Load { result, ref access, bytes, ref fields, noundef } => {
                self.for_lanes(|step, lane| {
                    let place = step.check(access, lane, bytes, false)?;
                    for (register, &field) in (result..).zip(fields) {
                        let value = step.read(&place, field)?.loaded(field.width);
                        step.registers.set(register, lane, value);
                        if noundef {
                            step.registers.defined(
                                Slot::Register(register),
                                lane,
                                "a `!noundef` load",
                            )?;
                        }
                    }
                    Ok(())
                })
            }
            Op::Store { ref access, bytes, ref fields } => self.for_lanes(|step, lane| {
                let place = step.check(access, lane, bytes, true)?;
                fields.iter().try_for_each(|&(field, slot)| {
                    step.write(&place, field, step.registers.get(slot, lane).stored(field.width))
                })
            }),
            Op::Atomic { result, ref access, field, update, operand, commutes } => {
                self.for_lanes(|step, lane| {
                    let mut place = step.check(access, lane, field.bytes() as u64, true)?;
                    if let Place::Shared { toucher, .. } = &mut place {
                        toucher.commutes = commutes;
                    }
                    let old = step.read(&place, field)?.loaded(field.width);
                    step.registers.set(result, lane, old);
                    let new = step.updated(update, result, operand, lane)?;
                    step.write(&place, field, new.stored(field.width))
                })
            }
            Op::Copy { ref to, ref from, bytes, may_overlap, ref layout } => {
                let mut buffer = Vec::new();
                self.for_lanes(|step, lane| {
                    let bytes = step.registers.defined(bytes, lane, "a length")?;
                    let Some(source) = step.check_bulk(from, lane, bytes, false)? else {
                        return Ok(());
                    };
                    let target = step.check(to, lane, bytes, true)?;
                    let distance =
                        step.address(to.pointer, lane)?.abs_diff(step.address(from.pointer, lane)?);
                    if !may_overlap && (1..bytes).contains(&distance) {
                        return Err(
                            FaultKind::UndefinedBehaviour.because("a memcpy overlaps itself")
                        );
                    }
                    if step.group.memory.synthesis.is_some()
                        && matches!(source, Place::Shared { .. })
                    {
                        // Reading each field first makes up a value of the right type for it.
                        layout.iter().try_for_each(|&field| step.read(&source, field).map(drop))?;
                    }
                    buffer.clear();
                    for dword in dwords(bytes) {
                        buffer.push(step.read(&source, dword)?);
                    }
                    dwords(bytes)
                        .zip(&buffer)
                        .try_for_each(|(dword, &value)| step.write(&target, dword, value))
                })
            }
            Op::Fill { ref to, byte, bytes } => self.for_lanes(|step, lane| {
                let bytes = step.registers.defined(bytes, lane, "a length")?;
                let Some(target) = step.check_bulk(to, lane, bytes, true)? else { return Ok(()) };
                let byte = step.registers.get(byte, lane);
                let splat = |bits: u64| (bits & 0xff) * 0x0101_0101;
                let value = Value { bits: splat(byte.bits), unknown: splat(byte.unknown) };
                dwords(bytes).try_for_each(|dword| step.write(&target, dword, value))
            }),
            _ => unreachable!("the wave and `execute` take the other operations"),
        }
    }

    #[inline]
    fn home(&self, pointer: Pointer, lane: usize) -> Home {
        Home::of(pointer.space.flatten(self.registers.column(pointer.anchor).bits[lane]))
    }

    #[inline]
    fn address(&self, pointer: Pointer, lane: usize) -> Result<u64, Fault> {
        Ok(pointer.space.flatten(self.registers.defined(pointer.address, lane, "an address")?))
    }

    #[inline]
    fn extent(&mut self, home: Home) -> Result<Option<Extent>, Fault> {
        Ok(match home {
            Home::Private(index) => self.private.objects.get(index).map(|object| object.extent),
            _ => self.group.memory.object(home)?.map(|object| object.extent),
        })
    }

    /// `getelementptr`, which makes its promises for each index in turn.
    #[inline]
    fn offset(
        &mut self,
        base: Pointer,
        strides: &[Stride],
        flags: Flags,
        lane: usize,
    ) -> Result<Value, Fault> {
        let (start, width) = (self.registers.get(base.address, lane), base.space.width());
        let bounds = if flags.strict { self.extent(self.home(base, lane))? } else { None };
        let is_inside = |address: u64| {
            bounds.is_some_and(|extent| extent.holds(base.space.flatten(address), 0))
        };
        let (mut address, mut is_undefined, mut is_poison) =
            (start.bits, start.unknown != 0, start.is_poison());
        for stride in strides {
            let index = self.registers.get(stride.index, lane);
            is_undefined |= index.unknown != 0;
            let count = sign_extend(index.bits, stride.width);
            let (exact, overflows) = count.overflowing_mul(stride.bytes);
            let distance = sign_extend(exact as u64, width);
            let next = address.wrapping_add_signed(distance) & low_bits(width);
            let is_inexact = overflows || distance != exact;
            is_poison |= index.is_poison()
                || flags.no_signed_wrap && (is_inexact || (next < address) != (distance < 0))
                || flags.no_unsigned_wrap && (next < address || count < 0 && stride.bytes > 1)
                || flags.strict && count != 0 && !(is_inside(address) && is_inside(next));
            address = next;
        }
        Ok(match (is_poison, is_undefined) {
            (false, false) => Value::known(address),
            (false, true) if flags == Flags::NONE => Value::undef(width),
            _ => Value::POISON,
        })
    }

    /// Checks one lane's access, and records it if it is volatile.
    #[inline(always)]
    fn check(
        &mut self,
        access: &Access,
        lane: usize,
        bytes: u64,
        is_store: bool,
    ) -> Result<Place, Fault> {
        let (address, home) =
            (self.address(access.pointer, lane)?, self.home(access.pointer, lane));
        let work_item = self.first_item + lane;
        let place = match home {
            Home::Private(index) => match self.private.objects.get(index) {
                Some(object) if !object.extent.holds(address, bytes) => None,
                Some(object) if object.live >> lane & 1 == 1 => {
                    Some(Place::Private(object.index(lane, address)))
                }
                Some(_) => Some(Place::Dead),
                None => None,
            },
            _ => {
                let toucher = Toucher { work_item: work_item as u16, commutes: false };
                let object = self
                    .group
                    .memory
                    .object(home)?
                    .filter(|object| object.extent.holds(address, bytes));
                object.map(|object| Place::Shared { object, address, toucher })
            }
        };
        let Some(place) = place.filter(|_| address & (access.alignment - 1) == 0) else {
            return Err(self.explain(home, address, bytes, access.alignment));
        };
        if access.is_volatile {
            self.group.volatile[work_item].push(VolatileAccess { is_store, bytes: bytes as u32 });
        }
        Ok(place)
    }

    #[cold]
    fn explain(&mut self, home: Home, address: u64, bytes: u64, alignment: u64) -> Fault {
        let Ok(Some(extent)) = self.extent(home) else {
            return FaultKind::OutOfBounds.because(format!("there is no object at {address:#x}"));
        };
        let (name, offset) =
            (self.group.memory.name(home), address.wrapping_sub(extent.base) as i64);
        if extent.holds(address, bytes) {
            let actual = 1u64 << address.trailing_zeros();
            let message =
                format!("an access to {name} claims alignment {alignment} and has {actual}");
            return FaultKind::Misaligned.because(message);
        }
        let size = extent.size;
        FaultKind::OutOfBounds
            .because(format!("{bytes} bytes at offset {offset} of {name}, which has {size}"))
    }

    /// A memory intrinsic of no bytes may be given any pointers.
    fn check_bulk(
        &mut self,
        access: &Access,
        lane: usize,
        bytes: u64,
        is_store: bool,
    ) -> Result<Option<Place>, Fault> {
        (bytes != 0).then(|| self.check(access, lane, bytes, is_store)).transpose()
    }

    #[inline(always)]
    fn read(&mut self, place: &Place, field: Field) -> Result<Value, Fault> {
        match *place {
            Place::Private(start) => {
                Ok(self.private.bytes.read(start + field.offset as usize, field.bytes()))
            }
            Place::Dead => Ok(Value::POISON),
            Place::Shared { ref object, address, toucher } => {
                self.group.memory.read(object, address + field.offset, field, toucher)
            }
        }
    }

    #[inline(always)]
    fn write(&mut self, place: &Place, field: Field, value: Value) -> Result<(), Fault> {
        match *place {
            Place::Private(start) => {
                self.private.bytes.write(start + field.offset as usize, field.bytes(), value);
                Ok(())
            }
            Place::Dead => {
                Err(FaultKind::OutOfBounds.because("a store to an alloca outside its lifetime"))
            }
            Place::Shared { object: Object { is_read_only: true, .. }, .. } => {
                Err(FaultKind::UndefinedBehaviour.because("a store to constant memory"))
            }
            Place::Shared { ref object, address, toucher } => self.group.memory.write(
                object,
                address + field.offset,
                field.bytes(),
                value,
                toucher,
            ),
        }
    }

    /// What an atomic leaves in memory, given the register that holds the old value.
    fn updated(
        &self,
        update: Update,
        old: Register,
        operand: Slot,
        lane: usize,
    ) -> Result<Value, Fault> {
        let old = Slot::Register(old);
        let [before, operand] = [old, operand].map(|slot| self.registers.get(slot, lane));
        Ok(match update {
            Update::Exchange => operand,
            Update::Apply(scalar) => scalar.on_values([before, operand, Value::known(0)]),
            Update::CompareExchange { expected } => {
                let compared =
                    |slot: Slot| self.registers.defined(slot, lane, "an operand of cmpxchg");
                if compared(old)? == compared(expected)? { operand } else { before }
            }
        })
    }
}

/// A range of bytes in pieces of at most a dword.
fn dwords(bytes: u64) -> impl Iterator<Item = Field> {
    (0..bytes).step_by(4).map(move |offset| Field {
        offset,
        width: 8 * (bytes - offset).min(4) as u32,
        meaning: Meaning::Integer,
    })
}

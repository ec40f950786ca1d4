//! Loads and stores.

use super::builder::Generator;
use super::memory::{Byte, Pointer};
use super::types::Type;

/// The most members in an aggregate that is loaded or stored whole.
const LEAF_LIMIT: usize = 10;

impl Generator {
    /// An alignment that is true, though not always the best.
    pub fn claimed_align(&mut self, pointer: &Pointer) -> u32 {
        let align = self.memory.align(pointer);
        if self.chance(85) { align } else { 1 << self.rng.u32(..=align.ilog2()) }
    }

    fn volatility(&mut self, pointer: &Pointer, ty: &Type) -> &'static str {
        // SROA splits even a volatile aggregate.
        let kept_whole = self.dialect.exact_passes || !ty.is_aggregate();
        if kept_whole && self.memory.is_volatile(pointer) && self.chance(85) {
            "volatile "
        } else {
            ""
        }
    }

    pub fn emit_store(&mut self, pointer: &Pointer, ty: &Type, value: &str) {
        let (volatile, align) = (self.volatility(pointer, ty), self.claimed_align(pointer));
        emit!(self, "store {volatile}{ty} {value}, {pointer}, align {align}");
    }

    fn emit_load(&mut self, pointer: &Pointer, ty: &Type) -> String {
        let (volatile, align) = (self.volatility(pointer, ty), self.claimed_align(pointer));
        value!(self, "load {volatile}{ty}, {pointer}, align {align}")
    }

    pub fn store_new(&mut self, pointer: &Pointer, ty: &Type) {
        let value = self.make(ty);
        self.emit_store(pointer, ty, &value);
    }

    pub fn load_and_observe(&mut self, pointer: &Pointer, ty: &Type) {
        let value = self.emit_load(pointer, ty);
        self.observe(&value, ty, &self.memory.read(pointer, ty.size()));
    }

    pub fn load_pointee(&mut self, pointer: &Pointer) {
        self.load_and_observe(pointer, &pointer.pointee);
    }

    /// A type that fits at the pointer.
    fn access_type(&mut self, pointer: &Pointer) -> Type {
        let room = self.memory.room(pointer);
        let mut ty = pointer.pointee.clone();
        while ty.is_aggregate() && ty.leaves().len() > LEAF_LIMIT {
            ty = ty.members()[0].1.clone();
        }
        if ty.size() > room || self.chance(self.style.punned_percent) {
            self.punned_type(room)
        } else {
            ty
        }
    }

    pub fn load_from(&mut self, pointer: &Pointer) {
        let ty = self.access_type(pointer);
        self.load_and_observe(pointer, &ty);
    }

    /// Stores a new value, or loads if no store that was tried is valid there.
    pub fn store_to(&mut self, pointer: &Pointer) {
        for _ in 0..3 {
            let ty = self.access_type(pointer);
            if self.memory.accepts(pointer, &ty.bytes()) {
                return self.store_new(pointer, &ty);
            }
        }
        self.load_from(pointer);
    }

    pub fn access(&mut self, pointer: &Pointer) {
        if self.chance(50) { self.load_from(pointer) } else { self.store_to(pointer) }
    }

    pub fn load(&mut self) {
        let pointer = self.pointer();
        self.load_from(&pointer);
    }

    pub fn store(&mut self) {
        let pointer = self.pointer();
        self.store_to(&pointer);
        if self.chance(30) {
            self.body.scope.pointers.push(pointer);
        }
    }

    /// Stores a loaded value as it is, with whatever undefined parts it has.
    pub fn move_value(&mut self) {
        let source = self.pointer();
        let ty = self.access_type(&source);
        let mut bytes = self.memory.read(&source, ty.size());
        let never_poison = bytes.iter().all(|byte| matches!(byte, Byte::Data | Byte::Undef));
        if ty.is_plain() && never_poison {
            // The store also writes undef to the type's padding.
            bytes.iter_mut().zip(ty.bytes()).for_each(|(byte, shape)| *byte = byte.join(shape));
        } else if bytes != ty.bytes() {
            bytes.fill(Byte::Junk);
        }
        let value = self.emit_load(&source, &ty);
        let destination = self.partner(&source);
        if self.memory.accepts(&destination, &bytes) {
            self.emit_store(&destination, &ty, &value);
        }
    }

    /// Writes to bytes that nothing relies on: poison, undef, or a value that is read straight back.
    pub fn use_undefined_part(&mut self) {
        let Some(object) = self.pick_recent(|scope| scope.allocas.iter().collect()) else { return };
        let bytes = &self.memory.objects[object].bytes;
        let loose = |at: &usize| matches!(bytes[*at], Byte::Junk | Byte::Undef);
        let Some(start) = self.rng.choice((0..bytes.len()).filter(loose).collect::<Vec<_>>())
        else {
            return;
        };
        let kind = bytes[start];
        let room = bytes[start..].iter().take_while(|&&byte| byte == kind).count() as u32;
        let odd = kind == Byte::Junk && self.chance(25);
        let ty = if odd {
            Type::Int(self.odd_width().min(8 * room - 1))
        } else {
            self.punned_type(room)
        };
        let index = self.index(room / ty.size());
        let first = self.offset(&self.memory.base(object), start as i32);
        let pointer = self.step(&first, &index, ty.size(), 0);
        if !self.memory.objects[object].writable {
            self.emit_load(&pointer, &ty);
        } else if self.chance(50) {
            self.emit_store(&pointer, &ty, if kind == Byte::Junk { "poison" } else { "undef" });
        } else {
            self.store_new(&pointer, &ty);
            let value = self.emit_load(&pointer, &ty);
            self.observe(&value, &ty, &ty.bytes());
        }
    }

    /// `a[a[i]]`: what one load gives indexes the next access.
    pub fn chase(&mut self) {
        let Some(object) = self.pick_recent(|scope| scope.allocas.iter().collect()) else { return };
        for _ in 0..self.rng.u32(2..=3) {
            let pointer = self.member_pointer(object);
            self.load_from(&pointer);
        }
        self.store();
    }
}

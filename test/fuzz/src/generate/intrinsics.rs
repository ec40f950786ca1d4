//! Memory intrinsics, and the intrinsics that only say something about a pointer.

use super::builder::Generator;
use super::memory::{Byte, Pointer, Space};
use super::types::Type;

/// The most units in a length that is not a constant.
const VARIABLE_UNIT_LIMIT: u32 = 24;

/// `units * unit` bytes; a variable length is any multiple of `unit` up to that.
struct Length {
    unit: u32,
    units: u32,
    variable: bool,
}

impl Length {
    fn fixed(bytes: u32) -> Self {
        Self { unit: 1, units: bytes, variable: false }
    }

    fn longest(&self) -> u32 {
        self.unit * self.units
    }
}

impl Generator {
    /// A length for which the start of `written` may go to `destination`.
    fn valid_length(&mut self, destination: &Pointer, written: &[Byte]) -> Option<Length> {
        (0..6).find_map(|_| {
            let element = destination.pointee.columns()[0].element.stride();
            let unit = if self.chance(self.style.punned_percent) {
                self.pick(&[1, 1, 2, 4])
            } else {
                element
            };
            let (most, variable) = (written.len() as u32 / unit, self.chance(30));
            let units = match self.below(20) {
                0 => 0,
                1..8 => most,
                _ => self.rng.u32(most.min(1)..=most),
            };
            let units = if variable { units.min(VARIABLE_UNIT_LIMIT) } else { units };
            let valid =
                |count| self.memory.accepts(destination, &written[..(count * unit) as usize]);
            let shortest = if variable { 0 } else { units };
            (shortest..=units).rev().all(valid).then_some(Length { unit, units, variable })
        })
    }

    fn length_operand(&mut self, length: &Length) -> String {
        let width = self.pick(&[32, 64]);
        if !length.variable {
            return format!("i{width} {}", length.longest());
        }
        let units = self.index(length.units + 1);
        let bytes = value!(self, "mul nuw i32 {}, {}", units.name, length.unit);
        format!("i{width} {}", self.resize(&bytes, 32, width))
    }

    fn pointer_operand(&mut self, pointer: &Pointer) -> String {
        let mut attributes = String::new();
        if self.chance(85) {
            attributes += &format!("align {} ", self.claimed_align(pointer));
        }
        if self.chance(15) {
            attributes += &format!("noundef dereferenceable({}) ", self.memory.room(pointer));
        }
        format!("{} {attributes}{}", pointer.space, pointer.name)
    }

    fn call_memory_intrinsic(
        &mut self,
        name: &str,
        destination: &Pointer,
        second: &str,
        length: &Length,
    ) {
        let inline = name != "memmove" && !length.variable && self.chance(10);
        let suffix = if inline { ".inline" } else { "" };
        let volatile =
            self.dialect.exact_passes && self.memory.is_volatile(destination) && self.chance(10);
        let (first, length) = (self.pointer_operand(destination), self.length_operand(length));
        emit!(self, "call void @llvm.{name}{suffix}({first}, {second}, {length}, i1 {volatile})");
    }

    fn transfer(&mut self, destination: &Pointer, source: &Pointer, length: &Length) {
        let overlaps = destination.may_overlap(source, length.longest());
        let name = if overlaps || self.chance(15) { "memmove" } else { "memcpy" };
        let source = self.pointer_operand(source);
        self.call_memory_intrinsic(name, destination, &source, length);
    }

    pub fn emit_copy(&mut self, destination: &Pointer, source: &Pointer, bytes: u32) {
        self.transfer(destination, source, &Length::fixed(bytes));
    }

    pub fn emit_fill(&mut self, destination: &Pointer, byte: &str, bytes: u32) {
        self.call_memory_intrinsic(
            "memset",
            destination,
            &format!("i8 {byte}"),
            &Length::fixed(bytes),
        );
    }

    /// A pointer that is likely to have room for more than one element.
    fn roomy_pointer(&mut self) -> Pointer {
        let pointer = self.pointer();
        let back = self.rng.u32(..=pointer.room_below() / pointer.pointee.stride());
        match self.pick_recent(|scope| scope.allocas.iter().collect()) {
            Some(object) if self.chance(40) => {
                let base = self.memory.base(object);
                let pointee = base.pointee.members().first().map_or(&base.pointee, |m| m.1).clone();
                self.wander(&Pointer { pointee, ..base })
            }
            Some(object) if self.chance(25) => self.memory.base(object),
            _ => self.offset(&pointer, -((back * pointer.pointee.stride()) as i32)),
        }
    }

    pub fn copy(&mut self) {
        let near = self.roomy_pointer();
        let far = match self.below(10) {
            0..3 => self.wander(&near),
            3..7 => self.roomy_pointer(),
            _ => {
                let object = self.other_object();
                self.wander(&Pointer { pointee: Type::Int(32), ..self.memory.base(object) })
            }
        };
        let room = self.memory.room(&near).min(self.memory.room(&far));
        let mut directions = [(&near, &far), (&far, &near)];
        self.rng.shuffle(&mut directions);
        for (destination, source) in directions {
            if let Some(length) = self.valid_length(destination, &self.memory.read(source, room)) {
                return self.transfer(destination, source, &length);
            }
        }
    }

    pub fn fill(&mut self) {
        let destination = self.roomy_pointer();
        let zero = !destination.pointee.is_plain() || self.chance(30);
        let written = vec![
            if zero { Byte::Zero } else { Byte::Data };
            self.memory.room(&destination) as usize
        ];
        if let Some(length) = self.valid_length(&destination, &written) {
            let byte = if zero { "0".into() } else { self.make(&Type::Int(8)) };
            self.call_memory_intrinsic("memset", &destination, &format!("i8 {byte}"), &length);
        }
    }

    pub fn launder(&mut self) {
        let pointer = self.pointer();
        let verb = self.pick(&["launder", "strip"]);
        let name = value!(self, "call {} @llvm.{verb}.invariant.group({pointer})", pointer.space);
        self.adopt(Pointer { name, ..pointer });
    }

    /// Any answer is allowed that errs on the safe side, so only that is observed.
    pub fn object_size(&mut self) {
        let pointer = self.pointer();
        let (at_least, dynamic, width) = (self.rng.bool(), self.chance(25), self.pick(&[32, 64]));
        let size = value!(
            self,
            "call i{width} @llvm.objectsize({pointer}, i1 {at_least}, i1 true, i1 {dynamic})"
        );
        let most = self.memory.tails(&pointer).map(<[Byte]>::len).max().unwrap_or(0);
        let honest = match at_least {
            true => value!(self, "icmp ule i{width} {size}, {most}"),
            false => value!(self, "icmp uge i{width} {size}, {}", self.memory.room(&pointer)),
        };
        self.observe_flag(&honest);
    }

    pub fn assume(&mut self) {
        let pointer = self.pointer();
        let (align, room) = (self.memory.align(&pointer), self.memory.room(&pointer));
        match self.below(4) {
            0 => emit!(self, "call void @llvm.assume(i1 true) [\"align\"({pointer}, i64 {align})]"),
            1 => emit!(
                self,
                "call void @llvm.assume(i1 true) [\"dereferenceable\"({pointer}, i64 {room})]"
            ),
            2 => {
                let flat = self.cast(&pointer, Space::Flat);
                let present = value!(self, "icmp ne {flat}, null");
                emit!(self, "call void @llvm.assume(i1 {present})");
            }
            _ => {
                let marker = value!(self, "call ptr @llvm.invariant.start(i64 {room}, {pointer})");
                self.load_from(&pointer);
                emit!(self, "call void @llvm.invariant.end(ptr {marker}, i64 {room}, {pointer})");
            }
        }
        self.access(&pointer);
    }
}

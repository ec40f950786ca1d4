//! Address arithmetic: every way to get from an object to a pointer into it.

use super::builder::{Generator, Index};
use super::memory::{Pointer, Space};
use super::types::{Column, Type};

/// Bounds the cost of checking an access.
const PLACE_LIMIT: usize = 2048;

impl Generator {
    /// A pointer with at least one byte of room, most often into an alloca.
    pub fn pointer(&mut self) -> Pointer {
        let fresh = self.chance(60) && !self.body.scope.allocas.is_empty();
        let known = if fresh { None } else { self.pick_recent(|s| s.pointers.iter().collect()) };
        let pointer = match known {
            Some(pointer) if self.chance(60) => return pointer,
            Some(pointer) => return self.wander(&pointer),
            None => {
                let object = self.pick_recent(|scope| scope.allocas.iter().collect());
                let object = object.unwrap_or_else(|| self.other_object());
                self.member_pointer(object)
            }
        };
        if self.chance(self.style.punned_percent) { self.wander(&pointer) } else { pointer }
    }

    /// A pointer that can meet `first` in a phi or select.
    pub fn partner(&mut self, first: &Pointer) -> Pointer {
        let other = if self.chance(30) { self.wander(first) } else { self.pointer() };
        match first.space {
            space if space == other.space || space == Space::Flat => self.cast(&other, space),
            _ => self.wander(first),
        }
    }

    /// One typed GEP down the object's layout, with any mix of constant and variable indices.
    pub fn member_pointer(&mut self, object: usize) -> Pointer {
        let mut pointer = self.memory.base(object);
        let mut text = format!("{}, {pointer}, i32 0", pointer.pointee);
        let stop_percent = if self.chance(25) { 40 } else { 0 };
        loop {
            let outer = pointer.pointee.clone();
            match &outer {
                _ if self.chance(stop_percent) => break,
                Type::Array(count, element) if self.chance(75) => {
                    let index = self.index(*count);
                    text += &format!(", {}", self.typed_index(&index.name, index.bound));
                    let stride = element.stride();
                    pointer =
                        pointer.moved(String::new(), (0..index.bound).map(|i| (i * stride) as i32));
                    pointer.pointee = (**element).clone();
                }
                Type::Array(..) | Type::Struct { .. } => {
                    let members = outer.members();
                    let i = self.rng.usize(..members.len());
                    text += &format!(", i32 {i}");
                    pointer = pointer.moved(String::new(), [members[i].0 as i32].into_iter());
                    pointer.pointee = members[i].1.clone();
                }
                _ => break,
            }
        }
        Pointer { name: value!(self, "getelementptr {}{text}", self.gep_flags(true)), ..pointer }
    }

    /// Where a pointer to any element of the column may point. It has no name yet.
    pub fn column_places(&self, object: usize, column: &Column) -> Pointer {
        let offsets = column.offsets().into_iter().map(|offset| offset as i32);
        Pointer {
            pointee: column.element.clone(),
            ..self.memory.base(object).moved(String::new(), offsets)
        }
    }

    /// A pointer to some element of the column, with one GEP for each dimension.
    pub fn column_pointer(&mut self, object: usize, column: &Column) -> Pointer {
        let base = Pointer { pointee: column.element.clone(), ..self.memory.base(object) };
        let first = self.offset(&base, column.offset as i32);
        column.dimensions.iter().fold(first, |pointer, dimension| {
            let index = self.index(dimension.count);
            self.step(&pointer, &index, dimension.stride, 0)
        })
    }

    pub fn offset(&mut self, pointer: &Pointer, bytes: i32) -> Pointer {
        if bytes == 0 {
            return pointer.clone();
        }
        let (flags, width) = (self.gep_flags(bytes > 0), self.pick(&[16, 32, 32, 64]));
        let name = value!(self, "getelementptr {flags}i8, {pointer}, i{width} {bytes}");
        pointer.moved(name, [bytes].into_iter())
    }

    /// Moves by `(index + first) * stride` bytes.
    pub fn step(&mut self, pointer: &Pointer, index: &Index, stride: u32, first: i32) -> Pointer {
        let last = first + index.bound as i32 - 1;
        let reach = first.unsigned_abs().max(last.unsigned_abs()) + 1;
        let count = match first {
            0 => index.name.clone(),
            _ if self.chance(50) => value!(self, "sub nsw i32 {last}, {}", index.name),
            _ => value!(self, "add i32 {}, {first}", index.name),
        };
        let (unit, operand) = if stride > 1 && self.chance(30) {
            let flag = self.pick(&["", "nsw "]);
            let bytes = match stride.is_power_of_two() {
                true => value!(self, "shl {flag}i32 {count}, {}", stride.ilog2()),
                false => value!(self, "mul {flag}i32 {count}, {stride}"),
            };
            ("i8".into(), self.typed_index(&bytes, reach * stride))
        } else if stride == pointer.pointee.stride() {
            (pointer.pointee.to_string(), self.typed_index(&count, reach))
        } else {
            (format!("[{stride} x i8]"), self.typed_index(&count, reach))
        };
        let name = value!(
            self,
            "getelementptr {}{unit}, {pointer}, {operand}",
            self.gep_flags(first >= 0)
        );
        pointer.moved(name, (first..=last).map(|i| i * stride as i32))
    }

    /// A signed `i32` of magnitude below `reach`, as a GEP operand of any width that holds it.
    fn typed_index(&mut self, name: &str, reach: u32) -> String {
        match self.below(10) {
            0 if reach <= 128 => format!("i8 {}", self.resize(name, 32, 8)),
            1 => format!("i16 {}", self.resize(name, 32, 16)),
            2 | 3 => format!("i64 {}", value!(self, "sext i32 {name} to i64")),
            _ => format!("i32 {name}"),
        }
    }

    fn gep_flags(&mut self, forwards: bool) -> &'static str {
        let flags = ["", "inbounds ", "inbounds ", "nusw ", "inbounds nuw ", "nuw "];
        self.pick(&flags[..if forwards { 6 } else { 4 }])
    }

    /// Moves up or down within the object, by a constant or a variable amount.
    pub fn wander(&mut self, pointer: &Pointer) -> Pointer {
        let room = self.memory.room(pointer);
        let (stride, keep) = if self.chance(self.style.punned_percent) {
            (self.pick(&[1, 1, 2, 3, 4, 4, 6, 8, 12]), self.pick(&[1, 4, 8]))
        } else {
            (pointer.pointee.stride(), pointer.pointee.size())
        };
        let lowest = -((pointer.room_below() / stride) as i32);
        let highest = (room.saturating_sub(keep) / stride) as i32;
        let first = self.rng.i32(lowest..=highest);
        let count = (highest - first + 1) as u32;
        if count == 1 || count as usize * pointer.places.len() > PLACE_LIMIT || self.chance(35) {
            return self.offset(pointer, first * stride as i32);
        }
        let index = self.index(count);
        self.step(pointer, &index, stride, first)
    }

    /// Casts to flat, or back to the space of every object that the pointer may be in.
    pub fn cast(&mut self, pointer: &Pointer, space: Space) -> Pointer {
        if pointer.space == space {
            return pointer.clone();
        }
        Pointer {
            name: value!(self, "addrspacecast {pointer} to {space}"),
            space,
            ..pointer.clone()
        }
    }
}

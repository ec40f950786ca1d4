//! Random types for objects and for accesses.

use std::rc::Rc;

use super::builder::Generator;
use super::memory::{CAST_NULL, Space};
use super::types::{Cell, Content, Type};

impl Generator {
    /// The layout of a new object. Most are small, to keep a campaign quick.
    pub fn layout(&mut self) -> Type {
        let size = match self.below(100) {
            0..72 => self.rng.u32(8..=64),
            72..94 => self.rng.u32(65..=256),
            _ => self.rng.u32(257..=1040),
        };
        match self.below(20) {
            0 => self.field(),
            1..=3 => self.structure(size, 1),
            _ => self.array(size, 2),
        }
    }

    fn array(&mut self, size: u32, depth: u32) -> Type {
        let element = match self.below(10) {
            0 | 1 if depth > 0 => self.structure(size / 4, depth - 1),
            2 if depth > 0 => self.array(size / 3, depth - 1),
            // A row whose columns are only ever indexed by constants.
            3 if depth > 0 => {
                Type::Struct { fields: vec![self.field(); self.rng.usize(2..=4)], packed: false }
            }
            _ => self.field(),
        };
        let count = (size / element.stride()).max(2);
        Type::array(if self.chance(40) { 1 << count.ilog2() } else { count }, element)
    }

    fn structure(&mut self, size: u32, depth: u32) -> Type {
        let count = self.rng.u32(2..=4);
        let member = |_| if self.chance(40) { self.array(size / 2, depth) } else { self.field() };
        Type::Struct { fields: (0..count).map(member).collect(), packed: self.chance(15) }
    }

    fn field(&mut self) -> Type {
        if !self.chance(self.style.cell_percent) {
            return if self.chance(15) { self.plain_vector() } else { self.scalar() };
        }
        let content = match self.below(6) {
            0 => Content::Odd { bits: self.odd_width() },
            1 | 2 => {
                Content::Link { bits: self.pick(&[8, 16, 32, 32, 64]), bound: self.rng.u32(2..=8) }
            }
            _ => self.pointer_content(),
        };
        let in_vector = matches!(content, Content::Pointer { .. }) && self.chance(25);
        self.serial += 1;
        let cell = Type::Cell(Rc::new(Cell { id: self.serial as u16, content }));
        if in_vector { Type::vector(2, cell) } else { cell }
    }

    pub fn odd_width(&mut self) -> u32 {
        self.pick(&[1, 1, 4, 7, 9, 17, 31, 33, 65])
    }

    /// Pointers to objects that are live already, and so outlive the one that holds them.
    fn pointer_content(&mut self) -> Content {
        let scope = &self.body.scope;
        let private = !scope.allocas.is_empty() && self.rng.bool();
        let objects = if private { scope.allocas.clone() } else { vec![self.other_object()] };
        let home = self.memory.objects[objects[0]].space;
        let mut columns = Vec::new();
        for _ in 0..self.rng.u32(1..=2) {
            let object = self.pick(&objects);
            let choices = self.memory.objects[object].view.columns();
            columns.push((object, self.pick(&choices)));
        }
        let space = if self.chance(25) { Space::Flat } else { home };
        let null = match space {
            // Address 0 of LDS is a real one.
            Space::Lds => None,
            Space::Private if self.dialect.can_be_emulated => self.pick(&[None, Some(CAST_NULL)]),
            Space::Private => self.pick(&[None, None, Some("null"), Some(CAST_NULL)]),
            _ => self.pick(&[None, Some("null")]),
        };
        Content::Pointer { space, columns, null }
    }

    fn scalar(&mut self) -> Type {
        match self.below(40) {
            0..12 => Type::Int(32),
            12..18 => Type::Int(8),
            18..22 => Type::Int(16),
            22..26 => Type::Int(64),
            26..31 => Type::Float("float", 32),
            31..34 => Type::Float("half", 16),
            34 => Type::Float("bfloat", 16),
            35..37 => Type::Float("double", 64),
            _ => Type::Int(self.pick(&[24, 40, 48, 96, 128])),
        }
    }

    fn plain_vector(&mut self) -> Type {
        let mut element = self.scalar();
        // LLVM's constant folder miscomputes bitcasts of vectors with other elements.
        if !self.dialect.exact_passes && !element.bits().is_power_of_two() {
            element = Type::Int(32);
        }
        let counts: &[u32] =
            if element.bits() > 32 { &[1, 2, 3] } else { &[1, 2, 2, 3, 4, 4, 5, 8] };
        Type::vector(self.pick(counts), element)
    }

    /// A type of at most `room` bytes that owes nothing to the object's layout.
    pub fn punned_type(&mut self, room: u32) -> Type {
        for _ in 0..4 {
            let ty = match self.below(20) {
                0..11 => self.scalar(),
                11..15 => self.plain_vector(),
                15 => Type::vector(self.pick(&[8, 16, 32]), Type::Int(self.pick(&[1, 4]))),
                16 => Type::Int(8 * self.rng.u32(1..=room.min(32))),
                17 => Type::array(self.rng.u32(1..=4), self.scalar()),
                18 => Type::vector((room / 4).clamp(1, 32), Type::Int(32)),
                _ => Type::Struct {
                    fields: vec![self.scalar(), self.scalar()],
                    packed: self.rng.bool(),
                },
            };
            if ty.size() <= room {
                return ty;
            }
        }
        Type::Int(8)
    }
}

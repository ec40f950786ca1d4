//! The model that keeps kernels free of undefined behaviour.
//!
//! Every byte of every object has a kind that holds from the object's initialisation to its end,
//! and every pointer lists all the places where it may point. An access is emitted only if it is
//! right for each of them, so control flow needs no analysis.

use std::fmt;

use super::types::{Column, Type};

/// Prints as the pointer type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Flat = 0,
    Global = 1,
    Lds = 3,
    Constant = 4,
    Private = 5,
}

impl Space {
    pub fn pointer_bits(self) -> u32 {
        if matches!(self, Self::Lds | Self::Private) { 32 } else { 64 }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat => f.write_str("ptr"),
            _ => write!(f, "ptr addrspace({})", *self as u32),
        }
    }
}

/// Clang's private null, which is -1. The literal `null` is address 0.
pub const CAST_NULL: &str = "addrspacecast (ptr null to ptr addrspace(5))";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    /// What a zeroing memset writes. No object has this kind.
    Zero,
    /// Defined, and so may reach the output.
    Data,
    /// Perhaps undef, but never poison: it does not spoil the other bytes of a load.
    Undef,
    /// Anything, poison included.
    Junk,
    Cell {
        id: u16,
        at: u8,
        zero_is_valid: bool,
    },
}

impl Byte {
    /// What is known of a byte that is one or the other.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Data | Self::Undef, Self::Data | Self::Undef) => Self::Undef,
            _ => Self::Junk,
        }
    }

    fn accepts(self, written: Self) -> bool {
        match (self, written) {
            (Self::Junk, _) | (Self::Data | Self::Undef, Self::Data | Self::Zero) => true,
            (Self::Cell { zero_is_valid, .. }, Self::Zero) => zero_is_valid,
            _ => self == written,
        }
    }
}

pub struct Object {
    pub name: String,
    pub space: Space,
    pub align: u32,
    /// The layout that typed accesses follow. The alloca may declare another, as a union does.
    pub view: Type,
    pub bytes: Vec<Byte>,
    /// The parts that are initialised.
    pub columns: Vec<Column>,
    pub writable: bool,
    pub volatile: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub object: usize,
    pub offset: u32,
}

/// Prints as a typed operand.
#[derive(Clone)]
pub struct Pointer {
    pub name: String,
    pub space: Space,
    /// Never empty, and each inside its object.
    pub places: Vec<Place>,
    /// The type most likely to be there: a hint, checked like any other.
    pub pointee: Type,
}

impl Pointer {
    /// This pointer after a move by any one of `distances`.
    pub fn moved(&self, name: String, distances: impl Iterator<Item = i32>) -> Self {
        let shift = |by| {
            let shifted = move |p: &Place| Place { offset: p.offset.wrapping_add_signed(by), ..*p };
            self.places.iter().map(shifted)
        };
        let places = distinct(distances.flat_map(shift).collect());
        Self { name, places, ..self.clone() }
    }

    /// A pointer that is any one of `choices`.
    pub fn merged(name: String, choices: &[Self]) -> Self {
        let places = distinct(choices.iter().flat_map(|c| c.places.iter().copied()).collect());
        Self { name, places, ..choices[0].clone() }
    }

    /// The object, if there can be only one.
    pub fn sole_object(&self) -> Option<usize> {
        let first = self.places[0].object;
        self.places.iter().all(|place| place.object == first).then_some(first)
    }

    /// The fewest bytes between the start of its object and the pointer.
    pub fn room_below(&self) -> u32 {
        self.places.iter().map(|place| place.offset).min().unwrap_or(0)
    }

    pub fn may_overlap(&self, other: &Self, length: u32) -> bool {
        let near =
            |a: &Place, b: &Place| a.object == b.object && a.offset.abs_diff(b.offset) < length;
        self.places.iter().any(|a| other.places.iter().any(|b| near(a, b)))
    }
}

fn distinct(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_unstable();
    places.dedup();
    places
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.space, self.name)
    }
}

#[derive(Default)]
pub struct Memory {
    pub objects: Vec<Object>,
}

impl Memory {
    pub fn base(&self, object: usize) -> Pointer {
        let Object { name, space, view, .. } = &self.objects[object];
        let places = vec![Place { object, offset: 0 }];
        Pointer { name: name.clone(), space: *space, places, pointee: view.clone() }
    }

    /// For each place, the bytes from there to the end of its object.
    pub fn tails(&self, pointer: &Pointer) -> impl Iterator<Item = &[Byte]> {
        pointer.places.iter().map(|p| &self.objects[p.object].bytes[p.offset as usize..])
    }

    /// The longest access that is in bounds.
    pub fn room(&self, pointer: &Pointer) -> u32 {
        self.tails(pointer).map(|tail| tail.len() as u32).min().unwrap_or(0)
    }

    pub fn align(&self, pointer: &Pointer) -> u32 {
        let bits =
            pointer.places.iter().fold(0, |all, p| all | p.offset | self.objects[p.object].align);
        1 << bits.trailing_zeros()
    }

    pub fn is_volatile(&self, pointer: &Pointer) -> bool {
        pointer.places.iter().any(|place| self.objects[place.object].volatile)
    }

    /// What a read of `length` bytes gives. They must be in bounds.
    pub fn read(&self, pointer: &Pointer, length: u32) -> Vec<Byte> {
        let mut tails = self.tails(pointer);
        let mut known = tails.next().map_or(Vec::new(), |tail| tail[..length as usize].to_vec());
        for tail in tails {
            known.iter_mut().zip(tail).for_each(|(known, &byte)| *known = known.join(byte));
        }
        known
    }

    /// Whether a write of `written` is in bounds and keeps every byte's kind true.
    pub fn accepts(&self, pointer: &Pointer, written: &[Byte]) -> bool {
        let inside_cell = |byte: Option<&Byte>| matches!(byte, Some(Byte::Cell { at: 1.., .. }));
        let fits = |tail: &[Byte]| {
            tail.len() >= written.len()
                && !inside_cell(tail.first())
                && !inside_cell(tail.get(written.len()))
                && tail.iter().zip(written).all(|(kind, &byte)| kind.accepts(byte))
        };
        pointer.places.iter().all(|place| self.objects[place.object].writable)
            && self.tails(pointer).all(fits)
    }
}

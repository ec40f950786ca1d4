//! Decodes loads, stores and atomics.

use super::function::{Function, three, two};
use super::syntax::{Place, Statement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Scratch,
    /// Each lane's address says which of the others it is in.
    Flat,
}

pub struct ScalarLoad {
    pub destination: Place,
    pub base: Place,
    pub offset: Place,
    pub immediate: i64,
}

pub struct Access {
    pub space: Space,
    /// A lane's address is the sum of these two and a part's offset.
    pub vector_address: Place,
    pub scalar_address: Place,
    /// LDS instructions can have two.
    pub parts: Vec<Part>,
    pub format: Format,
    pub kind: Kind,
}

pub struct Part {
    pub offset: i64,
    pub data: Place,
}

#[derive(Clone, Copy)]
pub struct Format {
    pub bytes: usize,
    pub is_signed: bool,
    /// It moves one half of a register, which starts at this bit.
    pub half: Option<u32>,
}

pub enum Kind {
    Load,
    Store,
    /// The function takes the old value, the data and what is `compared`.
    Atomic {
        function: Function,
        compared: Place,
        result: Place,
    },
}

/// These steer only the caches.
const CACHE_POLICIES: [&str; 6] = ["glc", "slc", "dlc", "sc0", "sc1", "nt"];

fn drop_cache_policy(statement: &mut Statement) {
    statement.modifiers.retain(|word| !CACHE_POLICIES.contains(word));
}

pub fn decode_scalar(statement: &mut Statement) -> Option<ScalarLoad> {
    drop_cache_policy(statement);
    let [destination, base, offset] = statement.places()[..] else { return None };
    let (offset, immediate) = match offset {
        Place::Constant(immediate) => (Place::Null, immediate as i64),
        _ => (offset, statement.take_number("offset").unwrap_or(0)),
    };
    Some(ScalarLoad { destination, base, offset, immediate })
}

pub fn decode(statement: &mut Statement) -> Option<Access> {
    drop_cache_policy(statement);
    let (space, name) = statement.opcode.split_once('_')?;
    let space = match space {
        "ds" => return decode_lds(name, statement),
        "global" => Space::Global,
        "scratch" => Space::Scratch,
        "flat" => Space::Flat,
        _ => return None,
    };
    let mut places = statement.places();
    let scalar_address = if space == Space::Flat { Place::Null } else { places.pop()? };
    let (verb, rest) = name.split_once('_')?;
    let (kind, format, vector_address, data) = match (verb, &places[..]) {
        ("load", &[data, address]) => (Kind::Load, format(rest)?, address, data),
        ("store", &[address, data]) => (Kind::Store, format(rest)?, address, data),
        ("atomic", &[ref result @ .., address, data]) => {
            let (function, format) = atomic(rest)?;
            let dwords = format.bytes / 4;
            let compared =
                if data.dwords() > dwords { data.part(dwords, dwords) } else { Place::Null };
            let result = result.first().copied().unwrap_or(Place::Null);
            (Kind::Atomic { function, compared, result }, format, address, data.part(0, dwords))
        }
        _ => return None,
    };
    let parts = vec![Part { offset: statement.take_number("offset").unwrap_or(0), data }];
    Some(Access { space, vector_address, scalar_address, parts, format, kind })
}

fn decode_lds(name: &str, statement: &mut Statement) -> Option<Access> {
    let name = name.replace("_2addr", "2").replace("_stride64", "st64");
    let (verb, rest) = name.split_once('_')?;
    let (verb, stride) = match verb.split_once('2') {
        Some((verb, stride)) => (verb, Some(if stride == "st64" { 64 } else { 1 })),
        None => (verb, None),
    };
    let (kind, format, vector_address, data) = match (verb, &statement.places()[..]) {
        ("read" | "load", &[data, address]) => {
            let half = data.dwords() / 2;
            let data = match stride {
                Some(_) => vec![data.part(0, half), data.part(half, half)],
                None => vec![data],
            };
            (Kind::Load, format(rest)?, address, data)
        }
        ("write" | "store", &[address, ref data @ ..]) => {
            (Kind::Store, format(rest)?, address, data.to_vec())
        }
        (_, places) => {
            let (function, format) = atomic(&name.replace("_rtn", ""))?;
            let (result, places) = match name.contains("_rtn") {
                true => (*places.first()?, &places[1..]),
                false => (Place::Null, places),
            };
            let (address, data, compared) = match (verb, places) {
                ("cmpst", &[address, compared, data])
                | ("cmpstore", &[address, data, compared]) => (address, data, compared),
                (_, &[address, data]) => (address, data, Place::Null),
                _ => return None,
            };
            (Kind::Atomic { function, compared, result }, format, address, vec![data])
        }
    };
    let (names, scale) = match stride {
        Some(stride) => (&["offset0", "offset1"][..], stride * format.bytes as i64),
        None => (&["offset"][..], 1),
    };
    let offsets = names.iter().map(|name| statement.take_number(name).unwrap_or(0) * scale);
    let parts = offsets.zip(data).map(|(offset, data)| Part { offset, data }).collect();
    let (space, scalar_address) = (Space::Lds, Place::Null);
    Some(Access { space, vector_address, scalar_address, parts, format, kind })
}

/// The words after an opcode's verb, in either manual's order.
fn format(words: &str) -> Option<Format> {
    let (mut size, mut half) = (None, None);
    for word in words.split('_') {
        match word {
            "d16" => half = Some(0),
            "hi" => half = Some(16),
            "byte" | "ubyte" | "b8" | "u8" => size = Some((1, false)),
            "sbyte" | "i8" => size = Some((1, true)),
            "short" | "ushort" | "b16" | "u16" => size = Some((2, false)),
            "sshort" | "i16" => size = Some((2, true)),
            "dword" | "b32" => size = Some((4, false)),
            "dwordx2" | "b64" => size = Some((8, false)),
            "dwordx3" | "b96" => size = Some((12, false)),
            "dwordx4" | "b128" => size = Some((16, false)),
            _ => return None,
        }
    }
    size.map(|(bytes, is_signed)| Format { bytes, is_signed, half })
}

fn atomic(name: &str) -> Option<(Function, Format)> {
    let (verb, ty) = name.split_once('_').unwrap_or((name, "b32"));
    let bytes = if matches!(ty, "x2" | "b64" | "u64" | "i64") { 8 } else { 4 };
    let is_signed = verb.starts_with("sm") || ty.starts_with('i');
    // Flipping the sign bit makes a signed order of an unsigned one.
    let flip = u64::from(is_signed) << (8 * bytes - 1);
    let function = match verb {
        "add" if ty == "f32" => two(|old: f32, data: f32| old + data),
        _ if ty.starts_with('f') => return None,
        "add" => two(u64::wrapping_add),
        "sub" => two(u64::wrapping_sub),
        "and" => two(|old: u64, data: u64| old & data),
        "or" => two(|old: u64, data: u64| old | data),
        "xor" => two(|old: u64, data: u64| old ^ data),
        "min" | "smin" | "umin" => two(move |a: u64, b: u64| (a ^ flip).min(b ^ flip) ^ flip),
        "max" | "smax" | "umax" => two(move |a: u64, b: u64| (a ^ flip).max(b ^ flip) ^ flip),
        "swap" | "wrxchg" | "storexchg" => two(|_: u64, data: u64| data),
        "cmpswap" | "cmpst" | "cmpstore" => {
            three(|old: u64, data: u64, compared: u64| if old == compared { data } else { old })
        }
        _ => return None,
    };
    Some((function, Format { bytes, is_signed: false, half: None }))
}

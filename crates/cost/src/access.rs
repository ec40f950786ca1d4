//! Decodes loads, stores and atomics.

use crate::listing::Instruction;
use crate::operand::{Kind, Operand, Place, Type};
use crate::scratch::Scratch;

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Lds,
    Global,
    Scratch,
    /// The address says which of the others it is in.
    Flat,
}

pub struct Access {
    pub space: Space,
    pub writes: bool,
    pub returns: bool,
    /// A lane's address is the sum of these two and a part's offset.
    pub vector_address: Operand,
    pub scalar_address: Operand,
    /// LDS instructions can have two. One without a register is timed, and moves nothing.
    pub parts: Vec<(i64, Operand)>,
    /// Of each part.
    pub bytes: usize,
    /// A narrow load fills only half of its register.
    pub keeps_rest: bool,
    pub is_spill: bool,
    /// The scalar address counts the bytes of all lanes.
    pub is_swizzled: bool,
}

impl Access {
    pub fn decode(instruction: &Instruction, scratch: &Scratch) -> Option<Access> {
        let (family, name) = instruction.mnemonic.split_once('_')?;
        let space = match family {
            _ if scratch.is_reached_by(instruction) => Space::Scratch,
            "ds" => Space::Lds,
            "flat" => Space::Flat,
            "global" | "buffer" | "tbuffer" | "image" => Space::Global,
            _ => return None,
        };
        // An image's address may be a list, of which the first register stands for all.
        let listed = instruction.operands().map(|text| text.trim_start_matches('['));
        let operands: Vec<Operand> = listed.map(Operand::plain).collect();
        let operand = |at: usize| operands.get(at).copied().unwrap_or(Operand::ZERO);
        let is_buffer = !matches!(family, "ds" | "flat" | "global" | "scratch");
        let verb = |verbs: &[&str]| verbs.iter().any(|verb| name.starts_with(verb));
        let stores = verb(&["store", "write"]);
        let loads = verb(&["load", "read"]) || family == "image" && !stores && !verb(&["atomic"]);
        if !loads && !stores && !matches!(operand(0).place, Place::Vector(_)) {
            return None;
        }
        let returns = match family {
            _ if loads || stores => loads,
            "ds" => name.contains("_rtn"),
            _ => operands.len() == if family == "flat" { 3 } else { 4 },
        };
        let (address, data) = if returns || is_buffer { (1, 0) } else { (0, 1) };
        let (bytes, is_signed) = width(name).unwrap_or((4 * operand(data).dwords, false));
        let is_half = name.contains("d16");
        let field = |data: Operand| Operand {
            ty: Type { kind: if is_signed { Kind::Signed } else { Kind::Unsigned }, ..data.ty },
            shift: if name.contains("_hi") { 16 } else { data.shift },
            // An atomic gives the old value, and leaves memory as it was.
            ..if returns || stores { data } else { Operand::ZERO }
        };
        let offset = |name| instruction.modifier(name).unwrap_or(0);
        let parts = match family == "ds" && (name.contains("2addr") || verb(&["read2", "write2"])) {
            true => {
                let unit = bytes as i64
                    * if name.contains("t64") || name.contains("stride64") { 64 } else { 1 };
                let second = if loads { operand(0).dword(bytes / 4) } else { operand(2) };
                vec![(offset("offset0") * unit, operand(data)), (offset("offset1") * unit, second)]
            }
            false => vec![(offset("offset"), field(operand(data)))],
        };
        let has_scalar = !matches!(family, "ds" | "flat" | "image");
        let scalar = operands.last().filter(|_| has_scalar).copied().unwrap_or(Operand::ZERO);
        Some(Access {
            space,
            writes: !loads,
            returns,
            vector_address: match family == "image" && !name.starts_with("bvh64") {
                true => operand(address).dword(0),
                false => operand(address),
            },
            scalar_address: scalar,
            parts,
            bytes: bytes.min(16),
            keeps_rest: is_half,
            is_spill: instruction.is_spill,
            is_swizzled: is_buffer && space == Space::Scratch && scalar.register().is_some(),
        })
    }
}

/// The bytes that a mnemonic names, and whether they are signed.
pub fn width(name: &str) -> Option<(usize, bool)> {
    name.split('_').find_map(|word| match word {
        "byte" | "ubyte" | "sbyte" => Some((1, word == "sbyte")),
        "short" | "ushort" | "sshort" => Some((2, word == "sshort")),
        _ => Type::parse(word)
            .filter(|ty| ty.bits >= 8)
            .map(|ty| (ty.bits as usize / 8, ty.kind == Kind::Signed)),
    })
}

//! Turns instructions into the few steps that loop counters, branches and call targets are made of.
//!
//! Any other instruction only makes its results unknown.

use std::collections::HashMap;
use std::ops::Range;

use crate::expression::integer;
use crate::listing::{Block, IMPLICIT_DEF, Instruction, split_unquoted};

/// One dword of state. SGPRs keep their numbers.
pub type Register = u32;

pub const VCC: Register = 128;
pub const EXEC: Register = 130;
const SCC: Register = 132;
/// Holds the old mask while a `saveexec` computes the new one.
const SAVED_EXEC: Register = 134;
/// For each SGPR that holds the lanes which a join brings back: the lanes that are active after it.
const REJOINED: Register = 256;
pub const VGPRS: Register = 1024;
pub const AGPRS: Register = 2048;
/// Single lanes of VGPRs, where SGPRs are spilled.
const LANES: Register = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<'a> {
    Registers {
        first: Register,
        count: u32,
    },
    Literal(i64),
    /// The address of a symbol, as printed.
    Symbol(&'a str),
    Undefined,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Move,
    /// Reads a symbol's address from the global offset table.
    LoadAddress,
    /// Reads an input, which the source names by its offset.
    Load,
    And,
    AndNot,
    Or,
    OrNot,
    Xor,
    /// A third source is the carry.
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftLeftAdd,
    /// A function of dwords that sets no flag that we follow.
    Other(Function),
    /// Whether a bit of the first source has this value.
    BitTest(bool),
    /// True when the order of the sources is one of those allowed: less, equal, greater.
    Compare {
        allowed: [bool; 3],
        signed: bool,
        wide: bool,
    },
    /// The first source if the third is set, else the second.
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    MultiplyHigh {
        signed: bool,
    },
    MultiplyAdd,
    AddThree,
    Minimum {
        signed: bool,
    },
    Maximum {
        signed: bool,
    },
    ShiftRightSigned,
    /// The offset and the width are two sources, or the halves of one.
    Field,
    Not,
}

#[derive(Clone, Debug)]
pub struct Assignment<'a> {
    pub operation: Operation,
    pub result: Operand<'a>,
    /// Receives the carry, or whether the result is not zero.
    pub flag: Operand<'a>,
    pub sources: Vec<Operand<'a>>,
    /// Whether only active lanes take part.
    pub per_lane: bool,
}

#[derive(Clone, Debug)]
pub enum Step<'a> {
    Assign(Assignment<'a>),
    /// Taken if the register's being non-zero equals the flag; always, without a condition.
    Branch {
        condition: Option<(Register, bool)>,
        target: usize,
    },
    Call(Operand<'a>),
}

impl<'a> Operand<'a> {
    pub fn parse(text: &'a str) -> Self {
        if let Some(number) = integer(text) {
            return Self::Literal(number);
        } else if let (symbol, Some(_relocation)) = split_unquoted(text, '@') {
            return Self::Symbol(symbol);
        }
        let named = match text {
            "vcc" => Some((VCC, 2)),
            "vcc_lo" => Some((VCC, 1)),
            "vcc_hi" => Some((VCC + 1, 1)),
            "exec" => Some((EXEC, 2)),
            "exec_lo" => Some((EXEC, 1)),
            _ => numbered(text),
        };
        named.map_or(Self::Unknown, |(first, count)| Self::Registers { first, count })
    }

    pub fn registers(self) -> Range<Register> {
        match self {
            Self::Registers { first, count } => first..first + count,
            _ => 0..0,
        }
    }

    fn one(first: Register) -> Self {
        Self::Registers { first, count: 1 }
    }
}

fn numbered(text: &str) -> Option<(Register, u32)> {
    let (file, numbers) = text.split_at_checked(1)?;
    let base = [("s", 0), ("v", VGPRS), ("a", AGPRS)].iter().find(|entry| entry.0 == file)?.1;
    let (first, last) =
        numbers.trim_matches(['[', ']']).split_once(':').unwrap_or((numbers, numbers));
    let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
    Some((base + u32::from(first), u32::from(last.checked_sub(first)?) + 1))
}

/// The steps of a block. Branch targets are positions in `labels`; `next` follows in the text.
pub fn block<'a>(
    block: &Block<'a>,
    labels: &HashMap<&str, usize>,
    next: Option<usize>,
) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let mut far_target = None;
    let mut indexing = false;
    let jump = |target| Step::Branch { condition: None, target };
    for instruction in &block.instructions {
        let label = || labels.get(instruction.rest).copied();
        let operand = |at| instruction.operands().nth(at).map_or(Operand::Unknown, Operand::parse);
        // A far branch adds `(.LBB0_3-.Lpost_getpc0)` to the program counter.
        if let Some(at) = instruction.rest.find(".LBB") {
            let label = instruction.rest[at..].split_once('-').and_then(|(to, _)| labels.get(to));
            far_target = label.copied().or(far_target);
        }
        match instruction.mnemonic {
            "s_endpgm" => return steps,
            "s_branch" => {
                steps.extend(label().map(jump));
                return steps;
            }
            "s_setpc_b64" | "s_set_pc_i64" | "s_add_pc_i64" => {
                let tail_call = (instruction.rest != "s[30:31]").then(|| Step::Call(operand(0)));
                steps.extend(far_target.map(jump).or(tail_call));
                return steps;
            }
            "s_swappc_b64" | "s_swap_pc_i64" => {
                steps.push(Step::Call(operand(1)));
                // Whatever else the caller reads afterwards, the callee has left alone.
                steps.push(copy(Operand::Registers { first: VGPRS, count: 4 }, Operand::Unknown));
            }
            "s_set_gpr_idx_on" => indexing = true,
            "s_set_gpr_idx_off" => indexing = false,
            _ if indexing => forget_results(instruction, &mut steps),
            IMPLICIT_DEF => steps.extend(undefined(instruction.rest)),
            mnemonic => match mnemonic.strip_prefix("s_cbranch_") {
                Some(test) => steps.extend(label().map(|target| conditional(test, target))),
                None => compute(instruction, &mut steps),
            },
        }
    }
    steps.extend(next.map(jump));
    steps
}

fn conditional<'a>(test: &str, target: usize) -> Step<'a> {
    let register =
        [("scc", SCC), ("vcc", VCC), ("exec", EXEC)].into_iter().find(|r| test.starts_with(r.0));
    let when_set = test.ends_with("nz") || test.ends_with('1');
    Step::Branch { condition: Some((register.map_or(Register::MAX, |r| r.1), when_set)), target }
}

fn assign<'a>(
    operation: Operation,
    result: Operand<'a>,
    sources: Vec<Operand<'a>>,
) -> Assignment<'a> {
    Assignment { operation, result, flag: Operand::Unknown, sources, per_lane: false }
}

fn copy<'a>(result: Operand<'a>, source: Operand<'a>) -> Step<'a> {
    Step::Assign(assign(Operation::Move, result, vec![source]))
}

/// Reads `$sgpr4_sgpr5`.
fn undefined<'a>(names: &str) -> impl Iterator<Item = Step<'a>> {
    names.trim_start_matches('$').split('_').filter_map(|name| {
        let (first, _) = numbered(&name.replace("gpr", ""))?;
        let all = assign(Operation::Move, Operand::one(first), vec![Operand::Undefined]);
        // The lanes that take the other way of a branch still have their values.
        Some(Step::Assign(Assignment { per_lane: first >= VGPRS, ..all }))
    })
}

fn compute<'a>(instruction: &Instruction<'a>, steps: &mut Vec<Step<'a>>) {
    if instruction.is_any(&["v_dual_"])
        && let Some((rest, second)) = instruction.rest.split_once(" :: ")
    {
        // The halves read before either writes, so one that reads the other's result goes first.
        let mut halves = [Instruction { rest, ..*instruction }, Instruction::parse(second)];
        if halves[1].operands().any(|source| Some(source) == halves[0].operands().next()) {
            halves.reverse();
        }
        return halves.iter().for_each(|half| compute(half, steps));
    }
    let operands: Vec<Operand> = instruction.operands().map(Operand::parse).collect();
    let words: Vec<&str> = (instruction.mnemonic.split('_'))
        .filter(|word| !["dual", "e32", "e64", "nc", "co"].contains(word))
        .collect();
    let decoded = match words[..] {
        ["s", "load", "b64" | "dwordx2"] if operands.get(2) == Some(&Operand::Literal(0)) => {
            Some(vec![assign(Operation::LoadAddress, operands[0], vec![operands[1]])])
        }
        ["s" | "global", "load", kind] if kind.starts_with("dword") || kind.starts_with('b') => {
            Some(load(instruction, &operands))
        }
        ["s", ref name @ .., "saveexec", _] => save_exec(name, &operands),
        ["s", ref name @ ..] => {
            scalar(name, &operands, writes_scc(instruction)).map(|one| vec![one])
        }
        ["v", ref name @ ..] => {
            vector(name, &operands, has_carry(instruction)).map(|one| vec![one])
        }
        _ => None,
    };
    steps.extend(note_join(&words, &operands).map(Step::Assign));
    match decoded {
        Some(assignments) => steps.extend(assignments.into_iter().map(Step::Assign)),
        None => forget_results(instruction, steps),
    }
}

/// One assignment for each dword, unless it is the address of a symbol.
fn load<'a>(instruction: &Instruction<'a>, operands: &[Operand<'a>]) -> Vec<Assignment<'a>> {
    let (result, per_lane) = (operands[0], instruction.is_any(&["global_"]));
    let offset = match operands.last() {
        Some(&symbol @ Operand::Symbol(_)) => {
            return vec![assign(Operation::Move, result, vec![symbol])];
        }
        Some(&Operand::Literal(offset)) => offset,
        _ => instruction.modifier("offset").unwrap_or(0),
    };
    let dword = |(at, register): (i64, Register)| Assignment {
        per_lane,
        ..assign(Operation::Load, Operand::one(register), vec![Operand::Literal(offset + 4 * at)])
    };
    (0..).zip(result.registers()).map(dword).collect()
}

fn forget_results<'a>(instruction: &Instruction<'a>, steps: &mut Vec<Step<'a>>) {
    let has = |words: &[&str]| words.iter().any(|word| instruction.mnemonic.contains(word));
    let results = if has(&["_store", "s_cmp", "s_bitcmp", "v_cmpx", "s_set"]) {
        0
    } else if instruction.is_any(&["ds_"]) {
        has(&["_read", "_load", "_rtn", "permute", "swizzle"]).into()
    } else {
        1 + usize::from(has_carry(instruction) || has(&["v_swap", "64_u32", "64_i32", "div_scale"]))
    };
    // Writing half of a register, `v1.l`, changes the whole.
    let written = instruction.operands().take(results).filter_map(|text| text.split('.').next());
    let scc = writes_scc(instruction).then(|| Operand::one(SCC));
    let exec = has(&["v_cmpx", "saveexec"]).then(|| Operand::parse("exec"));
    steps.extend(
        written.map(Operand::parse).chain(scc).chain(exec).map(|r| copy(r, Operand::Unknown)),
    );
}

fn has_carry(instruction: &Instruction) -> bool {
    instruction.is_any(&["v_"]) && instruction.mnemonic.contains("_co_")
}

fn writes_scc(instruction: &Instruction) -> bool {
    const WRITERS: [&str; 18] = [
        "s_add", "s_sub", "s_and", "s_or", "s_xor", "s_nand", "s_nor", "s_xnor", "s_not", "s_lshl",
        "s_lshr", "s_ashr", "s_bfe", "s_min", "s_max", "s_abs", "s_bcnt", "s_bitcmp",
    ];
    let keeps_scc =
        ["_u64", "_f32", "_f16"].iter().any(|kind| instruction.mnemonic.ends_with(kind));
    instruction.is_any(&["s_cmp"]) || (instruction.is_any(&WRITERS) && !keeps_scc)
}

/// The operations that the scalar and the vector unit spell alike.
fn common(name: &[&str], kind: &str) -> Option<Operation> {
    let (signed, is_dword) = (kind.starts_with('i'), !kind.ends_with("64"));
    Some(match name {
        ["mov"] | ["accvgpr", _] | ["readfirstlane"] => Operation::Move,
        ["and"] => Operation::And,
        ["andn2"] | ["and", "not1"] => Operation::AndNot,
        ["or"] => Operation::Or,
        ["orn2"] | ["or", "not1"] => Operation::OrNot,
        ["xor"] => Operation::Xor,
        ["add" | "addc"] | ["add", "ci"] => Operation::Add,
        ["sub" | "subb"] | ["sub", "ci"] => Operation::Subtract,
        ["mul"] | ["mul", "lo"] => Operation::Multiply,
        ["lshl"] => Operation::ShiftLeft,
        ["lshr"] => Operation::ShiftRight,
        ["lshl", "add" | "or"] => Operation::ShiftLeftAdd,
        ["mul", "u32"] => Operation::Multiply,
        ["mul", "hi"] => Operation::Other(Function::MultiplyHigh { signed }),
        ["mad", "u32"] if kind == "u24" => Operation::Other(Function::MultiplyAdd),
        ["add3"] => Operation::Other(Function::AddThree),
        ["min"] => Operation::Other(Function::Minimum { signed }),
        ["max"] => Operation::Other(Function::Maximum { signed }),
        ["ashr"] if is_dword => Operation::Other(Function::ShiftRightSigned),
        ["bfe"] if kind == "u32" => Operation::Other(Function::Field),
        ["not"] if is_dword => Operation::Other(Function::Not),
        _ => return None,
    })
}

fn is_integer(kind: &str) -> bool {
    ["b32", "u32", "i32", "b64", "u64", "i64", "u24"].contains(&kind)
}

fn comparison(predicate: &str, kind: &str) -> Option<Operation> {
    let allowed = match predicate {
        "eq" => [false, true, false],
        "lg" | "ne" => [true, false, true],
        "lt" => [true, false, false],
        "le" => [true, true, false],
        "gt" => [false, false, true],
        "ge" => [false, true, true],
        _ => return None,
    };
    Some(Operation::Compare { allowed, signed: kind.starts_with('i'), wide: kind.ends_with("64") })
}

fn rejoined(mask: Operand) -> Operand {
    match mask {
        Operand::Registers { first, count } if first < EXEC => {
            Operand::Registers { first: REJOINED + first, count }
        }
        _ => Operand::Literal(-1),
    }
}

/// A mask starts as a copy of EXEC for a branch, or as zero for a loop, and an `else` hands it on.
fn note_join<'a>(words: &[&str], operands: &[Operand<'a>]) -> Option<Assignment<'a>> {
    let (&mask @ Operand::Registers { first: ..EXEC, count }, &source) =
        (operands.first()?, operands.last()?)
    else {
        return None;
    };
    let exec = Operand::Registers { first: EXEC, count };
    let source = match words {
        ["s", "and", "saveexec", _] => exec,
        ["s", "mov", _] if source == exec || source == Operand::Literal(0) => exec,
        ["s", .., "saveexec", _] | ["s", "mov" | "xor", _] => rejoined(source),
        ["v", "readlane", _] => Operand::Literal(-1),
        _ => return None,
    };
    Some(assign(Operation::Move, rejoined(mask), vec![source]))
}

fn save_exec<'a>(name: &[&str], operands: &[Operand<'a>]) -> Option<Vec<Assignment<'a>>> {
    let &[result @ Operand::Registers { count, .. }, source] = operands else { return None };
    let [exec, saved] = [EXEC, SAVED_EXEC].map(|first| Operand::Registers { first, count });
    Some(vec![
        assign(Operation::Move, saved, vec![exec]),
        assign(common(name, "b64")?, exec, vec![source, exec]),
        assign(Operation::Move, result, vec![saved]),
    ])
}

fn scalar<'a>(name: &[&str], operands: &[Operand<'a>], sets_scc: bool) -> Option<Assignment<'a>> {
    let scc = Operand::one(SCC);
    let (&kind, name) = name.split_last()?;
    let short = |literal: i64| match kind {
        "i32" => Operand::Literal((literal as i16).into()),
        _ => Operand::Literal(literal),
    };
    let (operation, result, sources) = match (name, operands) {
        // An address stays the symbol's through the additions and the load from the offset table.
        (_, &[result, .., symbol @ Operand::Symbol(_)]) => (Operation::Move, result, vec![symbol]),
        _ if !is_integer(kind) => return None,
        (["cmp", test], &[a, b]) => return Some(assign(comparison(test, kind)?, scc, vec![a, b])),
        (["cmpk", test], &[a, Operand::Literal(b)]) => {
            return Some(assign(comparison(test, kind)?, scc, vec![a, short(b)]));
        }
        ([test @ ("bitcmp0" | "bitcmp1")], &[a, b]) if kind == "b32" => {
            return Some(assign(Operation::BitTest(*test == "bitcmp1"), scc, vec![a, b]));
        }
        (["mulk"], &[result, Operand::Literal(a)]) => {
            (Operation::Multiply, result, vec![result, short(a)])
        }
        (["movk"], &[result, Operand::Literal(a)]) => (Operation::Move, result, vec![short(a)]),
        (["addk"], &[result, Operand::Literal(a)]) => {
            (Operation::Add, result, vec![result, short(a)])
        }
        (["cselect"], &[result, a, b]) => (Operation::Select, result, vec![a, b, scc]),
        (["addc" | "subb"] | [_, "ci"], &[result, a, b]) => {
            (common(name, kind)?, result, vec![a, b, scc])
        }
        // Lanes rejoin here, even if we do not know which way ours has taken.
        (["or"], &[exec, a, mask]) if exec == a && exec.registers().start == EXEC => {
            (Operation::Move, exec, vec![rejoined(mask)])
        }
        (_, &[result, ref sources @ ..]) => (common(name, kind)?, result, sources.to_vec()),
        _ => return None,
    };
    let flag = if sets_scc { scc } else { Operand::Unknown };
    Some(Assignment { flag, ..assign(operation, result, sources) })
}

fn vector<'a>(name: &[&str], operands: &[Operand<'a>], has_carry: bool) -> Option<Assignment<'a>> {
    let (&kind, name) = name.split_last().filter(|(kind, _)| is_integer(kind))?;
    let lane = |vgpr: Operand, lane: i64| {
        Operand::one(LANES + vgpr.registers().start * 64 + (lane & 63) as Register)
    };
    let mut operands = operands.to_vec();
    let flag = if has_carry && operands.len() > 1 { operands.remove(1) } else { Operand::Unknown };
    let (operation, result, sources) = match (name, &operands[..]) {
        (["writelane"], &[vgpr, source, Operand::Literal(at)]) => {
            return Some(assign(Operation::Move, lane(vgpr, at), vec![source]));
        }
        (["readlane"], &[result, vgpr, Operand::Literal(at)]) => {
            return Some(assign(Operation::Move, result, vec![lane(vgpr, at)]));
        }
        (["cmp", test], &[result, a, b]) => (comparison(test, kind)?, result, vec![a, b]),
        (["cmpx", test], &[a, b]) => (comparison(test, kind)?, Operand::parse("exec"), vec![a, b]),
        (["cndmask"], &[result, a, b]) => {
            (Operation::Select, result, vec![b, a, Operand::one(VCC)])
        }
        (["cndmask"], &[result, a, b, mask]) => (Operation::Select, result, vec![b, a, mask]),
        (["subrev"], &[result, a, b]) => (Operation::Subtract, result, vec![b, a]),
        (["lshlrev"], &[result, a, b]) => (Operation::ShiftLeft, result, vec![b, a]),
        (["ashrrev"], &[result, a, b]) => (common(&["ashr"], kind)?, result, vec![b, a]),
        (["lshrrev"], &[result, a, b]) => (Operation::ShiftRight, result, vec![b, a]),
        (_, &[result, ref sources @ ..]) => (common(name, kind)?, result, sources.to_vec()),
        _ => return None,
    };
    Some(Assignment { operation, result, flag, sources, per_lane: true })
}

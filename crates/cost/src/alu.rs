//! Decodes the encodings of the scalar and the vector ALU into one form.
//!
//! SDWA, `op_sel` and 16-bit registers all select a field of an operand. A packed or dual
//! instruction is two operations, which both read before either writes.

use std::collections::HashMap;

use crate::expression::integer;
use crate::functions::{self, Function};
use crate::listing::Instruction;
use crate::operand::{EXEC, Kind, Operand, Place, SCC, Type, VCC};

#[derive(Clone)]
pub struct Operation {
    pub function: Function,
    pub parameter: u64,
    pub role: Role,
    pub per_lane: bool,
    pub sources: [Operand; 3],
    pub arity: usize,
    pub result: Operand,
    /// The rest of the register stays, where the result is narrower.
    pub keeps_rest: bool,
    pub clamps: bool,
    pub flag: Option<(Operand, Flag)>,
}

/// What an operation can be to the condition of a branch.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Comparison,
    /// It copies, combines or selects.
    Logic,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    Carry,
    NonZero,
}

/// What a mnemonic says.
struct Opcode {
    name: String,
    function: Function,
    parameter: u64,
    role: Role,
    result: Type,
    source: Type,
    is_reversed: bool,
    scc: Option<Flag>,
}

pub struct Decoder<'a> {
    opcodes: HashMap<&'a str, Opcode>,
    major: u32,
    mask_dwords: usize,
}

const ENCODINGS: [&str; 11] =
    ["dual", "pk", "e32", "e64", "sdwa", "dpp", "nc", "co", "legacy", "num", "saveexec"];

impl Opcode {
    fn parse(mnemonic: &str) -> Opcode {
        let words = mnemonic.split('_').skip(1).filter(|word| !ENCODINGS.contains(word));
        let (types, words): (Vec<&str>, Vec<&str>) =
            words.partition(|word| Type::parse(word).is_some() || word.starts_with("ubyte"));
        let ty = |word: Option<&&str>| word.map_or(Some(Type::DWORD), |word| Type::parse(word));
        let [result, source] =
            [types.first(), types.last()].map(|w| ty(w).unwrap_or(Type::unsigned(8)));
        let whole = words.join("_");
        let name = match whole.as_str() {
            "brev" | "bfrev" => whole.clone(),
            "cndmask" => "cselect".into(),
            _ => whole.replace("rev", ""),
        };
        let source = if name == "pack" { Type::unsigned(16) } else { source };
        let compared = name.strip_prefix("cmp").and_then(|rest| rest.split_once('_'));
        let comparison =
            compared.and_then(|(_, predicate)| functions::comparison(predicate, source));
        let other = functions::lookup(&name, result, source).unwrap_or(functions::UNKNOWN);
        let (function, parameter) = comparison.unwrap_or((other, source.bits.into()));
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_logic = starts(&["and", "or", "xor", "nand", "nor", "xnor", "not"]);
        let role = match compared.is_some() || starts(&["bitcmp"]) {
            true => Role::Comparison,
            false if is_logic || starts(&["mov", "cselect"]) => Role::Logic,
            false => Role::Other,
        };
        let scc = match source.kind != Kind::Float && mnemonic.starts_with("s_") {
            true if starts(&["add", "sub"]) => (source.bits == 32).then_some(Flag::Carry),
            true if is_logic || starts(&["lsh", "ashr", "bfe", "abs", "bcnt"]) => {
                Some(Flag::NonZero)
            }
            _ => None,
        };
        let is_reversed = name != whole;
        Opcode { name, function, parameter, role, result, source, is_reversed, scc }
    }
}

impl<'a> Decoder<'a> {
    pub fn new(major: u32, wave_size: usize) -> Self {
        Decoder { opcodes: HashMap::new(), major, mask_dwords: wave_size / 32 }
    }

    /// `indexed` names the operands to which `s_set_gpr_idx_on` adds M0.
    pub fn decode(&mut self, instruction: &Instruction<'a>, indexed: &str) -> Vec<Operation> {
        let mnemonic = instruction.mnemonic;
        if mnemonic.starts_with("v_dual_")
            && let Some((rest, second)) = instruction.rest.split_once(" :: ")
        {
            let halves = [Instruction { rest, ..*instruction }, Instruction::parse(second)];
            return halves.iter().map(|half| self.single(half)).collect();
        }
        let mut first = self.single(instruction);
        if !indexed.is_empty() && first.per_lane {
            let operands = first.sources.iter_mut().chain([&mut first.result]);
            for (operand, name) in operands.zip(["SRC0", "SRC1", "SRC2", "DST"]) {
                operand.is_relative =
                    indexed.contains(name) && matches!(operand.place, Place::Vector(_));
            }
        }
        let copy = |result, source| Operation {
            function: functions::MOVE,
            sources: [source; 3],
            arity: 1,
            result,
            flag: None,
            ..first.clone()
        };
        if mnemonic.starts_with("v_pk_") {
            [0, 1].map(|half| packed_half(first.clone(), instruction, half)).into()
        } else if mnemonic.starts_with("v_swap_") {
            vec![copy(first.result, first.sources[0]), copy(first.sources[0], first.result)]
        } else if !first.per_lane && mnemonic.contains("_saveexec") {
            let exec = Operand::at(Place::Scalar(EXEC), first.result.dwords);
            let saving = copy(first.result, exec);
            vec![
                saving,
                Operation {
                    sources: [first.sources[0], exec, exec],
                    arity: 2,
                    result: exec,
                    ..first
                },
            ]
        } else {
            vec![first]
        }
    }

    pub fn copy(&mut self, result: Operand, source: Operand) -> Vec<Operation> {
        let per_lane = matches!(result.place, Place::Vector(_));
        let plain = self.single(&Instruction::parse("s_mov_b32 s0, 0"));
        vec![Operation { result, sources: [source; 3], per_lane, ..plain }]
    }

    fn single(&mut self, instruction: &Instruction<'a>) -> Operation {
        let mnemonic = instruction.mnemonic;
        let opcode = self.opcodes.entry(mnemonic).or_insert_with(|| Opcode::parse(mnemonic));
        let (name, per_lane) = (opcode.name.as_str(), mnemonic.starts_with("v_"));
        let mut texts = [""; 5];
        let count =
            texts.iter_mut().zip(instruction.operands()).map(|(to, text)| *to = text).count();
        let [scc, vcc, exec] = [(SCC, 1), (VCC, self.mask_dwords), (EXEC, self.mask_dwords)]
            .map(|(first, dwords)| Operand::at(Place::Scalar(first), dwords));
        let compares = opcode.role == Role::Comparison;
        let has_carry = per_lane
            && (count >= 4 && matches!(name, "add" | "sub") || count == 5 && name != "bitop3");
        let named = Operand::parse(texts[0], opcode.result);
        let (result, flag, texts) = match (compares, per_lane) {
            (true, false) => (scc, None, &texts[..count]),
            (true, _) if count == 2 => (exec.mask(), None, &texts[..count]),
            (true, _) => {
                let also = name.starts_with("cmpx").then_some((exec.mask(), Flag::NonZero));
                (named.mask(), also, &texts[1..count.max(1)])
            }
            _ if has_carry => {
                (named, Some((Operand::plain(texts[1]).mask(), Flag::Carry)), &texts[2..count])
            }
            _ => (named, opcode.scc.map(|flag| (scc, flag)), &texts[1..count.max(1)]),
        };
        let (mut sources, mut arity) = ([Operand::ZERO; 3], texts.len().min(3));
        for (at, (source, text)) in sources.iter_mut().zip(texts).enumerate() {
            let ty = match (name, at) {
                ("ldexp" | "cmp_class" | "cmpx_class", 1) => Type { kind: Kind::Signed, bits: 32 },
                ("mad", 2) => opcode.result,
                ("add" | "sub", _) if has_carry => Type::DWORD,
                _ => opcode.source,
            };
            *source = Operand::parse(text, ty);
        }
        if opcode.source.bits == 8
            && let Some((_, byte)) = mnemonic.split_once("ubyte")
        {
            sources[0].shift = 8 * (byte.bytes().next().unwrap_or(0) & 3) as u32;
        }
        let parameter = opcode.parameter;
        let mut operation = Operation {
            function: opcode.function,
            parameter,
            role: opcode.role,
            per_lane,
            sources,
            arity,
            result,
            keeps_rest: result.ty.bits == 16 && (self.major >= 10 || arity == 3),
            clamps: name == "cvt"
                && result.ty.kind != Kind::Float
                && opcode.source.kind == Kind::Float,
            flag,
        };
        operation.modify(instruction);
        let sources = &mut operation.sources;
        if opcode.is_reversed && per_lane {
            sources.swap(0, 1);
        }
        let short = |own: Operand| Operand { ty: Type { bits: 16, ..own.ty }, ..own };
        let [a, b, c] = *sources;
        (*sources, arity) = match (name, per_lane) {
            ("cselect" | "addc" | "subb" | "add_ci" | "sub_ci", false) => ([a, b, scc], 3),
            ("cselect" | "addc" | "subb" | "add_ci" | "sub_ci", true) => {
                ([a, b, if arity == 3 { c } else { vcc }.mask()], 3)
            }
            ("fmac" | "mac", _) => ([a, b, result], 3),
            ("mbcnt_lo" | "mbcnt_hi", _) => ([a, b, Operand::at(Place::Lane, 1)], 3),
            ("bfe", true) => ([a, b, Operand { ty: Type::unsigned(5), ..c }], 3),
            ("bfe", false) => ([a, b, Operand { ty: Type::unsigned(7), shift: 16, ..b }], 3),
            ("movk", _) => ([short(a), b, c], 1),
            ("addk" | "mulk", _) => ([result, short(a), c], 2),
            ("bitset0" | "bitset1", _) => ([result, a, c], 2),
            _ if name.starts_with("cmpk") => ([a, short(b), c], 2),
            _ if name.starts_with("movrel") => {
                operation.result.is_relative = name.ends_with('d');
                ([Operand { is_relative: name.starts_with("movrels"), ..a }, b, c], 1)
            }
            // Sources that the function may read must not be left over from another instruction.
            _ if name == "bitop2" || std::ptr::fn_addr_eq(opcode.function, functions::UNKNOWN) => {
                ([a, b, c], 3)
            }
            _ => ([a, b, c], arity),
        };
        Operation { arity, ..operation }
    }
}

impl Operation {
    fn modify(&mut self, instruction: &Instruction) {
        for modifier in instruction.modifiers() {
            let (name, value) = modifier.split_once(':').unwrap_or((modifier, ""));
            match name {
                "clamp" => self.clamps = true,
                "bitop3" if instruction.mnemonic.contains("_bitop") => {
                    self.parameter = integer(value).unwrap_or(0) as u64
                }
                "dst_unused" => self.keeps_rest = value == "UNUSED_PRESERVE",
                "dst_sel" => select(&mut self.result, value, false),
                "src0_sel" | "src1_sel" => {
                    let at = usize::from(name == "src1_sel");
                    let texts: Vec<_> = instruction.operands().collect();
                    let text =
                        texts.len().checked_sub(self.arity).and_then(|first| texts.get(first + at));
                    select(
                        &mut self.sources[at],
                        value,
                        text.is_some_and(|own| own.starts_with("sext")),
                    );
                }
                "op_sel" if !instruction.is_any(&["v_pk_", "v_permlane"]) => {
                    let halves = self.sources[..self.arity]
                        .iter_mut()
                        .filter(|own| own.dwords == 1 && own.ty.bits <= 32);
                    let operands = halves.chain([&mut self.result]).enumerate();
                    for (_, half) in
                        operands.filter(|(at, own)| is_listed(value, *at) && own.ty.bits == 16)
                    {
                        half.shift = 16;
                    }
                }
                _ => {}
            }
        }
    }
}

/// Narrows an operand to a field such as `BYTE_1`.
fn select(operand: &mut Operand, field: &str, is_signed: bool) {
    let bits = if field.starts_with("BYTE") { 8 } else { 16 };
    let Some(index) = field.split_once('_').and_then(|(_, index)| index.parse::<u32>().ok()) else {
        return;
    };
    operand.shift = bits * (index % 4) % 32;
    if bits < operand.ty.bits {
        operand.ty = Type { kind: if is_signed { Kind::Signed } else { Kind::Unsigned }, bits };
    }
}

/// In a list such as `[0,1,0]`.
fn is_listed(list: &str, at: usize) -> bool {
    list.as_bytes().get(1 + 2 * at) == Some(&b'1')
}

fn packed_half(mut operation: Operation, instruction: &Instruction, half: usize) -> Operation {
    let list = |name: &str| instruction.modifiers().find_map(|own| own.strip_prefix(name));
    let selects = [list("op_sel:").unwrap_or(""), list("op_sel_hi:").unwrap_or("[1,1,1]")];
    let negates = list(["neg_lo:", "neg_hi:"][half]).unwrap_or("");
    let pick = |operand: Operand, is_high: bool| match operand.ty.bits {
        16 => Operand { shift: 16 * u32::from(is_high), ..operand },
        _ => operand.dword(is_high.into()),
    };
    let (sources, is_reversed) = (operation.sources, instruction.mnemonic.contains("rev_"));
    for (at, source) in operation.sources.iter_mut().enumerate() {
        let listed = if is_reversed && at < 2 { 1 - at } else { at };
        *source = Operand {
            is_negated: is_listed(negates, listed),
            ..pick(*source, is_listed(selects[half], listed))
        };
    }
    // This one takes each half of its result from a source of its own.
    if instruction.mnemonic == "v_pk_mov_b32" {
        operation.sources[0] = pick(sources[half], is_listed(selects[0], half));
    }
    Operation { result: pick(operation.result, half == 1), keeps_rest: true, ..operation }
}

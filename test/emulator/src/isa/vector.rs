//! Decodes the vector ALU's encodings into one form.
//!
//! SDWA, `op_sel` and 16-bit registers all select a field of an operand. Packed and dual
//! instructions are two operations, which both read before either writes.

use super::dpp::{self, Dpp};
use super::function::{Function, Type, comparison};
use super::syntax::{EXEC, Operand, Place, Statement, VCC};
use super::{float, integer};
use crate::Processor;

pub struct Vector {
    pub operations: Vec<Operation>,
    pub dpp: Option<Box<Dpp>>,
    /// A bit for each of the three sources and the destination, if M0 is added to its number.
    pub relative: u32,
    pub rate: Rate,
}

/// The classes of opcode that take different times.
#[derive(Clone, Copy)]
pub enum Rate {
    Full,
    Multiply,
    Conversion,
    WideShift,
    Transcendental,
    Double,
    DoubleTranscendental,
}

pub struct Operation {
    pub function: Function,
    pub sources: Vec<Source>,
    pub destination: Option<Destination>,
    /// Where the lanes' flags go.
    pub masks: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub shift: u32,
    pub bits: u32,
}

#[derive(Clone, Copy)]
pub struct Source {
    pub place: Place,
    pub ty: Type,
    pub field: Field,
    pub is_sign_extended: bool,
    /// The field is a half, and is read as a float.
    pub is_widened: bool,
    pub is_absolute: bool,
    pub is_negated: bool,
}

/// What becomes of the bits of a register outside the field that is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Zeros,
    Sign,
    Kept,
}

#[derive(Clone, Copy)]
pub struct Destination {
    pub place: Place,
    pub field: Field,
    pub rest: Rest,
}

const VCC_LO: Operand = Operand::plain(Place::sgprs(VCC, 1));

impl Field {
    fn of(ty: Type, is_high: bool) -> Self {
        let shift = if is_high { 16 } else { 0 };
        Self { shift, bits: ty.bits() }
    }

    fn named(name: &str) -> Option<Self> {
        let (bits, index) = match name.split_once('_') {
            Some(("BYTE", index)) => (8, index.parse().ok()?),
            Some(("WORD", index)) => (16, index.parse().ok()?),
            _ => (32, (name == "DWORD").then_some(0)?),
        };
        Some(Self { shift: bits * index, bits })
    }
}

pub fn decode(statement: &mut Statement, processor: Processor) -> Option<Vector> {
    let name = statement.opcode.strip_prefix("v_")?;
    let (name, encoding) = ["_e64_dpp", "_dpp", "_sdwa", "_e32", "_e64"]
        .into_iter()
        .find_map(|encoding| Some((name.strip_suffix(encoding)?, encoding)))
        .unwrap_or((name, ""));
    let relative = match name {
        "movrels_b32" => 0b0001,
        "movreld_b32" => 0b1000,
        "movrelsd_b32" => 0b1001,
        _ => 0,
    };
    let operations = match (name, &statement.operands[..]) {
        ("nop", _) => Vec::new(),
        ("swap_b32" | "swap_b16", &[a, b]) => {
            let moved =
                |operands: &[Operand]| bind(lookup(&name.replace("swap", "mov"))?, operands);
            vec![moved(&[a, b])?, moved(&[b, a])?]
        }
        _ if name.starts_with("pk_") => packed(&name[3..], statement)?,
        _ if relative != 0 => vec![single("mov_b32", statement, processor)?],
        _ => vec![single(name, statement, processor)?],
    };
    let dpp = match encoding.ends_with("dpp") {
        true => Some(Box::new(dpp::decode(statement)?)),
        false => None,
    };
    Some(Vector { operations, dpp, relative, rate: rate(name) })
}

pub fn decode_dual(x: &Statement, y: &Statement) -> Option<Vector> {
    let operation = |statement: &Statement| {
        let name = statement.opcode.strip_prefix("v_dual_")?;
        let mask = (name == "cndmask_b32").then_some(VCC_LO);
        bind(lookup(name)?, &[&statement.operands[..], mask.as_slice()].concat())
    };
    let operations = vec![operation(x)?, operation(y)?];
    Some(Vector { operations, dpp: None, relative: 0, rate: Rate::Full })
}

fn lookup(name: &str) -> Option<Function> {
    match name.split_once('_')? {
        ("cmp" | "cmpx", rest) => comparison(rest).or_else(|| float::lookup(rest)),
        _ => integer::lookup(name).or_else(|| float::lookup(name)),
    }
}

fn rate(name: &str) -> Rate {
    match name.split('_').next() {
        Some("rcp" | "rsq" | "sqrt") if name.contains("f64") => Rate::DoubleTranscendental,
        Some("rcp" | "rsq" | "sqrt" | "exp" | "log" | "sin" | "cos") => Rate::Transcendental,
        _ if name.contains("f64") => Rate::Double,
        Some("cvt") => Rate::Conversion,
        Some("lshlrev" | "lshrrev" | "ashrrev") if name.ends_with("64") => Rate::WideShift,
        _ => match name {
            "mul_lo_u32" | "mul_hi_u32" | "mul_hi_i32" | "mad_u64_u32" | "mad_i64_i32" => {
                Rate::Multiply
            }
            _ => Rate::Full,
        },
    }
}

/// An opcode's function, under the modifiers that change its result.
fn modified(name: &str, clamps: bool, factor: f64) -> Option<Function> {
    let function = lookup(name)?;
    match function.result {
        _ if !clamps && factor == 1.0 => Some(function),
        Some(Type::Float(bits)) => {
            let apply = function.apply;
            let apply = Box::new(move |arguments: &_| {
                let (value, flag) = apply(arguments);
                (float::finish(value, bits, factor, clamps), flag)
            });
            Some(Function { apply, ..function })
        }
        _ => integer::saturating(name),
    }
}

/// Gives each of a function's results and arguments its operand, in the order of the assembly.
fn bind(function: Function, operands: &[Operand]) -> Option<Operation> {
    let mut rest = operands.iter().copied();
    let destination = match function.result {
        Some(ty) => {
            let operand = rest.next()?;
            let field = Field::of(ty, operand.is_high == Some(true));
            Some(Destination { place: operand.place(), field, rest: Rest::Kept })
        }
        None => None,
    };
    let masks = if function.gives_flag { vec![rest.next()?.place()] } else { Vec::new() };
    let source = |&ty: &Type| {
        let operand = match ty {
            Type::Lane => Operand::plain(Place::Null),
            _ => rest.next().or_else(|| function.accumulates.then(|| operands[0]))?,
        };
        Some(Source {
            place: operand.place_as(ty),
            ty,
            field: Field::of(ty, operand.is_high == Some(true)),
            is_sign_extended: operand.is_sign_extended,
            is_widened: false,
            is_absolute: operand.is_absolute,
            is_negated: operand.is_negated,
        })
    };
    let sources = function.arguments.iter().map(source).collect::<Option<_>>()?;
    rest.next().is_none().then_some(Operation { function, sources, destination, masks })
}

fn single(name: &str, statement: &mut Statement, processor: Processor) -> Option<Operation> {
    let factor = match (statement.take_number("mul"), statement.take_number("div")) {
        (Some(factor), _) => factor as f64,
        (_, divisor) => 1.0 / divisor.unwrap_or(1) as f64,
    };
    let function = modified(name, statement.take_flag("clamp"), factor)?;
    let (is_cdna, sets_exec) = (processor == Processor::Gfx942, name.starts_with("cmpx_"));
    let mut operands = statement.operands.clone();
    if sets_exec && !is_cdna {
        operands.insert(0, Operand::plain(Place::Null));
    } else if name.starts_with("div_fmas") {
        operands.push(Operand::plain(Place::sgprs(VCC, 2)));
    }
    let mut operation = bind(function, &operands)?;
    operation.masks.extend(sets_exec.then_some(Place::sgprs(EXEC, 2)));
    if let Some(destination) = &mut operation.destination {
        // CDNA's 16-bit opcodes clear the high half, unless they are new enough to have `op_sel`.
        let has_op_sel = operation.sources.len() == 3 && !name.contains("legacy")
            || matches!(name, "add_i16" | "sub_i16");
        if is_cdna && !has_op_sel {
            destination.rest = Rest::Zeros;
        }
    }
    if name.starts_with("fma_mix") {
        mix(&mut operation, name, statement)?;
    } else {
        select_halves(&mut operation, statement);
        select_sub_dwords(&mut operation, statement)?;
    }
    Some(operation)
}

/// Takes a list with a bit for each operand.
fn take_bits(statement: &mut Statement, name: &str, default: bool) -> [bool; 4] {
    let list = statement.take_list(name).unwrap_or_default();
    std::array::from_fn(|index| list.get(index).map_or(default, |&bit| bit == 1))
}

fn select_halves(operation: &mut Operation, statement: &mut Statement) {
    let is_high = take_bits(statement, "op_sel", false);
    let sources = operation.sources.iter_mut().filter(|source| source.ty != Type::Flag);
    let fields = sources.map(|source| &mut source.field);
    let fields = fields.chain(operation.destination.as_mut().map(|own| &mut own.field));
    for (field, _) in fields.zip(is_high).filter(|&(_, is_high)| is_high) {
        *field = Field { shift: 16, bits: 16 };
    }
}

fn select_sub_dwords(operation: &mut Operation, statement: &mut Statement) -> Option<()> {
    for (source, name) in operation.sources.iter_mut().zip(["src0_sel", "src1_sel"]) {
        if let Some(field) = statement.take_text(name) {
            source.field = Field::named(field)?;
        }
    }
    if let Some(field) = statement.take_text("dst_sel") {
        let destination = operation.destination.as_mut()?;
        destination.field = Field::named(field)?;
        destination.rest = match statement.take_text("dst_unused")? {
            "UNUSED_PAD" => Rest::Zeros,
            "UNUSED_SEXT" => Rest::Sign,
            _ => Rest::Kept,
        };
    }
    Some(())
}

/// In `v_fma_mix*`, `op_sel_hi` marks the sources that are halves.
fn mix(operation: &mut Operation, name: &str, statement: &mut Statement) -> Option<()> {
    let [is_high, is_half] = ["op_sel", "op_sel_hi"].map(|list| take_bits(statement, list, false));
    for (index, source) in operation.sources.iter_mut().enumerate().filter(|own| is_half[own.0]) {
        source.place = statement.operands[index + 1].place_as(Type::Float(16));
        source.field = Field::of(Type::Float(16), is_high[index]);
        source.is_widened = true;
    }
    if name == "fma_mixhi_f16" {
        operation.destination.as_mut()?.field.shift = 16;
    }
    Some(())
}

fn packed(name: &str, statement: &mut Statement) -> Option<Vec<Operation>> {
    let clamps = statement.take_flag("clamp");
    let selects = [take_bits(statement, "op_sel", false), take_bits(statement, "op_sel_hi", true)];
    let negates = ["neg_lo", "neg_hi"].map(|list| take_bits(statement, list, false));
    let operands = &statement.operands;
    let half = |half: usize| {
        // `v_pk_mov_b32` takes each half of its result from a source of its own.
        let (operands, selects) = match name {
            "mov_b32" => (vec![operands[0], *operands.get(1 + half)?], [selects[0][half]; 4]),
            _ => (operands.clone(), selects[half]),
        };
        let mut operation = bind(modified(name, clamps, 1.0)?, &operands)?;
        let select =
            |place: &mut Place, field: &mut Field, is_high: bool| match (field.bits, *place) {
                (16, _) => field.shift = 16 * u32::from(is_high),
                (_, Place::Constant(_)) if is_high => *place = Place::Constant(0),
                _ => *place = place.part(is_high.into(), 1),
            };
        for (index, source) in operation.sources.iter_mut().enumerate() {
            select(&mut source.place, &mut source.field, selects[index]);
            source.is_negated = negates[half][index];
        }
        let destination = operation.destination.as_mut()?;
        select(&mut destination.place, &mut destination.field, half == 1);
        Some(operation)
    };
    Some(vec![half(0)?, half(1)?])
}

//! What is known of the registers at one point, as one lane of the wave sees them.
//!
//! A VGPR is that lane's value, and a lane mask is all ones or all zeros by that lane's bit. So a
//! loop that ends by masking lanes off reads like one that ends by a scalar branch.

use fixedbitset::FixedBitSet;

use crate::decode::{Assignment, EXEC, Function, Operand, Operation, Register};
use crate::inputs::Inputs;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value<'a> {
    Bits(u32),
    Address(&'a str),
    /// Never read on this path, so it agrees with any other.
    Undefined,
}

/// A register without an entry is unknown. So is all that is loaded, unless inputs are assumed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State<'a>(Known<'a>, Option<Inputs>);

/// By rising register. A state is copied along every edge, so it is kept in one piece.
#[derive(Clone, Debug, Default, PartialEq)]
struct Known<'a>(Vec<(Register, Value<'a>)>);

impl<'a> Known<'a> {
    fn get(&self, register: Register) -> Option<Value<'a>> {
        Some(self.0[self.0.binary_search_by_key(&register, |entry| entry.0).ok()?].1)
    }

    fn set(&mut self, register: Register, value: Option<Value<'a>>) {
        match (self.0.binary_search_by_key(&register, |entry| entry.0), value) {
            (Ok(at), Some(value)) => self.0[at].1 = value,
            (Ok(at), None) => _ = self.0.remove(at),
            (Err(at), Some(value)) => self.0.insert(at, (register, value)),
            (Err(_), None) => {}
        }
    }
}

const ONES: u32 = u32::MAX;

fn meet<'a>(a: Option<Value<'a>>, b: Option<Value<'a>>) -> Option<Value<'a>> {
    match (a?, b?) {
        (Value::Undefined, other) | (other, Value::Undefined) => Some(other),
        (a, b) => (a == b).then_some(a),
    }
}

fn mask(set: bool) -> Value<'static> {
    Value::Bits(if set { ONES } else { 0 })
}

impl<'a> State<'a> {
    pub fn assuming(inputs: Inputs) -> Self {
        State(Known::default(), Some(inputs))
    }

    pub fn has_inputs(&self) -> bool {
        self.1.is_some()
    }

    /// Keeps what also holds in `other`, and says whether anything changed.
    pub fn merge(&mut self, other: &Self) -> bool {
        let mut changed = false;
        let mut others = other.0.0.iter().peekable();
        self.0.0.retain_mut(|(register, value)| {
            while others.next_if(|entry| entry.0 < *register).is_some() {}
            let met = meet(Some(*value), others.next_if(|entry| entry.0 == *register).map(|e| e.1));
            changed |= met != Some(*value);
            met.map(|met| *value = met).is_some()
        });
        changed
    }

    pub fn keep_only(&mut self, registers: &FixedBitSet) {
        self.0.0.retain(|entry| registers.contains(entry.0 as usize));
    }

    pub fn set_active(&mut self, active: bool) {
        [EXEC, EXEC + 1].into_iter().for_each(|half| self.0.set(half, Some(mask(active))));
    }

    pub fn is_set(&self, register: Register) -> Option<bool> {
        self.bits(Operand::Registers { first: register, count: 1 }, 0).map(|bits| bits != 0)
    }

    /// The symbol whose address `operand` holds.
    pub fn symbol(&self, operand: Operand<'a>) -> Option<&'a str> {
        match self.dword(operand, 0)? {
            Value::Address(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The sources of a comparison, if both are known, as numbers that have the same order.
    pub fn compared(&self, assignment: &Assignment<'a>) -> Option<[u64; 2]> {
        let Operation::Compare { signed, wide, .. } = assignment.operation else { return None };
        let sign = u64::from(signed) << if wide { 63 } else { 31 };
        let ordered = |at: usize| Some(self.number(*assignment.sources.get(at)?, wide)? ^ sign);
        Some([ordered(0)?, ordered(1)?])
    }

    pub fn apply(&mut self, assignment: &Assignment<'a>) {
        let (mut results, mut flag) = self.evaluate(assignment);
        let registers = assignment.result.registers();
        let active = if assignment.per_lane { self.is_set(EXEC) } else { Some(true) };
        if active != Some(true) {
            // An inactive lane keeps its VGPRs and contributes a zero to a mask.
            let compares = matches!(assignment.operation, Operation::Compare { .. });
            for (result, register) in results.iter_mut().zip(registers.clone()) {
                let idle = if compares { Some(mask(false)) } else { self.0.get(register) };
                *result = if active.is_none() { meet(*result, idle) } else { idle };
            }
            flag = None;
        }
        let results = registers.zip(results.into_iter().chain(std::iter::repeat(None)));
        for (register, value) in
            results.chain(assignment.flag.registers().map(|r| (r, flag.map(mask))))
        {
            self.0.set(register, value);
        }
    }

    fn input(&self, offset: u32, per_lane: bool) -> Option<Value<'a>> {
        self.1.map(|inputs| Value::Bits(inputs.dword(offset, per_lane)))
    }

    fn dword(&self, operand: Operand<'a>, at: u32) -> Option<Value<'a>> {
        match operand {
            Operand::Registers { first, count } if at < count => self.0.get(first + at),
            Operand::Registers { .. } => Some(Value::Bits(0)),
            Operand::Literal(literal) => Some(Value::Bits((literal >> (32 * at)) as u32)),
            Operand::Symbol(symbol) => Some(Value::Address(symbol)),
            Operand::Undefined => Some(Value::Undefined),
            Operand::Unknown => None,
        }
    }

    fn bits(&self, operand: Operand<'a>, at: u32) -> Option<u32> {
        match self.dword(operand, at)? {
            Value::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    fn number(&self, operand: Operand<'a>, wide: bool) -> Option<u64> {
        let high = if wide { self.bits(operand, 1)? } else { 0 };
        Some(u64::from(high) << 32 | u64::from(self.bits(operand, 0)?))
    }

    /// The low two dwords of the result, and the flag.
    fn evaluate(&self, assignment: &Assignment<'a>) -> ([Option<Value<'a>>; 2], Option<bool>) {
        let source = |at: usize| assignment.sources.get(at).copied().unwrap_or(Operand::Unknown);
        let wide = assignment.result.registers().len() > 1;
        let dwords = |of: &dyn Fn(u32) -> Option<Value<'a>>| [of(0), of(1)];
        match assignment.operation {
            Operation::Move => (dwords(&|at| self.dword(source(0), at)), None),
            Operation::LoadAddress => match self.symbol(source(0)) {
                Some(symbol) => ([Some(Value::Address(symbol)), None], None),
                None => (dwords(&|at| self.input(4 * at, false)), None),
            },
            Operation::Load => (
                [self.bits(source(0), 0).and_then(|at| self.input(at, assignment.per_lane)), None],
                None,
            ),
            Operation::Other(function) => {
                let sources: Option<Vec<u32>> =
                    assignment.sources.iter().map(|&s| self.bits(s, 0)).collect();
                ([sources.and_then(|all| apply(function, &all)).map(Value::Bits), None], None)
            }
            Operation::BitTest(when) => {
                let bit = self.bits(source(0), 0).zip(self.bits(source(1), 0));
                ([bit.map(|(bits, at)| mask((bits >> (at % 32) & 1 != 0) == when)); 2], None)
            }
            Operation::Select => {
                // A private array gives no known value in scratch, so it must give none in registers.
                let is_array = self.1.is_some()
                    && assignment.per_lane
                    && !matches!(source(0), Operand::Literal(_))
                    && !matches!(source(1), Operand::Literal(_));
                let pick = |at| match self.bits(source(2), 0).filter(|_| !is_array) {
                    Some(0) => self.dword(source(1), at),
                    Some(_) => self.dword(source(0), at),
                    None => meet(self.dword(source(0), at), self.dword(source(1), at)),
                };
                (dwords(&pick), None)
            }
            Operation::Compare { allowed, .. } => {
                let order = self.compared(assignment).map(|[a, b]| a.cmp(&b));
                ([order.map(|order| mask(allowed[(order as i8 + 1) as usize])); 2], None)
            }
            Operation::And
            | Operation::AndNot
            | Operation::Or
            | Operation::OrNot
            | Operation::Xor => {
                let [low, high] = [0, 1].map(|at| {
                    bitwise(
                        assignment.operation,
                        self.bits(source(0), at),
                        self.bits(source(1), at),
                    )
                });
                let any = bitwise(Operation::Or, low, if wide { high } else { Some(0) });
                ([low, high].map(|bits| bits.map(Value::Bits)), any.map(|bits| bits != 0))
            }
            _ => match self.arithmetic(assignment, wide) {
                Some((number, flag)) => {
                    (dwords(&|at| Some(Value::Bits((number >> (32 * at)) as u32))), Some(flag))
                }
                None => ([None; 2], None),
            },
        }
    }

    fn arithmetic(&self, assignment: &Assignment<'a>, wide: bool) -> Option<(u128, bool)> {
        let source = |at: usize| Some(u128::from(self.number(*assignment.sources.get(at)?, wide)?));
        let carry = || match assignment.sources.get(2) {
            Some(&carry) => self.bits(carry, 0).map(|bits| u128::from(bits != 0)),
            None => Some(0),
        };
        let width = if wide { 64 } else { 32 };
        let (a, b) = (source(0)?, source(1)?);
        let exact = match assignment.operation {
            Operation::Add => a + b + carry()?,
            Operation::Subtract => a.wrapping_sub(b + carry()?),
            Operation::Multiply => a * b,
            Operation::ShiftLeft => a << (b % width),
            Operation::ShiftLeftAdd => (a << (b % width)) + source(2)?,
            _ => a >> (b % width),
        };
        let kept = exact & ((1 << width) - 1);
        let carries = matches!(assignment.operation, Operation::Add | Operation::Subtract);
        Some((kept, if carries { kept != exact } else { kept != 0 }))
    }
}

/// One known side can settle the result, which is how a counter ends a loop that has other exits.
fn bitwise(operation: Operation, a: Option<u32>, b: Option<u32>) -> Option<u32> {
    let inverts = matches!(operation, Operation::AndNot | Operation::OrNot);
    let b = b.map(|b| if inverts { !b } else { b });
    let either_is = |bits| (a == Some(bits) || b == Some(bits)).then_some(bits);
    match operation {
        Operation::And | Operation::AndNot => either_is(0).or_else(|| Some(a? & b?)),
        Operation::Or | Operation::OrNot => either_is(ONES).or_else(|| Some(a? | b?)),
        _ => Some(a? ^ b?),
    }
}

fn apply(function: Function, sources: &[u32]) -> Option<u32> {
    let wide = |bits: u32, signed: bool| if signed { i128::from(bits as i32) } else { bits.into() };
    let field =
        |bits: u32, offset: u32, width: u32| bits >> (offset % 32) & !ONES.unbounded_shl(width);
    Some(match (function, sources) {
        (Function::MultiplyHigh { signed }, &[a, b]) => {
            ((wide(a, signed) * wide(b, signed)) >> 32) as u32
        }
        (Function::MultiplyAdd, &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        (Function::AddThree, &[a, b, c]) => a.wrapping_add(b).wrapping_add(c),
        (Function::Minimum { signed }, &[a, b]) => wide(a, signed).min(wide(b, signed)) as u32,
        (Function::Maximum { signed }, &[a, b]) => wide(a, signed).max(wide(b, signed)) as u32,
        (Function::ShiftRightSigned, &[a, b]) => (a as i32 >> (b % 32)) as u32,
        (Function::Field, &[a, both]) => field(a, both, both >> 16),
        (Function::Field, &[a, offset, width]) => field(a, offset, width % 32),
        (Function::Not, &[a]) => !a,
        _ => return None,
    })
}

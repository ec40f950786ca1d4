//! Operations on registers alone.

use super::{Registers, Step};
use crate::address::{Home, region};
use crate::arith::{IntOp, Scalar, wide};
use crate::program::{BitRange, Input, Op, Register, Slot};
use crate::random::hash;
use crate::value::{Column, LaneMask, Value, lanes, low_bits};
use crate::{Fault, FaultKind};

impl Step<'_, '_> {
    pub(super) fn execute(&mut self, op: &Op) -> Result<(), Fault> {
        match *op {
            Op::Scalar { result, scalar, operands } => self.scalar(result, scalar, operands),
            Op::Wide { result, op, width, flags, ref operands } => {
                for lane in lanes(self.exec) {
                    let limbs = |slots: &Vec<Slot>| {
                        slots.iter().map(|&s| self.registers.get(s, lane)).collect()
                    };
                    let operands: Vec<Vec<Value>> = operands.iter().map(limbs).collect();
                    for (register, limb) in
                        (result..).zip(wide::evaluate(op, width, flags, &operands))
                    {
                        self.registers.set(register, lane, limb);
                    }
                }
            }
            Op::Pack { result, ref parts } => {
                self.assign(result, |operands, lane| pack(operands, parts, lane))
            }
            Op::Freeze { result, source, width } => self.freeze(result, source, width),
            Op::Extract { result, ref vector, element_slots, index } => {
                return self.for_lanes(|step, lane| {
                    match step.element(index, lane, vector.len(), element_slots) {
                        Ok(start) => {
                            step.copy_lane(result, &vector[start..][..element_slots], lane)
                        }
                        Err(_) => step.poison_lane(result, element_slots, lane),
                    }
                    Ok(())
                });
            }
            Op::Insert { result, ref vector, ref element, index, is_speculated } => {
                for (register, &slot) in (result..).zip(vector) {
                    self.registers.copy(register, slot, self.exec);
                }
                return self.for_lanes(|step, lane| {
                    match step.element(index, lane, vector.len(), element.len()) {
                        Ok(start) => step.copy_lane(result + start as Register, element, lane),
                        Err(_) if is_speculated => step.poison_lane(result, vector.len(), lane),
                        Err(fault) => return Err(fault),
                    }
                    Ok(())
                });
            }
            Op::Input { result, input } => return self.input(result, input),
            Op::CrossLane { result, op, source, width } => {
                return self.cross_lane(result, op, source, width);
            }
            Op::Require { condition, what } => {
                return self.for_lanes(|step, lane| match step.registers.get(condition, lane) {
                    Value { bits: 1, unknown: 0 } => Ok(()),
                    Value { unknown: 0, .. } => Err(FaultKind::UndefinedBehaviour.because(what)),
                    value => Err(FaultKind::UndefinedUse
                        .because(format!("{what}, and that depends on {}", value.undefined_as()))),
                });
            }
            Op::Fail(ref fault) => return Err(fault.clone()),
            _ => return self.touch_memory(op),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn assign(&mut self, result: Register, value: impl Fn(&Registers, usize) -> Value) {
        let (column, operands) = self.registers.split(result);
        lanes(self.exec).for_each(|lane| column.set(lane, value(&operands, lane)));
    }

    fn copy_lane(&mut self, first: Register, slots: &[Slot], lane: usize) {
        for (register, &slot) in (first..).zip(slots) {
            let value = self.registers.get(slot, lane);
            self.registers.set(register, lane, value);
        }
    }

    fn poison_lane(&mut self, first: Register, slots: usize, lane: usize) {
        (first..)
            .take(slots)
            .for_each(|register| self.registers.set(register, lane, Value::POISON));
    }

    fn scalar(&mut self, result: Register, scalar: Scalar, operands: [Slot; 3]) {
        let (result, registers) = self.registers.split(result);
        let operands = operands.map(|slot| registers.column(slot));
        let tainted = self.exec & (operands[0].tainted | operands[1].tainted | operands[2].tainted);
        let clean = self.exec & !tainted;
        for lane in lanes(tainted) {
            result.set(lane, scalar.on_values(operands.map(|column| column.get(lane))));
        }
        // Each arm gets a loop of its own, with the choice of operation made outside it.
        macro_rules! specialise {
            ($($op:ident $(($detail:ident))?),*) => {
                match scalar {
                    $(Scalar::Int { op: IntOp::$op $(($detail))?, width, flags } => {
                        let scalar = Scalar::Int { op: IntOp::$op $(($detail))?, width, flags };
                        on_defined_lanes(scalar, result, operands, clean);
                    })*
                    Scalar::Select => on_defined_lanes(Scalar::Select, result, operands, clean),
                    _ => on_defined_lanes(scalar, result, operands, clean),
                }
            };
        }
        specialise!(
            Add,
            Sub,
            Mul,
            Shl,
            LShr,
            And,
            Or,
            Xor,
            Compare(predicate),
            Trunc(to),
            SExt(to)
        );
        if !self.group.is_reference {
            return;
        }
        if let (Scalar::Int { op: IntOp::Compare(_), width: 32, .. }, Some(synthesis), Some(lane)) =
            (scalar, &mut self.group.memory.synthesis, lanes(clean).next())
        {
            synthesis.note_comparison(operands[0].bits[lane], operands[1].bits[lane]);
        }
        if let Scalar::Float { op, format } = scalar {
            for lane in lanes(clean) {
                let operands = operands.map(|column| column.bits[lane]);
                result.set(lane, op.loosen(format, operands, result.get(lane)));
            }
        }
    }

    fn freeze(&mut self, result: Register, source: Slot, width: u32) {
        let (is_reference, first_item) = (self.group.is_reference, self.first_item);
        let seed = hash(self.group.steps, result.into());
        self.assign(result, |operands, lane| {
            let value = operands.get(source, lane);
            let open = if value.is_poison() { Value::undef(width) } else { value };
            if is_reference || open.unknown == 0 {
                return open;
            }
            let junk = hash(seed, (first_item + lane) as u64);
            Value::known(open.bits | junk & open.unknown)
        });
    }

    /// The first slot of the element that a lane's index names.
    fn element(&self, index: Slot, lane: usize, slots: usize, each: usize) -> Result<usize, Fault> {
        let (index, count) = (self.registers.get(index, lane), slots / each);
        let shown = match index.defined() {
            Some(index) if index < count as u64 => return Ok(index as usize * each),
            Some(index) => index.to_string(),
            None => index.undefined_as().to_owned(),
        };
        Err(FaultKind::VectorIndex.because(format!("the index into {count} elements is {shown}")))
    }

    fn input(&mut self, result: Register, input: Input) -> Result<(), Fault> {
        let disclaiming =
            [self.group.kernel, self.function].into_iter().find(|f| f.disclaimed.contains(&input));
        // A kernel always gets the x ids, and LLVM's attributor disclaims them even if it reads them.
        let is_always_given = self.function.kernel.is_some()
            && matches!(input, Input::WorkItemId(0) | Input::WorkGroupId(0));
        if let (Some(function), Some(attribute), false) =
            (disclaiming, input.disclaimer(), is_always_given)
        {
            let message = format!("@{} has \"{attribute}\", but that is read", function.name);
            return Err(FaultKind::StaleAttribute.because(message));
        }
        let (launch, wave_size) = (self.group.launch, self.group.wave_size);
        let shape = launch.shape.map(u64::from);
        let first_item = self.first_item;
        self.assign(result, |_, lane| {
            Value::known(match input {
                Input::WorkItemId(axis) => {
                    (first_item + lane) as u64 / shape[..axis].iter().product::<u64>() % shape[axis]
                }
                Input::WorkGroupId(axis) => launch.group_id(axis).into(),
                Input::WorkGroupSize(axis) => launch.whole_shape()[axis].into(),
                Input::DispatchPacket => Home::Global(region::DISPATCH_PACKET).centre(),
                Input::ImplicitArguments => Home::Global(region::IMPLICIT_ARGUMENTS).centre(),
                Input::Lane => lane as u64,
                Input::WaveSize => wave_size.into(),
            })
        });
        Ok(())
    }
}

#[inline(always)]
fn on_defined_lanes(scalar: Scalar, result: &mut Column, [a, b, c]: [&Column; 3], mask: LaneMask) {
    result.tainted &= !mask;
    for lane in lanes(mask) {
        match scalar.on_bits([a.bits[lane], b.bits[lane], c.bits[lane]]) {
            Some(bits) => result.bits[lane] = bits,
            None => result.set(lane, Value::POISON),
        }
    }
}

fn pack(operands: &Registers, parts: &[BitRange], lane: usize) -> Value {
    let mut packed = Value::known(0);
    for part in parts {
        let value = operands.get(part.source, lane);
        if value.is_poison() {
            return value;
        }
        let place = |bits: u64| (bits >> part.from & low_bits(part.width)) << part.to;
        packed.bits |= place(value.bits);
        packed.unknown |= place(value.unknown);
    }
    packed
}

//! Arithmetic, comparisons and casts.

use llvm_sys::LLVMIntPredicate::{self, *};
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::LLVMValueKind::LLVMInstructionValueKind;

use super::types::{self, Kind, format_of, narrow_width_of, space_of, width_of};
use super::{Builder, Lowered, Slots, operands};
use crate::arith::wide::{self, limb_widths};
use crate::arith::{Flags, FloatOp, IntOp, Predicate, Scalar};
use crate::llvm::Node;
use crate::program::{BitRange, Op, Slot};

impl Builder {
    pub(super) fn arithmetic(&mut self, opcode: LLVMOpcode, node: Node) -> Lowered<Slots> {
        let operands = operands(node);
        if let Some((op, flags)) = integer_operation(opcode, node) {
            return self.integers(op, flags, &operands);
        }
        let Some(&source) = operands.first() else { return Err(node.describe()) };
        let op = match opcode {
            LLVMFAdd => FloatOp::Add,
            LLVMFSub => FloatOp::Sub,
            LLVMFMul => FloatOp::Mul,
            LLVMFDiv => FloatOp::Div,
            LLVMFRem => FloatOp::Binary(|x, y| x % y),
            LLVMFCmp => FloatOp::Compare(node.float_predicate() as u8),
            LLVMFPTrunc | LLVMFPExt => FloatOp::Convert(format_of(node)?),
            LLVMFPToUI | LLVMFPToSI => {
                let (width, signed) = (narrow_width_of(node)?, opcode == LLVMFPToSI);
                FloatOp::ToInt { width, signed, saturates: false }
            }
            LLVMUIToFP | LLVMSIToFP => {
                let op =
                    FloatOp::FromInt { width: width_of(source)?, signed: opcode == LLVMSIToFP };
                return self.map(Scalar::Float { op, format: format_of(node)? }, &operands);
            }
            LLVMFNeg => return self.with_constant(IntOp::Xor, source, format_of(node)?.sign()),
            _ => return self.cast(opcode, node, source),
        };
        self.floats(op, &operands)
    }

    pub(super) fn floats(&mut self, op: FloatOp, operands: &[Node]) -> Lowered<Slots> {
        self.map(Scalar::Float { op, format: format_of(operands[0])? }, operands)
    }

    pub(super) fn with_constant(&mut self, op: IntOp, node: Node, bits: u64) -> Lowered<Slots> {
        let (scalar, constant) = (Scalar::int(op, width_of(node)?), self.known(bits));
        self.elementwise(&[node], |this, x| Ok(vec![this.scalar(scalar, &[x[0][0], constant])]))
    }

    /// An operation on integers of any width, on pointers' addresses, or on vectors of either.
    pub(super) fn integers(
        &mut self,
        op: IntOp,
        flags: Flags,
        operands: &[Node],
    ) -> Lowered<Slots> {
        let width = width_of(operands[0])?;
        self.elementwise(operands, |this, elements| {
            if matches!(op, IntOp::UDiv | IntOp::URem | IntOp::SDiv | IntOp::SRem) {
                this.check_division(op, width, elements[0], elements[1])?;
            }
            this.integer(op, width, flags, elements)
        })
    }

    pub(super) fn integer(
        &mut self,
        op: IntOp,
        width: u32,
        flags: Flags,
        operands: &[&[Slot]],
    ) -> Lowered<Slots> {
        if width <= 64 {
            let operands: Slots = operands.iter().map(|operand| operand[0]).collect();
            return Ok(vec![self.scalar(Scalar::Int { op, width, flags }, &operands)]);
        }
        if matches!(op, IntOp::And | IntOp::Or | IntOp::Xor) {
            let limbs = limb_widths(width).enumerate().map(|(limb, width)| {
                let operands = [operands[0][limb], operands[1][limb]];
                self.scalar(Scalar::Int { op, width, flags }, &operands)
            });
            let limbs: Slots = limbs.collect();
            return Ok(self.resize(&limbs, width, width));
        }
        if !wide::supports(op) {
            return Err(format!("{op:?} on i{width}"));
        }
        let count = if matches!(op, IntOp::Compare(_)) { 1 } else { operands[0].len() };
        let operands = operands.iter().map(|operand| operand.to_vec()).collect();
        Ok(self.define(count, |result| Op::Wide { result, op, width, flags, operands }))
    }

    fn integer_constant(&mut self, number: impl Into<num_bigint::BigInt>, width: u32) -> Slots {
        wide::limbs(&number.into(), width).into_iter().map(|limb| self.known(limb)).collect()
    }

    fn check_division(&mut self, op: IntOp, width: u32, a: &[Slot], b: &[Slot]) -> Lowered<()> {
        let mut differs = |value: &[Slot], from: num_bigint::BigInt| {
            let operands = [value, &self.integer_constant(from, width)];
            let unequal = IntOp::Compare(Predicate::UNEQUAL);
            self.integer(unequal, width, Flags::NONE, &operands).map(|result| result[0])
        };
        let nonzero = differs(b, 0.into())?;
        if matches!(op, IntOp::SDiv | IntOp::SRem) {
            let harmless = differs(b, (-1).into())?;
            let negatable = differs(a, num_bigint::BigInt::from(1) << (width - 1))?;
            let condition = self.scalar(Scalar::Select, &[harmless, harmless, negatable]);
            self.emit(Op::Require { condition, what: "a division must not overflow" });
        }
        self.emit(Op::Require { condition: nonzero, what: "a divisor must not be zero" });
        Ok(())
    }

    fn cast(&mut self, opcode: LLVMOpcode, node: Node, source: Node) -> Lowered<Slots> {
        let (from, to) = (width_of(source)?, width_of(node)?);
        match opcode {
            LLVMBitCast if matches!(Kind::of(node.ty())?, Kind::Pointer(_)) => self.value(source),
            LLVMBitCast => {
                let value = self.value(source)?;
                Ok(self.repack(&value, from, to, types::element_count(node.ty())))
            }
            LLVMAddrSpaceCast => {
                let cast = Scalar::CastPointer { from: space_of(source)?, to: space_of(node)? };
                self.elementwise(&[source], |this, x| {
                    let address = this.scalar(cast, &x[0][..1]);
                    let is_own_anchor = x[0][0] == x[0][1];
                    Ok(vec![
                        address,
                        if is_own_anchor { address } else { this.scalar(cast, &x[0][1..]) },
                    ])
                })
            }
            LLVMPtrToInt | LLVMPtrToAddr => {
                self.elementwise(&[source], |this, x| Ok(this.resize(&x[0][..1], from, to)))
            }
            LLVMIntToPtr => {
                self.elementwise(&[source], |this, x| Ok(this.resize(x[0], from, to).repeat(2)))
            }
            LLVMTrunc => self
                .elementwise(&[source], |this, x| this.truncate(x[0], from, to, wrap_flags(node))),
            LLVMZExt if node.has_nneg() && from <= 64 => self.elementwise(&[source], |this, x| {
                let checked = this.integer(IntOp::ZExt, from, strict(true), x)?;
                Ok(this.resize(&checked, from, to))
            }),
            LLVMZExt => self.elementwise(&[source], |this, x| Ok(this.resize(x[0], from, to))),
            LLVMSExt if to <= 64 => self.integers(IntOp::SExt(to), Flags::NONE, &[source]),
            LLVMSExt => self.elementwise(&[source], |this, x| {
                let (value, gap) =
                    (this.resize(x[0], from, to), this.integer_constant(to - from, to));
                let raised = this.integer(IntOp::Shl, to, Flags::NONE, &[&value, &gap])?;
                this.integer(IntOp::AShr, to, Flags::NONE, &[&raised, &gap])
            }),
            _ => Err(node.describe()),
        }
    }

    fn truncate(&mut self, value: &[Slot], from: u32, to: u32, flags: Flags) -> Lowered<Slots> {
        if from <= 64 {
            return self.integer(IntOp::Trunc(to), from, flags, &[value]);
        }
        if flags == Flags::NONE {
            return Ok(self.resize(value, from, to));
        }
        // Shifting the dropped bits out makes the same promises.
        let gap = self.integer_constant(from - to, from);
        let raised = self.integer(IntOp::Shl, from, flags, &[value, &gap])?;
        let lowered = self.integer(IntOp::LShr, from, Flags::NONE, &[&raised, &gap])?;
        Ok(self.resize(&lowered, from, to))
    }

    /// Truncates or zero-extends an integer. If one limb is poison, all of the result's are.
    pub(super) fn resize(&mut self, value: &[Slot], from: u32, to: u32) -> Slots {
        if from <= to && to <= 64 { value.to_vec() } else { self.repack(value, from, to, 1) }
    }

    /// Reads elements of `from` bits as `count` elements of `to` bits, with zeros past the end.
    /// An element is poison if any that it overlaps is.
    pub(super) fn repack(&mut self, value: &[Slot], from: u32, to: u32, count: usize) -> Slots {
        if from == to && to <= 64 {
            return value.to_vec();
        }
        let spans = |first: u32, element_width: u32| {
            limb_widths(element_width).cycle().scan(first, |next, width| {
                *next += width;
                Some(*next - width..*next)
            })
        };
        let sources: Vec<_> = value.iter().copied().zip(spans(0, from)).collect();
        let mut result = Slots::new();
        for start in (0..count as u32).map(|element| element * to) {
            for limb in spans(start, to).take(to.div_ceil(64) as usize) {
                let overlapping =
                    sources.iter().filter(|(_, span)| span.start < start + to && start < span.end);
                let parts = overlapping.map(|&(source, ref span)| {
                    let (low, high) = (span.start.max(limb.start), span.end.min(limb.end));
                    if low >= high {
                        return BitRange { source, from: 0, width: 0, to: 0 };
                    }
                    BitRange {
                        source,
                        from: low - span.start,
                        width: high - low,
                        to: low - limb.start,
                    }
                });
                result.extend(self.define(1, |result| Op::Pack { result, parts: parts.collect() }));
            }
        }
        result
    }
}

pub const fn strict(strict: bool) -> Flags {
    Flags { strict, ..Flags::NONE }
}

fn wrap_flags(node: Node) -> Flags {
    // The C API cannot ask a constant expression for its flags.
    if node.kind() != LLVMInstructionValueKind {
        return Flags::NONE;
    }
    Flags { no_unsigned_wrap: node.has_nuw(), no_signed_wrap: node.has_nsw(), strict: false }
}

fn integer_operation(opcode: LLVMOpcode, node: Node) -> Option<(IntOp, Flags)> {
    Some(match opcode {
        LLVMAdd => (IntOp::Add, wrap_flags(node)),
        LLVMSub => (IntOp::Sub, wrap_flags(node)),
        LLVMMul => (IntOp::Mul, wrap_flags(node)),
        LLVMShl => (IntOp::Shl, wrap_flags(node)),
        LLVMUDiv => (IntOp::UDiv, strict(node.is_exact())),
        LLVMSDiv => (IntOp::SDiv, strict(node.is_exact())),
        LLVMLShr => (IntOp::LShr, strict(node.is_exact())),
        LLVMAShr => (IntOp::AShr, strict(node.is_exact())),
        LLVMURem => (IntOp::URem, Flags::NONE),
        LLVMSRem => (IntOp::SRem, Flags::NONE),
        LLVMAnd => (IntOp::And, Flags::NONE),
        LLVMOr => (IntOp::Or, strict(node.is_disjoint())),
        LLVMXor => (IntOp::Xor, Flags::NONE),
        LLVMICmp => {
            (IntOp::Compare(predicate(node.integer_predicate())), strict(node.has_samesign()))
        }
        _ => return None,
    })
}

pub const fn predicate(llvm: LLVMIntPredicate) -> Predicate {
    Predicate {
        signed: matches!(llvm, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE),
        less: matches!(llvm, LLVMIntNE | LLVMIntULT | LLVMIntULE | LLVMIntSLT | LLVMIntSLE),
        equal: matches!(llvm, LLVMIntEQ | LLVMIntULE | LLVMIntUGE | LLVMIntSLE | LLVMIntSGE),
        greater: matches!(llvm, LLVMIntNE | LLVMIntUGT | LLVMIntUGE | LLVMIntSGT | LLVMIntSGE),
    }
}

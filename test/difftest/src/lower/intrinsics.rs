//! Intrinsics that every target has.

use std::cmp::Ordering::{Greater, Less};

use llvm_sys::LLVMIntPredicate::*;

use super::arithmetic::{predicate, strict};
use super::types::{self, format_of, narrow_width_of, width_of};
use super::{Builder, Lowered, Slots};
use crate::FaultKind;
use crate::arith::{Flags, FloatOp, IntOp, Predicate, Scalar};
use crate::llvm::Node;
use crate::program::Op;
use crate::value::Value;
use crate::value::low_bits;

impl Builder {
    pub(super) fn intrinsic(
        &mut self,
        call: Node,
        full_name: &str,
        arguments: &[Node],
    ) -> Lowered<Slots> {
        let name = base_name(full_name).ok_or_else(|| format!("a call to @{full_name}"))?;
        if let Some(op) = integer_intrinsic(name) {
            return self.integers(op, Flags::NONE, arguments);
        }
        if let Some(op) = float_intrinsic(name) {
            return self.floats(op, arguments);
        }
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce_vector(operation, call, arguments);
        }
        let is_set = |index: usize| arguments[index].as_integer() == Some(1);
        let effect = match name {
            "abs" => return self.integers(IntOp::Abs, strict(is_set(1)), &arguments[..1]),
            "ctlz" => {
                return self.integers(IntOp::LeadingZeros, strict(is_set(1)), &arguments[..1]);
            }
            "cttz" => {
                return self.integers(IntOp::TrailingZeros, strict(is_set(1)), &arguments[..1]);
            }
            "experimental.cttz.elts" => return self.first_set(arguments[0], is_set(1)),
            "scmp" | "ucmp" => return self.three_way(name == "scmp", call, arguments),
            "fabs" => {
                return self.with_constant(IntOp::And, arguments[0], format_of(call)?.sign() - 1);
            }
            "copysign" => return self.copy_sign(arguments),
            "ldexp" => return self.floats(FloatOp::Scale(width_of(arguments[1])?), arguments),
            "frexp" => {
                let exponent = FloatOp::Exponent(types::Kind::of(call.ty().field(1))?.width());
                let fraction = self.floats(FloatOp::Unary(|x| libm::frexp(x).0), arguments)?;
                return Ok([fraction, self.floats(exponent, arguments)?].concat());
            }
            "fptosi.sat" | "fptoui.sat" => {
                let (width, signed) = (narrow_width_of(call)?, name == "fptosi.sat");
                return self.floats(FloatOp::ToInt { width, signed, saturates: true }, arguments);
            }
            "memcpy" | "memcpy.inline" => return self.copy(call, false),
            "memmove" => return self.copy(call, true),
            "memset" | "memset.inline" => return self.fill(call),
            "launder.invariant.group"
            | "strip.invariant.group"
            | "expect"
            | "ptr.annotation"
            | "expect.with.probability"
            | "arithmetic.fence" => return self.value(arguments[0]),
            "ptrmask" => {
                let and = Scalar::int(IntOp::And, width_of(call)?);
                return self.elementwise(arguments, |this, x| {
                    Ok(vec![this.scalar(and, &[x[0][0], x[1][0]]), x[0][1]])
                });
            }
            "objectsize" => {
                let (pointer, width) = (self.pointer(arguments[0])?, narrow_width_of(call)?);
                let if_unknown = if is_set(1) { 0 } else { low_bits(width) };
                return Ok(self.define(1, |result| Op::ObjectSize {
                    result,
                    pointer,
                    width,
                    if_unknown,
                }));
            }
            "lifetime.start" | "lifetime.end" => Op::Lifetime {
                object: self.pointer(arguments[0])?,
                starts: name == "lifetime.start",
            },
            "assume" => Op::Require {
                condition: self.single(arguments[0])?,
                what: "an assumption must hold",
            },
            "trap" | "ubsantrap" => {
                Op::Fail(FaultKind::UndefinedBehaviour.because("the kernel traps"))
            }
            // The stack is released on return in any case.
            "is.constant"
            | "invariant.start"
            | "invariant.end"
            | "stacksave"
            | "stackrestore"
            | "experimental.noalias.scope.decl"
            | "sideeffect"
            | "donothing"
            | "prefetch"
            | "fake.use"
            | "var.annotation" => {
                return Ok(vec![self.known(0); types::slot_count(self.module, call.ty())?]);
            }
            _ => match name.strip_suffix(".with.overflow") {
                Some(operation) => return self.with_overflow(operation, arguments),
                None => return self.target_intrinsic(call, name, arguments),
            },
        };
        self.emit(effect);
        Ok(Slots::new())
    }

    fn copy_sign(&mut self, arguments: &[Node]) -> Lowered<Slots> {
        let format = format_of(arguments[0])?;
        let magnitudes = self.with_constant(IntOp::And, arguments[0], format.sign() - 1)?;
        let signs = self.with_constant(IntOp::And, arguments[1], format.sign())?;
        let or = Scalar::int(IntOp::Or, format.width());
        Ok(magnitudes.into_iter().zip(signs).map(|(x, sign)| self.scalar(or, &[x, sign])).collect())
    }

    fn three_way(&mut self, signed: bool, call: Node, arguments: &[Node]) -> Lowered<Slots> {
        let [above, below] = [LLVMIntUGT, LLVMIntULT].map(|order| {
            let compare = IntOp::Compare(Predicate { signed, ..predicate(order) });
            self.integers(compare, Flags::NONE, arguments)
        });
        let subtract = Scalar::int(IntOp::Sub, narrow_width_of(call)?);
        Ok(above?.into_iter().zip(below?).map(|(a, b)| self.scalar(subtract, &[a, b])).collect())
    }

    fn with_overflow(&mut self, operation: &str, arguments: &[Node]) -> Lowered<Slots> {
        let (wrapping, witness) = match operation {
            "uadd" => (IntOp::Add, IntOp::UAddSat),
            "sadd" => (IntOp::Add, IntOp::SAddSat),
            "usub" => (IntOp::Sub, IntOp::USubSat),
            "ssub" => (IntOp::Sub, IntOp::SSubSat),
            "umul" => (IntOp::Mul, IntOp::UMulOverflows),
            _ => (IntOp::Mul, IntOp::SMulOverflows),
        };
        let results = self.integers(wrapping, Flags::NONE, arguments)?;
        let mut overflows = self.integers(witness, Flags::NONE, arguments)?;
        if wrapping != IntOp::Mul {
            // A sum overflows just when saturating changes it.
            let differ = Scalar::int(IntOp::Compare(Predicate::UNEQUAL), width_of(arguments[0])?);
            for (saturated, &wrapped) in overflows.iter_mut().zip(&results) {
                *saturated = self.scalar(differ, &[*saturated, wrapped]);
            }
        }
        Ok([results, overflows].concat())
    }

    /// The index of the first element of a mask that is set.
    fn first_set(&mut self, mask: Node, none_is_poison: bool) -> Lowered<Slots> {
        if width_of(mask)? != 1 {
            return Err("a count of elements that are wider than a bit".into());
        }
        let bits = self.value(mask)?;
        let none = if none_is_poison { Value::POISON } else { Value::known(bits.len() as u64) };
        let mut first = self.constants.slot(none);
        for (index, &bit) in bits.iter().enumerate().rev() {
            let index = self.constants.slot(Value::known(index as u64));
            first = self.scalar(Scalar::Select, &[bit, index, first]);
        }
        Ok(vec![first])
    }

    fn reduce_vector(&mut self, operation: &str, call: Node, arguments: &[Node]) -> Lowered<Slots> {
        let combine = reduction(operation, call)?;
        let elements = self.values_of(arguments)?.into_iter();
        Ok(elements
            .reduce(|sum, element| self.scalar(combine, &[sum, element]))
            .into_iter()
            .collect())
    }
}

/// The operation that a vector's or a wave's reduction repeats.
pub fn reduction(operation: &str, call: Node) -> Lowered<Scalar> {
    let int = |op: IntOp| Ok(Scalar::int(op, narrow_width_of(call)?));
    let float = |op: FloatOp| Ok(Scalar::Float { op, format: format_of(call)? });
    match operation {
        "add" => int(IntOp::Add),
        "sub" => int(IntOp::Sub),
        "mul" => int(IntOp::Mul),
        "and" => int(IntOp::And),
        "or" => int(IntOp::Or),
        "xor" => int(IntOp::Xor),
        "umin" => int(IntOp::UMin),
        "umax" => int(IntOp::UMax),
        "smin" | "min" => int(IntOp::SMin),
        "smax" | "max" => int(IntOp::SMax),
        "fadd" => float(FloatOp::Add),
        "fmul" => float(FloatOp::Mul),
        "fmin" => float(FloatOp::Extreme { keep: Less, ignores_nan: true }),
        "fmax" => float(FloatOp::Extreme { keep: Greater, ignores_nan: true }),
        _ => Err(format!("a reduction by {operation}")),
    }
}

/// `llvm.memcpy.p0.p5.i32` gives `memcpy`.
pub fn base_name(full_name: &str) -> Option<&str> {
    let is_type = |word: &str| {
        let rest = word.strip_prefix("bf").or_else(|| word.strip_prefix(['i', 'f', 'p', 'v']));
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut name = full_name.strip_prefix("llvm.")?;
    while let Some((head, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = head;
    }
    Some(name)
}

fn integer_intrinsic(name: &str) -> Option<IntOp> {
    Some(match name {
        "umin" => IntOp::UMin,
        "umax" => IntOp::UMax,
        "smin" => IntOp::SMin,
        "smax" => IntOp::SMax,
        "umulh" => IntOp::UMulHigh,
        "smulh" => IntOp::SMulHigh,
        "ctpop" => IntOp::CountOnes,
        "bswap" => IntOp::SwapBytes,
        "bitreverse" => IntOp::ReverseBits,
        "fshl" => IntOp::FunnelLeft,
        "fshr" => IntOp::FunnelRight,
        "uadd.sat" => IntOp::UAddSat,
        "usub.sat" => IntOp::USubSat,
        "sadd.sat" => IntOp::SAddSat,
        "ssub.sat" => IntOp::SSubSat,
        "amdgcn.perm" => IntOp::PermuteBytes,
        "amdgcn.alignbyte" => IntOp::AlignBytes,
        "amdgcn.ubfe" => IntOp::UBitField,
        "amdgcn.sbfe" => IntOp::SBitField,
        _ => return None,
    })
}

fn float_intrinsic(name: &str) -> Option<FloatOp> {
    use FloatOp::{Binary, Extreme, Unary};
    Some(match name {
        "fma" | "fmuladd" => FloatOp::Fma,
        "minnum" | "minimumnum" => Extreme { keep: Less, ignores_nan: true },
        "maxnum" | "maximumnum" => Extreme { keep: Greater, ignores_nan: true },
        "minimum" => Extreme { keep: Less, ignores_nan: false },
        "maximum" => Extreme { keep: Greater, ignores_nan: false },
        "is.fpclass" | "amdgcn.class" => FloatOp::Class,
        "canonicalize" => Unary(|x| x),
        "floor" => Unary(f64::floor),
        "ceil" => Unary(f64::ceil),
        "trunc" => Unary(f64::trunc),
        "round" => Unary(f64::round),
        "rint" | "nearbyint" | "roundeven" => Unary(f64::round_ties_even),
        "sqrt" | "amdgcn.sqrt" => Unary(f64::sqrt),
        "sin" => Unary(f64::sin),
        "cos" => Unary(f64::cos),
        "exp" => Unary(f64::exp),
        "exp2" | "amdgcn.exp2" => Unary(f64::exp2),
        "exp10" => Unary(libm::exp10),
        "log" => Unary(f64::ln),
        "log2" | "amdgcn.log" => Unary(f64::log2),
        "log10" => Unary(f64::log10),
        "pow" => Binary(f64::powf),
        "amdgcn.rcp" => Unary(f64::recip),
        "amdgcn.rsq" => Unary(|x| x.sqrt().recip()),
        "amdgcn.frexp.mant" => Unary(|x| libm::frexp(x).0),
        "amdgcn.fract" => FloatOp::Fract,
        "amdgcn.trig.preop" => FloatOp::TwoOverPi,
        "amdgcn.fmed3" => FloatOp::Median,
        _ => return None,
    })
}

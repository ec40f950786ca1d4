//! The remarks on objects that the analysis refuses.

use super::advice::Advice;
use super::explanation::{Explanation, callee_name, explanation};
use super::missed::SHRINK;
use super::pins;
use super::reporter::Reporter;
use super::variables::Fate;
use crate::config::Scope;
use crate::llvm::{Opcode, RemarkKind, Value};
use crate::promote::analysis::Refused;
use crate::promote::object::{Reason, Refusal, limits};
use crate::promote::prepare::foreign;
use crate::promote::prepare::inline::{self, Hindrance};
use wavelift_plan::Pin;

const FRAGILE: &str =
    ", which is not inlined near a volatile copy or a vector of odd-width integers";

const NO_VARIANT: &str = ", which is not inlined, and could not take it in registers or in LDS";

const PASS_VALUES: &str = "pass the values it needs";

impl Reporter<'_> {
    pub(super) fn refused<'ir>(&self, refused: &[Refused<'ir>], advice: &Advice) -> Vec<Fate<'ir>> {
        let fate = |object: &Refused<'ir>, alloca| {
            let refusal = object.refusals[0];
            let (mut explanation, at) = match object.pin {
                // A pin is on the declaration, where the remark is already.
                pin @ Some(Pin::Scratch) => {
                    let why = pins::reason(alloca, Pin::Scratch);
                    (Explanation { pin, ..explanation("Pinned", why, "") }, None)
                }
                _ if advice.followed.iter().any(|it| it.get(self.context) == Some(alloca))
                    || self.config.scope == Scope::AnyHome && foreign::can_split(object) =>
                {
                    let help = advice.help(self.context, alloca, SHRINK);
                    (explanation("NotProfitable", advice.small_gain(), help), None)
                }
                _ => (self.explain_refusal(refusal), Some(refusal.at)),
            };
            // No setting helps with the other refusals.
            let is_open = |at| {
                matches!(inline::hindrance(self.context, at), None | Some(Hindrance::NoInline))
            };
            if refusal.reason == Reason::PassedToCall && at.is_some_and(is_open) {
                explanation.help = advice.help(self.context, alloca, &explanation.help);
            }
            Fate {
                kind: RemarkKind::Missed,
                alloca,
                bytes: None,
                verb: "stays in scratch",
                explanation,
                at,
            }
        };
        let fate = &fate;
        refused
            .iter()
            .flat_map(|it| it.allocas.iter().map(move |&alloca| fate(it, alloca)))
            .collect()
    }

    pub(super) fn explain_refusal(&self, Refusal { reason, at }: Refusal) -> Explanation {
        match reason {
            Reason::PassedToCall => self.explain_call(at),
            Reason::Dynamic => explanation(
                "Dynamic",
                "it is allocated at run time",
                "give it a constant or bounded size, and declare it outside any loop",
            ),
            Reason::TooLarge if matches!(at.opcode(), Opcode::Load | Opcode::Store) => explanation(
                "TooLarge",
                format!("one load or store is over the limit of {} bytes", limits::VALUE_BYTES),
                "access only the elements that are needed",
            ),
            Reason::TooLarge => explanation(
                "TooLarge",
                format!("it, or a copy of it, is over the limit of {} bytes", limits::OBJECT_BYTES),
                "make it smaller, or keep it in global memory",
            ),
            Reason::TooManyAccesses => explanation(
                "TooComplex",
                "its accesses or its pointers are past the limits of the analysis",
                "split it into smaller variables",
            ),
            Reason::LongCopies => explanation(
                "CodeGrowth",
                "unrolling the long copies from it would add too much code",
                "copy it in fewer places, or in a loop",
            ),
            Reason::AddressStored if base(at.operand(0)) == base(at.operand(1)) => explanation(
                "PointsIntoItself",
                "it holds its own address, and another access may read or replace that pointer",
                "bound the indices of its arrays, or store an index in place of the pointer",
            ),
            Reason::AddressStored => explanation(
                "AddressStored",
                "its address is stored in memory that is not promoted",
                "store an index in place of the pointer",
            ),
            Reason::AddressAsInteger => explanation(
                "AddressAsInteger",
                "its address is used as a number",
                "use an index, or the difference of two pointers into it",
            ),
            Reason::MeetsUnknownPointer => explanation(
                "UnknownPointer",
                "a pointer to it is merged or compared with one of unknown origin",
                "choose between the loaded values, not between the pointers",
            ),
            Reason::Atomic => explanation(
                "Atomic",
                "it is accessed atomically",
                "use plain accesses: no other lane can see it",
            ),
            Reason::VolatileShape => explanation(
                "Volatile",
                "a volatile access to it is a copy, is unaligned, or is over 16 bytes",
                "remove 'volatile'",
            ),
            Reason::OpaqueType => explanation(
                "OpaqueType",
                "it is accessed as a type with no fixed layout on AMDGPU",
                "",
            ),
            Reason::NonIntegralPointer => explanation(
                "NonIntegralPointer",
                "it holds buffer pointers that are copied as bytes or overlap other data",
                "load and store them only as pointers",
            ),
            Reason::UnsupportedUse => explanation(
                "UnsupportedUse",
                "its address has a use that is not a load, a store or address arithmetic",
                "",
            ),
            Reason::PinnedToScratch => explanation("Pinned", "it is pinned there", ""),
        }
    }

    fn explain_call(&self, call: Value) -> Explanation {
        let (state, help) = match inline::hindrance(self.context, call) {
            _ if call.intrinsic().is_some() || call.callee().is_none() => ("", PASS_VALUES),
            Some(Hindrance::NoInline) => (NO_VARIANT, PASS_VALUES),
            Some(hindrance) => hindered(hindrance),
            None if *self
                .is_fragile
                .get_or_init(|| inline::is_fragile(self.context.function())) =>
            {
                hindered(Hindrance::Fragile)
            }
            None => (
                ", which is not inlined, as that would not pay or would add too much code",
                PASS_VALUES,
            ),
        };
        explanation("PassedToCall", format!("it is passed to {}{state}", callee_name(call)), help)
    }
}

/// What a pointer comes from, by steps and casts.
fn base(mut pointer: Value) -> Value {
    while matches!(pointer.opcode(), Opcode::Gep | Opcode::AddrSpaceCast) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// What follows the name of a callee that cannot be inlined, and what would help.
pub(super) fn hindered(hindrance: Hindrance) -> (&'static str, &'static str) {
    match hindrance {
        Hindrance::Undefined => {
            (", which is not defined here", "define it in this file, or use LTO")
        }
        Hindrance::Replaceable => (", which the linker may replace", "remove its 'weak'"),
        Hindrance::NoInline => (", which must not be inlined", "remove its 'noinline'"),
        Hindrance::Recursive => (", which is recursive", "turn the recursion into a loop"),
        Hindrance::Incompatible => (", which cannot be inlined here", PASS_VALUES),
        Hindrance::Fragile => (FRAGILE, "mark it 'always_inline'"),
    }
}

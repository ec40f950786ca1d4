//! The remarks on what leaves scratch.

use super::explanation::{Explanation, explanation};
use super::pins;
use super::reporter::Reporter;
use super::shares::{Destination, shares};
use super::variables::Fate;
use crate::llvm::{Remark, RemarkKind, Value};
use crate::promote::estimate::Estimate;
use crate::promote::object::Object;
use crate::promote::prepare::calls::VARIANT_SUFFIX;
use wavelift_plan::{Index, Plan};

impl Reporter<'_> {
    /// For a vector of stock LLVM's making, which no longer has a variable's name.
    pub fn changed_vector(&self, name: &'static str, outcome: &str, reason: &str) {
        self.emit(
            (Remark::new(RemarkKind::Passed, name, None).text("a vector in '"))
                .field("Kernel", self.function_name())
                .text(format!("' {outcome}: "))
                .field("Reason", reason),
        );
    }

    pub(super) fn inlined(&self, call: Value, alloca: Value) {
        self.about_call(
            "Inlined",
            call,
            alloca,
            [" is passed to '", "', which is inlined to free it"],
        );
    }

    pub(super) fn passed_by_value(&self, call: Value, alloca: Value) {
        self.about_call("ByValue", call, alloca, [" is passed in registers to a copy of '", "'"]);
    }

    pub(super) fn shared(&self, call: Value, alloca: Value) {
        let words = [" moves to LDS: a copy of '", "' can reach it there"];
        self.about_call("Lds", call, alloca, words);
    }

    fn about_call(
        &self,
        name: &'static str,
        call: Value,
        alloca: Value,
        [before, after]: [&str; 2],
    ) {
        if let Some(callee) = call.callee().filter(|_| self.has_listener) {
            let symbol = callee.name();
            let original =
                symbol.split_once(VARIANT_SUFFIX).and_then(|it| callee.module().function(it.0));
            let callee = original.unwrap_or(callee);
            let remark = self.about(RemarkKind::Passed, name, alloca).text(before);
            self.emit(remark.field("Callee", callee.short_name()).text(after));
        }
    }

    pub(super) fn hoisted(&self, alloca: Value, bytes: u32) {
        if self.has_listener {
            let remark = self.about(RemarkKind::Passed, "FixedSize", alloca);
            let remark =
                remark.text(" is no longer allocated at run time: it never has more than ");
            self.emit(remark.field("Bytes", bytes).text(" bytes"));
        }
    }

    pub(super) fn prepared(&self, name: &'static str, alloca: Value, text: &str) {
        if self.has_listener {
            self.emit(self.about(RemarkKind::Passed, name, alloca).text(text));
        }
    }

    pub(super) fn followed(&self, alloca: Value, offset: i64) {
        if self.has_listener {
            let remark = self.about(RemarkKind::Passed, "HeldAddress", alloca);
            let remark =
                remark.text(" has a pointer to a local variable at byte ").field("Offset", offset);
            self.emit(
                remark.text(": the pointer moves to registers, so that its target can move too"),
            );
        }
    }

    pub fn promoted(&self, estimate: &Estimate, plan: &Plan) {
        if !self.has_listener {
            return;
        }
        let mut fates = Vec::new();
        let objects = estimate.survey.objects.iter().zip(&estimate.problem.objects);
        for ((object, stated), homes) in objects.zip(&plan.objects) {
            let obstacle = self.lds_obstacle(estimate, stated);
            let has_tail = homes.homes().any(|home| home.tail_in_scratch().is_some());
            for (member, shares) in object.members.iter().zip(shares(object, stated, homes)) {
                let pin = object.pin.filter(|&pin| pins::honours(&shares, pin));
                for (destination, share) in shares {
                    if let Some((name, verb, why)) = wording(object, destination, share.index) {
                        let why: String = match (destination, share.index, pin, &obstacle) {
                            (Destination::Registers | Destination::Lds, _, Some(pin), _) => {
                                pins::reason(member.alloca, pin).into()
                            }
                            (Destination::Registers | Destination::Lds, Index::Divergent, ..) if has_tail => {
                                "its first slots are the hot ones, as in a stack, and a branch skips the rest".into()
                            }
                            (Destination::Registers, Index::Divergent, _, Some(obstacle)) => {
                                format!("{why}; {obstacle}")
                            }
                            _ => why.into(),
                        };
                        let pin = pin.filter(|_| {
                            matches!(destination, Destination::Registers | Destination::Lds)
                        });
                        fates.push(Fate {
                            kind: RemarkKind::Passed,
                            alloca: member.alloca,
                            bytes: Some(share.bytes),
                            verb,
                            explanation: Explanation { pin, ..explanation(name, why, "") },
                            at: None,
                        });
                    }
                }
            }
        }
        self.tell(fates);
    }
}

/// A remark's name, what happened, and why.
fn wording(
    object: &Object,
    destination: Destination,
    index: Index,
) -> Option<(&'static str, &'static str, &'static str)> {
    use Destination::*;
    let why = match (destination, index) {
        (Scratch, _) => return None,
        (Unused, _) => "once optimised, no value is both written and read there",
        (Constant, _) => "each byte only ever receives one constant",
        (Lds, _) if object.is_volatile => "it is volatile, so it must stay in memory",
        (Registers, Index::Constant) => "every index is constant",
        (Registers, Index::Uniform) => "every index is the same in all lanes",
        (Registers, Index::Divergent) => {
            "each thread has its own index, and compare-and-select is the cheapest way that fits"
        }
        (Lds, Index::Constant) => "the registers are needed for other values",
        (Lds, Index::Uniform) => "an LDS access is the cheapest way to index it that fits",
        (Lds, Index::Divergent) => {
            "each thread has its own index, which costs nothing extra in LDS"
        }
    };
    let (name, verb) = match destination {
        Registers => ("Registers", "moves to registers"),
        Lds => ("Lds", "moves to LDS"),
        Constant => ("Constant", "becomes a constant table"),
        Unused | Scratch => ("Unused", "is dropped"),
    };
    Some((name, verb, why))
}

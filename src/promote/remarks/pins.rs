//! The warnings for pins that are not honoured.

use super::explanation::{Explanation, explanation, with_reason};
use super::reporter::Reporter;
use super::shares::{Destination, Shares, shares};
use crate::config::annotation;
use crate::llvm::{RemarkKind, Value};
use crate::promote::estimate::Estimate;
use wavelift_plan::{self as plan, Pin, Plan};

/// Why a variable is where its object's pin says.
pub fn reason(alloca: Value, pin: Pin) -> &'static str {
    match annotation::pins_on(alloca).contains(&pin) {
        true => "it is pinned there",
        false => "it shares a pointer with a variable that is pinned there",
    }
}

pub fn honours(shares: &Shares, pin: Pin) -> bool {
    let wanted = match pin {
        Pin::Registers => Destination::Registers,
        Pin::Lds => Destination::Lds,
        Pin::Constant => Destination::Constant,
        Pin::Scratch => Destination::Scratch,
    };
    shares.keys().all(|&destination| destination == wanted || destination == Destination::Unused)
}

impl Reporter<'_> {
    pub(super) fn pins_not_honoured(&self, estimate: &Estimate, plan: &Plan) {
        for object in &estimate.survey.refused {
            let Some(pin) = object.pin else { continue };
            let refusal = object.refusals[0];
            let failure = (pin != Pin::Scratch).then(|| self.explain_refusal(refusal));
            for &alloca in &object.allocas {
                self.warn(alloca, pin, failure.as_ref(), Some(refusal.at));
            }
        }
        for (number, object) in estimate.survey.objects.iter_enumerated() {
            let Some(pin) = object.pin else { continue };
            let stated = &estimate.problem.objects[number];
            let failure = explanation("", self.explain_pin(estimate, pin, stated), "");
            let shares = shares(object, stated, &plan.objects[number]);
            for (member, shares) in object.members.iter().zip(shares) {
                self.warn(member.alloca, pin, (!honours(&shares, pin)).then_some(&failure), None);
            }
        }
    }

    /// Warns of each pin on a variable that lost to `ruling`, and of that one if it failed.
    fn warn(&self, alloca: Value, ruling: Pin, failure: Option<&Explanation>, at: Option<Value>) {
        let why = format!(
            "it, or a variable with which it shares a pointer, is pinned to '{}'",
            ruling.name()
        );
        let conflict = explanation("", why, "use one pin for all of them");
        for pin in annotation::pins_on(alloca) {
            let (why, at) = if pin == ruling { (failure, at) } else { (Some(&conflict), None) };
            if let Some(why) = why {
                let remark = (self.about(RemarkKind::Warning, "PinNotHonoured", alloca))
                    .text(" is pinned to '")
                    .field("Home", pin.name())
                    .text("', but cannot go there");
                self.emit(with_reason(remark, why, at));
            }
        }
    }

    fn explain_pin(&self, estimate: &Estimate, pin: Pin, object: &plan::Object) -> String {
        let is_volatile = object.is_volatile;
        match pin {
            Pin::Lds => self.lds_obstacle(estimate, object).unwrap_or_else(|| {
                let lanes = estimate.problem.target.group_size;
                format!("a copy for each of {lanes} threads does not fit in LDS, or leaves too few waves")
            }),
            _ if is_volatile => "it is volatile".into(),
            Pin::Constant if !estimate.problem.allows_tables => {
                "tables need the pass wavelift-promote-alloca and an HSA triple".into()
            }
            Pin::Constant => {
                "a write to it has a variable value or offset, or two writes differ".into()
            }
            _ if !object.allows_registers || object.bytes > estimate.problem.register_limit => {
                "a promote-alloca option or attribute keeps it out of registers".into()
            }
            _ => "it does not fit in the registers, or indexing it would add too much code".into(),
        }
    }
}

//! The remarks on what stays in scratch.

use super::{Destination, Reporter, pins, shares};
use crate::annotation::Pin;
use crate::llvm::{Opcode, Remark, RemarkKind, Value};
use crate::options::Goal;
use crate::promote::analyse::{LdsObstacle, Refused};
use crate::promote::inline::{self, Hindrance};
use crate::promote::plan::{self, Candidate, Obstacle, Plan, Problem, Shortfall};
use crate::promote::refusal::{Reason, Refusal};
use crate::promote::{Study, limits};

const FRAGILE: &str =
    ", which is not inlined near a volatile copy or a vector of odd-width integers";

/// A remark's name, and its text.
pub struct Explanation {
    name: &'static str,
    why: String,
    help: String,
}

pub fn explanation(
    name: &'static str,
    why: impl Into<String>,
    help: impl Into<String>,
) -> Explanation {
    Explanation { name, why: why.into(), help: help.into() }
}

pub fn with_reason(remark: Remark, explanation: &Explanation, at: Option<Value>) -> Remark {
    let remark = remark.text(": ").field("Reason", &explanation.why);
    let remark = match at.and_then(Value::location) {
        Some(location) => remark.text(" (at ").field("Use", location).text(")"),
        None => remark,
    };
    if explanation.help.is_empty() {
        remark
    } else {
        remark.text("; ").field("Help", &explanation.help)
    }
}

fn callee_name(call: Value) -> String {
    match call.callee() {
        Some(callee) => format!("'{}'", callee.source_name()),
        None if call.is_inline_assembly() => "inline assembly".into(),
        None => "a function pointer".into(),
    }
}

impl Reporter<'_> {
    pub(super) fn refused(&self, refused: &[Refused]) {
        for object in refused.iter().filter(|_| self.has_listener) {
            let refusal = object.refusals[0];
            for &alloca in &object.allocas {
                let (explanation, at) = match object.pin {
                    // A pin is on the declaration, where the remark is already.
                    Some(pin @ Pin::Scratch) => {
                        (explanation("Pinned", pins::reason(alloca, pin), ""), None)
                    }
                    _ => (self.explain_refusal(refusal), Some(refusal.at)),
                };
                let remark = self.about(RemarkKind::Missed, explanation.name, alloca);
                self.emit(with_reason(remark.text(" stays in scratch"), &explanation, at));
            }
        }
    }

    pub(super) fn left_in_scratch(&self, study: &Study, plan: &Plan) {
        if !self.has_listener || plan.shortfalls.iter().all(Option::is_none) {
            return;
        }
        // So that the other goal is offered only where it would help.
        let other = (self.options.goal == Goal::Speed)
            .then(|| plan::choose(&Problem { goal: Goal::NoScratch, ..study.problem.clone() }));
        for (number, object) in study.survey.objects.iter().enumerate() {
            if let Some(shortfall) = plan.shortfalls[number] {
                let candidate = &study.problem.objects[number];
                let shares = shares(object, candidate, &plan.homes[number]);
                let could_move = other.as_ref().is_some_and(|p| p.shortfalls[number].is_none());
                let explanation = self.explain_shortfall(study, candidate, shortfall, could_move);
                // The access that registers would serve worst, or that rules them out.
                let hardest = (object.accesses.iter().rev())
                    .max_by_key(|access| (access.instruction.is_volatile(), access.index));
                for (member, shares) in object.members.iter().zip(&shares) {
                    if let Some(&share) = shares.get(&Destination::Scratch) {
                        let remark =
                            self.about(RemarkKind::Missed, explanation.name, member.alloca);
                        let remark = self.about_share(remark, member, share, "stays in scratch");
                        self.emit(with_reason(
                            remark,
                            &explanation,
                            hardest.map(|a| a.instruction),
                        ));
                    }
                }
            }
        }
    }

    pub(super) fn explain_refusal(&self, Refusal { reason, at }: Refusal) -> Explanation {
        match reason {
            Reason::PassedToCall => self.explain_call(at),
            Reason::Dynamic => explanation(
                "Dynamic",
                "it is allocated at run time",
                "give it a constant size, and declare it outside any loop",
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
        let (state, help) = match inline::hindrance(self.host, call) {
            _ if call.intrinsic().is_some() || call.callee().is_none() => {
                ("", "pass the values it needs")
            }
            Some(Hindrance::Undefined) => {
                (", which is not defined here", "define it in this file, or use LTO")
            }
            Some(Hindrance::Replaceable) => (", which the linker may replace", "remove its 'weak'"),
            Some(Hindrance::NoInline) => (", which is not inlined", "remove its 'noinline'"),
            Some(Hindrance::Recursive) => {
                (", which is recursive", "turn the recursion into a loop")
            }
            Some(Hindrance::Incompatible) => {
                (", which cannot be inlined here", "pass the values it needs")
            }
            Some(Hindrance::Fragile) => (FRAGILE, "mark it 'always_inline'"),
            None if self.options.goal == Goal::Speed => {
                (", which is not inlined", "mark it 'always_inline', or set the goal 'no-scratch'")
            }
            None if *self.is_fragile.get_or_init(|| inline::is_fragile(self.host.function())) => {
                (FRAGILE, "mark it 'always_inline'")
            }
            None => (
                ", which is not inlined, as that would free nothing or add too much code",
                "mark it 'always_inline' to see what else holds it back",
            ),
        };
        explanation("PassedToCall", format!("it is passed to {}{state}", callee_name(call)), help)
    }

    fn explain_shortfall(
        &self,
        study: &Study,
        object: &Candidate,
        shortfall: Shortfall,
        could_move: bool,
    ) -> Explanation {
        let lanes = study.problem.lds.map_or(0, |lds| lds.lanes);
        let lds = self.lds_obstacle(study, object).unwrap_or_else(|| match shortfall.lds_bytes {
            0 => "LDS would not pay".into(),
            bytes => format!("LDS lacks {bytes} bytes a lane for a work-group of {lanes}"),
        });
        let help = match could_move {
            true => "set the goal 'no-scratch' to move it at any cost, or make it smaller",
            false if lanes > study.problem.target.wave_size => {
                "make it smaller, or limit the work-group's size"
            }
            false => "make it smaller, or shorten its life",
        };
        match shortfall.obstacle {
            Obstacle::Volatile if could_move => explanation(
                "Volatile",
                "it is volatile",
                "remove 'volatile', or set the goal 'no-scratch' to move it to LDS",
            ),
            Obstacle::Volatile if self.options.goal == Goal::Speed => {
                explanation("Volatile", "it is volatile", "remove 'volatile'")
            }
            Obstacle::Volatile => {
                explanation("Volatile", format!("it is volatile, and {lds}"), "remove 'volatile'")
            }
            Obstacle::UserLimit => explanation(
                "UserLimit",
                format!(
                    "a promote-alloca option or attribute keeps it out of registers, and {lds}"
                ),
                "raise or remove that limit",
            ),
            Obstacle::Slower => explanation(
                "NotProfitable",
                format!("indexing it in registers is estimated to be slower, and {lds}"),
                help,
            ),
            Obstacle::SmallGain => explanation(
                "NotProfitable",
                "moving it would save too little of the estimated cost to risk any registers",
                help,
            ),
            Obstacle::Spills => explanation(
                "NoRoom",
                "the registers are estimated to spill already",
                "allow more registers with a smaller work-group or fewer waves",
            ),
            Obstacle::Growth => explanation(
                "CodeGrowth",
                format!("indexing it in registers would add too much code, and {lds}"),
                "index it in fewer places, or bound the indices more tightly",
            ),
            Obstacle::Registers { lacking, waves } => {
                let place = match study.problem.is_entry_point {
                    true => format!("at an occupancy of {waves}"),
                    false => "than a function has without saving them".into(),
                };
                explanation(
                    "NoRoom",
                    format!("it needs {lacking} more registers {place}, and {lds}"),
                    help,
                )
            }
        }
    }

    pub(super) fn lds_obstacle(&self, study: &Study, object: &Candidate) -> Option<String> {
        if !self.options.lds {
            return Some("LDS is switched off".into());
        }
        if study.problem.lds.is_some_and(|lds| lds.is_last_resort) && !object.needs_lds() {
            return Some("on PAL, LDS needs a 'reqd_work_group_size'".into());
        }
        if object.is_crowded && !object.needs_lds() && self.options.goal == Goal::Speed {
            return Some("so many LDS accesses in one block would be slow to compile".into());
        }
        let cause = match study.lds_obstacle? {
            LdsObstacle::NotAKernel => return Some("only a kernel can have LDS".into()),
            LdsObstacle::AlreadyLaidOut => {
                return Some("the layout of LDS is already fixed".into());
            }
            LdsObstacle::PointerArgument => "it takes a pointer to LDS".into(),
            LdsObstacle::Pool => "it finds LDS by address, where a launch may add more".into(),
            LdsObstacle::DynamicVariable(variable) => {
                format!("'{}' is sized at launch", variable.name())
            }
            LdsObstacle::UnknownCallee(call) => {
                format!("it reaches a call of {}", callee_name(call))
            }
        };
        Some(format!("the kernel's own use of LDS is unknown, as {cause}"))
    }
}

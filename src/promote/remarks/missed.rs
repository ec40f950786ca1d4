//! The remarks on what the plan leaves in scratch.

use super::advice::Advice;
use super::explanation::{Explanation, callee_name, explanation};
use super::reporter::Reporter;
use super::shares::{Destination, shares};
use super::variables::Fate;
use crate::llvm::RemarkKind;
use crate::promote::estimate::{Estimate, LdsObstacle};
use wavelift_model::Goal;
use wavelift_plan::{self as plan, ObjectId, Obstacle, Plan, Shortfall};

pub const SHRINK: &str = "make it smaller";

impl Reporter<'_> {
    pub(super) fn left_in_scratch<'ir>(
        &self,
        estimate: &Estimate<'ir>,
        plan: &Plan,
        advice: &Advice,
    ) -> Vec<Fate<'ir>> {
        let mut fates = Vec::new();
        for (number, object) in estimate.survey.objects.iter_enumerated() {
            let Some(shortfall) = plan.objects[number].shortfall else { continue };
            let shares = shares(object, &estimate.problem.objects[number], &plan.objects[number]);
            // The access that registers would serve worst, or that rules them out.
            let hardest = (object.accesses.iter().rev())
                .max_by_key(|access| (access.instruction.is_volatile(), access.index));
            for (member, shares) in object.members.iter().zip(&shares) {
                let Some(share) = shares.get(&Destination::Scratch) else { continue };
                let mut explanation = self.explain_shortfall(estimate, number, shortfall, advice);
                explanation.help = advice.help(self.context, member.alloca, &explanation.help);
                fates.push(Fate {
                    kind: RemarkKind::Missed,
                    alloca: member.alloca,
                    bytes: Some(share.bytes),
                    verb: "stays in scratch",
                    explanation,
                    at: hardest.map(|access| access.instruction),
                });
            }
        }
        fates
    }

    fn explain_shortfall(
        &self,
        estimate: &Estimate,
        number: ObjectId,
        shortfall: Shortfall,
        advice: &Advice,
    ) -> Explanation {
        let object = &estimate.problem.objects[number];
        let lanes = estimate.problem.target.group_size;
        let lds = self.lds_obstacle(estimate, object).unwrap_or_else(|| match shortfall.lds.0 {
            0 => "LDS would not pay".into(),
            bytes => format!("in a work-group of {lanes}, LDS has {bytes} bytes a thread too few"),
        });
        const RELIEVE: &str = "keep fewer values live";
        let (name, why, hint) = match shortfall.obstacle {
            Obstacle::Volatile => {
                ("Volatile", format!("it is volatile, and {lds}"), "remove 'volatile'")
            }
            Obstacle::UserLimit => {
                let why = "a promote-alloca option or attribute keeps it out of registers";
                ("UserLimit", format!("{why}, and {lds}"), SHRINK)
            }
            Obstacle::Slower => {
                let why = "indexing it in registers is estimated to be slower";
                ("NotProfitable", format!("{why}, and {lds}"), SHRINK)
            }
            Obstacle::SmallGain => ("NotProfitable", advice.small_gain(), SHRINK),
            Obstacle::Spills => {
                ("NoRoom", "the registers are estimated to spill already".into(), RELIEVE)
            }
            Obstacle::Growth => (
                "CodeGrowth",
                format!("indexing it in registers would add too much code, and {lds}"),
                "index it in fewer places, or bound the indices more tightly",
            ),
            Obstacle::Registers { lacking, waves } => {
                let place = match estimate.problem.is_entry_point {
                    true => format!("at an occupancy of {waves}"),
                    false => "than a function has without saving them".into(),
                };
                ("NoRoom", format!("it needs {lacking} more registers {place}, and {lds}"), SHRINK)
            }
        };
        explanation(name, why, hint)
    }

    pub(super) fn lds_obstacle(
        &self,
        estimate: &Estimate,
        object: &plan::Object,
    ) -> Option<String> {
        if !self.config.allows_lds {
            return Some("LDS is switched off".into());
        }
        if estimate.problem.lds.is_some_and(|lds| lds.is_last_resort) && !object.needs_lds() {
            return Some("on PAL, LDS needs a 'reqd_work_group_size'".into());
        }
        if object.is_crowded && !object.needs_lds() && self.config.goal == Goal::Speed {
            return Some("so many LDS accesses in one block would be slow to compile".into());
        }
        let cause = match estimate.lds_obstacle? {
            LdsObstacle::NotAKernel => return Some("only a kernel can have LDS".into()),
            LdsObstacle::GroupSplit => return Some("-mtgsplit allows no LDS".into()),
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

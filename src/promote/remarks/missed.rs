//! The remarks on what the plan leaves in scratch.

use super::advice::Adviser;
use super::explanation::{Explanation, callee_name, explanation, with_reason};
use super::reporter::Reporter;
use super::shares::{Destination, shares};
use crate::llvm::RemarkKind;
use crate::promote::estimate::{Estimate, LdsObstacle};
use wavelift_model::Goal;
use wavelift_plan::{self as plan, ObjectId, Obstacle, Plan, Shortfall};

impl Reporter<'_> {
    pub(super) fn left_in_scratch(&self, estimate: &Estimate, plan: &Plan) {
        if !self.has_listener || plan.frees_all() {
            return;
        }
        let adviser = Adviser::new(self.context, self.config);
        for (number, object) in estimate.survey.objects.iter_enumerated() {
            if let Some(shortfall) = plan.objects[number].shortfall {
                let stated = &estimate.problem.objects[number];
                let shares = shares(object, stated, &plan.objects[number]);
                let explanation = self.explain_shortfall(estimate, number, shortfall, &adviser);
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

    fn explain_shortfall(
        &self,
        estimate: &Estimate,
        number: ObjectId,
        shortfall: Shortfall,
        adviser: &Adviser,
    ) -> Explanation {
        let object = &estimate.problem.objects[number];
        let lanes = estimate.problem.target.group_size;
        let lds = self.lds_obstacle(estimate, object).unwrap_or_else(|| match shortfall.lds.0 {
            0 => "LDS would not pay".into(),
            bytes => format!("LDS lacks {bytes} bytes a lane for a work-group of {lanes}"),
        });
        let cure = adviser.cure(number);
        let hopeless = |instead: &str| match self.context.function().is_kernel() {
            _ if adviser.might_move(number) => {
                format!("{instead}, as no other setting is sure to move it")
            }
            true => format!("{instead}, as no goal or launch bounds would move it"),
            false => format!("{instead}, as no goal would move it"),
        };
        let help = |instead: &str| cure.clone().unwrap_or_else(|| hopeless(instead));
        const SHRINK: &str = "make it smaller";
        match shortfall.obstacle {
            Obstacle::Volatile => {
                let why = match self.config.goal {
                    Goal::Speed => "it is volatile".into(),
                    Goal::NoScratch => format!("it is volatile, and {lds}"),
                };
                let or_else = cure.as_ref().map(|cure| format!(", or {cure}"));
                explanation(
                    "Volatile",
                    why,
                    format!("remove 'volatile'{}", or_else.unwrap_or_default()),
                )
            }
            Obstacle::UserLimit => explanation(
                "UserLimit",
                format!(
                    "a promote-alloca option or attribute keeps it out of registers, and {lds}"
                ),
                match adviser.is_only_limited(number) {
                    true => "raise or remove that limit".into(),
                    false => help(SHRINK),
                },
            ),
            Obstacle::Slower => explanation(
                "NotProfitable",
                format!("indexing it in registers is estimated to be slower, and {lds}"),
                help(SHRINK),
            ),
            Obstacle::SmallGain => explanation(
                "NotProfitable",
                "moving it would save too little of the estimated cost to risk any registers",
                help(SHRINK),
            ),
            Obstacle::Spills => explanation(
                "NoRoom",
                "the registers are estimated to spill already",
                help("keep fewer values live"),
            ),
            Obstacle::NotFreed => explanation(
                "NoRoom",
                "a trial with it moved leaves scratch all the same, and the kernel worse off",
                help("keep fewer values live"),
            ),
            Obstacle::Growth => explanation(
                "CodeGrowth",
                format!("indexing it in registers would add too much code, and {lds}"),
                help("index it in fewer places, or bound the indices more tightly"),
            ),
            Obstacle::Registers { lacking, waves } => {
                let place = match estimate.problem.is_entry_point {
                    true => format!("at an occupancy of {waves}"),
                    false => "than a function has without saving them".into(),
                };
                explanation(
                    "NoRoom",
                    format!("it needs {lacking} more registers {place}, and {lds}"),
                    help(SHRINK),
                )
            }
        }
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

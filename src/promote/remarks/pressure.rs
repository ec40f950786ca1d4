//! The remark on a kernel's predicted registers and occupancy.

use super::reporter::Reporter;
use crate::llvm::{Remark, RemarkKind};
use wavelift_model::{Registers, Waves, pressure};
use wavelift_plan::{Plan, Problem};

impl Reporter<'_> {
    pub(super) fn pressure(&self, problem: &Problem, plan: &Plan) {
        if !self.has_listener || !problem.is_entry_point {
            return;
        }
        let target = &problem.target;
        let registers = pressure::likely_registers(plan.pressure);
        // A budget limits only what promotion adds, and the kernel may be past it already.
        let waves = plan.waves.min(target.reported_waves(registers, problem.lds_taken));
        let (allowed, agprs) = (target.room_at(target.min_waves), target.in_agprs(registers));
        let which = match agprs {
            _ if registers > allowed => format!(", of which it may have only {allowed}"),
            Registers::ZERO => String::new(),
            _ => format!(", of which {agprs} are AGPRs"),
        };
        let remark = (Remark::new(RemarkKind::Analysis, "Pressure", None).text("'"))
            .field("Kernel", self.function_name())
            .text("' is estimated to need ")
            .field("Registers", registers)
            .text(format!(" vector registers{which}, and was planned for "))
            .field("Waves", waves)
            .text(if waves == Waves(1) { " wave" } else { " waves" })
            .text(" with the goal '")
            .field("Goal", self.config.goal.name())
            .text("'");
        self.emit(remark);
    }
}

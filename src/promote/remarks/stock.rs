//! The remarks on what stock LLVM's own promotion is given, and on how plans compare with it.

use super::reporter::Reporter;
use crate::llvm::{Remark, RemarkKind, Value};
use crate::promote::estimate::Estimate;
use wavelift_model::timing::Cycles;
use wavelift_plan::{Plan, StockHome};

impl Reporter<'_> {
    /// For later, if the early promotion takes the alloca.
    pub fn made_vector(&self, alloca: Value) -> Option<Remark> {
        let remark =
            self.has_listener.then(|| self.about(RemarkKind::Passed, "Registers", alloca))?;
        Some(
            remark
                .text(" moves to registers: ")
                .field("Reason", "LLVM's own pass makes it a vector"),
        )
    }

    pub fn withheld(&self, alloca: Value, why: &str) {
        if self.has_listener {
            let remark = self.about(RemarkKind::Passed, "Withheld", alloca);
            self.emit(remark.text(" is kept from LLVM's own pass: ").field("Reason", why));
        }
    }

    pub fn realigned(&self, alloca: Value) {
        if self.has_listener {
            let remark = self.about(RemarkKind::Passed, "Realigned", alloca);
            let remark = remark.text(" is used with less alignment for LLVM's own pass: ");
            self.emit(remark.field("Reason", "in LDS it keeps no more"));
        }
    }

    /// `ratio` is that of the compiled plan's time to stock LLVM's.
    pub fn tried(&self, plan: &Plan, ratio: Cycles, keeps_aims: bool) {
        if !self.has_listener {
            return;
        }
        let both = |of: Cycles| {
            format!("{:.2} ({:.2} if scratch hits L1)", of.scratch_competes, of.scratch_hits)
        };
        let remark = (Remark::new(RemarkKind::Analysis, "Trial", None).text("a plan for '"))
            .field("Kernel", self.context.function().source_name())
            .text("' is forecast to take ")
            .field("Forecast", both(plan.ratio))
            .text(" of LLVM's time, so a gain is ")
            .field("Outlook", plan.outlook.name())
            .text("; compiled, it is modelled at ")
            .field("Modelled", both(ratio));
        self.emit(remark.text(if keeps_aims { "" } else { ", and misses an aim of the goal" }));
    }

    /// `as_stock` is the plan that would promote what stock LLVM does.
    pub fn left_to_stock(&self, estimate: &Estimate, as_stock: &Plan) {
        let objects = estimate.survey.objects.iter().zip(&estimate.problem.objects);
        let mut plan = as_stock.clone().strictly_as_stock(&estimate.problem);
        for ((object, stated), homes) in objects.zip(&mut plan.objects) {
            let home = match stated.stock_home {
                Some(StockHome::Registers { .. }) => "registers",
                Some(StockHome::Lds) => "LDS",
                None => continue,
            };
            homes.shortfall = None;
            if !self.has_listener {
                continue;
            }
            let remark = self.about(RemarkKind::Passed, "LeftToLlvm", object.members[0].alloca);
            let remark = remark
                .text(format!(" is left to LLVM's own pass, which should move it to {home}: "));
            self.emit(remark.field("Reason", "no other plan is sure to be faster"));
        }
        self.what_stays(estimate, &plan);
    }
}

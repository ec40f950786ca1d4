//! The remarks on what stock LLVM's own promotion is given, and on what is kept from it.

use super::reporter::Reporter;
use crate::llvm::{Remark, RemarkKind, Value};
use crate::promote::estimate::Estimate;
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

//! The remarks on what stock LLVM's own promotion is given.

use super::advice::Advice;
use super::explanation::explanation;
use super::reporter::Reporter;
use super::variables::Fate;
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

    pub fn realigned(&self, alloca: Value) {
        if self.has_listener {
            let remark = self.about(RemarkKind::Passed, "Realigned", alloca);
            let remark = remark.text(" is used with less alignment for LLVM's own pass: ");
            self.emit(remark.field("Reason", "in LDS it keeps no more"));
        }
    }

    pub fn stale_plan(&self) {
        let remark = self.about_kernel(RemarkKind::Missed, "StalePlan");
        self.emit(
            remark.text(" differs from the copy that its plan was made for, and gets LLVM's homes"),
        );
    }

    /// `plan` is the one that would promote what stock LLVM does.
    pub fn left_to_stock(&self, estimate: &Estimate, mut plan: Plan, advice: &Advice) {
        let objects = estimate.survey.objects.iter().zip(&estimate.problem.objects);
        let mut fates = Vec::new();
        for ((object, stated), homes) in objects.zip(&mut plan.objects) {
            let verb = match stated.stock_home {
                Some(StockHome::Registers { .. }) => {
                    "is left to LLVM's own pass, which should move it to registers"
                }
                Some(StockHome::Lds) => "is left to LLVM's own pass, which should move it to LDS",
                None => continue,
            };
            homes.shortfall = None;
            let explanation = explanation("LeftToLlvm", "no other plan is sure to be faster", "");
            let (kind, alloca) = (RemarkKind::Passed, object.members[0].alloca);
            fates.extend(self.has_listener.then_some(Fate {
                kind,
                alloca,
                bytes: None,
                verb,
                explanation,
                at: None,
            }));
        }
        self.tell(fates);
        self.what_stays(estimate, &plan, advice);
    }
}

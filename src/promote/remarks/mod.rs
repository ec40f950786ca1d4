//! Says where each variable went, or why it stayed and what would help.

mod advice;
mod explanation;
mod frames;
mod missed;
mod passed;
mod pins;
mod pressure;
mod refused;
mod reporter;
mod shares;
mod stock;
mod variables;

pub use advice::Advice;
pub use frames::FrameObstacle;
pub use reporter::Reporter;

use super::estimate::Estimate;
use super::prepare::Listener;
use crate::config::Config;
use crate::llvm::{PassContext, Value};
use wavelift_plan::Plan;

/// Tells the user of each preparation.
pub struct Remarks<'a>(pub &'a Config);

impl Listener for Remarks<'_> {
    fn inlined(&self, context: &PassContext, call: Value, alloca: Value) {
        Reporter::new(context, self.0).inlined(call, alloca);
    }

    fn hoisted(&self, context: &PassContext, alloca: Value, bytes: u32) {
        Reporter::new(context, self.0).hoisted(alloca, bytes);
    }

    fn passed_by_value(&self, context: &PassContext, call: Value, alloca: Value) {
        Reporter::new(context, self.0).passed_by_value(call, alloca);
    }

    fn shared(&self, context: &PassContext, call: Value, alloca: Value) {
        Reporter::new(context, self.0).shared(call, alloca);
    }

    fn followed(&self, context: &PassContext, alloca: Value, offset: i64) {
        Reporter::new(context, self.0).followed(alloca, offset);
    }

    fn guarded(&self, context: &PassContext, alloca: Value) {
        let text = " has a stack beside other fields: a guard at each index keeps them apart";
        Reporter::new(context, self.0).prepared("GuardedStack", alloca, text);
    }

    fn split(&self, context: &PassContext, alloca: Value) {
        let text = " shares a pointer with other memory: a branch at each access tells them apart";
        Reporter::new(context, self.0).prepared("SplitPointer", alloca, text);
    }

    fn read_in_place(&self, context: &PassContext, alloca: Value) {
        let text =
            " is a copy of a kernel argument that is only read: the argument is read in its place";
        Reporter::new(context, self.0).prepared("Argument", alloca, text);
    }

    fn packed(&self, context: &PassContext, alloca: Value, bits: u32) {
        let text = format!(" is packed into bits: no element is ever over {}", (1 << bits) - 1);
        Reporter::new(context, self.0).prepared("Packed", alloca, &text);
    }

    fn promoted(&self, context: &PassContext, estimate: &Estimate, plan: &Plan) {
        Reporter::new(context, self.0).promoted(estimate, plan);
    }
}

impl Reporter<'_> {
    pub fn outcome(&self, estimate: &Estimate, plan: &Plan, advice: &Advice) {
        self.promoted(estimate, plan);
        self.what_stays(estimate, plan, advice);
    }

    fn what_stays(&self, estimate: &Estimate, plan: &Plan, advice: &Advice) {
        if self.has_listener {
            let mut fates = self.refused(&estimate.survey.refused, advice);
            fates.extend(self.left_in_scratch(estimate, plan, advice));
            self.tell(fates);
        }
        self.pins_not_honoured(estimate, plan);
        self.pressure(&estimate.problem, plan);
    }
}

//! The remarks on a kernel whose scratch is the frames of its callees.

use super::explanation::{callee_name, explanation, with_reason};
use super::refused::hindered;
use super::reporter::Reporter;
use crate::llvm::{Function, RemarkKind, Value};
use crate::promote::prepare::inline::Hindrance;

pub enum FrameObstacle<'ir> {
    Call(Value<'ir>, Hindrance),
    Growth,
    NoGain,
}

impl Reporter<'_> {
    pub fn inlined_frame(&self, callee: Function) {
        if self.has_listener {
            let remark = self.about_kernel(RemarkKind::Passed, "InlinedFrame").text(" calls '");
            let remark = remark.field("Callee", callee.short_name());
            self.emit(remark.text("', which is inlined, as it would have a frame in scratch"));
        }
    }

    pub fn keeps_frames(&self, obstacle: FrameObstacle) {
        if !self.has_listener {
            return;
        }
        let (why, help, at) = match obstacle {
            FrameObstacle::Call(call, hindrance) => {
                let (state, help) = hindered(hindrance);
                // It is given no object.
                let help = if hindrance == Hindrance::Incompatible { "" } else { help };
                (format!("it calls {}{state}", callee_name(call)), help, Some(call))
            }
            FrameObstacle::Growth => (
                "inlining them would add too much code, or go too deep".into(),
                "mark them 'always_inline'",
                None,
            ),
            FrameObstacle::NoGain => {
                ("inlining them would not free it".into(), "keep fewer values live", None)
            }
        };
        let explanation = explanation("CalleeFrame", why, help);
        let remark = self.about_kernel(RemarkKind::Missed, explanation.name);
        let remark = remark.text(" keeps scratch for the frames of its callees");
        self.emit(with_reason(remark, &explanation, at));
    }
}

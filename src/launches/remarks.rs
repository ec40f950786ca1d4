//! The remarks on a kernel's bound.

use crate::config::{Config, SizeSource};
use crate::llvm::{PassContext, Remark, RemarkKind};
use wavelift_model::launches::Shape;
use wavelift_model::{Lanes, Outcome, Regression};

/// Without the bound and with it, at one size of launch.
pub struct Comparison {
    pub wide: Outcome,
    pub narrow: Outcome,
}

pub enum Refusal {
    NoGain,
    UnknownCallee,
    CannotTry,
    Loss(Regression, Comparison),
}

/// Starts a remark with "kernel 'blur'".
pub fn about(context: &PassContext, kind: RemarkKind, name: &'static str) -> Remark {
    let remark = Remark::new(kind, name, None).text("kernel '");
    remark.field("Kernel", context.function().source_name()).text("'")
}

pub fn conflict(context: &PassContext, config: &Config, listed: Shape) {
    let source = match config.launch.sizes {
        SizeSource::Required([x, y, z]) => format!("requires a work-group of {x}x{y}x{z}"),
        _ => format!("has a bound of {}", config.launch.target.group_size),
    };
    let remark = about(context, RemarkKind::Warning, "BoundConflict").text(format!(
        " {source} in its source, which wins, but the launches file has {listed}; such a launch \
         fails at run time"
    ));
    context.emit(config.scope.pass_name(), &remark);
}

pub fn bounded(context: &PassContext, config: &Config, bound: Lanes, comparison: &Comparison) {
    let remark = (about(context, RemarkKind::Passed, "Bounded").text(" gets a bound of "))
        .field("Bound", bound)
        .text(" from the launches file, so a larger launch will fail: ")
        .field("Reason", changes(comparison));
    context.emit(config.scope.pass_name(), &remark);
}

pub fn not_bounded(context: &PassContext, config: &Config, bound: Lanes, refusal: &Refusal) {
    let reason = match refusal {
        Refusal::NoGain => "it has nothing to gain".into(),
        Refusal::UnknownCallee => "the time of a function that it calls is not known".into(),
        Refusal::CannotTry => "it cannot be compiled alone, to learn the effect".into(),
        Refusal::Loss(loss, comparison) => {
            format!("it would be hurt ({}), as {}", loss.describe(), changes(comparison))
        }
    };
    let is_idle = matches!(refusal, Refusal::NoGain);
    let kind = if is_idle { RemarkKind::Analysis } else { RemarkKind::Missed };
    let mut remark = (about(context, kind, "NotBounded").text(" does not get its bound of "))
        .field("Bound", bound)
        .text(": ")
        .field("Reason", reason);
    if matches!(refusal, Refusal::Loss(_, Comparison { wide, narrow }) if narrow.is_freed(wide)) {
        remark = remark.text("; ").field("Help", "the goal 'no-scratch' would free it of scratch");
    }
    context.emit(config.scope.pass_name(), &remark);
}

fn changes(Comparison { wide, narrow }: &Comparison) -> String {
    let rounded = |waves: f64| (waves * 100.0).round() / 100.0;
    format!(
        "scratch goes from {} to {} bytes, occupancy from {} to {}, and modelled time to {:.2} of \
         what it was ({:.2} if scratch hits L1)",
        wide.scratch,
        narrow.scratch,
        rounded(wide.occupancy),
        rounded(narrow.occupancy),
        narrow.time_ratio(wide),
        narrow.time_ratio_if_scratch_hits(wide)
    )
}

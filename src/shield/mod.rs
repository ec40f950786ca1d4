//! Keeps LLVM's own faults away from every function.
//!
//! Each shield finds the shape that LLVM mishandles, and writes an equal one that it does not. None
//! changes a function without such a shape. [`table`] lists them all.

mod atomics;
mod ballots;
mod branches;
mod constant_copies;
mod divisions;
mod dot_products;
mod dwords;
mod flat_offsets;
mod frame;
mod frozen_halves;
mod half_writes;
mod halves;
mod high_halves;
mod indexing;
mod lane_loops;
mod loads;
mod loop_exits;
mod opaque;
mod permutes;
mod phis;
mod products;
mod reductions;
mod scalar_operands;
mod selects;
mod sign_bytes;
mod single_bits;
mod speculation;
mod stack_pointer;
mod table;
mod undefined_elements;
mod wide_indices;

pub use table::Stage;

use crate::llvm::{Change, PassContext, Remark, RemarkKind, options};
use anyhow::{Result, ensure};
use std::ffi::CStr;
use table::{SHIELDS, Shield};

pub const NAME: &CStr = c"wavelift-shield";

/// The parameter with which the pass leaves out the shields for the back end.
pub const EARLY: &str = "early";

/// Raises the shields of one stage.
pub fn raise(context: &mut PassContext, stage: Stage) -> Change {
    let skipped = skipped();
    let is_needed = |shield: &&Shield| {
        shield.stage == stage
            && shield.versions.include_host()
            && !skipped.iter().any(|name| name == shield.name)
    };
    let mut all = Change::None;
    for shield in SHIELDS.iter().filter(is_needed) {
        let change = (shield.apply)(context);
        if change != Change::None {
            context.forget_analyses(change);
            all = all.max(change);
            tell(context, shield);
        }
    }
    all
}

/// Makes a function fit for the back end.
pub fn raise_all(context: &mut PassContext) -> Change {
    let stages = [Stage::Optimiser, Stage::Frames, Stage::BackEnd];
    stages.into_iter().fold(Change::None, |all, stage| all.max(raise(context, stage)))
}

/// Fails if `-wavelift-skip-shield` has a name that is not in the table.
pub fn check_option() -> Result<()> {
    for name in skipped() {
        ensure!(
            SHIELDS.iter().any(|shield| shield.name == name),
            "invalid value '{name}' for -{}: expected one of {}",
            options::SKIP_SHIELD.name(),
            SHIELDS.iter().map(|shield| shield.name).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(())
}

fn skipped() -> Vec<String> {
    options::SKIP_SHIELD.given().iter().flat_map(|all| all.split(',')).map(String::from).collect()
}

fn tell(context: &PassContext, shield: &Shield) {
    if !context.wants_remarks(NAME) {
        return;
    }
    let report = shield.report.map(|number| format!(", LLVM PR {number}")).unwrap_or_default();
    let remark = (Remark::new(RemarkKind::Passed, "Shielded", None).text("'"))
        .field("Kernel", context.function().short_name())
        .text("' is changed, as LLVM can mishandle ")
        .field("Reason", shield.shape)
        .text(" (shield ")
        .field("Shield", shield.name)
        .text(format!("{report})"));
    context.emit(NAME, &remark);
}

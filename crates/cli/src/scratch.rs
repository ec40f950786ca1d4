//! Says why a kernel has scratch with the plugin.

use crate::code_object::Figures;
use crate::remarks::Remark;
use crate::text::counted;

/// The plugin's own words, and then what only the machine code shows. Empty only without scratch.
/// `remarks` is `None` if none were collected.
pub fn causes(figures: &Figures, calls: bool, remarks: Option<&[Remark]>) -> Vec<String> {
    if !figures.has_scratch() {
        return Vec::new();
    }
    let missed = || remarks.into_iter().flatten().filter(|remark| remark.kind == "missed");
    let placed = |remark: &Remark| match &remark.location {
        Some(location) => format!("{location}: {}", remark.message),
        None => remark.message.clone(),
    };
    let mut causes: Vec<String> = missed().map(placed).collect();
    if figures.vgpr_spills > 0 && missed().all(|remark| remark.name != "Spills") {
        causes.push(format!(
            "it spills {}, and has {} in a work-group of up to {}",
            counted(figures.vgpr_spills as usize, "vector register"),
            figures.vgprs,
            figures.bound
        ));
    }
    if figures.dynamic_stack {
        causes.push(
            "its stack can grow, by recursion, an unknown callee or a size chosen at run time"
                .into(),
        );
    }
    if causes.is_empty() {
        let cause = match (remarks, calls) {
            (None, _) => "it spills no vector register; for its variables, leave out --no-remarks",
            (_, true) => {
                "the functions that it calls spill or save registers, or take arguments there"
            }
            (_, false) => {
                "LLVM keeps a value there: a vector that it indexes, or a variable that the \
                           plugin was told to leave"
            }
        };
        causes.push(cause.into());
    }
    causes
}

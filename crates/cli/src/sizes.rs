//! The sizes of work-group at which a kernel is judged.

use std::collections::BTreeSet;

use serde::Serialize;
use wavelift_model::{Attributes, Lanes, Processor, Target};

use crate::code_object::Figures;

/// Why a kernel is judged at its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SizeSource {
    Given,
    Launches,
    Required,
    Bound,
    /// It has no bound, so every size was tried.
    Worst,
}

/// A size that is listed in the launches file, or given, counts only if the kernel can be launched
/// with it.
pub fn of(
    processor: Processor,
    kernel: &Figures,
    mut listed: BTreeSet<Lanes>,
    given: Option<u32>,
) -> (Vec<Lanes>, SizeSource) {
    listed.retain(|size| size.0 <= kernel.bound);
    let source = match (kernel.required_size, given) {
        (Some(_), _) => SizeSource::Required,
        (None, _) if !listed.is_empty() => return (Vec::from_iter(listed), SizeSource::Launches),
        (None, Some(size)) if size <= kernel.bound => {
            return (vec![Lanes(size)], SizeSource::Given);
        }
        (None, _) => SizeSource::Bound,
    };
    let attributes = Attributes {
        required_group_size: kernel.required_size.map(Lanes),
        most_group_size: Some(Lanes(kernel.bound)),
        ..Attributes::default()
    };
    let sizes: Vec<Lanes> = Target::new(processor, attributes).launch_sizes().collect();
    let source = if sizes.len() > 1 { SizeSource::Worst } else { source };
    (sizes, source)
}

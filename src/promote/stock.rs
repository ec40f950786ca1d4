//! Predicts which objects stock LLVM takes out of scratch.
//!
//! Its passes cannot be asked: they crash on some inputs. The prediction errs towards "promoted",
//! which only obliges us to promote a small object too.

use super::model::{Extent, Object, Origin};
use super::plan::Problem;
use crate::llvm::{Function, Shape};
use crate::options::Options;
use crate::target::Target;

const DEFAULT_MAX_REGS: u32 = 32;
const DEFAULT_RATIO: u32 = 4;
const CALLABLE_REGISTERS: u32 = 32;

/// The registers of which stock LLVM's `vgpr-ratio` takes a share.
pub fn register_file(function: Function, target: &Target) -> u32 {
    let all = target.registers_at(target.min_waves);
    let is_capped = !function.is_entry_point() && !function.has_flag("alwaysinline");
    if is_capped { all.min(CALLABLE_REGISTERS) } else { all }
}

pub fn mark_promoted(
    function: Function,
    objects: &[Object],
    options: &Options,
    problem: &mut Problem,
) {
    let target = &problem.target;
    let most_bytes = options.registers_per_array.unwrap_or(DEFAULT_MAX_REGS).saturating_mul(4);
    let mut register_bytes = options.register_bytes.unwrap_or(4 * register_file(function, target))
        / options.register_ratio.unwrap_or(DEFAULT_RATIO);
    // It takes only the LDS that costs no occupancy.
    let mut lds_bytes = problem.lds.map_or(0, |lds| {
        let free = target.lds_at(target.waves_with(0, problem.lds_taken));
        free.saturating_sub(problem.lds_taken) / lds.lanes
    });
    let mut by_use: Vec<usize> = (0..objects.len()).filter(|&n| !objects[n].is_volatile).collect();
    by_use.sort_by_key(|&number| std::cmp::Reverse(objects[number].accesses.len()));
    for number in by_use {
        let (object, bytes) = (&objects[number], objects[number].bytes());
        let is_vector = options.registers && bytes <= most_bytes && is_plain_array(object);
        let budget =
            if is_vector && bytes <= register_bytes { &mut register_bytes } else { &mut lds_bytes };
        if bytes <= *budget {
            *budget -= bytes;
            problem.objects[number].stock_promotes = true;
        }
    }
}

/// One array of scalars or vectors, whose pointers never merge.
fn is_plain_array(object: &Object) -> bool {
    let [member] = &object.members[..] else { return false };
    let mut ty = member.alloca.allocated_type();
    while let Shape::Array { element, .. } = ty.shape() {
        ty = element;
    }
    !matches!(ty.shape(), Shape::Struct { .. })
        && !object.nodes.iter().any(|node| matches!(node.origin, Origin::Merge(_)))
        && !object.accesses.iter().any(|access| matches!(access.extent, Extent::Granule(_)))
}

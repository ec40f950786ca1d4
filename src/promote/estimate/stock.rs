//! Predicts which objects stock LLVM takes out of scratch.
//!
//! Its passes cannot be asked: they crash on some inputs. The prediction errs towards "promoted",
//! which obliges us to promote a small object too.

use crate::config::Config;
use crate::llvm::{Function, Module, Shape, Type, Value};
use crate::promote::object::{Access, Extent, Marker, Node, Object, Origin};
use index_vec::IndexSlice;
use wavelift_model::{Bytes, Registers, Target};
use wavelift_plan::{ObjectId, Problem, StockHome, StridedInterval};

const DEFAULT_MAX_REGS: Registers = Registers(32);
const DEFAULT_RATIO: u32 = 4;
const CALLABLE_REGISTERS: Registers = Registers(32);

/// The registers of which stock LLVM's `vgpr-ratio` takes a share.
pub fn register_file(function: Function, target: &Target) -> Registers {
    let all = target.registers_at(target.min_waves);
    let is_capped = !function.is_entry_point() && !function.has_flag("alwaysinline");
    if is_capped { all.min(CALLABLE_REGISTERS) } else { all }
}

pub fn mark_promoted(
    function: Function,
    objects: &IndexSlice<ObjectId, [Object]>,
    config: &Config,
    problem: &mut Problem,
) {
    let target = &problem.target.as_declared();
    let most_bytes = config.registers_per_array.unwrap_or(DEFAULT_MAX_REGS).bytes();
    let mut register_bytes =
        config.register_limit.unwrap_or(register_file(function, target).bytes())
            / config.register_ratio.unwrap_or(DEFAULT_RATIO);
    // It takes only the LDS that costs no occupancy.
    let mut lds_bytes = problem.lds.map_or(Bytes::ZERO, |_| {
        let free =
            target.lds_at(target.reported_waves(Registers::ZERO, problem.lds_taken), Bytes::ZERO);
        free.saturating_sub(problem.lds_taken).among(target.group_size)
    });
    let mut by_use: Vec<ObjectId> =
        objects.indices().filter(|&n| !objects[n].is_volatile).collect();
    by_use.sort_by_key(|&number| std::cmp::Reverse(objects[number].accesses.len()));
    for number in by_use {
        let (object, bytes) = (&objects[number], Bytes(objects[number].bytes()));
        let is_vector = config.allows_registers
            && bytes <= most_bytes
            && is_plain_array(function.module(), object);
        let (home, budget) = match is_vector && bytes <= register_bytes {
            true => (StockHome::Registers, &mut register_bytes),
            false => (StockHome::Lds, &mut lds_bytes),
        };
        if bytes <= *budget {
            *budget = *budget - bytes;
            problem.objects[number].stock_home = Some(home);
        }
    }
}

/// One struct or array of structs, which no vector can hold, reached by GEPs alone.
pub fn is_predictable(object: &Object) -> bool {
    let [member] = &object.members[..] else { return false };
    let is_plain = |node: &Node| matches!(node.origin, Origin::Member(_) | Origin::Step(_));
    matches!(element_type(member.alloca).shape(), Shape::Struct { .. })
        && object.observers.is_empty()
        && object.nodes.iter().all(is_plain)
        && object.markers.iter().all(|marker| matches!(marker, Marker::Lifetime { .. }))
}

fn element_type(alloca: Value) -> Type {
    let mut ty = alloca.allocated_type();
    while let Shape::Array { element, .. } = ty.shape() {
        ty = element;
    }
    ty
}

/// One array of scalars or vectors, indexed by whole elements, whose pointers never merge.
fn is_plain_array(module: Module, object: &Object) -> bool {
    let [member] = &object.members[..] else { return false };
    let ty = element_type(member.alloca);
    let steps_by_elements = |starts: StridedInterval| {
        u64::from(starts.step).is_multiple_of(module.store_size(ty.scalar()))
    };
    let is_moving_copy = |access: &Access| match access.extent {
        Extent::Typed(_) => false,
        Extent::Bytes(_) => access.starts.is_some_and(|starts| starts.count > 1),
        Extent::Granule(_) => true,
    };
    !matches!(ty.shape(), Shape::Struct { .. })
        && object.accesses.iter().filter_map(|access| access.starts).all(steps_by_elements)
        && !object.nodes.iter().any(|node| matches!(node.origin, Origin::Merge(_)))
        && !object.accesses.iter().any(is_moving_copy)
}

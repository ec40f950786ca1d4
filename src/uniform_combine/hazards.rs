//! What LLVM's uniformity analysis does not tell, and a fold must respect.

use crate::llvm::{Function, Opcode, Value, backward_slice, forward_slice, space};
use rustc_hash::FxHashSet;

pub struct Hazards<'ir> {
    /// Values of whole-wave code, whose inactive lanes were given a value of their own.
    filled: FxHashSet<Value<'ir>>,
    /// Values that may reach inline assembly, here or once a call is inlined.
    exposed: FxHashSet<Value<'ir>>,
    /// Some code runs in whole quads or waves, where a new ballot might see other lanes than it does.
    pub enables_more_lanes: bool,
}

impl<'ir> Hazards<'ir> {
    pub fn of(function: Function<'ir>) -> Hazards<'ir> {
        let is_named = |call: Value, prefixes: &[&str]| {
            call.intrinsic().is_some_and(|name| prefixes.iter().any(|p| name.starts_with(p)))
        };
        let fills = function.instructions().filter(|&i| is_named(i, &["amdgcn.set.inactive"]));
        let ends_whole_wave = |user: Value| is_named(user, &["amdgcn.strict.wwm", "amdgcn.wwm"]);
        let exits = exits(function).flat_map(Value::operands);
        let modes =
            ["amdgcn.strict.w", "amdgcn.wwm", "amdgcn.wqm", "amdgcn.softwqm", "amdgcn.init."];
        Hazards {
            enables_more_lanes: function.is_graphics_shader()
                || function.instructions().any(|i| is_named(i, &modes)),
            filled: forward_slice(fills, |user| !ends_whole_wave(user)),
            exposed: backward_slice(exits, |_| true),
        }
    }

    /// The analysis speaks of the active lanes only.
    pub fn differs_in_inactive_lanes(&self, value: Value) -> bool {
        self.filled.contains(&value)
    }

    /// Whether `result`, which is in a scalar register, must not be computed from `source`.
    ///
    /// A uniform instruction may be in a vector register, and the back end would put that into an `"s"`
    /// operand as it is.
    pub fn must_stay_scalar(&self, result: Value, source: Value) -> bool {
        source.is_instruction() && self.exposed.contains(&result)
    }
}

/// Inline assembly, and the ways to any that inlining or promotion may bring here.
fn exits<'ir>(function: Function<'ir>) -> impl Iterator<Item = Value<'ir>> {
    let is_callable = !function.is_entry_point();
    let has_objects = is_callable || function.instructions().any(|i| i.opcode() == Opcode::Alloca);
    function.instructions().filter(move |&instruction| match instruction.opcode() {
        Opcode::Return => is_callable,
        Opcode::Store => {
            let space = instruction.operand(1).ty().pointer_space();
            has_objects && matches!(space, Some(space::PRIVATE | space::FLAT))
        }
        _ => instruction.may_run_a_function(),
    })
}

//! Closures over the uses of values.

use super::Value;
use rustc_hash::FxHashSet;

/// The seeds, and all that they flow into through the users that `passes` accepts.
pub fn forward_slice(
    seeds: impl IntoIterator<Item = Value>,
    passes: impl Fn(Value) -> bool,
) -> FxHashSet<Value> {
    closure(seeds, |value, pending| pending.extend(value.users().filter(|&user| passes(user))))
}

/// The seeds, and all that flows into them through the instructions that `passes` accepts.
pub fn backward_slice(
    seeds: impl IntoIterator<Item = Value>,
    passes: impl Fn(Value) -> bool,
) -> FxHashSet<Value> {
    closure(seeds, |value, pending| {
        if value.is_instruction() && passes(value) {
            pending.extend(value.operands());
        }
    })
}

fn closure(
    seeds: impl IntoIterator<Item = Value>,
    expand: impl Fn(Value, &mut Vec<Value>),
) -> FxHashSet<Value> {
    let mut pending: Vec<Value> = seeds.into_iter().collect();
    let mut found = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            expand(value, &mut pending);
        }
    }
    found
}

//! Closures over the uses of values.

use super::Value;
use rustc_hash::FxHashSet;

/// The seeds, and all that they flow into through the users that `passes` accepts.
pub fn forward_slice<'ir>(
    seeds: impl IntoIterator<Item = Value<'ir>>,
    passes: impl Fn(Value<'ir>) -> bool,
) -> FxHashSet<Value<'ir>> {
    closure(seeds, |value, pending| pending.extend(value.users().filter(|&user| passes(user))))
}

/// The seeds, and all that flows into them through the instructions that `passes` accepts.
pub fn backward_slice<'ir>(
    seeds: impl IntoIterator<Item = Value<'ir>>,
    passes: impl Fn(Value<'ir>) -> bool,
) -> FxHashSet<Value<'ir>> {
    closure(seeds, |value, pending| {
        if value.is_instruction() && passes(value) {
            pending.extend(value.operands());
        }
    })
}

fn closure<'ir>(
    seeds: impl IntoIterator<Item = Value<'ir>>,
    expand: impl Fn(Value<'ir>, &mut Vec<Value<'ir>>),
) -> FxHashSet<Value<'ir>> {
    let mut pending: Vec<Value<'ir>> = seeds.into_iter().collect();
    let mut found = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            expand(value, &mut pending);
        }
    }
    found
}

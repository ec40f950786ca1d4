//! Which pointers must share an object.

use crate::llvm::Value;
use disjoint::DisjointSet;
use rustc_hash::FxHashMap;

/// All the pointers that derive from an alloca, in sets that must share an object.
#[derive(Default)]
pub struct Groups<'ir> {
    ids: FxHashMap<Value<'ir>, usize>,
    sets: DisjointSet,
}

impl<'ir> Groups<'ir> {
    /// False if the pointer is known already.
    pub fn add(&mut self, pointer: Value<'ir>) -> bool {
        let known = self.ids.len();
        self.ids.entry(pointer).or_insert_with(|| self.sets.add_singleton());
        self.ids.len() > known
    }

    pub fn join(&mut self, a: Value<'ir>, b: Value<'ir>) {
        self.sets.join(self.ids[&a], self.ids[&b]);
    }

    pub fn contains(&self, value: Value) -> bool {
        self.ids.contains_key(&value)
    }

    pub fn root(&self, pointer: Value) -> usize {
        self.sets.root_of(self.ids[&pointer])
    }
}

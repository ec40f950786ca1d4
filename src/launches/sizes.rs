//! The sizes that one launch can have.

use super::guards;
use super::runtime::{self, Role};
use crate::llvm::{Block, Function, IntPredicate, Linkage, Opcode, Value, backward_slice};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use wavelift_model::launches::Shape;

/// Or why they are not known.
pub type Shapes = Result<BTreeSet<Shape>, String>;

/// Of a push or a launch.
pub fn given_to(call: Value) -> Shapes {
    let arguments = runtime::group_arguments(call)
        .ok_or("this host passes a dim3 in a way that wavelift does not read")?;
    let pairs: Vec<[u64; 2]> = match arguments.map(constants) {
        // If both vary, it is not known which go together.
        [Some(xy), Some(z)] if xy.len() == 1 || z.len() == 1 => {
            xy.iter().flat_map(|&xy| z.iter().map(move |&z| [xy, z])).collect()
        }
        _ => guards::allowed(call, arguments)
            .ok_or_else(|| why_not_constant(call.block().function(), arguments))?,
    };
    pairs.into_iter().map(|[xy, z]| Shape::new([xy as u32, (xy >> 32) as u32, z as u32])).collect()
}

/// All that an integer can be, if it is a choice among constants.
fn constants(integer: Value) -> Option<BTreeSet<u64>> {
    let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
    // With the bits that are set on the way, as when a constant y is put beside x.
    let mut pending = vec![(integer, 0)];
    while let Some((value, bits)) = pending.pop() {
        if !seen.insert((value, bits)) {
            continue;
        }
        match value.opcode() {
            Opcode::Phi | Opcode::ZExt => pending.extend(value.operands().map(|v| (v, bits))),
            Opcode::Select => pending.extend(value.operands().skip(1).map(|v| (v, bits))),
            Opcode::Or => pending.push((value.operand(0), bits | value.operand(1).as_unsigned()?)),
            _ => found.extend([value.as_unsigned()? | bits]),
        }
    }
    Some(found).filter(|found| !found.is_empty())
}

fn why_not_constant(function: Function, arguments: [Value; 2]) -> String {
    let inputs = backward_slice(arguments, |instruction| !instruction.is_any_call());
    let is_exported = function.value().linkage() != Linkage::Local && function.name() != "main";
    let is_variable = |input: &&Value| {
        input.is_global_variable() && !input.is_read_only() && input.linkage() != Linkage::Local
    };
    if is_exported && function.parameters().any(|parameter| inputs.contains(&parameter)) {
        let name = function.source_name();
        format!("its size depends on a parameter of '{name}', which other files can call")
    } else if let Some(name) = inputs.iter().filter(is_variable).map(|v| v.name()).min() {
        format!("its size depends on the variable '{name}', which other files can change")
    } else {
        "its size is chosen at run time".into()
    }
}

/// Finds the push that belongs to a call of a stub.
#[derive(Default)]
pub struct Pushes<'ir> {
    predecessors: FxHashMap<Block<'ir>, Vec<Block<'ir>>>,
    indexed: FxHashSet<Function<'ir>>,
}

impl<'ir> Pushes<'ir> {
    /// The sizes of the last push on each path to `call`.
    pub fn before(&mut self, call: Value<'ir>) -> Shapes {
        const UNPAIRED: &str = "its launch cannot be told apart from another";
        self.index(call.block().function());
        let is_push = |&instruction: &Value| runtime::role(instruction) == Some(Role::Push);
        let (mut pushes, mut between) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![call.block()];
        while let Some(block) = pending.pop() {
            if between.insert(block) {
                let earlier = block.instructions().take_while(|&instruction| instruction != call);
                match earlier.filter(is_push).last() {
                    Some(push) => pushes.push(push),
                    None => pending.extend(self.predecessors.get(&block).ok_or(UNPAIRED)?),
                }
            }
        }
        // A launch is skipped if its push fails. So if `call` follows even then, the push is that of
        // a launch among its arguments.
        let is_own = |&push: &Value| on_failure(push).is_some_and(|next| !between.contains(&next));
        if pushes.is_empty() || !pushes.iter().all(is_own) {
            return Err(UNPAIRED.into());
        }
        let shapes: Result<Vec<_>, _> = pushes.into_iter().map(given_to).collect();
        Ok(shapes?.into_iter().flatten().collect())
    }

    fn index(&mut self, function: Function<'ir>) {
        if self.indexed.insert(function) {
            for block in function.blocks() {
                for successor in block.successors() {
                    self.predecessors.entry(successor).or_default().push(block);
                }
            }
        }
    }
}

/// Where the program goes on if a push returns an error.
fn on_failure(push: Value) -> Option<Block> {
    let [test] = *push.users().as_slice() else { return None };
    let [branch] = *test.users().as_slice() else { return None };
    let tests_for_zero = test.opcode() == Opcode::ICmp && test.operand(1).as_unsigned() == Some(0);
    if !tests_for_zero || branch != branch.block().terminator() {
        return None;
    }
    let mut successors = branch.block().successors();
    match test.predicate() {
        IntPredicate::NE => successors.next(),
        IntPredicate::EQ => successors.nth(1),
        _ => None,
    }
}

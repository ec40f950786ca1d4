//! The sizes that one launch can have.

use super::found::{Found, LARGEST_RANGE};
use super::runtime::{self, Role};
use super::{choices, guards, range};
use crate::llvm::{
    Block, Function, IntPredicate, Linkage, ModuleContext, Opcode, Value, backward_slice,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use wavelift_model::launches::{Shape, Sizes};

/// Or why they are not known.
pub type Shapes = Result<Sizes, String>;

/// Of a push or a launch.
pub fn given_to(context: &ModuleContext, call: Value) -> Shapes {
    let arguments = runtime::group_arguments(call)
        .ok_or("this host passes a dim3 in a way that wavelift does not read")?;
    if let [Some(xy), Some(z)] = arguments.map(Value::as_unsigned) {
        return Shape::new(unpack([xy, z])).map(|shape| Sizes::exactly([shape].into()));
    }
    let up_to = |shape: Shape| (shape.lanes() <= LARGEST_RANGE).then(|| Sizes::up_to(shape));
    let sizes = |found: Found| {
        let shapes = shapes(found.values)?;
        match found.is_range {
            true => up_to(shapes.into_iter().max_by_key(|shape| shape.lanes())?),
            false => Some(Sizes::exactly(shapes)),
        }
    };
    (choices::of(call, arguments).and_then(sizes))
        .or_else(|| sizes(guards::allowed(call, arguments)?))
        .or_else(|| up_to(range::largest(context, call, arguments)?))
        .ok_or_else(|| why_not_constant(call.block().function(), arguments))
}

fn unpack([xy, z]: [u64; 2]) -> [u32; 3] {
    [xy as u32, (xy >> 32) as u32, z as u32]
}

/// An empty group runs nothing. One that is too large shows that a limit has been overlooked.
fn shapes(arguments: BTreeSet<[u64; 2]>) -> Option<BTreeSet<Shape>> {
    let sizes = arguments.into_iter().map(unpack).filter(|sizes| !sizes.contains(&0));
    let shapes: BTreeSet<Shape> = sizes.map(Shape::new).collect::<Result<_, _>>().ok()?;
    Some(shapes).filter(|shapes| !shapes.is_empty())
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
    pub fn before(&mut self, context: &ModuleContext, call: Value<'ir>) -> Shapes {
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
        let mut all = Sizes::default();
        for push in pushes {
            all.add(&given_to(context, push)?);
        }
        Ok(all)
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

//! Sends the reads of a copy to its original, at the same offsets.

use super::pointers::{Pointers, Purpose};
use super::{Rewrite, objects, observers};
use crate::llvm::{Builder, Change, DeadInstructions, Function, Value};
use crate::promote::object::{Argument, NodeId, Object, Observer};
use rustc_hash::FxHashSet;

/// Where the bytes of an object lie among a kernel's arguments.
pub struct Original<'ir> {
    pub argument: Value<'ir>,
    pub offset: i32,
    pub alignment: u32,
}

pub fn build<'ir>(function: Function<'ir>, copies: &[(&Object<'ir>, Original<'ir>)]) -> Rewrite {
    let (builder, mut dead) = (Builder::new(function), DeadInstructions::default());
    for (object, original) in copies {
        let node_of = |it: &Argument| {
            let pointer = it.call.operand(it.operand);
            object.nodes.position(|node| node.pointer == pointer).expect("a pointer of the web")
        };
        let used = object.accesses.iter().map(|access| access.node);
        let used = used.chain(object.arguments.iter().map(node_of)).map(|it| (it, Purpose::Access));
        let observed = object.observers.iter().flat_map(Observer::nodes);
        let wanted = used.chain(observed.map(|node| (node, Purpose::Observation)));
        let pointers = Pointers::build(&builder, object, wanted.collect());
        let address = |node: NodeId, user: Value<'ir>| {
            builder.before(user);
            let offset = pointers.offset(node, Purpose::Access).shifted(original.offset.into());
            builder.address(original.argument, offset.simplified().value(&builder))
        };
        for access in &object.accesses {
            let old = access.instruction;
            if access.writes {
                dead.erase(old);
                continue;
            }
            let address = address(access.node, old);
            match access.operand {
                0 => {
                    let alignment = old.alignment().min(original.alignment);
                    dead.replace(old, builder.load(old.ty(), address, alignment, false));
                }
                _ => {
                    builder.copy_like(old, address, original.alignment);
                    dead.erase(old);
                }
            }
        }
        let nodes: Vec<NodeId> = object.arguments.iter().map(node_of).collect();
        for (&Argument { call, operand, .. }, node) in object.arguments.iter().zip(nodes) {
            let address = builder.cast_pointer(address(node, call), call.operand(operand).ty());
            call.set_operand(operand, address);
        }
        for &observer in &object.observers {
            let (instruction, answer) = observers::answer(&builder, object, &pointers, observer);
            dead.replace(instruction, answer);
        }
        objects::erase_web(object, &FxHashSet::default(), &mut dead);
    }
    let change = if copies.is_empty() { Change::None } else { Change::Instructions };
    Rewrite { change, dead, variables: Vec::new(), built: builder.finish() }
}

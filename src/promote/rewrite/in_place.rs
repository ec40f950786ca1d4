//! Sends the reads of a copy to its original, at the same offsets.

use super::pointers::Purpose;
use super::{Rewrite, objects};
use crate::llvm::{Builder, Change, DeadInstructions, Function, Value};
use crate::promote::object::{Argument, NodeId, Object};

/// Where the bytes of an object lie among a kernel's arguments.
pub struct Original<'ir> {
    pub argument: Value<'ir>,
    pub offset: i32,
    pub alignment: u32,
}

pub fn build<'ir>(
    function: Function<'ir>,
    copies: &[(&'ir Object<'ir>, Original<'ir>)],
) -> Rewrite {
    let (builder, mut dead) = (Builder::new(function), DeadInstructions::default());
    for (object, original) in copies {
        let node_of = |it: &Argument| {
            let pointer = it.call.operand(it.operand);
            object.nodes.position(|node| node.pointer == pointer).expect("a pointer of the web")
        };
        let nodes: Vec<NodeId> = object.arguments.iter().map(node_of).collect();
        let pointers = objects::dissolve(&builder, object, nodes.clone(), &mut dead);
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
        for (&Argument { call, operand, .. }, node) in object.arguments.iter().zip(nodes) {
            let address = builder.cast_pointer(address(node, call), call.operand(operand).ty());
            call.set_operand(operand, address);
        }
    }
    let change = if copies.is_empty() { Change::None } else { Change::Instructions };
    Rewrite { change, dead, variables: Vec::new(), built: builder.finish() }
}

//! Turns LLVM's module into a [`Program`]. Whatever is not modelled becomes an operation that
//! fails when it is reached, so the rest of the module can still be run.

mod amdgpu;
mod arithmetic;
mod constants;
mod function;
mod intrinsics;
mod memory;
mod order;
mod types;
mod vectors;

use std::collections::HashMap;

use llvm_sys::LLVMOpcode::LLVMShuffleVector;
use llvm_sys::LLVMValueKind::*;

pub use constants::{DYNAMIC_LDS, DYNAMIC_LDS_BYTES, FIRST_LDS_ARGUMENT};

use crate::arith::Scalar;
use crate::llvm::{Module, Node};
use crate::program::{Op, Program, Register, Slot};
use crate::value::Value;
use constants::Constants;
use types::Kind;

/// The error names what is not modelled.
type Lowered<T> = Result<T, String>;

/// A value, or one element of it.
type Slots = Vec<Slot>;

pub fn lower(module: Module) -> Program {
    let definitions: Vec<Node> = module.functions().filter(|f| !f.is_declaration()).collect();
    let mut builder = Builder {
        module,
        constants: Constants::new(module),
        functions: definitions.iter().copied().zip(0..).collect(),
        rewritten_kind: module.metadata_kind("wavelift.rewritten"),
        noundef_kind: module.metadata_kind("noundef"),
        values: HashMap::new(),
        registers: 0,
        ops: Vec::new(),
        position: 0,
    };
    let functions = definitions.iter().map(|&function| builder.function(function)).collect();
    let code_object = module.integer_flag("amdhsa_code_object_version");
    Program {
        functions,
        constants: builder.constants.columns,
        globals: builder.constants.globals,
        has_v5_implicit_arguments: module.triple().contains("amdhsa")
            && code_object.is_none_or(|version| version >= 500),
        is_for_mesa: module.triple().contains("mesa3d"),
    }
}

struct Builder {
    module: Module,
    constants: Constants,
    functions: HashMap<Node, usize>,
    rewritten_kind: u32,
    noundef_kind: u32,
    /// The state of the current function, block and instruction.
    values: HashMap<Node, Slots>,
    registers: u32,
    ops: Vec<(Op, u32)>,
    position: u32,
}

impl Builder {
    fn value(&mut self, node: Node) -> Lowered<Slots> {
        if let Some(slots) = self.values.get(&node) {
            return Ok(slots.clone());
        }
        if matches!(node.kind(), LLVMInstructionValueKind | LLVMArgumentValueKind) {
            return Err(format!("the operand {}", node.describe()));
        }
        let what = match self.constants.evaluate(node) {
            Ok(values) => return Ok(values.into_iter().map(|v| self.constants.slot(v)).collect()),
            Err(what) => what,
        };
        // Expressions on vectors are left to run time, like the instructions that they mirror.
        match node.kind() {
            LLVMConstantExprValueKind if node.opcode() != Some(LLVMShuffleVector) => {
                self.instruction(node)
            }
            LLVMConstantVectorValueKind
            | LLVMConstantArrayValueKind
            | LLVMConstantStructValueKind => self.values_of(&operands(node)),
            _ => Err(what),
        }
    }

    /// The slots of several values, one after another.
    fn values_of(&mut self, nodes: &[Node]) -> Lowered<Slots> {
        Ok(nodes.iter().map(|&node| self.value(node)).collect::<Lowered<Vec<_>>>()?.concat())
    }

    /// A scalar of at most 64 bits, or a pointer's address.
    fn single(&mut self, node: Node) -> Lowered<Slot> {
        types::narrow_width_of(node)?;
        Ok(self.value(node)?[0])
    }

    fn known(&mut self, bits: u64) -> Slot {
        self.constants.slot(Value::known(bits))
    }

    fn emit(&mut self, op: Op) {
        self.ops.push((op, self.position));
    }

    fn reserve(&mut self, count: usize) -> std::ops::Range<Register> {
        let first = self.registers;
        self.registers += count as u32;
        first..self.registers
    }

    /// Emits an operation whose result takes `count` new registers.
    fn define(&mut self, count: usize, op: impl FnOnce(Register) -> Op) -> Slots {
        let registers = self.reserve(count);
        self.emit(op(registers.start));
        registers.map(Slot::Register).collect()
    }

    fn scalar(&mut self, scalar: Scalar, given: &[Slot]) -> Slot {
        let mut operands = [self.known(0); 3];
        operands[..given.len()].copy_from_slice(given);
        let result = self.reserve(1).start;
        self.emit(Op::Scalar { result, scalar, operands });
        Slot::Register(result)
    }

    /// Lowers each element in turn. A scalar operand serves for all elements of a vector.
    fn elementwise(
        &mut self,
        operands: &[Node],
        mut lower: impl FnMut(&mut Self, &[&[Slot]]) -> Lowered<Slots>,
    ) -> Lowered<Slots> {
        let count = operands.iter().map(|node| types::element_count(node.ty())).max().unwrap_or(1);
        let values =
            operands.iter().map(|&node| Ok((self.value(node)?, Kind::of(node.ty())?.slots())));
        let values: Vec<(Slots, usize)> = values.collect::<Lowered<_>>()?;
        let mut result = Slots::new();
        for index in 0..count {
            let elements: Vec<&[Slot]> = values
                .iter()
                .map(|(all, each)| &all[index * each % all.len()..][..*each])
                .collect();
            result.extend(lower(self, &elements)?);
        }
        Ok(result)
    }

    /// Applies an operation to each element; the elements have one slot each.
    fn map(&mut self, scalar: Scalar, operands: &[Node]) -> Lowered<Slots> {
        operands.iter().try_for_each(|&operand| types::narrow_width_of(operand).map(drop))?;
        self.elementwise(operands, |this, elements| {
            Ok(vec![this.scalar(scalar, &elements.concat())])
        })
    }
}

fn operands(instruction: Node) -> Vec<Node> {
    (0..instruction.operand_count()).map(|index| instruction.operand(index)).collect()
}

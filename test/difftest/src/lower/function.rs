//! Functions, their control flow, and calls between them.

use std::collections::HashMap;

use llvm_sys::LLVMCallConv::LLVMAMDGPUKERNELCallConv;
use llvm_sys::LLVMOpcode::*;
use llvm_sys::LLVMValueKind::*;

use super::order::{self, Place};
use super::{Builder, Lowered, Slots, amdgpu, types};
use crate::FaultKind;
use crate::llvm::{self, Node};
use crate::program::{Block, Edge, Exit, Function, Op, Parameter, Register, Slot};

/// Where each of the IR's blocks has gone.
struct Layout {
    places: HashMap<llvm::Block, usize>,
    next_trips: HashMap<llvm::Block, usize>,
}

impl Builder {
    pub(super) fn function(&mut self, function: Node) -> Function {
        self.values.clear();
        (self.registers, self.position) = (0, 0);
        let is_kernel = function.calling_convention() == LLVMAMDGPUKERNELCallConv as u32;
        let parameters = (0..function.parameter_count())
            .map(|index| self.parameter(function, index, is_kernel))
            .collect::<Lowered<_>>()
            .unwrap_or_else(|what| {
                self.emit(Op::Fail(unsupported(what)));
                Vec::new()
            });
        let sources: Vec<llvm::Block> = function.blocks().collect();
        let blocks = self.blocks(&sources);
        let name = |(index, block): (usize, &llvm::Block)| {
            Some(block.as_node().name())
                .filter(|name| !name.is_empty())
                .unwrap_or(index.to_string())
        };
        Function {
            name: function.name(),
            kernel: is_kernel.then(|| amdgpu::kernel(self.module, function)),
            parameters,
            disclaimed: amdgpu::disclaimed_inputs(function),
            registers: self.registers,
            blocks,
            block_names: sources.iter().enumerate().map(name).collect(),
        }
    }

    fn parameter(&mut self, function: Node, index: u32, is_kernel: bool) -> Lowered<Parameter> {
        let node = function.parameter(index);
        if !is_kernel {
            let registers = self.reserve(types::slot_count(self.module, node.ty())?);
            self.values.insert(node, registers.clone().map(Slot::Register).collect());
            if let Some(ty) = function.parameter_pointee(index, "byval") {
                let copy = self.private_copy(node, ty, function.parameter_alignment(index))?;
                self.values.insert(node, copy);
            }
            return Ok(Parameter { registers, fields: Vec::new(), by_reference: None });
        }
        let fields = types::fields(self.module, node.ty())?;
        let registers = self.reserve(fields.len());
        let value = self.assemble(node.ty(), registers.clone().map(Slot::Register).collect())?;
        self.values.insert(node, value);
        let by_reference = match function.parameter_pointee(index, "byref") {
            Some(ty) => Some((types::size_of(self.module, ty)?, types::fields(self.module, ty)?)),
            None => None,
        };
        Ok(Parameter { registers, fields, by_reference })
    }

    fn blocks(&mut self, sources: &[llvm::Block]) -> Vec<Block> {
        let indices: HashMap<llvm::Block, usize> = sources.iter().copied().zip(0..).collect();
        let successors = |block: &llvm::Block| {
            let last = block.terminator();
            (0..last.successor_count()).map(|index| indices[&last.successor(index)]).collect()
        };
        let places = order::places(&sources.iter().map(successors).collect::<Vec<_>>());
        let mut layout = Layout { places: HashMap::new(), next_trips: HashMap::new() };
        let mut blocks = Vec::new();
        // A block comes after those that dominate it, so its operands have their slots already.
        for (position, &place) in places.iter().enumerate() {
            let mut block = Block {
                source: None,
                instructions: 0,
                rewritten_instructions: 0,
                ops: Vec::new(),
                exit: Exit::Return(Slots::new()),
            };
            match place {
                Place::Block(index) => {
                    layout.places.insert(sources[index], position);
                    block.source = Some(index);
                    self.body(sources[index], &mut block);
                }
                Place::NextTrip { header } => {
                    layout.next_trips.insert(sources[header], position);
                    let target = layout.places[&sources[header]];
                    block.exit = Exit::Jump(Edge { target, copies: Vec::new() });
                }
            }
            blocks.push(block);
        }
        for block in &mut blocks {
            if let Some(index) = block.source {
                let exit = self.exit(sources[index], &layout);
                block.exit = exit.unwrap_or_else(|what| Exit::Fail(unsupported(what)));
                block.ops.append(&mut self.ops);
            }
        }
        blocks
    }

    fn body(&mut self, source: llvm::Block, block: &mut Block) {
        let last = source.terminator();
        for (instruction, position) in source.instructions().zip(0..) {
            self.position = position;
            block.instructions += 1;
            block.rewritten_instructions +=
                u64::from(instruction.metadata(self.rewritten_kind).is_some());
            if instruction != last {
                match self.instruction(instruction) {
                    Ok(slots) => drop(self.values.insert(instruction, slots)),
                    Err(what) => self.emit(Op::Fail(unsupported(what))),
                }
            }
        }
        block.ops = std::mem::take(&mut self.ops);
    }

    pub(super) fn instruction(&mut self, node: Node) -> Lowered<Slots> {
        match node.opcode().ok_or("an instruction with no opcode")? {
            LLVMPHI => {
                let count = types::slot_count(self.module, node.ty())?;
                Ok(self.reserve(count).map(Slot::Register).collect())
            }
            LLVMCall => self.call(node),
            LLVMAlloca => self.alloca(node),
            LLVMLoad => self.load(node),
            LLVMStore => self.store(node),
            LLVMGetElementPtr => self.offset(node),
            LLVMAtomicRMW => self.atomic_update(node),
            LLVMAtomicCmpXchg => self.compare_exchange(node),
            LLVMFence => Ok(Slots::new()),
            LLVMSelect => self.select(node),
            LLVMFreeze => self.freeze(node),
            LLVMExtractElement => self.extract_element(node),
            LLVMInsertElement => self.insert_element(node),
            LLVMShuffleVector => self.shuffle(node),
            LLVMExtractValue => {
                let range = self.member_slots(node)?;
                Ok(self.value(node.operand(0))?[range].to_vec())
            }
            LLVMInsertValue => {
                let mut aggregate = self.value(node.operand(0))?;
                aggregate.splice(self.member_slots(node)?, self.value(node.operand(1))?);
                Ok(aggregate)
            }
            opcode => self.arithmetic(opcode, node),
        }
    }

    fn call(&mut self, call: Node) -> Lowered<Slots> {
        let mut callee = call.callee();
        while callee.kind() == LLVMGlobalAliasValueKind {
            callee = callee.aliasee();
        }
        let arguments: Vec<Node> = (0..call.argument_count()).map(|i| call.operand(i)).collect();
        match (callee.kind(), self.functions.get(&callee).copied()) {
            (LLVMInlineAsmValueKind, _) => self.assembly(call, &callee.assembly(), &arguments),
            (LLVMFunctionValueKind, None) => self.intrinsic(call, &callee.name(), &arguments),
            (_, Some(index))
                if callee.value_type() == call.called_type()
                    && callee.parameter_count() == call.argument_count() =>
            {
                let arguments = self.values_of(&arguments)?;
                let count = types::slot_count(self.module, call.ty())?;
                Ok(self.define(count, |result| Op::Call { result, callee: index, arguments }))
            }
            _ => Err("an indirect or variadic call".to_owned()),
        }
    }

    fn exit(&mut self, from: llvm::Block, layout: &Layout) -> Lowered<Exit> {
        let last = from.terminator();
        let edge = |this: &mut Self, index: u32| this.edge(from, last.successor(index), layout);
        Ok(match last.opcode() {
            Some(LLVMRet) if last.operand_count() == 0 => Exit::Return(Slots::new()),
            Some(LLVMRet) => Exit::Return(self.value(last.operand(0))?),
            Some(LLVMBr) if last.successor_count() == 1 => Exit::Jump(edge(self, 0)?),
            Some(LLVMBr) => Exit::Switch {
                selector: self.single(last.branch_condition())?,
                cases: vec![(1, edge(self, 0)?)],
                default: edge(self, 1)?,
            },
            Some(LLVMSwitch) => {
                let selector = self.single(last.operand(0))?;
                let cases = (1..last.successor_count()).map(|index| {
                    let value = last.case_value(index).as_integer().ok_or("this switch")?;
                    Ok((value, edge(self, index)?))
                });
                Exit::Switch {
                    selector,
                    cases: cases.collect::<Lowered<_>>()?,
                    default: edge(self, 0)?,
                }
            }
            Some(LLVMUnreachable) => {
                Exit::Fail(FaultKind::UndefinedBehaviour.because("`unreachable` is reached"))
            }
            _ => return Err(last.describe()),
        })
    }

    fn edge(&mut self, from: llvm::Block, to: llvm::Block, layout: &Layout) -> Lowered<Edge> {
        let mut copies: Vec<(Register, Slot)> = Vec::new();
        for phi in to.instructions().take_while(|node| node.opcode() == Some(LLVMPHI)) {
            let index = (0..phi.incoming_count()).find(|&index| phi.incoming_block(index) == from);
            let incoming = phi.incoming_value(index.expect("the verifier matches phis to edges"));
            // An instruction that could not be lowered fails where it stands, not on this edge.
            let is_missing = |node: Node| {
                node.kind() == LLVMInstructionValueKind && !self.values.contains_key(&node)
            };
            if is_missing(phi) || is_missing(incoming) {
                continue;
            }
            for (target, source) in self.value(phi)?.into_iter().zip(self.value(incoming)?) {
                if let (Slot::Register(register), true) = (target, target != source) {
                    copies.push((register, source));
                }
            }
        }
        // Phis take their values all at once, so one that reads another needs a temporary. Their
        // registers are in rising order.
        let phis = copies.first().zip(copies.last()).map_or(0..0, |(low, high)| low.0..high.0 + 1);
        let mut saves = Vec::new();
        for (_, source) in &mut copies {
            if matches!(source, Slot::Register(register) if phis.contains(register)) {
                let temporary = self.reserve(1).start;
                saves.push((temporary, std::mem::replace(source, Slot::Register(temporary))));
            }
        }
        let place = layout.places[&to];
        let goes_back = place <= layout.places[&from];
        let next_trip = layout.next_trips.get(&to).filter(|_| goes_back);
        Ok(Edge { target: *next_trip.unwrap_or(&place), copies: [saves, copies].concat() })
    }
}

fn unsupported(what: String) -> crate::Fault {
    FaultKind::Unsupported.because(format!("not modelled: {}", what.trim()))
}

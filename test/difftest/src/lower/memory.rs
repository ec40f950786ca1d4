//! Instructions and intrinsics that make addresses or touch memory.

use std::cmp::Ordering;

use llvm_sys::LLVMAtomicRMWBinOp::*;
use llvm_sys::LLVMOpcode::{LLVMAddrSpaceCast, LLVMAlloca, LLVMCall, LLVMGetElementPtr};
use llvm_sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW};

use super::types::{self, Index, Kind, narrow_width_of, space_of};
use super::{Builder, Lowered, Slots, operands};
use crate::address::{MAX_SEGMENT_OBJECT_BYTES, Space};
use crate::arith::{Flags, FloatOp, IntOp, Predicate, Scalar};
use crate::llvm::{Node, Type};
use crate::program::{Access, Field, Meaning, Op, Pointer, Stride, Update};

/// An instruction always has an alignment, but the C API wraps the largest to 0.
fn alignment_of(instruction: Node) -> u64 {
    if instruction.alignment() == 0 { 1 << 32 } else { instruction.alignment() }
}

impl Builder {
    pub(super) fn pointer(&mut self, node: Node) -> Lowered<Pointer> {
        let slots = self.value(node)?;
        Ok(Pointer { address: slots[0], anchor: slots[1], space: space_of(node)? })
    }

    fn access(&mut self, instruction: Node, pointer: u32) -> Lowered<Access> {
        Ok(Access {
            pointer: self.pointer(instruction.operand(pointer))?,
            alignment: alignment_of(instruction),
            is_volatile: instruction.is_volatile(),
        })
    }

    pub(super) fn alloca(&mut self, node: Node) -> Lowered<Slots> {
        let bytes = types::size_of(self.module, node.allocated_type())?;
        let (count, alignment) = (self.single(node.operand(0))?, alignment_of(node));
        let is_live = !node.users().any(|user| {
            user.opcode() == Some(LLVMCall)
                && user.callee().name().starts_with("llvm.lifetime.start")
        });
        if space_of(node)? != Space::Private {
            return Err("an alloca outside address space 5".to_owned());
        }
        if alignment > MAX_SEGMENT_OBJECT_BYTES {
            return Err(format!("an alloca with alignment {alignment}"));
        }
        let allocate = |result| Op::Allocate { result, bytes, count, alignment, is_live };
        Ok(self.define(1, allocate).repeat(2))
    }

    /// The callee's own copy of a `byval` argument.
    pub(super) fn private_copy(
        &mut self,
        argument: Node,
        ty: Type,
        alignment: Option<u64>,
    ) -> Lowered<Slots> {
        let original = self.pointer(argument)?;
        let (bytes, count) = (types::size_of(self.module, ty)?, self.known(1));
        let alignment = alignment.unwrap_or(self.module.abi_alignment(ty));
        let allocate = |result| Op::Allocate { result, bytes, count, alignment, is_live: true };
        let address = self.define(1, allocate)[0];
        let copy = Pointer { address, anchor: address, space: Space::Private };
        let [to, from] =
            [copy, original].map(|pointer| Access { pointer, alignment: 1, is_volatile: false });
        let bytes = self.known(bytes);
        self.emit(Op::Copy { to, from, bytes, may_overlap: false, layout: Vec::new() });
        let cast = Scalar::CastPointer { from: Space::Private, to: original.space };
        Ok(vec![self.scalar(cast, &[address]); 2])
    }

    pub(super) fn offset(&mut self, gep: Node) -> Lowered<Slots> {
        let space = space_of(gep)?;
        let has = |flag: u32| gep.gep_flags() & flag != 0;
        let flags = Flags {
            no_unsigned_wrap: has(LLVMGEPFlagNUW),
            no_signed_wrap: has(LLVMGEPFlagNUSW),
            strict: has(LLVMGEPFlagInBounds),
        };
        let indices = types::indices(self.module, gep)?.0;
        self.elementwise(&operands(gep), |this, elements| {
            let mut strides = Vec::new();
            for (step, slots) in indices.iter().zip(&elements[1..]) {
                match *step {
                    Index::Field { offset: 0 } => {}
                    Index::Scaled { index, .. } if index.as_integer() == Some(0) => {}
                    Index::Field { offset } => {
                        strides.push(Stride {
                            index: this.known(1),
                            width: 32,
                            bytes: offset as i64,
                        });
                    }
                    Index::Scaled { index, bytes } => {
                        let width = narrow_width_of(index)?;
                        strides.push(Stride { index: slots[0], width, bytes: bytes as i64 });
                    }
                }
            }
            let base = Pointer { address: elements[0][0], anchor: elements[0][1], space };
            if strides.is_empty() {
                return Ok(elements[0].to_vec());
            }
            let address = this.define(1, |result| Op::Offset { result, base, strides, flags })[0];
            Ok(vec![address, base.anchor])
        })
    }

    pub(super) fn load(&mut self, node: Node) -> Lowered<Slots> {
        let (access, ty) = (self.access(node, 0)?, node.ty());
        let (address, packed) = (node.operand(0), packed_width(ty));
        let mut fields = self.memory_fields(ty)?;
        for field in fields.iter_mut().filter(|field| field.meaning == Meaning::Integer) {
            field.meaning = integer_meaning(address);
        }
        let (bytes, noundef) =
            (self.module.store_size(ty), node.metadata(self.noundef_kind).is_some());
        let loaded =
            self.define(fields.len(), |result| Op::Load { result, access, bytes, fields, noundef });
        match packed {
            Some(width) => {
                Ok(self.repack(&loaded, width, types::width_of(node)?, types::element_count(ty)))
            }
            None => self.assemble(ty, loaded),
        }
    }

    /// Makes a value of the slots of its fields.
    pub(super) fn assemble(&mut self, ty: Type, fields: Slots) -> Lowered<Slots> {
        let (mut fields, mut value) = (fields.into_iter(), Slots::new());
        for leaf in types::leaves(self.module, ty)? {
            let width = leaf.kind.width();
            let limbs: Slots = fields.by_ref().take(width.div_ceil(64) as usize).collect();
            value.extend(match leaf.kind {
                Kind::Pointer(_) => limbs.repeat(2),
                _ => self.resize(&limbs, width, width),
            });
        }
        Ok(value)
    }

    pub(super) fn store(&mut self, node: Node) -> Lowered<Slots> {
        let (access, source) = (self.access(node, 1)?, node.operand(0));
        let (ty, value) = (source.ty(), self.value(source)?);
        let mut slots = Slots::new();
        if let Some(width) = packed_width(ty) {
            slots = self.repack(&value, types::width_of(source)?, width, 1);
        } else {
            let mut value = value.into_iter();
            for leaf in types::leaves(self.module, ty)? {
                slots.extend(value.by_ref().take(leaf.kind.slots()));
                if matches!(leaf.kind, Kind::Pointer(_)) {
                    slots.pop();
                }
            }
        }
        let fields = self.memory_fields(ty)?.into_iter().zip(slots).collect();
        self.emit(Op::Store { access, bytes: self.module.store_size(ty), fields });
        Ok(Slots::new())
    }

    fn memory_fields(&self, ty: Type) -> Lowered<Vec<Field>> {
        match packed_width(ty) {
            Some(width) => Ok(types::Leaf::integer(width).fields()?.collect()),
            None => types::fields(self.module, ty),
        }
    }

    pub(super) fn atomic_update(&mut self, node: Node) -> Lowered<Slots> {
        let width = narrow_width_of(node)?;
        let int = |op: IntOp| Update::Apply(Scalar::int(op, width));
        let float = |op: FloatOp| -> Lowered<Update> {
            Ok(Update::Apply(Scalar::Float { op, format: types::format_of(node)? }))
        };
        let extreme =
            |keep: Ordering, ignores_nan: bool| float(FloatOp::Extreme { keep, ignores_nan });
        let (update, commutes) = match node.atomic_operation() {
            LLVMAtomicRMWBinOpXchg => (Update::Exchange, false),
            LLVMAtomicRMWBinOpAdd => (int(IntOp::Add), true),
            LLVMAtomicRMWBinOpSub => (int(IntOp::Sub), true),
            LLVMAtomicRMWBinOpAnd => (int(IntOp::And), true),
            LLVMAtomicRMWBinOpNand => (int(IntOp::Nand), false),
            LLVMAtomicRMWBinOpOr => (int(IntOp::Or), true),
            LLVMAtomicRMWBinOpXor => (int(IntOp::Xor), true),
            LLVMAtomicRMWBinOpMax => (int(IntOp::SMax), true),
            LLVMAtomicRMWBinOpMin => (int(IntOp::SMin), true),
            LLVMAtomicRMWBinOpUMax => (int(IntOp::UMax), true),
            LLVMAtomicRMWBinOpUMin => (int(IntOp::UMin), true),
            LLVMAtomicRMWBinOpUIncWrap => (int(IntOp::IncrementWrap), false),
            LLVMAtomicRMWBinOpUDecWrap => (int(IntOp::DecrementWrap), false),
            LLVMAtomicRMWBinOpUSubCond => (int(IntOp::SubIfNoBorrow), false),
            LLVMAtomicRMWBinOpUSubSat => (int(IntOp::USubSat), false),
            LLVMAtomicRMWBinOpFAdd => (float(FloatOp::Add)?, false),
            LLVMAtomicRMWBinOpFSub => (float(FloatOp::Sub)?, false),
            LLVMAtomicRMWBinOpFMax => (extreme(Ordering::Greater, true)?, false),
            LLVMAtomicRMWBinOpFMin => (extreme(Ordering::Less, true)?, false),
            LLVMAtomicRMWBinOpFMaximum => (extreme(Ordering::Greater, false)?, false),
            LLVMAtomicRMWBinOpFMinimum => (extreme(Ordering::Less, false)?, false),
        };
        self.atomic(node, update, node.operand(1), commutes && !node.is_used())
    }

    pub(super) fn compare_exchange(&mut self, node: Node) -> Lowered<Slots> {
        let expected = self.single(node.operand(1))?;
        let mut old =
            self.atomic(node, Update::CompareExchange { expected }, node.operand(2), false)?;
        let equal =
            Scalar::int(IntOp::Compare(Predicate::EQUAL), types::width_of(node.operand(1))?);
        old.push(self.scalar(equal, &[old[0], expected]));
        Ok(old)
    }

    fn atomic(
        &mut self,
        node: Node,
        update: Update,
        value: Node,
        commutes: bool,
    ) -> Lowered<Slots> {
        let [field] = types::fields(self.module, value.ty())?[..] else {
            return Err(node.describe());
        };
        let (access, operand) = (self.access(node, 0)?, self.single(value)?);
        let old = self.define(1, |result| Op::Atomic {
            result,
            access,
            field,
            update,
            operand,
            commutes,
        });
        self.assemble(value.ty(), old)
    }

    /// A pointer argument of `memcpy`, `memmove` or `memset`.
    fn bulk_access(&mut self, call: Node, argument: u32) -> Lowered<Access> {
        Ok(Access {
            pointer: self.pointer(call.operand(argument))?,
            alignment: call.parameter_alignment(argument).unwrap_or(1),
            is_volatile: call.operand(3).as_integer() == Some(1),
        })
    }

    pub(super) fn copy(&mut self, call: Node, may_overlap: bool) -> Lowered<Slots> {
        let (to, from) = (self.bulk_access(call, 0)?, self.bulk_access(call, 1)?);
        let layout = [1, 0]
            .into_iter()
            .filter(|_| from.pointer.space == Space::Flat)
            .filter_map(|argument| self.pointee(call.operand(argument)))
            .find(|&ty| self.module.allocation_size(ty) == call.operand(2).as_integer())
            .and_then(|ty| types::fields(self.module, ty).ok())
            .unwrap_or_default();
        let bytes = self.single(call.operand(2))?;
        self.emit(Op::Copy { to, from, bytes, may_overlap, layout });
        Ok(Slots::new())
    }

    /// The type that the front end seems to have had in mind.
    fn pointee(&self, pointer: Node) -> Option<Type> {
        match pointer.opcode()? {
            LLVMAlloca => Some(pointer.allocated_type()),
            LLVMGetElementPtr => Some(types::indices(self.module, pointer).ok()?.1),
            LLVMAddrSpaceCast if pointer.operand(0).opcode() != Some(LLVMAddrSpaceCast) => {
                self.pointee(pointer.operand(0))
            }
            _ => None,
        }
    }

    pub(super) fn fill(&mut self, call: Node) -> Lowered<Slots> {
        let to = self.bulk_access(call, 0)?;
        let (byte, bytes) = (self.single(call.operand(1))?, self.single(call.operand(2))?);
        self.emit(Op::Fill { to, byte, bytes });
        Ok(Slots::new())
    }
}

/// What an integer at this address is likely to be for.
fn integer_meaning(address: Node) -> Meaning {
    if address.opcode() != Some(LLVMGetElementPtr) {
        return Meaning::Integer;
    }
    let ty = address.gep_source_type();
    let is_buffer = address.operand_count() == 2 && matches!(Kind::of(ty), Ok(Kind::Int(16..)));
    if is_buffer && address.operand(1).as_integer().is_none() {
        Meaning::Entry
    } else if is_buffer || types::is_data_array(ty) {
        Meaning::Element
    } else {
        Meaning::Integer
    }
}

/// The width of a vector that lies in memory as one integer, its elements not being whole bytes.
fn packed_width(ty: Type) -> Option<u32> {
    let (width, count) = (Kind::of(ty).ok()?.width(), types::element_count(ty) as u32);
    (count > 1 && width % 8 != 0).then_some(width * count)
}

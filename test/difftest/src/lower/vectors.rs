//! Instructions that choose and move elements of any type.

use llvm_sys::LLVMOpcode;
use std::ops::Range;

use super::types::{self, Kind};
use super::{Builder, Lowered, Slots, operands};
use crate::arith::Scalar;
use crate::arith::wide::limb_widths;
use crate::llvm::{Node, Type};
use crate::program::Op;
use crate::value::Value;

impl Builder {
    pub(super) fn select(&mut self, node: Node) -> Lowered<Slots> {
        let [conditions, a, b] = [0, 1, 2].map(|index| self.value(node.operand(index)));
        let (conditions, a, b) = (conditions?, a?, b?);
        let each = a.len() / conditions.len();
        let choose = |i: usize| self.scalar(Scalar::Select, &[conditions[i / each], a[i], b[i]]);
        Ok((0..a.len()).map(choose).collect())
    }

    pub(super) fn freeze(&mut self, node: Node) -> Lowered<Slots> {
        let sources = self.value(node.operand(0))?;
        let frozen =
            sources.into_iter().zip(self.slot_widths(node.ty())?).flat_map(|(source, width)| {
                self.define(1, |result| Op::Freeze { result, source, width })
            });
        Ok(frozen.collect())
    }

    pub(super) fn slot_widths(&self, ty: Type) -> Lowered<Vec<u32>> {
        let leaves = types::leaves(self.module, ty)?.into_iter();
        let widths = |kind: Kind| limb_widths(kind.width()).cycle().take(kind.slots());
        Ok(leaves.flat_map(|leaf| widths(leaf.kind)).collect())
    }

    pub(super) fn extract_element(&mut self, node: Node) -> Lowered<Slots> {
        let (vector, index) = (self.value(node.operand(0))?, node.operand(1));
        if let Some(range) = constant_element(node.operand(0).ty(), index)? {
            return Ok(vector[range].to_vec());
        }
        let (element_slots, index) = (Kind::of(node.ty())?.slots(), self.single(index)?);
        Ok(self.define(element_slots, |result| Op::Extract {
            result,
            vector,
            element_slots,
            index,
        }))
    }

    pub(super) fn insert_element(&mut self, node: Node) -> Lowered<Slots> {
        let (mut vector, element) = (self.value(node.operand(0))?, self.value(node.operand(1))?);
        if let Some(range) = constant_element(node.ty(), node.operand(2))? {
            vector.splice(range, element);
            return Ok(vector);
        }
        let index = self.single(node.operand(2))?;
        let is_speculated = feeds_select(node);
        Ok(self.define(vector.len(), |result| Op::Insert {
            result,
            vector,
            element,
            index,
            is_speculated,
        }))
    }

    pub(super) fn shuffle(&mut self, node: Node) -> Lowered<Slots> {
        let both = self.values_of(&operands(node))?;
        let each = Kind::of(node.ty())?.slots();
        let poison = vec![self.constants.slot(Value::POISON); each];
        let pick = |position: u32| match node.mask_element(position) {
            Some(index) => &both[index * each..][..each],
            None => &poison[..],
        };
        Ok((0..node.mask_length()).flat_map(pick).copied().collect())
    }

    /// The slots that an `extractvalue` or `insertvalue` names.
    pub(super) fn member_slots(&self, node: Node) -> Lowered<Range<usize>> {
        let (mut ty, mut start) = (node.operand(0).ty(), 0);
        for index in node.aggregate_indices() {
            let members = types::members(self.module, ty)?.unwrap_or_default();
            if members.is_empty() {
                break;
            }
            for &(earlier, _) in &members[..index as usize] {
                start += types::slot_count(self.module, earlier)?;
            }
            ty = members[index as usize].0;
        }
        Ok(start..start + types::slot_count(self.module, ty)?)
    }
}

/// The slots of the element at a constant index that is in range.
fn constant_element(vector: Type, index: Node) -> Lowered<Option<Range<usize>>> {
    let each = Kind::of(vector)?.slots();
    let index = index.as_integer().filter(|&index| index < vector.vector_length().into());
    Ok(index.map(|index| index as usize * each..(index as usize + 1) * each))
}

/// Directly, or through the next few inserts.
fn feeds_select(insert: Node) -> bool {
    const MOST_INSERTS: usize = 32;
    let user = |node: Node, opcode| node.users().find(|user| user.opcode() == Some(opcode));
    std::iter::successors(Some(insert), |&node| user(node, LLVMOpcode::LLVMInsertElement))
        .take(MOST_INSERTS)
        .any(|node| user(node, LLVMOpcode::LLVMSelect).is_some())
}

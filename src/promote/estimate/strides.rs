//! How far apart neighbouring lanes' values lie, where they follow from the work-item's x.

use crate::llvm::{Opcode, Value};
use crate::promote::analysis::Order;
use rustc_hash::FxHashMap;

/// What is not in it counts as the same in all lanes, so the result is a least stride.
pub fn of<'ir>(order: &Order<'ir>) -> FxHashMap<Value<'ir>, u64> {
    let mut strides: FxHashMap<Value, u64> = FxHashMap::default();
    for &value in &order.instructions {
        use Opcode::*;
        let known = |operand: Value| strides.get(&operand).copied().unwrap_or(0);
        let widest = value.operands().map(known).max().unwrap_or(0);
        let stride = match value.opcode() {
            Call => u64::from(value.intrinsic() == Some("amdgcn.workitem.id.x")),
            _ if widest == 0 => 0,
            Add | Sub | Or | Phi | Select | Freeze | Trunc | ZExt | SExt | AddrSpaceCast => widest,
            Gep => {
                let terms = value.gep_offset().into_iter().flat_map(|offset| offset.terms);
                let scaled =
                    terms.map(|(index, scale)| known(index).saturating_mul(scale.unsigned_abs()));
                scaled.fold(known(value.operand(0)), u64::max)
            }
            _ => value.constant_factor().map_or(0, |factor| widest.saturating_mul(factor)),
        };
        strides.extend((stride > 0).then_some((value, stride)));
    }
    strides
}

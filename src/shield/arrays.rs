//! Arrays that stock LLVM's late pass may make vectors of. No shield can follow that pass, which is
//! part of the code generator, so their indices are shielded beforehand.

use super::{indexing, single_bits};
use crate::llvm::{Builder, Change, Feature, Opcode, PassContext, Value, Weak, host};
use rustc_hash::FxHashSet;
use std::ffi::CStr;

/// An array's size, and its GEPs with their variable operands.
pub struct Array<'ir> {
    pub bytes: u64,
    pub indices: Vec<(Value<'ir>, u32)>,
}

fn is_stored_to(step: Value) -> bool {
    step.users().any(|user| user.opcode() == Opcode::Store)
}

impl<'ir> Array<'ir> {
    fn uniform_indices(&self, context: &PassContext) -> Vec<(Value<'ir>, u32)> {
        self.indices
            .iter()
            .copied()
            .filter(|&(step, n)| !context.is_divergent_use(step, n))
            .collect()
    }

    fn is_long(&self) -> bool {
        self.bytes > indexing::LONGEST_SELECTED_BYTES
    }

    /// False if it may meet a fault whose shield needs the vector itself.
    pub fn can_be_shielded(&self, context: &PassContext) -> bool {
        let is_only_read =
            !self.indices.is_empty() && !self.indices.iter().any(|&(step, _)| is_stored_to(step));
        let merges_shifts = context.has(Feature::Movrel) && context.has(Feature::Sdwa);
        let is_indirect = || self.is_long() && !self.uniform_indices(context).is_empty();
        !(is_only_read && host::is_before(22, 1) || merges_shifts && is_indirect())
    }

    /// For [`hide`].
    pub fn indices_at_risk(&self, context: &'ir PassContext) -> Vec<(Weak, u32)> {
        let mut indices = self.uniform_indices(context);
        let may_crash = self.is_long() && !context.has(Feature::Movrel);
        let doubtful = indexing::doubtful(
            context,
            indices.iter().filter(|_| may_crash).map(|&(step, n)| step.operand(n)),
        );
        indices.retain(|&(step, n)| {
            let index = step.operand(n);
            doubtful.contains(&index) && !index.is_inline_assembly()
                || is_stored_to(step) && single_bits::is_one_bit(context, index, step)
        });
        indices.into_iter().map(|(step, n)| (Weak::new(step), n)).collect()
    }
}

/// `pass` says so in a remark.
pub fn hide(
    context: &mut PassContext,
    indices: &[(Weak, u32)],
    pass: Option<&'static CStr>,
) -> Change {
    if indices.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    let allows_wave_calls = !context.function().has_convergence_tokens();
    let at_risk: FxHashSet<(Value, u32)> =
        indices.iter().filter_map(|(step, n)| Some((step.get(context)?, *n))).collect();
    // In program order, or the order of an index's uses would differ from run to run.
    let steps = context.function().instructions().filter(|step| step.opcode() == Opcode::Gep);
    let operands = steps.flat_map(|step| (1..step.operand_count()).map(move |n| (step, n)));
    for (step, operand) in operands.filter(|it| at_risk.contains(it)).collect::<Vec<_>>() {
        builder.before(step);
        let index = step.operand(operand);
        let hidden = indexing::hidden(&builder, builder.resize(index, 32, true), allows_wave_calls);
        index.replace_in(step, hidden);
    }
    drop(builder);
    context.forget_analyses(Change::Instructions);
    pass.inspect(|pass| {
        super::tell(context, pass, "an index into an array that it makes a vector")
    });
    Change::Instructions
}

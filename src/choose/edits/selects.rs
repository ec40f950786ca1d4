//! Turns phis into selects where that ends a kernel's spills.
//!
//! The back end sinks a computation to its users, but a phi stays where the paths join. So a row of
//! branches that choose among older values can leave all their choices live at once. A select sinks
//! with its users.

use crate::choose::plans;
use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::llvm::{
    Block, Builder, Change, DeadInstructions, Function, Opcode, PassContext, RemarkKind, Shape,
    Value, backward_slice,
};
use crate::promote::analysis::Order;
use crate::promote::remarks::Reporter;
use crate::stock::switch;
use anyhow::Result;
use wavelift_model::Outcome;

/// Fewer seldom decide whether a kernel spills, and are not worth the compiles.
const LEAST_PHIS: usize = 16;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let function = trials.context.function();
    if !function.is_kernel()
        || choices(function).len() < LEAST_PHIS
        || !plans::may_spill(trials.context, &trials.config)?
    {
        return Ok(Vec::new());
    }
    let base = trials.leanest();
    let spills =
        trials.measure(&base)?.is_ok_and(|it| it.outcomes.iter().any(Outcome::spills_to_scratch));
    Ok(Vec::from_iter(spills.then_some(Recipe { selects_for_phis: true, ..base })))
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    if !job.recipe.selects_for_phis {
        return Ok(Change::None);
    }
    let reporter = Reporter::new(context, &job.config);
    let remark = reporter.about_kernel(RemarkKind::Passed, "Selects");
    reporter.emit(remark.text(" spills less: selects pick the values that its branches did"));
    switch::note_promotion(context.function());
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    for Choice { phi, branch, values: [then, otherwise] } in choices(context.function()) {
        builder.before(branch);
        dead.replace(phi, builder.select(branch.operand(0), then, otherwise));
    }
    drop(builder);
    context.erase(dead);
    Ok(Change::Instructions)
}

/// A phi that has the first of its values if the branch's condition holds, and else the second.
struct Choice<'ir> {
    phi: Value<'ir>,
    branch: Value<'ir>,
    values: [Value<'ir>; 2],
}

fn choices(function: Function) -> Vec<Choice> {
    let order = Order::of(function);
    // A select may move a value to a vector register, which an "s" operand cannot take.
    let assembly = function.instructions().filter(|i| i.is_inline_assembly());
    let may_stay_scalar =
        |i: Value| i.opcode() != Opcode::Load && i.intrinsic() != Some("amdgcn.readfirstlane");
    let for_assembly = backward_slice(assembly, may_stay_scalar);
    let mut choices = Vec::new();
    for &fork in &order.blocks {
        let Some((join, sides)) = join_of(&order, fork) else { continue };
        let phis = || join.instructions().take_while(|i| i.opcode() == Opcode::Phi);
        // LLVM would make a select of the one that is left.
        if phis().any(|phi| for_assembly.contains(&phi)) {
            continue;
        }
        for phi in phis() {
            let older = |side: Block| {
                let (value, _) =
                    phi.operands().zip(phi.incoming_blocks()).find(|it| it.1 == side)?;
                (side == fork || !value.is_instruction() || value.block() != side).then_some(value)
            };
            // LLVM has faults in selects of addresses, and of halves of registers.
            let element = phi.ty().scalar();
            if matches!(element.shape(), Shape::Integer { .. } | Shape::Float)
                && function.module().bit_size(element) >= 32
                && let [Some(then), Some(otherwise)] = sides.map(older)
            {
                choices.push(Choice { phi, branch: fork.terminator(), values: [then, otherwise] });
            }
        }
    }
    choices
}

/// Where the two sides of a branch meet, with at most one block on each and no other way in; and
/// the blocks from which they arrive.
fn join_of<'ir>(order: &Order<'ir>, fork: Block<'ir>) -> Option<(Block<'ir>, [Block<'ir>; 2])> {
    let successors: [Block; 2] = fork.successors().collect::<Vec<_>>().try_into().ok()?;
    let [(join, then), (other_join, otherwise)] =
        successors.map(|next| match next.successors().collect::<Vec<_>>()[..] {
            [after] if order.predecessors(next) == [fork] => (after, next),
            _ => (next, fork),
        });
    let meet = join == other_join && then != otherwise && order.predecessors(join).len() == 2;
    (meet && fork.terminator().opcode() == Opcode::Branch).then_some((join, [then, otherwise]))
}

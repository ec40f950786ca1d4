//! Promotes the partitions that hold the addresses of other objects.
//!
//! Once such a partition is scalars, the stored pointer is an ordinary value, and the next round of
//! analysis can follow it. An object that points into itself has no partitions yet, so its cells
//! become values first.

use super::listener::Listener;
use crate::config::Config;
use crate::llvm::{Builder, Change, DeadInstructions, Opcode, PassContext, Value, Weak};
use crate::promote::analysis::{self, Refused};
use crate::promote::estimate::{self, Estimate};
use crate::promote::object::{Reason, Slice, limits};
use crate::promote::rewrite;
use anyhow::Result;
use rustc_hash::FxHashMap;
use wavelift_model::Bytes;
use wavelift_plan::limits::SMALL_PARTITION;
use wavelift_plan::{ObjectId, Pin, Plan};

pub struct Prepared {
    pub change: Change,
    /// What went to registers, which counts against the user's limit.
    pub register_bytes: Bytes,
}

pub fn promote(
    context: &mut PassContext,
    config: &Config,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let mut prepared = Prepared { change: Change::None, register_bytes: Bytes::ZERO };
    for _ in 1..limits::ROUNDS {
        if !holds_an_address(context) {
            break;
        }
        let survey = analysis::survey(context)?;
        let estimate = estimate::of(context, config, survey, prepared.register_bytes);
        let Some(plan) = plan(&estimate) else {
            drop(estimate);
            if !config.allows_registers || !promote_cells(context, listener)? {
                break;
            }
            prepared.change = prepared.change.max(Change::Instructions);
            continue;
        };
        listener.promoted(context, &estimate, &plan);
        prepared.register_bytes += plan.register_bytes(&estimate.problem);
        let rewrite = rewrite::build(context, config, estimate, &plan)?;
        prepared.change = prepared.change.max(rewrite.finish(context));
    }
    Ok(prepared)
}

/// Whether there were any.
pub fn promote_cells(context: &mut PassContext, listener: &dyn Listener) -> Result<bool> {
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    let mut variables = Vec::new();
    for cell in analysis::cells(context)? {
        listener.followed(context, cell.place.0, cell.place.1);
        builder.at_entry();
        let variable = builder.alloca(cell.ty, "cell");
        for &clear in &cell.clears {
            builder.before(clear);
            builder.store(cell.ty.zero(), variable, 1, false);
        }
        for &store in &cell.stores {
            builder.before(store);
            builder.store(store.operand(0), variable, 1, false);
            dead.erase(store);
        }
        for &load in &cell.loads {
            builder.before(load);
            dead.replace(load, builder.load(cell.ty, variable, 1, false));
        }
        variables.push(Weak::new(variable));
    }
    drop(builder);
    let orphans = context.erase(dead);
    context.promote_to_ssa(&variables);
    context.erase_if_dead(&orphans);
    Ok(!variables.is_empty())
}

/// Whether a private object receives the address of one. Most never do, and a survey is costly.
pub fn holds_an_address(context: &PassContext) -> bool {
    let pointers = analysis::addresses(context.function());
    let is_within = |store: Value| {
        store.opcode() == Opcode::Store
            && store.operands().all(|operand| pointers.contains(&operand))
    };
    pointers.iter().flat_map(|pointer| pointer.users()).any(is_within)
}

/// A plan that promotes only such partitions. `None` if that would free no object.
fn plan(Estimate { survey, problem, .. }: &Estimate) -> Option<Plan> {
    let mut stores: FxHashMap<Value, (ObjectId, &[Slice])> = FxHashMap::default();
    for (id, object) in survey.objects.iter_enumerated() {
        let writes = object.accesses.iter().filter(|access| access.writes);
        stores.extend(writes.map(|access| (access.instruction, (id, &access.slices[..]))));
    }
    let holder = |store: Value| {
        let &(id, [slice]) = stores.get(&store)? else { return None };
        let object = &problem.objects[id];
        let is_small = object.partitions[slice.partition].bytes().registers() <= SMALL_PARTITION;
        let holds_pointers = survey.objects[id].partitions[slice.partition].pointer.is_some();
        let may_move =
            object.allows_registers && !object.is_indivisible && object.pin != Some(Pin::Lds);
        (may_move && is_small && holds_pointers).then_some((id, slice.partition))
    };
    let holders_of = |refused: &Refused| {
        (refused.refusals.iter())
            .map(|refusal| holder(refusal.at).filter(|_| refusal.reason == Reason::AddressStored))
            .collect()
    };
    wavelift_plan::as_scalars(problem, survey.refused.iter().filter_map(holders_of))
}

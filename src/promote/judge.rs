//! Decides whether a function is better off with us, or left to stock LLVM exactly as it is.
//!
//! A plan must gain by modelled time. Where the forecast is in doubt and the kernel is small, a
//! trial decides. All of it happens on copies, as even a preparation may do harm.

use super::analysis::{self, CallGraph};
use super::estimate;
use super::prepare::{self, Nobody, copy};
use super::trial::{self, LARGEST_TRIAL, Side};
use crate::config::Config;
use crate::llvm::{Change, PassContext};
use crate::stock::late;
use anyhow::Result;
use wavelift_model::Goal;
use wavelift_plan::{Choices, Outlook, Plan, Problem};

const MOST_PLANS_TRIED: usize = 3;

pub enum Verdict {
    /// Stock LLVM's late promotion may have the function.
    LeaveToStock,
    /// Nothing is better than that, but stock LLVM cannot be left to do it.
    ImitateStock,
    /// The plan is for the prepared function, whose problem this is.
    Promote(Box<Problem>, Plan),
    /// The planner's own choice stands.
    Unjudged,
}

/// With the setting under which the verdict holds.
pub fn decide(context: &mut PassContext, config: &Config) -> Result<(Config, Verdict)> {
    match with_variants(context, config)? {
        Some(decision) => Ok(decision),
        None => Ok((config.clone(), verdict(context, config)?)),
    }
}

fn verdict(context: &mut PassContext, config: &Config) -> Result<Verdict> {
    if !config.defers && !config.trial_codegen {
        return Ok(Verdict::Unjudged);
    }
    let config = &copy::config(context, config);
    let Some((problem, preparation)) = rehearse(context, config)? else {
        return Ok(Verdict::Unjudged);
    };
    let Choices { mut contenders, as_stock } = wavelift_plan::choices(&problem);
    // What a preparation frees, the planner takes for stock LLVM's own doing.
    if preparation != Change::None && contenders.is_empty() {
        contenders.push(Plan { outlook: Outlook::Likely, ..as_stock.clone() });
    }
    let as_stock = as_stock.strictly_as_stock(&problem);
    let may_leave = config.defers && late::can_hand_back(context, config)?;
    let is_kernel = context.function().is_kernel();
    let graph = CallGraph::of(context.function());
    let (size, is_whole) = (graph.instruction_count(), graph.is_whole());
    let is_small = is_kernel && size <= LARGEST_TRIAL;
    let yardstick = if may_leave { Side::Stock } else { Side::Ours(&as_stock) };
    let keeps_waves = problem.keeps_waves
        || config.goal == Goal::Speed
            && !contenders.is_empty()
            && analysis::has_waiting_caller(context.function());
    let best = match contenders.first().map(|plan| plan.outlook) {
        None => None,
        Some(_) if is_kernel && config.trial_codegen => {
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        // A plan that spills may keep the scratch that it was to free, and be slower too.
        Some(Outlook::Required) if is_small && is_whole && contenders[0].may_spill(&problem) => {
            let contenders = best_and_safest(&problem, contenders);
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        // No forecast is sure of the occupancy.
        Some(outlook) if keeps_waves && outlook != Outlook::Required => {
            contenders.truncate(if is_small && is_whole { MOST_PLANS_TRIED } else { 0 });
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        Some(Outlook::Harmless | Outlook::Required) if !config.tries_variants => {
            contenders.into_iter().next()
        }
        Some(_) if is_small && is_whole => {
            contenders.truncate((LARGEST_TRIAL / size).min(MOST_PLANS_TRIED));
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        Some(_) => {
            // The estimates err most in large kernels, and only stock LLVM's own code is free of risk.
            let needed =
                if is_kernel && may_leave && !is_small { Outlook::Sure } else { Outlook::Likely };
            contenders.into_iter().find(|plan| plan.outlook >= needed)
        }
    };
    Ok(match best {
        Some(plan) => Verdict::Promote(Box::new(problem), plan),
        None if may_leave => Verdict::LeaveToStock,
        None => Verdict::ImitateStock,
    })
}

/// The first plan, and the best of the others that cannot spill or else the one that spills least.
fn best_and_safest(problem: &Problem, mut plans: Vec<Plan>) -> Vec<Plan> {
    let others = plans.split_off(1);
    let risk = |plan: &Plan| plan.may_spill(problem).then(|| plan.most_registers());
    plans.extend(others.into_iter().min_by_key(risk));
    plans
}

/// The setting and the plan with which variants of a kernel's callees beat stock LLVM, under `speed`.
/// No forecast sees into them, so only a trial can show that.
fn with_variants(context: &mut PassContext, config: &Config) -> Result<Option<(Config, Verdict)>> {
    let function = context.function();
    let is_small =
        |graph: CallGraph| graph.instruction_count() <= LARGEST_TRIAL && graph.is_whole();
    let can_be_tried = config.goal == Goal::Speed
        && config.defers
        && function.is_kernel()
        && prepare::calls::may_apply(context)
        && (config.trial_codegen || is_small(CallGraph::of(function)))
        && late::can_hand_back(context, config)?;
    if !can_be_tried {
        return Ok(None);
    }
    let config = Config { tries_variants: true, ..config.clone() };
    let verdict = verdict(context, &config)?;
    Ok(matches!(verdict, Verdict::Promote(..)).then_some((config, verdict)))
}

/// The problem that the function would pose once prepared. `None` if it cannot be copied.
fn rehearse(context: &mut PassContext, config: &Config) -> Result<Option<(Problem, Change)>> {
    let Some(mut copy) = copy::of(context) else {
        return Ok(None);
    };
    let prepared = prepare::run(&mut copy, config, &Nobody)?;
    let estimate = estimate::of(&copy, config, analysis::survey(&copy)?, prepared.register_bytes);
    Ok(Some((estimate.problem, prepared.change)))
}

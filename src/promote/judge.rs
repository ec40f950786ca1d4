//! Decides whether a function is better off with us, or left to stock LLVM exactly as it is.
//!
//! A plan must gain by modelled time. Where the forecast is in doubt and the kernel is small, a
//! trial decides. All of it happens on copies, as even a preparation may do harm.

use super::analysis::{self, CallGraph, Handling, StockView};
use super::estimate::{self, stock};
use super::prepare::{self, Nobody};
use super::trial::{self, Side};
use crate::config::{Config, opt_out};
use crate::llvm::{Change, PassContext, Sandbox, Value};
use crate::shield;
use anyhow::Result;
use wavelift_model::Goal;
use wavelift_plan::{Choices, Outlook, Plan, Problem};

/// Each plan in a trial takes a run of the code generator. So unless the user asks, their kernels
/// have at most so many instructions in all.
const LARGEST_TRIAL: usize = 1000;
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

pub fn verdict(context: &mut PassContext, config: &Config) -> Result<Verdict> {
    if !config.defers && !config.trial_codegen {
        return Ok(Verdict::Unjudged);
    }
    // A copy lacks the other kernels' variables, and so cannot tell.
    let allows_lds = config.allows_lds && !estimate::is_lds_laid_out(context);
    let config = &Config { allows_lds, ..config.clone() };
    let Some((problem, preparation)) = rehearse(context, config)? else {
        return Ok(Verdict::Unjudged);
    };
    let Choices { mut contenders, as_stock } = wavelift_plan::choices(&problem);
    // What a preparation frees, the planner takes for stock LLVM's own doing.
    if preparation != Change::None && contenders.is_empty() {
        contenders.push(Plan { outlook: Outlook::Likely, ..as_stock.clone() });
    }
    let as_stock = as_stock.strictly_as_stock(&problem);
    let may_leave = config.defers && is_safe_with_stock(context, config);
    let is_kernel = context.function().is_kernel();
    let size = CallGraph::of(context.function()).instruction_count();
    let yardstick = if may_leave { Side::Stock } else { Side::Ours(&as_stock) };
    let best = match contenders.first().map(|plan| plan.outlook) {
        None => None,
        Some(_) if is_kernel && config.trial_codegen => {
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        Some(Outlook::Harmless | Outlook::Required) if !config.tries_variants => {
            contenders.into_iter().next()
        }
        Some(_) if is_kernel && size <= LARGEST_TRIAL => {
            contenders.truncate((LARGEST_TRIAL / size).min(MOST_PLANS_TRIED));
            trial::best(context, config, &problem, yardstick, contenders)?
        }
        Some(_) => {
            // Only stock LLVM's own code is free of risk. A callee's budget lies far under any limit.
            let needed = if is_kernel && may_leave { Outlook::Sure } else { Outlook::Likely };
            contenders.into_iter().find(|plan| plan.outlook >= needed)
        }
    };
    Ok(match best {
        Some(plan) => Verdict::Promote(Box::new(problem), plan),
        None if may_leave => Verdict::LeaveToStock,
        None => Verdict::ImitateStock,
    })
}

/// The setting and the plan with which variants of a kernel's callees beat stock LLVM, under `speed`.
/// No forecast sees into them, so only a trial can show that.
pub fn with_variants(
    context: &mut PassContext,
    config: &Config,
) -> Result<Option<(Config, Verdict)>> {
    let function = context.function();
    let can_be_tried = config.goal == Goal::Speed
        && config.defers
        && function.is_kernel()
        && prepare::calls::may_apply(context)
        && (config.trial_codegen || CallGraph::of(function).instruction_count() <= LARGEST_TRIAL)
        && is_safe_with_stock(context, config);
    if !can_be_tried {
        return Ok(None);
    }
    let config = Config { tries_variants: true, ..config.clone() };
    let verdict = verdict(context, &config)?;
    Ok(matches!(verdict, Verdict::Promote(..)).then_some((config, verdict)))
}

/// The problem that the function would pose once prepared. `None` if it cannot be copied.
fn rehearse(context: &mut PassContext, config: &Config) -> Result<Option<(Problem, Change)>> {
    let Some(mut copy) = Sandbox::new(context, |it| CallGraph::of(it).definitions()) else {
        return Ok(None);
    };
    let prepared = prepare::run(&mut copy, config, &Nobody)?;
    let estimate = estimate::of(&copy, config, analysis::survey(&copy)?, prepared.register_bytes);
    Ok(Some((estimate.problem, prepared.change)))
}

/// Whether stock LLVM's late promotion can be switched on for the function, and would get it right.
pub fn is_safe_with_stock(context: &PassContext, config: &Config) -> bool {
    let (function, target) = (context.function(), config.launch.target.as_declared());
    let most_lds = target.processor.traits.addressable_lds.among(target.group_size);
    let finds_lds = function.is_kernel() && CallGraph::of(function).finds_lds;
    let is_safe = |alloca: Value| {
        let view = StockView::of(context.module(), alloca);
        let as_vector = match view.as_vector() {
            Handling::Refuses if alloca.has_tag(stock::WITHHELD) => false,
            _ if stock::is_too_large(function, config, &view) => true,
            // No shield can follow the code generator's passes.
            Handling::Promotes => {
                let indices: Vec<(Value, u32)> = view.indices().collect();
                !shield::would_guard(context, view.bytes().unwrap_or(0), &indices)
            }
            handling => handling == Handling::Refuses,
        };
        let in_lds = match view.in_lds() {
            _ if !function.is_kernel() || view.bytes() > Some(most_lds.0.into()) => true,
            Handling::Promotes => !finds_lds,
            handling => handling == Handling::Refuses,
        };
        as_vector && in_lds
    };
    opt_out::has_switch(context)
        && function.entry().instructions().filter(|&i| analysis::is_private_alloca(i)).all(is_safe)
}

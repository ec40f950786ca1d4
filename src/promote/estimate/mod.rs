//! States a function's objects as a problem for the planner: how often each access runs, where each
//! partition lives, and what the function needs besides.

mod banks;
mod demand;
mod frequency;
mod last_uses;
mod lds;
mod lifetime;
mod objects;
mod pressure;
mod strides;

pub use lds::{LdsObstacle, is_lds_laid_out};
pub use objects::pattern;

use super::analysis::{self, CallGraph, Survey};
use super::object::limits;
use crate::config::{Config, Loader, Scope, SizeSource};
use crate::llvm::{PassContext, Value};
use crate::stock::budget;
use banks::Banks;
use frequency::Frequencies;
use rustc_hash::FxHashSet;
use wavelift_model::timing::Rates;
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{LdsUse, Plan, Problem};

/// A function, analysed to the point where only the choice of homes is left.
pub struct Estimate<'ir> {
    pub survey: Survey<'ir>,
    /// It has the survey's objects and partitions, under the same ids.
    pub problem: Problem,
    /// Why the problem has no LDS, if the function is the reason.
    pub lds_obstacle: Option<LdsObstacle<'ir>>,
}

impl<'ir> Estimate<'ir> {
    /// The allocas that stay in scratch, wholly or in part.
    pub fn left_by(&self, plan: &Plan) -> FxHashSet<Value<'ir>> {
        let objects = self.survey.objects.iter().zip(&plan.objects);
        let kept = objects.filter(|(_, plan)| plan.keeps_scratch()).flat_map(|it| &it.0.members);
        let refused = self.survey.refused.iter().flat_map(|object| &object.allocas);
        kept.map(|member| member.alloca).chain(refused.copied()).collect()
    }
}

/// `spent` went to registers in earlier rounds.
pub fn of<'ir>(
    context: &'ir PassContext,
    config: &Config,
    survey: Survey<'ir>,
    spent: Bytes,
) -> Estimate<'ir> {
    let (function, launch) = (context.function(), &config.launch);
    let frequencies = Frequencies::of(context, &survey.order, config.loop_weight);
    // Only a kernel answers for its callees. Otherwise a chain of calls would be scanned at each link.
    let graph =
        if function.is_entry_point() { CallGraph::of(function) } else { CallGraph::own(function) };
    let lds_obstacle = lds::obstacle(context, &graph);
    let lds =
        LdsUse { setup_cost: setup_cost(launch.sizes), is_last_resort: !launch.has_sure_sizes() };
    let register_limit = match (config.register_limit, config.register_ratio) {
        (None, None) => Bytes::MAX,
        (limit, ratio) => {
            limit.unwrap_or(budget::register_file(function, &launch.target).bytes())
                / ratio.unwrap_or(1)
        }
    };
    let (banks, rates) = (Banks::of(context, &survey.order), Rates::of(&launch.target.processor));
    let refused = survey.refused.iter().flat_map(|object| &object.allocas);
    let size = |bytes: Option<u64>| bytes.unwrap_or(0).clamp(1, limits::OBJECT_BYTES.into()) as u32;
    let mut problem = Problem {
        goal: config.goal,
        target: launch.target.clone(),
        is_entry_point: function.is_entry_point(),
        keeps_waves: config.goal == Goal::Speed && analysis::waits_for_grid(&graph),
        objects: objects::describe_all(context.module(), config, &survey, &frequencies),
        pressure: pressure::pressure(context, &survey.order, &banks),
        // Our block starts at a multiple of the widest slot.
        lds_taken: lds::taken(context, &graph).round_up(Bytes(16)),
        lds: (config.allows_lds && lds_obstacle.is_none()).then_some(lds),
        // Other loaders want tables in sections and relocations of their own.
        allows_tables: config.scope == Scope::AnyHome && launch.loader == Loader::Hsa,
        other_scratch: refused.map(|alloca| Bytes(size(alloca.static_alloca_size()))).sum(),
        other_demand: demand::besides_objects(context, &survey, &banks, &frequencies, &rates),
        growth: limits::growth(graph.instruction_count()) as f64,
        register_limit: register_limit.saturating_sub(spent),
    };
    // Stock LLVM takes LDS whatever a callee may need.
    let has_lds = config.allows_lds
        && matches!(lds_obstacle, None | Some(LdsObstacle::UnknownCallee(_)) if problem.lds.is_some() || config.leaves_to_stock);
    budget::mark_promoted(function, &survey.objects, config, has_lds, &mut problem);
    Estimate { survey, problem, lds_obstacle }
}

/// Roughly the instructions that find a lane's number in its work-group.
fn setup_cost(source: SizeSource) -> f64 {
    match source {
        SizeSource::Required(sizes) => 2.0 * sizes.iter().filter(|&&size| size > 1).count() as f64,
        _ => 9.0,
    }
}

//! Chooses a home for each partition.
//!
//! Each occupancy is a budget of registers and LDS. The search fills every budget that the goal
//! allows, in a few ways and by plain prices. Modelled time then ranks those drafts, and says
//! whether any is better than what stock LLVM would do.

mod budget;
mod candidates;
mod draft;
mod forecast;
mod greedy;
mod outlook;
mod profile;
mod scalars;
mod tracker;

pub use scalars::as_scalars;

use crate::plan::{Home, Obstacle, Outlook, Plan, Shortfall};
use crate::problem::{Object, Problem, StockHome};
use budget::Budget;
use candidates::Candidates;
use draft::{Draft, PerPartition, per_partition};
use forecast::{Forecast, Load};
use greedy::Strategy;
use wavelift_model::{Bytes, Goal, Waves};

pub struct Choices {
    /// The distinct plans that may be better than stock LLVM's, the most promising first.
    pub contenders: Vec<Plan>,
    /// It gives registers and LDS only to the objects to which stock LLVM would give them.
    pub as_stock: Plan,
}

/// The plan to take if none can be tried.
pub fn choose(problem: &Problem) -> Plan {
    let Choices { contenders, as_stock } = choices(problem);
    contenders.into_iter().find(|plan| plan.outlook >= Outlook::Likely).unwrap_or(as_stock)
}

impl Choices {
    /// The plan that leaves the least in scratch, of those that a trial might accept.
    pub fn boldest(&self, problem: &Problem) -> &Plan {
        let left = |plan: &&Plan| {
            let objects = problem.objects.iter().zip(&plan.objects);
            objects.filter(|it| it.1.keeps_scratch()).map(|it| it.0.bytes).sum::<Bytes>()
        };
        self.contenders.iter().chain([&self.as_stock]).min_by_key(left).expect("a plan")
    }
}

/// The plan that moves just what stock LLVM would.
pub fn as_stock(problem: &Problem) -> Plan {
    choices(problem).as_stock.strictly_as_stock(problem)
}

pub fn choices(problem: &Problem) -> Choices {
    let choices = Search::new(problem).choices();
    let mut unpinned = None;
    let best = choices.contenders.first().unwrap_or(&choices.as_stock);
    for (object, plan) in best.objects.iter_enumerated() {
        if plan.shortfall.is_some() && problem.objects[object].is_pinned() {
            unpinned.get_or_insert_with(|| problem.clone()).objects[object].pin = None;
        }
    }
    // A pin that cannot be honoured should not keep its object from another home.
    unpinned.map_or(choices, |problem| Search::new(&problem).choices())
}

struct Search<'a> {
    problem: &'a Problem,
    /// The same problem, in which only what stock LLVM moves must move; and in which all must.
    for_speed: Problem,
    for_freedom: Problem,
    candidates: PerPartition<Candidates>,
}

/// What a draft leaves in scratch of the objects that must move. Less is better, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Unmet {
    pins: u32,
    bytes: u64,
}

struct Entry {
    draft: Draft,
    unmet: Unmet,
    forecast: Forecast,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem) -> Self {
        let candidates = per_partition(problem, |object, p| Candidates::of(problem, object, p));
        let with = |goal: Goal| Problem { goal, ..problem.clone() };
        let (for_speed, for_freedom) = (with(Goal::Speed), with(Goal::NoScratch));
        Search { problem, for_speed, for_freedom, candidates }
    }

    /// The drafts that are fit to be taken, the best first.
    fn ranked(&self, as_stock: &Draft) -> Vec<Entry> {
        let problem = self.problem;
        let stock = Load::by_stock(problem, as_stock.pressure);
        let (in_agprs, drafts): (Vec<Draft>, Vec<Draft>) =
            self.drafts().into_iter().partition(|draft| draft.needs_agpr_file);

        let frees_kernel = |draft: &Draft| {
            problem.goal == Goal::NoScratch
                && draft.frees_all()
                && !problem.has_refused_objects()
                && !forecast::spills(problem, problem.peak_pressure())
        };
        // A callee cannot tell whether its kernel will be free, so it does its part.
        let frees = drafts.iter().any(frees_kernel)
            || problem.goal == Goal::NoScratch && !problem.is_entry_point;
        let aim = if frees { &self.for_freedom } else { &self.for_speed };
        let (floor, has_pins) = (budget::floor(aim), problem.objects.iter().any(Object::is_pinned));

        let entry = |draft: Draft| Entry {
            unmet: unmet(aim, &draft),
            forecast: Load::of(problem, &draft).against(&stock, problem),
            draft,
        };
        let mut entries: Vec<Entry> =
            drafts.into_iter().chain([as_stock.clone()]).map(entry).collect();
        keep_fit(&mut entries, floor, as_stock.waves);
        let untried_floor = aim.goal.floor(problem.target.processor.wave_slots).min(as_stock.waves);
        for Entry { forecast, draft, .. } in &mut entries {
            if frees || has_pins {
                forecast.outlook = Outlook::Required;
            } else if draft.waves < untried_floor || draft.is_fallback {
                forecast.outlook = forecast.outlook.min(Outlook::Possible);
            }
        }
        for mut entry in in_agprs.into_iter().map(entry) {
            let gains = entry.forecast.outlook > Outlook::NoGain && entry.draft.waves >= floor;
            // Only a trial can tell whether the back end spills no further than the AGPRs.
            entry.forecast.outlook = Outlook::Possible;
            entries.extend((frees_kernel(&entry.draft) || gains && !frees).then_some(entry));
        }
        let rank = |Entry { forecast, draft, .. }: &Entry| {
            let scratch = (problem.goal == Goal::NoScratch).then_some(forecast.scratch);
            (scratch, draft.needs_agpr_file, draft.is_fallback)
        };
        entries.sort_by(|a, b| {
            rank(a).cmp(&rank(b)).then(a.forecast.score.total_cmp(&b.forecast.score))
        });
        entries
    }

    fn choices(&self) -> Choices {
        let problem = self.problem;
        let mut as_stock = self.following_stock();
        let entries = self.ranked(&as_stock);

        let obstacle = match forecast::spills(problem, as_stock.pressure) {
            true => Obstacle::Spills,
            false => Obstacle::SmallGain,
        };
        let unpaid = |_| Shortfall { obstacle, lds: Bytes::ZERO };
        // What stays even with all that the goal allows has a better reason than that.
        let at_most =
            greedy::fill(problem, &self.candidates, self.lowest_budget(), Strategy::Cheapest);
        as_stock.explain_as(&at_most, unpaid);
        let mut contenders: Vec<Plan> = Vec::new();
        for Entry { mut draft, forecast, .. } in entries {
            let is_new =
                !contenders.iter().any(|plan| plan.homes().eq(draft.homes.iter().flatten()));
            let moves_any = draft.homes.iter().flatten().any(|home| *home != Home::Scratch);
            let is_required = forecast.outlook == Outlook::Required;
            if is_new && (is_required || moves_any && forecast.outlook > Outlook::NoGain) {
                draft.explain_as(&at_most, unpaid);
                let plan = draft.lower(problem);
                let Forecast { outlook, ratio, mean_ratio, .. } = forecast;
                contenders.push(Plan { outlook, ratio, mean_ratio, ..plan });
            }
        }
        Choices { contenders, as_stock: as_stock.lower(problem) }
    }

    fn following_stock(&self) -> Draft {
        let problem = &self.for_speed;
        let candidates = per_partition(problem, |object, partition| {
            let all = Candidates::of(problem, object, partition);
            match object.stock_home {
                Some(StockHome::Lds) => all,
                Some(StockHome::Registers { .. }) => Candidates { lds: None, ..all },
                None => Candidates { lds: None, registers: Vec::new(), ..all },
            }
        });
        greedy::fill(problem, &candidates, budget::levels(problem)[0], Strategy::Roomiest)
    }

    /// From the highest occupancy down to the floor, or under it for a pin.
    fn budgets(&self) -> Vec<Budget> {
        let has_pins = self.problem.objects.iter().any(Object::is_pinned);
        let floor = if has_pins { Waves(1) } else { budget::floor(self.problem) };
        let mut levels = budget::levels(self.problem);
        levels.retain(|level| !(has_pins && level.has_agpr_file));
        levels.truncate(levels.iter().filter(|level| level.waves >= floor).count().max(1));
        levels
    }

    fn lowest_budget(&self) -> Budget {
        self.budgets().into_iter().rfind(|budget| !budget.has_agpr_file).expect("an occupancy")
    }

    /// Of two that tie, the one with more waves, or without LDS, comes first.
    fn drafts(&self) -> Vec<Draft> {
        let is_stack =
            |object, partition| candidates::has_cold_tail(self.problem, object, partition);
        let mut objects = self.problem.objects.iter();
        let has_stacks =
            objects.any(|object| object.partitions.iter().any(|p| is_stack(object, p)));
        let mut drafts = Vec::new();
        for budget in self.budgets() {
            let first = drafts.len();
            self.fill(&self.for_speed, budget, &mut drafts);
            if !drafts[first..].iter().all(Draft::frees_all) {
                self.fill(&self.for_freedom, budget, &mut drafts);
                let fill = |how| greedy::fill(&self.for_speed, &self.candidates, budget, how);
                drafts.push(fill(Strategy::Eager));
                drafts.extend(has_stacks.then(|| fill(Strategy::Heads)));
            }
        }
        // For a trial to fall back on, if the vectors of the others spill.
        let scalars = Budget { allows_vectors: false, ..self.lowest_budget() };
        self.fill(&self.for_freedom, scalars, &mut drafts);
        drafts
    }

    fn fill(&self, problem: &Problem, budget: Budget, drafts: &mut Vec<Draft>) {
        let fill = |budget, how| greedy::fill(problem, &self.candidates, budget, how);
        let mut without_lds = fill(Budget { lds: Bytes::ZERO, ..budget }, Strategy::Cheapest);
        // Its remarks must still tell how much LDS there was.
        for shortfall in without_lds.shortfalls.iter_mut().flatten() {
            shortfall.lds = shortfall.lds.saturating_sub(budget.lds);
        }
        drafts.push(without_lds);
        if budget.lds > Bytes::ZERO {
            let cheapest = fill(budget, Strategy::Cheapest);
            let is_met = unmet(problem, &cheapest) == Unmet::default();
            drafts.push(cheapest);
            drafts.extend((!is_met).then(|| fill(budget, Strategy::Roomiest)));
        }
    }
}

/// Keeps those that leave the least of what must move. Only a pin is worth going under the floor.
fn keep_fit(entries: &mut Vec<Entry>, floor: Waves, own: Waves) {
    let key = |Entry { draft, unmet, .. }: &Entry| {
        (unmet.pins, draft.waves < floor.min(own), unmet.bytes)
    };
    let least = entries.iter().map(key).min();
    entries.retain(|entry| Some(key(entry)) == least);
}

fn unmet(problem: &Problem, draft: &Draft) -> Unmet {
    let mut unmet = Unmet::default();
    for (object, shortfall) in problem.objects.iter().zip(&draft.shortfalls) {
        if shortfall.is_some() && problem.must_move(object) {
            unmet.pins += u32::from(object.is_pinned());
            unmet.bytes += u64::from(object.bytes.0);
        }
    }
    unmet
}

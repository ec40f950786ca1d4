//! Chooses a home for each partition.
//!
//! Each occupancy is a budget of registers and LDS. The search fills every budget that the goal
//! allows, from the highest occupancy down, and takes a lower one only if it frees an object that
//! must move, or is worth the waves.

mod budget;
mod candidates;
mod draft;
mod greedy;
mod profile;
mod scalars;
mod tracker;

pub use scalars::as_scalars;

use crate::plan::{Obstacle, Plan, Shortfall};
use crate::problem::{Object, Problem, StockHome};
use budget::Budget;
use candidates::Candidates;
use draft::{Draft, PerPartition, per_partition};
use greedy::Strategy;
use wavelift_model::{Bytes, Goal, Registers};

/// Occupancy is given up only for a cost of at most this share.
const LIKELY_WORTH_A_WAVE: f64 = 0.83;

/// Nothing need move unless that leaves no scratch, or gives a cost of at most this share.
const WORTH_THE_RISK: f64 = 0.97;

pub fn choose(problem: &Problem) -> Plan {
    let draft = worthwhile(problem);
    let mut unpinned = None;
    for (object, shortfall) in draft.shortfalls.iter_enumerated() {
        if shortfall.is_some() && problem.objects[object].is_pinned() {
            unpinned.get_or_insert_with(|| problem.clone()).objects[object].pin = None;
        }
    }
    // A pin that cannot be honoured should not keep its object from another home.
    unpinned.map_or(draft, |problem| worthwhile(&problem)).lower(problem)
}

/// Gives registers and LDS only to the objects to which stock LLVM would give them.
pub fn as_stock(problem: &Problem) -> Plan {
    following_stock(problem).lower(problem)
}

/// The best plan at each occupancy, with LDS and without, for a judge who knows the real figures.
pub fn alternatives(problem: &Problem) -> Vec<Plan> {
    let search = Search::new(problem);
    let without_lds = |budget: Budget| Budget { lds: Bytes::ZERO, ..budget };
    let without_registers = |budget: Budget| Budget { pressure: Registers::ZERO, ..budget };
    let budgets = budget::levels(problem).into_iter();
    let budgets = budgets.flat_map(|all| [all, without_lds(all), without_registers(all)]);
    budgets.map(|budget| search.within(budget).lower(problem)).collect()
}

/// The cheapest draft, unless it gains too little over stock LLVM's for the risk: any change can
/// cost a wave or a spill that the estimate of pressure does not show.
fn worthwhile(problem: &Problem) -> Draft {
    let cheapest = Search::new(problem).best();
    // A callee's budget lies far under any kernel's limit.
    let is_at_risk = problem.goal == Goal::Speed && problem.is_entry_point;
    if !is_at_risk || problem.objects.iter().any(Object::is_pinned) {
        return cheapest;
    }
    let mut cautious = following_stock(problem);
    let frees_all = |draft: &Draft| {
        !problem.has_refused_objects && draft.shortfalls.iter().all(Option::is_none)
    };
    let is_worth_it = cheapest.cost <= WORTH_THE_RISK * cautious.cost
        || frees_all(&cheapest) && !frees_all(&cautious);
    let spills = budget::spills_already(problem);
    if is_worth_it && !spills {
        return cheapest;
    }
    let obstacle = if spills { Obstacle::Spills } else { Obstacle::SmallGain };
    cautious.explain_as(cheapest, |_| Shortfall { obstacle, lds: Bytes::ZERO });
    cautious
}

fn following_stock(problem: &Problem) -> Draft {
    let problem = &Problem { goal: Goal::Speed, ..problem.clone() };
    let candidates = per_partition(problem, |object, partition| {
        let all = Candidates::of(problem, object, partition);
        match object.stock_home {
            Some(StockHome::Lds) => all,
            Some(StockHome::Registers) => Candidates { lds: None, ..all },
            None => Candidates { lds: None, registers: Vec::new(), ..all },
        }
    });
    greedy::fill(problem, &candidates, budget::levels(problem)[0], Strategy::Roomiest)
}

struct Search<'a> {
    problem: &'a Problem,
    candidates: PerPartition<Candidates>,
}

/// What a draft leaves in scratch of the objects that must move. Less is better, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Unmet {
    pins: u32,
    bytes: u64,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem) -> Self {
        let candidates = per_partition(problem, |object, p| Candidates::of(problem, object, p));
        Search { problem, candidates }
    }

    fn best(&self) -> Draft {
        let floor = budget::floor(self.problem);
        let mut levels = budget::levels(self.problem).into_iter();
        let mut best = self.within(levels.next().expect("an occupancy"));
        for budget in levels {
            let (before, is_allowed) = (self.unmet(&best), budget.waves >= floor);
            if !is_allowed && before.pins == 0 {
                break;
            }
            let draft = self.within(budget);
            let after = self.unmet(&draft);
            // LLVM's least occupancy is given up only to free something.
            let is_for_sale = budget.waves >= self.problem.target.min_waves;
            let is_better = after < before
                || after == before && is_for_sale && draft.cost <= LIKELY_WORTH_A_WAVE * best.cost;
            if after.pins < before.pins || is_allowed && is_better {
                best = draft;
            } else if self.problem.goal == Goal::NoScratch {
                // Waves are no object, so say what is lacking even with the fewest.
                best.explain_as(draft, |own| own);
            }
        }
        best
    }

    fn within(&self, budget: Budget) -> Draft {
        let fill = |budget: Budget, how: Strategy| {
            greedy::fill(self.problem, &self.candidates, budget, how)
        };
        // First, so that it wins a tie: finding a lane's LDS has a cost of its own.
        let mut drafts = vec![fill(Budget { lds: Bytes::ZERO, ..budget }, Strategy::Cheapest)];
        if budget.lds > Bytes::ZERO {
            drafts.push(fill(budget, Strategy::Cheapest));
            if self.unmet(&drafts[1]) != Unmet::default() {
                drafts.push(fill(budget, Strategy::Roomiest));
            }
            // Its remarks must still tell how much LDS there was.
            for shortfall in drafts[0].shortfalls.iter_mut().flatten() {
                shortfall.lds = shortfall.lds.saturating_sub(budget.lds);
            }
        }
        let order = |a: &Draft, b: &Draft| {
            self.unmet(a).cmp(&self.unmet(b)).then(a.cost.total_cmp(&b.cost))
        };
        drafts.into_iter().min_by(order).expect("a draft")
    }

    fn unmet(&self, draft: &Draft) -> Unmet {
        let mut unmet = Unmet::default();
        for (object, shortfall) in self.problem.objects.iter().zip(&draft.shortfalls) {
            if shortfall.is_some() && self.problem.must_move(object) {
                unmet.pins += u32::from(object.is_pinned());
                unmet.bytes += u64::from(object.bytes.0);
            }
        }
        unmet
    }
}

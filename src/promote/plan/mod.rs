//! Chooses a home for each piece, from plain data.
//!
//! Each occupancy is a budget of registers and LDS. The planner fills every budget that the goal
//! allows, from the highest occupancy down, and takes a lower one only if it frees an object that
//! must move, or is worth the waves.

mod budget;
mod fill;
mod homes;
mod ledger;
mod offers;
mod problem;
mod profile;
#[cfg(test)]
mod tests;
mod weights;

pub use homes::{Form, Home, Obstacle, Plan, Segment, Shortfall};
pub use problem::{
    Candidate, Demand, Index, LdsUse, Pattern, Problem, Span, StockHome, Use, Width,
};
pub use weights::{ASSUMED_TRIPS, MOST_IMMEDIATES, WORTH_A_WAVE, likely_registers};

use crate::options::Goal;
use budget::Budget;
use fill::{Filler, Strategy};
use ledger::Ledger;
use offers::Menu;

pub fn choose(problem: &Problem) -> Plan {
    let plan = worthwhile(problem);
    let mut unpinned = None;
    for (number, shortfall) in plan.shortfalls.iter().enumerate() {
        if shortfall.is_some() && fill::is_pinned(&problem.objects[number]) {
            unpinned.get_or_insert_with(|| problem.clone()).objects[number].pin = None;
        }
    }
    // A pin that cannot be honoured should not keep its object from another home.
    unpinned.map_or(plan, |problem| worthwhile(&problem))
}

/// The cheapest plan, unless it gains too little over stock LLVM's for the risk: any change can
/// cost a wave or a spill that the estimate of pressure does not show.
fn worthwhile(problem: &Problem) -> Plan {
    let cheapest = Planner::new(problem).best();
    // A callee's budget lies far under any kernel's limit.
    let is_at_risk = problem.goal == Goal::Speed && problem.is_entry_point;
    if !is_at_risk || problem.objects.iter().any(fill::is_pinned) {
        return cheapest;
    }
    let mut cautious = as_stock(problem);
    let frees_all =
        |plan: &Plan| !problem.has_refused_objects && plan.shortfalls.iter().all(Option::is_none);
    let is_worth_it = cheapest.cost <= weights::WORTH_THE_RISK * cautious.cost
        || frees_all(&cheapest) && !frees_all(&cautious);
    let spills = budget::spills_already(problem);
    if is_worth_it && !spills {
        return cheapest;
    }
    let obstacle = if spills { Obstacle::Spills } else { Obstacle::SmallGain };
    cautious.explain_as(cheapest, |_| Shortfall { obstacle, lds_bytes: 0 });
    cautious
}

/// Gives registers and LDS only to the objects to which stock LLVM would give them.
pub fn as_stock(problem: &Problem) -> Plan {
    let problem = &Problem { goal: Goal::Speed, ..problem.clone() };
    let mut menus = Planner::new(problem).menus;
    for (object, menus) in problem.objects.iter().zip(&mut menus) {
        for menu in menus {
            match object.stock_home {
                Some(StockHome::Lds) => {}
                Some(StockHome::Registers) => menu.lds = None,
                None => (menu.lds, menu.registers) = (None, Vec::new()),
            }
        }
    }
    Filler::plan(problem, &menus, budget::levels(problem)[0], Strategy::Roomiest)
}

/// Makes scalars of each group of pieces that fits whole in the lowest occupancy that the goal
/// allows, and moves nothing else. `None` if no group does.
pub fn as_scalars(
    problem: &Problem,
    groups: impl Iterator<Item = Vec<(usize, usize)>>,
) -> Option<Plan> {
    let floor = budget::floor(problem);
    let levels = budget::levels(problem);
    let lowest = levels.iter().rfind(|level| level.waves >= floor).unwrap_or(&levels[0]);
    let mut ledger = Ledger::new(problem, *lowest);
    let mut homes: Vec<Vec<Home>> =
        problem.objects.iter().map(|object| vec![Home::Scratch; object.pieces.len()]).collect();
    for group in groups {
        let mut taken: Vec<(usize, usize, offers::Offer)> = Vec::new();
        for (object, number) in group {
            let piece = &problem.objects[object].pieces[number];
            if homes[object][number] != Home::Scratch {
                continue;
            }
            let offer = offers::scalars(problem, piece);
            if !ledger.fits(piece, &offer) {
                for (object, number, offer) in taken {
                    ledger.give_back(&problem.objects[object].pieces[number], &offer);
                    homes[object][number] = Home::Scratch;
                }
                break;
            }
            homes[object][number] = Home::Segments(offer.segments.clone());
            taken.push((object, number, ledger.take(piece, offer)));
        }
    }
    homes.iter().flatten().any(|home| *home != Home::Scratch).then(|| Plan::of(homes))
}

/// The best plan at each occupancy, with LDS and without, for a judge who knows the real figures.
pub fn alternatives(problem: &Problem) -> Vec<Plan> {
    let planner = Planner::new(problem);
    let without_lds = |budget: Budget| Budget { lds_bytes: 0, ..budget };
    let without_registers = |budget: Budget| Budget { pressure: 0, ..budget };
    let budgets = budget::levels(problem).into_iter();
    let budgets = budgets.flat_map(|all| [all, without_lds(all), without_registers(all)]);
    budgets.map(|budget| planner.within(budget)).collect()
}

struct Planner<'a> {
    problem: &'a Problem,
    menus: Vec<Vec<Menu>>,
}

/// What a plan leaves in scratch of the objects that must move. Less is better, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Unmet {
    pins: u32,
    bytes: u64,
}

impl<'a> Planner<'a> {
    fn new(problem: &'a Problem) -> Self {
        let menus = |object: &Candidate| {
            object.pieces.iter().map(|piece| Menu::of(problem, object, piece)).collect()
        };
        Planner { problem, menus: problem.objects.iter().map(menus).collect() }
    }

    fn best(&self) -> Plan {
        let floor = budget::floor(self.problem);
        let mut levels = budget::levels(self.problem).into_iter();
        let mut best = self.within(levels.next().expect("an occupancy"));
        for budget in levels {
            let (before, is_allowed) = (self.unmet(&best), budget.waves >= floor);
            if !is_allowed && before.pins == 0 {
                break;
            }
            let plan = self.within(budget);
            let after = self.unmet(&plan);
            // LLVM's least occupancy is given up only to free something.
            let is_for_sale = budget.waves >= self.problem.target.min_waves;
            let is_better = after < before
                || after == before
                    && is_for_sale
                    && plan.cost <= weights::LIKELY_WORTH_A_WAVE * best.cost;
            if after.pins < before.pins || is_allowed && is_better {
                best = plan;
            } else if self.problem.goal == Goal::NoScratch {
                // Waves are no object, so say what is lacking even with the fewest.
                best.explain_as(plan, |own| own);
            }
        }
        best
    }

    fn within(&self, budget: Budget) -> Plan {
        let fill =
            |budget: Budget, how: Strategy| Filler::plan(self.problem, &self.menus, budget, how);
        // First, so that it wins a tie: finding a lane's LDS has a cost of its own.
        let mut plans = vec![fill(Budget { lds_bytes: 0, ..budget }, Strategy::Cheapest)];
        if budget.lds_bytes > 0 {
            plans.push(fill(budget, Strategy::Cheapest));
            if self.unmet(&plans[1]) != Unmet::default() {
                plans.push(fill(budget, Strategy::Roomiest));
            }
            // Its remarks must still tell how much LDS there was.
            let spare = budget.lds_bytes;
            for shortfall in plans[0].shortfalls.iter_mut().flatten() {
                shortfall.lds_bytes = shortfall.lds_bytes.saturating_sub(spare);
            }
        }
        let order =
            |a: &Plan, b: &Plan| self.unmet(a).cmp(&self.unmet(b)).then(a.cost.total_cmp(&b.cost));
        plans.into_iter().min_by(order).expect("a plan")
    }

    fn unmet(&self, plan: &Plan) -> Unmet {
        let mut unmet = Unmet::default();
        for (object, shortfall) in self.problem.objects.iter().zip(&plan.shortfalls) {
            if shortfall.is_some() && fill::must_move(self.problem, object) {
                unmet.pins += u32::from(fill::is_pinned(object));
                unmet.bytes += u64::from(object.bytes);
            }
        }
        unmet
    }
}

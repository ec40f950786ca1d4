//! Finds call targets and trip counts by following constants through the machine code.
//!
//! A trip count comes from running the loop on what is known at its entry, until no back edge can
//! be taken. That needs no pattern: the counter may count down, shift, span two registers, live in
//! a VGPR or be spilled to a lane.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use wavelift_model::prices;

use crate::decode::{EXEC, Register, Step};
use crate::graph::{BlockId, Graph, Loop};
use crate::state::State;
use crate::trips::Trips;

/// A longer loop counts as this long.
const MAX_TRIPS: u32 = 1 << 16;

pub struct Constants<'a> {
    graph: &'a Graph<'a>,
    /// The steps of each block that a branch or a call depends on.
    steps: Vec<Vec<&'a Step<'a>>>,
    /// The registers that those steps need at the start of each block.
    live: Vec<FixedBitSet>,
    /// What holds at the start of each block, on every path.
    states: BTreeMap<BlockId, State<'a>>,
    /// The blocks that may skip a part of a loop's trip, if no lane wants it.
    guards: BTreeSet<BlockId>,
    /// The steps that may still be run. Without any, no loop has known trips.
    effort: &'a Cell<u64>,
}

pub struct LoopRun<'a> {
    pub trips: Trips,
    /// What holds at each block that it may leave for, if the trips are known.
    pub exits: BTreeMap<BlockId, State<'a>>,
}

impl<'a> Constants<'a> {
    pub fn propagate(graph: &'a Graph<'a>, effort: &'a Cell<u64>) -> Self {
        let count = graph.blocks.len();
        let (steps, live) = (vec![Vec::new(); count], vec![FixedBitSet::new(); count]);
        let mut constants =
            Self { graph, steps, live, states: BTreeMap::new(), guards: guards(graph), effort };
        constants.slice();
        let mut entry = State::default();
        entry.set_active(true);
        constants.states = constants.spread(0, entry, |_, _, _| true);
        constants
    }

    /// The target of each call in `block`.
    pub fn callees(&self, block: BlockId) -> Vec<Option<&'a str>> {
        self.observe(block, self.states[&block].clone(), |step, state| match step {
            Step::Call(address) => Some(state.symbol(*address)),
            _ => None,
        })
    }

    /// Runs a block, and collects what `look` finds before each step.
    fn observe<T>(
        &self,
        block: BlockId,
        mut state: State<'a>,
        look: impl Fn(&Step<'a>, &State<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        for step in &self.steps[block] {
            found.extend(look(step, &state));
            if let Step::Assign(assignment) = step {
                state.apply(assignment);
            }
        }
        found
    }

    /// The pairs of known numbers that are compared on one trip through a loop.
    fn comparisons(&self, states: BTreeMap<BlockId, State<'a>>) -> Vec<[u64; 2]> {
        let look = |step: &Step<'a>, state: &State<'a>| match step {
            Step::Assign(assignment) => state.compared(assignment),
            _ => None,
        };
        states.into_iter().flat_map(|(block, state)| self.observe(block, state, look)).collect()
    }

    /// How often the header of `cycle` runs each time the loop is entered.
    pub fn trips(&self, cycle: &Loop) -> Trips {
        let mut next = None;
        for &block in self.graph.predecessors[cycle.header].iter().filter(|&&p| p < cycle.header) {
            // The lane that we follow is one that comes this way.
            let mut before = self.states[&block].clone();
            before.set_active(true);
            self.run(block, before, |target, state, _| {
                if target == cycle.header {
                    merge_into(&mut next, state);
                }
            });
        }
        let run = next.map(|entry| self.run_loop(cycle, entry, MAX_TRIPS, |_| {}));
        run.map_or(Trips::Unknown, |run| run.trips)
    }

    /// Runs a loop from its header until no back edge can be taken, or for `most` trips, and shows
    /// `visit` the state at the start of each.
    pub fn run_loop(
        &self,
        cycle: &Loop,
        entry: State<'a>,
        most: u32,
        mut visit: impl FnMut(&State<'a>),
    ) -> LoopRun<'a> {
        let mut run = LoopRun { trips: Trips::Unknown, exits: BTreeMap::new() };
        let (mut next, mut trips, mut may_leave_early) = (Some(entry), 0, false);
        let mut compared = Vec::new();
        while let Some(mut state) = next.take().filter(|_| trips < most) {
            if may_leave_early && trips >= prices::LARGEST_TELLING_BOUND || self.effort.get() == 0 {
                return run;
            }
            trips += 1;
            state.set_active(true);
            visit(&state);
            let mut may_leave = false;
            let states = self.spread(cycle.header, state.clone(), |target, state, possible| {
                let inside = cycle.body.contains(&target);
                if possible && !inside {
                    may_leave = true;
                    run.exits.entry(target).or_insert_with(|| state.clone()).merge(state);
                } else if possible && target == cycle.header {
                    merge_into(&mut next, state);
                }
                possible && inside && target != cycle.header
            });
            if next.as_ref() == Some(&state) {
                return run;
            }
            if may_leave && next.is_some() {
                may_leave_early = true;
                // A counter that is never compared with a known bound cannot end the loop.
                let previous = std::mem::replace(&mut compared, self.comparisons(states));
                if previous == compared {
                    return run;
                }
            }
        }
        run.trips = if may_leave_early { Trips::AtMost(trips) } else { Trips::Exactly(trips) };
        run
    }

    /// Drops the steps whose results no branch or call needs, which is nearly all of them.
    fn slice(&mut self) {
        let mut pending: BTreeSet<BlockId> = (0..self.steps.len()).collect();
        while let Some(block) = pending.pop_last() {
            let mut live = BTreeSet::new();
            let mut needed = Vec::new();
            for step in self.graph.steps[block].iter().rev() {
                match step {
                    Step::Branch { condition, target } => {
                        live.extend(self.live[*target].ones().map(|register| register as Register));
                        live.extend(condition.map(|(register, _)| register));
                    }
                    Step::Call(address) => live.extend(address.registers()),
                    Step::Assign(assignment) => {
                        let written =
                            assignment.result.registers().chain(assignment.flag.registers());
                        if written.filter(|register| live.remove(register)).count() == 0 {
                            continue;
                        }
                        live.extend(assignment.sources.iter().flat_map(|s| s.registers()));
                    }
                }
                live.extend([EXEC, EXEC + 1]);
                needed.push(step);
            }
            needed.reverse();
            self.steps[block] = needed;
            let live: FixedBitSet = live.into_iter().map(|register| register as usize).collect();
            if !live.ones().eq(self.live[block].ones()) {
                self.live[block] = live;
                pending.extend(&self.graph.predecessors[block]);
            }
        }
    }

    /// The states that `entry` leads to from `start`, along the edges that `follow` accepts.
    pub fn spread(
        &self,
        start: BlockId,
        entry: State<'a>,
        mut follow: impl FnMut(BlockId, &State<'a>, bool) -> bool,
    ) -> BTreeMap<BlockId, State<'a>> {
        let mut states = BTreeMap::from([(start, entry)]);
        let mut pending = BTreeSet::from([start]);
        while let Some(block) = pending.pop_first() {
            self.run(block, states[&block].clone(), |target, state, possible| {
                if follow(target, state, possible) {
                    let is_new = !states.contains_key(&target);
                    if states.entry(target).or_insert_with(|| state.clone()).merge(state) || is_new
                    {
                        pending.insert(target);
                    }
                }
            });
        }
        states
    }

    /// Runs a block, and gives `edge` each way out: its target, its state, whether it can be taken.
    pub fn run(
        &self,
        block: BlockId,
        mut state: State<'a>,
        mut edge: impl FnMut(BlockId, &State<'a>, bool),
    ) {
        let mut reached = true;
        self.effort.set(self.effort.get().saturating_sub(self.steps[block].len() as u64));
        for step in &self.steps[block] {
            match **step {
                Step::Assign(ref assignment) => state.apply(assignment),
                Step::Call(_) => {}
                Step::Branch { condition, target } => {
                    let mut taken = condition.map_or(Some(true), |(register, when)| {
                        Some(state.is_set(register)? == when)
                    });
                    let mut masked = condition.filter(|&(register, _)| register == EXEC);
                    // The wave goes in for another lane's sake, so its scalar counters move on.
                    if taken.is_none() && state.has_inputs() && self.guards.contains(&block) {
                        taken = masked.take().map(|(_, when)| when);
                    }
                    let mut leaving = state.clone();
                    leaving.keep_only(&self.live[target]);
                    if let Some((_, when)) = masked {
                        leaving.set_active(when);
                        state.set_active(!when);
                    }
                    edge(target, &leaving, reached && taken != Some(false));
                    reached &= taken != Some(true);
                }
            }
        }
    }
}

fn guards(graph: &Graph) -> BTreeSet<BlockId> {
    let is_guard = |&block: &BlockId| {
        let around = graph.loops.iter().rfind(|cycle| cycle.body.contains(&block));
        let goes_on = |cycle: &Loop, to: &BlockId| *to != cycle.header && cycle.body.contains(to);
        around.is_some_and(|cycle| graph.successors[block].iter().all(|to| goes_on(cycle, to)))
    };
    (0..graph.blocks.len()).filter(is_guard).collect()
}

fn merge_into<'a>(merged: &mut Option<State<'a>>, state: &State<'a>) {
    merged.get_or_insert_with(|| state.clone()).merge(state);
}

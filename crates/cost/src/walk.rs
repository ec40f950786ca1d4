//! Runs one wave of a kernel on one draw of inputs, and adds up what each block asks for.
//!
//! A long loop is sampled: once its counter shows how many trips are left, a few more stand for all
//! of them. So an unrolled loop and its rolled form count for the same work at any length.

use std::collections::{HashMap, HashSet};

use wavelift_model::timing::Demand;

use crate::decode::Action;
use crate::graph::BlockId;
use crate::inputs::Draw;
use crate::machine::{Machine, Next};
use crate::operand::EXEC;
use crate::survey::Surveyed;
use crate::trips::{self, Test};

/// The instructions after which a counted loop is sampled. Each loop around it halves them.
const ALLOWANCE: u64 = 4_000;

/// A loop that no counter ends is left after so many trips: made-up data may never end it.
const MOST_TRIPS: u32 = 256;

/// After so many instructions in one draw, every loop is sampled as soon as it can be.
const BUDGET: u64 = 100_000;

/// After so many, a loop that has run before makes one trip for as many as it made then, and calls
/// count as their earlier ones did. The loops that are open still show their trips, so that a slower
/// build is not taken to do less work.
const LIMIT: u64 = 2 * BUDGET;

/// After so many, no loop goes on. So every walk ends.
const END: u64 = 16 * BUDGET;
const DEEPEST_CALL: usize = 32;

/// A loop that any bits make longer than this was not meant for them.
const RUNAWAY: f64 = 65_536.0;

/// This keeps the deepest nest of loops finite.
pub const MOST_RUNS: f64 = 1e60;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub runs: f64,
    /// Of all those runs.
    pub demand: Demand,
}

pub struct Walk<'w, 'a> {
    machine: &'w mut Machine<'a>,
    functions: &'w [Surveyed<'a>],
    /// By function and block.
    pub tallies: Vec<Vec<Tally>>,
    /// The instructions that all draws have run, and those of them before this one.
    steps: u64,
    first_step: u64,
    /// How many runs one stands for.
    weight: f64,
    /// The loops around the wave's place, in all its frames.
    entries: Vec<Entry>,
    frames: Vec<usize>,
    /// The loops that have reached `MOST_TRIPS`, by function and number.
    endless: HashSet<(usize, usize)>,
    /// The entries that each loop has had in this draw, and their trips in all.
    history: HashMap<(usize, usize), (f64, f64)>,
    ran_away: bool,
    has_sampled: bool,
}

/// One entry into a loop.
struct Entry {
    function: usize,
    number: usize,
    trips: u32,
    /// All that it stands for, once it is being sampled.
    whole: Option<f64>,
    first_step: u64,
    exec: u64,
    weight: f64,
    tests: Vec<Test>,
    /// The trips that are still to run, once it is being sampled.
    left: Option<u32>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(machine: &'w mut Machine<'a>, functions: &'w [Surveyed<'a>]) -> Self {
        let tallies =
            functions.iter().map(|own| vec![Tally::default(); own.demands.len()]).collect();
        let (entries, frames, endless, history) = Default::default();
        Walk {
            machine,
            functions,
            tallies,
            steps: 0,
            first_step: 0,
            weight: 1.0,
            entries,
            frames,
            endless,
            history,
            ran_away: false,
            has_sampled: false,
        }
    }

    /// Returns whether the kernel seems meant for such inputs. If not, the tallies are of no use.
    pub fn draw(&mut self, draw: Draw, weight: f64) -> bool {
        self.machine.start(draw);
        (self.first_step, self.weight, self.ran_away) = (self.steps, weight, false);
        self.history.clear();
        self.call(0);
        !self.is_abandoned()
    }

    pub fn forget(&mut self) {
        self.tallies.iter_mut().for_each(|own| own.fill(Tally::default()));
        self.endless.clear();
        self.has_sampled = false;
    }

    pub fn is_cut_short(&self) -> bool {
        !self.endless.is_empty() || self.has_sampled
    }

    fn is_abandoned(&self) -> bool {
        let memory = &self.machine.memory;
        memory.inputs.draw.memory.is_none() && (self.ran_away || memory.has_strayed)
    }

    fn call(&mut self, function: usize) {
        let (graph, outer) = (&self.functions[function].program.graph, self.entries.len());
        self.frames.push(function);
        let mut next = Some(0);
        while let Some(block) = next.filter(|_| !self.is_abandoned()) {
            while let Some(entry) = self.entries[outer..].last()
                && !graph.loops[entry.number].body.contains(&block)
            {
                self.leave(self.entries.len() - 1);
            }
            if let Some(number) =
                graph.innermost[block].filter(|&own| graph.loops[own].header == block)
            {
                if self.entries[outer..].last().is_none_or(|entry| entry.number != number) {
                    let (first_step, exec, weight) =
                        (self.steps, self.machine.wave.exec(), self.weight);
                    let is_late = self.steps - self.first_step >= LIMIT;
                    let whole = self.usual_trips(function, number).filter(|_| is_late);
                    self.weight = (weight * whole.unwrap_or(1.0)).min(MOST_RUNS);
                    self.entries.push(Entry {
                        function,
                        number,
                        trips: 1,
                        whole,
                        first_step,
                        exec,
                        weight,
                        tests: Vec::new(),
                        left: whole.map(|_| 0),
                    });
                } else if !self.goes_on(function) {
                    self.machine.wave.set_pair(EXEC, self.entries[self.entries.len() - 1].exec);
                    next = graph.exit(number);
                    continue;
                }
            }
            next = self.block(function, block, outer);
        }
        self.leave(outer);
        self.frames.pop();
    }

    /// Ends the entries from this one on.
    fn leave(&mut self, first: usize) {
        for entry in self.entries.drain(first..).rev() {
            let (entries, trips) = self.history.entry((entry.function, entry.number)).or_default();
            (*entries, *trips) =
                (*entries + 1.0, *trips + entry.whole.unwrap_or(entry.trips.into()));
            self.weight = entry.weight;
        }
    }

    fn usual_trips(&self, function: usize, number: usize) -> Option<f64> {
        self.history.get(&(function, number)).map(|(entries, trips)| trips / entries)
    }

    fn block(&mut self, function: usize, block: BlockId, outer: usize) -> Option<BlockId> {
        let surveyed = &self.functions[function];
        let (program, mut callees) = (&surveyed.program, surveyed.callees[block].iter());
        let (mut start, mut demand, mut next) = (self.machine.clock.now, Demand::default(), None);
        let mut tests = program.tests[block].iter().rev().peekable();
        for (at, step) in program.graph.steps[block].iter().enumerate() {
            while let Some(&(_, number)) = tests.next_if(|test| test.0 == at) {
                if let (Action::Compute(operations), Some(entry)) =
                    (&step.action, self.entries[outer..].last_mut())
                {
                    entry.tests.resize(entry.tests.len().max(number + 1), Test::default());
                    entry.tests[number].note(self.machine.wave.distance(&operations[0]));
                }
            }
            self.steps += 1;
            match self.machine.step(step, &mut demand) {
                Next::Step => {}
                Next::Block(target) => {
                    next = Some(target);
                    break;
                }
                Next::Call(_) => {
                    let may_call =
                        self.frames.len() < DEEPEST_CALL && self.steps - self.first_step < LIMIT;
                    let callee = callees.next().copied().flatten();
                    let before = self.machine.clock.now;
                    if let Some(callee) =
                        callee.filter(|own| may_call && !self.frames.contains(own))
                    {
                        self.call(callee);
                    }
                    start = [0, 1].map(|at| start[at] + self.machine.clock.now[at] - before[at]);
                }
            }
        }
        demand.latency = [0, 1].map(|at| self.machine.clock.now[at] - start[at]);
        let tally = &mut self.tallies[function][block];
        tally.runs += self.weight;
        tally.demand += demand * self.weight;
        // The programmer knows the real inputs better.
        match program.rare[block] {
            Some((rare, _)) => {
                program.graph.successors[block].iter().copied().find(|&own| own != rare)
            }
            None => next,
        }
    }

    /// At the start of a later trip of the innermost loop: whether to run it.
    fn goes_on(&mut self, function: usize) -> bool {
        let (depth, all) = (self.entries.len() as u32 - 1, self.steps - self.first_step);
        let usual = self.entries.last().and_then(|entry| self.usual_trips(function, entry.number));
        let Some(entry) = self.entries.last_mut().filter(|_| all < END) else { return false };
        if let Some(left) = &mut entry.left {
            return left.checked_sub(1).map(|fewer| *left = fewer).is_some();
        }
        let (done, spent) = (entry.trips, self.steps - entry.first_step);
        entry.trips += 1;
        let allowance = if all < BUDGET { ALLOWANCE.unbounded_shr(depth) } else { 0 };
        if done < 3 || spent <= allowance && done != MOST_TRIPS {
            return true;
        }
        let has_others = self.functions[function].program.has_inner_tests[entry.number];
        let (outlook, key) = (trips::outlook(&entry.tests, has_others), (function, entry.number));
        let until_cut = f64::from(MOST_TRIPS.saturating_sub(done));
        let left = match outlook.trips {
            Some(_) if spent <= allowance => return true,
            Some(left) if outlook.is_certain || done >= MOST_TRIPS => left,
            _ if done >= MOST_TRIPS => {
                self.endless.insert(key);
                self.ran_away = true;
                return false;
            }
            counted if all >= BUDGET || self.endless.contains(&key) => {
                let as_before = usual.map(|trips| (trips - f64::from(done)).max(0.0));
                as_before.or(counted).unwrap_or(until_cut)
            }
            _ => return true,
        };
        self.ran_away |= left > RUNAWAY;
        let sample = if spent > 2 * allowance { 1 } else { done };
        if left > f64::from(sample) {
            self.has_sampled = true;
            self.weight = (self.weight * left / f64::from(sample)).min(MOST_RUNS);
            (entry.left, entry.whole) = (Some(sample - 1), Some(f64::from(done) + left));
        }
        true
    }
}

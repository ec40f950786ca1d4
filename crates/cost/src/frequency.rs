//! How often a wave runs each block, for the model of time.
//!
//! The code that decides branches is run on a few draws of assumed inputs. Since the kernel's own
//! arithmetic then gives the trips, an unrolled or vectorised loop and its remainder share those of
//! the loop that they came from. Each draw follows one trip of each loop, and each another one.

use std::collections::{BTreeMap, HashMap};

use wavelift_model::prices;

use crate::constants::Constants;
use crate::decode::{EXEC, Step};
use crate::graph::{BlockId, Graph, Loop};
use crate::inputs::{DRAWS, Inputs};
use crate::state::State;
use crate::trips::Trips;

/// A loop that runs this long on assumed inputs was not meant for them.
const RUNAWAY: u32 = 1024;

/// If so many lanes make the same trips, the others are not drawn.
const ALIKE_LANES: u32 = 3;

/// The weight of a block that no draw of small inputs reaches, though larger ones might.
const UNSEEN: f64 = 1.0 / 64.0;

/// For a loop that lanes leave as their data tells, such as a search: the trips of the slowest lane,
/// and the mean share of the lanes that are still in it.
const SEARCH_TRIPS: f64 = 4.0;
const SEARCH_SHARE: f64 = 1.0 / 3.0;

/// Such a loop that is not repeated, by another or by unrolling, is the function's main work.
const MAIN_TRIPS: f64 = 24.0;
const MOST_MAIN_LOOPS: usize = 2;

/// Of one block, for each call of the function.
#[derive(Clone, Copy)]
pub struct Frequency {
    pub runs: f64,
    /// The mean share of the lanes that the loops around it have not yet let go.
    pub lanes: f64,
}

pub struct Frequencies<'a> {
    pub graph: &'a Graph<'a>,
    pub constants: &'a Constants<'a>,
    /// Of each loop, whatever the inputs.
    pub trips: &'a [Trips],
    pub odds: &'a HashMap<(&'a str, &'a str), f64>,
}

/// Whose way a draw takes where lanes part.
#[derive(Clone, Copy, PartialEq)]
enum Path {
    /// It runs what any lane might.
    Wave,
    /// It skips what the inputs keep this lane from.
    Lane,
}

/// What one draw gives.
struct Draw {
    runs: Vec<f64>,
    /// Of each loop, if it is reached and the inputs tell.
    trips: Vec<Option<f64>>,
    ran_away: bool,
}

/// The ways out of the loops that have been entered: by target, a state and a share of the entries.
type Pending<'a> = BTreeMap<BlockId, (State<'a>, f64)>;

fn arrive<'a>(pending: &mut Pending<'a>, block: BlockId, state: &State<'a>, flow: f64) {
    let entry = pending.entry(block).or_insert_with(|| (state.clone(), 0.0));
    entry.0.merge(state);
    entry.1 += flow;
}

impl<'a> Frequencies<'a> {
    pub fn of_blocks(&self) -> Vec<Frequency> {
        let inputs = |uniform, per_lane, are_small| Inputs { uniform, per_lane, are_small };
        let plain = vec![1.0; self.graph.loops.len()];
        let wave = |inputs, stretch| self.draw(inputs, Path::Wave, stretch);
        let are_small = (0..2).any(|draw| wave(Some(inputs(draw, draw, false)), &plain).ran_away);
        let (slowest_lane, shares) = self.by_lanes(are_small);
        let mut runs = vec![0.0; self.graph.blocks.len()];
        for draw in (0..DRAWS).map(|draw| wave(Some(inputs(draw, draw, are_small)), &slowest_lane))
        {
            runs.iter_mut().zip(draw.runs).for_each(|(sum, runs)| *sum += runs / f64::from(DRAWS));
        }
        if are_small && runs.contains(&0.0) {
            let blind = runs.iter_mut().zip(wave(None, &plain).runs);
            blind
                .filter(|(runs, _)| **runs == 0.0)
                .for_each(|(runs, blind)| *runs = UNSEEN * blind);
        }
        let lanes = |block: BlockId| {
            let around = self.graph.loops.iter().zip(&shares);
            around
                .filter(|(cycle, _)| cycle.body.contains(&block))
                .map(|(_, share)| share)
                .product()
        };
        runs.into_iter()
            .enumerate()
            .map(|(block, runs)| Frequency { runs, lanes: lanes(block) })
            .collect()
    }

    /// For each loop: what its slowest lane stretches it by, and the share of the lanes that are in it.
    fn by_lanes(&self, are_small: bool) -> (Vec<f64>, Vec<f64>) {
        let (loops, plain) = (&self.graph.loops, vec![1.0; self.graph.loops.len()]);
        let (mut lanes, mut waves): (Vec<Draw>, Vec<Draw>) = (Vec::new(), Vec::new());
        let draws = if loops.iter().any(|cycle| self.is_divergent(cycle)) { DRAWS } else { 0 };
        for per_lane in 0..draws {
            let is_alike = |draws: &[Draw]| draws.iter().all(|draw| draw.trips == draws[0].trips);
            if per_lane == ALIKE_LANES && is_alike(&lanes) && is_alike(&waves) {
                break;
            }
            let inputs = Some(Inputs { uniform: DRAWS / 2, per_lane, are_small });
            lanes.push(self.draw(inputs, Path::Lane, &plain));
            waves.push(self.draw(inputs, Path::Wave, &plain));
        }
        let of_loop = |(number, cycle)| match self.is_divergent(cycle) {
            true => stretch_and_share(number, &lanes, &waves),
            false => (1.0, 1.0),
        };
        loops.iter().enumerate().map(of_loop).unzip()
    }

    /// The trips of a loop that lanes leave as their data tells.
    fn guess(&self, search: &Loop) -> f64 {
        let loops = &self.graph.loops;
        let is_outermost = |cycle: &&Loop| {
            loops.iter().filter(|other| other.body.contains(&cycle.header)).count() == 1
        };
        let rivals = loops.iter().filter(is_outermost).filter(|cycle| self.is_divergent(cycle));
        let is_main =
            is_outermost(&search) && rivals.take(MOST_MAIN_LOOPS + 1).count() <= MOST_MAIN_LOOPS;
        if is_main { MAIN_TRIPS } else { SEARCH_TRIPS }
    }

    /// Whether lanes leave it one by one.
    fn is_divergent(&self, cycle: &Loop) -> bool {
        let leaves = |&block: &BlockId| {
            self.graph.successors[block].iter().any(|to| !cycle.body.contains(to))
        };
        cycle
            .body
            .iter()
            .filter(|block| leaves(block))
            .any(|&block| self.masked_edge(block).is_some())
    }

    /// The way that a block's branch on EXEC goes if any lane is active.
    fn masked_edge(&self, block: BlockId) -> Option<BlockId> {
        let mut branches = self.graph.steps[block].iter().filter_map(|step| match *step {
            Step::Branch { condition, target } => Some((condition, target)),
            _ => None,
        });
        match branches.next()? {
            (Some((EXEC, true)), target) => Some(target),
            (Some((EXEC, false)), _) => Some(branches.next()?.1),
            _ => None,
        }
    }

    fn draw(&self, inputs: Option<Inputs>, path: Path, stretch: &[f64]) -> Draw {
        let (graph, loops) = (self.graph, &self.graph.loops);
        let mut draw = Draw {
            runs: vec![0.0; graph.blocks.len()],
            trips: vec![None; loops.len()],
            ran_away: false,
        };
        let mut entry = inputs.map_or_else(State::default, State::assuming);
        entry.set_active(true);
        let mut pending = Pending::from([(0, (entry, 1.0))]);
        while let Some((block, (mut state, mut flow))) = pending.pop_first() {
            // A wave goes on while any of its lanes does, and we follow that one.
            if path == Path::Wave || state.is_set(EXEC).is_none() {
                state.set_active(true);
            }
            let around = loops.iter().rfind(|cycle| cycle.body.contains(&block));
            if let Ok(number) = loops.binary_search_by_key(&block, |cycle| cycle.header) {
                let outer = loops[..number].iter().rfind(|cycle| cycle.body.contains(&block));
                let mut exits = self.enter(number, inputs, &mut state, &mut draw);
                exits.retain(|&target, _| stays_in(outer, block, target));
                let share = flow / exits.len() as f64;
                exits
                    .iter()
                    .for_each(|(&target, state)| arrive(&mut pending, target, state, share));
                flow *= match (draw.trips[number], self.trips[number]) {
                    (Some(trips), _) => trips * stretch[number],
                    (None, Trips::Unknown) if self.is_divergent(&loops[number]) => {
                        self.guess(&loops[number])
                    }
                    (None, trips) => trips.weight(),
                };
            }
            draw.runs[block] += flow;
            for (target, state, share) in self.onward(block, state, path, around) {
                arrive(&mut pending, target, &state, flow * share);
            }
        }
        draw
    }

    /// Finds a loop's trips and its exits, and turns `state` into that of one trip.
    fn enter(
        &self,
        number: usize,
        inputs: Option<Inputs>,
        state: &mut State<'a>,
        draw: &mut Draw,
    ) -> BTreeMap<BlockId, State<'a>> {
        let cycle = &self.graph.loops[number];
        let is_long = matches!(self.trips[number], Trips::Exactly(trips) if trips > prices::LARGEST_TELLING_BOUND);
        if let Some(inputs) = inputs.filter(|_| !is_long) {
            let mut states = Vec::new();
            let run = self
                .constants
                .run_loop(cycle, state.clone(), RUNAWAY, |at| states.push(at.clone()));
            // A loop with other exits too is given up sooner.
            let gave_up =
                run.trips == Trips::Unknown && states.len() as u32 >= prices::LARGEST_TELLING_BOUND;
            if gave_up || states.len() as u32 == RUNAWAY {
                draw.ran_away = true;
            } else if run.trips != Trips::Unknown {
                draw.trips[number] = Some(states.len() as f64);
                // Another order for each loop, so that the trips of a nest do not go in step.
                let turn = (inputs.uniform * (4 * number as u32 + 5) % DRAWS) as usize;
                *state = states.swap_remove((2 * turn + 1) * states.len() / (2 * DRAWS as usize));
                return run.exits;
            }
        }
        let mut exits: BTreeMap<BlockId, State> = BTreeMap::new();
        let mut states = self.constants.spread(cycle.header, state.clone(), |target, state, _| {
            if !cycle.body.contains(&target) {
                exits.entry(target).or_insert_with(|| state.clone()).merge(state);
            }
            cycle.body.contains(&target)
        });
        *state = states.remove(&cycle.header).expect("the start");
        exits
    }

    /// The edges by which a trip of the loop `around` goes on from a block, each with its share.
    fn onward(
        &self,
        block: BlockId,
        state: State<'a>,
        path: Path,
        around: Option<&Loop>,
    ) -> Vec<(BlockId, State<'a>, f64)> {
        let (mut edges, masked) = (Vec::new(), self.masked_edge(block));
        self.constants.run(block, state, |target, state, possible| {
            let is_likely = match masked {
                Some(masked) => masked == target && (possible || path == Path::Wave),
                None => possible,
            };
            if around.is_none_or(|cycle| cycle.body.contains(&target)) {
                edges.push((target, state.clone(), f64::from(is_likely)));
            }
        });
        let label = |block: BlockId| self.graph.blocks[block].label;
        let odds = |target: BlockId| self.odds.get(&(label(block), label(target))).copied();
        let rare =
            edges.iter().position(|edge| odds(edge.0).is_some_and(|odds| odds < prices::RARE));
        if let Some(rare) = rare.filter(|&rare| edges.len() == 2 && edges[rare].2 > 0.0) {
            edges[rare].2 = odds(edges[rare].0).unwrap_or(0.0);
            edges[1 - rare].2 = 1.0;
        }
        if edges.iter().all(|edge| edge.2 == 0.0) {
            let is_open = |target| path == Path::Wave || Some(target) != masked;
            edges.iter_mut().for_each(|edge| edge.2 = f64::from(is_open(edge.0)));
        }
        let total: f64 = edges.iter().map(|edge| edge.2).sum();
        edges.retain(|edge| edge.2 > 0.0 && edge.0 > block);
        edges.iter_mut().for_each(|edge| edge.2 /= total);
        edges
    }
}

/// Whether an edge goes on with the same trip of a loop.
fn stays_in(cycle: Option<&Loop>, from: BlockId, to: BlockId) -> bool {
    to > from && cycle.is_none_or(|cycle| cycle.body.contains(&to))
}

/// For a loop: the trips of the slowest of `lanes` over the mean of those of `waves`, and the mean
/// share of the lanes that take a trip.
fn stretch_and_share(number: usize, lanes: &[Draw], waves: &[Draw]) -> (f64, f64) {
    let trips = |draws: &[Draw]| draws.iter().filter_map(|draw| draw.trips[number]).collect();
    let (lanes, waves): (Vec<f64>, Vec<f64>) = (trips(lanes), trips(waves));
    let mean = |trips: &[f64]| trips.iter().sum::<f64>() / trips.len() as f64;
    let most = lanes.iter().copied().fold(1.0, f64::max);
    match (lanes.is_empty(), waves.is_empty()) {
        (_, true) => (1.0, SEARCH_SHARE),
        (true, false) => (1.0 / mean(&waves), SEARCH_SHARE),
        (false, false) => (most / mean(&waves), mean(&lanes) / most),
    }
}

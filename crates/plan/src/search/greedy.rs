//! Gives out one budget, greedily: LDS to the partitions that gain most by each byte of it, and
//! then registers to those that gain most by each register.

use super::budget::Budget;
use super::candidates::{self, Candidate, Candidates};
use super::draft::{Draft, PerPartition, per_partition};
use super::tracker::ResourceTracker;
use crate::plan::{Form, Home, Obstacle, Shortfall};
use crate::problem::{Object, ObjectId, Partition, PartitionId, Problem};
use index_vec::IndexVec;
use wavelift_model::{Bytes, Registers, pressure, prices};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Cheapest,
    /// LDS goes to the largest partitions, to leave the registers for the rest.
    Roomiest,
    /// Scratch has the price that it would if it missed L1.
    Eager,
    /// As the cheapest, and then what is left goes to the heads of the stacks that stay.
    Heads,
}

/// A shorter head holds too little of a stack to be worth its branches.
const SHORTEST_HEAD: u32 = 4;

/// Each slot of a head in registers adds a select to each access, so more is not always better.
/// Wider slots than a dword would add several, and get no such head.
const REGISTER_HEADS: [u32; 3] = [8, 12, 16];

type Id = (ObjectId, PartitionId);

#[derive(Clone, Copy)]
struct Request {
    id: Id,
    /// Scratch is no option, whatever the others cost.
    must_move: bool,
}

struct Greedy<'a> {
    problem: &'a Problem,
    candidates: &'a PerPartition<Candidates>,
    strategy: Strategy,
    budget: Budget,
    tracker: ResourceTracker,
    taken: PerPartition<Option<Candidate>>,
}

pub fn fill(
    problem: &Problem,
    candidates: &PerPartition<Candidates>,
    budget: Budget,
    strategy: Strategy,
) -> Draft {
    let (tracker, taken) =
        (ResourceTracker::new(problem, budget), per_partition(problem, |_, _| None));
    let mut greedy = Greedy { problem, candidates, strategy, budget, tracker, taken };
    greedy.fill();
    if strategy == Strategy::Heads {
        greedy.place_heads();
    }
    greedy.finish()
}

/// Stable, so that ties keep program order.
fn sort_falling<T: Copy>(items: &mut [T], key: impl Fn(T) -> f64) {
    let mut keyed: Vec<(f64, T)> = items.iter().map(|&item| (key(item), item)).collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    items.iter_mut().zip(keyed).for_each(|(item, (_, sorted))| *item = sorted);
}

impl<'a> Greedy<'a> {
    fn partition(&self, (object, partition): Id) -> &'a Partition {
        &self.problem.objects[object].partitions[partition]
    }

    fn candidates(&self, (object, partition): Id) -> &'a Candidates {
        &self.candidates[object][partition]
    }

    /// The partitions of an object that still need a home.
    fn requests(&self, object: ObjectId, must_move: bool) -> Vec<Request> {
        let ids = self.candidates[object].indices().map(|partition| (object, partition));
        ids.filter(|&id| self.candidates(id).free.is_none() && self.taken[id.0][id.1].is_none())
            .map(|id| Request { id, must_move })
            .collect()
    }

    fn fill(&mut self) {
        let (problem, objects) = (self.problem, &self.problem.objects);
        let mut all: Vec<ObjectId> = objects.indices().collect();
        sort_falling(&mut all, |object| {
            let scratch: f64 = self.candidates[object].iter().map(|c| c.scratch_cost).sum();
            scratch / f64::from(objects[object].bytes.max(Bytes(1)))
        });
        all.sort_by_key(|&id| (!objects[id].is_pinned(), objects[id].stock_home.is_none()));
        let (required, optional): (Vec<ObjectId>, Vec<ObjectId>) =
            all.iter().partition(|&&object| problem.must_move(&objects[object]));

        // Together, so that the LDS goes where it does most good.
        let mut together: Vec<Request> =
            required.iter().flat_map(|&object| self.requests(object, true)).collect();
        for &object in optional.iter().filter(|&&object| !objects[object].is_indivisible) {
            together.extend(self.requests(object, false));
        }
        if !self.place(together) {
            for &object in &required {
                if !self.place(self.requests(object, true)) && objects[object].stock_home.is_some()
                {
                    self.force(object);
                }
            }
        }
        let (whole, divisible): (Vec<ObjectId>, Vec<ObjectId>) =
            all.iter().partition(|&&object| objects[object].is_indivisible);
        for object in whole.into_iter().filter(|&object| !problem.must_move(&objects[object])) {
            self.place_if_cheaper(self.requests(object, true));
        }
        self.place(divisible.iter().flat_map(|&object| self.requests(object, false)).collect());
    }

    /// Places what it can. If a partition that must move finds no home, places nothing.
    fn place(&mut self, mut requests: Vec<Request>) -> bool {
        let mut for_lds = requests.clone();
        for_lds.retain(|r| self.candidates(r.id).lds.is_some() && self.budget.lds > Bytes::ZERO);
        sort_falling(&mut for_lds, |request| self.gain_by_lds(request));
        for request in for_lds {
            let to_beat = match self.strategy {
                Strategy::Roomiest if request.must_move => f64::INFINITY,
                _ => self.cost_without_lds(request),
            };
            self.try_lds(request.id, to_beat);
        }

        sort_falling(&mut requests, |request| self.gain_by_registers(request.id));
        requests.sort_by_key(|request| !request.must_move);
        for &request @ Request { id, must_move } in &requests {
            let to_beat = self.cost_of_staying(request);
            let is_placed = self.taken[id.0][id.1].is_some()
                || self.try_any(id, &self.candidates(id).registers, to_beat)
                || self.try_lds(id, to_beat);
            if must_move && !is_placed {
                self.undo(&requests);
                return false;
            }
        }
        true
    }

    fn place_if_cheaper(&mut self, requests: Vec<Request>) {
        let cost = |greedy: &Self| requests.iter().map(|r| greedy.cost(r.id)).sum::<f64>();
        let before = cost(self);
        if self.place(requests.clone()) && cost(self) >= before {
            self.undo(&requests);
        }
    }

    /// Stacks that are live together get equal shares of the LDS.
    fn place_heads(&mut self) {
        let problem = self.problem;
        let staying = problem.objects.indices().flat_map(|object| self.requests(object, false));
        let stacks: Vec<Id> = (staying.map(|request| request.id))
            .filter(|&id| {
                candidates::has_cold_tail(problem, &problem.objects[id.0], self.partition(id))
            })
            .collect();
        for (number, &id) in stacks.iter().enumerate() {
            let (partition, whole) = (self.partition(id), self.candidates(id));
            let meets = |other: &&Id| self.partition(**other).live.overlaps(partition.live);
            let rivals = stacks[number..].iter().filter(meets).count() as u32;
            let rows = self.tracker.free_rows(partition).1 / rivals;
            let in_lds = whole.lds.iter().map(|_| (rows, Form::Lds { first_row: 0 }));
            let allows_selects =
                !whole.registers.is_empty() && partition.slot_bytes == Bytes::DWORD;
            let in_registers = REGISTER_HEADS.map(|slots| (slots, Form::Scalars));
            let mut heads: Vec<Candidate> = in_lds
                .chain(in_registers.into_iter().filter(|_| allows_selects))
                .filter(|(slots, _)| (SHORTEST_HEAD..partition.slots).contains(slots))
                .map(|(slots, form)| candidates::with_tail(problem, partition, slots, form))
                .collect();
            heads.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            self.try_any(id, &heads, prices::MISS_FACTOR * whole.scratch_cost);
        }
    }

    /// Takes registers past the budget, as stock LLVM would for this object.
    fn force(&mut self, object: ObjectId) {
        let requests = self.requests(object, true);
        let bytes = requests.iter().map(|request| self.partition(request.id).bytes()).sum();
        let can = requests.iter().all(|request| !self.candidates(request.id).registers.is_empty());
        if can && self.tracker.keeps_user_limit(bytes) {
            for Request { id, .. } in requests {
                self.take(id, self.candidates(id).registers[0].clone());
            }
        }
    }

    fn take(&mut self, id: Id, candidate: Candidate) {
        self.taken[id.0][id.1] = Some(self.tracker.take(self.partition(id), candidate));
    }

    fn undo(&mut self, requests: &[Request]) {
        for &Request { id, .. } in requests {
            if let Some(candidate) = self.taken[id.0][id.1].take() {
                self.tracker.give_back(self.partition(id), &candidate);
            }
        }
    }

    fn first_fitting<'c>(&self, id: Id, candidates: &'c [Candidate]) -> Option<&'c Candidate> {
        candidates.iter().find(|candidate| self.tracker.fits(self.partition(id), candidate))
    }

    fn try_any(&mut self, id: Id, candidates: &[Candidate], to_beat: f64) -> bool {
        let found = self.first_fitting(id, candidates).filter(|found| found.cost < to_beat);
        found.map(|found| self.take(id, found.clone())).is_some()
    }

    /// Tries all of the partition in LDS, or else as much as fits, with the rest in registers.
    fn try_lds(&mut self, id: Id, to_beat: f64) -> bool {
        let (candidates, partition) = (self.candidates(id), self.partition(id));
        let Some(whole) = candidates.lds.as_ref().filter(|whole| whole.cost < to_beat) else {
            return false;
        };
        match self.tracker.free_rows(partition).1 {
            rows if rows >= partition.slots => {
                self.try_any(id, std::slice::from_ref(whole), to_beat)
            }
            rows if rows == 0 || candidates.registers.is_empty() => false,
            rows => {
                self.try_any(id, &candidates::with_head(self.problem, partition, rows), to_beat)
            }
        }
    }

    fn cost_of_staying(&self, request: Request) -> f64 {
        let factor = if self.strategy == Strategy::Eager { prices::MISS_FACTOR } else { 1.0 };
        if request.must_move {
            f64::INFINITY
        } else {
            factor * self.candidates(request.id).scratch_cost
        }
    }

    fn cost_without_lds(&self, request: Request) -> f64 {
        let found = self.first_fitting(request.id, &self.candidates(request.id).registers);
        found.map_or(f64::INFINITY, |found| found.cost).min(self.cost_of_staying(request))
    }

    /// For each byte.
    fn gain_by_lds(&self, request: Request) -> f64 {
        let candidates = self.candidates(request.id);
        let bytes = f64::from(self.partition(request.id).bytes());
        match self.strategy {
            _ if request.must_move && candidates.registers.is_empty() => f64::INFINITY,
            Strategy::Roomiest => bytes,
            Strategy::Cheapest | Strategy::Eager | Strategy::Heads => {
                let in_lds = candidates.lds.as_ref().map_or(0.0, |whole| whole.cost);
                (self.cost_without_lds(request).min(f64::MAX) - in_lds) / bytes
            }
        }
    }

    /// For each register.
    fn gain_by_registers(&self, id: Id) -> f64 {
        let candidates = self.candidates(id);
        let gain =
            |best: &Candidate| (candidates.scratch_cost - best.cost) / f64::from(best.registers);
        candidates.registers.first().map_or(0.0, gain)
    }

    fn cost(&self, id: Id) -> f64 {
        let taken = self.taken[id.0][id.1].as_ref();
        taken.map_or(self.candidates(id).scratch_cost, |taken| taken.cost)
    }

    fn finish(self) -> Draft {
        let in_vgprs =
            pressure::within(self.problem.target.most_vgprs()).max(self.problem.peak_pressure());
        let mut draft = Draft {
            homes: IndexVec::new(),
            shortfalls: IndexVec::new(),
            waves: self.budget.waves,
            pressure: self.tracker.peak_pressure(),
            lds: self.tracker.lds_taken(),
            needs_agpr_file: self.budget.has_agpr_file && self.tracker.peak_pressure() > in_vgprs,
            is_fallback: !self.budget.allows_vectors,
        };
        for (number, object) in self.problem.objects.iter_enumerated() {
            let mut left = self.requests(number, false);
            let stays = object.is_indivisible && !left.is_empty();
            let mut homes = IndexVec::new();
            for (partition, taken) in self.taken[number].iter_enumerated() {
                if taken.as_ref().is_some_and(Candidate::has_tail) {
                    left.push(Request { id: (number, partition), must_move: false });
                }
                let free = self.candidates((number, partition)).free.clone().filter(|_| !stays);
                let taken = taken.as_ref().map(|taken| Home::Segments(taken.segments.clone()));
                homes.push(taken.or(free).unwrap_or(Home::Scratch));
            }
            draft.shortfalls.push((!left.is_empty()).then(|| self.explain(object, &left)));
            draft.homes.push(homes);
        }
        draft
    }

    fn explain(&self, object: &Object, left: &[Request]) -> Shortfall {
        let partitions = || left.iter().map(|request| self.partition(request.id));
        let candidates = || left.iter().map(|request| self.candidates(request.id));
        let best: Option<Vec<&Candidate>> = candidates().map(|c| c.registers.first()).collect();
        let bytes: Bytes = partitions().map(Partition::bytes).sum();
        let obstacle = match best.filter(|_| self.tracker.keeps_user_limit(bytes)) {
            _ if object.is_volatile => Obstacle::Volatile,
            None => Obstacle::UserLimit,
            Some(best) => {
                let spare = partitions().map(|p| self.tracker.registers_left(p.live)).min();
                let lacking = bytes.registers().saturating_sub(spare.unwrap_or_default());
                let in_scratch: f64 = candidates().map(|c| c.scratch_cost).sum();
                let is_slower = best.iter().map(|best| best.cost).sum::<f64>() >= in_scratch;
                if is_slower && !self.problem.must_move(object) {
                    Obstacle::Slower
                } else if lacking > Registers::ZERO {
                    let waves = self.budget.waves.max(self.problem.target.min_waves);
                    Obstacle::Registers { lacking, waves }
                } else if !self.tracker.allows_growth(best.iter().map(|best| best.growth).sum()) {
                    Obstacle::Growth
                } else {
                    // Only a form with less padding fits, and that one is slower.
                    Obstacle::Slower
                }
            }
        };
        Shortfall { obstacle, lds: bytes.saturating_sub(self.tracker.lds_left()) }
    }
}

//! Gives out one budget, greedily: LDS to the pieces that gain most by each byte of it, and then
//! registers to those that gain most by each register.

use super::budget::Budget;
use super::homes::{Home, Obstacle, Plan, Shortfall};
use super::ledger::Ledger;
use super::offers::{self, Menu, Offer};
use super::problem::{Candidate, Demand, Problem};
use crate::annotation::Pin;
use crate::options::Goal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Cheapest,
    /// LDS goes to the largest pieces, to leave the registers for the rest.
    Roomiest,
}

/// An object's number, and a piece's number in it.
type Id = (usize, usize);

#[derive(Clone, Copy)]
struct Request {
    id: Id,
    /// Scratch is no option, whatever the others cost.
    must_move: bool,
}

pub struct Filler<'a> {
    problem: &'a Problem,
    menus: &'a [Vec<Menu>],
    strategy: Strategy,
    budget: Budget,
    ledger: Ledger,
    taken: Vec<Vec<Option<Offer>>>,
}

pub fn is_pinned(object: &Candidate) -> bool {
    matches!(object.pin, Some(Pin::Registers | Pin::Lds))
}

pub fn must_move(problem: &Problem, object: &Candidate) -> bool {
    problem.goal == Goal::NoScratch || object.stock_home.is_some() || is_pinned(object)
}

/// Stable, so that ties keep program order.
fn sort_falling<T: Copy>(items: &mut [T], key: impl Fn(T) -> f64) {
    let mut keyed: Vec<(f64, T)> = items.iter().map(|&item| (key(item), item)).collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    items.iter_mut().zip(keyed).for_each(|(item, (_, sorted))| *item = sorted);
}

impl<'a> Filler<'a> {
    pub fn plan(
        problem: &'a Problem,
        menus: &'a [Vec<Menu>],
        budget: Budget,
        strategy: Strategy,
    ) -> Plan {
        let taken = menus.iter().map(|pieces| vec![None; pieces.len()]).collect();
        let ledger = Ledger::new(problem, budget);
        let mut filler = Filler { problem, menus, strategy, budget, ledger, taken };
        filler.fill();
        filler.finish()
    }

    fn piece(&self, (object, piece): Id) -> &'a Demand {
        &self.problem.objects[object].pieces[piece]
    }

    fn menu(&self, (object, piece): Id) -> &'a Menu {
        &self.menus[object][piece]
    }

    /// The pieces of an object that still need a home.
    fn requests(&self, object: usize, must_move: bool) -> Vec<Request> {
        let ids = (0..self.menus[object].len()).map(|piece| (object, piece));
        ids.filter(|&id| self.menu(id).free.is_none() && self.taken[id.0][id.1].is_none())
            .map(|id| Request { id, must_move })
            .collect()
    }

    fn fill(&mut self) {
        let objects = &self.problem.objects;
        let mut all: Vec<usize> = (0..objects.len()).collect();
        sort_falling(&mut all, |object| {
            let scratch: f64 = self.menus[object].iter().map(|menu| menu.scratch_cost).sum();
            scratch / f64::from(objects[object].bytes.max(1))
        });
        all.sort_by_key(|&object| {
            (!is_pinned(&objects[object]), objects[object].stock_home.is_none())
        });
        let (required, optional): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&object| must_move(self.problem, &objects[object]));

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
        let (whole, divisible): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&object| objects[object].is_indivisible);
        for object in whole.into_iter().filter(|&o| !must_move(self.problem, &objects[o])) {
            self.place_if_cheaper(self.requests(object, true));
        }
        self.place(divisible.iter().flat_map(|&object| self.requests(object, false)).collect());
    }

    /// Places what it can. If a piece that must move finds no home, places nothing.
    fn place(&mut self, mut requests: Vec<Request>) -> bool {
        let mut for_lds = requests.clone();
        for_lds.retain(|request| self.menu(request.id).lds.is_some() && self.budget.lds_bytes > 0);
        sort_falling(&mut for_lds, |request| self.claim_to_lds(request));
        for request in for_lds {
            let to_beat = match self.strategy {
                Strategy::Roomiest if request.must_move => f64::INFINITY,
                _ => self.cost_without_lds(request),
            };
            self.try_lds(request.id, to_beat);
        }

        sort_falling(&mut requests, |request| self.claim_to_registers(request.id));
        requests.sort_by_key(|request| !request.must_move);
        for &request @ Request { id, must_move } in &requests {
            let to_beat = self.cost_of_staying(request);
            let is_placed = self.taken[id.0][id.1].is_some()
                || self.try_offers(id, &self.menu(id).registers, to_beat)
                || self.try_lds(id, to_beat);
            if must_move && !is_placed {
                self.undo(&requests);
                return false;
            }
        }
        true
    }

    fn place_if_cheaper(&mut self, requests: Vec<Request>) {
        let cost = |filler: &Self| requests.iter().map(|r| filler.cost(r.id)).sum::<f64>();
        let before = cost(self);
        if self.place(requests.clone()) && cost(self) >= before {
            self.undo(&requests);
        }
    }

    /// Takes registers past the budget, as stock LLVM would for this object.
    fn force(&mut self, object: usize) {
        let requests = self.requests(object, true);
        let bytes = requests.iter().map(|request| self.piece(request.id).bytes()).sum();
        let has_offers = requests.iter().all(|request| !self.menu(request.id).registers.is_empty());
        if has_offers && self.ledger.keeps_user_limit(bytes) {
            for Request { id, .. } in requests {
                self.take(id, self.menu(id).registers[0].clone());
            }
        }
    }

    fn take(&mut self, id: Id, offer: Offer) {
        self.taken[id.0][id.1] = Some(self.ledger.take(self.piece(id), offer));
    }

    fn undo(&mut self, requests: &[Request]) {
        for &Request { id, .. } in requests {
            if let Some(offer) = self.taken[id.0][id.1].take() {
                self.ledger.give_back(self.piece(id), &offer);
            }
        }
    }

    fn first_fitting<'o>(&self, id: Id, offers: &'o [Offer]) -> Option<&'o Offer> {
        offers.iter().find(|offer| self.ledger.fits(self.piece(id), offer))
    }

    fn try_offers(&mut self, id: Id, offers: &[Offer], to_beat: f64) -> bool {
        let offer = self.first_fitting(id, offers).filter(|offer| offer.cost < to_beat);
        offer.map(|offer| self.take(id, offer.clone())).is_some()
    }

    /// Tries all of the piece in LDS, or else as much as fits, with the rest in registers.
    fn try_lds(&mut self, id: Id, to_beat: f64) -> bool {
        let (menu, piece) = (self.menu(id), self.piece(id));
        let Some(whole) = menu.lds.as_ref().filter(|offer| offer.cost < to_beat) else {
            return false;
        };
        match self.ledger.free_rows(piece).1 {
            rows if rows >= piece.slots => {
                self.try_offers(id, std::slice::from_ref(whole), to_beat)
            }
            rows if rows == 0 || menu.registers.is_empty() => false,
            rows => self.try_offers(id, &offers::with_head(self.problem, piece, rows), to_beat),
        }
    }

    fn cost_of_staying(&self, request: Request) -> f64 {
        if request.must_move { f64::INFINITY } else { self.menu(request.id).scratch_cost }
    }

    fn cost_without_lds(&self, request: Request) -> f64 {
        let offer = self.first_fitting(request.id, &self.menu(request.id).registers);
        offer.map_or(f64::INFINITY, |offer| offer.cost).min(self.cost_of_staying(request))
    }

    fn claim_to_lds(&self, request: Request) -> f64 {
        let (menu, bytes) = (self.menu(request.id), f64::from(self.piece(request.id).bytes()));
        match self.strategy {
            _ if request.must_move && menu.registers.is_empty() => f64::INFINITY,
            Strategy::Roomiest => bytes,
            _ => {
                let in_lds = menu.lds.as_ref().map_or(0.0, |offer| offer.cost);
                (self.cost_without_lds(request).min(f64::MAX) - in_lds) / bytes
            }
        }
    }

    fn claim_to_registers(&self, id: Id) -> f64 {
        let menu = self.menu(id);
        let claim = |offer: &Offer| (menu.scratch_cost - offer.cost) / f64::from(offer.registers);
        menu.registers.first().map_or(0.0, claim)
    }

    fn cost(&self, id: Id) -> f64 {
        self.taken[id.0][id.1].as_ref().map_or(self.menu(id).scratch_cost, |offer| offer.cost)
    }

    fn finish(self) -> Plan {
        let mut plan = Plan::of(Vec::new());
        (plan.waves, plan.pressure) = (self.budget.waves, self.ledger.peak_pressure());
        let lds = self.problem.lds.filter(|_| self.ledger.lds_bytes_taken() > 0);
        plan.cost = self.problem.other_cost + lds.map_or(0.0, |lds| lds.setup_cost);
        for (number, object) in self.problem.objects.iter().enumerate() {
            let left = self.requests(number, false);
            let stays = object.is_indivisible && !left.is_empty();
            let mut homes = Vec::new();
            for (piece, offer) in self.taken[number].iter().enumerate() {
                let free = self.menu((number, piece)).free.clone().filter(|_| !stays);
                plan.cost += if free.is_some() { 0.0 } else { self.cost((number, piece)) };
                let taken = offer.as_ref().map(|offer| Home::Segments(offer.segments.clone()));
                homes.push(taken.or(free).unwrap_or(Home::Scratch));
            }
            plan.shortfalls
                .push(homes.contains(&Home::Scratch).then(|| self.explain(object, &left)));
            plan.homes.push(homes);
        }
        plan
    }

    fn explain(&self, object: &Candidate, left: &[Request]) -> Shortfall {
        let pieces = || left.iter().map(|request| self.piece(request.id));
        let menus = || left.iter().map(|request| self.menu(request.id));
        let offers: Option<Vec<&Offer>> = menus().map(|menu| menu.registers.first()).collect();
        let bytes: u32 = pieces().map(Demand::bytes).sum();
        let obstacle = match offers.filter(|_| self.ledger.keeps_user_limit(bytes)) {
            _ if object.is_volatile => Obstacle::Volatile,
            None => Obstacle::UserLimit,
            Some(offers) => {
                let spare = pieces().map(|piece| self.ledger.registers_left(piece.live)).min();
                let lacking = (bytes / 4).saturating_sub(spare.unwrap_or(0));
                let in_scratch: f64 = menus().map(|menu| menu.scratch_cost).sum();
                let is_slower = offers.iter().map(|offer| offer.cost).sum::<f64>() >= in_scratch;
                if is_slower && !must_move(self.problem, object) {
                    Obstacle::Slower
                } else if lacking > 0 {
                    Obstacle::Registers { lacking, waves: self.budget.waves }
                } else if !self.ledger.allows_growth(offers.iter().map(|o| o.growth).sum()) {
                    Obstacle::Growth
                } else {
                    // Only a form with less padding fits, and that one is slower.
                    Obstacle::Slower
                }
            }
        };
        Shortfall { obstacle, lds_bytes: bytes.saturating_sub(self.ledger.lds_bytes_left()) }
    }
}

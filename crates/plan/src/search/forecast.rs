//! A draft's modelled time against stock LLVM's.

use super::draft::Draft;
use super::outlook::{Evidence, Heads};
use crate::plan::{Home, Outlook, Segment};
use crate::problem::{Object, Partition, Problem, StockHome};
use crate::{demand, limits, lowering};
use wavelift_model::timing::{self, Cycles, Demand, Rates};
use wavelift_model::{Bytes, Goal, Lanes, Registers, pressure, prices};

/// Where the busiest unit hides a difference, the model may have the wrong unit. So the score has
/// these shares of the vector unit's load, and of the waves that are lost.
const WORK_CHARGE: f64 = 0.25;
const WAVES_CHARGE: f64 = 0.03;

/// The same for the waves under the floor of `speed`, where the model's error costs most.
const FLOOR_CHARGE: f64 = 0.5;

/// What a kernel would take and ask for.
pub struct Load {
    demand: Demand,
    pressure: Registers,
    /// For a work-group.
    lds: Bytes,
    scratch: Bytes,
    heads: Heads,
}

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// Each scenario's ratio to stock LLVM, at its worst size of launch.
    pub ratio: Cycles,
    /// The reported scenario's, over the sizes.
    pub mean_ratio: f64,
    /// Less is better: the mean ratio over the scenarios too, with charges for work and waves.
    pub score: f64,
    pub scratch: Bytes,
    pub outlook: Outlook,
}

impl Load {
    /// `pressure` is that with the objects that stock LLVM gives registers.
    pub fn by_stock(problem: &Problem, pressure: Registers) -> Load {
        let (mut demand, processor) = (problem.other_demand, &problem.target.processor);
        for object in &problem.objects {
            for partition in &object.partitions {
                for used in &partition.uses {
                    demand +=
                        demand::by_stock(processor, object, partition, &used.pattern) * used.runs;
                }
            }
        }
        let bytes = |home: Option<StockHome>| -> Bytes {
            problem.objects.iter().filter(|o| o.stock_home == home).map(|o| o.bytes).sum()
        };
        let lds = bytes(Some(StockHome::Lds)).for_each(problem.target.as_declared().group_size);
        if lds > Bytes::ZERO {
            demand += finding_lds(problem, limits::STOCK_LDS_SETUP);
        }
        Load {
            demand,
            pressure,
            lds: problem.lds_taken + lds,
            scratch: problem.other_scratch + bytes(None),
            heads: Heads::None,
        }
    }

    pub fn of(problem: &Problem, draft: &Draft) -> Load {
        let (mut demand, processor) = (problem.other_demand, &problem.target.processor);
        let mut scratch = problem.other_scratch;
        let moves = agpr_share(problem, draft.pressure) * prices::AGPR_MOVES;
        for (object, homes) in problem.objects.iter().zip(&draft.homes) {
            for (partition, home) in object.partitions.iter().zip(homes) {
                for used in &partition.uses {
                    let how = lowering::in_home(partition, &used.pattern, home);
                    let mut once = demand::of(processor, partition, &used.pattern, &how);
                    if home.segments().iter().any(Segment::is_in_registers) {
                        once += Rates::of(processor)
                            .vector_instructions(moves * f64::from(used.pattern.slots.count));
                    }
                    demand += once * used.runs;
                }
            }
            scratch += left_in_scratch(object, homes.iter());
        }
        if let Some(lds) = problem.lds.filter(|_| draft.lds > Bytes::ZERO) {
            demand += finding_lds(problem, lds.setup_cost);
        }
        let lds = problem.lds_taken + draft.lds.for_each(problem.target.group_size);
        let heads = draft.homes.iter().flatten().map(head).max().unwrap_or(Heads::None);
        Load { demand, pressure: draft.pressure, lds, scratch, heads }
    }

    fn waves(&self, problem: &Problem, registers: Registers, size: Lanes) -> f64 {
        let target = &problem.target;
        let registers = registers.min(target.registers_at(target.min_waves));
        match problem.is_entry_point {
            true => target.processor.resident_waves(registers, target.max_waves, self.lds, size),
            false => (target.processor.wave_slots / 2).into(),
        }
    }

    fn cycles(&self, problem: &Problem, registers: Registers, size: Lanes) -> Cycles {
        let rates = Rates::of(&problem.target.processor);
        self.demand.cycles(&rates, self.waves(problem, registers, size), self.scratch)
    }

    pub fn against(&self, stock: &Load, problem: &Problem) -> Forecast {
        // The estimate's error lies in what both sides share. What promotion adds is known.
        let ratios = |shared: Registers| {
            let ours = (shared + self.pressure).saturating_sub(stock.pressure);
            let ratio = move |size: Lanes| {
                self.cycles(problem, ours, size).over(stock.cycles(problem, shared, size))
            };
            problem.target.launch_sizes().map(ratio)
        };
        let likely: Vec<Cycles> = ratios(pressure::likely_registers(stock.pressure)).collect();
        let ratio = likely.iter().copied().fold(Cycles::default(), Cycles::max);
        let logs = likely.iter().map(|r| (r.scratch_hits * r.scratch_competes).ln() / 2.0);
        let extremes = [pressure::fewest_registers, pressure::most_registers];
        let worst = extremes.into_iter().flat_map(|count| ratios(count(stock.pressure)));
        let worst = worst.fold(ratio, Cycles::max);

        let kept = |size: Lanes| {
            let registers = |load: &Load| pressure::likely_registers(load.pressure);
            self.waves(problem, registers(self), size)
                / stock.waves(problem, registers(stock), size)
        };
        let kept_waves = problem.target.launch_sizes().map(kept).fold(1.0, f64::min);
        let setup = problem.lds.map_or(0.0, |lds| finding_lds(problem, lds.setup_cost).valu);
        let evidence = Evidence {
            ratio,
            worst,
            best: likely.iter().map(|it| it.scratch_competes).fold(f64::INFINITY, f64::min),
            frees: self.scratch == Bytes::ZERO && stock.scratch > Bytes::ZERO,
            keeps_waves: kept_waves == 1.0,
            adds_nothing: self.pressure <= stock.pressure
                && self.demand.valu <= stock.demand.valu + setup,
            is_near_limit: self.is_near_limit(problem),
            stock_spills: spills(problem, stock.pressure),
            heads: self.heads,
        };

        let mean = (logs.sum::<f64>() / likely.len() as f64).exp();
        let size = problem.target.group_size;
        let time =
            self.cycles(problem, pressure::likely_registers(self.pressure), size).scratch_hits;
        let charges =
            WORK_CHARGE * self.demand.valu / time.max(1.0) + WAVES_CHARGE * (1.0 - kept_waves);
        let waves = self.waves(problem, pressure::likely_registers(self.pressure), size);
        let floor = f64::from(problem.target.processor.wave_slots / 2);
        let starvation = FLOOR_CHARGE * (1.0 - waves / floor).max(0.0);
        let score = mean * (1.0 + charges + starvation);
        let outlook = evidence.outlook(problem.goal);
        let reported: f64 = likely.iter().map(|it| it.scratch_competes.ln()).sum();
        let mean_ratio = (reported / likely.len() as f64).exp();
        Forecast { ratio, mean_ratio, score, outlook, scratch: self.scratch }
    }

    /// Whether the back end may spill, or take so many registers that it passes the floor.
    fn is_near_limit(&self, problem: &Problem) -> bool {
        let target = &problem.target;
        let floor = Goal::Speed.floor(target.processor.wave_slots).min(target.max_waves);
        pressure::most_registers(self.pressure) > target.registers_at(floor.max(target.min_waves))
    }
}

/// Whether an entry point is likely to spill with so many live values.
pub fn spills(problem: &Problem, pressure: Registers) -> bool {
    let most = problem.target.room_at(problem.target.min_waves);
    problem.is_entry_point && pressure::likely_registers(pressure) > most
}

/// The share of what promotion adds to the registers that is likely to lie in AGPRs.
fn agpr_share(problem: &Problem, pressure: Registers) -> f64 {
    let added = pressure.saturating_sub(problem.peak_pressure());
    let in_agprs = problem.target.in_agprs(pressure::likely_registers(pressure)).min(added);
    f64::from(in_agprs) / f64::from(added).max(1.0)
}

fn head(home: &Home) -> Heads {
    match home.tail_in_scratch() {
        None => Heads::None,
        Some(_) if home.segments()[0].is_lds() => Heads::InLds,
        Some(_) => Heads::InRegisters,
    }
}

fn finding_lds(problem: &Problem, instructions: f64) -> Demand {
    let mut demand = Rates::of(&problem.target.processor).vector_instructions(instructions);
    demand += Demand { latency: [timing::SCALAR_LOAD_LATENCY; 2], ..Demand::default() };
    demand
}

fn left_in_scratch<'a>(object: &Object, homes: impl Iterator<Item = &'a Home>) -> Bytes {
    let left = |(partition, home): (&Partition, &Home)| match home {
        Home::Scratch => partition.bytes(),
        _ => partition.slot_bytes * home.tail_in_scratch().map_or(0, Segment::slot_count),
    };
    object.partitions.iter().zip(homes).map(left).sum()
}

//! Every plan for a random problem passes the checker.

mod common;

use common::{POSITIONS, array, kernel, target};
use fastrand::Rng;
use wavelift_model::{Bytes, Goal, Registers};
use wavelift_plan::*;

const SEEDS: u64 = 3000;

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn one_in(rng: &mut Rng, odds: u32) -> bool {
    rng.u32(..odds) == 0
}

fn used(rng: &mut Rng, slots: u32, slot_bytes: Bytes, is_volatile: bool) -> Use {
    let narrow = [Width::Slot, Width::Slot, Width::FixedBytes, Width::MovingBytes];
    let width = if slot_bytes == Bytes::DWORD { one_of(rng, &narrow) } else { Width::Slot };
    let first = if rng.bool() { 0 } else { rng.u32(..slots) };
    let step = if width == Width::MovingBytes { 1 } else { one_of(rng, &[1, 1, 2, 3]) };
    let most = (slots - first).div_ceil(step);
    let count = if rng.bool() { most } else { rng.u32(1..=most) };
    let moves = count > 1 || width == Width::MovingBytes;
    let (writes, drifts) = (rng.bool(), rng.bool());
    let pattern = Pattern {
        slots: StridedInterval::new(first.into(), step, count),
        index: if moves {
            one_of(rng, &[Index::Uniform, Index::Divergent])
        } else {
            Index::Constant
        },
        width,
        writes,
        is_stored_to: writes || rng.bool(),
        sharers: rng.u32(1..4),
        slices_per_dword: if width == Width::MovingBytes && one_in(rng, 4) { 4 } else { 1 },
        drifts,
        is_stack_top: drifts && rng.bool(),
        is_volatile,
    };
    Use { pattern, sites: rng.u32(1..5), runs: one_of(rng, &[0.01, 1.0, 8.0, 500.0]) }
}

fn partition(rng: &mut Rng, is_volatile: bool) -> Partition {
    let most = one_of(rng, &[4, 16, 40, 300]);
    let (slots, slot_bytes) = (rng.u32(1..=most), Bytes(one_of(rng, &[4, 4, 4, 8])));
    let first = rng.u32(..POSITIONS);
    Partition {
        slots,
        slot_bytes,
        live: Span { first, last: rng.u32(first..POSITIONS) },
        uses: (0..rng.u32(1..6)).map(|_| used(rng, slots, slot_bytes, is_volatile)).collect(),
        is_constant: !is_volatile && one_in(rng, 8),
        needs_scalars: !is_volatile && one_in(rng, 20),
        holds_frame_addresses: false,
    }
}

fn object(rng: &mut Rng) -> Object {
    let is_volatile = one_in(rng, 12);
    let partitions = (0..rng.u32(1..4)).map(|_| partition(rng, is_volatile)).collect();
    let mut object = Object { partitions, is_volatile, ..array(1, Index::Constant, 1.0) };
    object.bytes = object.partitions.iter().map(Partition::bytes).sum();
    object.is_indivisible = is_volatile || one_in(rng, 6);
    object.allows_registers = !one_in(rng, 10);
    object.allows_tails = !one_in(rng, 5);
    object.is_crowded = one_in(rng, 20);
    object.pin = one_in(rng, 6).then(|| one_of(rng, &[Pin::Registers, Pin::Lds, Pin::Constant]));
    if !is_volatile && object.bytes <= Bytes(128) {
        object.stock_home =
            one_of(rng, &[None, Some(StockHome::Registers { element: Bytes::DWORD })]);
    }
    object
}

fn problem(rng: &mut Rng) -> Problem {
    let objects = (0..rng.u32(1..7)).map(|_| object(rng)).collect();
    let mut problem = kernel(one_of(rng, &Goal::ALL), 0, objects);
    let processor = one_of(
        rng,
        &["gfx802", "gfx906", "gfx908", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1250"],
    );
    problem.target = target(processor, one_of(rng, &[1, 64, 96, 256, 512, 1024]));
    let peak = one_of(rng, &[10, 40, 100, 300]);
    problem.pressure.fill_with(|| Registers(rng.u32(..peak)));
    problem.is_entry_point = !one_in(rng, 8);
    problem.lds = problem.lds.filter(|_| problem.is_entry_point && !one_in(rng, 5));
    problem.lds_taken = Bytes(if rng.bool() { 0 } else { 16 * rng.u32(..4096) });
    problem.allows_tables = rng.bool();
    problem.other_demand = common::arithmetic(one_of(rng, &[10.0, 1e3, 1e5]));
    problem.growth = one_of(rng, &[100.0, 1e6]);
    problem.register_limit = if one_in(rng, 4) { Bytes(rng.u32(..400)) } else { Bytes::MAX };
    problem
}

#[test]
fn the_chosen_plan_passes_and_takes_every_kind_of_home() {
    let (mut lds, mut vectors, mut split, mut tails) = (0, 0, 0, 0);
    for seed in 0..SEEDS {
        let problem = problem(&mut Rng::with_seed(seed));
        let plan = choose(&problem);
        assert_eq!(check(&problem, &plan), Ok(()), "seed {seed}");
        assert_eq!(check_pins(&problem, &plan), Ok(()), "seed {seed}");
        for segments in plan.homes().map(Home::segments) {
            let in_lds = segments.iter().any(Segment::is_lds);
            tails += u64::from(segments.iter().any(|s| s.form == Form::Scratch));
            lds += u64::from(in_lds);
            split += u64::from(in_lds && segments.len() > 1);
            vectors += u64::from(segments.iter().any(|s| matches!(s.form, Form::Vector { .. })));
        }
    }
    assert!(
        [lds, vectors, split].iter().all(|&count| count > SEEDS / 50),
        "{lds} {vectors} {split}"
    );
    assert!(tails > SEEDS / 500, "{tails}");
}

#[test]
fn so_does_every_other_plan() {
    for seed in 0..SEEDS {
        let problem = problem(&mut Rng::with_seed(seed));
        let movable = problem
            .objects
            .iter_enumerated()
            .filter(|(_, o)| o.allows_registers && !o.is_indivisible);
        let first_partitions = movable.map(|(id, _)| vec![(id, PartitionId::new(0))]);
        let Choices { contenders, as_stock } = choices(&problem);
        let others = as_scalars(&problem, first_partitions).into_iter().chain([as_stock]);
        for plan in others.chain(contenders) {
            assert_eq!(check(&problem, &plan), Ok(()), "seed {seed}");
        }
    }
}

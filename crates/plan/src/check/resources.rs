//! Checks what the partitions take together: registers, LDS, and the occupancy that those leave.

use super::violation::{Violation, require};
use crate::interval::Span;
use crate::plan::{Form, Plan, Segment};
use crate::problem::{Object, ObjectId, Partition, Problem};
use std::collections::BTreeMap;
use wavelift_model::{Bytes, Lanes, Waves, pressure};

pub fn check(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    require(plan.register_bytes(problem) <= problem.register_limit, Violation::UserLimit)?;
    registers(problem, plan)?;
    lds(problem, plan, lds_per_lane(problem, plan)?)?;

    let target = &problem.target;
    let registers = pressure::fewest_registers(problem.peak_pressure());
    let stock = target.reported_waves(registers, problem.lds_taken);
    let is_free = problem.objects.iter().any(Object::is_pinned) || !problem.is_entry_point;
    let floor = stock.min(problem.goal.lowest(target.processor.wave_slots));
    require(is_free || plan.waves >= floor, Violation::Floor)
}

fn segments<'a>(
    problem: &'a Problem,
    plan: &'a Plan,
) -> impl Iterator<Item = (ObjectId, &'a Partition, &'a Segment)> {
    problem.objects.iter_enumerated().flat_map(move |(id, object)| {
        let homes = object.partitions.iter().zip(plan.objects[id].homes());
        homes.flat_map(move |(p, home)| home.segments().iter().map(move |segment| (id, p, segment)))
    })
}

/// What stock LLVM would promote is free to go past the budget.
fn registers(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    let mut steps = vec![0i64; problem.pressure.len() + 1];
    for (object, partition, segment) in segments(problem, plan) {
        let slots = match segment.form {
            _ if problem.objects[object].stock_home.is_some() => 0,
            Form::Lds { .. } | Form::Scratch => 0,
            Form::Scalars => segment.slot_count(),
            Form::Vector { elements } => elements,
        };
        let registers = i64::from((partition.slot_bytes * slots).registers().0);
        steps[partition.live.first as usize] += registers;
        steps[partition.live.last as usize + 1] -= registers;
    }
    let target = &problem.target;
    let waves = if problem.is_entry_point { plan.waves } else { Waves(1) };
    let most = pressure::within(target.room_at(waves));
    let mut added = 0;
    for (position, (own, step)) in problem.pressure.iter().zip(steps).enumerate() {
        added += step;
        let fits = added == 0 || i64::from(own.0) + added <= most.0.into();
        require(fits, Violation::Registers { position })?;
    }
    Ok(())
}

fn lds_per_lane(problem: &Problem, plan: &Plan) -> Result<Bytes, Violation> {
    let mut tenants: BTreeMap<(Bytes, u32), Vec<(Span, ObjectId)>> = BTreeMap::new();
    for (object, partition, segment) in segments(problem, plan) {
        if let Form::Lds { first_row } = segment.form {
            for row in first_row..first_row + segment.slot_count() {
                let row = tenants.entry((partition.slot_bytes, row)).or_default();
                row.push((partition.live, object));
            }
        }
    }
    let mut row_counts: BTreeMap<Bytes, u32> = BTreeMap::new();
    for ((width, row), mut tenants) in tenants {
        row_counts.insert(width, row + 1);
        tenants.sort_by_key(|(live, _)| live.first);
        for pair in tenants.windows(2) {
            require(pair[0].0.last < pair[1].0.first, Violation::SharedLds(pair[0].1, pair[1].1))?;
        }
    }
    Ok(row_counts.into_iter().map(|(width, rows)| width * rows).sum())
}

fn lds(problem: &Problem, plan: &Plan, per_lane: Bytes) -> Result<(), Violation> {
    if per_lane == Bytes::ZERO {
        return Ok(());
    }
    let (target, processor) = (&problem.target, &problem.target.processor);
    let total = Bytes(per_lane.for_each(target.group_size).0.saturating_add(problem.lds_taken.0));
    require(total <= processor.traits.addressable_lds, Violation::Lds)?;

    // The last resort of a kernel without bounds leaves its small launches less than a wave.
    let may_starve = plan.waves == Waves(1) && plan.waves < target.min_waves;
    if per_lane <= problem.lds_by_stock() || may_starve {
        return Ok(());
    }
    let keeps_waves = |size: Lanes| {
        let before = processor.waves_by_lds(problem.lds_taken, size);
        processor.waves_by_lds(total, size) >= before.min(plan.waves.into())
    };
    let sizes = (target.least_group_size.0..=target.group_size.0).map(Lanes);
    require(sizes.into_iter().all(keeps_waves), Violation::Lds)
}

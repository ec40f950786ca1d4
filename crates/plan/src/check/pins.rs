//! Checks that a final plan honours the pins, where there is plainly room for all of them.

use super::violation::{Violation, require};
use crate::limits;
use crate::plan::{Home, Plan, Segment};
use crate::problem::{Object, Partition, Pin, Problem};
use wavelift_model::{Bytes, Registers, pressure};

pub fn check_pins(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    if !(registers_have_room(problem) && lds_has_room(problem)) {
        return Ok(());
    }
    for (id, object) in problem.objects.iter_enumerated().filter(|(_, o)| o.is_pinned()) {
        let is_there =
            if object.pin == Some(Pin::Lds) { Segment::is_lds } else { Segment::is_in_registers };
        let honours = |home: &Home| match home {
            Home::Segments(segments) => segments.iter().all(is_there),
            other => *other == Home::Unused,
        };
        require(plan.objects[id].homes().all(honours), Violation::Pin(id))?;
    }
    Ok(())
}

fn pinned(problem: &Problem, pin: Pin) -> impl Iterator<Item = &Object> + Clone {
    problem.objects.iter().filter(move |object| object.pin == Some(pin))
}

fn registers_have_room(problem: &Problem) -> bool {
    let (target, mut objects) = (&problem.target, pinned(problem, Pin::Registers));
    let partitions = || pinned(problem, Pin::Registers).flat_map(|object| &object.partitions);
    // Such a partition is exempt from the limit on growth, and is no larger with its padding.
    let is_small = |partition: &Partition| {
        partition.bytes().registers() <= limits::SMALL_PARTITION
            && partition.patterns().all(|pattern| pattern.slices_per_dword == 1)
    };
    let needed: Registers = partitions().map(|_| limits::SMALL_PARTITION).sum();
    let mut room = pressure::within(target.registers_at(target.min_waves));
    if !problem.is_entry_point {
        room = room.min(limits::CALLABLE_PRESSURE_FOR_SPEED);
    }
    objects.all(|object| object.allows_registers && !object.is_volatile)
        && partitions().all(is_small)
        && partitions().map(Partition::bytes).sum::<Bytes>() <= problem.register_limit
        && needed <= room.saturating_sub(problem.peak_pressure())
}

fn lds_has_room(problem: &Problem) -> bool {
    let (target, objects) = (&problem.target, pinned(problem, Pin::Lds));
    let partitions = objects.clone().flat_map(|object| &object.partitions);
    let needed: Bytes = partitions.clone().map(Partition::bytes).sum();
    let room = target.as_declared().lds_at(target.min_waves, problem.lds_taken);
    let room = room.saturating_sub(problem.lds_taken).among(target.group_size);
    let is_plain = |partition: &Partition| {
        !partition.needs_scalars && partition.patterns().all(|p| p.slices_per_dword == 1)
    };
    objects.clone().next().is_none()
        || problem.lds.is_some()
            && partitions.clone().all(is_plain)
            && needed <= room.min(limits::LDS_PER_LANE)
}

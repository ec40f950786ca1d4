//! Checks each partition by itself: that its home can hold it, and that each lowering finds it.

use super::violation::{Violation, require};
use crate::limits;
use crate::plan::{Form, Home, Lowering, Method, Plan, Segment, Visit};
use crate::problem::{Index, Object, Partition, Pattern, Problem, Width};
use wavelift_model::Bytes;

pub fn check(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    require(plan.objects.len() == problem.objects.len(), Violation::Shape)?;
    for (id, object) in problem.objects.iter_enumerated() {
        let planned = &plan.objects[id];
        require(planned.partitions.len() == object.partitions.len(), Violation::Shape)?;
        let is_divided = planned.keeps_scratch() && !planned.stays();
        require(!(object.is_indivisible && is_divided), Violation::Divided(id))?;
        for (number, partition) in object.partitions.iter_enumerated() {
            let (home, lowerings) =
                (&planned.partitions[number].home, &planned.partitions[number].lowerings);
            require(lowerings.len() == partition.uses.len(), Violation::Shape)?;
            require(can_hold(problem, object, partition, home), Violation::Home(id, number))?;
            for (used, lowering) in lowerings.iter_enumerated() {
                let suits = suits(partition, &partition.uses[used].pattern, home, lowering);
                require(suits, Violation::Lowering(id, number, used))?;
            }
        }
    }
    Ok(())
}

fn can_hold(problem: &Problem, object: &Object, partition: &Partition, home: &Home) -> bool {
    let has_volatile_use = partition.patterns().any(|pattern| pattern.is_volatile);
    match home {
        Home::Scratch => true,
        Home::Unused => !(has_volatile_use || partition.is_read() && partition.is_written()),
        Home::Immediates => partition.is_constant && !has_volatile_use,
        Home::Table => partition.is_constant && !has_volatile_use && problem.allows_tables,
        Home::Segments(segments) => {
            let mut next = 0;
            let is_next = |segment: &Segment| {
                std::mem::replace(&mut next, segment.slots.end) == segment.slots.start
                    && !segment.slots.is_empty()
            };
            let in_scratch = segments.iter().position(|segment| segment.form == Form::Scratch);
            segments.iter().all(is_next)
                && next == partition.slots
                && in_scratch.is_none_or(|number| (number, segments.len()) == (1, 2))
                && segments.iter().all(|segment| is_allowed(problem, object, partition, segment))
        }
    }
}

fn is_allowed(problem: &Problem, object: &Object, partition: &Partition, it: &Segment) -> bool {
    let allows_registers = object.allows_registers && !object.is_volatile;
    match it.form {
        Form::Lds { .. } => problem.lds.is_some() && !partition.needs_scalars,
        Form::Scratch => object.allows_tails && !object.is_volatile,
        Form::Scalars => allows_registers,
        Form::Vector { elements } => {
            // The back end sends other shapes through the stack.
            let is_native = match partition.slot_bytes {
                Bytes(4) if elements <= limits::LONGEST_SHORT_VECTOR => true,
                Bytes(4) => limits::DWORD_VECTORS.contains(&elements),
                Bytes(8) => limits::PAIR_VECTORS.contains(&elements),
                _ => false,
            };
            allows_registers && !partition.needs_scalars && is_native && it.slot_count() <= elements
        }
    }
}

fn suits(partition: &Partition, pattern: &Pattern, home: &Home, lowering: &Lowering) -> bool {
    let holds = |segment: &Segment, ordinal: u32| {
        u32::try_from(pattern.slots.nth(ordinal)).is_ok_and(|slot| segment.slots.contains(&slot))
    };
    let only_form = |number: usize| {
        let segment = home.segments().get(number)?;
        (holds(segment, 0) && holds(segment, pattern.slots.count - 1)).then_some(segment.form)
    };
    match (home, lowering) {
        (Home::Scratch, Lowering::Scratch) | (Home::Unused, Lowering::Dropped) => true,
        (Home::Immediates | Home::Table, Lowering::Dropped) => pattern.writes,
        (Home::Immediates | Home::Table, Lowering::Immediates(_))
        | (Home::Table, Lowering::TableLoad) => !pattern.writes,
        (_, &Lowering::Lds { segment }) => matches!(only_form(segment), Some(Form::Lds { .. })),
        _ if pattern.is_volatile => false,
        (_, Lowering::Tail) => only_form(1) == Some(Form::Scratch),
        (_, &Lowering::PairShift { segment }) => {
            only_form(segment) == Some(Form::Scalars)
                && (pattern.width, partition.slot_bytes) == (Width::MovingBytes, Bytes::DWORD)
                && (pattern.slots.count, pattern.slots.step) == (2, 1)
        }
        (_, Lowering::Branch(visits)) if visits.len() < 2 => false,
        (_, Lowering::Slots(visits)) if visits.iter().any(|it| it.method == Method::Scratch) => {
            false
        }
        (Home::Segments(segments), Lowering::Slots(visits) | Lowering::Branch(visits)) => {
            let mut next = 0;
            let is_next = |Visit { segment, ordinals, method }: &Visit| {
                let Some(segment) = segments.get(*segment) else { return false };
                std::mem::replace(&mut next, ordinals.end) == ordinals.start
                    && !ordinals.is_empty()
                    && holds(segment, ordinals.start)
                    && holds(segment, ordinals.end - 1)
                    && reaches(*method, segment.form, pattern.index)
            };
            visits.iter().all(is_next) && next == pattern.slots.count
        }
        _ => false,
    }
}

fn reaches(method: Method, form: Form, index: Index) -> bool {
    match (method, form) {
        (Method::Lds, Form::Lds { .. }) | (Method::Scratch, Form::Scratch) => true,
        (Method::Selects(_), Form::Scalars | Form::Vector { .. }) => true,
        // The index may go through `readfirstlane`.
        (Method::Indirect, Form::Vector { .. }) => index != Index::Divergent,
        (Method::ShortVector(_), Form::Vector { elements }) => {
            elements <= limits::LONGEST_SHORT_VECTOR
        }
        _ => false,
    }
}

//! The checker rejects each kind of wrong plan.

mod common;

use common::{array, kernel};
use wavelift_model::{Bytes, Goal, Registers, Waves};
use wavelift_plan::Index::{Divergent, Uniform};
use wavelift_plan::*;

/// Two arrays in LDS, and one in a vector.
fn example() -> (Problem, Plan) {
    let objects =
        vec![array(4, Divergent, 99.0), array(4, Divergent, 99.0), array(16, Uniform, 99.0)];
    let problem = kernel(Goal::Speed, 10, objects);
    let plan = choose(&problem);
    assert_eq!(check(&problem, &plan), Ok(()));
    (problem, plan)
}

fn verdict(spoil: impl FnOnce(&mut Problem, &mut Plan)) -> Violation {
    let (mut problem, mut plan) = example();
    spoil(&mut problem, &mut plan);
    check(&problem, &plan).and_then(|()| check_pins(&problem, &plan)).unwrap_err()
}

fn form(plan: &mut Plan, object: usize) -> &mut Form {
    let Home::Segments(segments) = &mut plan.objects[object].partitions[0].home else { panic!() };
    &mut segments[0].form
}

#[test]
fn rejects_live_partitions_in_one_row() {
    let found = verdict(|_, plan| *form(plan, 1) = Form::Lds { first_row: 3 });
    assert_eq!(found, Violation::SharedLds(ObjectId::new(0), ObjectId::new(1)));
}

#[test]
fn rejects_what_passes_a_budget() {
    assert_eq!(verdict(|_, plan| *form(plan, 1) = Form::Lds { first_row: 5 }), Violation::Lds);
    assert_eq!(verdict(|problem, _| problem.lds_taken = Bytes(60_000)), Violation::Lds);
    let found = verdict(|problem, _| problem.pressure[7] = Registers(32));
    assert_eq!(found, Violation::Registers { position: 7 });
    assert_eq!(verdict(|_, plan| plan.waves = Waves(1)), Violation::Floor);
}

#[test]
fn rejects_what_the_user_forbids() {
    assert_eq!(verdict(|problem, _| problem.register_limit = Bytes(63)), Violation::UserLimit);
    assert!(matches!(verdict(|problem, _| problem.lds = None), Violation::Home(..)));
    let found = verdict(|problem, _| problem.objects[2].allows_registers = false);
    assert!(matches!(found, Violation::Home(object, _) if object == 2));
    let found = verdict(|problem, _| problem.objects[0].pin = Some(Pin::Registers));
    assert_eq!(found, Violation::Pin(ObjectId::new(0)));
}

#[test]
fn rejects_a_home_that_would_lose_values() {
    for home in [Home::Unused, Home::Table, Home::Segments(Vec::new())] {
        let found = verdict(|_, plan| plan.objects[0].partitions[0].home = home);
        assert!(matches!(found, Violation::Home(..)), "{found}");
    }
    let found = verdict(|_, plan| *form(plan, 2) = Form::Vector { elements: 24 });
    assert!(matches!(found, Violation::Home(..)));
}

#[test]
fn rejects_code_that_does_not_suit() {
    let found =
        verdict(|problem, _| problem.objects[2].partitions[0].uses[0].pattern.index = Divergent);
    assert!(matches!(found, Violation::Lowering(..)));
    let found = verdict(|_, plan| {
        let Lowering::Slots(visits) = &mut plan.objects[2].partitions[0].lowerings[1] else {
            panic!()
        };
        visits[0].ordinals.end -= 1;
    });
    assert!(matches!(found, Violation::Lowering(.., used) if used == 1));
    assert_eq!(verdict(|_, plan| _ = plan.objects.pop()), Violation::Shape);
}

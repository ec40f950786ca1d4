//! The planner's choices, on a target with 32 bytes of LDS a lane at 8 waves and 64 at 4.

mod common;

use common::{arithmetic, array, kernel, target};
use wavelift_model::{Bytes, Goal, Registers, Waves};
use wavelift_plan::Index::{Constant, Divergent, Uniform};
use wavelift_plan::*;

const IN_A_VECTOR: StockHome = StockHome::Registers { element: Bytes::DWORD };

/// Every plan here is checked too.
fn choose(problem: &Problem) -> Plan {
    let plan = wavelift_plan::choose(problem);
    assert_eq!((check(problem, &plan), check_pins(problem, &plan)), (Ok(()), Ok(())));
    plan
}

fn living(first: u32, last: u32, mut object: Object) -> Object {
    object.partitions[0].live = Span { first, last };
    object
}

fn without_lds(problem: Problem) -> Problem {
    Problem { lds: None, ..problem }
}

/// The forms and lengths of an object's first partition. None if it stays in scratch.
fn forms(plan: &Plan, object: usize) -> Vec<(Form, u32)> {
    plan.objects[object].partitions[0]
        .home
        .segments()
        .iter()
        .map(|segment| (segment.form, segment.slot_count()))
        .collect()
}

fn lds(first_row: u32, slots: u32) -> (Form, u32) {
    (Form::Lds { first_row }, slots)
}

fn vector(elements: u32, slots: u32) -> (Form, u32) {
    (Form::Vector { elements }, slots)
}

fn obstacle(plan: &Plan, object: usize) -> Option<Obstacle> {
    plan.objects[object].shortfall.map(|shortfall| shortfall.obstacle)
}

#[test]
fn a_divergent_index_takes_lds_and_a_uniform_one_a_vector() {
    let objects = vec![array(16, Uniform, 100.0), array(8, Divergent, 100.0)];
    let plan = choose(&kernel(Goal::Speed, 10, objects));
    assert_eq!(forms(&plan, 0), [vector(16, 16)]);
    assert_eq!(forms(&plan, 1), [lds(0, 8)]);
    assert_eq!(plan.waves.0, 8);
}

#[test]
fn vectors_have_only_shapes_that_need_no_stack() {
    let plan = |slots| {
        forms(
            &choose(&without_lds(kernel(Goal::NoScratch, 0, vec![array(slots, Uniform, 9.0)]))),
            0,
        )
    };
    assert_eq!(plan(24), [vector(32, 24)]);
    assert_eq!(plan(66), [vector(32, 32), vector(32, 32), (Form::Scalars, 2)]);
}

#[test]
fn speed_leaves_what_registers_would_slow_and_no_scratch_moves_it() {
    let problem = |goal| without_lds(kernel(goal, 10, vec![array(40, Divergent, 100.0)]));
    assert_eq!(obstacle(&choose(&problem(Goal::Speed)), 0), Some(Obstacle::Slower));
    assert_eq!(forms(&choose(&problem(Goal::NoScratch)), 0), [(Form::Scalars, 40)]);
}

#[test]
fn only_a_hot_array_is_worth_waves() {
    let plan = |others| {
        choose(&Problem {
            other_demand: arithmetic(others),
            ..kernel(Goal::Speed, 46, vec![array(16, Divergent, 10.0)])
        })
    };
    assert_eq!((forms(&plan(100.0), 0), plan(100.0).waves.0), (vec![lds(0, 16)], 4));
    assert_eq!((forms(&plan(1e5), 0), plan(1e5).waves.0), (vec![], 8));
}

#[test]
fn speed_stops_at_half_the_waves_and_no_scratch_does_not() {
    let plan = |goal| choose(&kernel(goal, 10, vec![array(128, Uniform, 1000.0)]));
    assert!(forms(&plan(Goal::Speed), 0).is_empty());
    assert_eq!(obstacle(&plan(Goal::NoScratch), 0), None);
    assert!(plan(Goal::NoScratch).waves.0 < 4);
}

#[test]
fn the_hotter_array_gets_the_lds() {
    let objects = vec![array(16, Divergent, 1.0), array(16, Divergent, 1000.0)];
    let plan = choose(&kernel(Goal::Speed, 100, objects));
    assert_eq!((forms(&plan, 0), forms(&plan, 1)), (vec![], vec![lds(0, 16)]));
}

#[test]
fn an_object_that_does_not_fit_stops_no_smaller_one() {
    let objects = vec![array(2000, Uniform, 10.0), array(12, Uniform, 10.0)];
    let plan = choose(&without_lds(kernel(Goal::NoScratch, 10, objects)));
    assert!(matches!(
        obstacle(&plan, 0),
        Some(Obstacle::Registers { lacking: Registers(1500..1700), waves: Waves(1) })
    ));
    assert_eq!(forms(&plan, 1), [vector(12, 12)]);
}

#[test]
fn lds_rows_are_shared_only_by_lives_that_do_not_overlap() {
    let second = |first| {
        let hot = || array(4, Divergent, 1000.0);
        let objects = vec![living(0, 50, hot()), living(first, 99, hot())];
        forms(&choose(&kernel(Goal::Speed, 10, objects)), 1)
    };
    assert_eq!(second(51), [lds(0, 4)]);
    assert_eq!(second(50), [lds(4, 4)]);
}

#[test]
fn a_partition_takes_all_the_lds_and_registers_for_its_rest() {
    let mut problem = kernel(Goal::NoScratch, 10, vec![array(65, Divergent, 100.0)]);
    problem.register_limit = Bytes(4);
    assert_eq!(forms(&choose(&problem), 0), [lds(0, 64), (Form::Scalars, 1)]);
}

#[test]
fn the_kernels_own_lds_is_counted() {
    let plan = |taken| {
        let object = Object { allows_registers: false, ..array(8, Divergent, 100.0) };
        let problem = kernel(Goal::NoScratch, 10, vec![object]);
        forms(&choose(&Problem { lds_taken: Bytes(taken), ..problem }), 0)
    };
    assert_eq!(plan(65_536 - 8192), [lds(0, 8)]);
    assert_eq!(plan(65_536 - 8192 + 16), []);
}

/// Seven groups have 9,362 bytes each, of which only 9,216 are whole granules.
#[test]
fn lds_comes_in_granules() {
    let waves = |taken| {
        let object = Object { allows_registers: false, ..array(8, Divergent, 100.0) };
        let problem = kernel(Goal::NoScratch, 10, vec![object]);
        choose(&Problem { lds_taken: Bytes(taken), ..problem }).waves.0
    };
    assert_eq!((waves(9216 - 8192), waves(9216 - 8192 + 16)), (7, 6));
}

#[test]
fn a_kernel_without_bounds_keeps_its_waves_at_every_size() {
    let plan = |lanes| {
        let object = Object { stock_home: Some(IN_A_VECTOR), ..array(8, Divergent, 100.0) };
        let problem = kernel(Goal::Speed, 10, vec![object]);
        forms(&choose(&Problem { target: target("gfx942", lanes), ..problem }), 0)
    };
    assert_eq!(plan(512), [lds(0, 8)]);
    assert_eq!(plan(1024), [(Form::Scalars, 8)]);
}

#[test]
fn registers_are_judged_where_the_partition_lives() {
    let plan = |last| {
        let mut problem = kernel(Goal::Speed, 10, vec![living(0, last, array(32, Uniform, 100.0))]);
        problem.pressure[90] = Registers(99);
        choose(&without_lds(problem))
    };
    assert_eq!(forms(&plan(89), 0), [vector(32, 32)]);
    assert!(forms(&plan(90), 0).is_empty());
}

#[test]
fn a_small_gain_is_taken_only_if_it_leaves_no_scratch() {
    let plan = |refused| {
        let problem = kernel(Goal::Speed, 10, vec![array(4, Uniform, 1.0)]);
        choose(&Problem { other_scratch: Bytes(refused), other_demand: arithmetic(1e4), ..problem })
    };
    assert_eq!(obstacle(&plan(0), 0), None);
    assert_eq!(obstacle(&plan(64), 0), Some(Obstacle::SmallGain));
}

#[test]
fn without_a_real_gain_an_object_goes_where_stock_would_put_it() {
    let plan = |home| {
        let object = Object { stock_home: Some(home), ..array(4, Divergent, 1.0) };
        forms(
            &choose(&Problem {
                other_demand: arithmetic(1e4),
                ..kernel(Goal::Speed, 10, vec![object])
            }),
            0,
        )
    };
    assert_eq!(plan(IN_A_VECTOR), [(Form::Scalars, 4)]);
    assert_eq!(plan(StockHome::Lds), [lds(0, 4)]);
}

#[test]
fn a_kernel_that_spills_gets_only_what_stock_would_promote() {
    let small = Object { stock_home: Some(IN_A_VECTOR), ..array(2, Uniform, 1.0) };
    let plan = choose(&kernel(Goal::Speed, 600, vec![array(8, Divergent, 1000.0), small]));
    assert_eq!(obstacle(&plan, 0), Some(Obstacle::Spills));
    assert_eq!(forms(&plan, 1), [(Form::Scalars, 2)]);
}

#[test]
fn a_volatile_object_moves_only_to_lds() {
    let problem = |goal| {
        let object = Object { is_volatile: true, is_indivisible: true, ..array(1, Constant, 9.0) };
        kernel(goal, 10, vec![object])
    };
    assert_eq!(forms(&choose(&problem(Goal::NoScratch)), 0), [lds(0, 1)]);
    assert_eq!(forms(&choose(&problem(Goal::Speed)), 0), [lds(0, 1)]);
    let no_lds = without_lds(problem(Goal::NoScratch));
    assert_eq!(obstacle(&choose(&no_lds), 0), Some(Obstacle::Volatile));
}

#[test]
fn constant_and_unread_partitions_need_no_budget() {
    let mut objects = vec![array(500, Divergent, 1.0), array(4, Divergent, 1.0)];
    objects.iter_mut().for_each(|object| object.partitions[0].is_constant = true);
    objects.push(array(500, Divergent, 1.0));
    objects[2].partitions[0].uses.retain(|used| used.pattern.writes);
    let plan = choose(&kernel(Goal::Speed, 600, objects));
    assert_eq!(Vec::from_iter(plan.homes()), [&Home::Table, &Home::Immediates, &Home::Unused]);
}

#[test]
fn a_pin_beats_the_cost_and_the_floor_but_one_that_cannot_hold_is_dropped() {
    let pinned = |slots, pin| Object { pin: Some(pin), ..array(slots, Uniform, 1000.0) };
    let plan = choose(&kernel(Goal::Speed, 10, vec![pinned(32, Pin::Lds)]));
    assert_eq!((forms(&plan, 0), plan.waves.0), (vec![lds(0, 32)], 2));
    let plan = choose(&without_lds(kernel(Goal::Speed, 10, vec![pinned(16, Pin::Lds)])));
    assert_eq!(forms(&plan, 0), [vector(16, 16)]);
}

#[test]
fn limits_on_bytes_and_on_growth_are_named() {
    let problem = without_lds(kernel(Goal::NoScratch, 10, vec![array(40, Divergent, 1.0)]));
    let limited = Problem { register_limit: Bytes(159), ..problem.clone() };
    assert_eq!(obstacle(&choose(&limited), 0), Some(Obstacle::UserLimit));
    assert_eq!(obstacle(&choose(&Problem { growth: 50.0, ..problem }), 0), Some(Obstacle::Growth));
}

#[test]
fn thousands_of_short_lives_do_not_count_as_one() {
    let in_turn = (0..5000).map(|n| living(2 * n, 2 * n + 1, array(16, Uniform, 10.0))).collect();
    let problem = without_lds(kernel(Goal::NoScratch, 10, in_turn));
    let plan = choose(&Problem { pressure: vec![Registers(10); 10_000], ..problem });
    assert!(plan.frees_all());
    assert_eq!((plan.waves, plan.pressure), (Waves(8), Registers(26)));
}

/// Sixty-four selects cost more than scratch that hits L1, and less than scratch that misses.
#[test]
fn speed_takes_no_plan_that_loses_in_either_scenario() {
    let problem = without_lds(kernel(Goal::Speed, 10, vec![array(32, Divergent, 100.0)]));
    let freed = choose(&Problem { goal: Goal::NoScratch, ..problem.clone() });
    assert!(
        freed.ratio.scratch_competes < 1.0 && freed.ratio.scratch_hits > 1.15,
        "{:?}",
        freed.ratio
    );
    assert!(forms(&choose(&problem), 0).is_empty());
}

#[test]
fn no_scratch_gives_up_waves_only_to_free_the_kernel() {
    let plan = |refused| {
        let problem = kernel(Goal::NoScratch, 10, vec![array(160, Uniform, 1000.0)]);
        choose(&Problem { other_scratch: Bytes(refused), ..problem })
    };
    assert!(plan(0).frees_all() && plan(0).waves < Waves(4));
    assert!(!plan(64).frees_all() && plan(64).waves >= Waves(4));
}

#[test]
fn no_scratch_takes_the_fastest_plan_that_frees_the_kernel() {
    let plan = |wait| {
        let mut problem = kernel(Goal::NoScratch, 10, vec![array(32, Divergent, 100.0)]);
        problem.other_demand.latency = [wait; 2];
        forms(&choose(&problem), 0)
    };
    // All of it in LDS leaves two waves, which cannot hide long waits for memory.
    assert_eq!(plan(400.0), [lds(0, 32)]);
    assert_eq!(plan(1e6), [lds(0, 8), (Form::Scalars, 24)]);
}

#[test]
fn only_a_stack_gets_a_branch_around_its_tail() {
    let is_branch = |is_stack_top| {
        let mut stack = array(24, Divergent, 100.0);
        stack.partitions[0]
            .uses
            .iter_mut()
            .for_each(|used| used.pattern = Pattern { drifts: true, is_stack_top, ..used.pattern });
        let problem = kernel(Goal::NoScratch, 10, vec![stack]);
        let plan = choose(&Problem { lds_taken: Bytes(49_152), ..problem });
        assert_eq!(forms(&plan, 0), [lds(0, 16), (Form::Scalars, 8)]);
        matches!(plan.objects[0].partitions[0].lowerings[0], Lowering::Branch(_))
    };
    assert_eq!([true, false].map(is_branch), [true, false]);
}

fn stack(slots: u32) -> Object {
    let mut stack = array(slots, Divergent, 100.0);
    for used in &mut stack.partitions[0].uses {
        used.pattern = Pattern { drifts: true, is_stack_top: true, ..used.pattern };
    }
    stack
}

#[test]
fn stacks_that_fit_nowhere_share_the_lds_for_their_heads() {
    let plan = choose(&kernel(Goal::Speed, 10, vec![stack(128)]));
    assert_eq!(forms(&plan, 0), [lds(0, 16), (Form::Scratch, 112)]);
    assert!(!plan.frees_all());
    let plan = choose(&kernel(Goal::Speed, 10, vec![stack(128), stack(128)]));
    assert_eq!([0, 1].map(|object| forms(&plan, object)[0]), [lds(0, 8), lds(8, 8)]);
}

#[test]
fn only_a_stack_in_one_alloca_gets_a_tail() {
    for object in [array(128, Divergent, 100.0), Object { allows_tails: false, ..stack(128) }] {
        assert_eq!(forms(&choose(&kernel(Goal::Speed, 10, vec![object])), 0), []);
    }
}

#[test]
fn the_agpr_file_of_gfx908_is_left_to_a_trial() {
    let on = |processor| Problem {
        target: target(processor, 1024),
        ..without_lds(kernel(Goal::NoScratch, 10, vec![array(70, Divergent, 1.0)]))
    };
    let best = &choices(&on("gfx908")).contenders[0];
    assert_eq!((forms(best, 0), best.outlook), (vec![(Form::Scalars, 70)], Outlook::Possible));
    assert!(!choose(&on("gfx908")).frees_all());
    assert!(!choices(&on("gfx906")).contenders.iter().any(Plan::frees_all));
}

#[test]
fn a_head_in_registers_is_left_to_a_trial() {
    let problem = without_lds(kernel(Goal::Speed, 10, vec![stack(128)]));
    let best = &choices(&problem).contenders[0];
    assert_eq!((forms(best, 0)[0].0, best.outlook), (Form::Scalars, Outlook::Possible));
}

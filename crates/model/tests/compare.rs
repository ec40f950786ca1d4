//! The rule for accepting a change, as tables.

use wavelift_model::timing::Cycles;
use wavelift_model::{Bytes, Goal, Outcome, Regression::*, Rule, Verdict::*, Waves, compare};

fn rule(goal: Goal) -> Rule {
    let wave_slots = Waves(8);
    Rule {
        goal,
        wave_slots,
        tolerance: 0.01,
        least_gain: 0.02,
        keeps_waves: false,
        is_partial: false,
    }
}

fn code(scratch: u32, occupancy: f64, time: f64) -> Outcome {
    let cycles = Cycles { scratch_hits: time, scratch_competes: time };
    Outcome { scratch: Bytes(scratch), occupancy, cycles, ..Outcome::default() }
}

fn if_hits(outcome: Outcome, scratch_hits: f64) -> Outcome {
    Outcome { cycles: Cycles { scratch_hits, ..outcome.cycles }, ..outcome }
}

fn spilling(outcome: Outcome) -> Outcome {
    Outcome { vgpr_spills: 9, ..outcome }
}

fn growing(outcome: Outcome) -> Outcome {
    Outcome { dynamic_stack: true, ..outcome }
}

fn with_packet(outcome: Outcome) -> Outcome {
    Outcome { reads_packet: true, ..outcome }
}

#[test]
fn verdicts() {
    let [speed, free] = Goal::ALL.map(rule);
    let waits = Rule { keeps_waves: true, ..speed };
    let callee = Rule { is_partial: true, ..free };
    let (stock, clean) = (code(64, 8.0, 100.0), code(0, 8.0, 100.0));
    let table = [
        ("within the noise", speed, stock, code(32, 7.0, 99.0), Unchanged, vec![]),
        ("faster", speed, stock, code(32, 4.0, 97.0), Helped, vec![]),
        ("freed at no loss", speed, stock, clean, Helped, vec![]),
        ("freed at a loss", speed, stock, code(0, 8.0, 102.0), Hurt, vec![Time]),
        ("few waves, small gain", speed, stock, code(0, 3.0, 95.0), Hurt, vec![OccupancyFloor]),
        ("few waves, large gain", speed, stock, code(0, 2.0, 89.0), Helped, vec![]),
        ("few waves, no spills", speed, spilling(stock), code(0, 2.0, 100.0), Helped, vec![]),
        ("under a quarter", speed, stock, code(0, 1.0, 10.0), Hurt, vec![OccupancyFloor]),
        ("as few as before", speed, code(64, 1.0, 100.0), code(0, 1.0, 99.0), Helped, vec![]),
        ("groups that wait", waits, stock, code(0, 7.0, 10.0), Hurt, vec![OccupancyFloor]),
        ("risk within the gain", speed, stock, if_hits(code(0, 8.0, 70.0), 109.0), Helped, vec![]),
        ("risk past the gain", speed, stock, if_hits(code(0, 8.0, 85.0), 109.0), Hurt, vec![Time]),
        ("risk past the limit", speed, stock, if_hits(code(0, 8.0, 9.0), 111.0), Hurt, vec![Time]),
        ("new spills", speed, stock, spilling(code(8, 8.0, 50.0)), Hurt, vec![VgprSpills]),
        ("more scratch", speed, stock, code(68, 8.0, 50.0), Hurt, vec![MoreScratch]),
        ("new scratch", free, clean, code(4, 8.0, 50.0), Hurt, vec![NewScratch]),
        ("a new dynamic stack", speed, clean, growing(clean), Hurt, vec![NewScratch]),
        ("a dynamic stack stays", speed, growing(stock), growing(clean), Unchanged, vec![]),
        ("a dynamic stack goes", speed, growing(clean), clean, Helped, vec![]),
        ("the packet is spared", speed, with_packet(clean), clean, Helped, vec![]),
        ("both read the packet", speed, with_packet(clean), with_packet(clean), Unchanged, vec![]),
        ("any price for none", free, stock, code(0, 1.0, 300.0), FreedButSlower, vec![]),
        ("no price for less", free, stock, code(8, 8.0, 300.0), Hurt, vec![Time]),
        ("a callee does its part", callee, stock, code(8, 8.0, 300.0), FreedButSlower, vec![]),
    ];
    for (what, rule, stock, ours, verdict, regressions) in table {
        let found = compare(&rule, &[(stock, ours)]);
        assert_eq!((found.verdict, found.regressions), (verdict, regressions), "{what}");
    }
}

#[test]
fn one_gain_is_enough_and_one_loss_too_many() {
    let stock = code(64, 8.0, 100.0);
    let at_sizes = |times: [f64; 2]| {
        compare(&rule(Goal::Speed), &times.map(|time| (stock, code(32, 8.0, time)))).verdict
    };
    assert_eq!(at_sizes([20.0, 100.0]), Helped);
    assert_eq!(at_sizes([20.0, 102.0]), Hurt);
}

#[test]
fn preferences() {
    let [speed, free] = Goal::ALL.map(rule);
    let table = [
        ("the faster", speed, code(32, 8.0, 50.0), code(0, 8.0, 60.0)),
        ("no scratch in a tie", speed, code(0, 8.0, 50.5), code(32, 8.0, 50.0)),
        ("no change to a loss", speed, code(64, 8.0, 100.0), code(0, 1.0, 10.0)),
        ("no scratch to speed", free, code(0, 1.0, 300.0), code(32, 8.0, 50.0)),
        ("the fastest without scratch", free, code(0, 4.0, 120.0), code(0, 1.0, 300.0)),
    ];
    for (what, rule, better, worse) in table {
        let [better, worse] =
            [better, worse].map(|it| compare(&rule, &[(code(64, 8.0, 100.0), it)]));
        assert!(rule.prefers(&better, &worse) && !rule.prefers(&worse, &better), "{what}");
    }
}

#[test]
fn less_work_in_a_loop_that_was_cut_short_is_no_gain() {
    let run = |time, reads, is_cut_short| Outcome { reads, is_cut_short, ..code(64, 8.0, time) };
    let verdict = |stock, ours| compare(&rule(Goal::Speed), &[(stock, ours)]).verdict;
    assert_eq!(verdict(run(1000.0, 500.0, true), run(20.0, 5.0, false)), Hurt);
    assert_eq!(verdict(run(1000.0, 500.0, true), run(5.0, 5.0, true)), Helped);
    assert_eq!(verdict(run(1000.0, 500.0, false), run(20.0, 5.0, false)), Helped);
}

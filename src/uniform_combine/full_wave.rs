//! Gives a run of permutes a second form, for a wave in which all lanes are active.
//!
//! There no source lane gives 0, so the folds need no masks. One scalar branch then serves the whole run,
//! and any other wave runs the permutes as they were.

use super::fold::{Fold, Lane, is_pure, may_change_active_lanes};
use super::permute;
use crate::llvm::{Builder, DeadInstructions, IntPredicate, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The branch costs about as much as the masks of this many.
const SHORTEST_RUN: usize = 4;

/// On the permutes of the other waves, which are not to be folded.
pub const KEPT: &str = "wavelift.kept";

/// Permutes of one block, and the arithmetic on their results between them, in order.
type Run<'ir> = Vec<Value<'ir>>;

type Folds<'ir> = FxHashMap<Value<'ir>, Fold<'ir>>;

/// Builds the two forms of each run, and gives the folds that are in none.
pub fn build<'ir>(
    builder: &Builder<'ir>,
    folds: &[(Value<'ir>, Fold<'ir>)],
    dead: &mut DeadInstructions,
) -> Vec<(Value<'ir>, Fold<'ir>)> {
    let is_permute = |it: &(Value, Fold)| matches!(it.1, Fold::Permute { .. });
    let permutes: Folds = folds.iter().copied().filter(is_permute).collect();
    let (mut seen, mut runs) = (FxHashSet::default(), Vec::new());
    for &(first, _) in folds.iter().filter(|it| is_permute(it)) {
        if !seen.contains(&first) {
            let run = run_from(first, &permutes);
            seen.extend(run.iter().copied());
            let is_long = run.iter().filter(|it| permutes.contains_key(it)).count() >= SHORTEST_RUN;
            runs.extend(is_long.then_some(run));
        }
    }
    runs.iter().for_each(|run| in_two_forms(builder, run, &permutes, dead));
    let done: FxHashSet<&Value> = runs.iter().flatten().collect();
    folds.iter().copied().filter(|it| !done.contains(&it.0)).collect()
}

fn lane_of<'ir>(fold: &Fold<'ir>) -> Option<Value<'ir>> {
    match *fold {
        Fold::Permute { lane: Lane::Shifted { user, operand, .. }, .. } => {
            Some(user.operand(operand))
        }
        _ => None,
    }
}

/// It moves to the place of its last permute, so it ends where anything else needs a result.
fn run_from<'ir>(first: Value<'ir>, permutes: &Folds<'ir>) -> Run<'ir> {
    let (mut run, mut members, mut length) = (Vec::new(), FxHashSet::default(), 0);
    for instruction in std::iter::successors(Some(first), |it| it.next_instruction()) {
        let depends = instruction.operands().any(|it| members.contains(&it));
        match permutes.get(&instruction) {
            Some(fold) if lane_of(fold).is_some_and(|it| members.contains(&it)) => break,
            Some(_) => length = run.len() + 1,
            None if may_change_active_lanes(instruction) || depends && !is_pure(instruction) => {
                break;
            }
            None if !depends => continue,
            None => {}
        }
        run.push(instruction);
        members.insert(instruction);
    }
    run.truncate(length);
    run
}

fn in_two_forms<'ir>(
    builder: &Builder<'ir>,
    run: &Run<'ir>,
    permutes: &Folds<'ir>,
    dead: &mut DeadInstructions,
) {
    let Fold::Permute { wave_size, .. } = permutes[&run[0]] else { unreachable!("a permute") };
    let members: FxHashSet<Value> = run.iter().copied().collect();
    // A fold reads its lane from further back than its own operand.
    let lanes: FxHashSet<Value> = permutes.values().filter_map(lane_of).collect();
    let is_needed =
        |it: &Value| lanes.contains(it) || it.users().any(|user| !members.contains(&user));
    let results: Vec<Value> = run.iter().copied().filter(is_needed).collect();
    let all = builder.module.structure(&results.iter().map(|it| it.ty()).collect::<Vec<_>>());
    let form = |is_full: bool| {
        let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
        for &old in run {
            let operand = |at: u32| copies.get(&old.operand(at)).copied();
            let new = match permutes.get(&old) {
                Some(&Fold::Permute { lane, reads, .. }) if is_full => {
                    let value = operand(1).unwrap_or(old.operand(1));
                    let from = reads.then(|| permute::source_lane(builder, lane, wave_size));
                    from.map_or(value, |from| permute::read(builder, value, from))
                }
                fold => {
                    let changed =
                        (0..old.operand_count()).filter_map(|at| Some((at, operand(at)?)));
                    let new = builder.repeat(old, &changed.collect::<Vec<_>>());
                    fold.inspect(|_| builder.tag(new, KEPT));
                    new
                }
            };
            copies.insert(old, new);
        }
        let put = |into, (field, old)| builder.insert_field(into, copies[old], field);
        Some((0..).zip(&results).fold(all.poison(), put))
    };
    builder.before(run[run.len() - 1]);
    let active = permute::active_lanes(builder, wave_size);
    let is_full = builder.compare(IntPredicate::EQ, active, active.ty().constant(-1));
    let arms = [("full", &(|| form(true)) as _), ("partial", &(|| form(false)) as _)];
    let joined = builder.mostly(is_full, arms).expect("two values");
    (0..)
        .zip(&results)
        .for_each(|(field, &old)| dead.replace(old, builder.extract_field(joined, field)));
    run.iter().for_each(|&old| dead.erase(old));
}

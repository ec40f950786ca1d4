//! Finds the pieces that hold the addresses of other objects.
//!
//! Once such a piece is scalars, the stored pointer is an ordinary value, and the next round of
//! analysis can follow it.

use super::analyse::{Refused, Survey};
use super::limits;
use super::model::Part;
use super::plan::{self, Plan, Problem};
use super::refusal::Reason;
use crate::annotation::Pin;
use crate::llvm::Value;
use rustc_hash::FxHashMap;

/// A plan that promotes only such pieces. `None` if that would free no object.
pub fn plan(survey: &Survey, problem: &Problem) -> Option<Plan> {
    let mut stores: FxHashMap<Value, (usize, &[Part])> = FxHashMap::default();
    for (number, object) in survey.objects.iter().enumerate() {
        let writes = object.accesses.iter().filter(|access| access.writes);
        stores.extend(writes.map(|access| (access.instruction, (number, &access.parts[..]))));
    }
    let holder = |store: Value| {
        let &(number, [part]) = stores.get(&store)? else { return None };
        let (object, piece) =
            (&problem.objects[number], &survey.objects[number].pieces[part.piece]);
        let is_small = piece.slots * piece.slot_bytes / 4 <= limits::SMALL_PIECE_REGISTERS;
        let may_move =
            object.allows_registers && !object.is_indivisible && object.pin != Some(Pin::Lds);
        (may_move && is_small && piece.pointer.is_some()).then_some((number, part.piece))
    };

    let holders_of = |refused: &Refused| {
        (refused.refusals.iter())
            .map(|refusal| holder(refusal.at).filter(|_| refusal.reason == Reason::AddressStored))
            .collect::<Option<Vec<(usize, usize)>>>()
    };
    plan::as_scalars(problem, survey.refused.iter().filter_map(holders_of))
}

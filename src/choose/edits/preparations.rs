//! Proposes the preparations that change more than an object's own uses: variants of callees,
//! inlining, branches between fields, guards and packing. The edit of homes applies them, as a
//! plan depends on them.

use super::bound;
use crate::choose::plans::{self, Staged};
use crate::choose::recipe::Recipe;
use crate::choose::trials::Trials;
use crate::promote::prepare::{self, Preparations};
use anyhow::Result;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    if !plans::has_objects(trials) {
        return Ok(Vec::new());
    }
    let splits_fields = prepare::may_split_fields(trials.context)?;
    let makes_variants = prepare::calls::may_apply(trials.context) && trials.may_remove_calls();
    let calls_stay = Preparations { splits_fields, makes_variants, ..Preparations::PLAIN };
    let all = Preparations { inlines: makes_variants, ..calls_stay };
    let mut sets = vec![Preparations::PLAIN, calls_stay, all];
    sets.dedup();
    // An object that points into itself shows its accesses only once that pointer is followed.
    let is_hidden = prepare::holds_an_address(trials.context);
    sets.extend(match is_hidden {
        true => Staged::new(trials, &Recipe::STOCK)?
            .map_or(Ok(Vec::new()), |it| prepare::reshapings(&it.copy))?,
        false => prepare::reshapings(trials.context)?,
    });
    let bound = bound::on_offer(trials);
    let mut recipes = Vec::new();
    for &preparations in &sets[1..] {
        for bound in [None].into_iter().chain(bound.map(Some)) {
            let base = Recipe { preparations, bound, ..Recipe::STOCK };
            recipes.extend(plans::with_homes(trials, &base)?.into_iter().flatten());
        }
    }
    Ok(recipes)
}

//! Finds the arrays whose elements only ever take a few small values, and packs them into bits.

use super::listener::Listener;
use crate::llvm::{Change, PassContext};
use crate::promote::analysis;
use crate::promote::object::{Access, Extent, Object};
use crate::promote::rewrite::bits::{self, Packing};
use anyhow::Result;

const WIDTHS: [u32; 3] = [1, 2, 4];

/// A clear becomes a store for each of so many packed words, at most.
const MOST_WORDS: u32 = 128;

pub fn run(context: &mut PassContext, listener: &dyn Listener) -> Result<Change> {
    let objects = analysis::survey(context)?.objects;
    let packed: Vec<_> =
        objects.iter().filter_map(|it| Some((it, packing(context, it)?))).collect();
    packed.iter().for_each(|(it, how)| listener.packed(context, it.members[0].alloca, how.bits));
    Ok(bits::build(context.function(), &packed).finish(context))
}

/// `None` unless each access is to one whole element, or clears a fixed run of them.
pub fn packing(context: &PassContext, object: &Object) -> Option<Packing> {
    let ([member], None) = (&object.members[..], object.pin) else { return None };
    let is_indexed = |access: &&Access| access.starts.is_some_and(|starts| starts.count > 1);
    let Extent::Typed(element) = object.accesses.iter().find(is_indexed)?.extent else {
        return None;
    };
    let bytes = element.integer_bits().filter(|bits| [8, 16, 32].contains(bits))? / 8;
    let mut stored = Vec::new();
    for access in &object.accesses {
        let (starts, length) = (access.starts?, access.extent.bytes(context.module()));
        let is_whole = [starts.first, starts.step.into(), length.into()]
            .iter()
            .all(|n| n % i64::from(bytes) == 0);
        let is_inside =
            starts.first >= 0 && starts.last() + i64::from(length) <= member.bytes.end.into();
        let is_element =
            access.extent == Extent::Typed(element) && access.instruction.is_simple_access();
        (is_whole && is_inside && (is_element || access.is_fixed_clear())).then_some(())?;
        stored.extend((is_element && access.writes).then(|| access.instruction.operand(0)));
    }
    let fits = |&bits: &u32| stored.iter().all(|&value| context.is_below_power_of_two(value, bits));
    let packing = Packing { element_bytes: bytes, bits: WIDTHS.into_iter().find(fits)? };
    let is_fit =
        !stored.is_empty() && !object.tests_alignment && !object.has_pointers_from_integers();
    (is_fit && packing.words(member.bytes.end) <= MOST_WORDS).then_some(packing)
}

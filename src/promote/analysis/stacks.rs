//! Tells the top of a stack from other addresses. Only the estimates of time rest on this.

use super::nodes::Nodes;
use crate::llvm::{Opcode, Value};
use crate::promote::object::{NodeId, Origin, Source};
use rustc_hash::FxHashSet;
use wavelift_plan::StridedInterval;

/// The most values that one address is traced through.
const MOST_VALUES: usize = 48;

/// A stack starts in its first slots, after a root or a sentinel at most.
const LOWEST_PLACES: i64 = 4;

/// Whether an address is made of constants alone, by sums and choices, and through the object's fields.
pub fn only_counts<'ir>(web: &Nodes<'ir>, address: Value<'ir>) -> bool {
    let (mut pending, mut seen) = (vec![address], FxHashSet::default());
    while let Some(value) = pending.pop() {
        use Opcode::*;
        match value.opcode() {
            _ if value.is_constant() || value.ty().integer_bits() == Some(1) => {}
            _ if !seen.insert(value) => {}
            _ if seen.len() > MOST_VALUES => return false,
            Alloca => {}
            Gep | Add | Sub | Phi | Select | Freeze | Trunc | ZExt | SExt | AddrSpaceCast => {
                pending.extend(value.operands());
            }
            Load => match web.likely_values(value) {
                Some(values) => pending.extend(values),
                None => return false,
            },
            _ if is_clamp(value) => pending.push(value.operand(0)),
            _ => return false,
        }
    }
    true
}

/// Whether it leaves a small number as it is.
fn is_clamp(value: Value) -> bool {
    let is_wrap = || value.operand(1).as_signed().is_some_and(|mask| mask >= 1 << 16);
    value.opcode() == Opcode::And && is_wrap()
        || value.intrinsic() == Some("umin") && value.operand(1).is_constant()
}

/// Whether such an address is near the first of `all` its offsets on the first trip of its loops.
pub fn starts_low(web: &Nodes, node: NodeId, all: StridedInterval) -> bool {
    let first = FirstTrip { web, open: Vec::new(), steps: 0 }.offset(node);
    first.is_some_and(|first| first < all.first + LOWEST_PLACES * i64::from(all.step))
}

/// Evaluates with the first arm of each phi and select that does not lead back to it.
struct FirstTrip<'a, 'ir> {
    web: &'a Nodes<'ir>,
    /// The values that are being evaluated.
    open: Vec<Value<'ir>>,
    steps: usize,
}

impl<'ir> FirstTrip<'_, 'ir> {
    fn within(
        &mut self,
        value: Value<'ir>,
        evaluate: impl FnOnce(&mut Self) -> Option<i64>,
    ) -> Option<i64> {
        self.steps += 1;
        if self.open.contains(&value) || self.steps > MOST_VALUES * MOST_VALUES {
            return None;
        }
        self.open.push(value);
        let result = evaluate(self);
        self.open.pop();
        result
    }

    fn offset(&mut self, node: NodeId) -> Option<i64> {
        let node = &self.web.nodes[node];
        self.within(node.pointer, |trip| match &node.origin {
            Origin::Member(_) => Some(node.facts.within.0.into()),
            Origin::Step(step) => {
                let base = trip.offset(step.base)?.checked_add(step.constant)?;
                step.terms.iter().try_fold(base, |sum, term| {
                    sum.checked_add(trip.number(term.index)?.checked_mul(term.scale)?)
                })
            }
            &Origin::Alias(source) | &Origin::Freeze(source) => trip.offset(source),
            Origin::Merge(sources) => sources.iter().find_map(|source| match *source {
                Source::Node(source) => trip.offset(source),
                _ => None,
            }),
            Origin::Integer => None,
        })
    }

    fn number(&mut self, value: Value<'ir>) -> Option<i64> {
        if value.ty().integer_bits() == Some(1) {
            return Some(0);
        }
        self.within(value, |trip| {
            let mut operand = |n| trip.number(value.operand(n));
            match value.opcode() {
                _ if value.is_constant() => value.as_signed(),
                Opcode::Add => operand(0)?.checked_add(operand(1)?),
                Opcode::Sub => operand(0)?.checked_sub(operand(1)?),
                Opcode::Phi => (0..value.operand_count()).find_map(operand),
                Opcode::Select => (1..3).find_map(operand),
                // A narrow counter of 200 reads as -56.
                Opcode::ZExt => operand(0).filter(|&number| number >= 0),
                Opcode::Freeze | Opcode::Trunc | Opcode::SExt => operand(0),
                _ if is_clamp(value) => operand(0),
                // A field that no store starts was cleared with the whole object.
                Opcode::Load => {
                    trip.web.likely_values(value)?.iter().find_map(|it| it.as_signed()).or(Some(0))
                }
                _ => None,
            }
        })
    }
}

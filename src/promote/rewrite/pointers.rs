//! Computes the offsets of an object's pointers, next to the pointers themselves.

use super::linear::{Linear, Whole};
use crate::llvm::{Builder, Opcode, Value};
use crate::promote::object::offsets::BASE_ADDRESS;
use crate::promote::object::{NodeId, Object, Origin, Source, Step, Term};
use num_integer::gcd;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Larger constants in an index are left there, to keep the sums small.
const PEELED_CONSTANTS: std::ops::RangeInclusive<i64> = -0xffff..=0xffff;

/// Why an offset is wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    /// The pointer is not null, or the access would be undefined. That keeps the stride.
    Access,
    /// Each null is an offset of its own.
    Observation,
}

type Key = (NodeId, Purpose);

pub struct Pointers<'a> {
    object: &'a Object<'a>,
    offsets: FxHashMap<Key, Linear<'a>>,
}

impl<'a> Pointers<'a> {
    pub fn build(builder: &Builder<'a>, object: &'a Object<'a>, wanted: Vec<Key>) -> Self {
        let mut pointers = Pointers { object, offsets: FxHashMap::default() };
        let mut needed = BTreeSet::new();
        let mut pending = wanted;
        while let Some((node, purpose)) = pending.pop() {
            let key = pointers.key(node, purpose);
            if pointers.form(key).0 != 0 && needed.insert(key) {
                pending.extend(object.nodes[node].origin.sources().into_iter().map(|s| (s, key.1)));
            }
        }
        let mut phis = Vec::new();
        for key in needed {
            let offset = pointers.compute(builder, key, &mut phis);
            pointers.offsets.insert(key, offset);
        }
        for (key, phi) in phis {
            pointers.complete(builder, key, phi);
        }
        pointers
    }

    pub fn offset(&self, node: NodeId, purpose: Purpose) -> Linear<'a> {
        let key = self.key(node, purpose);
        match self.form(key) {
            (0, constant) => Linear::constant(constant),
            _ => self.offsets[&key],
        }
    }

    /// `None` for undef and poison.
    pub fn offset_of(&self, source: Source, purpose: Purpose) -> Option<Linear<'a>> {
        match (source, purpose) {
            (Source::Node(node), _) => Some(self.offset(node, purpose)),
            (Source::Null { address }, Purpose::Observation) => {
                Some(Linear::constant(address - BASE_ADDRESS))
            }
            _ => None,
        }
    }

    fn key(&self, node: NodeId, purpose: Purpose) -> Key {
        (node, if self.object.nodes[node].facts.may_be_null { purpose } else { Purpose::Access })
    }

    /// A stride and a remainder that all the node's offsets have.
    fn form(&self, (node, purpose): Key) -> (i64, i64) {
        let offsets = self.object.nodes[node].facts.offsets;
        if purpose == Purpose::Access { (offsets.stride, offsets.remainder) } else { (1, 0) }
    }

    /// A source's offset, in strides from the remainder of `key`.
    fn quotient(&self, builder: &Builder<'a>, key: Key, source: Source) -> Value<'a> {
        let (stride, remainder) = self.form(key);
        match self.offset_of(source, key.1) {
            Some(offset) => offset.shifted(-remainder).over(stride).value(builder),
            None => builder.module.int(32).undef(),
        }
    }

    fn compute(
        &self,
        builder: &Builder<'a>,
        key: Key,
        phis: &mut Vec<(Key, Value<'a>)>,
    ) -> Linear<'a> {
        let node = &self.object.nodes[key.0];
        let (stride, remainder) = self.form(key);
        builder.before(node.pointer);
        let quotient = match &node.origin {
            Origin::Member(_) => unreachable!("an alloca's offset is a constant"),
            Origin::Alias(base) => return self.offset(*base, key.1),
            Origin::Integer => {
                let address = builder.resize(node.pointer.operand(0), 32, false);
                return Linear::of(address).shifted(-BASE_ADDRESS);
            }
            Origin::Step(step) => {
                return moved(builder, self.offset(step.base, key.1), step, stride);
            }
            Origin::Freeze(base) => {
                builder.freeze(self.quotient(builder, key, Source::Node(*base)))
            }
            Origin::Merge(arms) if node.pointer.opcode() == Opcode::Select => {
                let [then, otherwise] = [0, 1].map(|arm| self.quotient(builder, key, arms[arm]));
                builder.select(node.pointer.operand(0), then, otherwise)
            }
            Origin::Merge(_) => {
                let phi = builder.phi(builder.module.int(32));
                phis.push((key, phi));
                phi
            }
        };
        Linear::new(quotient, stride, remainder)
    }

    fn complete(&self, builder: &Builder, key: Key, phi: Value) {
        let node = &self.object.nodes[key.0];
        let Origin::Merge(sources) = &node.origin else { unreachable!("a phi merges") };
        // Several edges from one block must bring the same value.
        let mut values = FxHashMap::default();
        for (&source, from) in sources.iter().zip(node.pointer.incoming_blocks()) {
            let value = *values.entry(from).or_insert_with(|| {
                builder.before(from.terminator());
                self.quotient(builder, key, source)
            });
            phi.add_incoming(value, from);
        }
    }
}

fn moved<'ir>(
    builder: &Builder<'ir>,
    base: Linear<'ir>,
    step: &Step<'ir>,
    stride: i64,
) -> Linear<'ir> {
    let terms = step.terms.iter().map(|term| scaled(builder, term, stride));
    terms.fold(base.shifted(step.constant), |sum, term| sum.plus(builder, term))
}

/// `scale × index`, with a stride that is a multiple of `stride`.
fn scaled<'ir>(builder: &Builder<'ir>, term: &Term<'ir>, stride: i64) -> Linear<'ir> {
    // The analysis counted the index's known low bits into the stride, so shift out enough of them.
    let shift = (stride / gcd(stride, term.scale)).ilog2();
    let low_bits = (term.low_bits.1 & ((1 << shift) - 1)) as i64;
    let (variable, addend) = peeled(term.index);
    let value = builder.resize(variable, 32, true);
    if shift == 0 {
        return Linear::new(value, term.scale, term.scale * addend);
    }
    let index = builder.resize(builder.ashr(term.index, shift), 32, true);
    let whole = Whole { value, addend: addend - low_bits, shift };
    Linear::new(index, term.scale << shift, term.scale * low_bits).taken_from(whole)
}

/// An index as a value plus a constant.
fn peeled(index: Value) -> (Value, i64) {
    // Extending a narrower sum is not the sum of the extensions.
    let is_sum = index.opcode() == Opcode::Add && index.ty().integer_bits() >= Some(32);
    let addend = is_sum.then(|| index.operand(1).as_signed()).flatten();
    addend.filter(|c| PEELED_CONSTANTS.contains(c)).map_or((index, 0), |c| (index.operand(0), c))
}

//! Turns a web's pointers into nodes, and solves for the offsets that each can have.

use super::order::Order;
use super::web::Web;
use crate::llvm::{IntPredicate, Opcode, PassContext, Value, space};
use crate::promote::object::offsets::{Offsets, UNBOUNDED};
use crate::promote::object::{
    Argument, Facts, Member, Node, NodeId, Observer, Origin, Reason, Refusal, Source, Step, Term,
    limits,
};
use index_vec::{IndexSlice, IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// More known bits than this would split an array into columns that nobody wrote.
const LOW_INDEX_BITS: u32 = 6;

/// How many GEPs back from an access the bounds of the indices are asked again.
const REFINED_STEPS: usize = 4;

pub struct Nodes<'ir> {
    pub members: Vec<Member<'ir>>,
    pub nodes: IndexVec<NodeId, Node<'ir>>,
    /// The least alignment of a member.
    pub alignment: u32,
    ids: FxHashMap<Value<'ir>, NodeId>,
    /// What is stored at each constant offset, in program order.
    stored: FxHashMap<i64, Vec<Value<'ir>>>,
}

impl<'ir> Nodes<'ir> {
    pub fn solve(
        context: &'ir PassContext,
        order: &Order<'ir>,
        Web { pointers, held, accesses, .. }: &Web<'ir>,
    ) -> Result<Nodes<'ir>, Refusal<'ir>> {
        let ids = pointers.iter().copied().zip((0..).map(NodeId::new)).collect();
        let (members, nodes, stored) = Default::default();
        let mut web = Nodes { members, nodes, alignment: u32::MAX, ids, stored };
        let origins: IndexVec<NodeId, Origin> = (pointers.iter())
            .map(|&pointer| match held.get(&pointer) {
                Some(values) => {
                    Ok(Origin::Merge(values.iter().map(|&it| web.source(it)).collect()))
                }
                None => web.origin(context, order, pointer),
            })
            .collect::<Result<_, _>>()?;
        let facts = web.settle(context, pointers, &origins)?;
        let solved = pointers.iter().zip(origins).zip(facts);
        web.nodes =
            solved.map(|((&pointer, origin), facts)| Node { pointer, origin, facts }).collect();
        for &(store, _) in accesses.iter().filter(|(it, _)| it.opcode() == Opcode::Store) {
            if let Some(offset) = web.constant_offset(store.operand(1)) {
                web.stored.entry(offset).or_default().push(store.operand(0));
            }
        }
        Ok(web)
    }

    fn constant_offset(&self, pointer: Value) -> Option<i64> {
        let offsets = self.nodes[*self.ids.get(&pointer)?].facts.offsets;
        (offsets.stride == 0).then_some(offsets.remainder)
    }

    /// What a load of one of the object's fields is likely to give. Indexed stores are left out.
    pub fn likely_values(&self, load: Value) -> Option<&[Value<'ir>]> {
        self.stored.get(&self.constant_offset(load.operand(0))?).map(Vec::as_slice)
    }

    pub fn id(&self, pointer: Value) -> NodeId {
        self.ids[&pointer]
    }

    /// The start and the end of the bytes that an access stays in: its member array, if that was
    /// noted, or else its allocas.
    pub fn bytes_for(&self, node: NodeId, access: Value, bytes: u32) -> (u32, u32) {
        let (start, end) = self.nodes[node].facts.within;
        let member = self.members.iter().find(|it| it.bytes == (start..end));
        let mut ranges = member.into_iter().flat_map(|it| it.alloca.group_ranges());
        let noted = ranges.find(|(group, _)| access.access_groups().contains(group));
        // What was noted may be only one piece of what LLVM has kept as one access.
        let slack = bytes.saturating_sub(1);
        let widened = |it: Range<u32>| {
            (
                start + it.start.saturating_sub(slack),
                end.min(start.saturating_add(it.end).saturating_add(slack)),
            )
        };
        noted.map_or((start, end), |(_, range)| widened(range))
    }

    /// The first merge that may give a pointer of unknown origin.
    pub fn meeting_a_foreigner(&self) -> Option<Value<'ir>> {
        let meets =
            |it: &&Node| matches!(&it.origin, Origin::Merge(all) if all.contains(&Source::Foreign));
        self.nodes.iter().find(meets).map(|node| node.pointer)
    }

    fn source(&self, value: Value<'ir>) -> Source {
        match self.ids.get(&value) {
            Some(&node) => Source::Node(node),
            None if value.is_undef() => Source::Undefined,
            None => null_address(value).map_or(Source::Foreign, |address| Source::Null { address }),
        }
    }

    fn origin(
        &mut self,
        context: &'ir PassContext,
        order: &Order<'ir>,
        pointer: Value<'ir>,
    ) -> Result<Origin<'ir>, Refusal<'ir>> {
        Ok(match pointer.opcode() {
            Opcode::Alloca => self.add_member(pointer)?,
            Opcode::Gep => Origin::Step(self.step(context, pointer)?),
            Opcode::IntToPtr => Origin::Integer,
            Opcode::Freeze => Origin::Freeze(self.id(pointer.operand(0))),
            Opcode::Select => Origin::Merge(vec![
                self.source(pointer.operand(1)),
                self.source(pointer.operand(2)),
            ]),
            Opcode::Phi => {
                let sources = pointer.operands().zip(pointer.incoming_blocks()).map(
                    |(value, from)| match self.source(value) {
                        Source::Foreign if order.span(from).is_none() => Source::Undefined,
                        source => source,
                    },
                );
                Origin::Merge(sources.collect())
            }
            _ => Origin::Alias(self.id(pointer.operand(0))),
        })
    }

    fn add_member(&mut self, alloca: Value<'ir>) -> Result<Origin<'ir>, Refusal<'ir>> {
        let size = alloca.static_alloca_size().ok_or(Reason::Dynamic.at(alloca))?;
        let end = self.members.last().map_or(0, |member| member.bytes.end);
        let start = end.next_multiple_of(alloca.alignment().max(4));
        if size.saturating_add(start.into()) > limits::OBJECT_BYTES.into() {
            return Err(Reason::TooLarge.at(alloca));
        }
        self.alignment = self.alignment.min(alloca.alignment());
        self.members.push(Member { alloca, bytes: start..start + size as u32 });
        Ok(Origin::Member(self.members.len() - 1))
    }

    fn step(&self, context: &'ir PassContext, gep: Value<'ir>) -> Result<Step<'ir>, Refusal<'ir>> {
        let offset = gep.gep_offset().ok_or(Reason::OpaqueType.at(gep))?;
        let is_tame = i32::try_from(offset.constant).is_ok()
            && offset.terms.iter().all(|(_, scale)| (0..=limits::INDEX_SCALE).contains(scale));
        if !is_tame {
            return Err(Reason::UnsupportedUse.at(gep));
        }
        let terms =
            offset.terms.into_iter().filter(|&(_, scale)| scale != 0).map(|(index, scale)| Term {
                index,
                scale,
                low_bits: context.low_bits(index, LOW_INDEX_BITS),
            });
        Ok(Step {
            base: self.id(gep.operand(0)),
            constant: offset.constant,
            terms: terms.collect(),
            is_flat: gep.ty().pointer_space() == Some(space::FLAT),
            in_bounds: offset.in_bounds,
            ascends: offset.in_bounds && offset.no_unsigned_wrap,
        })
    }

    /// Sweeps over the nodes until no fact changes. A merge that keeps growing is widened.
    fn settle(
        &self,
        context: &'ir PassContext,
        pointers: &[Value<'ir>],
        origins: &IndexSlice<NodeId, [Origin<'ir>]>,
    ) -> Result<Vec<Facts>, Refusal<'ir>> {
        let distances: IndexVec<NodeId, Option<Offsets>> = (origins.iter().zip(pointers))
            .map(|(origin, &gep)| match origin {
                Origin::Step(step) => Some(distance(context, step, gep)),
                _ => None,
            })
            .collect();
        let mut facts: IndexVec<NodeId, Option<Facts>> = index_vec![None; origins.len()];
        for _ in 0..limits::OFFSET_SWEEPS {
            let mut changed = false;
            for (id, origin) in origins.iter_enumerated() {
                let new = match origin {
                    Origin::Member(member) => Some(start_of(&self.members[*member])),
                    Origin::Integer => Some(anywhere_in(&self.members)),
                    Origin::Alias(base) | Origin::Freeze(base) => facts[*base],
                    Origin::Step(step) => {
                        facts[step.base].zip(distances[id]).map(|(base, by)| moved(base, step, by))
                    }
                    // No access can go through it, so any offset will do.
                    Origin::Merge(_) if origin.sources().is_empty() => {
                        Some(Facts { may_be_null: true, ..start_of(&self.members[0]) })
                    }
                    Origin::Merge(sources) => {
                        let closes_cycle = sources.iter().any(|source| source.node() >= Some(id));
                        merged(facts[id], sources, &facts, closes_cycle)
                    }
                };
                changed |= new != facts[id];
                facts[id] = new;
            }
            if !changed {
                let known = facts.into_iter().zip(pointers);
                return known.map(|(f, &p)| f.ok_or(Reason::MeetsUnknownPointer.at(p))).collect();
            }
        }
        Err(Reason::TooManyAccesses.at(pointers[0]))
    }

    /// A node's offsets where `at` runs, under the conditions that guard `at`.
    pub fn offsets_at(&self, context: &PassContext, node: NodeId, at: Value) -> Offsets {
        let anywhere = self.nodes[node].facts.offsets;
        let mut steps = Vec::new();
        let mut base = node;
        while anywhere.stride != 0
            && steps.len() < REFINED_STEPS
            && let Origin::Step(step) = &self.nodes[base].origin
        {
            steps.push(step);
            base = step.base;
        }
        let apply = |facts: Facts, step: &Step| moved(facts, step, distance(context, step, at));
        let here = steps.into_iter().rev().fold(self.nodes[base].facts, apply).offsets;
        Offsets {
            low: here.low.max(anywhere.low),
            high: here.high.min(anywhere.high),
            wraps: here.wraps && anywhere.wraps,
            ..anywhere
        }
    }

    /// The pointers of the web that a call is given.
    pub fn arguments(&self, context: &PassContext, call: Value<'ir>) -> Vec<Argument<'ir>> {
        let argument = |operand: u32| {
            let node = *self.ids.get(&call.operand(operand))?;
            let offsets = self.offsets_at(context, node, call);
            Some(Argument { call, operand, facts: Facts { offsets, ..self.nodes[node].facts } })
        };
        (0..call.argument_count()).filter_map(argument).collect()
    }

    pub fn observer(&self, instruction: Value<'ir>) -> Result<Observer<'ir>, Refusal<'ir>> {
        let first = self.source(instruction.operand(0));
        let (observer, sides, tests_equality) = if instruction.opcode() == Opcode::ICmp {
            let sides = [first, self.source(instruction.operand(1))];
            let is_equality =
                matches!(instruction.predicate(), IntPredicate::EQ | IntPredicate::NE);
            (Observer::Compare { instruction, sides }, sides, is_equality)
        } else {
            let node = self.id(instruction.operand(0));
            (Observer::Integer { instruction, node }, [first; 2], false)
        };
        if sides.contains(&Source::Foreign) {
            return Err(Reason::MeetsUnknownPointer.at(instruction));
        }
        // The low half of a flat pointer stands for all of it, unless the arithmetic may have
        // carried into the high half since its cast, or it is a null, which is not -1 as a number.
        let is_told_by_low_half = |side: Source| match side {
            Source::Node(node) => {
                let Node { pointer, facts, .. } = self.nodes[node];
                let is_just_cast = pointer.opcode() == Opcode::AddrSpaceCast
                    && (tests_equality || instruction.opcode() != Opcode::ICmp);
                (is_just_cast || facts.offsets.stays_near())
                    && (tests_equality || !facts.may_be_null)
            }
            _ => tests_equality,
        };
        let is_flat = instruction.operand(0).ty().pointer_space() == Some(space::FLAT);
        let is_moved_null = |node: NodeId| self.nodes[node].facts.may_be_moved_flat_null;
        if is_flat && !sides.into_iter().all(is_told_by_low_half)
            || observer.nodes().into_iter().any(is_moved_null)
        {
            return Err(Reason::AddressAsInteger.at(instruction));
        }
        Ok(observer)
    }
}

/// The private address of a value that is one of the forms of null.
fn null_address(value: Value) -> Option<i64> {
    let null = match value.opcode() {
        Opcode::AddrSpaceCast => value.operand(0),
        Opcode::IntToPtr if value.ty().pointer_space() == Some(space::PRIVATE) => {
            let bits = value.operand(0).as_unsigned()?;
            return (bits as u32 == u32::MAX).then_some(-1);
        }
        _ => value,
    };
    match null.ty().pointer_space().filter(|_| null.is_null())? {
        space::PRIVATE => Some(0),
        space::FLAT => Some(-1),
        _ => None,
    }
}

fn start_of(member: &Member) -> Facts {
    Facts {
        offsets: Offsets::constant(member.bytes.start.into()),
        within: (member.bytes.start, member.bytes.end),
        may_be_null: false,
        may_be_moved_flat_null: false,
    }
}

/// A null that went through an integer is one more offset, far outside.
fn anywhere_in(members: &[Member]) -> Facts {
    let within = (0, members[members.len() - 1].bytes.end);
    let offsets = Offsets::scaled(1, (0, 0), -UNBOUNDED, UNBOUNDED).truncated();
    Facts { offsets, within, ..start_of(&members[0]) }
}

/// How far a GEP moves its base.
fn distance(context: &PassContext, step: &Step, at: Value) -> Offsets {
    step.terms.iter().fold(Offsets::constant(step.constant), |sum, term| {
        let bounds = context.bounds(term.index, at);
        let least = if step.ascends { 0 } else { i64::MIN };
        let (low, high) = (bounds.low.max(least), bounds.high.max(least));
        sum.plus(Offsets::scaled(term.scale, term.low_bits, low, high))
    })
}

fn moved(base: Facts, step: &Step, by: Offsets) -> Facts {
    let sum = base.offsets.plus(by);
    let (mut low, mut high) = (i64::from(base.within.0), i64::from(base.within.1));
    // A GEP that does not move is in bounds wherever its base is.
    if (by.low..=by.high).contains(&0) {
        (low, high) = (low.min(base.offsets.low), high.max(base.offsets.high));
    }
    let offsets = if step.in_bounds { sum.confined(low, high) } else { sum };
    let may_be_moved_flat_null =
        base.may_be_moved_flat_null || base.may_be_null && step.is_flat && !step.in_bounds;
    Facts { offsets: offsets.truncated(), may_be_moved_flat_null, ..base }
}

fn merged(
    old: Option<Facts>,
    sources: &[Source],
    facts: &IndexSlice<NodeId, [Option<Facts>]>,
    closes_cycle: bool,
) -> Option<Facts> {
    let known = sources.iter().filter_map(|source| facts[source.node()?]).chain(old);
    let mut new = known.reduce(|a, b| Facts {
        offsets: a.offsets.join(b.offsets),
        within: (a.within.0.min(b.within.0), a.within.1.max(b.within.1)),
        may_be_null: a.may_be_null || b.may_be_null,
        may_be_moved_flat_null: a.may_be_moved_flat_null || b.may_be_moved_flat_null,
    })?;
    new.may_be_null |=
        sources.iter().any(|source| matches!(source, Source::Null { .. } | Source::Foreign));
    if let Some(old) = old.filter(|_| closes_cycle) {
        // An end that moves goes to the edge of the object, where most walks stop, and then on.
        let (start, end) = (i64::from(new.within.0), i64::from(new.within.1));
        let Offsets { low, high, .. } = &mut new.offsets;
        if *low < old.offsets.low {
            *low = if *low >= start { start } else { -UNBOUNDED };
        }
        if *high > old.offsets.high {
            *high = if *high <= end { end } else { UNBOUNDED };
        }
    }
    Some(new)
}

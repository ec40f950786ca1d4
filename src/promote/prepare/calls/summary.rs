//! What a call does with the objects that it is given.
//!
//! The analysis finds that out as it does for any object: in a throwaway variant, into which all
//! the calls that a stand-in reaches are inlined.

use super::crossing::{self, Crossing};
use super::job::Job;
use super::variant::{self, Body, Wrapper};
use crate::llvm::{Opcode, PassContext, Value, Weak};
use crate::promote::analysis::{self, Survey};
use crate::promote::object::{Extent, Member, Object, limits};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Of one stand-in. Dwords are given by their offsets.
#[derive(Default)]
pub struct Summary {
    /// The dwords whose old contents matter: the call may read them, or may leave them as they are.
    pub inputs: BTreeSet<u32>,
    /// Those that it may write.
    pub outputs: BTreeSet<u32>,
    pub writes_words: bool,
    /// Its pointers meet those of an object of the callee's own.
    pub meets_a_local: bool,
    /// The slices of the accesses to it.
    pub slices: usize,
}

/// `None` for a stand-in whose address may get away, or whose place in memory matters.
pub fn of(
    job: &mut Job,
    context: &mut PassContext,
    crossing: &Crossing,
) -> Result<Vec<Option<Summary>>> {
    let (probe, wrapper) =
        Wrapper::new(context, crossing, &[], crossing.callee(context).result_type());
    let body = wrapper.close(|_, result| result);
    let summaries = context.within(&probe, |probe| summarise(probe, &body, &mut job.fuel));
    context.delete_function(probe);
    Ok(summaries?.unwrap_or_else(|| body.stand_ins.iter().map(|_| None).collect()))
}

fn summarise(
    probe: &mut PassContext,
    body: &Body,
    fuel: &mut usize,
) -> Result<Option<Vec<Option<Summary>>>> {
    if !body.inline(probe, fuel) {
        return Ok(None);
    }
    let mut depths = 1..limits::CALL_DEPTH;
    loop {
        let survey = analysis::survey_across_calls(probe)?;
        let stand_ins: Vec<Value> = body.stand_ins.iter().filter_map(|it| it.get(probe)).collect();
        let found = stand_ins.iter().map(|&stand_in| find(&survey, stand_in));
        let passed =
            found.clone().flatten().filter(|(object, _)| crossing::may_cross(probe, object));
        let mut seen = FxHashSet::default();
        let calls = passed.flat_map(|(object, _)| &object.arguments).map(|argument| argument.call);
        let calls: Vec<Weak> = calls.filter(|&call| seen.insert(call)).map(Weak::new).collect();
        if calls.is_empty() || depths.next().is_none() {
            let summary = |(object, member)| summary(probe, object, member, &stand_ins);
            return Ok(Some(found.map(|found| summary(found?)).collect()));
        }
        drop(survey);
        if !calls.iter().all(|call| variant::inline(probe, call, fuel)) {
            return Ok(None);
        }
    }
}

pub fn find<'a, 'ir>(
    survey: &'a Survey<'ir>,
    alloca: Value<'ir>,
) -> Option<(&'a Object<'ir>, &'a Member<'ir>)> {
    let mut members = survey.objects.iter().flat_map(|o| o.members.iter().map(move |m| (o, m)));
    members.find(|(_, member)| member.alloca == alloca)
}

/// Whether no write leaves a dword poison in some of its bytes only.
pub fn writes_words(context: &PassContext, object: &Object) -> bool {
    let mut writes = object.accesses.iter().filter(|access| access.writes);
    writes.all(|write| write.is_in_words(context.module()))
        && !object.partitions.iter().any(|partition| partition.has_narrow_stores)
}

fn summary(
    probe: &PassContext,
    object: &Object,
    member: &Member,
    stand_ins: &[Value],
) -> Option<Summary> {
    if !object.arguments.is_empty()
        || object.is_volatile
        || object.tests_alignment
        || object.is_asked_its_size()
    {
        return None;
    }
    let exit = probe.function().instructions().find(|i| i.opcode() == Opcode::Return);
    let on_every_path: FxHashSet<_> =
        std::iter::successors(exit.map(Value::block), |&block| probe.dominator(block)).collect();
    let mut summary = Summary {
        writes_words: writes_words(probe, object),
        meets_a_local: object.members.iter().any(|other| !stand_ins.contains(&other.alloca)),
        ..Summary::default()
    };
    let (mut seen, mut overwritten) = (FxHashSet::default(), BTreeSet::new());
    for access in &object.accesses {
        summary.slices += access.slices.len();
        // A copy of variable length may be empty.
        let is_sure = on_every_path.contains(&access.instruction.block())
            && !matches!(access.extent, Extent::Granule(_));
        for slice in &access.slices {
            let overwrites = access.writes && is_sure && slice.bytes == 4 && slice.slots.count == 1;
            if !seen.insert((access.writes, overwrites, slice.partition, slice.slots)) {
                continue;
            }
            let partition = &object.partitions[slice.partition];
            let offsets = (0..slice.slots.count)
                .map(|n| object.slot_offset(partition, slice.slots.nth(n) as u32));
            for at in
                offsets.filter(|at| member.bytes.contains(at)).map(|at| at - member.bytes.start)
            {
                if access.writes { &mut summary.outputs } else { &mut summary.inputs }.insert(at);
                overwritten.extend(overwrites.then_some(at));
            }
        }
    }
    summary.inputs.extend(summary.outputs.difference(&overwritten));
    Some(summary)
}

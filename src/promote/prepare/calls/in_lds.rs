//! Gives the objects that cross a kernel's calls rows of its LDS, and passes the address of those.
//!
//! The objects first become one alloca, so that a variant needs one address and one stand-in.

use super::crossing::{self, Crossing, StandIn};
use super::in_registers;
use super::job::Job;
use super::summary;
use super::variant::{self, Wrapper};
use crate::config::Config;
use crate::llvm::{Builder, DeadInstructions, PassContext, Value, Weak, space};
use crate::promote::analysis::{self, Refused, Survey};
use crate::promote::estimate::{self, Estimate};
use crate::promote::object::{Argument, Marker, Member, Object, Reason};
use crate::promote::prepare::dry_run::Hopeless;
use crate::promote::prepare::listener::Listener;
use crate::promote::rewrite;
use anyhow::{Result, ensure};
use index_vec::index_vec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use wavelift_model::Bytes;
use wavelift_plan::{self as plan, Index, Pattern, Pin, Span, StridedInterval, Use, Width};

/// The first alloca of an object, and the slices of the accesses that its callees make.
type Candidate = (Weak, usize);

pub enum Sharing {
    Nothing,
    Done,
    /// The objects have become one, which stays in scratch. A dry run shows that in time.
    Failed,
}

pub fn share(
    job: &mut Job,
    context: &mut PassContext,
    hopeless: &Hopeless,
    listener: &dyn Listener,
) -> Result<Sharing> {
    if !job.config.allows_lds || !context.function().is_kernel() {
        return Ok(Sharing::Nothing);
    }
    let candidates = candidates(job, context, hopeless)?;
    if candidates.is_empty() {
        return Ok(Sharing::Nothing);
    }
    let chosen = choose(context, job.config, &candidates)?;
    let Some((alloca, dead)) = merge(context, &chosen, listener) else {
        return Ok(Sharing::Nothing);
    };
    drop(chosen);
    context.erase(dead);
    let Some(calls) = variants(job, context, &alloca)? else { return Ok(Sharing::Failed) };
    let bytes = alloca.get(context).and_then(Value::static_alloca_size).expect("an alloca");
    let rows =
        Weak::new(rewrite::shared::allocate(context.function(), &job.config.launch, bytes as u32));
    let is_moved = relocate(job, context, &alloca, calls, |it| rows.get(it).expect("an address"))?;
    ensure!(is_moved, "an object that is shared with a callee has been refused");
    Ok(Sharing::Done)
}

/// The objects that no callee holds back.
fn candidates(
    job: &mut Job,
    context: &mut PassContext,
    hopeless: &Hopeless,
) -> Result<Vec<Candidate>> {
    let (survey, hopeless) = (analysis::survey_across_calls(context)?, hopeless.allocas(context));
    let is_candidate = |object: &&Object| {
        object.pin != Some(Pin::Registers)
            && !object.is_asked_its_size()
            && !hopeless.contains(&object.members[0].alloca)
            && crossing::may_cross(context, object)
    };
    let crossings = crossing::group(survey.objects.iter().filter(is_candidate), whole);
    drop(survey);
    let (mut excluded, mut found) = (Vec::new(), Vec::new());
    for crossing in &crossings {
        let summaries = summary::of(job, context, crossing)?;
        let fit = |stand_in: usize| summaries[stand_in].as_ref().filter(|it| !it.meets_a_local);
        crossing.exclude(context, |stand_in| fit(stand_in).is_none(), &mut excluded);
        let allocas = crossing.sites.iter().flat_map(|site| site.allocas.iter().enumerate());
        found
            .extend(allocas.filter_map(|(stand_in, alloca)| Some((alloca, fit(stand_in)?.slices))));
    }
    let excluded: FxHashSet<Value> = excluded.iter().filter_map(|it| it.get(context)).collect();
    let found =
        found.into_iter().filter_map(|(alloca, slices)| Some((alloca.get(context)?, slices)));
    Ok(found
        .filter(|(alloca, _)| !excluded.contains(alloca))
        .map(|(it, n)| (Weak::new(it), n))
        .collect())
}

/// One stand-in for all of an object's allocas.
fn whole<'ir>(object: &Object<'ir>, _: &Argument) -> (Value<'ir>, StandIn, u32) {
    let bytes = object.members[object.members.len() - 1].bytes.end;
    let alignment = object.members.iter().map(|member| member.alloca.alignment()).min();
    (object.members[0].alloca, StandIn { bytes, alignment: alignment.expect("a member") }, 0)
}

/// Those to which the planner gives LDS, when it is told that they can have no other home.
fn choose<'ir>(
    context: &'ir PassContext,
    config: &Config,
    candidates: &[Candidate],
) -> Result<Vec<Object<'ir>>> {
    let mut slices: FxHashMap<Value, usize> = FxHashMap::default();
    for (alloca, count) in candidates {
        *slices.entry(alloca.get(context).expect("an alloca")).or_default() += count;
    }
    let by_callees = |object: &Object| slices.get(&object.members[0].alloca).copied();
    let mut survey = analysis::survey_across_calls(context)?;
    survey.objects.retain(|object| {
        let held = object.arguments.first().filter(|_| by_callees(object).is_none());
        survey.refused.extend(held.map(|argument| Refused {
            allocas: object.members.iter().map(|member| member.alloca).collect(),
            pointers: object.nodes.iter().map(|node| node.pointer).collect(),
            pin: object.pin,
            refusals: vec![Reason::PassedToCall.at(argument.call)],
        }));
        held.is_none()
    });
    let Estimate { survey, mut problem, .. } = estimate::of(context, config, survey, Bytes::ZERO);
    let live = Span { first: 0, last: survey.order.instructions.len() as u32 - 1 };
    for (object, stated) in survey.objects.iter().zip(&mut problem.objects) {
        if let Some(slices) = by_callees(object) {
            let slots = (object.members.iter().map(padded).sum::<u32>() / 4).max(1);
            state_as_shared(stated, slots, live, slices);
        }
    }
    let plan = wavelift_plan::choose(&problem);
    let planned = survey.objects.into_iter().zip(&plan.objects);
    let chosen =
        planned.filter(|(object, plan)| by_callees(object).is_some() && !plan.keeps_scratch());
    Ok(chosen.map(|(object, _)| object).collect())
}

/// Makes an object one partition, which its callees both read and write at any index.
fn state_as_shared(object: &mut plan::Object, slots: u32, live: Span, slices: usize) {
    let by_callees = [false, true].map(|writes| Use {
        pattern: Pattern {
            drifts: false,
            is_stack_top: false,
            slots: StridedInterval::new(0, 1, slots),
            index: Index::Divergent,
            width: Width::Slot,
            writes,
            is_stored_to: writes,
            sharers: 1,
            slices_per_dword: 1,
            is_volatile: false,
        },
        sites: slices.div_ceil(2) as u32,
        runs: slices as f64 / 2.0,
    });
    // The old partitions may span gaps between allocas, which `merge` closes.
    let renumbered = |used: &Use| {
        let slots = StridedInterval::new(0, 1, used.pattern.slots.count.min(slots));
        Use { pattern: Pattern { slots, ..used.pattern }, ..*used }
    };
    let own = object.partitions.iter().flat_map(|partition| &partition.uses).map(renumbered);
    object.partitions = index_vec![plan::Partition {
        slots,
        slot_bytes: Bytes::DWORD,
        live,
        uses: own.chain(by_callees).collect(),
        is_constant: false,
        needs_scalars: false,
        holds_frame_addresses: false,
    }];
    (object.allows_registers, object.allows_tails, object.stock_home) = (false, false, None);
}

fn padded(member: &Member) -> u32 {
    (member.bytes.len() as u32).next_multiple_of(member.alloca.alignment().max(4))
}

/// Lays the objects end to end in a new alloca. `None` if there are none.
fn merge(
    context: &PassContext,
    objects: &[Object],
    listener: &dyn Listener,
) -> Option<(Weak, DeadInstructions)> {
    let mut members: Vec<&Member> = objects.iter().flat_map(|object| &object.members).collect();
    // So each is aligned if those before it are padded.
    members.sort_by_key(|member| Reverse(member.alloca.alignment()));
    let alignment = members.first()?.alloca.alignment().max(4);
    let builder = Builder::new(context.function());
    let merged = builder.buffer(members.iter().copied().map(padded).sum(), alignment);
    let mut dead = DeadInstructions::default();
    for object in objects {
        for member in &object.members {
            listener.shared(context, object.arguments[0].call, member.alloca);
        }
        for marker in &object.markers {
            if let Marker::Lifetime { call, .. } = *marker {
                dead.erase(call);
            }
        }
    }
    let mut start = 0;
    for member in members {
        member.alloca.forget_variables();
        dead.replace(member.alloca, builder.address(merged, builder.word(start.into())));
        start += padded(member);
    }
    Some((Weak::new(merged), dead))
}

/// The calls that an alloca crosses, each with the number of its finished variant.
fn variants(
    job: &mut Job,
    context: &mut PassContext,
    alloca: &Weak,
) -> Result<Option<Vec<(Crossing, usize)>>> {
    let survey = analysis::survey_across_calls(context)?;
    let is_fit =
        |object: &&Object| object.arguments.is_empty() || crossing::may_cross(context, object);
    let Some(object) = find(context, &survey, alloca).filter(is_fit) else { return Ok(None) };
    let crossings = crossing::group([object].into_iter(), whole);
    drop(survey);
    let (earlier, mut calls) = (job.variants.len(), Vec::new());
    for crossing in crossings {
        let (rows, result) =
            (context.module().pointer(space::LDS), crossing.callee(context).result_type());
        let (variant, wrapper) = Wrapper::new(context, &crossing, &[rows], result);
        let body = wrapper.close(|_, result| result);
        // What was inferred of the callee's effects no longer holds.
        variant.get(context).remove_flag("memory");
        let number = job.complete(context, variant, |job, variant| {
            let stand_in = &body.stand_ins[0];
            if !body.inline(variant, &mut job.fuel) {
                return Ok(false);
            }
            let Some(calls) = variants(job, variant, stand_in)? else { return Ok(false) };
            let is_moved = relocate(job, variant, stand_in, calls, |it| {
                it.function().parameters().last().expect("the rows")
            })?;
            in_registers::finish(job, variant)?;
            Ok(is_moved)
        })?;
        let Some(number) = number else {
            job.discard(context, earlier);
            return Ok(None);
        };
        calls.push((crossing, number));
    }
    Ok(Some(calls))
}

/// The object, if it is this alloca alone and can lie in rows of dwords.
fn find<'a, 'ir>(
    context: &'ir PassContext,
    survey: &'a Survey<'ir>,
    alloca: &Weak,
) -> Option<&'a Object<'ir>> {
    let (object, _) = summary::find(survey, alloca.get(context)?)?;
    (object.members.len() == 1 && !object.is_volatile).then_some(object)
}

/// Sends the calls to their variants, and moves the alloca to the rows at `address`.
fn relocate(
    job: &Job,
    context: &mut PassContext,
    alloca: &Weak,
    calls: Vec<(Crossing, usize)>,
    address: impl for<'ir> Fn(&'ir PassContext) -> Value<'ir>,
) -> Result<bool> {
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    for (Crossing { form, sites }, variant) in &calls {
        for site in sites {
            let (old, variant) =
                (site.call.get(context).expect("a call"), job.variants[*variant].get(context));
            builder.before(old);
            let new = variant::call(context, &builder, (form, site), variant, &[address(context)]);
            match variant.result_type() {
                Some(_) => dead.replace(old, new),
                None => dead.erase(old),
            }
        }
    }
    drop(builder);
    context.erase(dead);
    let survey = analysis::survey_across_calls(context)?;
    let Some(object) = find(context, &survey, alloca) else { return Ok(false) };
    let (function, launch) = (context.function(), &job.config.launch);
    let rewrite = rewrite::shared::build(function, launch, &survey.order, object, address(context));
    drop(survey);
    rewrite.finish(context);
    Ok(true)
}

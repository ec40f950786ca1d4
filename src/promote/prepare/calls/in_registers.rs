//! Passes the dwords that a call may touch as arguments, and takes them back as its result.

use super::crossing::{self, Crossing, StandIn};
use super::job::Job;
use super::summary::{self, Summary};
use super::variant::{self, Wrapper};
use super::window::{self, Window};
use crate::llvm::{Builder, DeadInstructions, Function, Module, PassContext, Type, Value, Weak};
use crate::promote::analysis;
use crate::promote::object::{Object, layout, limits};
use crate::promote::prepare::dry_run::Hopeless;
use crate::promote::prepare::listener::{Listener, Nobody};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use wavelift_plan::Pin;

/// Bytes of a stand-in that travel in one register: a dword, or the few that are left at its end.
#[derive(Clone, Copy)]
struct Word {
    stand_in: usize,
    at: i64,
    bytes: u32,
    alignment: u32,
}

/// What travels through the calls of one crossing.
struct Cargo {
    crossing: Crossing,
    windows: Vec<Option<Window>>,
    summaries: Vec<Summary>,
    inputs: Vec<Word>,
    outputs: Vec<Word>,
}

/// Whether it has changed any call.
pub fn pass(
    job: &mut Job,
    context: &mut PassContext,
    hopeless: &Hopeless,
    listener: &dyn Listener,
) -> Result<bool> {
    if !job.config.allows_registers {
        return Ok(false);
    }
    // One call that cannot take an object keeps it from all, and that changes their forms.
    let mut excluded: Vec<Weak> = Vec::new();
    for _ in 0..limits::ROUNDS {
        let (crossings, mixed) = find(context, hopeless, &excluded)?;
        let (earlier, known) = (job.variants.len(), excluded.len());
        let mut ready = Vec::new();
        for crossing in crossings {
            let (crossing, windows, summaries) = summarise(job, context, crossing)?;
            ready.extend(Cargo::load(context, crossing, windows, summaries, &mut excluded));
        }
        let mut variants = Vec::new();
        for cargo in &ready {
            if excluded.len() == known {
                match cargo.build(job, context)? {
                    Some(variant) => variants.push(variant),
                    None => cargo.crossing.exclude(context, |_| true, &mut excluded),
                }
            }
        }
        if excluded.len() > known {
            job.discard(context, earlier);
            continue;
        }
        let mixed: FxHashSet<Value> =
            mixed.iter().filter_map(|alloca| alloca.get(context)).collect();
        let mut dead = DeadInstructions::default();
        for (cargo, variant) in ready.iter().zip(variants) {
            cargo.redirect(
                context,
                job.variants[variant].get(context),
                &mixed,
                listener,
                &mut dead,
            );
        }
        let orphans = context.erase(dead);
        context.erase_if_dead(&orphans);
        return Ok(!ready.is_empty());
    }
    Ok(false)
}

type Summarised = (Crossing, Vec<Option<Window>>, Vec<Option<Summary>>);

/// With windows, if the callee stays within them.
fn summarise(
    job: &mut Job,
    context: &mut PassContext,
    mut crossing: Crossing,
) -> Result<Summarised> {
    if let Some((form, windows)) = window::open(&crossing.form) {
        let whole = std::mem::replace(&mut crossing.form, form);
        let summaries = summary::of(job, context, &crossing)?;
        let stays_within =
            |(window, summary): (&Option<Window>, &Option<Summary>)| match (window, summary) {
                (Some(Window { safe, .. }), Some(Summary { inputs, outputs, .. })) => {
                    inputs.union(outputs).all(|&at| safe.start <= at && at + 4 <= safe.end)
                }
                (window, _) => window.is_none(),
            };
        if windows.iter().zip(&summaries).all(stays_within) {
            return Ok((crossing, windows, summaries));
        }
        crossing.form = whole;
    }
    let summaries = summary::of(job, context, &crossing)?;
    Ok((crossing, vec![None; summaries.len()], summaries))
}

/// Frees what it can of a variant's own objects, which may cross further calls.
pub fn finish(job: &mut Job, variant: &mut PassContext) -> Result<()> {
    pass(job, variant, &Hopeless::default(), &Nobody)?;
    job.promote(variant)
}

/// The crossings, and those of their allocas in which a dword may be poison only in part.
fn find(
    context: &PassContext,
    hopeless: &Hopeless,
    excluded: &[Weak],
) -> Result<(Vec<Crossing>, Vec<Weak>)> {
    let mut barred = hopeless.allocas(context);
    barred.extend(excluded.iter().filter_map(|alloca| alloca.get(context)));
    let is_candidate = |object: &&Object| {
        object.pin != Some(Pin::Lds)
            && !object.members.iter().any(|member| barred.contains(&member.alloca))
            && object.arguments.iter().all(|it| crossing::member_of(object, it).is_some())
            && crossing::may_cross(context, object)
    };
    let survey = analysis::survey_across_calls(context)?;
    let objects: Vec<&Object> = survey.objects.iter().filter(is_candidate).collect();
    let mixed = objects.iter().filter(|object| !summary::writes_words(context, object));
    let mixed = mixed.flat_map(|object| &object.members).map(|m| Weak::new(m.alloca)).collect();
    Ok((crossing::group(objects.into_iter(), crossing::in_member), mixed))
}

/// The registers that the calling convention gives a value: at most one for each narrow element.
fn registers(module: Module, ty: Type) -> usize {
    if module.store_size(ty) > limits::VALUE_BYTES.into() {
        return limits::VALUE_BYTES as usize;
    }
    let of_leaf = |(_, leaf): (u32, Type)| {
        module.store_size(leaf.scalar()).div_ceil(4) as usize
            * leaf.vector_length().unwrap_or(1) as usize
    };
    layout::leaves(module, ty).into_iter().map(of_leaf).sum()
}

impl Word {
    fn ty(self, module: Module) -> Type {
        module.int(8 * self.bytes)
    }

    fn address<'ir>(self, builder: &Builder<'ir>, bases: &[Value<'ir>]) -> Value<'ir> {
        builder.address(bases[self.stand_in], builder.word(self.at))
    }

    /// If the word `is_mixed`, a poison byte must not spoil the others.
    fn load<'ir>(self, builder: &Builder<'ir>, bases: &[Value<'ir>], is_mixed: bool) -> Value<'ir> {
        let (address, ty) = (self.address(builder, bases), self.ty(builder.module));
        if !is_mixed || self.bytes == 1 {
            return builder.load(ty, address, self.alignment, false);
        }
        let bytes =
            builder.load(builder.module.int(8).vector(self.bytes), address, self.alignment, false);
        builder.bitcast(builder.freeze(bytes), ty)
    }

    fn store<'ir>(self, builder: &Builder<'ir>, bases: &[Value<'ir>], value: Value<'ir>) {
        builder.store(value, self.address(builder, bases), self.alignment, false);
    }
}

impl Cargo {
    /// `None` if it has `excluded` an alloca that cannot travel, or the largest of too many.
    fn load(
        context: &PassContext,
        crossing: Crossing,
        windows: Vec<Option<Window>>,
        summaries: Vec<Option<Summary>>,
        excluded: &mut Vec<Weak>,
    ) -> Option<Cargo> {
        if summaries.iter().any(Option::is_none) {
            crossing.exclude(context, |stand_in| summaries[stand_in].is_none(), excluded);
            return None;
        }
        let summaries: Vec<Summary> = summaries.into_iter().flatten().collect();
        let words = |offsets: fn(&Summary) -> &BTreeSet<u32>| -> Vec<Word> {
            let all = crossing.form.stand_ins.iter().zip(&summaries).enumerate();
            all.flat_map(|(stand_in, (&StandIn { bytes, alignment }, summary))| {
                let word = move |&at: &u32| Word {
                    stand_in,
                    at: at.into(),
                    bytes: (bytes - at).min(4),
                    alignment: alignment.min(4),
                };
                offsets(summary).iter().map(word)
            })
            .collect()
        };
        let (inputs, outputs) = (words(|it| &it.inputs), words(|it| &it.outputs));
        let (module, callee) = (context.module(), crossing.callee(context));
        let own = variant::own_parameters(callee, &crossing.form).into_iter();
        let taken: usize = own.map(|(_, ty)| registers(module, ty)).sum();
        let returned = callee.result_type().map_or(0, |ty| registers(module, ty));
        if taken + inputs.len() > limits::ARGUMENT_REGISTERS
            || returned + outputs.len() > limits::RESULT_REGISTERS
        {
            let size = |&n: &usize| summaries[n].inputs.len().max(summaries[n].outputs.len());
            let largest = (0..summaries.len()).max_by_key(size);
            crossing.exclude(context, |stand_in| Some(stand_in) == largest, excluded);
            return None;
        }
        Some(Cargo { crossing, windows, summaries, inputs, outputs })
    }

    /// The number of the variant. `None` if that would keep a stand-in in scratch.
    fn build(&self, job: &mut Job, context: &mut PassContext) -> Result<Option<usize>> {
        let module = context.module();
        let extras: Vec<Type> = self.inputs.iter().map(|word| word.ty(module)).collect();
        let outputs = self.outputs.iter().map(|word| word.ty(module));
        let fields: Vec<Type> =
            outputs.chain(self.crossing.callee(context).result_type()).collect();
        let ty = (!fields.is_empty()).then(|| module.structure(&fields));
        let (variant, wrapper) = Wrapper::new(context, &self.crossing, &extras, ty);
        for (word, &value) in self.inputs.iter().zip(&wrapper.extras) {
            word.store(&wrapper.builder, &wrapper.stand_ins, value);
        }
        let body = wrapper.close(|Wrapper { builder, stand_ins, .. }, result| {
            let load = |word: &Word| {
                word.load(builder, stand_ins, !self.summaries[word.stand_in].writes_words)
            };
            let fields = (0..).zip(self.outputs.iter().map(load).chain(result));
            Some(fields.fold(ty?.poison(), |all, (n, field)| builder.insert_field(all, field, n)))
        });
        job.complete(context, variant, |job, variant| {
            if !body.inline(variant, &mut job.fuel) {
                return Ok(false);
            }
            finish(job, variant)?;
            Ok(body.stand_ins.iter().all(|stand_in| stand_in.get(variant).is_none()))
        })
    }

    fn redirect<'ir>(
        &self,
        context: &'ir PassContext,
        variant: Function<'ir>,
        mixed: &FxHashSet<Value<'ir>>,
        listener: &dyn Listener,
        dead: &mut DeadInstructions,
    ) {
        let builder = Builder::new(context.function());
        for site in &self.crossing.sites {
            let old = site.call.get(context).expect("a call");
            let allocas: Vec<Value> =
                site.allocas.iter().filter_map(|it| it.get(context)).collect();
            allocas.iter().for_each(|&alloca| listener.passed_by_value(context, old, alloca));
            builder.before(old);
            let mut bases = allocas.clone();
            for (base, window) in bases.iter_mut().zip(&self.windows) {
                *base = window.as_ref().map_or(*base, |window| old.operand(window.operand));
            }
            let from_base = |&word: &Word| {
                let origin = self.windows[word.stand_in].as_ref().map_or(0, |window| window.origin);
                Word { at: word.at - i64::from(origin), ..word }
            };
            let load = |word: &Word| {
                from_base(word).load(&builder, &bases, mixed.contains(&allocas[word.stand_in]))
            };
            let inputs: Vec<Value> = self.inputs.iter().map(load).collect();
            let new =
                variant::call(context, &builder, (&self.crossing.form, site), variant, &inputs);
            for (field, word) in (0..).zip(&self.outputs) {
                from_base(word).store(&builder, &bases, builder.extract_field(new, field));
            }
            match self.crossing.callee(context).result_type() {
                Some(_) => dead.replace(old, builder.extract_field(new, self.outputs.len() as u32)),
                None => dead.erase(old),
            }
        }
    }
}

//! The calls that objects cross, grouped by the variant that they need.

use crate::llvm::{Function, Opcode, PassContext, Value, Weak};
use crate::promote::analysis::assembly;
use crate::promote::object::{Argument, Member, Object};
use crate::stock::switch;
use rustc_hash::FxHashMap;

/// What a variant must know of its caller.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Form {
    pub stand_ins: Vec<StandIn>,
    /// By rising operand.
    pub pointers: Vec<Pointer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StandIn {
    pub bytes: u32,
    pub alignment: u32,
}

/// An argument that is `first + step × n` bytes into a stand-in. Unless the step is 0, `n` is passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub operand: u32,
    pub stand_in: usize,
    pub first: i64,
    pub step: u32,
    /// The largest `n`, if it has a bound.
    pub last: Option<u32>,
}

/// Calls of one callee that have one form.
pub struct Crossing {
    pub form: Form,
    /// Not empty.
    pub sites: Vec<Site>,
}

pub struct Site {
    pub call: Weak,
    /// For each stand-in.
    pub allocas: Vec<Weak>,
}

impl Crossing {
    pub fn callee<'ir>(&self, context: &'ir PassContext) -> Function<'ir> {
        self.sites[0].call.get(context).and_then(Value::callee).expect("a direct call")
    }

    /// Adds the allocas for which the chosen stand-ins stand.
    pub fn exclude(
        &self,
        context: &PassContext,
        is_chosen: impl Fn(usize) -> bool,
        all: &mut Vec<Weak>,
    ) {
        let allocas = self.sites.iter().flat_map(|site| site.allocas.iter().enumerate());
        let chosen = allocas.filter(|&(stand_in, _)| is_chosen(stand_in));
        all.extend(chosen.filter_map(|(_, alloca)| alloca.get(context)).map(Weak::new));
    }
}

/// Whether the callee's body is sure to be what runs, and may be copied.
fn can_follow(context: &PassContext, call: Value) -> bool {
    let is_plain = |callee: Function| {
        let is_special = |parameter: u32| {
            ["inalloca", "preallocated", "swifterror"]
                .iter()
                .any(|a| callee.parameter_has(parameter, a))
        };
        let mut types = callee.parameters().map(Value::ty).chain(callee.result_type());
        callee.has_plain_convention()
            && types.all(|ty| ty.has_fixed_size())
            && !(0..call.argument_count()).any(is_special)
    };
    call.opcode() == Opcode::Call
        && !call.has_operand_bundles()
        && call.callee().is_some_and(|callee| {
            context.can_inline(callee)
                && callee != context.function()
                && !callee.value().is_interposable()
                && !callee.has_personality()
                && !assembly::has_unique_code(callee)
                && !["optnone", "naked"].iter().any(|flag| callee.has_flag(flag))
                && !switch::is_opted_out(context, callee)
                && is_plain(callee)
        })
}

/// The one alloca that an argument points into.
pub fn member_of<'a, 'ir>(object: &'a Object<'ir>, argument: &Argument) -> Option<&'a Member<'ir>> {
    let (start, end) = argument.facts.within;
    let member = &object.members[object.member_at(start)];
    (member.bytes == (start..end)).then_some(member)
}

/// Whether an object crosses calls, and the caller's side allows that.
pub fn may_cross(context: &PassContext, object: &Object) -> bool {
    let is_followed = |it: &Argument| !it.facts.may_be_null && can_follow(context, it.call);
    !object.arguments.is_empty() && !object.is_volatile && object.arguments.iter().all(is_followed)
}

/// `place` gives an argument's alloca, and the offset of that in its object.
pub fn group<'a, 'ir: 'a>(
    objects: impl Iterator<Item = &'a Object<'ir>>,
    place: impl Fn(&'a Object<'ir>, &Argument) -> (Value<'ir>, StandIn, u32),
) -> Vec<Crossing> {
    let mut calls: Vec<(Value, Vec<(&Object, &Argument)>)> = Vec::new();
    let mut numbers: FxHashMap<Value, usize> = FxHashMap::default();
    for object in objects {
        for argument in &object.arguments {
            let number = *numbers.entry(argument.call).or_insert(calls.len());
            calls.resize_with(calls.len().max(number + 1), || (argument.call, Vec::new()));
            calls[number].1.push((object, argument));
        }
    }
    let mut crossings: Vec<Crossing> = Vec::new();
    let mut numbers: FxHashMap<(Option<Function>, Form), usize> = FxHashMap::default();
    for (call, mut arguments) in calls {
        arguments.sort_by_key(|(_, argument)| argument.operand);
        let (mut form, mut allocas) = (Form::default(), Vec::new());
        for (object, argument) in arguments {
            let (alloca, stand_in, start) = place(object, argument);
            let number = allocas.iter().position(|&known| known == alloca).unwrap_or(allocas.len());
            if number == allocas.len() {
                allocas.push(alloca);
                form.stand_ins.push(stand_in);
            }
            form.pointers.push(pointer(argument, number, start));
        }
        let number = *numbers.entry((call.callee(), form.clone())).or_insert(crossings.len());
        if number == crossings.len() {
            crossings.push(Crossing { form, sites: Vec::new() });
        }
        let allocas = allocas.into_iter().map(Weak::new).collect();
        crossings[number].sites.push(Site { call: Weak::new(call), allocas });
    }
    crossings
}

/// For an argument that points into one alloca.
pub fn in_member<'ir>(object: &Object<'ir>, argument: &Argument) -> (Value<'ir>, StandIn, u32) {
    let Member { alloca, bytes } = member_of(object, argument).expect("one alloca");
    (*alloca, StandIn { bytes: bytes.len() as u32, alignment: alloca.alignment() }, bytes.start)
}

fn pointer(argument: &Argument, stand_in: usize, start: u32) -> Pointer {
    let (operand, offsets) = (argument.operand, argument.facts.offsets);
    match offsets.stays_near().then(|| offsets.members(offsets.low, offsets.high, 1)).flatten() {
        Some(all) => {
            let first = all.first - i64::from(start);
            Pointer { operand, stand_in, first, step: all.step, last: Some(all.count - 1) }
        }
        None => Pointer { operand, stand_in, first: 0, step: 1, last: None },
    }
}

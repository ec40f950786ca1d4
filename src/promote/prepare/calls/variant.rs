//! Builds a variant of a callee, and sends a call to it.
//!
//! A variant starts as a wrapper around a call of the callee, which LLVM then inlines. That deals
//! with `byval`, `sret`, `noalias`, several returns and debug information.

use super::crossing::{Crossing, Form, Pointer, Site};
use crate::llvm::{Added, Builder, Function, PassContext, Type, Value, Weak, space};

pub const VARIANT_SUFFIX: &str = ".wavelift";

/// What stays true of an argument that is passed on as it is.
const INHERITED: [&str; 8] =
    ["inreg", "zeroext", "signext", "noalias", "readonly", "nonnull", "align", "dereferenceable"];

/// A wrapper that has its stand-ins, and whose builder stands before its `ret`.
pub struct Wrapper<'ir> {
    pub builder: Builder<'ir>,
    pub stand_ins: Vec<Value<'ir>>,
    /// The parameters that follow the callee's own.
    pub extras: Vec<Value<'ir>>,
    function: Function<'ir>,
    callee: Function<'ir>,
    arguments: Vec<Value<'ir>>,
}

/// A variant whose callee is still to be inlined.
pub struct Body {
    call: Weak,
    pub stand_ins: Vec<Weak>,
}

fn pointer_at(form: &Form, operand: u32) -> Option<&Pointer> {
    let found = form.pointers.binary_search_by_key(&operand, |pointer| pointer.operand);
    found.ok().map(|found| &form.pointers[found])
}

/// The callee's operands that a variant takes in some form, and their types there.
pub fn own_parameters(callee: Function, form: &Form) -> Vec<(u32, Type)> {
    let parameter = |(operand, parameter): (u32, Value)| match pointer_at(form, operand) {
        Some(pointer) => (pointer.step != 0).then(|| (operand, callee.module().int(32))),
        None => Some((operand, parameter.ty())),
    };
    (0..).zip(callee.parameters()).filter_map(parameter).collect()
}

impl<'ir> Wrapper<'ir> {
    pub fn new(
        context: &'ir PassContext,
        crossing: &Crossing,
        extras: &[Type],
        result: Option<Type>,
    ) -> (Added, Wrapper<'ir>) {
        let (callee, form) = (crossing.callee(context), &crossing.form);
        let own = own_parameters(callee, form);
        let types: Vec<Type> =
            own.iter().map(|&(_, ty)| ty).chain(extras.iter().copied()).collect();
        let added = context.add_function(
            callee,
            &format!("{}{VARIANT_SUFFIX}", callee.name()),
            &types,
            result,
        );
        let function = added.get(context);
        // These speak of the old signature.
        ["allocsize", "allockind"].into_iter().for_each(|flag| function.remove_flag(flag));
        for (number, &(operand, _)) in (0..).zip(&own) {
            for name in INHERITED.iter().filter(|_| pointer_at(form, operand).is_none()) {
                function.inherit_attribute(number, name, (callee, operand));
            }
        }

        let builder = Builder::new(function);
        let stand_ins: Vec<Value> =
            form.stand_ins.iter().map(|it| builder.buffer(it.bytes, it.alignment)).collect();
        let mut parameters = function.parameters();
        let mut next = || parameters.next().expect("a parameter");
        let argument = |(operand, parameter): (u32, Value)| {
            let Some(pointer) = pointer_at(form, operand) else { return next() };
            let mut address =
                builder.address(stand_ins[pointer.stand_in], builder.word(pointer.first));
            if pointer.step != 0 {
                // The bound is there for the analysis to see.
                let passed = next();
                let steps = pointer.last.map_or(passed, |last| builder.umin(passed, last.into()));
                address = builder.indexed(address, steps, pointer.step);
            }
            builder.cast_pointer(address, parameter.ty())
        };
        let arguments = (0..).zip(callee.parameters()).map(argument).collect();
        let extras = parameters.collect();
        (added, Wrapper { builder, stand_ins, extras, function, callee, arguments })
    }

    /// Calls the callee, and returns what `conclude` makes of its result.
    pub fn close(
        self,
        conclude: impl FnOnce(&Self, Option<Value<'ir>>) -> Option<Value<'ir>>,
    ) -> Body {
        let call = self.builder.call(self.callee, &self.arguments);
        if let Some(result) = conclude(&self, self.callee.result_type().map(|_| call)) {
            let exit = self.function.entry().terminator();
            exit.operand(0).replace_in(exit, result);
        }
        Body {
            call: Weak::new(call),
            stand_ins: self.stand_ins.into_iter().map(Weak::new).collect(),
        }
    }
}

impl Body {
    pub fn inline(&self, variant: &mut PassContext, fuel: &mut usize) -> bool {
        inline(variant, &self.call, fuel)
    }
}

/// False if LLVM cannot, or the callee has more instructions than there is `fuel`.
pub fn inline(context: &mut PassContext, call: &Weak, fuel: &mut usize) -> bool {
    let callee = call.get(context).and_then(Value::callee).expect("a direct call");
    *fuel = fuel.saturating_sub(callee.instructions().take(*fuel).count());
    *fuel > 0 && context.inline(call)
}

/// Builds a call of `variant` in front of the site's own.
pub fn call<'ir>(
    context: &'ir PassContext,
    builder: &Builder<'ir>,
    (form, site): (&Form, &Site),
    variant: Function<'ir>,
    extras: &[Value<'ir>],
) -> Value<'ir> {
    let old = site.call.get(context).expect("a call");
    let number = |pointer: Value<'ir>| {
        let private = builder.cast_pointer(pointer, builder.module.pointer(space::PRIVATE));
        builder.pointer_to_int(private, builder.module.int(32))
    };
    let argument = |(operand, _): (u32, Type)| match pointer_at(form, operand) {
        None => old.operand(operand),
        Some(pointer) => {
            let alloca = site.allocas[pointer.stand_in].get(context).expect("an alloca");
            let offset = builder.sub(number(old.operand(operand)), number(alloca));
            builder.divide(builder.offset(offset, -pointer.first), pointer.step)
        }
    };
    let own = own_parameters(old.callee().expect("a direct call"), form).into_iter().map(argument);
    let new = builder.call(variant, &own.chain(extras.iter().copied()).collect::<Vec<_>>());
    if old.has_call_attribute("noinline") {
        new.add_call_attribute("noinline");
    }
    new
}

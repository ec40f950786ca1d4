//! Follows each kernel's address to its launches, or to where it is lost from sight.

use super::runtime::{self, Role};
use super::sizes::{self, Pushes, Shapes};
use super::{kernels, place};
use crate::llvm::{Function, Linkage, ModuleContext, Opcode, Value, forward_slice};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use wavelift_model::launches::{Findings, Use};

pub struct Survey<'ir> {
    context: &'ir ModuleContext,
    pub findings: Findings,
    /// The functions whose inlining may make more of them known.
    pub helpers: FxHashSet<Function<'ir>>,
    pushes: Pushes<'ir>,
}

pub fn survey<'ir>(context: &'ir ModuleContext, symbols: &BTreeSet<String>) -> Survey<'ir> {
    let module = context.module();
    let (findings, helpers, pushes) = Default::default();
    let mut survey = Survey { context, findings, helpers, pushes };
    for symbol in symbols {
        let stub = || module.function(symbol).map(Function::value);
        // LLVM deletes a declaration that nothing uses.
        let Some(global) = module.global_variable(symbol).or_else(stub) else { continue };
        let addresses = forward_slice([global], passes_on);
        let users = addresses.iter().flat_map(|address| address.users());
        for user in users.collect::<FxHashSet<_>>() {
            if !user.is_instruction() {
                survey.constant(symbol, global, user);
            } else if !passes_on(user) {
                survey.instruction(symbol, user, &addresses);
            }
        }
    }
    survey
}

/// A load from a handle gives the stub.
fn passes_on(user: Value) -> bool {
    user.is_instruction() && matches!(user.opcode(), Opcode::Phi | Opcode::Select | Opcode::Load)
}

impl<'ir> Survey<'ir> {
    fn constant(&mut self, symbol: &str, global: Value, user: Value) {
        let is_own_handle = user.is_read_only() && global.as_function().is_some();
        if is_own_handle {
            return;
        }
        let is_part = |value: Value| value.is_constant() && !value.is_global();
        let parts = forward_slice([user].into_iter().filter(|&user| is_part(user)), is_part);
        let holders = parts.iter().flat_map(|part| part.users()).chain([user]);
        // Such lists as `llvm.used` are for the linker.
        for holder in holders.filter(|&h| !is_part(h) && !h.name().starts_with("llvm.")) {
            let readers = forward_slice([holder], Value::is_constant);
            let readers = readers.iter().flat_map(|value| value.users()).chain([holder]);
            self.findings.uses.push(Use {
                host_symbol: symbol.into(),
                shapes: Err("its address is kept in a variable".into()),
                place: readers.filter(|user| user.is_instruction()).filter_map(place::of).min(),
            });
        }
    }

    fn instruction(&mut self, symbol: &str, user: Value<'ir>, addresses: &FxHashSet<Value<'ir>>) {
        let function = user.block().function();
        // A stub launches its own kernel, with the sizes that its caller has pushed.
        if kernels::is_stub(function) {
            return;
        }
        let shapes = match user.opcode() {
            Opcode::ICmp => return,
            _ if runtime::role(user) == Some(Role::Query) => return,
            _ if runtime::role(user) == Some(Role::PickSize) => {
                return self.findings.sized_by_runtime.extend([symbol.into()]);
            }
            _ if user.is_any_call() => self.call(user, addresses),
            Opcode::Store => Err("its address is stored".into()),
            Opcode::Return => Err(format!("'{}' returns its address", function.source_name())),
            _ => Err("its address is used as data".into()),
        };
        // An exported function stays as it is, however often it is inlined.
        let is_exact = shapes.as_ref().is_ok_and(|sizes| sizes.up_to.is_none());
        if !is_exact && function.value().linkage() == Linkage::Local {
            self.helpers.insert(function);
        }
        self.findings.uses.push(Use { host_symbol: symbol.into(), shapes, place: place::of(user) });
    }

    fn call(&mut self, call: Value<'ir>, addresses: &FxHashSet<Value<'ir>>) -> Shapes {
        let is_address = |&argument: &u32| addresses.contains(&call.operand(argument));
        let passed: Vec<u32> = (0..call.argument_count()).filter(is_address).collect();
        match (&passed[..], call.callee()) {
            ([], _) => self.pushes.before(self.context, call),
            ([0], _) if runtime::role(call) == Some(Role::Launch) => {
                sizes::given_to(self.context, call)
            }
            (_, Some(callee)) => {
                self.helpers.extend((!kernels::is_stub(callee)).then_some(callee));
                Err(format!("its address is passed to '{}'", callee.source_name()))
            }
            (_, None) => Err("its address is passed to a function pointer".into()),
        }
    }
}

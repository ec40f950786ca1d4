//! The functions and globals that a function can reach.

use super::assembly;
use crate::llvm::{Function, Opcode, Value, backward_slice, space};
use rustc_hash::FxHashSet;

pub struct CallGraph<'ir> {
    pub function: Function<'ir>,
    /// The defined functions that it calls, directly or not.
    pub callees: Vec<Function<'ir>>,
    /// The variables that it and they name, also through constants and initialisers.
    pub variables: Vec<Value<'ir>>,
    /// The other names by which they reach those.
    aliases: Vec<Value<'ir>>,
    /// Code that finds LDS by its address, and so may use more than its variables.
    pub finds_lds: bool,
    /// A call whose callee is indirect, undefined, or replaceable by the linker.
    pub unknown_call: Option<Value<'ir>>,
    pub callees_use_lds: bool,
    names_a_block: bool,
}

pub fn calls_of(callee: Function<'_>) -> impl Iterator<Item = Value<'_>> {
    let users = callee.value().users();
    users.filter(move |user| user.opcode() == Opcode::Call && user.callee() == Some(callee))
}

/// Those against which a function's registers count, by name.
pub fn calling_kernels(function: Function<'_>) -> Vec<Function<'_>> {
    let (mut pending, mut seen) = (vec![function], FxHashSet::default());
    while let Some(callee) = pending.pop() {
        let callers = calls_of(callee).map(|call| call.block().function());
        pending.extend(callers.filter(|&caller| seen.insert(caller)));
    }
    let mut kernels: Vec<Function> = seen.into_iter().filter(|it| it.is_kernel()).collect();
    kernels.sort_by_cached_key(|kernel| kernel.name());
    kernels
}

fn names_lds(value: Value) -> bool {
    value.is_constant()
        && (value.is_lds_pointer() || !value.is_global() && value.operands().any(names_lds))
}

/// Whether it makes a pointer to LDS of a number that no pointer gave. -1 is null.
fn is_lds_address(cast: Value) -> bool {
    let pointers = match cast.opcode() {
        Opcode::IntToPtr if cast.is_lds_pointer() => return is_made_of_number(cast),
        Opcode::AddrSpaceCast if cast.is_lds_pointer() => [cast.operand(0)],
        _ => return false,
    };
    let passes = |it: Value| matches!(it.opcode(), Opcode::Gep | Opcode::Phi | Opcode::Select);
    backward_slice(pointers, passes).into_iter().any(is_made_of_number)
}

fn is_made_of_number(pointer: Value) -> bool {
    if pointer.opcode() != Opcode::IntToPtr {
        return false;
    }
    let number = pointer.operand(0);
    let is_computed = |i: Value| !matches!(i.opcode(), Opcode::Load | Opcode::Call);
    let mut inputs = backward_slice([number], is_computed).into_iter();
    number.as_signed() != Some(-1) && !inputs.any(is_of_lds_pointer)
}

fn is_of_lds_pointer(number: Value) -> bool {
    let may_be_lds =
        |it: Value| it.is_lds_pointer() || it.ty().pointer_space() == Some(space::FLAT);
    match number.opcode() {
        Opcode::PtrToInt => may_be_lds(number.operand(0)),
        _ => {
            number.is_constant() && !number.is_global() && number.operands().any(is_of_lds_pointer)
        }
    }
}

fn indexes_null_lds(value: Value) -> bool {
    value.opcode() == Opcode::Gep && value.is_lds_pointer() && value.operand(0).is_null()
}

impl<'ir> CallGraph<'ir> {
    fn empty(function: Function<'ir>) -> CallGraph<'ir> {
        CallGraph {
            function,
            callees: Vec::new(),
            variables: Vec::new(),
            aliases: Vec::new(),
            finds_lds: false,
            unknown_call: None,
            callees_use_lds: false,
            names_a_block: false,
        }
    }

    /// As if the function called nothing.
    pub fn own(function: Function<'ir>) -> CallGraph<'ir> {
        let mut graph = CallGraph::empty(function);
        graph.scan(function, &mut FxHashSet::default(), &mut FxHashSet::default());
        graph.callees.clear();
        graph
    }

    pub fn of(function: Function<'ir>) -> CallGraph<'ir> {
        let mut graph = CallGraph::empty(function);
        let mut called = FxHashSet::default();
        graph.scan(function, &mut called, &mut FxHashSet::default());
        // Scanned afresh, to learn whether a callee uses a variable that the function uses too.
        let own_variables = graph.variables.len();
        let mut callees_constants = FxHashSet::default();
        let mut next = 0;
        while let Some(&callee) = graph.callees.get(next) {
            graph.scan(callee, &mut called, &mut callees_constants);
            next += 1;
        }
        graph.callees_use_lds = graph.variables[own_variables..].iter().any(|v| v.is_lds_pointer());
        let mut seen = FxHashSet::default();
        graph.variables.retain(|&variable| seen.insert(variable));
        graph
    }

    fn scan(
        &mut self,
        function: Function<'ir>,
        called: &mut FxHashSet<Function<'ir>>,
        seen: &mut FxHashSet<Value<'ir>>,
    ) {
        let mut constants = Vec::new();
        for instruction in function.instructions() {
            if instruction.may_run_a_function() && !instruction.is_inline_assembly() {
                let callee = instruction.callee().filter(|callee| !callee.is_declaration());
                if callee.is_none_or(|callee| callee.value().is_interposable()) {
                    self.unknown_call.get_or_insert(instruction);
                }
                self.callees.extend(callee.filter(|&callee| called.insert(callee)));
            }
            self.finds_lds |= instruction.intrinsic() == Some("amdgcn.groupstaticsize")
                || indexes_null_lds(instruction)
                || is_lds_address(instruction)
                || assembly::finds_lds(instruction);
            constants.extend(instruction.operands().filter(|operand| operand.is_constant()));
            while let Some(constant) = constants.pop() {
                self.names_a_block |= constant.is_block_address();
                let is_variable = constant.is_global_variable();
                let has_operands = constant.operand_count() > 0 && constant.as_function().is_none();
                if (is_variable || has_operands) && seen.insert(constant) {
                    self.variables.extend(is_variable.then_some(constant));
                    self.aliases.extend(constant.is_variable_alias().then_some(constant));
                    self.finds_lds |= is_lds_address(constant) || indexes_null_lds(constant);
                    constants.extend(constant.operands());
                }
            }
        }
    }

    /// Whether it calls a function that only a link will define.
    pub fn waits_for_link(&self) -> bool {
        let mut all = self.callees.iter().chain([&self.function]).flat_map(|it| it.instructions());
        all.any(|i| i.may_run_a_function() && i.callee().is_some_and(Function::is_declaration))
    }

    /// Whether an LDS variable is passed to a callee that other code calls too. Without these calls,
    /// LLVM may move that code's own variable into the callee, which changes how its kernels compile.
    pub fn shares_callee_with_lds(&self) -> bool {
        let is_ours = |call: &Value| {
            let caller = call.block().function();
            caller == self.function || self.callees.contains(&caller)
        };
        self.callees.iter().any(|&callee| {
            let (ours, others): (Vec<Value>, Vec<Value>) = calls_of(callee).partition(is_ours);
            !others.is_empty() && ours.into_iter().flat_map(Value::operands).any(names_lds)
        })
    }

    pub fn is_recursive(&self) -> bool {
        self.callees.contains(&self.function)
    }

    /// The instructions of the function and its callees.
    pub fn instruction_count(&self) -> usize {
        let others = self.callees.iter().filter(|&&callee| callee != self.function);
        others.chain([&self.function]).map(|function| function.instructions().count()).sum()
    }

    /// The globals that a copy of the function needs, to compile as the original does.
    /// `None` if one holds a `blockaddress`, which LLVM cannot copy without that block's function.
    pub fn definitions(&self) -> Option<Vec<Value<'ir>>> {
        let callees = self.callees.iter().map(|callee| callee.value());
        let data = self.variables.iter().chain(&self.aliases).copied();
        (!self.names_a_block).then(|| callees.chain(data).collect())
    }
}

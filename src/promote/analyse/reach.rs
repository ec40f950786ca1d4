//! The functions and globals that a function can reach, and the LDS that they take.

use crate::llvm::{Function, Module, Opcode, Value, space};
use rustc_hash::FxHashSet;

pub struct Reach {
    function: Function,
    /// The defined functions that it calls, directly or not.
    pub callees: Vec<Function>,
    /// The variables that it and they name, also through constants and initialisers.
    pub variables: Vec<Value>,
    /// The other names by which they reach those.
    aliases: Vec<Value>,
    /// Code that finds LDS by its address, and so may use more than its variables.
    finds_lds: bool,
    /// A call whose callee is indirect, undefined, or replaceable by the linker.
    unknown_call: Option<Value>,
    callees_use_lds: bool,
    names_a_block: bool,
}

/// Why a function can have no LDS from us.
#[derive(Clone, Copy, Debug)]
pub enum LdsObstacle {
    NotAKernel,
    PointerArgument,
    DynamicVariable(Value),
    /// It asks where its static LDS ends, or makes up an address in LDS.
    Pool,
    UnknownCallee(Value),
    /// The layout of LDS is already fixed, or a sanitizer will move it to other memory.
    AlreadyLaidOut,
}

fn is_lds(value: &Value) -> bool {
    value.ty().pointer_space() == Some(space::LDS)
}

/// Any number but -1, which is null.
fn is_lds_address(constant: Value) -> bool {
    constant.opcode() == Opcode::IntToPtr
        && is_lds(&constant)
        && constant.operand(0).as_signed().is_some_and(|address| address != -1)
}

fn indexes_null_lds(value: Value) -> bool {
    value.opcode() == Opcode::Gep && is_lds(&value) && value.operand(0).is_null()
}

fn size(module: Module, variable: Value) -> u64 {
    let ty = variable.global_type();
    if ty.has_fixed_size() { module.alloc_size(ty) } else { 0 }
}

impl Reach {
    fn empty(function: Function) -> Reach {
        Reach {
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
    pub fn own(function: Function) -> Reach {
        let mut reach = Reach::empty(function);
        reach.scan(function, &mut FxHashSet::default(), &mut FxHashSet::default());
        reach.callees.clear();
        reach
    }

    pub fn of(function: Function) -> Reach {
        let mut reach = Reach::empty(function);
        let mut called = FxHashSet::default();
        reach.scan(function, &mut called, &mut FxHashSet::default());
        // Scanned afresh, to learn whether a callee uses a variable that the function uses too.
        let own_variables = reach.variables.len();
        let mut callees_constants = FxHashSet::default();
        let mut next = 0;
        while let Some(&callee) = reach.callees.get(next) {
            reach.scan(callee, &mut called, &mut callees_constants);
            next += 1;
        }
        reach.callees_use_lds = reach.variables[own_variables..].iter().any(is_lds);
        let mut seen = FxHashSet::default();
        reach.variables.retain(|&variable| seen.insert(variable));
        reach
    }

    fn scan(
        &mut self,
        function: Function,
        called: &mut FxHashSet<Function>,
        seen: &mut FxHashSet<Value>,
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
                || indexes_null_lds(instruction);
            constants.extend(instruction.operands().filter(|operand| operand.is_constant()));
            while let Some(constant) = constants.pop() {
                self.names_a_block |= constant.is_block_address();
                let is_variable = constant.is_global_variable();
                let has_parts = constant.operand_count() > 0 && constant.as_function().is_none();
                if (is_variable || has_parts) && seen.insert(constant) {
                    self.variables.extend(is_variable.then_some(constant));
                    self.aliases.extend(constant.is_variable_alias().then_some(constant));
                    self.finds_lds |= is_lds_address(constant) || indexes_null_lds(constant);
                    constants.extend(constant.operands());
                }
            }
        }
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
    pub fn definitions(&self) -> Option<Vec<Value>> {
        let callees = self.callees.iter().map(|callee| callee.value());
        let data = self.variables.iter().chain(&self.aliases).copied();
        (!self.names_a_block).then(|| callees.chain(data).collect())
    }

    pub fn lds_obstacle(&self) -> Option<LdsObstacle> {
        let (kernel, module) = (self.function, self.function.module());
        if !kernel.is_kernel() {
            return Some(LdsObstacle::NotAKernel);
        }
        if kernel.parameters().any(|parameter| is_lds(&parameter)) {
            return Some(LdsObstacle::PointerArgument);
        }
        if self.finds_lds {
            return Some(LdsObstacle::Pool);
        }
        if let Some(call) = self.unknown_call {
            return Some(LdsObstacle::UnknownCallee(call));
        }
        if kernel.attribute("amdgpu-lds-size").is_some()
            || kernel.has_flag("sanitize_address")
            || module.global_variables().any(|global| is_lds(&global) && global.has_fixed_address())
        {
            return Some(LdsObstacle::AlreadyLaidOut);
        }
        let mut own = self.variables.iter().copied().filter(is_lds);
        own.find(|&v| v.is_declaration() || size(module, v) == 0).map(LdsObstacle::DynamicVariable)
    }

    /// The bytes of LDS that a kernel takes already. With no obstacle, it takes no more.
    pub fn lds_bytes(&self) -> u32 {
        let module = self.function.module();
        // The back end may pack the variables of all functions that are not kernels into one
        // block, which every kernel that needs any of them allocates whole.
        let mut counted: FxHashSet<Value> = self.variables.iter().copied().filter(is_lds).collect();
        if self.callees_use_lds {
            counted
                .extend(module.global_variables().filter(|v| is_lds(v) && has_callable_user(*v)));
        }
        // It also aligns each variable for the widest access that fits in it.
        let bytes = |variable: Value| size(module, variable).min(u32::MAX.into());
        let alignment = |&variable: &Value| {
            bytes(variable).clamp(1, 16).next_power_of_two().max(variable.alignment().into())
        };
        let padded = counted.iter().map(|v| bytes(*v).next_multiple_of(alignment(v)));
        // The kernel's own block follows that one, at a multiple of its largest alignment.
        let alignments = || counted.iter().map(alignment);
        let gap = match (alignments().min(), alignments().max()) {
            (Some(least), Some(most)) if self.callees_use_lds => most.max(16) - least,
            _ => 0,
        };
        u32::try_from(padded.sum::<u64>() + gap).unwrap_or(u32::MAX)
    }
}

/// Whether a function that is not a kernel names the variable.
fn has_callable_user(variable: Value) -> bool {
    let mut pending = vec![variable];
    let mut seen = FxHashSet::default();
    while let Some(used) = pending.pop() {
        for user in used.users() {
            if !user.is_instruction() {
                pending.extend(seen.insert(user).then_some(user));
            } else if !user.block().function().is_kernel() {
                return true;
            }
        }
    }
    false
}

//! Links the host code of all the inputs, so that a size can pass from one file to another.
//!
//! The inputs may be several programs, in which one name has several meanings. A linker would keep
//! one of them, and lose the launches of the others.

use super::kernels;
use crate::llvm::{Function, Linkage, Module, ModuleContext, Value};
use anyhow::Result;
use rustc_hash::FxHashSet;
use wavelift_model::launches::Request;

#[derive(Default)]
struct Duplicates {
    /// Each definition that was given a new name, after the name that it had.
    renamed: Vec<(String, String)>,
    /// The names of which it is not known which definition a use means.
    ambiguous: FxHashSet<String>,
    /// The names that some file uses and does not define.
    declared: FxHashSet<String>,
    has_several_programs: bool,
}

impl Duplicates {
    fn note_declarations(&mut self, module: Module) {
        self.declared.extend(globals(module).filter(|it| it.is_declaration()).map(Value::name));
    }

    fn keep_apart(&mut self, linked: Module, new: Module) {
        self.note_declarations(new);
        for own in globals(new).filter(is_visible) {
            let name = own.name();
            // Older clangs give each file this marker under one name.
            let is_marker = name.starts_with("__hip_cuid_");
            let Some(other) = definition(linked, &name).filter(is_visible) else { continue };
            if is_exported(&own) && is_exported(&other) {
                self.has_several_programs |= !is_marker;
                self.ambiguous.insert(name);
                self.rename(own);
            } else if let Some(function) = own.as_function() {
                // A kernel is known by its name, whichever program has it.
                if !kernels::is_stub(function) {
                    let may_give_way = [own, other].iter().any(|it| it.linkage() == Linkage::Weak);
                    // In one program the two copies have one address, which may be compared.
                    let is_unsure = may_give_way
                        || is_exported(&own)
                        || [own, other].iter().any(is_address_taken);
                    self.ambiguous.extend(is_unsure.then_some(name));
                    self.rename(own);
                }
            } else if let Some(contents) =
                own.operands().next().filter(|_| own.is_global_variable())
                && !other.operands().next().is_some_and(|it| is_same(it, contents))
            {
                // It stays one variable, as all that write it may be of one program. The contents
                // that the link drops may hold the address of a kernel, or of its launcher.
                let earlier = other.operands().take(other.is_global_variable().into());
                for (contents, module) in earlier.map(|it| (it, linked)).chain([(contents, new)]) {
                    let name = format!("{name}.contents.{}", self.renamed.len());
                    let keeper = module.add_global(&name, contents, 0, 1, false);
                    keeper.set_linkage(Linkage::Weak);
                    self.renamed.push((own.name(), keeper.name()));
                }
                self.ambiguous.insert(name);
            }
        }
    }

    fn rename(&mut self, own: Value) {
        let name = own.name();
        own.rename(&format!("{name}.other.{}", self.renamed.len()));
        // Out of its group, which the link would drop.
        own.set_linkage(Linkage::Local);
        own.set_linkage(Linkage::Weak);
        self.renamed.push((name, own.name()));
    }

    /// A file means its own copy of an inline function. One that has none may mean any.
    fn settle(&self, module: Module) {
        for (name, copy) in &self.renamed {
            let (name, linkage) =
                match self.ambiguous.contains(name) || self.declared.contains(name) {
                    true => (name, Linkage::Weak),
                    false => (copy, Linkage::Local),
                };
            definition(module, name).into_iter().for_each(|it| it.set_linkage(linkage));
        }
    }
}

/// Of two modules' constants, whose structures have types of their own.
fn is_same(first: Value, second: Value) -> bool {
    let mut pending = vec![(first, second)];
    while let Some((a, b)) = pending.pop() {
        let are_alike = if a.is_global() || b.is_global() {
            // The name of a copy has changed by now, as functions come first.
            let is_named = |it: Value| it.is_global() && it.linkage() != Linkage::Local;
            is_named(a) && is_named(b) && a.name() == b.name()
        } else if a.operand_count() > 0 {
            pending.extend(a.operands().zip(b.operands()));
            a.operand_count() == b.operand_count() && [a, b].iter().all(|it| it.ty().is_aggregate())
        } else {
            a == b || [a, b].iter().all(|it| *it == it.ty().zero())
        };
        if !are_alike {
            return false;
        }
    }
    true
}

pub fn program(context: &mut ModuleContext, request: &Request) -> Result<()> {
    let mut duplicates = Duplicates::default();
    duplicates.note_declarations(context.module());
    for path in &request.others {
        context.link(path, |linked, new| duplicates.keep_apart(linked, new))?;
    }
    let module = context.module();
    duplicates.settle(module);
    // A library's functions have callers elsewhere, and so has one that nothing here calls.
    let is_whole = request.is_complete
        && !duplicates.has_several_programs
        && !module.functions().any(is_missing);
    if is_whole && definition(module, "main").is_some_and(|it| is_exported(&it)) {
        // A kernel's handle is read-only, and must keep its name for its launches to be found.
        let is_used = |global: &Value| !global.is_unused() && !global.is_read_only();
        let exported = globals(module).filter(is_exported);
        exported.filter(is_used).for_each(|global| global.set_linkage(Linkage::Local));
    }
    Ok(())
}

/// A C++ function that is neither defined here nor the standard library's shows that a source is
/// missing, which may call back.
fn is_missing(function: Function) -> bool {
    let name = function.short_name();
    let is_standard = ["std::", "__gnu_cxx::", "operator new", "operator delete"]
        .iter()
        .any(|it| name.starts_with(it));
    function.is_declaration() && function.name().starts_with("_Z") && !is_standard
}

/// Such lists as `llvm.used` are joined by the link.
fn is_visible(global: &Value) -> bool {
    !global.is_declaration()
        && global.linkage() != Linkage::Local
        && !global.name().starts_with("llvm.")
}

fn is_address_taken(function: &Value) -> bool {
    let is_only_called = |user: Value| {
        user.is_any_call() && (0..user.argument_count()).all(|at| user.operand(at) != *function)
    };
    !function.users().all(is_only_called)
}

fn is_exported(global: &Value) -> bool {
    !global.is_declaration() && global.linkage() == Linkage::External
}

fn globals(module: Module<'_>) -> impl Iterator<Item = Value<'_>> {
    let all = module.functions().map(Function::value).chain(module.global_variables());
    all.collect::<Vec<_>>().into_iter()
}

fn definition<'ir>(module: Module<'ir>, name: &str) -> Option<Value<'ir>> {
    let function = module.function(name).map(Function::value);
    function.or_else(|| module.global_variable(name)).filter(|it| !it.is_declaration())
}

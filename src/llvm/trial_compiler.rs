//! Compiles copies to assembly, in a child process and each only once.
//!
//! inkwell keeps its handler of diagnostics private, so llvm-sys sets ours.

use super::entry::register;
use super::isolation::Worker;
use super::shim::{self, Text};
use super::{PassContext, options};
use anyhow::{Context as _, Result};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::targets::{FileType, TargetMachine};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::{LLVMContextSetDiagnosticHandler, LLVMGetDiagInfoSeverity};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;

/// The host's options that would cut a trial short, or make it write files.
const IGNORED_OPTIONS: [&str; 7] = [
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "info-output-file",
    "ir-dump-directory",
    "opt-bisect-print-ir-path",
];

/// The answers that are remembered may have so many bytes. Only recent ones are asked for again.
const MEMO_BYTES: usize = 16 << 20;

/// The module passes that a copy goes through before it is compiled, the plugin's among them.
#[derive(Clone, Copy)]
pub enum Pipeline {
    /// In the syntax of `opt -passes`.
    Passes(&'static str),
    /// The default one for this level of `-O`.
    Default(u32),
}

#[derive(Default)]
pub struct TrialCompiler {
    worker: Worker,
    memo: FxHashMap<Vec<u8>, Option<Rc<str>>>,
    memo_bytes: usize,
}

impl TrialCompiler {
    pub fn compile(&mut self, copy: &PassContext, pipeline: Pipeline) -> Result<Rc<str>> {
        let host = copy.machine().context("there is no target machine")?;
        let cpu = copy.function().attribute("target-cpu").unwrap_or_default();
        let passes = match pipeline {
            Pipeline::Passes(passes) => passes.into(),
            Pipeline::Default(level) => format!("default<O{level}>"),
        };
        let bitcode = copy.module().typed().write_bitcode_to_memory();
        let request = [cpu.as_bytes(), passes.as_bytes(), bitcode.as_slice()].join(&0);
        if !self.memo.contains_key(&request) {
            // A machine keeps its subtargets, which are costly to make.
            let mut machines = FxHashMap::default();
            let answer = self.worker.ask(&request, &mut |request| {
                let [cpu, passes, bitcode] =
                    request.splitn(3, |&byte| byte == 0).collect::<Vec<_>>().try_into().ok()?;
                let cpu = str::from_utf8(cpu).ok()?;
                let machine = machines.entry(cpu.to_owned()).or_insert_with(|| {
                    IGNORED_OPTIONS.into_iter().for_each(|name| options::replace(name, ""));
                    // The estimate of time reads the odds of branches from this map.
                    options::replace("pgo-analysis-map", "br-prob");
                    // SAFETY: the child has a copy of the host's machine, and the new one is ours.
                    unsafe {
                        TargetMachine::new(shim::wavelift_verbose_machine(host.0, Text::of(cpu)))
                    }
                });
                compile_here(machine, str::from_utf8(passes).ok()?, bitcode)
            });
            let assembly: Option<Rc<str>> =
                answer.ok().map(|it| String::from_utf8_lossy(&it).into());
            if self.memo_bytes > MEMO_BYTES {
                (self.memo, self.memo_bytes) = Default::default();
            }
            self.memo_bytes += request.len() + assembly.as_deref().map_or(0, str::len);
            self.memo.insert(request.clone(), assembly);
        }
        self.memo[&request].clone().context("the code generator rejects the copy")
    }
}

extern "C" fn note_failure(diagnostic: LLVMDiagnosticInfoRef, failed: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the flag that `compile_here` gave it.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            (*failed.cast::<Cell<bool>>()).set(true);
        }
    }
}

/// In a context of its own, which has none of the host's handlers and files of remarks.
fn compile_here(machine: &TargetMachine, passes: &str, bitcode: &[u8]) -> Option<Vec<u8>> {
    let failed = Cell::new(false);
    let context = Context::create();
    // SAFETY: `failed` outlives the context.
    unsafe {
        let failed = (&raw const failed).cast_mut().cast();
        LLVMContextSetDiagnosticHandler(context.raw(), Some(note_failure), failed);
    }
    let bitcode = MemoryBuffer::create_from_memory_range_copy(bitcode, "");
    let module = Module::parse_bitcode_from_buffer(&bitcode, &context).ok()?;
    // Before an LTO link such bodies are still there, and the back end crashes on them.
    (module.get_functions())
        .filter(|function| function.get_linkage() == Linkage::AvailableExternally)
        .for_each(|function| function.set_linkage(Linkage::External));
    // As in clang, unless its flags say otherwise.
    let unrolls = passes != "default<O1>";
    // SAFETY: the module, the machine and the string outlive the call.
    let has_run = unsafe {
        let (module, machine) = (module.as_mut_ptr(), machine.as_mut_ptr());
        shim::wavelift_optimise(module, machine, Text::of(passes), unrolls, register)
    };
    has_run.then_some(())?;
    let assembly = machine.write_to_memory_buffer(&module, FileType::Assembly).ok()?;
    (!failed.get()).then(|| assembly.as_slice().to_vec())
}

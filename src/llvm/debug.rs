//! Source locations and source variables.
//!
//! inkwell cannot wrap a location that the shim gives, or name a location's file, so llvm-sys reads
//! them.

use super::{Function, Opcode, Value, shim};
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::LLVMMetadataRef;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location(pub(super) LLVMMetadataRef);

impl Location {
    /// Line 0 stands for compiler-made code.
    fn with_line(raw: LLVMMetadataRef) -> Option<Location> {
        // SAFETY: the node is a location, and null is excluded.
        (!raw.is_null() && unsafe { LLVMDILocationGetLine(raw) } != 0).then_some(Location(raw))
    }

    /// The call from which this code was inlined.
    pub fn inlined_at(self) -> Option<Location> {
        // SAFETY: the node is a location.
        Location::with_line(unsafe { LLVMDILocationGetInlinedAt(self.0) })
    }

    /// The names of the variables that are declared on its line, and have more than so many bytes.
    pub fn variables_larger_than(self, bytes: u64) -> Vec<String> {
        let mut found = Vec::new();
        // SAFETY: the node is a location, and the context owns the names.
        unsafe {
            shim::wavelift_variables_at(self.0, &mut found, shim::push_pair);
            found.iter().filter(|(_, bits)| bits / 8 > bytes).filter_map(|it| it.0.read()).collect()
        }
    }

    pub fn source_line(self) -> SourceLine {
        // SAFETY: the node is a location, and every location has a scope.
        unsafe { SourceLine::new(LLVMDILocationGetScope(self.0), LLVMDILocationGetLine(self.0)) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SourceLine { file, line, .. } = self.source_line();
        // SAFETY: the node is a location.
        write!(out, "{file}:{line}:{}", unsafe { LLVMDILocationGetColumn(self.0) })
    }
}

pub struct SourceLine {
    /// Where `file` starts, if that is relative.
    pub directory: String,
    pub file: String,
    pub line: u32,
}

impl SourceLine {
    /// # Safety
    /// `scope` must be a `DIScope`.
    unsafe fn new(scope: LLVMMetadataRef, line: u32) -> SourceLine {
        // SAFETY: the caller gives a scope, whose file is checked and owns its strings.
        let [directory, file] =
            [LLVMDIFileGetDirectory, LLVMDIFileGetFilename].map(|part| unsafe {
                let (file, mut size) = (LLVMDIScopeGetFile(scope), 0);
                let text = (!file.is_null()).then(|| part(file, &mut size));
                text.and_then(|text| shim::Text::from_parts(text, size as usize).read())
                    .unwrap_or_default()
            });
        SourceLine { directory, file, line }
    }
}

impl Function<'_> {
    /// Where it is defined.
    pub fn source_line(self) -> Option<SourceLine> {
        // SAFETY: the value is a function, and its subprogram, a scope, is checked.
        unsafe {
            let scope = LLVMGetSubprogram(self.value().0);
            (!scope.is_null()).then(|| SourceLine::new(scope, LLVMDISubprogramGetLine(scope)))
        }
    }
}

/// A source variable, or the fragment of one, that an alloca holds.
#[derive(Clone, Copy)]
pub struct Variable(shim::Variable);

impl Variable {
    pub fn name(&self) -> String {
        // SAFETY: the context owns the name.
        unsafe { self.0.name.read() }.unwrap_or_default()
    }

    pub fn location(&self) -> Option<Location> {
        Location::with_line(self.0.location)
    }

    /// The number of operations that name the alloca's address space. `None` if the variable does not
    /// start at the alloca, but at an offset or behind a pointer.
    fn address_space_operations(&self) -> Option<usize> {
        const CONSTU: u64 = 0x10;
        const SWAP: u64 = 0x16;
        const XDEREF: u64 = 0x18;
        const FRAGMENT: u64 = 0x1000;
        let operations = match self.0.operation_count {
            0 => &[],
            // SAFETY: the context owns this many operations.
            count => unsafe { std::slice::from_raw_parts(self.0.operations, count) },
        };
        let past_address_space = match operations {
            [CONSTU, _, SWAP, XDEREF, rest @ ..] => rest,
            all => all,
        };
        matches!(past_address_space, [] | [FRAGMENT, _, _])
            .then(|| operations.len() - past_address_space.len())
    }

    /// Says that `holder` takes over `bytes` bytes, `at` bytes into the variable's alloca.
    pub fn declare_fragment(&self, holder: Value, at: u32, bytes: u32, stays_in_memory: bool) {
        assert_eq!(holder.opcode(), Opcode::Alloca);
        let first_bit = 8 * u64::from(at);
        let bits = (8 * u64::from(bytes)).min(self.0.bits.saturating_sub(first_bit));
        if let Some(operations) = self.address_space_operations().filter(|_| bits > 0) {
            // SAFETY: the holder is an alloca, and the operations and the fragment are the variable's.
            unsafe {
                shim::wavelift_declare_fragment(
                    holder.0,
                    &self.0,
                    if stays_in_memory { operations } else { 0 },
                    self.0.first_bit + first_bit,
                    bits,
                );
            }
        }
    }
}

impl Value<'_> {
    pub fn location(self) -> Option<Location> {
        Location::with_line(self.instruction().get_debug_location()?.as_mut_ptr())
    }

    /// Takes back the claim that any source variable lives in this alloca, or is set by this store.
    pub fn forget_variables(self) {
        assert!(self.is_instruction());
        // SAFETY: the value is an instruction.
        unsafe { shim::wavelift_erase_debug_records(self.0) }
    }

    /// The source variables that live in an alloca.
    pub fn variables(self) -> Vec<Variable> {
        assert_eq!(self.opcode(), Opcode::Alloca);
        let mut found = Vec::new();
        // SAFETY: the value is an alloca.
        unsafe { shim::wavelift_variables_of(self.0, &mut found, shim::push) };
        found.into_iter().map(Variable).collect()
    }
}

//! LLVM's command-line options. A reader gives `None` unless the user set the option.

use super::shim::{self, Text};
use std::sync::Mutex;

/// An option's name fixes its C++ type, so only this file may name one.
pub struct Switch {
    name: &'static str,
    /// What the user gave, if [`Switch::force`] has overwritten it.
    overwritten: Mutex<Option<bool>>,
}
pub struct Number(&'static str);
pub struct Word(&'static str);

pub const GOAL: Word = Word("wavelift-goal");
pub const LAUNCHES: Word = Word("wavelift-launches");
pub const SKIP_SHIELD: Word = Word("wavelift-skip-shield");
pub const FIND_LAUNCHES: Word = Word("wavelift-find-launches");
pub static TRIAL_CODEGEN: Switch = Switch::new("wavelift-trial-codegen");
pub static LIST_RECIPES: Switch = Switch::new("wavelift-list-recipes");
pub static MARK_REWRITES: Switch = Switch::new("wavelift-mark-rewrites");
pub static CHECK_PLANS: Switch = Switch::new("wavelift-check-plans");
pub static NO_VECTOR: Switch = Switch::new("disable-promote-alloca-to-vector");
pub static NO_LDS: Switch = Switch::new("disable-promote-alloca-to-lds");
pub static WAVE_COMBINE: Switch = Switch::new("amdgpu-enable-uniform-intrinsic-combine");
pub const VECTOR_LIMIT: Number = Number("amdgpu-promote-alloca-to-vector-limit");
pub const MAX_REGS: Number = Number("amdgpu-promote-alloca-to-vector-max-regs");
pub const VGPR_RATIO: Number = Number("amdgpu-promote-alloca-to-vector-vgpr-ratio");
pub const LOOP_WEIGHT: Number = Number("promote-alloca-vector-loop-user-weight");
pub const CODE_OBJECT_VERSION: Number = Number("amdhsa-code-object-version");

/// As if only this value were on the command line, for the whole process.
pub(super) fn replace(name: &str, value: &str) {
    // SAFETY: the strings outlive the call, and the option parses the value as its type needs.
    unsafe { shim::wavelift_replace_option(Text::of(name), Text::of(value)) }
}

/// Reads a number as LLVM does in options and attributes, where `0x10` and `020` are 16.
pub fn parse_number(text: &str) -> Option<u32> {
    let mut number = 0;
    // SAFETY: the string and the number outlive the call.
    unsafe { shim::wavelift_parse_unsigned(Text::of(text), &mut number) }.then_some(number)
}

/// Whether `-global-isel` chooses the instruction selector.
pub fn is_global_isel_on() -> bool {
    // SAFETY: the shim only reads an option.
    unsafe { shim::wavelift_is_global_isel_on() }
}

impl Switch {
    const fn new(name: &'static str) -> Switch {
        Switch { name, overwritten: Mutex::new(None) }
    }

    /// The present value, if the option is on the command line.
    fn present(&self) -> Option<bool> {
        // SAFETY: the option is a `cl::opt<bool>`, which lives as long as the process.
        unsafe { shim::wavelift_bool_option(Text::of(self.name)).as_ref() }.copied()
    }

    pub fn given(&self) -> Option<bool> {
        let overwritten = self.overwritten.lock().expect("no panic under the lock");
        self.present().map(|present| overwritten.unwrap_or(present))
    }

    pub fn is_on(&self) -> bool {
        self.given() == Some(true)
    }

    /// Changes what LLVM reads, for the whole process. [`Switch::given`] stays as it was.
    pub fn force(&self, value: bool) {
        let mut overwritten = self.overwritten.lock().expect("no panic under the lock");
        match self.present() {
            Some(present) if present == value => {}
            // A host that compiles many times resets its options in between.
            present => *overwritten = present,
        }
        // SAFETY: the option is a `cl::opt<bool>`, and the lock keeps other writers out.
        unsafe { shim::wavelift_override_bool_option(Text::of(self.name), value) }
    }
}

impl Number {
    pub fn name(&self) -> &'static str {
        self.0
    }

    pub fn given(&self) -> Option<u32> {
        // SAFETY: the option is a `cl::opt<unsigned>`, which lives as long as the process.
        unsafe { shim::wavelift_unsigned_option(Text::of(self.0)).as_ref() }.copied()
    }
}

impl Word {
    pub fn name(&self) -> &'static str {
        self.0
    }

    pub fn given(&self) -> Option<String> {
        // SAFETY: the option is a `cl::opt<std::string>`, which lives as long as the process.
        unsafe { shim::wavelift_string_option(Text::of(self.0)).read() }
    }
}

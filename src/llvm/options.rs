//! LLVM's command-line options. A reader gives `None` unless the user set the option.

use super::shim::{self, Text};

/// An option's name fixes its C++ type, so only this file may name one.
pub struct Switch(&'static str);
pub struct Number(&'static str);
pub struct Word(&'static str);

pub const GOAL: Word = Word("wavelift-goal");
pub const TRIAL_CODEGEN: Switch = Switch("wavelift-trial-codegen");
pub const MARK_REWRITES: Switch = Switch("wavelift-mark-rewrites");
pub const CHECK_PLANS: Switch = Switch("wavelift-check-plans");
pub const NO_VECTOR: Switch = Switch("disable-promote-alloca-to-vector");
pub const NO_LDS: Switch = Switch("disable-promote-alloca-to-lds");
pub const WAVE_COMBINE: Switch = Switch("amdgpu-enable-uniform-intrinsic-combine");
pub const VECTOR_LIMIT: Number = Number("amdgpu-promote-alloca-to-vector-limit");
pub const MAX_REGS: Number = Number("amdgpu-promote-alloca-to-vector-max-regs");
pub const VGPR_RATIO: Number = Number("amdgpu-promote-alloca-to-vector-vgpr-ratio");
pub const LOOP_WEIGHT: Number = Number("promote-alloca-vector-loop-user-weight");
pub const CODE_OBJECT_VERSION: Number = Number("amdhsa-code-object-version");

/// Reads a number as LLVM does in options and attributes, where `0x10` and `020` are 16.
pub fn parse_number(text: &str) -> Option<u32> {
    let mut number = 0;
    // SAFETY: the string and the number outlive the call.
    unsafe { shim::wavelift_parse_unsigned(Text::of(text), &mut number) }.then_some(number)
}

impl Switch {
    pub fn given(&self) -> Option<bool> {
        // SAFETY: the option is a `cl::opt<bool>`, which lives as long as the process.
        unsafe { shim::wavelift_bool_option(Text::of(self.0)).as_ref() }.copied()
    }

    pub fn is_on(&self) -> bool {
        self.given() == Some(true)
    }

    /// Changes the option for the whole process. Call it once, before threads read it.
    pub fn force(&self, value: bool) {
        // SAFETY: the option is a `cl::opt<bool>`.
        unsafe { shim::wavelift_override_bool_option(Text::of(self.0), value) }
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

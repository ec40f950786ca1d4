//! The text of inline assembly, which inkwell does not show.

use super::Value;
use super::shim::Text;
use llvm_sys::core::{LLVMGetCalledValue, LLVMGetInlineAsmAsmString};

impl Value<'_> {
    /// `None` unless this is a call of inline assembly.
    pub fn assembly_text(self) -> Option<String> {
        if !self.is_inline_assembly() {
            return None;
        }
        let mut size = 0;
        // SAFETY: the call is one of inline assembly, which owns its text.
        unsafe {
            let text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(self.0), &mut size);
            Text::from_parts(text, size).read()
        }
    }
}

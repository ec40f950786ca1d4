//! LLVM's disassembler. All of the crate's `unsafe` is here.

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::Once;

use llvm_sys::disassembler::{
    LLVMCreateDisasmCPUFeatures, LLVMDisasmContextRef, LLVMDisasmDispose, LLVMDisasmInstruction,
};
use llvm_sys::target;

use crate::Processor;

// SAFETY: this is its signature in `llvm-c/Target.h`. `llvm-sys` leaves it out.
unsafe extern "C" {
    fn LLVMInitializeAMDGPUDisassembler();
}

pub struct Disassembler(LLVMDisasmContextRef);

impl Disassembler {
    pub fn new(processor: Processor, wave_size: usize) -> Self {
        static REGISTER: Once = Once::new();
        // SAFETY: these take no arguments, and `Once` keeps two threads from registering together.
        REGISTER.call_once(|| unsafe {
            target::LLVMInitializeAMDGPUTargetInfo();
            target::LLVMInitializeAMDGPUTargetMC();
            LLVMInitializeAMDGPUDisassembler();
        });
        let name = CString::new(processor.name()).expect("a processor's name has no NUL");
        let features = if wave_size == 32 { c"+wavefrontsize32" } else { c"+wavefrontsize64" };
        // SAFETY: the strings end in NUL and are copied. The callbacks and their data are optional.
        let context = unsafe {
            LLVMCreateDisasmCPUFeatures(
                c"amdgcn-amd-amdhsa".as_ptr(),
                name.as_ptr(),
                features.as_ptr(),
                ptr::null_mut(),
                0,
                None,
                None,
            )
        };
        assert!(!context.is_null(), "LLVM has no disassembler for {}", processor.name());
        Self(context)
    }

    /// The text and the length of the instruction at the start of `bytes`.
    pub fn decode(&self, bytes: &[u8]) -> Option<(String, usize)> {
        let mut text = [0u8; 256];
        // SAFETY: the context is live and not shared between threads. LLVM only reads `bytes`,
        // and keeps within both lengths.
        let length = unsafe {
            LLVMDisasmInstruction(
                self.0,
                bytes.as_ptr().cast_mut(),
                bytes.len() as u64,
                0,
                text.as_mut_ptr().cast(),
                text.len(),
            )
        };
        let text = CStr::from_bytes_until_nul(&text).ok()?.to_str().ok()?;
        (length > 0).then(|| (text.trim().to_owned(), length))
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        // SAFETY: `self` owns the context, and nothing uses it afterwards.
        unsafe { LLVMDisasmDispose(self.0) }
    }
}

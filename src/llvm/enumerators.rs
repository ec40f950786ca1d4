//! The numbers that cross LLVM's C API, as the host's headers give them.
//!
//! llvm-sys and inkwell have LLVM 22's numbers built in. Each one that they pass or return for us is
//! compared with the host's here, so a renumbering stops the build. List any other before using it.

use llvm_sys::target_machine::LLVMCodeGenFileType;
use llvm_sys::*;

/// A member of a C enum, in the host's numbering.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Enumerator(pub u32);

#[allow(dead_code, unused_imports, non_upper_case_globals, reason = "all of LLVM's, by its names")]
pub mod host {
    use super::Enumerator;

    /// What older hosts lack, and so never return. A host's own constant hides the one here.
    mod recent {
        pub const LLVMPtrToAddr: super::Enumerator =
            super::Enumerator(llvm_sys::LLVMOpcode::LLVMPtrToAddr as u32);
    }
    pub use recent::*;

    include!(concat!(env!("OUT_DIR"), "/enumerators.rs"));
}

/// That llvm-sys numbers these as the host does.
macro_rules! assert_same {
    (@ $ours:expr, $member:ident) => {
        const _: () = assert!(
            $ours as u32 == host::$member.0,
            concat!("this LLVM has renumbered ", stringify!($member))
        );
    };
    ($name:ident: $($member:ident)+) => { $(assert_same!(@ $name::$member, $member);)+ };
    ($($member:ident)+) => { $(assert_same!(@ $member, $member);)+ };
}

/// And that the host has no others. LLVM returns these enums, and Rust could not hold a new member.
macro_rules! assert_all_same {
    ($name:ident: $($member:ident)+) => {
        assert_same!($name: $($member)+);
        const _: () = assert!(
            [$($name::$member),+].len() == host::counts::$name,
            concat!("this LLVM has extended ", stringify!($name))
        );
    };
}

assert_all_same!(LLVMIntPredicate: LLVMIntEQ LLVMIntNE LLVMIntUGT LLVMIntUGE LLVMIntULT LLVMIntULE
    LLVMIntSGT LLVMIntSGE LLVMIntSLT LLVMIntSLE);
assert_all_same!(LLVMLinkage: LLVMExternalLinkage LLVMAvailableExternallyLinkage
    LLVMLinkOnceAnyLinkage LLVMLinkOnceODRLinkage LLVMLinkOnceODRAutoHideLinkage LLVMWeakAnyLinkage
    LLVMWeakODRLinkage LLVMAppendingLinkage LLVMInternalLinkage LLVMPrivateLinkage
    LLVMDLLImportLinkage LLVMDLLExportLinkage LLVMExternalWeakLinkage LLVMGhostLinkage
    LLVMCommonLinkage LLVMLinkerPrivateLinkage LLVMLinkerPrivateWeakLinkage);
assert_all_same!(LLVMVisibility: LLVMDefaultVisibility LLVMHiddenVisibility LLVMProtectedVisibility);
assert_all_same!(LLVMUnnamedAddr: LLVMNoUnnamedAddr LLVMLocalUnnamedAddr LLVMGlobalUnnamedAddr);
assert_all_same!(LLVMAtomicOrdering: LLVMAtomicOrderingNotAtomic LLVMAtomicOrderingUnordered
    LLVMAtomicOrderingMonotonic LLVMAtomicOrderingAcquire LLVMAtomicOrderingRelease
    LLVMAtomicOrderingAcquireRelease LLVMAtomicOrderingSequentiallyConsistent);
assert_all_same!(LLVMDiagnosticSeverity: LLVMDSError LLVMDSWarning LLVMDSRemark LLVMDSNote);

// These are only passed, or are read as integers.
assert_same!(LLVMAttributeReturnIndex LLVMAttributeFunctionIndex);
assert_same!(LLVMGEPFlagInBounds LLVMGEPFlagNUSW LLVMGEPFlagNUW);
assert_same!(LLVMCodeGenFileType: LLVMAssemblyFile LLVMObjectFile);
assert_same!(LLVMInlineAsmDialect: LLVMInlineAsmDialectATT LLVMInlineAsmDialectIntel);
assert_same!(LLVMCallConv: LLVMCCallConv LLVMFastCallConv LLVMSPIRKERNELCallConv
    LLVMAMDGPUKERNELCallConv LLVMAMDGPUVSCallConv LLVMAMDGPUGSCallConv LLVMAMDGPUPSCallConv
    LLVMAMDGPUCSCallConv LLVMAMDGPUHSCallConv LLVMAMDGPULSCallConv LLVMAMDGPUESCallConv);

// Versions extend these three, so `compat.rs` reads them first. inkwell then sees only these members.
assert_same!(LLVMValueKind: LLVMFunctionValueKind);
assert_same!(LLVMTypeKind: LLVMVoidTypeKind LLVMHalfTypeKind LLVMBFloatTypeKind LLVMFloatTypeKind
    LLVMDoubleTypeKind LLVMFP128TypeKind LLVMIntegerTypeKind LLVMPointerTypeKind LLVMVectorTypeKind
    LLVMArrayTypeKind LLVMStructTypeKind LLVMFunctionTypeKind LLVMLabelTypeKind LLVMMetadataTypeKind);
assert_same!(LLVMOpcode: LLVMAlloca LLVMLoad LLVMStore LLVMGetElementPtr LLVMPHI LLVMSelect LLVMCall
    LLVMICmp LLVMAdd LLVMSub LLVMMul LLVMUDiv LLVMSDiv LLVMURem LLVMSRem LLVMShl LLVMLShr LLVMAShr
    LLVMAnd LLVMOr LLVMXor LLVMFAdd LLVMFSub LLVMFMul LLVMFDiv LLVMFRem LLVMTrunc LLVMZExt LLVMSExt
    LLVMFPToUI LLVMFPToSI LLVMUIToFP LLVMSIToFP LLVMFPTrunc LLVMFPExt LLVMPtrToInt LLVMIntToPtr
    LLVMBitCast LLVMAddrSpaceCast LLVMAtomicCmpXchg LLVMAtomicRMW LLVMFence LLVMPtrToAddr);

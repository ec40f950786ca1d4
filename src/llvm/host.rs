//! Tells whether the host is the LLVM that the plugin was built for.
//!
//! The shim inlines LLVM's headers, so in any other build it reads the wrong bytes without a fault.

use super::{Machine, shim};
use inkwell::support::get_llvm_version;
use inkwell::targets::TargetMachine;
use std::mem::ManuallyDrop;

const VERSION: &str = env!("WAVELIFT_LLVM_VERSION");

/// The command finds this line in the plugin's file.
static BUILT_FOR: &str = concat!(
    "wavelift-built-for: LLVM ",
    env!("WAVELIFT_LLVM_VERSION"),
    " at ",
    env!("WAVELIFT_LLVM_BINDIR"),
    "\n"
);

fn refusal(host: &str) -> String {
    // Reading the line at run time keeps all of it in the file.
    let (_, ours) = std::hint::black_box(BUILT_FOR).trim_end().split_once(' ').unwrap_or_default();
    format!(
        "wavelift: this plugin is built for {ours}, but the compiler has {host}. \
         Build it again with WAVELIFT_LLVM_PREFIX set to the compiler's LLVM"
    )
}

/// LLVM keeps its ABI between patch releases, and a snapshot has the minor version 0.
pub fn check_version() -> Result<(), String> {
    let (major, minor, patch) = get_llvm_version();
    match VERSION.starts_with(&format!("{major}.{minor}.")) {
        true => Ok(()),
        false => Err(refusal(&format!("LLVM {major}.{minor}.{patch}"))),
    }
}

/// For the faults of a back end, which no interface reveals. A snapshot is before its release.
pub fn is_before(major: u32, minor: u32) -> bool {
    let (own_major, own_minor, _) = get_llvm_version();
    (own_major, own_minor) < (major, minor)
}

/// Snapshots of one version differ too. A machine's triple lies after its `DataLayout`, so the
/// host and our headers agree on it only if they agree on the size of that.
pub fn check_layout(machine: Machine) -> Result<(), String> {
    let triple = machine.triple();
    // SAFETY: the shim reads within the machine, and the bytes are read only if the size is right.
    let agrees = unsafe {
        let inlined = shim::wavelift_inlined_triple(machine.0);
        inlined.size() == triple.len() && inlined.bytes() == Some(triple.as_bytes())
    };
    if agrees { Ok(()) } else { Err(refusal("another build, whose structures differ")) }
}

impl Machine<'_> {
    pub fn cpu(self) -> String {
        // SAFETY: the machine is live, and stays the host's.
        let machine = ManuallyDrop::new(unsafe { TargetMachine::new(self.0) });
        machine.get_cpu().to_string()
    }

    pub fn triple(self) -> String {
        // SAFETY: the machine is live, and stays the host's.
        let machine = ManuallyDrop::new(unsafe { TargetMachine::new(self.0) });
        machine.get_triple().as_str().to_string_lossy().into_owned()
    }
}

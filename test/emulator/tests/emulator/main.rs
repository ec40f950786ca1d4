//! Tests of the emulator itself, most of them on a few lines of assembly.

mod commands;
mod faults;
mod semantics;
mod timing;

use std::path::Path;
use std::process::Command;

use wavelift_difftest::{LLVM_BIN, Launch};
use wavelift_emulator::{CodeObject, Fault, Processor, Run, run};

/// Runs clang on `source`, and returns what it writes.
fn clang(processor: Processor, source: &str, options: &[&str]) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("source"), source).unwrap();
    let result = Command::new(Path::new(LLVM_BIN).join("clang"))
        .args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-w"])
        .arg(format!("-mcpu={}", processor.name()))
        .args(options)
        .args(["source", "-o", "output"])
        .current_dir(&directory)
        .output()
        .unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    std::fs::read(directory.path().join("output")).unwrap()
}

/// A kernel `k(out, in)` in assembly. Its body starts with `out` in s[4:5], `in` in s[6:7], the
/// work-item's id in v0 and four times that in v1. It has 16 SGPRs.
#[derive(Clone, Copy)]
struct Kernel {
    processor: Processor,
    vgprs: u32,
    lds: u32,
    scratch: u32,
    work_items: u32,
}

const CDNA: Kernel =
    Kernel { processor: Processor::Gfx942, vgprs: 8, lds: 256, scratch: 16, work_items: 64 };
const RDNA: Kernel = Kernel { processor: Processor::Gfx1100, work_items: 32, ..CDNA };

impl Kernel {
    /// Semicolons part the instructions.
    fn assemble(self, body: &str) -> Vec<u8> {
        let Self { processor, vgprs, lds, scratch, .. } = self;
        let (name, body) = (processor.name(), body.replace(';', "\n"));
        let (own, wave_size) = match processor {
            Processor::Gfx942 => (format!(".amdhsa_accum_offset {vgprs}"), 64),
            Processor::Gfx1100 => (".amdhsa_wavefront_size32 1".to_owned(), 32),
        };
        let buffer = "{.size: 8, .value_kind: global_buffer, .address_space: global, .offset:";
        let source = format!(
            ".globl k\n.p2align 8\n.type k,@function
k:          s_load_dwordx4 s[4:7], s[0:1], 0
            v_lshlrev_b32 v1, 2, v0
            s_waitcnt lgkmcnt(0)
            {body}
            s_endpgm
.rodata\n.p2align 6\n.amdhsa_kernel k
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_next_free_vgpr {vgprs}
            .amdhsa_next_free_sgpr 10
            .amdhsa_group_segment_fixed_size {lds}
            .amdhsa_private_segment_fixed_size {scratch}
            .amdhsa_enable_private_segment 1
            .amdhsa_float_denorm_mode_32 3
            {own}
.end_amdhsa_kernel\n.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--{name}
amdhsa.kernels:
- {{.name: k, .symbol: k.kd, .args: [{buffer} 0}}, {buffer} 8}}], .kernarg_segment_size: 16,
   .kernarg_segment_align: 8, .group_segment_fixed_size: {lds}, .wavefront_size: {wave_size},
   .private_segment_fixed_size: {scratch}, .sgpr_count: 16, .vgpr_count: {vgprs},
   .max_flat_workgroup_size: 1024}}
.end_amdgpu_metadata\n"
        );
        clang(processor, &source, &["-xassembler"])
    }

    fn run_with_noise(self, body: &str, noise: u64) -> Result<Run, Fault> {
        let launch = Launch::out_in("k", [self.work_items, 1, 1], 1);
        let launch = Launch { step_limit: 10_000, ..launch };
        run(&CodeObject::parse(&self.assemble(body)).unwrap(), &launch, noise)
    }

    fn run(self, body: &str) -> Result<Run, Fault> {
        self.run_with_noise(body, 0)
    }

    /// What each work-item has in v2 at the end.
    fn values_with_noise(self, body: &str, noise: u64) -> Vec<u32> {
        let body = format!("{body}; s_waitcnt 0; global_store_dword v1, v2, s[4:5]");
        let out = self.run_with_noise(&body, noise).unwrap().buffers.remove(0).1;
        let dwords = out.chunks(4).map(|bytes| u32::from_le_bytes(bytes.try_into().unwrap()));
        dwords.take(self.work_items as usize).collect()
    }

    fn values(self, body: &str) -> Vec<u32> {
        self.values_with_noise(body, 0)
    }
}

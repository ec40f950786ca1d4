//! Shows that the tester computes what LLVM says, and that each of its checks can fail.

mod commands;
mod dispatch;
mod faults;
mod folding;
mod later_llvm;
mod refinement;
mod synthetic;
mod waves;

use wavelift_difftest::{Fault, Launch, Module, Outcome, Verdict, compare, run};

/// A kernel in which `%lane` is the x id, `%own` a random dword and `%dst` the lane's output.
/// `rest` follows it, and may add to the attributes `#0`.
fn source(body: &str, rest: &str) -> String {
    format!(
        r#"target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {{
        entry:
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
          %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
          %own = load i32, ptr addrspace(1) %src
          {body}
          ret void
        }}
        attributes #0 = {{ nounwind }}
        {rest}"#
    )
}

fn module(body: &str, rest: &str) -> Module {
    Module::parse(source(body, rest).as_bytes()).unwrap()
}

/// Stores `%r` as the lane's result.
fn returning(body: &str) -> String {
    format!("{body}\n store i32 %r, ptr addrspace(1) %dst")
}

fn launch(work_items: u32) -> Launch {
    Launch { step_limit: 100_000, ..Launch::out_in("k", [work_items, 1, 1], 1) }
}

fn try_run(body: &str, rest: &str) -> Result<Outcome, Fault> {
    run(&module(body, rest), &launch(64))
}

/// The first dword of each lane's output, which must be defined.
fn first_dwords(outcome: &Outcome) -> Vec<u32> {
    let out = &outcome.buffers[0];
    assert!(out.defined.iter().all(|&bits| bits == 0xff));
    out.bytes.chunks(64).map(|row| u32::from_le_bytes(*row.first_chunk().unwrap())).collect()
}

#[track_caller]
fn assert_results(body: &str, rest: &str, expected: impl Fn(u32) -> u32) {
    let found = first_dwords(&try_run(&returning(body), rest).unwrap());
    assert_eq!(found, (0..64).map(expected).collect::<Vec<_>>(), "{body}");
}

fn verdict(reference: &str, candidate: &str) -> Verdict {
    compare(&module(reference, ""), &module(candidate, ""), &launch(64))
}

#[track_caller]
fn assert_mismatch(verdict: Verdict, text: &str) {
    assert!(matches!(&verdict, Verdict::Mismatch(found) if found.contains(text)), "{verdict}");
}

#[track_caller]
fn compared_bytes(verdict: Verdict) -> u64 {
    match verdict {
        Verdict::Same(agreement) => agreement.compared_bytes,
        other => panic!("{other}"),
    }
}

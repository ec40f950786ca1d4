//! The `wavelift-difftest` command.

use std::collections::BTreeSet;
use std::process::Command;

use tempfile::TempDir;

use crate::{returning, source};

/// Runs the command in a directory; gives its exit status and all that it prints.
fn difftest(directory: &TempDir, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift-difftest"));
    let output = command.current_dir(directory).args(arguments).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

fn with_kernels(kernels: &[(&str, &str)]) -> TempDir {
    let directory = TempDir::new().unwrap();
    for (name, body) in kernels {
        std::fs::write(directory.path().join(name), source(body, "")).unwrap();
    }
    directory
}

#[test]
fn stock_llvm_gives_five_wrong_results_on_the_hazards() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../cases");
    let (status, printed) =
        difftest(&with_kernels(&[]), &["cases", cases, "--stock", "--filter=hazards"]);
    let wrong = printed.lines().filter(|line| line.contains("]: mismatch: "));
    let caught: BTreeSet<&str> = wrong.filter_map(|line| line.split(' ').nth(1)).collect();
    let expected = [
        "hazards/laundered-interior-pointer.ll",
        "hazards/objectsize-of-interior.ll",
        "hazards/overaligned-odd-size.ll",
        "hazards/vec3-fourth-slot.ll",
        "hazards/vote-after-divergent-exit.ll",
    ];
    assert_eq!((status, caught), (1, expected.into()));
}

#[test]
fn compare_succeeds_only_if_something_was_compared_and_agreed() {
    let directory = with_kernels(&[
        ("sum", &returning("%r = add i32 %own, %own")),
        ("shift", &returning("%r = shl i32 %own, 1")),
        ("square", &returning("%r = mul i32 %own, %own")),
        ("silent", ""),
        ("broken", "%x = udiv i32 1, 0"),
    ]);
    for (reference, candidate, status, text) in [
        ("sum", "shift", 0, "@k: same (2048 bytes in 8 runs, 0 discarded)"),
        ("sum", "square", 1, "@k: mismatch: arg0 has"),
        ("sum", "broken", 1, "the candidate faults: UndefinedBehaviour"),
        ("silent", "silent", 2, "nothing was compared for @k: it writes no defined byte"),
        ("broken", "sum", 2, "nothing was compared for @k: UndefinedBehaviour"),
        ("sum", "absent", 2, "cannot load absent"),
    ] {
        let found = difftest(&directory, &["compare", reference, candidate]);
        assert!(found.0 == status && found.1.contains(text), "{reference} {candidate}: {found:?}");
    }
}

#[test]
fn run_prints_memory_and_counts_prints_blocks() {
    let body = "store <3 x i32> <i32 171, i32 undef, i32 poison>, ptr addrspace(1) %dst";
    let directory = with_kernels(&[("k.ll", body)]);
    let (status, printed) = difftest(&directory, &["run", "k.ll", "--shape=2"]);
    assert!(
        status == 0 && printed.contains("\narg0+64: 000000ab uuuuuuuu pppppppp 00000000"),
        "{printed}"
    );

    let (_, printed) = difftest(&directory, &["counts", "k.ll", "--shape=16x4x4", "--json"]);
    let blocks = serde_json::json!([{"function": "k", "block": "entry", "runs": 4}]);
    let expected = serde_json::json!({"waves": 4, "steps": 24, "blocks": blocks});
    assert_eq!(serde_json::from_str::<serde_json::Value>(&printed).unwrap(), expected);
}

#[test]
fn run_can_use_the_inputs_that_were_made_up_for_another_build() {
    let copying = |ty: &str| {
        format!(
            "%at = getelementptr i8, ptr addrspace(1) %src, i32 8
             %x = load {ty}, ptr addrspace(1) %at \n store {ty} %x, ptr addrspace(1) %dst"
        )
    };
    let directory = with_kernels(&[("float", &copying("float")), ("int", &copying("i32"))]);
    let output =
        |arguments: &[&str]| difftest(&directory, &[&["run", "--synthetic"], arguments].concat());
    assert_ne!(output(&["int"]), output(&["float"]));
    assert_eq!(output(&["int", "--inputs-of=float"]), output(&["float"]));
}

#[test]
fn corpus_compiles_a_unit_without_fast_math_and_compares_it() {
    // With `fast`, -O3 would fold this to `%x` and so change its low bits.
    let body = "%at = getelementptr i8, ptr addrspace(1) %src, i32 4
        %x = load float, ptr addrspace(1) %at
        %raised = fadd fast float %x, 4096.0
        %rounded = fsub fast float %raised, 4096.0
        store float %rounded, ptr addrspace(1) %dst";
    let directory = with_kernels(&[("unit.ll", body)]);
    std::fs::create_dir(directory.path().join("project")).unwrap();
    let mut assemble = Command::new(concat!(env!("WAVELIFT_LLVM_BIN"), "/opt"));
    assemble.current_dir(&directory).args(["unit.ll", "-o", "project/unit.bc"]);
    assert!(assemble.status().unwrap().success());
    let (status, printed) = difftest(&directory, &["corpus", ".", "--stock"]);
    assert!(status == 0 && printed.ends_with("1 kernels, 1 compared; 0 failed\n"), "{printed}");
}

#[test]
fn a_required_shape_that_no_hardware_has_is_refused() {
    let directory = with_kernels(&[]);
    let shape = "#0 !reqd_work_group_size !{i32 65536, i32 65536, i32 2} {";
    std::fs::write(directory.path().join("k.ll"), source("", "").replacen("#0 {", shape, 1))
        .unwrap();
    let (status, printed) = difftest(&directory, &["run", "k.ll"]);
    assert!(status == 2 && printed.contains("BadLaunch: the kernel takes 1..=1024"), "{printed}");
}

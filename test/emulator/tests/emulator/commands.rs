//! The program, as a user runs it.

use std::path::Path;
use std::process::Command;

use wavelift_emulator::Processor;

use crate::{CDNA, clang};

const PROGRAM: &str = env!("CARGO_BIN_EXE_wavelift-emulator");

/// Checks the exit status, and returns what is printed.
#[track_caller]
fn emulator(directory: &Path, arguments: &[&str], code: i32) -> String {
    let result = Command::new(PROGRAM).args(arguments).current_dir(directory).output().unwrap();
    let printed = String::from_utf8([result.stdout, result.stderr].concat()).unwrap();
    assert_eq!(result.status.code(), Some(code), "{printed}");
    printed
}

/// This needs the plugin, which `cargo build` leaves beside the program.
#[test]
fn the_idioms_are_right_and_most_deletions_from_them_are_caught() {
    let plugin = Path::new(PROGRAM).with_file_name("libwavelift.so");
    let arguments = ["idioms", "--seeds=8", "--deletions=2", "--plugin", plugin.to_str().unwrap()];
    let printed = emulator(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), &arguments, 0);
    // Stock's code is right too. If it seems not to be, the emulator is at fault.
    assert!(printed.contains(" 0 failed; 0 fail under stock too"), "{printed}");
    let numbers = printed.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok());
    let [caught, all]: [u32; 2] = numbers.collect::<Vec<_>>().try_into().unwrap();
    assert!(all >= 100 && 4 * caught >= 3 * all, "{printed}");
}

#[test]
fn check_tells_agreement_a_mismatch_and_no_answer_apart() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, bytes| std::fs::write(directory.path().join(name), bytes).unwrap();
    let build = |value: &str, options: &[&str]| {
        let source =
            format!("kernel void k(global int *out, global int *in) {{ out[1] = {value}; }}");
        clang(Processor::Gfx942, &source, &[&["-xcl", "-O1"], options].concat())
    };
    write("reference", build("5", &["-c", "-emit-llvm"]));
    write("right", build("5", &[]));
    write("wrong", build("6", &[]));
    write("unlinked", build("5", &["-c"]));
    write("unknown", CDNA.assemble("v_cubeid_f32 v2, v0, v0, v0"));
    for (object, code, text) in [
        ("right", 0, "same on 16 seeds"),
        ("wrong", 1, "arg0 has 00000006 at byte 4, not 00000005"),
        ("unknown", 2, "v_cubeid_f32"),
        ("unlinked", 2, "not linked"),
        ("reference", 2, "not a 64-bit ELF file"),
    ] {
        let printed = emulator(directory.path(), &["check", "reference", object], code);
        assert!(printed.contains(text), "{printed}");
    }
}

#[test]
fn time_prints_both_scenarios_as_json() {
    let directory = tempfile::tempdir().unwrap();
    let object = CDNA.assemble("scratch_store_dword off, v0, off");
    std::fs::write(directory.path().join("object"), object).unwrap();
    let printed = emulator(directory.path(), &["time", "object", "--shape=64", "--json"], 0);
    let timing: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(timing["resident_waves"], 8.0);
    assert_eq!(timing["scratch_hits"]["bound"], "l1");
    assert_eq!(timing["scratch_competes"]["bound"], "l2_write");
}

#[test]
fn pair_runs_any_kernel_on_the_same_made_up_inputs() {
    let directory = tempfile::tempdir().unwrap();
    let build = |name: &str, bias: &str, options: &[&str]| {
        let source = format!(
            "typedef struct {{ char flag; global const float *row; }} Rows;
             global int scale;
             kernel void k(global float *out, Rows rows, ulong count, local float *kept) {{
               uint lane = __builtin_amdgcn_workitem_id_x();
               kept[lane] = rows.flag + {bias};
               for (ulong i = 0; i < count; i++) kept[lane] += rows.row[i + lane];
               out[lane] = kept[lane] * scale;
             }}"
        );
        let built =
            clang(Processor::Gfx942, &source, &[&["-xcl", "-cl-std=CL2.0"], options].concat());
        std::fs::write(directory.path().join(name), built).unwrap();
    };
    build("reference", "1", &["-O1", "-c", "-emit-llvm"]);
    build("plain", "1", &["-O1"]);
    build("loading", "(0 & ((volatile global int *)out)[lane + 64]) + 1", &["-O3"]);
    build("wrong", "2", &["-O3"]);
    let pair = |second, code| {
        let arguments = ["pair", "reference", "plain", second, "--seeds=4", "--group-size=64"];
        serde_json::from_str::<serde_json::Value>(&emulator(directory.path(), &arguments, code))
            .unwrap()
    };
    let right = pair("loading", 0);
    assert_eq!((&right["inputs_with_results"], &right["inputs_as_in_ir"]), (&4.into(), &4.into()));
    let loads = |build: usize| right["timings"][build]["counts"]["global_loads"].as_f64();
    assert!(loads(0) < loads(1), "{right}");
    assert!(pair("wrong", 1)["mismatch"].as_str().unwrap().contains("holds"));
}

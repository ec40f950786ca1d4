//! Shows that the source fuzzer finds faults, blames the right compiler, and loses no kernel.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// LLVM 22 folds the sum of a constant over the wave to that constant.
const SUM_OF_ONES: &str = "\
// build: cl2.0 gfx90a -O3
// launch: k 8x1x1
kernel void k(global unsigned *out, global const unsigned *in, unsigned n) {
  out[1] = in[1];
  out[0] = __builtin_amdgcn_wave_reduce_add_u32(1, 0);
}
";

fn llvm_bin() -> PathBuf {
    let prefix = std::env::var_os("LLVM_SYS_221_PREFIX").unwrap_or("/usr/lib/llvm-22".into());
    PathBuf::from(prefix).join("bin")
}

/// A working directory, with a `clang` and a `plugin` in it.
struct Bench(TempDir);

impl Bench {
    /// Its `clang` runs `script` and then stock clang. The script has the input in `$input`, and
    /// `$plugin` is set if the plugin was asked for.
    fn new(script: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        let clang = format!(
            r#"#!/bin/bash
            arguments=()
            while (($#)); do
              case $1 in
                -fpass-plugin=* | -fplugin=*) plugin=yes ;;
                -Xclang) if [[ $4 == -wavelift-* ]]; then shift 3; else arguments+=("$1"); fi ;;
                -c) input=$2; arguments+=("$1") ;;
                *) arguments+=("$1") ;;
              esac
              shift
            done
            {script}
            exec '{}/clang' "${{arguments[@]}}""#,
            llvm_bin().display()
        );
        bench.write("plugin", "");
        bench.write("script", &clang);
        // A file that this process has written may still be open in another test's child, and
        // could not be run. A copy by another process is safe.
        let mut copy = Command::new("cp");
        assert!(copy.args(["script", "clang"]).current_dir(&bench.0).status().unwrap().success());
        fs::set_permissions(bench.0.path().join("clang"), fs::Permissions::from_mode(0o755))
            .unwrap();
        bench
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift-fuzz"));
        command.args(arguments.split(' ')).args(["--llvm-bin=.", "--plugin=plugin"]);
        command.current_dir(&self.0);
        command
    }

    /// Checks the exit status, and that each of `texts` is printed.
    #[track_caller]
    fn expect(&self, arguments: &str, code: i32, texts: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(code), "{printed}");
        for text in texts {
            assert!(printed.contains(text), "no `{text}` in:\n{printed}");
        }
        printed
    }
}

#[test]
fn a_wrong_result_of_stock_clang_is_found_and_reduced_but_is_not_ours() {
    let bench = Bench::new("");
    bench.write("sum.cl", SUM_OF_ONES);
    let wrong = "mismatch: arg0 has 00000001 at byte 0, not 00000008";
    bench.expect("source check sum.cl --no-plugin", 1, &[wrong]);
    bench.expect("source check sum.cl", 0, &[&format!("stock: {wrong}")]);
    bench.expect("source shrink sum.cl --no-plugin", 0, &["sum.reduced.cl"]);
    bench.expect("source check sum.reduced.cl --no-plugin", 1, &[wrong]);
    let reduced = fs::read_to_string(bench.0.path().join("sum.reduced.cl")).unwrap();
    assert!(!reduced.contains("out[1]"), "{reduced}");
}

#[test]
fn a_crash_is_narrowed_to_its_kernel_and_the_rest_are_compared() {
    for complaint in ["", "on function @k3"] {
        let bench = Bench::new(&format!(
            "[[ $plugin ]] && grep -qw k3 $input && echo {complaint} >&2 && exit 9"
        ));
        let counts = [" 4 compiled", " 4 compared", " 1 failures, 1 crash"];
        bench.expect("source run --seeds 0..5 --keep kept", 1, &counts);
        bench.expect("source check kept/crash-kernel-3.cl", 1, &["crash: exit status: 9"]);
    }
}

#[test]
fn a_crash_that_needs_two_kernels_keeps_both() {
    let bench = Bench::new("[[ $plugin ]] && grep -qw k1 $input && grep -qw k2 $input && exit 9");
    bench.expect("source run --seeds 1..3 --keep kept", 1, &[" 2 compared", " 1 failures"]);
    bench.expect("source check kept/crash-kernels-1-to-2.cl", 1, &["crash"]);
}

#[test]
fn a_failure_of_the_back_end_that_stock_shares_passes() {
    let bench = Bench::new("[[ $input == *.bc ]] && grep -qw k1 ${input%/*}/source && exit 9");
    let counts = [" 1 compared", " 1 failed under stock clang too", " 0 failures"];
    bench.expect("source run --seeds 1..3 --only arithmetic", 0, &counts);
}

#[test]
fn a_wrong_result_is_narrowed_to_its_kernel() {
    let bench = Bench::new(r"[[ $plugin ]] && sed -i '/void k2(/,/^}/s/\] = s;/] = ~s;/' $input");
    let texts = ["kernel-2 (", " 3 compared", " 1 failures, 1 mismatch"];
    bench.expect("source run --seeds 1..4 --only arithmetic", 1, &texts);
}

#[test]
fn a_result_that_is_wrong_only_in_a_partial_group_is_found() {
    let bench = Bench::new("[[ $plugin ]] && sed -i 's/= 0;/= GROUP;/' $input");
    let kernel = "#define GROUP __builtin_amdgcn_workgroup_id_x()
        kernel void k(global int *out, global int *in, int n) { *out = 0; }";
    for (partial, code, text) in [("", 0, "same"), ("--partial 3x1x1", 1, "in the partial group")] {
        let header = format!("// build: cl2.0 gfx942 -O2\n// launch: k 8x1x1 {partial}\n");
        bench.write("k.cl", &(header + kernel));
        bench.expect("source check k.cl", code, &[text]);
    }
}

#[test]
fn an_undefined_result_is_no_agreement() {
    let bench = Bench::new("");
    bench.write(
        "k.cl",
        "// build: cl2.0 gfx942 -O2\n// launch: k 1x1x1
         kernel void k(global int *out, global int *in, int n) { int a; out[0] = 1; out[1] = a; }",
    );
    bench.expect("source check k.cl", 1, &["generator-bug"]);
}

#[test]
fn a_processor_that_the_compiler_lacks_is_left_out() {
    let bench = Bench::new("[[ ${arguments[*]} == *gfx803* ]] && exit 1");
    let printed = bench.expect("source run --seeds 1..3", 0, &["gfx906", " 2 compared"]);
    assert!(!printed.contains("gfx803"), "{printed}");
}

#[test]
fn a_plugin_that_does_not_load_stops_the_campaign() {
    let bench = Bench::new("[[ $plugin ]] && echo bad symbol >&2 && exit 1");
    bench.expect("source run", 1, &["cannot use the plugin", "bad symbol"]);
}

#[test]
fn the_checksum_of_a_csmith_program_is_compared() {
    Bench::new("").expect("csmith run --seeds 3..4", 0, &[" 1 compared"]);
    let bench = Bench::new("[[ $plugin ]] && sed -i 's/out = checksum/out = ~checksum/' $input");
    bench.expect("csmith run --seeds 3..4", 1, &["program-3 (", "1 mismatch"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let bench = Bench::new("");
    for arguments in ["show 1", "source show 1", "source run --seeds 0..1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = bench.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &[][..]), "{arguments}");
    }
}

#[test]
fn wrong_code_from_right_ir_is_found_and_is_ours_unless_stock_shares_it() {
    let kernel = "// build: cl2.0 gfx1100 -O2 -wavelift-goal=no-scratch\n// launch: k 8x1x1
        kernel void k(global int *out, global int *in, int n) { *out = 0x41424344; }";
    // After the real back end has run, this changes the constant in its object.
    let corrupt = r#"[[ $input == *.bc ]] && "$CLANG" "${arguments[@]}" &&
        exec sed -i s/DCBA/ECBA/ "${input%/*}/object""#;
    let corrupt = corrupt.replace("$CLANG", &llvm_bin().join("clang").display().to_string());
    let wrong = "wrong-code: arg0 has 41424345 at byte 0, not 41424344";
    for (when, code, text) in
        [("false", 0, "same"), ("[[ $plugin ]]", 1, wrong), ("true", 0, "stock-wrong-code")]
    {
        let bench = Bench::new(&format!("{when} && {corrupt}"));
        bench.write("k.cl", kernel);
        bench.expect("source check k.cl", code, &[text]);
    }
}

#[test]
fn a_campaign_keeps_to_one_processor() {
    let bench = Bench::new("");
    let texts = ["kernels for gfx942\n", " 3 agreed on the emulator"];
    bench.expect("source run --seeds 1..4 --processor gfx942 --only arithmetic", 0, &texts);
    bench.expect("show 1 --processor gfx90a", 0, &["amdhsa gfx90a"]);
    for fuzzer in ["run", "source run"] {
        bench.expect(&format!("{fuzzer} --processor gfx1"), 1, &["--processor must be one of"]);
    }
}

/// A script by which the plugin adds a line to the start of kernel 2.
fn adding(line: &str) -> String {
    format!(r"[[ $plugin && $input == */source ]] && sed -i '/void k2(/{{n;s/$/\n{line}/}}' $input")
}

/// Each leaves the result as it is.
const LARGE_ARRAY: &str = "uint big[400] = {0}; big[n % 400] = s; s |= big[in[1] % 400];";
const LONG_LOOP: &str = "for (uint i = 0; i < 200; i++) s += in[x + i] == s * 77 + i;";
const ARITHMETIC: &str = "source run --only arithmetic --seeds 1..4 --processor gfx942 --keep kept";

#[test]
fn a_kernel_that_is_worse_than_stocks_is_found_and_reduced() {
    let same = [" 3 held against stock's scratch and time; the worst takes 1.00 times"];
    Bench::new("").expect(ARITHMETIC, 0, &same);
    for (line, kind) in [(LARGE_ARRAY, "new-scratch"), (LONG_LOOP, "slower")] {
        let bench = Bench::new(&adding(line));
        bench.expect(ARITHMETIC, 1, &[" 3 held", "(seed 2)", &format!(" 1 failures, 1 {kind}")]);
        let file = format!("kept/{kind}-kernel-2");
        bench.expect(&format!("source shrink {file}.cl"), 0, &[]);
        bench.expect(&format!("source check {file}.reduced.cl"), 1, &[&format!("{kind}: ")]);
    }
}

#[test]
fn stock_sets_no_standard_where_it_crashes_or_is_wrong() {
    for fault in ["exit 9", r"sed -i '/void k2(/,/^}/s/\] = s;/] = ~s;/' $input"] {
        let is_stock = r#"[[ ! $plugin && ${arguments[*]} != *disable-llvm-passes* ]]"#;
        let script = format!("{is_stock} && grep -q 'void k2(' $input && {fault}");
        let bench = Bench::new(&format!("{script}\n{}", adding(LARGE_ARRAY)));
        bench.expect(ARITHMETIC, 0, &[" 2 held against", " 1 not held against"]);
    }
}

#[test]
fn only_an_unpinned_kernel_under_speed_is_held_against_stock() {
    // After the real compile, this writes a remark where one is asked for.
    let remark = format!(
        r#"for word in "${{arguments[@]}}"; do
          [[ $word == -foptimization-record-file=* ]] && '{}/clang' "${{arguments[@]}}" &&
            printf -- '--- !Passed\nName: Shielded\nFunction: k2\nArgs:\n  - Shield: x\n' > ${{word#*=}} &&
            exit
        done"#,
        llvm_bin().display()
    );
    let bench = Bench::new(&format!("{}\n{remark}", adding(LARGE_ARRAY)));
    let pin = r#"__attribute__((annotate("wavelift-home=lds")))"#;
    for (goal, pin, code, text) in [
        ("speed", "", 1, "Shielded in k2: Shield=x"),
        ("speed", pin, 0, "same\n"),
        ("no-scratch", "", 0, "same\n"),
    ] {
        let kernel = format!(
            "// build: cl2.0 gfx942 -O2 -wavelift-goal={goal}\n// launch: k2 8x1x1
             typedef unsigned uint;
             kernel void k2(global uint *out, global uint *in, uint n) {{
               uint s = *in;
               {pin} uint a[1] = {{s}};
               *out = *a + s;
             }}"
        );
        bench.write("k.cl", &kernel);
        bench.expect("source check k.cl", code, &[text]);
    }
}

#[test]
fn a_helper_in_another_file_is_linked_and_its_code_runs() {
    let text = r#"// launch: k 8x1x1
        #ifdef __HIP__
        #define KERNEL extern "C" __attribute__((__global__))
        #define HELPER __attribute__((device))
        #define global
        #else
        #define KERNEL kernel
        #define HELPER
        #endif
        HELPER int answer(void);
        #if !defined FILE || FILE == 0
        KERNEL void k(global int *out, global int *in, int n) { *out = answer(); }
        #endif
        #if !defined FILE || FILE == 2
        HELPER __attribute__((noinline)) int answer(void) { return 0x41424344; }
        KERNEL void other(global int *out, global int *in, int n) { *out = 1; }
        #endif"#;
    let builds =
        ["cl2.0 -flto", "cl2.0 -flto=thin", "hip -fgpu-rdc", "hip -fgpu-rdc -foffload-lto=thin"];
    let wrong = Bench::new("[[ ${arguments[*]} == *-DFILE=2* ]] && sed -i s/0x41/0x51/ $input");
    for (bench, code, result) in [(Bench::new(""), 0, "same"), (wrong, 1, "has 51424344")] {
        for build in builds.map(|build| build.replacen(' ', " gfx942 -O2 ", 1)) {
            bench.write("k.cl", &format!("// build: {build}\n// launch: other 1x1x1\n{text}"));
            bench.expect("source check k.cl --no-plugin", code, &[result]);
        }
    }
}

#[test]
fn a_family_of_builds_can_be_picked() {
    let bench = Bench::new("[[ $plugin && ${arguments[*]} == *-global-isel* ]] && exit 9");
    bench.expect("source run --seeds 1..2", 0, &[" 1 compared"]);
    bench.expect("source run --seeds 1..2 --only global-isel", 1, &["1 crash"]);
    bench.expect("source show 1 --only lto", 0, &["-flto", "FILE == "]);
}

//! Holds the interpreter's arithmetic against LLVM's constant folder.

use std::process::Command;

use wavelift_difftest::{Argument, Inputs, Launch, Module, compare};

use crate::{compared_bytes, source};

/// Stores each `(type, instruction)`, and compares that with what LLVM folds it to, both ways.
fn assert_folds_alike(pass: &str, instructions: &[(String, String)]) {
    const SLOT_BYTES: usize = 64;
    let stores = instructions.iter().enumerate().map(|(i, (ty, instruction))| {
        format!(
            "%x{i} = {instruction}
             %p{i} = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(1) %out, i32 {i}
             store {ty} %x{i}, ptr addrspace(1) %p{i}, align 1\n"
        )
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source(&stores.collect::<String>(), "")).unwrap();
    let mut opt = Command::new(concat!(env!("WAVELIFT_LLVM_BIN"), "/opt"));
    let output = opt.args(["-S", "-passes", pass]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).lines().find(|line| line.contains("%x")),
        None
    );

    let (original, folded) =
        (Module::load(file.path()).unwrap(), Module::parse(&output.stdout).unwrap());
    let buffer = Argument::Buffer(vec![0; SLOT_BYTES * instructions.len()]);
    let launch = Launch::new("k", [1, 1, 1], Inputs::Explicit(vec![buffer; 2]));
    assert!(compared_bytes(compare(&original, &folded, &launch)) > 0);
    assert!(compared_bytes(compare(&folded, &original, &launch)) > 0);
}

fn pairs<T: Copy>(values: &[T]) -> impl Iterator<Item = (T, T)> {
    values.iter().flat_map(move |&a| values.iter().map(move |&b| (a, b)))
}

#[test]
fn integers_of_many_widths() {
    for width in [7, 16, 32, 61, 64, 96, 128, 200] {
        let (ty, mut all) = (format!("i{width}"), Vec::new());
        let greatest = i128::MAX >> (128 - width.min(128));
        for (a, b) in pairs(&[0, 1, 5, -1, -6, greatest, -greatest, greatest / 3]) {
            let mut add = |instruction: String| all.push((ty.clone(), instruction));
            let divisions = if b == 0 { &[][..] } else { &["udiv", "sdiv", "urem", "srem"] };
            for op in ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"]
                .iter()
                .chain(divisions)
            {
                add(format!("{op} {ty} {a}, {b}"));
            }
            let saturating = if width > 64 {
                &[][..]
            } else {
                &["uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"]
            };
            for name in ["umin", "umax", "smin", "smax"].iter().chain(saturating) {
                add(format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b})"));
            }
            for name in ["fshl", "fshr"] {
                add(format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b}, {ty} 45)"));
            }
            for name in ["ctlz", "cttz", "abs"] {
                add(format!("call {ty} @llvm.{name}.{ty}({ty} {a}, i1 {})", b < 0));
            }
            for name in
                ["ctpop", "bitreverse"].into_iter().chain((width % 16 == 0).then_some("bswap"))
            {
                add(format!("call {ty} @llvm.{name}.{ty}({ty} {a})"));
            }
            for order in ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
                all.push(("i1".into(), format!("icmp {order} {ty} {a}, {b}")));
            }
            for name in
                ["uadd", "sadd", "usub", "ssub", "umul", "smul"].iter().filter(|_| width <= 64)
            {
                let pair = format!("{{ {ty}, i1 }}");
                all.push((
                    pair.clone(),
                    format!("call {pair} @llvm.{name}.with.overflow.{ty}({ty} {a}, {ty} {b})"),
                ));
            }
            for (cast, to) in
                [("trunc", width - 3), ("zext", width + 3), ("sext", width + 3), ("sext", 256)]
            {
                all.push((format!("i{to}"), format!("{cast} {ty} {a} to i{to}")));
            }
        }
        assert_folds_alike("instsimplify", &all);
    }
}

#[test]
fn floats_of_each_format() {
    let numbers =
        ["0.0", "-0.0", "1.0", "-2.5", "3.0", "0.0234375", "57344.0", "0x7FF0000000000000"];
    for (ty, suffix) in [("half", "f16"), ("bfloat", "bf16"), ("float", "f32"), ("double", "f64")] {
        let mut all = Vec::new();
        for (a, b) in pairs(&numbers) {
            let mut add = |instruction: String| all.push((ty.to_owned(), instruction));
            for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
                add(format!("{op} {ty} {a}, {b}"));
            }
            for name in ["minnum", "maxnum", "minimum", "maximum", "copysign"] {
                add(format!("call {ty} @llvm.{name}.{suffix}({ty} {a}, {ty} {b})"));
            }
            // LLVM does not fold these for bfloat.
            for name in ["fabs", "floor", "ceil", "trunc", "rint", "round"]
                .iter()
                .filter(|_| ty != "bfloat")
            {
                add(format!("call {ty} @llvm.{name}.{suffix}({ty} {a})"));
            }
            add(format!("call {ty} @llvm.fma.{suffix}({ty} {a}, {ty} {b}, {ty} 0.0234375)"));
            add(format!("call {ty} @llvm.ldexp.{suffix}.i32({ty} {a}, i32 -20)"));
            add(format!("fneg {ty} {a}"));
            add(format!("sitofp i32 -33333 to {ty}"));
            for order in ["oeq", "ogt", "ole", "une", "ult", "ord"] {
                all.push(("i1".into(), format!("fcmp {order} {ty} {a}, {b}")));
            }
            for class in [4, 8, 32, 64, 256, 512] {
                all.push((
                    "i1".into(),
                    format!("call i1 @llvm.is.fpclass.{suffix}({ty} {a}, i32 {class})"),
                ));
            }
            for cast in ["fptosi", "fptoui"] {
                all.push(("i16".into(), format!("{cast} {ty} {a} to i16")));
            }
        }
        assert_folds_alike("instsimplify", &all);
    }
}

#[test]
fn vectors_and_aggregates() {
    let words = "<3 x i32> <i32 u0x01020304, i32 u0xf5060708, i32 u0x090a0b0c>";
    let mut all: Vec<(String, String)> =
        ["i96", "<12 x i8>", "<6 x i16>", "<96 x i1>", "<3 x float>"]
            .map(|ty| (ty.to_owned(), format!("bitcast {words} to {ty}")))
            .into();
    let others = [
        ("<2 x i32>", format!("shufflevector {words}, {words}, <2 x i32> <i32 5, i32 poison>")),
        ("<3 x i32>", format!("select <3 x i1> <i1 1, i1 0, i1 1>, {words}, <3 x i32> poison")),
        ("<3 x i32>", format!("insertelement {words}, i32 1, i32 2")),
        (
            "<3 x i16>",
            "add <3 x i16> splat (i16 1), bitcast (<6 x i8> splat (i8 3) to <3 x i16>)".into(),
        ),
        ("i32", format!("call i32 @llvm.vector.reduce.xor.v3i32({words})")),
        ("{ i8, [2 x i64] }", "insertvalue { i8, [2 x i64] } zeroinitializer, i64 9, 1, 1".into()),
    ];
    all.extend(others.map(|(ty, instruction)| (ty.to_owned(), instruction)));
    assert_folds_alike("instsimplify", &all);
}

/// It is held against a count in the mask's bits, on every mask.
#[test]
fn the_first_set_element() {
    let module = |count: &str| {
        let body = format!(
            "%bits = trunc i32 %lane to i4
             %mask = bitcast i4 %bits to <4 x i1>
             {count}
             store i32 %count, ptr addrspace(1) %dst"
        );
        Module::parse(source(&body, "").as_bytes()).unwrap()
    };
    let by_bits = module(
        "%narrow = call i4 @llvm.cttz.i4(i4 %bits, i1 false)
         %count = zext i4 %narrow to i32",
    );
    let by_elements =
        module("%count = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)");
    assert!(
        compared_bytes(compare(&by_bits, &by_elements, &Launch::out_in("k", [16, 1, 1], 1))) > 0
    );
}

#[test]
fn amdgpu_intrinsics() {
    let mut all = Vec::new();
    let mut add = |ty: &str, call: String| {
        all.push((ty.to_owned(), format!("call {ty} @llvm.amdgcn.{call}")))
    };
    for number in ["1.0", "-2.75", "1.0e20", "1.0e300", "0.0"] {
        for segment in [0, 1, 2] {
            add("double", format!("trig.preop.f64(double {number}, i32 {segment})"));
        }
        for name in ["frexp.mant", "fract", "rcp"] {
            add("double", format!("{name}.f64(double {number})"));
        }
        add("i32", format!("frexp.exp.i32.f64(double {number})"));
    }
    for (a, b) in pairs(&["1.0", "-2.75", "8.0"]) {
        add("float", format!("fmed3.f32(float {a}, float {b}, float 2.0)"));
    }
    for (offset, length) in pairs(&[0, 3, 20, 31, 33]) {
        for name in ["ubfe", "sbfe"] {
            add("i32", format!("{name}.i32(i32 u0x9abcdef5, i32 {offset}, i32 {length})"));
        }
    }
    for selectors in ["03020100", "07060504", "0b0a0908", "ff0e0d0c"] {
        add("i32", format!("perm(i32 u0x8a3b7cdd, i32 u0x1122b344, i32 u0x{selectors})"));
    }
    assert_folds_alike("instcombine", &all);
}

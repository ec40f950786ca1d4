//! The definitions that let one text be OpenCL or HIP, with no headers.

use std::collections::BTreeSet;

use crate::source::build::{Build, Language};

const COMMON: &str = "\
typedef signed char schar;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef struct { uint words[70]; ushort halves[6]; } Table;
#define VECTOR(type, length) __typeof__(type __attribute__((ext_vector_type(length))))
#define ID(axis) __builtin_amdgcn_workitem_id_##axis()
";

const OPENCL: &str = "\
#define KERNEL kernel
#define HELPER CODE_LINKAGE
#define BUFFER global
#define TABLE DATA_LINKAGE constant
#define VARIABLE DATA_LINKAGE global
#define SHARED local
#define BITS(type, value) __builtin_astype(value, type)
";

const HIP: &str = "\
#define KERNEL extern \"C\" __attribute__((global))
#define HELPER CODE_LINKAGE __attribute__((device))
#define BUFFER
#define TABLE DATA_LINKAGE __attribute__((constant)) const
#define VARIABLE DATA_LINKAGE __attribute__((device))
#define SHARED __attribute__((shared))
#define BITS(type, value) __builtin_bit_cast(type, +(value))
";

const SPACES: [(&str, u32); 4] = [("global", 1), ("local", 3), ("constant", 4), ("private", 5)];

/// Builtins that some compilers or processors lack, and what then stands in for a call.
const OPTIONAL: [(&str, &str); 2] = [
    ("__builtin_amdgcn_wave_reduce_", "(value, strategy) __builtin_amdgcn_readfirstlane(value)"),
    ("__builtin_amdgcn_wavefrontsize", "() 64u"),
];

/// What must come before `kernels`.
pub fn prelude(build: &Build, kernels: &str) -> String {
    let is_hip = build.language == Language::Hip;
    let mut text = [COMMON, if is_hip { HIP } else { OPENCL }].concat();
    // Where there are several files, they share the helpers, and each has its own copy of the data.
    let (code, data) = if build.lto().is_some() { ("", " static") } else { (" static", "") };
    text += &format!("#define CODE_LINKAGE{code}\n#define DATA_LINKAGE{data}\n");
    for (space, number) in SPACES {
        let meaning = match (is_hip, build.has_address_spaces) {
            (false, _) => format!(" {space}"),
            (true, true) => format!(" __attribute__((address_space({number})))"),
            (true, false) => String::new(),
        };
        text += &format!("#define {}{meaning}\n", space.to_uppercase());
    }
    let words: BTreeSet<&str> = kernels.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for word in words {
        if let Some((_, fallback)) = OPTIONAL.iter().find(|(start, _)| word.starts_with(start)) {
            text += &format!("#if !__has_builtin({word})\n#define {word}{fallback}\n#endif\n");
        }
    }
    text
}

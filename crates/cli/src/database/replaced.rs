//! The flags of an entry that choose what is made, where it goes, and for which processor.

use crate::flags::Flag;

/// Each matches with a value too.
const OPTIONS: &str = "\
    -c -S -E -M -MM -MD -MMD -MP -MG -MV -o -emit-ast -emit-llvm -fsyntax-only -fembed-bitcode \
    -dependency-dot -dependency-file -dumpdir -gen-cdb-fragment-path \
    -module-dependency-dir -serialize-diagnostics -target -mcpu --amdgpu-target --analyze \
    --assemble --compile --cuda-compile-host-device --cuda-gpu-arch --cuda-host-only \
    --dependencies --genco --no-cuda-gpu-arch --no-offload-arch --offload --offload-arch \
    --offload-host-device --offload-host-only --offload-targets --output --precompile \
    --preprocess --serialize-diagnostics --user-dependencies --write-dependencies \
    --write-user-dependencies";
const PREFIXES: &str = "\
    -MF -MT -MQ -MJ -Wp,-M --target=amdgcn -save-temps --save-temps \
    -fsave-optimization-record -foptimization-record- -gsplit-dwarf -ftime-trace \
    -fproc-stat-report -save-stats --save-stats";
/// Beside host code they describe the host, which sets the sizes of types.
const TARGET_OPTIONS: &str = "--target -march";
/// Behind `-Xclang`, `-Xarch_device` and the like.
const FORWARDED_OPTIONS: &str = "\
    -dependency-file -emit-llvm -emit-llvm-bc -emit-obj -fembed-bitcode -flto -mcpu \
    -serialize-diagnostic-file -target-cpu -triple";

pub fn is_replaced(flag: &Flag, has_host_code: bool) -> bool {
    let text = flag.text();
    let name = text.split('=').next().unwrap_or_default();
    let is_among = |options: &str| options.split(' ').any(|option| option == name);
    if flag.is_forwarded() {
        return is_among(FORWARDED_OPTIONS);
    }
    is_among(OPTIONS)
        || PREFIXES.split(' ').any(|prefix| text.starts_with(prefix))
        || (!has_host_code && is_among(TARGET_OPTIONS))
}

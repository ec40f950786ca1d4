"""Configures the lit suites, one folder a feature.

Each setting is `--param NAME=VALUE`, or else the environment variable `WAVELIFT_NAME`:

plugin, wavelift             the programs under test (default: in target/release)
difftest, emulator           the testers (default: the same)
output                       where tests write (default: target/lit)
hiprtc                       a libhiprtc.so of the plugin's LLVM; without it, its test is skipped
valgrind                     run `%opt` under valgrind, and write its reports into this directory

WAVELIFT_LLVM_PREFIX names the LLVM that the plugin was built for. Its compilers are tested, and the
programs that only read their output are LLVM 22's. For a test that needs certain versions, there
are the features `llvm-N` and `llvm-from-N`, `debian-llvm` for Debian's builds, and `static-llvm`
for one that has no shared library.
"""

import os
import resource
import shlex
import subprocess
from pathlib import Path
from typing import Any

import lit.formats

# lit runs this file with these two already defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

SECONDS_PER_TEST = 300
BYTES_PER_PROCESS = 4 << 30
VALGRIND_SLOWDOWN = 10
OLDEST_LLVM = 19
# What compiles, or writes IR that a compiler will read.
COMPILERS = [
    "clang",
    "clang++",
    "ld.lld",
    "llc",
    "llvm-as",
    "llvm-dis",
    "llvm-extract",
    "llvm-link",
    "opt",
]


def setting(name: str) -> str | None:
    value: str | None = lit_config.params.get(name, os.environ.get(f"WAVELIFT_{name.upper()}"))
    return value


def path_setting(name: str, default: Path) -> Path:
    return Path(setting(name) or default).absolute()


def ask_llvm(question: str, *variables: str) -> str:
    prefix = next(filter(None, map(os.environ.get, variables)), None)
    llvm_config = f"{prefix}/bin/llvm-config" if prefix else "llvm-config-22"
    return subprocess.check_output([llvm_config, question], text=True).strip()


def link_compilers(source: Path, directory: Path) -> Path:
    """A vendor's directory may also hold an `ld` or a `strip`, which must stay off the path."""
    directory.mkdir(parents=True, exist_ok=True)
    for name in COMPILERS:
        if (directory / name).resolve() != (source / name).resolve():
            (directory / name).unlink(missing_ok=True)
            (directory / name).symlink_to(source / name)
    return directory


suites = Path(__file__).resolve().parent
checkout = suites.parent.parent
target = Path(os.environ.get("CARGO_TARGET_DIR", checkout / "target")).absolute()
host = ("WAVELIFT_LLVM_PREFIX", "LLVM_SYS_221_PREFIX")
tools = Path(ask_llvm("--bindir", *host))
major = int(ask_llvm("--version", *host).partition(".")[0])
readers = ask_llvm("--bindir", "LLVM_SYS_221_PREFIX")
plugin = path_setting("plugin", target / "release/libwavelift.so")

config.name = "wavelift"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".cl", ".hip", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(suites)
config.test_exec_root = str(path_setting("output", target / "lit"))

config.available_features.add(f"llvm-{major}")
config.available_features.update(f"llvm-from-{n}" for n in range(OLDEST_LLVM, major + 1))
if tools == Path(f"/usr/lib/llvm-{major}/bin"):
    config.available_features.add("debian-llvm")
if ask_llvm("--shared-mode", *host) == "static":
    config.available_features.add("static-llvm")

compilers = link_compilers(tools, Path(config.test_exec_root, f"llvm-{major}"))
config.environment["PATH"] = os.pathsep.join([str(compilers), readers, config.environment["PATH"]])
# The packaging tests run cargo, which must find its toolchain and its earlier work.
config.environment.update(
    (name, value)
    for name, value in os.environ.items()
    if name == "HOME" or name.startswith(("CARGO_", "RUSTUP_", "LLVM_SYS_", "WAVELIFT_LLVM_"))
)

# After LLVM 23, only `-load` loads it in time for its options.
opt = ["opt", f"-load={plugin}", f"-load-pass-plugin={plugin}", "-wavelift-check-plans"]
opt += ["-verify-each", "-verify-analysis-invalidation"]
seconds = SECONDS_PER_TEST
if reports := setting("valgrind"):
    # Reports go to files because a test that expects opt to fail would hide an exit status.
    log = Path(reports).absolute() / "%%p.log"
    suppressions = suites / "valgrind.supp"
    opt = ["valgrind", "--quiet", f"--log-file={log}", f"--suppressions={suppressions}", *opt]
    seconds *= VALGRIND_SLOWDOWN

paths = {
    "%plugin": plugin,
    "%wavelift": path_setting("wavelift", target / "release/wavelift"),
    "%difftest": path_setting("difftest", target / "release/wavelift-difftest"),
    "%emulator": path_setting("emulator", target / "release/wavelift-emulator"),
    "%clang": tools / "clang",
    "%llvm-prefix": tools.parent,
    "%cases": checkout / "test/cases",
    "%checkout": checkout,
    "%target": target,
    "%kernels": suites / "Inputs/kernels",
    "%copy-checkout": suites / "Inputs/copy-checkout",
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]
config.substitutions += [("%opt", shlex.join(opt)), ("%llvm-major", str(major))]
# Before 22 there is no stock wave combine, and no option for it.
no_combine = "-amdgpu-enable-uniform-intrinsic-combine=0" if major >= 22 else ""
config.substitutions.append(("%no-stock-combine", no_combine))
# A Debian clang that cannot load the plugin.
config.substitutions.append(("%other-major", "22" if major == OLDEST_LLVM else str(OLDEST_LLVM)))
if hiprtc := setting("hiprtc"):
    config.available_features.add("hiprtc")
    config.substitutions.append(("%libhiprtc", shlex.quote(hiprtc)))

lit_config.maxIndividualTestTime = lit_config.maxIndividualTestTime or seconds
# Every test process inherits the limit from lit.
_, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
if ceiling == resource.RLIM_INFINITY or ceiling > BYTES_PER_PROCESS:
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES_PER_PROCESS, ceiling))

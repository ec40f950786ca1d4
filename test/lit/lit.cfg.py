"""Configures the lit suites, one folder a feature.

Each setting is `--param NAME=VALUE`, or else the environment variable `WAVELIFT_NAME`:

plugin, wavelift, difftest   the programs under test (default: in target/release)
output                       where tests write (default: target/lit)
valgrind                     run `%opt` under valgrind, and write its reports into this directory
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


def setting(name: str) -> str | None:
    value: str | None = lit_config.params.get(name, os.environ.get(f"WAVELIFT_{name.upper()}"))
    return value


def path_setting(name: str, default: Path) -> Path:
    return Path(setting(name) or default).absolute()


def llvm_tools() -> str:
    prefix = os.environ.get("LLVM_SYS_221_PREFIX")
    llvm_config = f"{prefix}/bin/llvm-config" if prefix else "llvm-config-22"
    return subprocess.check_output([llvm_config, "--bindir"], text=True).strip()


suites = Path(__file__).resolve().parent
checkout = suites.parent.parent
target = Path(os.environ.get("CARGO_TARGET_DIR", checkout / "target")).absolute()
tools = llvm_tools()
plugin = path_setting("plugin", target / "release/libwavelift.so")

config.name = "wavelift"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".cl", ".hip", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(suites)
config.test_exec_root = str(path_setting("output", target / "lit"))

config.environment["PATH"] = os.pathsep.join([tools, config.environment["PATH"]])
# The packaging tests run cargo, which must find its toolchain and its earlier work.
config.environment.update(
    (name, value)
    for name, value in os.environ.items()
    if name == "HOME" or name.startswith(("CARGO_", "RUSTUP_", "LLVM_SYS_"))
)

opt = ["opt", f"-load-pass-plugin={plugin}", "-verify-each", "-verify-analysis-invalidation"]
opt.append("-wavelift-check-plans")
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
    "%clang": Path(tools, "clang"),
    "%cases": checkout / "test/cases",
    "%checkout": checkout,
    "%target": target,
    "%kernels": suites / "Inputs/kernels",
    "%copy-checkout": suites / "Inputs/copy-checkout",
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]
config.substitutions.append(("%opt", shlex.join(opt)))

lit_config.maxIndividualTestTime = lit_config.maxIndividualTestTime or seconds
# Every test process inherits the limit from lit.
_, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
if ceiling == resource.RLIM_INFINITY or ceiling > BYTES_PER_PROCESS:
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES_PER_PROCESS, ceiling))

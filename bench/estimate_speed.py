#!/usr/bin/env python3
"""Holds the time that the estimate takes against that of LLVM's code generator, file by file."""

import argparse
import re
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from measure import BenchmarkError, run
from run import IDIOM_FLAGS, RELEASE, ROOT, corpus_units

LARGEST_SHARE = 0.10
TIMER = RELEASE / "examples/time_estimate"


def llc_seconds(source: Path) -> float:
    """The CPU time, which leaves the assembly beside the source."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    run(["llc-22", "-O3", "-mtriple=amdgcn-amd-amdhsa", source], ROOT)
    return used() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, help="a directory of .c kernels, or a corpus")
    parser.add_argument("--mcpu", choices=IDIOM_FLAGS, default="gfx942", help="for .c kernels")
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX")
    arguments = parser.parse_args()
    if not TIMER.is_file():
        parser.error("run `cargo build --release -p wavelift-cost --examples`")
    directory, mcpu = arguments.kernels.resolve(), arguments.mcpu
    names, flags = sorted(path.name for path in directory.glob("*.c")), IDIOM_FLAGS[mcpu]
    if (directory / "mcpu.txt").exists():
        mcpu = (directory / "mcpu.txt").read_text().strip()
        names, flags = corpus_units(directory, quick=False), ["-nogpulib"]
    target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={mcpu}"]
    if "hip" in flags:
        target = [f"--offload-arch={mcpu}", "--offload-device-only"]
    times = []
    with tempfile.TemporaryDirectory(prefix="wavelift-speed-") as temporary:
        optimised = Path(temporary) / "unit.ll"
        optimised.write_text("")
        idle = min(llc_seconds(optimised) for _ in range(5))
        for name in filter(arguments.only.search, names):
            clang = ["clang-22", "-O3", "-S", "-emit-llvm", *target, *flags, name]
            try:
                run([*clang, "-o", optimised], directory)
                generator = llc_seconds(optimised) - idle
            except BenchmarkError:
                continue
            estimate = float(run([TIMER, optimised.with_suffix(".s")], ROOT).stdout)
            print(f"{name:48}{1e3 * estimate:9.1f} ms of{1e3 * generator:9.1f}")
            times.append((estimate, generator))
    share = sum(own for own, _ in times) / sum(generator for _, generator in times)
    shares = [own / generator for own, generator in times if generator > 0]
    under = sum(each < LARGEST_SHARE for each in shares)
    print(f"{share:.3f} in all; median {statistics.median(shares):.3f}; worst {max(shares):.2f}")
    print(f"{under} of {len(shares)} files under {LARGEST_SHARE}")
    return 0 if share < LARGEST_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())

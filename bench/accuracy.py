#!/usr/bin/env python3
"""Holds the static time ratios of `wavelift compare` against those of the executed machine code."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import BenchmarkError, Json, compiled, keep_instructions, run
from run import IDIOM_FLAGS, RELEASE, ROOT, corpus_units

# The aims: so many kernels within this error, and none helped that executes this much slower.
LEAST_SHARE_OF_OURS = 0.90
LEAST_SHARE_OF_REAL = 0.85
LARGEST_ERROR = 0.25
SLOWER = 1.10
GROUP_SIZE = 256
SCENARIOS = ("scratch_competes", "scratch_hits")
HALVES = ("tuning", "held-out")
EMULATOR = RELEASE / "wavelift-emulator"


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str
    static: float
    executed: float
    executed_if_hits: float

    @staticmethod
    def of(name: str, kernel: Json, stock: Json, ours: Json) -> "Result":
        competes, hits = (ours[own]["cycles"] / stock[own]["cycles"] for own in SCENARIOS)
        return Result(name, kernel["verdict"], kernel["time_ratio"], competes, hits)

    def is_close(self) -> bool:
        return abs(self.static / self.executed - 1) <= LARGEST_ERROR


@dataclass(frozen=True)
class Unmeasured:
    name: str
    reason: str
    is_mismatch: bool


def half_of(unit: str) -> str:
    """By a rule that nothing about the kernels can sway."""
    return HALVES[zlib.crc32(unit.encode()) % 2]


def compare(directory: Path, units: list[str], options: list[str]) -> list[Json]:
    """The files that both sides compile."""
    command = [str(RELEASE / "wavelift"), "compare", *units, f"--group-size={GROUP_SIZE}"]
    command += ["--json", "--no-remarks", "--reuse-stock", *options]
    output = subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, check=False).stdout
    return list(filter(compiled, json.loads(output)["files"]))


def linked(file: Json) -> Iterator[Path]:
    """Links the objects that `compare` kept beside each side's assembly."""
    for side in ("stock", "wavelift"):
        command = file[side]["command"]
        kept = Path(command[command.index("-o") + 1])
        clang = [command[0], "--target=amdgcn-amd-amdhsa", "-nogpulib"]
        run([*clang, kept.with_suffix(".o"), "-o", kept.with_suffix(".hsaco")], ROOT)
        yield kept.with_suffix(".hsaco")


def time_ours(file: Json, seeds: int) -> Result:
    """A kernel `k(out, in)` runs on random bits."""
    commands = ([str(EMULATOR), "time", str(own), f"--seeds={seeds}"] for own in linked(file))
    timings = (json.loads(run([*command, "--json"], ROOT).stdout) for command in commands)
    return Result.of(Path(file["name"]).stem, file["kernels"][0], *timings)


def time_real(directory: Path, file: Json, seeds: int) -> Iterator[Result | Unmeasured]:
    """Each kernel whose code the plugin changes runs on inputs that are made up from its IR."""
    for kernel, is_same in zip(file["kernels"], keep_instructions(file), strict=True):
        # A change in a callee shows only in the time.
        if kernel["time_ratio"] is None or (is_same and kernel["time_ratio"] == 1):
            continue
        name = f"{Path(file['name']).stem[:24]} {kernel['demangled'][:30]}"
        try:
            command: list[str | Path] = [EMULATOR, "pair", directory / file["name"], *linked(file)]
        except BenchmarkError:
            yield Unmeasured(name, "its file does not link alone", is_mismatch=False)
            continue
        command += [f"--kernel={kernel['name']}", f"--group-size={kernel['group_size']}"]
        command += [f"--seeds={seeds}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        pair = json.loads(done.stdout or "{}")
        if pair.get("inputs_with_results") and not pair["mismatch"]:
            yield Result.of(name, kernel, *pair["timings"])
        else:
            reason = pair.get("mismatch") or pair.get("last_discard") or done.stderr.strip()
            yield Unmeasured(name, reason or "no input makes it write", done.returncode == 1)


def measure(
    arguments: argparse.Namespace, directory: Path, options: list[str], mcpu: str
) -> list[Result | Unmeasured]:
    if not is_corpus(directory):
        units = sorted(path.name for path in directory.glob("*.c"))
        files = compare(directory, units, [*options, "--", *IDIOM_FLAGS[mcpu]])
        return [time_ours(file, arguments.seeds) for file in files]
    units = list(filter(arguments.only.search, corpus_units(directory, quick=False)))
    files = compare(directory, [own for own in units if half_of(own) == arguments.half], options)
    return [own for file in files for own in time_real(directory, file, arguments.seeds)]


def is_corpus(directory: Path) -> bool:
    return (directory / "mcpu.txt").exists()


def show(title: str, measured: list[Result | Unmeasured], least_share: float) -> bool:
    print(f"\n== {title}\n{'kernel':56}static  executed  if scratch hits  verdict")
    results = [own for own in measured if isinstance(own, Result)]
    others = [own for own in measured if isinstance(own, Unmeasured)]
    for r in results:
        figures = f"{r.static:6.2f}{r.executed:10.2f}{r.executed_if_hits:17.2f}"
        print(f"{r.name:56}{figures}  {r.verdict}{'' if r.is_close() else ', far off'}")
    for own in others:
        print(f"{own.name:56}{'MISMATCH' if own.is_mismatch else 'not run'}: {own.reason[:80]}")
    if results:
        fields = ("static", "executed", "executed_if_hits")
        means = [statistics.geometric_mean(getattr(r, f) for r in results) for f in fields]
        print(f"{'geometric mean':56}{means[0]:6.2f}{means[1]:10.2f}{means[2]:17.2f}")
    close = sum(result.is_close() for result in results)
    wrong = sum(r.verdict == "helped" and r.executed > SLOWER for r in results)
    mismatches = sum(own.is_mismatch for own in others)
    print(
        f"{close} of {len(results)} within {LARGEST_ERROR:.0%}; {wrong} helped but slower; ", end=""
    )
    print(f"{mismatches} mismatched; {len(others) - mismatches} not run", flush=True)
    return close >= least_share * len(results) and wrong == mismatches == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("kernels", type=Path, nargs="+", help="directories of .c kernels, or corpora as for run.py")
    add("--mcpu", choices=IDIOM_FLAGS, action="append", help="for .c kernels; default: both")
    add("--goal", choices=["speed", "no-scratch"], action="append", help="default: both")
    add("--half", choices=HALVES, default="tuning", help="of a corpus; fit nothing to the other")
    add("--only", type=re.compile, default="", metavar="REGEX", help="only such units of a corpus")
    add("--launches", type=Path, metavar="FILE", help="give the plugin this launches file")
    add("--seeds", type=int, default=16, help="inputs to run each kernel on")
    add("--jobs", type=int, metavar="N")
    add("--keep", type=Path, help="keep the compilers' output here")
    arguments = parser.parse_args()
    common = [f"--jobs={arguments.jobs}"] if arguments.jobs else []
    common += [f"--launches={arguments.launches.resolve()}"] if arguments.launches else []
    is_met = True
    with tempfile.TemporaryDirectory(prefix="wavelift-accuracy-") as temporary:
        for at, directory in enumerate(own.resolve() for own in arguments.kernels):
            mcpus, least_share = arguments.mcpu or list(IDIOM_FLAGS), LEAST_SHARE_OF_OURS
            if is_corpus(directory):
                mcpus = (directory / "mcpu.txt").read_text().split()
                least_share = LEAST_SHARE_OF_REAL
            for mcpu in mcpus:
                keep = (arguments.keep or Path(temporary)).resolve() / f"{at}-{mcpu}"
                for goal in arguments.goal or ["speed", "no-scratch"]:
                    options = [*common, f"--mcpu={mcpu}", f"--goal={goal}", f"--keep={keep}"]
                    measured = measure(arguments, directory, options, mcpu)
                    is_met &= show(f"{directory}, {mcpu}, {goal}", measured, least_share)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())

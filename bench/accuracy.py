#!/usr/bin/env python3
"""Holds the static time ratios of `wavelift compare` against those of the executed machine code."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Json, run
from run import IDIOM_FLAGS, RELEASE, ROOT

# The aims: so many kernels within this error, and none helped that executes this much slower.
LEAST_SHARE = 0.85
LARGEST_ERROR = 0.25
SLOWER = 1.10
GROUP_SIZE = 256
SCENARIOS = ("scratch_competes", "scratch_hits")


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str
    static: float
    executed: float
    executed_if_hits: float
    waves: float

    def is_close(self) -> bool:
        return abs(self.static / self.executed - 1) <= LARGEST_ERROR


def executed(build: Json, seeds: int) -> Json:
    """Links the object that `compare` kept beside a side's assembly, and runs it."""
    command = build["command"]
    kept = Path(command[command.index("-o") + 1])
    linked = kept.with_suffix(".hsaco")
    run(
        [
            command[0],
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            kept.with_suffix(".o"),
            "-o",
            linked,
        ],
        ROOT,
    )
    output = run(
        [RELEASE / "wavelift-emulator", "time", linked, f"--seeds={seeds}", "--json"], ROOT
    )
    timing: Json = json.loads(output.stdout)
    return timing


def measure(arguments: argparse.Namespace, mcpu: str, goal: str, keep: Path) -> list[Result]:
    command: list[str | Path] = [RELEASE / "wavelift", "compare"]
    command += sorted(arguments.kernels.glob("*.c"))
    command += [f"--mcpu={mcpu}", f"--goal={goal}", f"--group-size={GROUP_SIZE}", f"--keep={keep}"]
    command += ["--json", "--no-remarks", "--reuse-stock", "--", *IDIOM_FLAGS[mcpu]]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    results = []
    for file in report["files"]:
        for kernel in (kernel for kernel in file["kernels"] if kernel["time_ratio"] is not None):
            stock, ours = (executed(file[side], arguments.seeds) for side in ("stock", "wavelift"))
            competes, hits = (ours[name]["cycles"] / stock[name]["cycles"] for name in SCENARIOS)
            figures = (kernel["time_ratio"], competes, hits, ours["resident_waves"])
            results.append(Result(Path(file["name"]).stem, kernel["verdict"], *figures))
    return results


def show(title: str, results: list[Result]) -> bool:
    print(f"\n== {title}\n{'kernel':24}static  executed  if scratch hits  waves  verdict")
    for r in results:
        figures = f"{r.static:6.2f}{r.executed:10.2f}{r.executed_if_hits:17.2f}{r.waves:7.1f}"
        print(f"{r.name:24}{figures}  {r.verdict}{'' if r.is_close() else ', far off'}")
    close = sum(result.is_close() for result in results)
    wrong = sum(r.verdict == "helped" and r.executed > SLOWER for r in results)
    means = [
        statistics.geometric_mean(getattr(r, f) for r in results)
        for f in ("static", "executed", "executed_if_hits")
    ]
    print(f"{'geometric mean':24}{means[0]:6.2f}{means[1]:10.2f}{means[2]:17.2f}")
    print(f"{close} of {len(results)} within {LARGEST_ERROR:.0%}; {wrong} helped but slower")
    return close >= LEAST_SHARE * len(results) and wrong == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, help="a directory such as test/cases/held-out")
    parser.add_argument("--mcpu", choices=IDIOM_FLAGS, action="append", help="default: both")
    parser.add_argument(
        "--goal", choices=["speed", "no-scratch"], action="append", help="default: both"
    )
    parser.add_argument("--seeds", type=int, default=16, help="inputs to run each kernel on")
    parser.add_argument("--keep", type=Path, help="keep the compilers' output here")
    arguments = parser.parse_args()
    is_met = True
    with tempfile.TemporaryDirectory(prefix="wavelift-accuracy-") as temporary:
        for mcpu in arguments.mcpu or IDIOM_FLAGS:
            for goal in arguments.goal or ["speed", "no-scratch"]:
                keep = (arguments.keep or Path(temporary)).resolve() / mcpu
                is_met &= show(f"{mcpu}, {goal}", measure(arguments, mcpu, goal, keep))
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())

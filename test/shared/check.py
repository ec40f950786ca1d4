#!/usr/bin/env python3
"""Holds the plugin against stock LLVM on the inputs of LLVM's own tests, in SHARED/upstream.

Every file must pass the verifier after our pass, with each goal. With goal=no-scratch, no function
may keep more allocas or wave calls than it does under stock LLVM.

The second line of each .ll file is `; flags: PASS OPTIONS`, and stock.tsv has stock LLVM's counts.
"""

import argparse
import csv
import os
import re
import resource
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SECONDS_PER_RUN = 20
BYTES_PER_RUN = 2 << 30
# Under half of what stock LLVM leaves.
MOST_ALLOCAS_LEFT = 55

# Stock LLVM's result is wrong for these, so they are only held to gaining nothing.
STOCK_IS_WRONG = {
    # It folds a value that is uniform in a loop but not after its divergent exit.
    "amdgpu-uniform-temporal-divergence.ll": {
        "temporal_divergence_ballot_chain",
        "temporal_divergence_ballot_user_outside",
        "temporal_divergence_readlane_of_not",
    },
    # It takes LDS although an undefined callee may need all of it.
    "promote-alloca-to-lds-constantexpr-use.ll": {"constant_expression_uses_some_lds_multi_level"},
}
WITHOUT_ALLOCAS = (
    "seed-122342-",
    "seed-172771-",
    "seed-80678-",
    "seed-226353-promote-alloca-vector-",
)

# The keys are the prefixes of the columns of stock.tsv.
COUNTED = {
    "allocas": re.compile(r" = alloca "),
    "wave_calls": re.compile(
        r"call .*@llvm\.amdgcn\.(ballot|readlane|readfirstlane|permlane64|wave\.(shuffle|reduce))"
    ),
}
DEFINITION = re.compile(r'define [^@]*@("[^"]*"|[^(]+)\(')

# For each key of COUNTED, the number in each function.
Counts = dict[str, Counter[str]]


class CheckError(Exception):
    """A file could not be compiled, or its baseline is in doubt."""


@dataclass(frozen=True)
class Tools:
    opt: Path
    plugin: Path


@dataclass(frozen=True)
class Case:
    path: Path
    pass_name: str
    flags: list[str]
    # Its row of stock.tsv.
    recorded: dict[str, str]


@dataclass(frozen=True)
class Result:
    failures: list[str]
    # None if the file did not compile.
    allocas_left: int | None


def read_cases(directory: Path) -> list[Case]:
    with (directory / "stock.tsv").open() as table:
        rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    if not rows or rows.keys() != {path.name for path in directory.glob("*.ll")}:
        raise CheckError(f"stock.tsv does not list exactly the files of {directory}")
    cases = []
    for name, row in sorted(rows.items()):
        header = re.match(r".*\n; flags: (\S+)(.*)", (directory / name).read_text())
        if not header:
            raise CheckError(f"line 2 of {name} is not `; flags: PASS OPTIONS`")
        cases.append(Case(directory / name, header[1], shlex.split(header[2]), row))
    return cases


def count(ir: str) -> Counts:
    counts: Counts = {kind: Counter() for kind in COUNTED}
    function = ""
    for line in ir.splitlines():
        if definition := DEFINITION.match(line):
            function = definition[1]
        elif line.startswith(" "):
            for kind, pattern in COUNTED.items():
                counts[kind][function] += bool(pattern.search(line))
    return counts


def left_after(tools: Tools, case: Case, *options: str) -> Counts:
    command = [str(tools.opt), *options, *case.flags, "-S", str(case.path)]
    # Symbolising a backtrace of libLLVM takes seconds.
    environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    try:
        run = subprocess.run(
            command, capture_output=True, text=True, timeout=SECONDS_PER_RUN, env=environment
        )
    except subprocess.TimeoutExpired:
        raise CheckError(f"no end after {SECONDS_PER_RUN} s: {shlex.join(command)}") from None
    if run.returncode != 0:
        complaint = run.stderr.partition("\n")[0]
        raise CheckError(f"status {run.returncode} ({complaint}): {shlex.join(command)}")
    return count(run.stdout)


def left_by_plugin(tools: Tools, case: Case, goal: str) -> Counts:
    options = [f"-load-pass-plugin={tools.plugin}", f"-passes=wavelift-{case.pass_name}"]
    options += [f"-wavelift-goal={goal}", "-verify-each", "-verify-analysis-invalidation"]
    return left_after(tools, case, *options)


def as_recorded(counts: Counts, case: Case, moment: str) -> Counts:
    """stock.tsv has only a file's totals. They vouch for this script's counts of each function."""
    for kind in COUNTED:
        found, recorded = counts[kind].total(), case.recorded[f"{kind}_{moment}"]
        if str(found) != recorded:
            raise CheckError(f"{kind}_{moment} is {found} here, but {recorded} in stock.tsv")
    return counts


def allowance(tools: Tools, case: Case) -> Counts:
    """What stock LLVM leaves, or what the input holds where stock LLVM crashes or is wrong."""
    before = as_recorded(count(case.path.read_text()), case, "before")
    allowed = before
    if case.recorded["allocas_after"] != "crash":
        stock = left_after(tools, case, f"-passes=amdgpu-{case.pass_name}")
        allowed = as_recorded(stock, case, "after")
    for kind in COUNTED:
        for function in STOCK_IS_WRONG.get(case.path.name, ()):
            allowed[kind][function] = before[kind][function]
    if case.path.name.startswith(WITHOUT_ALLOCAS):
        allowed["allocas"].clear()
    return allowed


def excesses(left: Counts, allowed: Counts) -> Iterator[str]:
    for kind in COUNTED:
        for function in left[kind] - allowed[kind]:
            found, most = left[kind][function], allowed[kind][function]
            yield f"@{function} keeps {found} {kind.replace('_', ' ')}; at most {most} may stay"


def check(tools: Tools, case: Case) -> Result:
    try:
        left_by_plugin(tools, case, "speed")
        left = left_by_plugin(tools, case, "no-scratch")
        return Result(list(excesses(left, allowance(tools, case))), left["allocas"].total())
    except CheckError as error:
        return Result([str(error)], None)


def check_total(results: list[Result]) -> bool:
    known = [result.allocas_left for result in results if result.allocas_left is not None]
    unknown = len(results) - len(known)
    passed = not unknown and sum(known) <= MOST_ALLOCAS_LEFT
    line = f"{sum(known)} allocas are left in all; at most {MOST_ALLOCAS_LEFT} may stay"
    if unknown:
        line += f", and {unknown} files were not counted"
    print(line if passed else f"FAIL {line}")
    return passed


def find_opt() -> Path:
    """stock.tsv records what LLVM 22 does, so no other version will do."""
    prefix = os.environ.get("LLVM_SYS_221_PREFIX")
    llvm_config = f"{prefix}/bin/llvm-config" if prefix else "llvm-config-22"
    return Path(subprocess.check_output([llvm_config, "--bindir"], text=True).strip(), "opt")


def limit_memory() -> None:
    """Each compiler inherits the limit."""
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY or ceiling > BYTES_PER_RUN:
        resource.setrlimit(resource.RLIMIT_DATA, (BYTES_PER_RUN, ceiling))


def main() -> int:
    target = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="SHARED")
    parser.add_argument("--plugin", type=Path, default=target / "release/libwavelift.so")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    if not args.plugin.is_file():
        parser.error(f"{args.plugin} is missing: run `cargo build --release` or pass --plugin")
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    try:
        tools = Tools(find_opt(), args.plugin.resolve())
        cases = read_cases(args.shared / "upstream")
    except (OSError, CheckError) as error:
        parser.error(str(error))

    limit_memory()
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(lambda case: check(tools, case), cases))
    for case, result in zip(cases, results, strict=True):
        for failure in result.failures:
            print(f"FAIL {case.path.name}: {failure}")
    verdicts = [not result.failures for result in results] + [check_total(results)]
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())

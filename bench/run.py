#!/usr/bin/env python3
"""Measures the plugin against stock LLVM with `wavelift compare`, and prints the targets' rows."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import measure
import tables
from measure import BenchmarkError, Settings

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target/release"
IDIOMS = ROOT / "test/cases/idioms"
# Without ROCm's parts, so that the figures are the same on every machine.
IDIOM_FLAGS = {
    "gfx942": ["-x", "cl", "-cl-std=CL2.0", "-nogpulib"],
    "gfx1100": ["-x", "hip", "-nogpulib", "-nogpuinc"],
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="*", type=Path, help="directories of PROJECT/UNIT.bc, each with a mcpu.txt")
    add("--goal", choices=["speed", "no-scratch"], action="append", help="default: both")
    add("--trial-codegen", action="store_true")
    add("--no-idioms", action="store_true")
    add("--upstream", type=Path, metavar="DIR", help="also count the allocas left in LLVM's tests")
    add("--only", type=re.compile, default="", metavar="REGEX", help="only units with such a name")
    add("--quick", action="store_true", help="only the corpus units in its quick.txt")
    add("--keep", type=Path, metavar="DIR", help="keep assembly, block weights and reports here")
    add("--reuse-stock", action="store_true", help="take stock from --keep; judges no times")
    add("--remarks", action="store_true", help="keep remarks and a page too; judges no times")
    add("--pass-share", action="store_true", help="compile again with -ftime-report")
    add("--worst", type=int, default=10, metavar="N", help="corpus kernels to list (default: 10)")
    add("--jobs", type=int, metavar="N")
    add("--flag", action="append", default=[], help="a clang flag for both sides: --flag=-g")
    add("--wavelift", type=Path, default=RELEASE / "wavelift")
    add("--plugin", type=Path, default=RELEASE / "libwavelift.so")
    add("--difftest", type=Path, default=RELEASE / "wavelift-difftest")
    arguments = parser.parse_args()
    if (arguments.reuse_stock or arguments.remarks) and not arguments.keep:
        parser.error("--reuse-stock and --remarks need --keep")
    programs = [arguments.wavelift, arguments.plugin]
    for program in programs if arguments.no_idioms else [*programs, arguments.difftest]:
        if not program.is_file():
            parser.error(f"{program} is missing: run `cargo build --release --workspace`")
    return arguments


def corpus_units(corpus: Path, quick: bool) -> list[str]:
    if quick:
        return (corpus / "quick.txt").read_text().split()
    units = (unit for unit in corpus.glob("*/*.bc") if unit.parent.name != "cache")
    return sorted(str(unit.relative_to(corpus)) for unit in units)


def benchmark(arguments: argparse.Namespace, settings: Settings) -> list[tables.Row]:
    rows: list[tables.Row] = []
    goal = settings.goal
    idioms = [path.name for path in sorted(IDIOMS.glob("*.c")) if arguments.only.search(path.name)]
    if idioms and not arguments.no_idioms:
        for mcpu, flags in IDIOM_FLAGS.items():
            report = measure.idioms(settings, IDIOMS, idioms, mcpu, flags)
            tables.list_kernels(f"idioms, {mcpu}, {goal}", report, len(idioms), by_name=True)
            rows += tables.idiom_rows(report)
    for corpus in arguments.corpus:
        mcpu = (corpus / "mcpu.txt").read_text().strip()
        units = list(filter(arguments.only.search, corpus_units(corpus, arguments.quick)))
        if units:
            report = measure.corpus(settings, corpus, units, mcpu)
            tables.list_kernels(f"corpus, {mcpu}, {goal}", report, arguments.worst, by_name=False)
            passes = measure.pass_seconds(report, corpus) if arguments.pass_share else None
            rows += tables.corpus_rows(report, not settings.remarks, passes)
    if arguments.upstream and goal == "no-scratch":
        rows.append(tables.upstream_row(*measure.allocas_left(settings, arguments.upstream)))
    if not rows:
        raise BenchmarkError("nothing was selected")
    return rows


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="wavelift-bench-") as temporary:
        for goal in arguments.goal or ["speed", "no-scratch"]:
            settings = Settings(
                wavelift=arguments.wavelift.resolve(),
                plugin=arguments.plugin.resolve(),
                difftest=arguments.difftest.resolve(),
                keep=(arguments.keep or Path(temporary)).resolve() / goal,
                goal=goal,
                trial_codegen=arguments.trial_codegen,
                reuse_stock=arguments.reuse_stock,
                remarks=arguments.remarks,
                jobs=arguments.jobs,
                flags=arguments.flag,
            )
            tables.print_rows(goal, benchmark(arguments, settings))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"bench: {error}")

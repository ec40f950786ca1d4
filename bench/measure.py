"""Runs `wavelift compare`, the tester and the compilers for the benchmark."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

# An object in the output of `wavelift compare --json`; docs/compare.md lists the fields.
Json = dict[str, Any]
# Runs by function and block.
Counts = dict[str, Counter[str]]

FILE_FAILED = 3
IDIOM_KERNEL = "k"
IDIOM_SHAPE = "16x4x4"
# Trip counts come from the inputs, so one draw would favour short or long loops by chance.
SEEDS = range(1, 9)
# Here the IR has the blocks of the machine code, and still has ordinary branches. The other
# options keep out intrinsics that the tester has no need to know; they change no block.
LATE_IR = [
    "-stop-before=si-annotate-control-flow",
    "-amdgpu-ir-lower-kernel-arguments=0",
    "-amdgpu-enable-lower-module-lds=0",
    "-amdgpu-codegenprepare-disable-idiv-expansion",
    "-amdgpu-codegenprepare-mul24=0",
]
# No option keeps this intrinsic out. It is a plain cast of a pointer that is known not to be null.
NONNULL_CAST = re.compile(r"call (.+?) @llvm\.amdgcn\.addrspacecast\.nonnull\.[\w.]+\((.+)\)")
BLOCK_NAME = re.compile(r"^(?:\.LBB\w+|; %bb\.\d+): +; %(\S+)", re.MULTILINE)
FUNCTION = re.compile(r"^([\w.$]+): *; @(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)
INSTRUCTION = re.compile(r"^\t([a-z][^;\n]*[^;\s])", re.MULTILINE)


class BenchmarkError(Exception):
    """A measurement could not be made."""


@dataclass(frozen=True)
class Settings:
    wavelift: Path
    plugin: Path
    difftest: Path
    keep: Path
    goal: str
    trial_codegen: bool
    reuse_stock: bool
    remarks: bool
    jobs: int | None
    flags: list[str]


def run(command: Sequence[str | Path], cwd: Path) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise BenchmarkError(f"{shlex.join(map(str, command))} failed:\n{result.stderr}")
    return result


def compare(settings: Settings, cwd: Path, arguments: list[str], flags: list[str]) -> Json:
    command = [str(settings.wavelift), "compare", *arguments, "--json", "--goal", settings.goal]
    command += [f"--plugin={settings.plugin}", f"--keep={settings.keep}"]
    command += [f"--html={settings.keep}/report.html" if settings.remarks else "--no-remarks"]
    command += ["--trial-codegen"] * settings.trial_codegen
    command += ["--reuse-stock"] * settings.reuse_stock
    command += [f"--jobs={settings.jobs}"] if settings.jobs else []
    command += ["--", *flags, *settings.flags]
    settings.keep.mkdir(parents=True, exist_ok=True)
    # On a terminal, the progress bar is worth the compilers' messages that come with it.
    stderr = None if sys.stderr.isatty() else subprocess.PIPE
    result = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=stderr, text=True, check=False
    )
    if result.returncode not in (0, FILE_FAILED):
        raise BenchmarkError(f"wavelift compare failed\n{result.stderr or ''}")
    (settings.keep / "report.json").write_text(result.stdout)
    report: Json = json.loads(result.stdout)
    return report


def corpus(settings: Settings, directory: Path, units: list[str], mcpu: str) -> Json:
    settings = replace(settings, keep=settings.keep / f"corpus-{mcpu}")
    return compare(settings, directory, [*units, f"--mcpu={mcpu}"], [])


def idioms(
    settings: Settings, directory: Path, units: list[str], mcpu: str, flags: list[str]
) -> Json:
    """Compares twice: to learn each side's command, and then with the counts of its blocks."""
    settings = replace(settings, keep=settings.keep / f"idioms-{mcpu}")
    settings.keep.mkdir(parents=True, exist_ok=True)
    path = settings.keep / "counts.json"
    path.write_text("{}")
    arguments = [*units, f"--mcpu={mcpu}", f"--counts={path}"]
    files = compare(settings, directory, arguments, flags)["files"]

    def both_sides(file: Json) -> tuple[str, dict[str, Counts]]:
        built = (side for side in ("stock", "wavelift") if file[side]["status"] == "ok")
        return file["name"], {side: block_counts(settings, file[side], directory) for side in built}

    with ThreadPoolExecutor(settings.jobs or os.cpu_count()) as pool:
        path.write_text(json.dumps(dict(pool.map(both_sides, files)), indent=1))
    return compare(replace(settings, reuse_stock=True), directory, arguments, flags)


def block_counts(settings: Settings, build: Json, cwd: Path) -> Counts:
    """How often waves run each block of the kernel in one side's build."""
    command = build["command"]
    assembly = Path(command[command.index("-o") + 1])
    late, kept = assembly.with_suffix(".late.ll"), assembly.with_suffix(".counts")
    if build["reused"] and kept.exists() and kept.stat().st_mtime >= assembly.stat().st_mtime:
        earlier: Counts = json.loads(kept.read_text())
        return earlier

    options = [word for option in LATE_IR for word in ("-mllvm", option)]
    # The output is MIR, whose first YAML document is the module.
    mir = run([*command, *options, "-o", "-"], cwd).stdout
    module = textwrap.dedent(mir.removeprefix("--- |\n").partition("\n...\n")[0])
    late.write_text(NONNULL_CAST.sub(r"addrspacecast \2 to \1", module))
    counts: Counts = defaultdict(Counter)
    for seed in SEEDS:
        launch = [f"--kernel={IDIOM_KERNEL}", f"--shape={IDIOM_SHAPE}", f"--seed={seed}"]
        output = run([settings.difftest, "counts", late, *launch, "--json"], cwd).stdout
        for block in json.loads(output)["blocks"]:
            counts[block["function"]][block["block"]] += block["runs"]

    body = assembly.read_text().partition(f"\n{IDIOM_KERNEL}:")[2].partition(".Lfunc_end")[0]
    if strangers := set(BLOCK_NAME.findall(body)) - set(counts[IDIOM_KERNEL]):
        raise BenchmarkError(f"{late} lacks blocks that {assembly} has: {sorted(strangers)}")
    kept.write_text(json.dumps(counts))
    return counts


def pass_seconds(report: Json, cwd: Path) -> float:
    """The CPU time of the plugin's own passes, over the files that both sides compiled."""
    seconds = []
    for file in filter(compiled, report["files"]):
        timings = run([*file["wavelift"]["command"], "-ftime-report", "-o", "-"], cwd).stderr
        # The last two columns before a name are user plus system time, and wall time.
        rows = re.findall(r"([\d.]+) \([ \d.]+%\) +[\d.]+ \([ \d.]+%\) +([^\d\s].*)", timings)
        seconds += [float(time) for time, name in rows if "wavelift" in name.lower()]
    if not seconds:
        raise BenchmarkError("-ftime-report names no pass of wavelift")
    return sum(seconds)


def compiled(file: Json) -> bool:
    return bool(file["stock"]["status"] == file["wavelift"]["status"] == "ok")


def keep_instructions(file: Json) -> list[bool]:
    """For each of a file's kernels, whether both sides have the same instructions."""

    def bodies(build: Json) -> dict[str, list[str]]:
        text = Path(build["command"][build["command"].index("-o") + 1]).read_text()
        # A label has its function's number, which another function's change can move.
        found = FUNCTION.findall(re.sub(r"\.LBB\d+", ".LBB", text))
        return {name: INSTRUCTION.findall(body) for name, body in found}

    stock, ours = bodies(file["stock"]), bodies(file["wavelift"])
    return [
        stock[k["name"]] == ours.get(k["name"]) if k["stock"] else False for k in file["kernels"]
    ]


def allocas_left(settings: Settings, directory: Path) -> tuple[int, int]:
    """Counts for stock and for the plugin. A pass that crashes has removed nothing.

    Line 2 of a test is `; flags: PASS OPT_FLAGS`.
    """
    stock = ours = 0
    alloca = re.compile(r"= alloca\b")
    for test in sorted(directory.resolve().glob("*.ll")):
        text = test.read_text()
        name, *flags = shlex.split(text.splitlines()[1].removeprefix("; flags:"))
        opt = ["opt-22", "-S", str(test), *flags]
        try:
            stock += len(alloca.findall(run([*opt, f"-passes=amdgpu-{name}"], directory).stdout))
        except BenchmarkError:
            stock += len(alloca.findall(text))
        opt += [f"-load-pass-plugin={settings.plugin}", f"-wavelift-goal={settings.goal}"]
        ours += len(alloca.findall(run([*opt, f"-passes=wavelift-{name}"], directory).stdout))
    return stock, ours

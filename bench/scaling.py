#!/usr/bin/env python3
"""Measures how the passes' time and memory grow when their input grows tenfold.

Time is the CPU time of the pass and the analyses that it asks for, by `opt -time-passes`. Memory is
opt's peak resident size, less that of only reading the input. Each is the least of several runs.

An input that outgrows the processor's caches slows any pass. To show how much, "control" is the
ratio of the times of LLVM's uniformity analysis alone, which both passes need.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

RELEASE = Path(__file__).resolve().parent.parent / "target/release"
TARGET_RATIO = 15
# No function grows with the module, so the caches are no excuse.
KERNELS_RATIO = 12
# A smaller difference is noise, and would make any ratio large.
MEMORY_FLOOR_MB = 1.0
# A pass's time includes that of the analyses that it asks for, which are also listed apart.
PASS_TIME = re.compile(r"Pass execution timing report.*?Total Execution Time: ([\d.]+)", re.DOTALL)

PRIVATE = "ptr addrspace(5)"
PROMOTE = "wavelift-promote-alloca<goal=no-scratch>"
COMBINE = "wavelift-uniform-intrinsic-combine"
CONTROL = "require<uniformity>"

Lines = Iterator[str]


def new_array(name: str) -> Lines:
    yield f"{name} = alloca [8 x i32], align 4, addrspace(5)"
    yield f"store <8 x i32> %words, {PRIVATE} {name}, align 4"


def update(array: str, n: int, result: str) -> Lines:
    """Turns %x{n} into `result` through one load and one store at an index that it gives."""
    yield f"%i{n} = and i32 %x{n}, 7"
    yield f"%slot{n} = getelementptr i32, {PRIVATE} {array}, i32 %i{n}"
    yield f"%old{n} = load i32, {PRIVATE} %slot{n}"
    yield f"{result} = add i32 %old{n}, %x{n}"
    yield f"store i32 {result}, {PRIVATE} %slot{n}"


def accesses(size: int) -> Lines:
    yield from new_array("%a")
    for n in range(size):
        yield from update("%a", n, result=f"%x{n + 1}")


def allocas(size: int) -> Lines:
    for n in range(size):
        yield from new_array(f"%a{n}")
        yield from update(f"%a{n}", n, result=f"%x{n + 1}")


def copies(size: int) -> Lines:
    yield from new_array("%a0")
    for n in range(size):
        yield f"%a{n + 1} = alloca [8 x i32], align 4, addrspace(5)"
        yield f"call void @llvm.memcpy({PRIVATE} %a{n + 1}, {PRIVATE} %a{n}, i32 32, i1 false)"
    yield from update(f"%a{size}", 0, result=f"%x{size}")


def diamond(n: int, inside: Lines) -> Lines:
    yield f"%c{n} = icmp ult i32 %x0, {n}"
    yield f"br i1 %c{n}, label %then{n}, label %else{n}"
    yield f"then{n}:"
    yield from inside
    yield f"br label %join{n}"
    yield f"else{n}:"
    yield f"br label %join{n}"
    yield f"join{n}:"


def blocks(size: int) -> Lines:
    yield from new_array("%a")
    for n in range(size):
        yield from diamond(n, update("%a", n, result=f"%new{n}"))
        yield f"%x{n + 1} = phi i32 [ %new{n}, %then{n} ], [ %x{n}, %else{n} ]"


def pointer_chain(link: Callable[[int], Lines]) -> Callable[[int], Lines]:
    """A chain in which `link` makes %p{n+1} from %p{n}."""

    def chain(size: int) -> Lines:
        yield from new_array("%p0")
        for n in range(size):
            yield from link(n)
        yield f"%x{size} = load i32, {PRIVATE} %p{size}"

    return chain


def gep_link(n: int) -> Lines:
    yield f"%p{n + 1} = getelementptr i32, {PRIVATE} %p{n}, i32 {-1 if n % 2 else 1}"


def other_slot(n: int) -> Lines:
    yield f"%q{n} = getelementptr i32, {PRIVATE} %p0, i32 {n % 8}"


def select_link(n: int) -> Lines:
    yield from other_slot(n)
    yield f"%c{n} = icmp ult i32 %x0, {n}"
    yield f"%p{n + 1} = select i1 %c{n}, {PRIVATE} %q{n}, {PRIVATE} %p{n}"


def phi_link(n: int) -> Lines:
    yield from diamond(n, other_slot(n))
    yield f"%p{n + 1} = phi {PRIVATE} [ %q{n}, %then{n} ], [ %p{n}, %else{n} ]"


def wave_folds(size: int) -> Lines:
    """Only the first operand is known to be uniform, so each fold enables the next."""
    for n in range(size):
        operand = f"%x{n}" if n else "%same"
        yield f"%w{n} = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 {operand}, i32 %lane)"
        yield f"%x{n + 1} = add i32 %w{n}, {n}"


def kernel(name: str, body: Lines, result: str) -> Lines:
    yield f"define amdgpu_kernel void @{name}("
    yield "ptr addrspace(1) %out, <8 x i32> %words, i32 %same) #0 {"
    yield "%lane = call i32 @llvm.amdgcn.workitem.id.x()"
    yield "%x0 = add i32 %lane, %same"
    yield from body
    yield f"store i32 {result}, ptr addrspace(1) %out"
    yield "ret void"
    yield "}"


def one_kernel(body: Callable[[int], Lines]) -> Callable[[int], Lines]:
    return lambda size: kernel("k", body(size), result=f"%x{size}")


def passes_an_array() -> Lines:
    yield from new_array("%a")
    yield f"%x1 = call i32 @helper({PRIVATE} %a, i32 %x0)"


def kernels(size: int) -> Lines:
    """Each needs a dry run of inlining, and has a global variable and an annotation of its own."""
    yield f"define i32 @helper({PRIVATE} %a, i32 %x0) #0 {{"
    yield from update("%a", 0, result="%x1")
    yield "ret i32 %x1"
    yield "}"
    for n in range(size):
        yield f"@shared{n} = addrspace(3) global i32 poison"
        yield from kernel(f"k{n}", passes_an_array(), result="%x1")
    entry = "{ ptr, ptr, ptr, i32, ptr }"
    yield '@goal = private constant [25 x i8] c"wavelift-goal=no-scratch\\00"'
    yield f"@llvm.global.annotations = appending global [{size} x {entry}] ["
    for n in range(size):
        yield f"{',' if n else ''}{entry} {{ ptr @k{n}, ptr @goal, ptr null, i32 {n}, ptr null }}"
    yield '], section "llvm.metadata"'


@dataclass(frozen=True)
class Shape:
    definitions: Callable[[int], Lines]
    passes: str = PROMOTE
    # What the pass removes.
    marker: str = " = alloca "
    most_time: int = TARGET_RATIO

    def module(self, size: int) -> Lines:
        """In lines, because a child's peak resident size starts from ours."""
        yield 'target triple = "amdgcn-amd-amdhsa"'
        yield from self.definitions(size)
        yield 'attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }'

    def count_in(self, module: Path) -> int:
        with module.open() as lines:
            return sum(self.marker in line for line in lines)


SHAPES = {
    "accesses": Shape(one_kernel(accesses)),
    "allocas": Shape(one_kernel(allocas)),
    "copies": Shape(one_kernel(copies)),
    "blocks": Shape(one_kernel(blocks)),
    "gep-chain": Shape(one_kernel(pointer_chain(gep_link))),
    "select-chain": Shape(one_kernel(pointer_chain(select_link))),
    "phi-chain": Shape(one_kernel(pointer_chain(phi_link))),
    "wave-folds": Shape(one_kernel(wave_folds), COMBINE, "call i32 @llvm.amdgcn.wave."),
    "kernels": Shape(kernels, most_time=KERNELS_RATIO),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def cost_of(command: list[str]) -> Cost:
    timed = [*command, "-time-passes", "-disable-verify", "-disable-output"]
    with subprocess.Popen(timed, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        report = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(timed)} failed:\n{report}")
    (seconds,) = PASS_TIME.findall(report)
    return Cost(float(seconds), usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    control_seconds: float
    outcome: str


def measure(shape: Shape, size: int, opt: list[str], runs: int) -> Measurement:
    with tempfile.TemporaryDirectory() as directory:
        source, result = Path(directory, "in.ll"), Path(directory, "out.ll")
        with source.open("w") as file:
            file.writelines(f"{line}\n" for line in shape.module(size))
        command = [*opt, str(source), f"-passes={shape.passes}"]
        subprocess.run([*command, "-S", "-o", str(result)], check=True)
        before, left = shape.count_in(source), shape.count_in(result)
        idle = cost_of([*opt, str(source), "-passes=no-op-function"])
        costs = [cost_of(command) for _ in range(runs)]
        controls = [cost_of([*opt, str(source), f"-passes={CONTROL}"]) for _ in range(runs)]
    return Measurement(
        seconds=min(cost.seconds for cost in costs),
        megabytes=max(min(cost.megabytes for cost in costs) - idle.megabytes, MEMORY_FLOOR_MB),
        control_seconds=min(cost.seconds for cost in controls),
        outcome={0: "all", before: "refused"}.get(left, f"{before - left} of {before}"),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES, help="default: all")
    parser.add_argument("--plugin", type=Path, default=RELEASE / "libwavelift.so")
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--size", type=int, default=1000, help="the smaller size")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    if not args.plugin.is_file():
        parser.error(f"{args.plugin} is missing: run `cargo build --release` or pass --plugin")
    if min(args.size, args.runs) < 1:
        parser.error("--size and --runs must be at least 1")

    opt = [args.opt, f"-load-pass-plugin={args.plugin.resolve()}"]
    print(
        f"{args.size} against {10 * args.size}; the target is at most {TARGET_RATIO}x,"
        f" and {KERNELS_RATIO}x for the time of kernels"
    )
    print(
        f"{'shape':13}{'ms':>18}{'ratio':>8}{'control':>9}{'MB':>16}{'ratio':>8}"
        "  promoted or folded"
    )
    missed = False
    for name in args.shape or SHAPES:
        small = measure(SHAPES[name], args.size, opt, args.runs)
        large = measure(SHAPES[name], 10 * args.size, opt, args.runs)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        over = time > SHAPES[name].most_time or memory > TARGET_RATIO
        missed |= over
        print(
            f"{name:13}{1000 * small.seconds:9.1f}{1000 * large.seconds:9.1f}{time:7.1f}x"
            f"{large.control_seconds / small.control_seconds:8.1f}x"
            f"{small.megabytes:8.1f}{large.megabytes:8.1f}{memory:7.1f}x"
            f"  {small.outcome}, {large.outcome}{'  OVER TARGET' if over else ''}",
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

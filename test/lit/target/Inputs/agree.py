"""Prints where the plugin's figures for a processor differ from the code generator's.

Usage: agree.py registers|lds CPU[:FEATURE]... -- OPT...

No figure is written down here: each is measured on both sides.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator

HEADER = 'target triple = "amdgcn-amd-amdhsa"\n'
TO_REGISTERS = "wavelift-promote-alloca-to-vector<goal=no-scratch>"
RATIO = '"amdgpu-promote-alloca-to-vector-vgpr-ratio"="4"'
VGPRS = 256
REGISTER_STEP = 4
GROUP_SIZES = (64, 256)

# What is compared, the code generator's answer, and the plugin's.
Answers = Iterator[tuple[str, object, object]]


def run(command: list[str], kernels: Iterable[str]) -> str:
    module = HEADER + "".join(kernels)
    done = subprocess.run(command, input=module, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout + done.stderr


def kernel(name: str, body: str, lanes: int = 64, attributes: str = "") -> str:
    size = f'"amdgpu-flat-work-group-size"="{lanes},{lanes}"'
    return f"define amdgpu_kernel void @{name}(i32 %i) {size} {attributes} {{ {body} ret void }}\n"


def array(dwords: int) -> str:
    return f"""
      %a = alloca [{dwords} x i32], align 4, addrspace(5)
      %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
      store i32 %i, ptr addrspace(5) %a.i
      %j = xor i32 %i, 1
      %a.j = getelementptr i32, ptr addrspace(5) %a, i32 %j
      %x = load i32, ptr addrspace(5) %a.j
      store i32 %x, ptr addrspace(1) null
    """


def occupancies(machine: list[str], kernels: Iterable[str]) -> list[int]:
    assembly = run(["llc", "-O1", *machine], kernels)
    return [int(waves) for waves in re.findall(r"; Occupancy: (\d+)", assembly)]


def registers(machine: list[str], opt: list[str]) -> Answers:
    """At a vgpr-ratio of 4, the largest array that moves has one byte for each register."""
    counts = range(REGISTER_STEP, VGPRS + 1, REGISTER_STEP)
    clobber = 'call void asm sideeffect "", "~{{v{}}}"()'.format
    measured = occupancies(machine, (kernel(f"k{n}", clobber(n - 1)) for n in counts))
    most = dict(zip(measured, counts, strict=True))
    probes = [(waves, n + extra) for waves, n in most.items() for extra in (0, REGISTER_STEP)]
    promoted = run(
        [*opt, "-S", f"-passes={TO_REGISTERS}"],
        (
            kernel(
                f"k{waves}.{n}",
                array(n // 4),
                attributes=f'"amdgpu-waves-per-eu"="{waves}" {RATIO}',
            )
            for waves, n in probes
        ),
    )
    for (waves, n), body in zip(probes, promoted.split("\ndefine ")[1:], strict=True):
        yield f"{n} registers fit at {waves} waves", n <= most[waves], "= alloca" not in body


def lds(machine: list[str], opt: list[str]) -> Answers:
    """The sizes are whole granules, which the hardware rounds up to and LLVM does not."""
    larger = {"-mcpu=gfx950": (1280, 160 << 10), "-mcpu=gfx1250": (2048, 320 << 10)}
    granule, most = larger.get(machine[0], (1024, 64 << 10))
    sizes = [n * granule for n in (2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 32, 33)] + [most]
    probes = [(lanes, size) for lanes in GROUP_SIZES for size in sizes]

    def kernels(rest: str) -> Iterator[str]:
        for n, (lanes, size) in enumerate(probes):
            yield f"@lds{n} = addrspace(3) global [{size} x i8] poison\n"
            yield kernel(f"k{n}", f"store volatile i8 0, ptr addrspace(3) @lds{n} {rest}", lanes)

    flags = ["-passes=wavelift-promote-alloca", "-pass-remarks-analysis=wavelift"]
    remarks = run([*opt, *flags, "-disable-output"], kernels(array(2)))
    planned = map(int, re.findall(r"planned for (\d+) wave", remarks))
    measured = occupancies(machine, kernels(""))
    for (lanes, size), theirs, ours in zip(probes, measured, planned, strict=True):
        yield f"waves with {size} bytes for {lanes} lanes", theirs, ours


def main() -> int:
    split = sys.argv.index("--")
    resource, *processors = sys.argv[1:split]
    opt = sys.argv[split + 1 :]
    measure = {"registers": registers, "lds": lds}[resource]
    status = 0
    for processor in processors:
        cpu, _, feature = processor.partition(":")
        machine = [f"-mcpu={cpu}", f"-mattr={feature}"]
        for question, theirs, ours in measure(machine, [*opt, *machine]):
            if theirs != ours:
                print(f"{processor}: {question}: {theirs} in the code generator, {ours} here")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

"""Judges the reports of `wavelift compare` against the project's targets, and prints them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, quantiles

from measure import Json, compiled, keep_instructions

# The targets.
WORST_TIME = 1.02
# Shares of the kernels that stock leaves with scratch, so that they apply to a part of a corpus.
FREED = {
    ("speed", "gfx942"): 25 / 74,
    ("no-scratch", "gfx942"): 55 / 74,
    ("no-scratch", "gfx1100"): 46 / 66,
}
COMPILE_TIME = 4
UNIT_CODE_SIZE = 4
UNIT_COMPILE_TIME = 10
UPSTREAM_ALLOCAS = 55
# Up to here no processor loses a wave, so the scheduler takes registers that it does not need.
FREE_REGISTERS = 64

SPEED_AIMS = {
    "vgpr-spills": "new VGPR spills",
    "new-scratch": "new scratch",
    "occupancy-floor": "occupancy under the floor",
    "more-scratch": "more scratch",
}
FIGURES = {
    "scratch": "scratch",
    "vgprs": "VGPRs",
    "vgpr_spills": "V spills",
    "sgpr_spills": "S spills",
    "lds": "LDS",
    "occupancy": "waves",
    "code_size": "code",
    "estimated_cycles": "est. cycles",
}


@dataclass(frozen=True)
class Row:
    measure: str
    value: str
    target: str = ""
    met: bool | None = None


def at_most(measure: str, value: float, limit: float | None, detail: str = "") -> Row:
    shown = (f"{value:.3f}" if isinstance(value, float) else str(value)) + detail
    if limit is None:
        return Row(measure, shown)
    return Row(measure, shown, f"at most {limit:g}" if limit else "0", value <= limit)


def kernels(report: Json) -> list[Json]:
    """Every kernel, with its file's name in a `label`."""
    return [
        {**kernel, "label": f"{file['name']} {kernel['demangled'][:32]}"}
        for file in report["files"]
        for kernel in file["kernels"]
    ]


def compared(report: Json) -> list[Json]:
    return [kernel for kernel in kernels(report) if kernel["stock"] and kernel["wavelift"]]


def largest(measure: str, ratios: dict[str, float], limit: float | None) -> list[Row]:
    name = max(ratios, key=ratios.__getitem__, default=None)
    return [at_most(measure, ratios[name], limit, f" ({name})")] if name else []


def mean_times(name: str, chosen: list[Json]) -> list[Row]:
    keys = {"time_ratio": "", "time_ratio_if_scratch_hits": ", if scratch hits"}
    means = {key: geometric_mean(kernel[key] for kernel in chosen) for key in keys if chosen}
    return [at_most(name + keys[key], mean, None) for key, mean in means.items()]


def common_rows(name: str, report: Json) -> list[Row]:
    rows = [at_most(f"{name}: files that fail", report["summary"]["failed_files"], 0)]
    both = compared(report)
    slower = sum(k["time_ratio"] > 1 + report["tolerance_percent"] / 100 for k in both)
    rows.append(Row(f"{name}: slower in modelled time", f"{slower} of {len(both)}"))
    ratios = {kernel["label"]: kernel["time_ratio"] for kernel in both}
    speed = report["goal"] == "speed"
    rows += largest(f"{name}: worst modelled time", ratios, WORST_TIME if speed else None)
    if not speed:
        more = sum(k["wavelift"]["scratch"] > k["stock"]["scratch"] for k in both)
        return [*rows, at_most(f"{name}: kernels with more scratch", more, 0)]
    for aim, wording in SPEED_AIMS.items():
        rows.append(at_most(f"{name}: {wording}", sum(aim in k["regressions"] for k in both), 0))
    return rows


def pressure_rows(name: str, report: Json) -> list[Row]:
    """Holds the planner's estimate against the back end's count. It needs the remarks."""
    ratios = []
    for kernel in compared(report):
        used = kernel["wavelift"]["vgprs"]
        for remark in kernel["remarks"]:
            estimate = re.search(r"need (\d+) vector registers", remark["message"])
            if estimate and used > FREE_REGISTERS and not kernel["wavelift"]["vgpr_spills"]:
                ratios.append(used / int(estimate[1]))
    if len(ratios) <= 1:
        return []
    deciles = quantiles(ratios, n=10, method="inclusive")
    spread = f"{deciles[0]:.2f}, {deciles[4]:.2f}, {deciles[8]:.2f} ({len(ratios)} kernels)"
    return [Row(f"{name}: VGPRs over our estimate, at 10, 50 and 90%", spread)]


def idiom_rows(report: Json) -> list[Row]:
    name, speed = f"idioms {report['mcpu']}", report["goal"] == "speed"
    rows = mean_times(f"{name}: modelled time", compared(report))
    stock, ours = (
        sum(bool(kernel[side] and kernel[side]["scratch"]) for kernel in kernels(report))
        for side in ("stock", "wavelift")
    )
    detail = f" of {len(report['files'])} (stock {stock})"
    rows.append(at_most(f"{name}: with scratch", ours, None if speed else 0, detail))
    return rows + common_rows(name, report)


def corpus_rows(report: Json, timed: bool, pass_seconds: float | None) -> list[Row]:
    goal, mcpu, summary = report["goal"], report["mcpu"], report["summary"]
    name, speed = f"corpus {mcpu}", goal == "speed"
    with_scratch = [kernel for kernel in compared(report) if kernel["stock"]["scratch"]]
    rows = mean_times(f"{name}: modelled time where stock has scratch", with_scratch)
    plain = [
        same
        for file in filter(compiled, report["files"])
        for kernel, same in zip(file["kernels"], keep_instructions(file), strict=True)
        if kernel["stock"] and not kernel["stock"]["scratch"]
    ]
    rows.append(Row(f"{name}: others with stock's instructions", f"{sum(plain)} of {len(plain)}"))

    freed = summary["freed_of_scratch"]
    row = Row(f"{name}: freed of scratch", f"{freed} of {len(with_scratch)}")
    if (goal, mcpu) in FREED:
        least = round(FREED[goal, mcpu] * len(with_scratch))
        row = Row(row.measure, row.value, f"at least {least}", freed >= least)
    rows += [row, *common_rows(name, report), *pressure_rows(name, report)]

    files = [file for file in report["files"] if compiled(file) and file["kernels"]]
    if not files:
        return rows
    timed = timed and not any(file["stock"]["reused"] for file in files)
    untimed = "" if timed else ", NOT A TIMING RUN"
    sizes, times = (
        {file["name"]: file["wavelift"][key] / file["stock"][key] for file in files}
        for key in ("code_size", "cpu_seconds")
    )
    rows += largest(f"{name}: code size, worst unit", sizes, None if speed else UNIT_CODE_SIZE)
    limit: float | None = UNIT_COMPILE_TIME if timed and not speed else None
    rows += largest(f"{name}: compile time, worst unit{untimed}", times, limit)

    stock, ours = summary["stock"]["cpu_seconds"], summary["wavelift"]["cpu_seconds"]
    # The time targets are not for a search through every plan.
    judged = timed and speed and not report["trial_codegen"]
    limit, detail = COMPILE_TIME if judged else None, f" ({stock:.1f} → {ours:.1f} CPU s)"
    rows.append(at_most(f"{name}: whole compile time{untimed}", ours / stock, limit, detail))
    if pass_seconds is not None:
        percent = 100 * pass_seconds / ours
        rows.append(at_most(f"{name}: our passes, % of compile time", percent, None))
    return rows


def upstream_row(stock: int, ours: int) -> Row:
    return at_most("allocas left in LLVM's tests", ours, UPSTREAM_ALLOCAS, f" (stock {stock})")


def print_table(title: str, lines: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n== {title}")
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip(), flush=True)


def print_rows(goal: str, rows: list[Row]) -> None:
    verdicts = {True: "met", False: "MISSED", None: ""}
    lines = [(row.measure, row.value, row.target, verdicts[row.met]) for row in rows]
    print_table(f"goal {goal}, against stock", [("measure", "value", "target", ""), *lines])


def change(kernel: Json, key: str) -> str:
    before, after = (
        format(kernel[side][key], ".3g" if kernel[side][key] >= 1e6 else ".0f")
        if kernel[side]
        else "-"
        for side in ("stock", "wavelift")
    )
    return after if before == after else f"{before}→{after}"


def list_kernels(title: str, report: Json, count: int, by_name: bool) -> None:
    """Lists failed files, each kernel that misses an aim, and `count` more of the slowest."""
    chosen = kernels(report)
    if not by_name:
        no_scratch = report["goal"] == "no-scratch"
        chosen = sorted(compared(report), key=lambda kernel: -kernel["time_ratio"])
        missed = [
            k for k in chosen if k["regressions"] or (no_scratch and k["wavelift"]["scratch"])
        ]
        others = [k for k in chosen if k["stock"]["scratch"] or k["time_ratio"] != 1]
        chosen = missed + [kernel for kernel in others if kernel not in missed][:count]
    lines = [["kernel", *FIGURES.values(), "ratio", ""]]
    for kernel in chosen:
        ratio = f"{kernel['time_ratio']:.3f}" if kernel["time_ratio"] else "-"
        figures = (change(kernel, key) for key in FIGURES)
        lines.append([kernel["label"], *figures, ratio, " ".join(kernel["regressions"])])
    print_table(title, lines)
    for file in report["files"]:
        for side in ("stock", "wavelift"):
            if file[side]["status"] != "ok":
                last = " | ".join(line[:120] for line in file[side]["message"].splitlines()[-2:])
                print(f"{file['name']}: {side}: {file[side]['status']}: {last}")

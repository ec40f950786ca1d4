#!/usr/bin/env python3
"""Fails if a module uses a layer that is not above it, or if the files' imports form a circle."""

import re
import sys
import tomllib
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Each may use only those before it. docs/architecture.md says what they are for.
LAYERS = [
    "llvm",
    "config",
    "uniformity",
    "stock::switch",
    "stock::withheld",
    "shield",
    "uniform_combine",
    "promote::object",
    "promote::analysis",
    "stock::shapes",
    "stock::budget",
    "promote::estimate",
    "promote::rewrite",
    "promote::prepare",
    "promote::remarks",
    "stock::vectors",
    "stock::late",
    "stock::early",
    "promote",
    "stock",
    "choose",
    "launches",
    "plugin",
]
CRATES = {
    "model": set(),
    "plan": {"model"},
    "cost": {"model"},
    "cli": {"model", "cost"},
}

Module = tuple[str, ...]


def modules(source: Path) -> dict[Module, Path]:
    def name(file: Path) -> Module:
        parts = file.relative_to(source).with_suffix("").parts
        return parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts

    return {name(file): file for file in sorted(source.rglob("*.rs"))}


def expand(tree: str) -> Iterator[Module]:
    """The paths in `a::{b, c::{d, e}}`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if innermost is None:
        yield from (tuple(path.split("::")) for path in tree.split(",") if path)
        return
    paths = ",".join(innermost[1] + item for item in innermost[2].split(",") if item)
    yield from expand(tree[: innermost.start()] + paths + tree[innermost.end() :])


def paths_in(file: Path) -> Iterator[Module]:
    code = re.sub(r"//.*", "", file.read_text().partition("#[cfg(test)]\nmod tests")[0])
    for tree in re.findall(r"\buse ([^;]+);", code):
        yield from expand(re.sub(r" as \w+|\s", "", tree))
    for path in re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;", "", code)):
        yield tuple(path.split("::"))


def imports(module: Module, known: dict[Module, Path]) -> set[Module]:
    """The files that it names. A file that a parent re-exports counts as that parent."""
    found = set()
    for path in paths_in(known[module]):
        base = () if path[0] == "crate" else module
        for part in path:
            if part == "super":
                base = base[:-1]
            elif part not in ("crate", "self"):
                if (*base, part) not in known:
                    break
                base = (*base, part)
        found.add(base)
    return found - {module}


def layer_of(module: Module) -> int | None:
    names = ("::".join(module[:length]) for length in (2, 1))
    return next((LAYERS.index(name) for name in names if name in LAYERS), None)


def plugin_faults(known: dict[Module, Path]) -> Iterator[str]:
    for module in filter(None, known):
        own = layer_of(module)
        if own is None:
            yield f"{known[module]} is in no layer"
            continue
        for used in imports(module, known):
            if (layer_of(used) or 0) > own:
                yield f"{known[module]} uses {'::'.join(used)}, which is a later layer"


def circles(known: dict[Module, Path]) -> Iterator[str]:
    # The wrappers are one module in several files, as LLVM's types refer to each other.
    def node(module: Module) -> Module:
        return module[:1] if module[:1] == ("llvm",) else module

    graph: dict[Module, set[Module]] = {node(module): set() for module in known}
    for module in known:
        graph[node(module)] |= set(map(node, imports(module, known))) - {node(module)}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "a circle of imports: " + " <- ".join(str(known[step]) for step in error.args[1])


def crate_faults(crate: Path) -> Iterator[str]:
    manifest = tomllib.loads((crate / "Cargo.toml").read_text())
    ours = (name for name in manifest.get("dependencies", {}) if name.startswith("wavelift-"))
    for name in sorted({name.removeprefix("wavelift-") for name in ours} - CRATES[crate.name]):
        yield f"{crate} uses the crate {name}, which is not above it"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    plugin = modules(root / "src")
    faults = [*plugin_faults(plugin), *circles(plugin)]
    for crate in sorted(root.glob("crates/*")):
        faults += [*crate_faults(crate), *circles(modules(crate / "src"))]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs the commands in the manual. Usage: run_pages.py CHECKOUT SCRATCH PAGE...

A page's `sh` blocks run in order, as one script, in a copy of the checkout. Each line of its
`output` blocks must be part of what they print. In `console` blocks, which hold set-up and long
commands, the program after each `$ ` must exist.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def blocks(text: str, *tags: str) -> list[str]:
    return [body for _, tag, body in BLOCK.findall(text) if tag in tags]


def programs(session: str) -> Iterator[str]:
    for command in re.findall(r"^ *\$ (.*)", session.replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(command, comments=True)
        yield next(word for word in words if word != "sudo" and not re.match(r"\w+=", word))


def problems(page: Path, copy: Path) -> Iterator[str]:
    text = (copy / page).read_text()
    if blocks(text, "bash", "shell"):
        yield "tag commands `sh` or `console`"

    target = copy / "target"
    path = os.pathsep.join([str(target / "release"), os.environ["PATH"]])
    for program in programs("".join(blocks(text, "console"))):
        if not shutil.which(copy / program if "/" in program else program, path=path):
            yield f"no program {program}"

    shell = ["bash", "-euxo", "pipefail", "-c", "".join(blocks(text, "sh"))]
    environment = os.environ | {"PATH": path, "PWD": str(copy), "CARGO_TARGET_DIR": str(target)}
    run = subprocess.run(shell, cwd=copy, env=environment, input="", capture_output=True, text=True)
    printed = run.stdout + run.stderr
    print(printed, file=sys.stderr)
    if run.returncode != 0:
        yield f"a command failed with status {run.returncode}"
    for line in "".join(blocks(text, "output")).splitlines():
        if line not in printed:
            yield f"nothing prints {line!r}"


def main() -> int:
    checkout, scratch, *pages = (Path(argument).absolute() for argument in sys.argv[1:])
    failed = False
    for page in (page.relative_to(checkout) for page in pages):
        copy = scratch / page.stem
        shutil.copytree(checkout, copy, ignore=shutil.ignore_patterns("target"))
        (copy / "target").symlink_to(checkout / "target")
        found = list(problems(page, copy))
        print(f"{page}: {'; '.join(found) or 'ok'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Prints each link to a file or heading that does not exist. Usage: check_links.py PAGE..."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from run_pages import BLOCK

LINK = re.compile(r"\]\(([^):#]*)(?:#([^)]*))?\)")


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def problems(page: Path) -> Iterator[str]:
    for name, anchor in LINK.findall(prose(page)):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{page}: no file {name}"
        elif anchor and anchor not in anchors(target):
            yield f"{page}: no heading {name}#{anchor}"


if __name__ == "__main__":
    sys.exit("\n".join(line for page in sys.argv[1:] for line in problems(Path(page))) or None)

"""Prints a JSON report's kernels as `%kernels` does, without the processor."""

import json
import sys
from pathlib import Path

files = json.loads(Path(sys.argv[1]).read_text())["files"]
kernels = sorted((k for file in files for k in file["kernels"]), key=lambda k: k["name"])
for side in ("stock", "wavelift"):
    for kernel in kernels:
        print(f"{kernel['name']} scratch={kernel[side]['scratch']} lds={kernel[side]['lds']}")

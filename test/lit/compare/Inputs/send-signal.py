"""send-signal.py NAME default|ignored COMMAND...: signals COMMAND while stubborn-clang waits."""

import os
import signal
import subprocess
import sys
from pathlib import Path

name, disposition, *command = sys.argv[1:]
number = signal.Signals[name]
signal.signal(number, signal.SIG_IGN if disposition == "ignored" else signal.SIG_DFL)
os.mkfifo("running")
with (
    subprocess.Popen(command, stdout=subprocess.DEVNULL) as process,
    Path("running").open() as running,
):
    running.readline()
    process.send_signal(number)
    if disposition == "ignored":
        Path("proceed").write_text("\n")
    running.read()
print("return code", process.returncode)

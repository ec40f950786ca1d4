"""Compiles HIP at run time. Usage: hiprtc.py LIBRARY SOURCE OUTPUT OPTION..."""

import ctypes
import sys
from pathlib import Path


def main() -> str | None:
    library, source, output, *options = sys.argv[1:]
    hiprtc = ctypes.CDLL(library)
    program = ctypes.c_void_p()

    def fetch(what: str) -> bytes:
        size = ctypes.c_size_t()
        hiprtc[f"hiprtcGet{what}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        hiprtc[f"hiprtcGet{what}"](program, buffer)
        return buffer.raw

    text = Path(source).read_bytes()
    if hiprtc.hiprtcCreateProgram(ctypes.byref(program), text, b"kernel.hip", 0, None, None):
        return "hiprtc cannot create a program"
    arguments = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    if hiprtc.hiprtcCompileProgram(program, len(options), arguments):
        return fetch("ProgramLog").decode(errors="replace")
    Path(output).write_bytes(fetch("Code"))
    return None


if __name__ == "__main__":
    sys.exit(main())

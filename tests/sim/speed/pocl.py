#!/usr/bin/python3
"""Prints the seconds that PoCL takes for tiled.cl at N = 1024, with no checks. It needs Debian's python3-pyopencl."""

import time
from importlib import import_module
from pathlib import Path
from typing import Any

# Neither need be installed where the types are checked.
numpy: Any = import_module("numpy")
pyopencl: Any = import_module("pyopencl")
SIZE: int = 1024


def main() -> None:
    platform = next(platform for platform in pyopencl.get_platforms() if "Portable" in platform.name)
    context = pyopencl.Context(platform.get_devices())
    queue = pyopencl.CommandQueue(context)
    multiply = pyopencl.Program(context, Path(__file__).with_name("tiled.cl").read_text()).build().multiply
    ones = numpy.ones(SIZE * SIZE, numpy.float32)
    matrices = [pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=ones) for _ in range(3)]

    def run() -> float:
        start: float = time.perf_counter()
        multiply(queue, (SIZE, SIZE), (16, 16), *matrices, numpy.int32(SIZE)).wait()
        return time.perf_counter() - start

    print(min(run() for _ in range(3)))


if __name__ == "__main__":
    main()

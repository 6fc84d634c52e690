#!/usr/bin/env python3
"""Times the simulator beside Oclgrind and PoCL on the same two cores, and then on more and more of the cores.

Usage: benchmark.py WARPGLASS
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE: Path = Path(__file__).resolve().parent
DOUBLE_PRODUCT: Path = HERE.parents[1] / "cases" / "matmul-tiled-double-1024.cu"
SKIPPED: int = 77
ARITHMETIC: tuple[str, ...] = (
    "sines", "powers", "logarithms", "fast_functions", "quotients", "remainders", "doubles", "double_functions",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], status: int = 0) -> tuple[Cost, bytes]:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start: float = time.perf_counter()
        child: subprocess.Popen[bytes] = subprocess.Popen(command, stdout=output, stderr=errors)
        _, result, usage = os.wait4(child.pid, 0)
        cost: Cost = Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
        if os.waitstatus_to_exitcode(result) != status:
            sys.exit(f"{command} did not exit with status {status}")
        output.seek(0)
        return cost, output.read()


def simulate(kernel: Path, *flags: str, status: int = 0) -> Cost:
    """The whole command, start-up and compiler included."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        cost, report = measure([sys.argv[1], "run", str(kernel), "--engine", "sim", "--json", *flags], status)
    if not json.loads(report)["launches"][0]["complete"] and "--check-for" not in flags:
        sys.exit(f"{kernel} was not checked whole")
    return cost


def run_oclgrind(size: int, folder: Path) -> float:
    matrix: str = f"<size={4 * size * size} float fill=1>\n"
    launch: Path = folder / "tiled.sim"
    launch.write_text(f"tiled.cl\nmultiply\n{size} {size} 1\n16 16 1\n{matrix * 3}<size=4 int> {size}\n")
    return measure(["oclgrind-kernel", "--data-races", "--uninitialized", "--num-threads", "2", str(launch)])[0].seconds


def oclgrind_rate(folder: Path) -> float:
    """Multiply-adds a second. Taking the difference of two sizes leaves its start-up out."""
    shutil.copy(HERE / "tiled.cl", folder)
    os.chdir(folder)
    return (128**3 - 16**3) / (run_oclgrind(128, folder) - run_oclgrind(16, folder))


def take_difference(kernel: str, name: str, small: int, large: int, *flags: str) -> float:
    """The seconds that the larger size takes more, which leaves out start-up, compiler and what is checked first."""
    seconds: list[float] = [
        min(simulate(HERE / kernel, "--set", f"{name}={size}", *flags).seconds for _ in range(2)) for size in (small, large)
    ]
    return seconds[1] - seconds[0]


def show_fast_products(oclgrind: float) -> None:
    rate: float = (2048**3 - 1024**3) / take_difference("tiled.cu", "N", 1024, 2048, "--check-for", "0.1")
    print(f"With --check-for, past its checked part: {rate / oclgrind:.0f} x Oclgrind")
    pocl: subprocess.CompletedProcess[bytes] = subprocess.run([HERE / "pocl.py"], capture_output=True, check=False)
    if pocl.returncode == 0:
        print(f"PoCL, which checks nothing: {1024**3 / float(pocl.stdout) / oclgrind:.0f} x Oclgrind")
    else:
        print("PoCL did not run; Debian's packages are pocl-opencl-icd and python3-pyopencl.")


def show_arithmetic() -> None:
    product: float = take_difference("rounds.cu", "ROUNDS", 4000, 64000) / 60000
    for kernel in ARITHMETIC:
        seconds: float = take_difference("rounds.cu", "ROUNDS", 4000, 12000, "--kernel", kernel) / 8000
        print(f"A round of {kernel}: {seconds / product:.0f} x one of a multiply-add")
    alone: float = take_difference("rounds.cu", "ROUNDS", 100, 100_000_100, "--set", "THREADS=1") / 1e8
    print(f"A round of one thread alone: {alone / (product / 2048):.1f} x that of a warp among many")


def show_programs() -> None:
    def launch(count: int) -> float:
        command: list[str] = [sys.argv[1], "exec", "--engine", "sim", str(HERE / "launches.cu"), "--", str(count)]
        return min(measure(command)[0].seconds for _ in range(4))

    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        print(f"200 small launches on a buffer 200 times as large: {launch(50_000_000) / launch(250_000):.1f} x as long")
    print(f"a[i] *= 2 on 200 MB: a peak of {simulate(HERE / 'scale.cu').megabytes / 200:.1f} x the buffer")


def show_cores(cores: list[int]) -> None:
    counts: list[int] = [2**power for power in range(len(cores).bit_length())]
    for kernel, size in (("tiled.cu", 2048), ("histogram.cu", 100_000_000), ("sum.cu", 100_000_000)):
        seconds: list[float] = []
        for count in counts:
            os.sched_setaffinity(0, cores[:count])
            seconds.append(simulate(HERE / kernel, "--set", f"N={size}").seconds)
        print(f"{kernel}: " + ", ".join(f"{seconds[0] / taken:.1f} x on {count}" for count, taken in zip(counts, seconds)))


def main() -> None:
    if shutil.which("oclgrind-kernel") is None:
        print("Oclgrind is not installed; Debian's package is oclgrind.")
        sys.exit(SKIPPED)
    sys.argv[1] = os.path.abspath(sys.argv[1])
    cores: list[int] = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:2])

    with tempfile.TemporaryDirectory() as name:
        rate: float = oclgrind_rate(Path(name))
        racy: Path = Path(name) / "racy.cu"
        racy.write_text("".join(DOUBLE_PRODUCT.read_text().rsplit("__syncthreads();", 1)))
        print(f"Oclgrind: {rate / 1e6:.2f} million multiply-adds a second")
        print(f"{'product':44}{'x Oclgrind':>11}{'seconds':>9}{'MB':>6}")

        def show(title: str, size: int, cost: Cost) -> None:
            print(f"{title:44}{size**3 / cost.seconds / rate:11.0f}{cost.seconds:9.2f}{cost.megabytes:6.0f}", flush=True)

        small: Cost = simulate(HERE / "tiled.cu")
        show("float, 16-tile, N=1024", 1024, small)
        show("double, 32-tile, N=1024", 1024, simulate(DOUBLE_PRODUCT))
        show("  with a barrier removed", 1024, simulate(racy, status=1))
        show("  with -G", 1024, simulate(DOUBLE_PRODUCT, "--no-optimise"))
        show("double, untiled, N=1024", 1024, simulate(HERE / "untiled.cu"))
        os.chdir(HERE)
        large: Cost = simulate(HERE / "tiled.cu", "--set", "N=2208")
        show("float, 16-tile, N=2208", 2208, large)

    print(
        f"{(2208 / 1024) ** 3:.1f} times the work on {(2208 / 1024) ** 2:.1f} times the buffers took "
        f"{large.seconds / small.seconds:.1f} times as long and {large.megabytes / small.megabytes:.1f} times the memory."
    )
    show_fast_products(rate)
    show_arithmetic()
    show_programs()
    show_cores(cores)


if __name__ == "__main__":
    main()

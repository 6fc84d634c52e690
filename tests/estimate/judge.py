#!/usr/bin/env python3
"""Holds estimates against the times that a GPU gave for the launches in launches/.

    judge.py PROGRAM PROFILE [PLOT.svg]    prints the figures, and fails if one misses its target
    judge.py PROGRAM PROFILE --measure     on that GPU: writes launches/PROFILE.times

PROGRAM is a warpglass, and PROFILE a built-in profile's name. Judging needs no GPU, and always gives the same figures.
"""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

FOLDER: Path = Path(__file__).resolve().parent / "launches"
LISTS: tuple[str, ...] = ("seen", "unseen", "blind")
MOST_MEAN_ERROR: float = 0.2
NEAR_FACTOR: float = 1.5
LEAST_NEAR_SHARE: float = 0.9
LEAST_INSIDE_SHARE: float = 0.8
ORDERED_FACTOR: float = 1.3


@dataclass(frozen=True)
class Launch:
    listed_in: str
    group: str
    limits: tuple[str, ...]
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    launch: Launch
    measured_ms: float
    estimate: dict[str, Any]

    @property
    def ratio(self) -> float:
        return float(self.estimate["ms"]) / self.measured_ms


def read_rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if line.strip() and not line.startswith("#")]


def read_launches() -> list[Launch]:
    return [
        Launch(name, row[0], tuple(row[1].split(",")), tuple(row[2:]))
        for name in LISTS
        for row in read_rows(FOLDER / f"{name}.txt")
    ]


def ask(program: str, launch: Launch, *options: str) -> dict[str, Any]:
    command = [program, "why", *launch.arguments, "--json", "--budget", "0.001", *options]
    report: dict[str, Any] = json.loads(subprocess.run(command, cwd=FOLDER, stdout=subprocess.PIPE, check=True).stdout)
    return report


def measure(program: str, path: Path) -> None:
    reports = {launch: ask(program, launch, "--engine", "gpu", "--timing-budget", "0.1") for launch in read_launches()}
    lines = [f"# Median times in ms on the {next(iter(reports.values()))['device']['name']}, with L2 flushed."]
    lines += [f"{report['launches'][0]['timing']['median_ms']:.4g} {' '.join(launch.arguments)}" for launch, report in reports.items()]
    path.write_text("\n".join(lines) + "\n")


def estimate_all(program: str, profile: str) -> list[Result]:
    times = {tuple(row[1:]): float(row[0]) for row in read_rows(FOLDER / f"{profile}.times")}

    def estimate(launch: Launch) -> Result:
        return Result(launch, times[launch.arguments], ask(program, launch, "--device", profile)["launches"][0]["estimate"])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(estimate, [launch for launch in read_launches() if launch.arguments in times]))


def judge(name: str, results: list[Result]) -> bool:
    count = len(results)
    mean_error = sum(abs(result.ratio - 1) for result in results) / count
    near = sum(1 / NEAR_FACTOR <= result.ratio <= NEAR_FACTOR for result in results)
    inside = sum(result.estimate["low_ms"] <= result.measured_ms <= result.estimate["high_ms"] for result in results)
    named = sum(result.estimate["limit"] in result.launch.limits for result in results)
    pairs = [
        (slow, fast)
        for slow, fast in permutations(results, 2)
        if slow.launch.group == fast.launch.group and slow.measured_ms >= ORDERED_FACTOR * fast.measured_ms
    ]
    ordered = sum(slow.estimate["ms"] > fast.estimate["ms"] for slow, fast in pairs)

    print(
        f"{name}: {count} launches, mean error {100 * mean_error:.1f} %, {near} within {NEAR_FACTOR}, {inside} inside their range, "
        f"{ordered} of {len(pairs)} pairs in order, {named} with a limit that was foreseen"
    )
    for result in sorted(results, key=lambda result: -abs(math.log(result.ratio)))[:3]:
        print(f"  {result.ratio:.2f} of the measured time: {' '.join(result.launch.arguments)}")
    return (
        mean_error <= MOST_MEAN_ERROR
        and near >= LEAST_NEAR_SHARE * count
        and inside >= LEAST_INSIDE_SHARE * count
        and ordered == len(pairs)
    )


def plot(results: list[Result]) -> str:
    """Both axes are logarithmic, from 2 µs to 100 ms."""
    left, top, side, least, most = 86, 20, 480, 0.002, 100.0
    colours = {"seen": "#8fb0d3", "unseen": "#d95f02", "blind": "#d95f02"}

    def x_of(ms: float) -> float:
        return round(left + side * math.log(ms / least) / math.log(most / least), 1)

    def y_of(ms: float) -> float:
        return round(top + side + left - x_of(ms), 1)

    band = [(least, least), (least, least * NEAR_FACTOR), (most / NEAR_FACTOR, most)]
    band += [(most, most), (most, most / NEAR_FACTOR), (least * NEAR_FACTOR, least)]
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="560" font-family="sans-serif" font-size="13" fill="#333">',
        '<rect width="600" height="560" fill="white"/>',
        f'<polygon points="{" ".join(f"{x_of(x)},{y_of(y)}" for x, y in band)}" fill="#eef1f4"/>',
    ]
    for ms, label in ((0.01, "10 µs"), (0.1, "100 µs"), (1, "1 ms"), (10, "10 ms"), (100, "100 ms")):
        parts += [
            f'<path d="M{x_of(ms)} {top}v{side}M{left} {y_of(ms)}h{side}" stroke="#ddd"/>',
            f'<text x="{x_of(ms)}" y="{top + side + 20}" text-anchor="middle">{label}</text>',
            f'<text x="{left - 8}" y="{y_of(ms) + 4}" text-anchor="end">{label}</text>',
        ]
    parts.append(f'<path d="M{left} {top + side}l{side} {-side}" stroke="#888"/>')
    for result in results:
        colour = colours[result.launch.listed_in]
        parts.append(f'<circle cx="{x_of(result.measured_ms)}" cy="{y_of(result.estimate["ms"])}" r="4" fill="{colour}" stroke="white"/>')
    for row, (name, label) in enumerate((("seen", "Seen while the model was made"), ("unseen", "Held back"))):
        parts += [
            f'<circle cx="{left + 20}" cy="{top + 22 + 22 * row}" r="4" fill="{colours[name]}"/>',
            f'<text x="{left + 34}" y="{top + 26 + 22 * row}">{label}</text>',
        ]
    return "\n".join(
        [
            *parts,
            f'<rect x="{left + 14}" y="{top + 60}" width="12" height="12" fill="#eef1f4"/>',
            f'<text x="{left + 34}" y="{top + 70}">Within a factor of {NEAR_FACTOR}</text>',
            f'<text x="{left + side / 2}" y="548" text-anchor="middle">Measured on the {results[0].estimate["device"]}</text>',
            f'<text transform="translate(18 {top + side / 2}) rotate(-90)" text-anchor="middle">Estimated</text>',
            "</svg>\n",
        ]
    )


def main() -> int:
    if len(sys.argv) not in (3, 4):
        print(__doc__, file=sys.stderr)
        return 2
    program, profile, last = str(Path(sys.argv[1]).resolve()), sys.argv[2], sys.argv[3:]
    if last == ["--measure"]:
        measure(program, FOLDER / f"{profile}.times")
        return 0

    results = estimate_all(program, profile)
    lists = {name: [result for result in results if result.launch.listed_in == name] for name in LISTS}
    verdicts = [judge(name, listed) for name, listed in lists.items() if listed]
    if last:
        Path(last[0]).write_text(plot(results))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

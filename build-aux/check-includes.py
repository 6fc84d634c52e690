#!/usr/bin/env python3
"""Checks that includes run one way, and that CUDA, GTK and widgets stay in their layers.

    check-includes.py FILE...      with paths from the top of the checkout

One way means app -> ui -> gpu, and the folders of each part in the order given below. A folder and its subfolder count
as two, and every folder has a place in the order, so no circle of includes can form.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

INCLUDE = r'^\s*#\s*include\s*[<"]'
COMMENT_OR_STRING = re.compile(r'^\s*#\s*include\s*"[^"]*"|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.S | re.M)
PARTS = ("app", "gpu", "ui")
PICTURES = ("ui/scene/", "ui/views/", "ui/charts/", "ui/keys/", "ui/lessons/", "ui/web/", "ui/marking/")
WITHOUT_A_DISPLAY = ("gpu/", "ui/base/", *PICTURES)

# Within its part, a folder may include only itself and those listed before it. "parent/*" stands for each subfolder
# that is not listed by name; those may not include each other.
ORDER: dict[str, tuple[str, ...]] = {
    "gpu": (
        "gpu/base",
        "gpu/model",
        "gpu/formats",
        "gpu/ptx",
        "gpu/compile",
        "gpu/engine",
        "gpu/engine/checks",
        "gpu/engine/sim/alu",
        "gpu/engine/sim/memory",
        "gpu/engine/sim/code",
        "gpu/engine/sim/block",
        "gpu/engine/sim",
        "gpu/engine/cuda/probe",
        "gpu/engine/cuda",
        "gpu/estimate",
        "gpu/jobs/verdicts",
        "gpu/jobs",
        "gpu/jobs/proposal",
        "gpu/inspect",
        "gpu/remote",
        "gpu/marking",
        "gpu/programs/runtime/include",
        "gpu/programs/runtime",
        "gpu/programs/runtime/calls",
        "gpu/programs/building",
        "gpu/programs",
    ),
    "app": ("app/base", "app/cuda", "app/doctor", "app/window", "app/commands", "app"),
    "ui": (
        "ui/base",
        "ui/scene",
        "ui/views/base",
        "ui/views/script",
        "ui/views/common",
        "ui/views/*",
        "ui/views",
        "ui/render",
        "ui/charts",
        "ui/keys",
        "ui/lessons",
        "ui/web",
        "ui/marking",
        "ui/state",
        "ui/state/actions",
        "ui/widgets/common",
        "ui/widgets/picture",
        "ui/widgets/sidebar",
        "ui/widgets/editor",
        "ui/widgets/program",
        "ui/widgets/timing",
        "ui/widgets/lesson",
        "ui/widgets",
    ),
}


@dataclass(frozen=True)
class Rule:
    folders: tuple[str, ...]
    forbidden: str
    reason: str


RULES = (
    Rule(("app/", "gpu/", "ui/"), INCLUDE + r"(\.\./|tests/)", "include from the top of the checkout, and not from tests/"),
    Rule(("gpu/", "ui/"), INCLUDE + "app/", "only app/ may include app/"),
    Rule(("gpu/",), INCLUDE + "ui/", "gpu/ may not include ui/"),
    Rule(("ui/",), INCLUDE + r"(cuda|cublas|nvrtc|driver_types)\w*\.h", "ui/ may not include CUDA"),
    Rule(("ui/",), r"\b(cuda|cu|cublas|nvrtc)[A-Z]\w*\s*\(", "ui/ may not call CUDA"),
    Rule(WITHOUT_A_DISPLAY, INCLUDE + r"(g[tds]k(?!-pixbuf)|adwaita|ui/widgets/)", "this folder may not use GTK"),
    Rule(PICTURES, INCLUDE + "(epoxy|GL)/", "this folder may not use GL"),
    Rule(("ui/state/",), r"\b(GtkWidget|gtk_widget_\w+|adw_\w+)\b", "ui/state/ may not use widgets"),
)


def code_of(text: str) -> str:
    """Blanks comments and strings, but keeps includes and line numbers."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0].lstrip().startswith("#") else "\n" * match[0].count("\n")

    return COMMENT_OR_STRING.sub(blank, text)


def lines_of(path: str) -> list[str]:
    return code_of(Path(path).read_text(encoding="utf-8")).split("\n")


def folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)


def part_of(path: str) -> str:
    return path.split("/")[0]


def included_folder(line: str) -> str | None:
    """The folder of ours that the line includes a file from."""
    match = re.match(INCLUDE + r'([^">]+)', line)
    return folder_of(match[1]) if match and "/" in match[1] and part_of(match[1]) in PARTS else None


def rank_of(folder: str) -> int | None:
    order = ORDER[part_of(folder)]
    return next((order.index(name) for name in (folder, folder_of(folder) + "/*") if name in order), None)


def judge_include(folder: str, included: str) -> str | None:
    """What is wrong with an include of one folder by another of the same part."""
    own, other = rank_of(folder), rank_of(included)
    if own is not None and other is not None and other >= own:
        return f"{folder}/ may not include {included}/, which does not come before it"
    return None


def faults_in(path: str) -> list[str]:
    folder = folder_of(path)
    faults: list[tuple[int, str]] = []
    if part_of(path) in ORDER and rank_of(folder) is None:
        faults.append((1, f"{folder}/ has no place in the order in build-aux/check-includes.py"))

    for number, line in enumerate(lines_of(path), 1):
        reasons = [rule.reason for rule in RULES if path.startswith(rule.folders) and re.search(rule.forbidden, line)]
        included = included_folder(line)
        # A circle between parts has an include against the flow, which the rules name.
        if not reasons and included is not None and included != folder and part_of(included) == part_of(path):
            reasons.extend(filter(None, [judge_include(folder, included)]))
        faults.extend((number, reason) for reason in reasons)
    return [f"{path}:{number}: error: {reason}" for number, reason in faults]


def main() -> int:
    faults = [fault for path in sys.argv[1:] for fault in faults_in(path)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

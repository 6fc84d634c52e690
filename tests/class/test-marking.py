#!/usr/bin/env python3
"""--header, the report of a run that cannot start, and `mark` on a class that gets everything wrong.

    test-marking.py PROGRAM
"""

import csv
import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from tap import run_tests

PROGRAM = Path(sys.argv[1]).resolve()
PROGRAMS = Path(__file__).resolve().parent / "programs"
SECRET = "the_teachers_secret"
LAUNCH = """// let: N=100
// launch: grid=auto block=32
// args: in=f32[N]:iota out=f32[N]:out n=N
"""


def kernel(body: str, name: str = "scale") -> str:
    return f"""__global__ void {name}(const float *in, float *out, int n)
{{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  {body}
}}
"""


RIGHT = kernel("if (i < n) out[i] = in[i] + in[i];")
WRONG = kernel("if (i < n) out[i] = 3 * in[i];")
SOLUTION = kernel(f"if (i < n) out[i] = 2 * in[i]; // {SECRET}", "solution")


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def set_exercise(folder: Path) -> None:
    write(folder, {"teacher/exercise.cu": LAUNCH + "// reference: kernel=solution\n" + SOLUTION})


def warpglass(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], cwd=folder, capture_output=True, text=True)


def run_held(folder: Path, name: str, command: str = "run") -> tuple[int, Any]:
    result = warpglass(folder, command, name, "--header=teacher/exercise.cu", "--engine=sim", "--json")
    return result.returncode, json.loads(result.stdout)["launches"][0]


def mark(folder: Path, *flags: str) -> dict[str, dict[str, str]]:
    result = warpglass(folder, "mark", "class", "--header=teacher/exercise.cu", "-o", "marks", *flags)
    assert result.returncode in (0, 1), result.stderr
    with open(folder / "marks/marks.csv", newline="") as table:
        rows = {row["submission"]: row for row in csv.DictReader(table)}
    assert (result.returncode == 0) == all(row["outcome"] == "passed" for row in rows.values())
    return rows


def outcomes(rows: dict[str, dict[str, str]]) -> dict[str, str]:
    return {name: row["outcome"] for name, row in rows.items()}


def test_a_whole_program_is_held_to_the_header(folder: Path) -> None:
    set_exercise(folder)
    shutil.copytree(PROGRAMS, folder / "ada")
    status, launch = run_held(folder, "ada/whole.cu")
    assert (status, launch["reference"], launch["grid"]) == (0, "matches", [4, 1, 1]), launch

    write(folder, {"ada/whole.cu": (PROGRAMS / "whole.cu").read_text().replace("if (i < n + PLAIN)", "")})
    status, launch = run_held(folder, "ada/whole.cu", "why")
    assert (status, launch["findings"][0]["locations"]) == (1, [{"file": "ada/whole.cu", "line": 44}]), launch


def test_a_submission_cannot_bring_its_own_reference(folder: Path) -> None:
    write(folder, {"teacher/exercise.cu": LAUNCH + "// launch: kernel=scale\n// reference: kernel=solution\n" + SOLUTION})
    write(folder, {"cheat.cu": LAUNCH + WRONG + WRONG.replace("scale", "solution")})
    status, launch = run_held(folder, "cheat.cu")
    assert (status, launch["reference"]) == (1, "differs")


def test_a_result_cannot_hide_in_a_variable(folder: Path) -> None:
    header = "// launch: block=1\n// args: a=i32[1]:out b=i32[1]:zeros\n// reference: kernel=both\n"
    write(folder, {"teacher/exercise.cu": header + "__global__ void both(int *a, int *b) { *a = *b = 1; }"})
    write(folder, {"half.cu": "__device__ int b[1];\n__global__ void half(int *a) { *a = 1; }"})
    status, launch = run_held(folder, "half.cu")
    assert status == 2 and "must be a parameter" in launch["failure"]


def test_a_sweep_takes_the_header(folder: Path) -> None:
    set_exercise(folder)
    write(folder, {"right.cu": RIGHT, "wrong.cu": WRONG})
    warpglass(folder, "sweep", "right.cu", "wrong.cu", "--header=teacher/exercise.cu", "--over=N=5,70", "--engine=sim", "-o", "r.json")
    launches = json.loads((folder / "r.json").read_text())["launches"]
    assert [launch["reference"] for launch in launches] == ["matches", "matches", "differs", "differs"]


def test_a_run_that_cannot_start_is_a_report(folder: Path) -> None:
    set_exercise(folder)
    write(folder, {"typo.cu": kernel("out[i] = nothing;"), "few.cu": "__global__ void few(float *out) {}"})
    for name, words in [("typo.cu", "typo.cu:4"), ("few.cu", "teacher/exercise.cu:3"), ("missing.cu", "missing.cu")]:
        for command in ("run", "why"):
            status, launch = run_held(folder, name, command)
            assert status == 2 and words in launch["failure"] and launch["file"] == name, launch


def test_each_submission_gets_its_own_outcome(folder: Path) -> None:
    set_exercise(folder)
    shutil.copytree(PROGRAMS, folder / "class/whole/src")
    write(folder / "class", {
        "right.cu": RIGHT,
        "wrong.cu": WRONG,
        "short.cu": kernel("if (i < n && i < 100) out[i] = 2 * in[i];"),
        "=1+<b>.cu": kernel("out[i] = <script>;"),
        "empty.cu": "",
        "right/notes.txt": "I ran out of time.",
        "essay.pdf": "",
    })
    (folder / "class/binary.cu").write_bytes(b"\x7fELF\0\0\0\1")
    os.mkfifo(folder / "class/pipe.cu")
    rows = mark(folder, "--also=N=64")
    assert outcomes(rows) == {
        "'=1+<b>.cu": "does-not-compile",
        "binary.cu": "unreadable",
        "empty.cu": "does-not-fit",
        "pipe.cu": "unreadable",
        "right": "unreadable",
        "right.cu": "passed",
        "short.cu": "mistakes",
        "whole": "passed",
        "wrong.cu": "mistakes",
    }, rows
    assert (rows["wrong.cu"]["reference"], rows["wrong.cu"]["mistakes"]) == ("differs", "wrong-result")
    # Of the awkward sizes for a block of 32, only 129 is above 100.
    short = rows["short.cu"]
    assert (short["sizes_passed"], short["failed_at"], short["mistakes"]) == ("2", "N=129", "unwritten-output"), short
    assert int(short["awkward_sizes_passed"]) == int(short["awkward_sizes"]) - 1
    assert len({row["page"] for row in rows.values()}) == len(rows)

    pages = {name: (folder / "marks" / row["page"]).read_text() for name, row in rows.items()}
    assert "out[1] is 3, but the reference has 2" in pages["wrong.cu"] and "id='line-4' class='faulty'" in pages["wrong.cu"]
    assert not any("<script>" in page or "<b>" in page or SECRET in page for page in pages.values())
    assert not list(folder.rglob("the-host-code-ran"))


def test_the_kernel_is_found_however_a_project_is_laid_out(folder: Path) -> None:
    set_exercise(folder)
    main = "int main() { scale<<<1, 1>>>(0, 0, 0); }\n"
    doubled = kernel("if (i < n) out[i] = TWO * in[i];")
    write(folder, {"teacher/given.h": "#define TWO 2\n"})
    write(folder / "class", {
        "declared/main.cu": "__global__ void scale(const float *, float *, int);\n" + main,
        "declared/kernel.cu": RIGHT,
        "header/main.cu": '#define TWO 2\n#include "kernel.cuh"\n' + main,
        "header/kernel.cuh": doubled,
        "header/timer.cu": "void start() {}",
        "angled/src/kernel.cu": "#include <two.h>\n" + doubled,
        "angled/include/two.h": "#define TWO 2\n",
        "windows/kernel.cu": '#include "my\\two.h"\n' + doubled,
        "windows/my/two.h": "#define TWO 2\n",
        "edited/kernel.cu": '#include "lib/given.h"\n' + doubled,
        "edited/lib/given.h": "#define TWO 3\n",
        "helper.cu": "__global__ void clear(float *out) { *out = 0; }\n" + RIGHT,
        "two/a.cu": RIGHT,
        "two/b.cu": RIGHT,
        "__MACOSX/two/._a.cu": "",
    })
    rows = mark(folder, "--no-awkward-sizes", "--handout=teacher/given.h")
    assert rows.pop("two")["message"] == "Several files could be the one to mark: a.cu, b.cu."
    assert outcomes(rows) == dict.fromkeys(["angled", "declared", "edited", "header", "helper.cu", "windows"], "passed"), rows


def test_a_define_named_like_an_argument_is_the_students_own(folder: Path) -> None:
    sized = "#define N 1\n" + SOLUTION.replace("i < n", "i < N")
    write(folder, {"teacher/exercise.cu": LAUNCH + "// reference: kernel=solution\n" + sized})
    write(folder / "class", {
        "block.cu": "#define N 32\n" + RIGHT.replace("blockDim.x", "N"),
        "fixed.cu": "#define N 128\n" + RIGHT.replace("i < n", "i < N"),
    })
    assert outcomes(mark(folder, "--no-awkward-sizes")) == {"block.cu": "passed", "fixed.cu": "mistakes"}


def test_templates_and_notebook_cells_are_marked(folder: Path) -> None:
    set_exercise(folder)
    typed = "template <typename T>\n" + RIGHT.replace("float", "T")
    counted = "template <int BY>\n" + kernel("if (i < n) out[i] = BY * in[i];")
    write(folder / "class", {
        "deduced.cu": typed + "int main() { float *p = 0; scale<<<1, 1>>>(p, p, 0); }\n",
        "launched.cu": counted + "constexpr int two = 2;\nint main() { scale<two><<<1, 1>>>(0, 0, 0); }\n",
        "wrong.cu": counted + "int main() { scale<3> <<<1, 1>>>(0, 0, 0); }\n",
        "either.cu": counted + "int main() { scale<3><<<1, 1>>>(0, 0, 0); scale<2><<<1, 1>>>(0, 0, 0); }\n",
        "cell.cu": "%%writefile cell.cu\n" + RIGHT,
    })
    assert outcomes(mark(folder, "--no-awkward-sizes")) == {
        "deduced.cu": "passed", "launched.cu": "passed", "wrong.cu": "mistakes", "either.cu": "does-not-fit", "cell.cu": "passed"}


def test_a_page_tells_the_student_what_to_change(folder: Path) -> None:
    set_exercise(folder)
    write(folder / "class", {
        "host.cu": "float twice(float x) { return 2 * x; }\n" + kernel("if (i < n) out[i] = twice(in[i]);"),
        "lost.cu": '\n#include "mine.h"\n' + kernel("if (i < n) out[i] = TWO * in[i];"),
        "order.cu": "__global__ void scale(int n, const float *in, float *out) {}",
        "deep/kernel.cu": '#include "put.h"\n' + kernel("put(out + i, 2 * in[i % n]);"),
        "deep/inc/put.h": "__device__ void put(float *to, float value)\n{ *to = value; }\n",
    })
    rows = mark(folder, "--no-awkward-sizes")
    assert list(outcomes(rows).values()) == ["mistakes", "does-not-compile", "does-not-compile", "does-not-fit"], rows
    pages = {name: (folder / "marks" / row["page"]).read_text() for name, row in rows.items()}
    assert "marked __device__" in pages["host.cu"]
    assert "lost.cu:2: warning" in pages["lost.cu"] and "is not among the files" in pages["lost.cu"]
    assert "(float *in, float *out, n)" in pages["order.cu"] and "exercise.cu" not in pages["order.cu"]
    assert "id='file-1-line-2' class='faulty'>{ *to = value; }" in pages["deep"]


def test_a_submission_reads_nothing_but_its_own_files(folder: Path) -> None:
    set_exercise(folder)
    solution = folder / "teacher/solution.cuh"
    write(folder, {"teacher/solution.cuh": SOLUTION, "class/honest/kernel.cu": SOLUTION.replace(SECRET, "")})
    write(folder, {"teacher/answer.ptx": f"// {SECRET}\n", "teacher/given.h": RIGHT})
    write(folder / "class", {
        "absolute.cu": f'#include "{solution}"\n',
        "angled.cu": f"#include <cuda/../../../../../../../../..{solution}>\n",
        "climbing.cu": '#include "../teacher/exercise.cu"\n',
        "copying/kernel.cu": '// __global__\n#include "../honest/kernel.cu"\n',
        "macro.cu": f'#define PATH "{solution}"\n#include PATH\n',
        "quoting.cu": f'#line 4 "{solution}"\n__global__ void oops() {{ nothing; }}\n',
        "assembly.cu": kernel(f'asm(".include \\"{folder}/teacher/answer.ptx\\"");'),
        "linked/kernel.cu": '// __global__\n#include "mine.h"\n',
        "given.cu": '#include "given.h"\n',
        "usual.cu": '#include "shared.h"\n#include <shared.h>\n',
        "usual/kernel.cu": '#include "shared.h"\n#include <shared.h>\n#include "..\\honest\\kernel.cu"\n',
        "common/shared.h": RIGHT,
    })
    write(folder, {"include/shared.h": SOLUTION})
    (folder / "class/link.cu").symlink_to(solution)
    (folder / "class/linked/mine.h").symlink_to(solution)
    rows = mark(folder, "--no-awkward-sizes", "--handout=teacher/given.h")
    assert len(rows) == 14 and [name for name, row in rows.items() if row["outcome"] == "passed"] == ["common", "given.cu", "honest"], rows
    assert not any(SECRET in file.read_text() for file in (folder / "marks").iterdir())


def test_expected_values_come_from_beside_the_header(folder: Path) -> None:
    heading = "{'descr': '<f4', 'fortran_order': False, 'shape': (100,), }".ljust(117).encode() + b"\n"
    write(folder, {"teacher/exercise.cu": LAUNCH + "// reference: out=out.npy\n", "class/a.cu": RIGHT, "class/b.cu": WRONG})
    values = struct.pack("<100f", *range(0, 200, 2))
    (folder / "teacher/out.npy").write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(heading)) + heading + values)
    rows = mark(folder)
    assert outcomes(rows) == {"a.cu": "passed", "b.cu": "mistakes"} and rows["a.cu"]["awkward_sizes"] == "0"


def test_limits_end_a_submission(folder: Path) -> None:
    write(folder, {"teacher/exercise.cu": LAUNCH})
    write(folder, {"class/endless.cu": kernel("for (volatile long long j = 0; j >= 0; j = j + 1);")})
    assert outcomes(mark(folder, "--time-limit=1", "--no-awkward-sizes")) == {"endless.cu": "time-limit"}
    assert outcomes(mark(folder, "--memory-limit=1", "--no-awkward-sizes")) == {"endless.cu": "memory-limit"}


def test_a_faulty_reference_marks_nobody(folder: Path) -> None:
    write(folder, {"teacher/exercise.cu": LAUNCH + "// reference: kernel=solution\n" + kernel("out[i] = 0;", "solution")})
    write(folder, {"class/right.cu": RIGHT})
    result = warpglass(folder, "mark", "class", "--header=teacher/exercise.cu", "-o", "marks")
    assert result.returncode == 2 and "The reference has a mistake" in result.stderr and not (folder / "marks").exists()


run_tests(globals())

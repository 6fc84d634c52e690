#!/usr/bin/env python3
"""Exports runs and lessons as HTML, and uses the files in a real browser.

    test-web-page.py PROGRAM
"""

import atexit
import functools
import subprocess
import sys
from pathlib import Path

from browser import Browser
from tap import run_tests

PROGRAM = Path(sys.argv[1]).resolve()
CAPTION = ".slide figcaption"
LABELS = "figure text"
MARKUP = "</script></title><b id='made'>&amp;\"<!--"

# Three blocks of four threads, of which the last two threads store past the end.
RAGGED = f"""// title: {MARKUP}
// launch: grid=3 block=4
// args: out=i32[10]:out
__global__ void fill(int *out)
{{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i; // {MARKUP}
}}
"""

LESSON = f"""warpglass-lesson: 2
title: {MARKUP}

## Words {MARKUP}

- *One*, and {MARKUP}

## A question
kernel: transpose-tiled
let: ROWS=32 COLUMNS=32
view: memory
finding: bank-conflict

A warp reads a column.

Ask: How many passes?

Reveal: Thirty-two.

## A pair
kernel: transpose-tiled
let: ROWS=32 COLUMNS=32
view: memory
mended-kernel: transpose-padded
finding: bank-conflict
line: 34
show: both

Pad it.
"""


@functools.cache
def get_browser() -> Browser:
    browser = Browser()
    atexit.register(browser.close)
    return browser


def open_page(folder: Path, subject: str, *flags: str, status: int = 0) -> Browser:
    browser = get_browser()
    result = subprocess.run([PROGRAM, "render", subject, "--engine=sim", "-o", "new/a page.html", *flags], cwd=folder, capture_output=True)
    assert result.returncode == status, result.stderr
    browser.resize(1366, 768)
    browser.open(folder / "new/a page.html")
    return browser


def get_position(browser: Browser) -> float:
    return float(browser.evaluate("document.querySelector('.slide:not([hidden]) input').value"))


def test_a_tiled_product_is_small_and_plays_at_any_width(folder: Path) -> None:
    browser = open_page(folder, "matmul-tiled", "--view=tiles", "--set=TILE=5")
    assert (folder / "new/a page.html").stat().st_size < 5_000_000
    assert browser.read("nav button")[:6] == ["Mapping", "Tiles", "Memory", "Lanes", "Why", "Compare"]
    assert {"a_tile", "b_tile"} <= set(browser.read(LABELS))
    assert "a_tile[y][i] * b_tile[i][x]" in "".join(browser.read(".source li"))
    assert browser.read("[data-note='5 in this run']") == ["#define TILE 4"]

    browser.press("Home")
    at_start = browser.read(LABELS)
    browser.press(" ")
    browser.wait_until("document.querySelector('.slide:not([hidden]) input').value > 0.03")
    browser.click("[data-action=pause]")
    assert browser.read(LABELS) != at_start
    assert browser.read("[data-action=play]") == [""]

    browser.click("nav button:nth-child(5)")
    assert any("estimate" in label for label in browser.read(LABELS))

    # On a phone the picture is laid out anew, and not shrunk to less than half.
    browser.resize(375, 700)
    for key in "12345":
        browser.press(key)
        browser.wait_until("document.querySelector('.slide:not([hidden]) figure svg').getScreenCTM().a > 0.8")
        assert browser.evaluate("document.documentElement.scrollWidth") == 375
    assert browser.list_complaints() == []


def test_steps_and_findings_go_to_their_moments_and_text_stays_text(folder: Path) -> None:
    (folder / "a<b>.cu").write_text(RAGGED)
    browser = open_page(folder, "a<b>.cu", status=1)
    assert browser.evaluate("document.title") == MARKUP
    assert browser.read("h1") == [MARKUP]
    assert browser.read(".source h2") == ["a<b>.cu"]
    assert browser.read(".source li") == RAGGED.splitlines()

    browser.press("Home")
    for key, blocks_done in (("PageDown", 1), ("ArrowRight", 2), ("PageDown", 3), ("PageDown", 3), ("PageUp", 2), ("ArrowLeft", 1)):
        browser.press(key)
        assert round(3 * get_position(browser), 3) == blocks_done
        assert f"Block {blocks_done - 1} " in browser.read(CAPTION)[0]

    assert browser.read(".finding.mistake b") == ["Out of bounds"]
    browser.click(".finding.mistake")
    assert "Block 2 " in browser.read(CAPTION)[0]
    assert browser.read(".source .current") == browser.read(".source .mistake") == [RAGGED.splitlines()[6]]

    # Memory and Why quote the line in their pictures.
    for key in "34":
        browser.press(key)
        assert browser.evaluate("document.getElementById('made')") is None
    browser.press("3")
    assert any("// </script>" in label for label in browser.read(LABELS))
    assert browser.list_complaints() == []


def test_a_clicker_turns_a_lesson_and_reveals_its_answer(folder: Path) -> None:
    (folder / "mine.lesson").write_text(LESSON)
    browser = open_page(folder, "mine.lesson")

    def shows(words: str) -> bool:
        return words in browser.evaluate("document.body.innerText") + " ".join(browser.read(LABELS))

    assert browser.read(".prose h2") == [f"Words {MARKUP}"]
    assert browser.read(".prose li em") == ["One"]
    assert browser.evaluate("document.getElementById('made')") is None

    answers = ("Thirty-two.", "32 passes", "Bank conflict")
    browser.press("PageDown")
    assert shows("How many passes?") and browser.read(LABELS) and not any(map(shows, answers))
    browser.press("PageDown")
    assert all(map(shows, answers))
    browser.press("PageUp")
    assert shows("How many passes?") and not any(map(shows, answers))
    browser.click(".reveal")
    assert all(map(shows, answers))

    browser.press("PageDown")
    original, mended = browser.read(CAPTION)
    assert "32 passes" in original and "32 passes" not in mended
    assert browser.read(".source h2") == ["transpose-tiled.cu", "transpose-padded.cu"]
    assert browser.list_complaints() == []


if __name__ == "__main__":
    run_tests(globals())

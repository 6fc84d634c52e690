#!/usr/bin/env python3
"""Has `render` make animations, and reads them back with ffmpeg.

    test-films.py PROGRAM
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from tap import Skip, run_tests

PROGRAM = Path(sys.argv[1]).resolve()
RENDER = [str(PROGRAM), "render", "matrix-add", "--engine=sim"]
SIZE = "--size=400x300"


def render(folder: Path, *flags: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*RENDER, *flags], cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def make(folder: Path, name: str, *flags: str) -> Path:
    if shutil.which("ffmpeg") is None:
        raise Skip("There is no ffmpeg.")
    result = render(folder, f"--output={name}", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    return folder / name


def probe(file: Path) -> str:
    entries = "stream=codec_name,width,height,nb_read_frames"
    return subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", "-show_entries", entries, "-of", "csv=p=0", file], text=True).strip()


def decode(file: Path) -> bytes:
    """Every frame's red, green and blue."""
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", file, "-vsync", "0", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])


def distance(first: bytes, second: bytes) -> float:
    return sum(abs(a - b) for a, b in zip(first, second, strict=True)) / len(first)


def use_as_ffmpeg(folder: Path, script: str) -> dict[str, str]:
    """The environment in which @script stands in for ffmpeg, and temporary files go to a folder of the test's."""
    for name in ("bin", "temporary", "out"):
        (folder / name).mkdir()
    (folder / "bin/ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bin/ffmpeg").chmod(0o755)
    (folder / "out/film.mp4").write_text("the old film")
    return {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "TMPDIR": str(folder / "temporary")}


def check_nothing_changed(folder: Path) -> None:
    assert [file.read_text() for file in (folder / "out").iterdir()] == ["the old film"]
    assert list((folder / "temporary").iterdir()) == []


def test_each_format_shows_the_chosen_part(folder: Path) -> None:
    stills = [decode(make(folder, "still.png", SIZE, f"--at={at}")) for at in (0.25, 0.5, 0.75)]
    for ending, codec in (("gif", "gif"), ("mp4", "h264"), ("webm", "vp9")):
        film = make(folder, f"new/folder/-a b:c.{ending}", SIZE, "--from=0.25", "--to=0.75", "--frames=3")
        assert probe(film) == f"{codec},400,300,3"
        pixels = decode(film)
        for index in range(3):
            frame = pixels[index * len(stills[0]) : (index + 1) * len(stills[0])]
            distances = [distance(frame, still) for still in stills]
            assert distances[index] == min(distances) and distances[index] < 5, (ending, distances)


def test_a_film_plays_at_normal_speed_and_a_video_has_even_sides(folder: Path) -> None:
    # Six blocks of 0.9 s each, and a tenth of that is 0.54 s.
    assert probe(make(folder, "a.gif", "--size=301x201", "--to=0.1")) == "gif,301,201,11"
    assert probe(make(folder, "a.mp4", "--size=301x201", "--from=0.9")) == "h264,302,202,17"


def test_without_ffmpeg_it_says_how_to_get_it(folder: Path) -> None:
    result = render(folder, "-o", "new/film.gif", PATH=str(folder))
    assert result.returncode == 2 and "apt install ffmpeg" in result.stderr
    assert list(folder.iterdir()) == []


def test_a_failure_of_ffmpeg_is_told_and_keeps_the_old_file(folder: Path) -> None:
    result = render(folder, "-o", "out/film.mp4", **use_as_ffmpeg(folder, "echo half >result; echo Unknown encoder >&2; exit 1"))
    assert result.returncode == 2 and "Unknown encoder" in result.stderr
    check_nothing_changed(folder)


def test_stopping_keeps_the_old_file(folder: Path) -> None:
    variables = use_as_ffmpeg(folder, "cat >/dev/null; echo half >result; exec sleep 1000")
    command = [*RENDER, SIZE, "--frames=2", "-o", "out/film.mp4"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(folder.glob("temporary/*/result")):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "Stopped." in process.communicate()[1] and process.returncode == 2
    check_nothing_changed(folder)


if __name__ == "__main__":
    run_tests(globals())

#!/usr/bin/env python3
"""Draws the built-in picture, a balloon over hills, which a header's `picture` fill gives.

    build-aux/draw-picture.py resources/kernels/picture.png

It has sharp stripes for a blur to soften, and colours of unlike brightness for greyscale to tell apart.
"""

import math
import struct
import sys
import zlib

Colour = tuple[float, float, float]

WIDTH, HEIGHT = 360, 228
SAMPLES = 3  # along each side of a pixel, to smooth the edges
STRIPES: list[Colour] = [(226, 48, 52), (255, 206, 48), (24, 84, 190), (255, 250, 238)]


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(start, end))
    return red, green, blue


def balloon(x: float, y: float) -> Colour | None:
    """At a point measured in radii from the balloon's centre."""
    if -1 < y < 1.3:
        # A ball above, which narrows to a cone below.
        half = math.sqrt(1 - y * y) if y < 0.6 else 0.8 - (y - 0.6) * 0.8
        if abs(x) < half:
            stripe = int((math.asin(x / half) / math.pi + 0.5) * 9)
            return STRIPES[abs(stripe - 4) % len(STRIPES)]
    if 1.3 <= y < 1.52 and abs(abs(x) - (0.22 - (y - 1.3) * 0.35)) < 0.022:
        return 60, 44, 36
    if 1.52 <= y < 1.76 and abs(x) < 0.17:
        return 132, 80, 40
    return None


def land(x: float, y: float) -> Colour | None:
    for left, foot, size in ((262, 196, 46), (296, 204, 60), (330, 198, 42), (26, 214, 40)):
        down = (y - foot + size) / size
        if 0 < down < 0.87 and abs(x - left) < size * (0.17 * down + 0.13 * (down / 0.29 % 1)):
            return 14, 78, 52
        if 0.87 <= down < 1.05 and abs(x - left) < size * 0.05:
            return 84, 54, 34
    if y > 200 + 10 * math.sin(x / 52 + 4.9):
        return 58, 150, 62
    if y > 180 + 9 * math.sin(x / 44 + 1):
        return 150, 202, 74
    for peak, top in ((218, 104), (290, 124), (28, 132)):
        if y > top + abs(x - peak) * 0.95:
            if y < top + 20 + abs((x - peak) % 16 - 8):
                return (255, 255, 255) if x > peak else (214, 222, 244)
            return (126, 116, 176) if x > peak else (90, 84, 148)
    return None


def sky(x: float, y: float) -> Colour:
    for across, down, radius in ((206, 56, 11), (222, 48, 16), (241, 55, 12), (20, 44, 9), (34, 38, 13)):
        if math.hypot(x - across, y - down) < radius and y < down + radius * 0.8:
            return 255, 255, 255
    if math.hypot(x - 308, y - 44) < 23:
        return 255, 222, 70
    return mix((62, 150, 232), (200, 232, 250), min(1, int(y) / 175))


def pixel(column: int, row: int) -> bytes:
    steps = [(i + 0.5) / SAMPLES for i in range(SAMPLES)]
    points = [(column + across, row + down) for across in steps for down in steps]
    colours = [balloon((x - 112) / 60, (y - 72) / 60) or land(x, y) or sky(x, y) for x, y in points]
    return bytes(round(sum(channel) / len(colours)) for channel in zip(*colours))


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = b"".join(b"\0" + b"".join(pixel(column, row) for column in range(WIDTH)) for row in range(HEIGHT))
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
    with open(sys.argv[1], "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header))
        file.write(chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


if __name__ == "__main__":
    main()

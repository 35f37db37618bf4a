"""Paints smooth-edged shapes, and saves them as PNG."""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .b3d import KEY, Rgb, Uv

Paint = Rgb | Callable[[float, float], Rgb]


@dataclass(frozen=True)
class Shape:
    """A signed distance, negative inside, and a box that holds the inside."""

    distance: Callable[[float, float], float]
    low: Uv = (-1e3, -1e3)
    high: Uv = (1e3, 1e3)


def rounded(x: float, y: float, half_width: float, half_height: float, radius: float) -> float:
    """The signed distance to a rounded rectangle about the origin."""
    x, y = abs(x) - half_width + radius, abs(y) - half_height + radius
    return math.hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - radius


def panel(x: float, y: float, width: float, height: float, radius: float = 0) -> Shape:
    w, h = width / 2, height / 2
    return Shape(
        lambda px, py: rounded(px - x, py - y, w, h, radius), (x - w, y - h), (x + w, y + h)
    )


def disc(x: float, y: float, radius: float) -> Shape:
    return panel(x, y, 2 * radius, 2 * radius, radius)


def stroke(start: Uv, end: Uv, width: float) -> Shape:
    (x0, y0), (x1, y1) = start, end
    dx, dy = x1 - x0, y1 - y0

    def distance(x: float, y: float) -> float:
        t = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0), 1)
        return math.hypot(x - x0 - t * dx, y - y0 - t * dy) - width / 2

    low = (min(x0, x1) - width, min(y0, y1) - width)
    return Shape(distance, low, (max(x0, x1) + width, max(y0, y1) + width))


def mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    t = min(max(share, 0), 1)
    red, green, blue = (round(x + (y - x) * t) for x, y in zip(a, b, strict=True))
    return (red, green, blue)


class Canvas:
    """Pixels over a rectangle of any units. Its y runs up."""

    def __init__(self, size: tuple[int, int], low: Uv, high: Uv, ground: Rgb) -> None:
        self.width, self.height = size
        self.left, self.top = low[0], high[1]
        self.step = ((high[0] - low[0]) / self.width, (high[1] - low[1]) / self.height)
        self.rows = [[ground] * self.width for _ in range(self.height)]

    def _pixels(self, shape: Shape) -> Iterator[tuple[list[Rgb], int, float, float]]:
        dx, dy = self.step
        first, last = (int((x - self.left) / dx) for x in (shape.low[0], shape.high[0]))
        top, bottom = (int((self.top - y) / dy) for y in (shape.high[1], shape.low[1]))
        for row in range(max(top - 1, 0), min(bottom + 2, self.height)):
            for column in range(max(first - 1, 0), min(last + 2, self.width)):
                yield (
                    self.rows[row],
                    column,
                    self.left + (column + 0.5) * dx,
                    self.top - (row + 0.5) * dy,
                )

    def fill(self, shape: Shape, paint: Paint) -> None:
        for row, column, x, y in self._pixels(shape):
            # Few levels of coverage keep the file small.
            coverage = round((0.5 - shape.distance(x, y) / self.step[1]) * 6) / 6
            if coverage > 0:
                row[column] = mix(row[column], paint(x, y) if callable(paint) else paint, coverage)

    def wash(self, paint: Paint) -> None:
        self.fill(Shape(lambda _x, _y: -1e3), paint)

    def cut(self, shape: Shape) -> None:
        """Makes a hole. Its edge is hard, because only the exact key colour is a hole."""
        for row, column, x, y in self._pixels(shape):
            if shape.distance(x, y) < 0:
                row[column] = KEY


def png(*canvases: Canvas) -> bytes:
    """The canvases, one above another."""
    rows = [row for canvas in canvases for row in canvas.rows]
    palette = {color: i for i, color in enumerate(sorted({color for row in rows for color in row}))}
    indexed = len(palette) <= 256
    data = b"".join(
        b"\0" + bytes([palette[c] for c in row] if indexed else [v for c in row for v in c])
        for row in rows
    )
    chunks = [
        b"IHDR" + struct.pack(">2I5B", len(rows[0]), len(rows), 8, 3 if indexed else 2, 0, 0, 0),
        *([b"PLTE" + bytes(v for color in palette for v in color)] if indexed else []),
        b"IDAT" + zlib.compress(data, 9),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)

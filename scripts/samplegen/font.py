"""A stroke font, with only the characters that the samples use."""

from itertools import pairwise

from .b3d import Rgb, Uv
from .canvas import Canvas, stroke

# Each word is a line through points "xy" on a grid 6 wide and 8 high.
GLYPHS = {
    " ": "",
    "A": "00-38-60 12-52",
    "B": "00-08-48-57-55-44-04 44-54-63-61-50-00",
    "D": "00-08-48-66-62-40-00",
    "E": "68-08-00-60 04-44",
    "I": "00-08",
    "L": "08-00-50",
    "O": "10-01-07-18-58-67-61-50-10",
    "R": "00-08-58-67-65-54-04 34-60",
    "Y": "08-34-68 34-30",
    "0": "10-01-07-18-48-57-51-40-10",
    "1": "06-28-20",
    "2": "07-18-48-57-55-01-00-50",
    "3": "07-18-48-57-55-44-24 44-53-51-40-10-01",
    "4": "40-48-02-52",
    "5": "58-08-05-45-54-51-40-10-01",
}
GAP = 2.6


def advance(character: str) -> float:
    return GAP + max(
        (int(point[0]) for point in GLYPHS[character].replace("-", " ").split()), default=2
    )


def write(
    canvas: Canvas,
    text: str,
    centre: Uv,
    height: float,
    color: Rgb,
    slant: float = 0,
    facing: int = 1,
) -> None:
    """`facing` is -1 for a surface that is seen from behind the canvas."""
    unit = height / 8
    pen = -(sum(map(advance, text)) - GAP) / 2
    for character in text:
        for line in GLYPHS[character].split():
            grid = [(pen + int(point[0]), int(point[1]) - 4) for point in line.split("-")]
            points = [
                (centre[0] + facing * (x + slant * y) * unit, centre[1] + y * unit) for x, y in grid
            ]
            for start, end in pairwise(points):
                canvas.fill(stroke(start, end, 1.4 * unit), color)
        pen += advance(character)

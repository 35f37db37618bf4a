"""The train's lines, which its meshes and its paint share. Metres, in a car's own space."""

import math

from .b3d import Vec

END = 10.5
POWER_END = 5.0
NOSE_START = 6.4
SILL, FLOOR, ROOF = 0.9, 1.15, 3.9

DOORS = (-4.6, 4.6)
DOOR_WIDTH, DOOR_TOP = 1.4, 3.15
CAB_WINDOWS = (-8.65, -6.8, -2.775, -0.925, 0.925, 2.775)
COACH_WINDOWS = (*CAB_WINDOWS, 6.8, 8.65)
WINDOW_WIDTH, WINDOW_HEIGHT, WINDOW_Y = 1.6, 0.86, 2.42

# Each row: a height, the body's half width there, and where the nose ends there.
LINES = (
    (SILL, 1.34, 10.46),
    (FLOOR, 1.40, 10.5),
    (1.35, 1.42, 10.46),
    (1.55, 1.43, 10.37),
    (1.75, 1.43, 10.24),
    (1.95, 1.43, 10.07),
    (2.4, 1.415, 9.62),
    (2.85, 1.39, 9.1),
    (DOOR_TOP, 1.36, 8.71),
    (3.42, 1.29, 8.29),
    (3.66, 1.13, 7.8),
    (3.81, 0.85, 7.33),
    (3.88, 0.45, 6.9),
    (ROOF, 0.0, NOSE_START),
)
HEIGHTS = [line[0] for line in LINES]
BODY_HEIGHTS = [y for y in HEIGHTS if y not in (1.35, 1.75, 2.4)]
FAR_HEIGHTS = [SILL, 1.55, DOOR_TOP, 3.66, ROOF]

NOSE_SQUARENESS = 3.0


def line_at(y: float) -> tuple[float, float]:
    """The half width and the nose's end at a height."""
    row = min(max(sum(height <= y for height in HEIGHTS) - 1, 0), len(LINES) - 2)
    (y0, width0, end0), (y1, width1, end1) = LINES[row : row + 2]
    t = (min(y, ROOF) - y0) / (y1 - y0)
    return width0 + (width1 - width0) * t, end0 + (end1 - end0) * t


def wall(side: int, y: float, z: float, proud: float = 0) -> Vec:
    """A point on the right (1) or left (-1) side."""
    return (side * (line_at(y)[0] + proud), y, z)


def nose(y: float, turn: float) -> Vec:
    """A point on the nose: `turn` is -1 at the right side, 0 at the tip and 1 at the left."""
    width, end = line_at(y)
    across, ahead = -math.sin(turn * math.pi / 2), math.cos(turn * math.pi / 2)
    size = math.pow(
        abs(across) ** NOSE_SQUARENESS + abs(ahead) ** NOSE_SQUARENESS, 1 / NOSE_SQUARENESS
    )
    return (width * across / size, y, NOSE_START + (end - NOSE_START) * ahead / size)


def nose_front(x: float, y: float, proud: float = 0) -> Vec:
    """The point on the nose that is seen at (x, y) from ahead."""
    width, end = line_at(y)
    ahead = math.pow(1 - abs(x / width) ** NOSE_SQUARENESS, 1 / NOSE_SQUARENESS)
    return (x, y, NOSE_START + (end - NOSE_START) * ahead + proud)


def v_at(y: float) -> float:
    """A height's texture coordinate."""
    return (ROOF - y) / (ROOF - SILL)

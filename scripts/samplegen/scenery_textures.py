"""The scenery's textures."""

import math
from random import Random

from . import font
from .b3d import KEY, Rgb
from .canvas import Canvas, Shape, disc, mix, panel, png
from .livery import BLUE, ORANGE, WHITE


def ballast() -> Canvas:
    """Two sleepers' worth of track."""
    random = Random(1)
    canvas = Canvas((256, 64), (-2.4, 0), (2.4, 1.25), WHITE)
    canvas.wash(lambda _x, _y: mix((92, 86, 80), (156, 150, 142), int(random.random() * 5) / 4))
    for y in (0.3125, 0.9375):
        canvas.fill(panel(0, y, 2.56, 0.31), (70, 66, 62))
        canvas.fill(panel(0, y, 2.5, 0.25, 0.03), (176, 172, 164))
        for x in (-0.75, 0.75):
            canvas.fill(panel(x, y, 0.32, 0.12), (72, 56, 46))
    return canvas


def grass() -> Canvas:
    random = Random(3)
    canvas = Canvas((128, 128), (0, 0), (math.tau, math.tau), WHITE)

    def blade(x: float, y: float) -> Rgb:
        patch = math.sin(x + 2 * math.sin(y)) * math.sin(2 * y + math.sin(3 * x))
        return mix((92, 114, 72), (136, 150, 102), round(1 + 0.5 * patch + 3 * random.random()) / 5)

    canvas.wash(blade)
    return canvas


def paving() -> Canvas:
    """The platform, from its edge to its back."""
    canvas = Canvas((256, 64), (0, 0), (6, 1.5), (118, 116, 112))
    for column in range(7):
        for row in range(2):
            shade = mix((150, 148, 144), (166, 163, 158), (column * 3 + row * 2) % 4 / 3)
            canvas.fill(panel(1.275 + 0.75 * column, 0.375 + 0.75 * row, 0.73, 0.73), shade)
    canvas.fill(panel(0.35, 0.75, 0.7, 1.48), (196, 194, 188))
    canvas.fill(panel(0.8, 0.75, 0.14, 2), (232, 192, 40))
    return canvas


def facade() -> Canvas:
    canvas = Canvas((256, 160), (-4, 0), (4, 5), (226, 214, 192))
    canvas.fill(panel(0, 0.25, 9, 0.5), (130, 122, 114))
    for x in (-2.5, 0, 2.5):
        for y in (1.6, 3.8):
            canvas.fill(panel(x, y, 1.7, 1.2), (70, 104, 92))
            canvas.fill(panel(x, y, 1.0, 1.3), WHITE)
            for pane in (-0.22, 0.22):
                canvas.fill(panel(x + pane, y, 0.36, 1.1), (52, 70, 88))
    return canvas


def foliage() -> Canvas:
    """A broad crown of leaf clumps, lighter toward the top."""
    random = Random(2)
    canvas = Canvas((128, 128), (-1, -1), (1, 1), KEY)
    for _ in range(900):
        angle, reach = random.random() * math.tau, 0.92 * math.sqrt(random.random())
        x, y = reach * math.cos(angle), reach * math.sin(angle)
        x *= 0.9 - 0.18 * y + 0.08 * math.sin(9 * y)
        clump = disc(x, y, 0.025 + 0.035 * random.random())
        color = mix((34, 66, 30), (122, 158, 66), round(2 + 1.6 * y + 3 * random.random()) / 7)
        canvas.fill(hard(clump), color)
    return canvas


def hard(shape: Shape) -> Shape:
    """The same shape with no soft edge, which would blend with the key colour."""
    return Shape(lambda x, y: math.copysign(1, shape.distance(x, y)), shape.low, shape.high)


def name_board() -> Canvas:
    canvas = Canvas((256, 48), (-128, -24), (128, 24), BLUE)
    font.write(canvas, "ALDER BAY", (0, 0), 24, WHITE)
    return canvas


def slide() -> Canvas:
    """What the projected light throws on the platform."""
    canvas = Canvas((128, 128), (-1, -1), (1, 1), (0, 0, 0))
    canvas.fill(disc(0, 0, 0.92), ORANGE)
    canvas.fill(disc(0, 0, 0.78), (0, 30, 70))
    font.write(canvas, "RAILOD", (0, 0), 0.24, WHITE, slant=0.25)
    return canvas


def textures() -> dict[str, bytes]:
    painters = (ballast, grass, paving, facade, foliage, name_board, slide)
    return {f"textures/{paint.__name__.replace('_', '-')}.png": png(paint()) for paint in painters}

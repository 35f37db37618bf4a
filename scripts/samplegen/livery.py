"""The train's textures."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from . import font, form
from .b3d import Rgb
from .canvas import Canvas, Shape, disc, mix, panel, png, rounded, stroke

WHITE: Rgb = (238, 240, 241)
BLUE: Rgb = (12, 74, 122)
TEAL: Rgb = (24, 160, 184)
ORANGE: Rgb = (244, 132, 24)
BLACK: Rgb = (22, 25, 30)
GREY: Rgb = (128, 134, 142)
DARK: Rgb = (52, 56, 62)
LINING: Rgb = (214, 212, 204)

CAR_NUMBERS = ("401 01", "401 02", "401 04", "401 05")
BAND_Y, BAND_HEIGHT = form.WINDOW_Y, 1.08


def glass(_along: float, y: float) -> Rgb:
    """Painted glass, which mirrors more sky higher up."""
    return mix((26, 36, 46), (84, 116, 142), round((y - 1.9) / 1.5 * 24) / 24)


def stripes(canvas: Canvas, lift: Callable[[float, float], float] = lambda _x, _y: 0) -> None:
    """The bands that run the length of the train. `lift` bends them."""
    canvas.wash(lambda _, y: mix((214, 219, 224), WHITE, round((y - 1.5) * 6) / 8))
    canvas.fill(Shape(lambda x, y: y - 1.5 - lift(x, y)), TEAL)
    canvas.fill(Shape(lambda x, y: y - 1.4 - lift(x, y)), BLUE)
    canvas.fill(panel(0, 3.85, 99, 0.54), GREY)
    canvas.fill(panel(0, 3.55, 99, 0.07), BLUE)


def side(end: float, size: tuple[int, int], ground: Rgb = WHITE) -> Canvas:
    return Canvas(size, (-end, form.SILL), (end, form.ROOF), ground)


def window(z: float) -> Shape:
    return panel(z, form.WINDOW_Y, form.WINDOW_WIDTH, form.WINDOW_HEIGHT, 0.13)


def doorway(z: float, margin: float = 0) -> Shape:
    height = form.DOOR_TOP - form.FLOOR + 2 * margin
    return panel(z, (form.FLOOR + form.DOOR_TOP) / 2, form.DOOR_WIDTH + 2 * margin, height, margin)


def leaf_window(z: float) -> Shape:
    return panel(z, 2.32, 0.36, 1.1, 0.15)


def passenger_side(windows: Sequence[float], facing: int, far: bool) -> Canvas:
    """Holes for windows and doors, or for a far model paint in their place."""
    canvas = side(form.END, (512, 64) if far else (2048, 256))
    stripes(canvas)
    band_end = 9.85 if windows == form.COACH_WINDOWS else form.END
    canvas.fill(panel((band_end - 9.85) / 2, BAND_Y, band_end + 9.85, BAND_HEIGHT, 0.22), BLACK)
    for z in (-10.44, 10.44):
        canvas.fill(panel(z, 2.4, 0.14, 4), DARK)
    font.write(canvas, "RAILOD", (0, 1.69), 0.2, BLUE, slant=0.25, facing=facing)
    for z in windows:
        if far:
            canvas.fill(window(z), (66, 82, 94))
        else:
            canvas.cut(window(z))
    for z in form.DOORS:
        canvas.fill(doorway(z, 0.04), BLACK)
        if far:
            canvas.fill(doorway(z), ORANGE)
            for offset in (-0.35, 0.35):
                canvas.fill(leaf_window(z + offset), (56, 68, 78))
        else:
            canvas.cut(doorway(z))
    return canvas


def power_side(facing: int) -> Canvas:
    canvas = side(form.POWER_END, (1024, 256))
    stripes(canvas)
    canvas.fill(panel(0, BAND_Y, 8.8, BAND_HEIGHT, 0.22), BLACK)
    for z in (-4.94, 4.94):
        canvas.fill(panel(z, 2.4, 0.14, 4), DARK)
    for z in (-3.4, 3.4):
        for slat in range(9):
            canvas.fill(panel(z, 2.06 + 0.09 * slat, 1.4, 0.04), (92, 98, 106))
    font.write(canvas, "RAILOD", (0, BAND_Y), 0.56, WHITE, slant=0.25, facing=facing)
    font.write(canvas, "401 03", (3.6, 1.18), 0.15, WHITE, facing=facing)
    return canvas


def nose() -> Canvas:
    """Half of the nose, from the tip to the side, painted by where each pixel lands."""
    canvas = Canvas((512, 512), (0, form.SILL), (1, form.ROOF), WHITE)
    point = cache(form.nose)

    def fill(distance: Callable[[float, float, float], float], paint: Rgb | None) -> None:
        def shape(turn: float, y: float) -> float:
            x, _, z = point(y, turn)
            return distance(abs(x), y, z) * 0.6

        canvas.fill(Shape(shape), paint or glass)

    def ahead(turn: float, y: float) -> float:
        return (point(y, turn)[2] - form.NOSE_START) / 4.1

    stripes(canvas, lambda turn, y: -0.3 * ahead(turn, y) ** 3)

    def face(x: float, y: float) -> float:
        """A shield, wider toward the top."""
        return rounded(x - 0.05 * (y - 2.5), y - 2.72, 1.05, 1.36, 0.42)

    def cheek(y: float, z: float, inset: float) -> float:
        """The window band's end, raked like the nose."""
        rake = z - 6 + 1.0 * (y - BAND_Y)
        return rounded(
            rake * 0.7, y - BAND_Y, 1.62 - inset, BAND_HEIGHT / 2 - inset, 0.16 - inset / 2
        )

    fill(lambda x, y, _z: max(face(x, y) - 0.075, y - 3.585), ORANGE)
    fill(lambda x, y, _z: max(face(x, y), y - 3.585), BLACK)
    fill(lambda _x, y, z: cheek(y, z, 0), BLACK)
    fill(lambda _x, y, z: max(cheek(y, z, 0.11), 6.95 - z), None)
    fill(lambda x, y, _z: rounded(x - 0.04 * (y - 2.6), y - 2.6, 0.93, 0.55, 0.16), None)
    fill(lambda x, y, _z: stroke((0.1, 2.03), (0.62, 2.5), 0.022).distance(x, y), BLACK)
    fill(lambda x, y, _z: rounded(x - 0.62, y - 1.7, 0.3, 0.125, 0.12), DARK)
    fill(lambda x, y, _z: rounded(x, y - 1.0, 0.42, 0.16, 0.06), BLACK)
    return canvas


def lining(windows: Sequence[float]) -> Canvas:
    canvas = side(form.END, (1024, 128), LINING)
    canvas.fill(panel(0, 1.25, 99, 0.5), GREY)
    for shape in (*map(window, windows), *map(doorway, form.DOORS)):
        canvas.cut(shape)
    return canvas


def door() -> Canvas:
    canvas = Canvas((96, 256), (-0.35, form.FLOOR), (0.35, form.DOOR_TOP), BLACK)
    canvas.fill(panel(0, 2.15, 0.67, 2.1), lambda _, y: mix((226, 112, 14), ORANGE, y - 1.15))
    canvas.fill(panel(0, 2.32, 0.44, 1.18, 0.19), BLACK)
    canvas.fill(panel(0, 1.2, 0.67, 0.1), GREY)
    canvas.cut(leaf_window(0))
    return canvas


def wheel() -> Canvas:
    canvas = Canvas((64, 64), (-1, -1), (1, 1), (150, 152, 156))
    for radius, color in ((0.9, (58, 52, 48)), (0.72, (132, 134, 138)), (0.36, DARK)):
        canvas.fill(disc(0, 0, radius), color)
    for bolt in range(6):
        angle = bolt * math.tau / 6
        canvas.fill(disc(0.54 * math.cos(angle), 0.54 * math.sin(angle), 0.08), BLACK)
    return canvas


def label(text: str, width: int, ink: Rgb, ground: Rgb) -> Canvas:
    canvas = Canvas((width, 32), (-width / 2, -16), (width / 2, 16), ground)
    font.write(canvas, text, (0, 0), 20, ink)
    return canvas


def glow() -> Canvas:
    canvas = Canvas((64, 64), (-1, -1), (1, 1), (0, 0, 0))
    canvas.wash(lambda x, y: mix((0, 0, 0), (255, 255, 255), max(1 - math.hypot(x, y), 0) ** 2))
    return canvas


def textures() -> dict[str, bytes]:
    """A side's texture holds the right side above the left, so that both read the right way round."""
    files = {
        "Power": png(power_side(1), power_side(-1)),
        "Nose": png(nose()),
        "Door": png(door()),
        "Wheel": png(wheel()),
        "Glow": png(glow()),
        "Numbers": png(*(label(number, 128, WHITE, BLUE) for number in CAR_NUMBERS)),
        "Destination": png(label("ALDER BAY", 192, (255, 176, 40), (8, 8, 8))),
    }
    for name, windows in (("Cab", form.CAB_WINDOWS), ("Coach", form.COACH_WINDOWS)):
        files[name] = png(*(passenger_side(windows, facing, far=False) for facing in (1, -1)))
        files[f"{name}Far"] = png(
            *(passenger_side(windows, facing, far=True) for facing in (1, -1))
        )
        files[f"{name}Lining"] = png(lining(windows))
    return {f"Textures/{name}.png": content for name, content in files.items()}

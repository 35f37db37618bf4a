"""The sample route's objects. Each piece runs from z = 0 to the end of its 25 m block."""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from .b3d import Look, Model, Rgb, Uv, steps
from .canvas import Canvas, mix, png
from .livery import BLACK, BLUE, DARK, glow
from .scenery import GROUND, LIT, PLATFORM, STEEL, insulator

BLOCK = 25.0
SCENERY = "../../../scenery"
GRASS = Look(texture=f"{SCENERY}/textures/grass.png")
CONCRETE = Look((176, 174, 168))
SIDES = {"left": -1, "right": 1}
"""Which way a piece lies from its rail."""
ASPECTS: dict[str, tuple[float, Rgb]] = {
    "red": (3.75, (255, 40, 24)),
    "yellow": (4.1, (255, 180, 20)),
    "green": (4.45, (30, 255, 150)),
}
"""Each lamp's height and colour."""


def strip(model: Model, section: Sequence[Uv], look: Look, us: Sequence[float], v: float) -> None:
    """A section of (x, y), from left to right, drawn out a little past the block to close curves."""
    n = len(section)
    model.mesh(
        [(x, y - 0.01 * end, end * (BLOCK + 0.5)) for end in (0, 1) for x, y in section],
        [(i, i + n, i + n + 1, i + 1) for i in range(n - 1)],
        look,
        [(u, end * v * (BLOCK + 0.5) / BLOCK) for end in (0, 1) for u in us],
    )


def track(half: int) -> Model:
    model = Model(f"Track, with half {half + 1} of the overhead line between two masts")
    section = [(-2.4, GROUND), (-1.6, -0.16), (1.6, -0.16), (2.4, GROUND)]
    ballast = Look(texture=f"{SCENERY}/textures/ballast.png")
    strip(model, section, ballast, [0.5 + x / 4.8 for x, _ in section], 20)
    model.note("Rails")
    for x in (-0.753, 0.753):
        model.box((x, -0.09, BLOCK / 2), (0.07, 0.14, BLOCK + 0.05), Look((92, 66, 52)))
        model.box((x, -0.01, BLOCK / 2), (0.07, 0.02, BLOCK + 0.05), Look((190, 192, 198)))
    model.note("Wires")
    wire = Look((60, 62, 62))
    model.rod((0, 5.41, 0), (0, 5.41, BLOCK), 0.01, wire, sides=3)
    sag = [(0.0, 5.8 + 0.8 * (z / BLOCK + half - 1) ** 2, z) for z in steps(0, BLOCK, 3)]
    for start, end in pairwise(sag):
        model.rod(start, end, 0.009, wire, sides=3)
    for top in sag[1:-1]:
        model.rod((0, 5.41, top[2]), top, 0.005, wire, sides=3)
    return model


def field() -> Model:
    model = Model("Grass. It runs on under the next piece, so that no gap opens on a curve")
    far, sunk = 1.6 * BLOCK, GROUND - 0.25
    corners = [(-400, sunk, far), (400, sunk, far), (400, GROUND, 0), (-400, GROUND, 0)]
    model.picture(corners, GRASS, bottom=(160, 8))
    return model


def meadow(seed: int) -> bytes:
    random = Random(seed)
    lines = ["; A field with trees on both sides of the line", "", "[Include]", "field.b3d"]
    for index, distance in enumerate((16, 24, 38, 55, 80, 115, 160, 220)):
        x = (-1) ** (index + seed) * distance * (1 + 0.4 * random.random()) - 5
        tree = f"{SCENERY}/{'fir' if random.random() < 0.4 else 'tree'}.b3d"
        lines += ["", "[Include]", tree, f"Position = {x:.0f}, 0, {BLOCK * random.random():.0f}"]
    return "\n".join([*lines, ""]).encode("ascii")


def bank(side: int) -> Model:
    model = Model("One side of an embankment, up to 5 m high")
    section = sorted((side * x, y) for x, y in ((0, GROUND), (3.4, GROUND), (12, GROUND - 5)))
    strip(model, section, Look((226, 232, 200), GRASS.texture), [x / 5 for x, _ in section], 5)
    return model


def fence(side: int) -> Model:
    model = Model("A lineside fence")
    wood = Look((128, 104, 78))
    for y in (0.25, 0.7):
        model.box((side * 6, y, BLOCK / 2), (0.04, 0.1, BLOCK + 0.2), wood)
    for z in steps(0, BLOCK, 6)[:-1]:
        model.box((side * 6, 0.3, z), (0.12, 1.2, 0.12), wood)
    return model


def mast() -> Model:
    model = Model("A mast to the left of its track. The route mirrors it for the right")
    model.box((-3, -0.2, 0), (0.7, 0.6, 0.7), Look((170, 168, 160)))
    model.box((-3, 4, 0), (0.24, 8, 0.24), STEEL)
    model.box((-1.4, 7.1, 0), (3.2, 0.12, 0.12), STEEL)
    model.rod((-3, 7.9, 0), (-0.3, 7.15, 0), 0.02, STEEL, sides=4)
    insulator(model, 0)
    return model


def edge(side: int) -> Model:
    model = Model("A platform's edge")
    (near, u0), (far, u1) = sorted(((side * 1.6, 0), (side * 2.5, 0.15)))
    top = [(x, PLATFORM, z) for x, z in ((near, BLOCK), (far, BLOCK), (far, 0), (near, 0))]
    model.picture(top, Look(texture=f"{SCENERY}/textures/paving.png"), (u0, 0), (u1, 16))
    model.box((side * 2.05, 0.91, BLOCK / 2), (0.9, 0.16, BLOCK), CONCRETE)
    model.box((side * 2.15, 0.27, BLOCK / 2), (0.7, 1.14, BLOCK), Look((112, 108, 104)))
    return model


def slab(title: str, inner: float, top: float, depth: float, face: Look, body: Look) -> Model:
    """Its first four vertices are the corners by which the route stretches it to the next track."""
    model = Model(title)
    left, right = -inner - 4, -inner
    corners = [(x, top, z) for x, z in ((left, BLOCK), (right, BLOCK), (right, 0), (left, 0))]
    model.picture(corners, face, (0.15, 0), (0.9, 16))
    model.box((left + 2, top - 0.02 - depth / 2, BLOCK / 2), (4, depth, BLOCK), body)
    return model


def roof_edge(side: int) -> Model:
    model = Model("A canopy's edge, with a strip light and a row of posts")
    model.box((side * 2.2, 4.72, BLOCK / 2), (0.08, 0.36, BLOCK), Look(BLUE))
    model.box((side * 3, 4.62, BLOCK / 2), (0.1, 0.06, BLOCK - 3), LIT)
    for z in steps(2.5, BLOCK - 2.5, 2):
        model.box((side * 4.2, 2.84, z), (0.16, 3.68, 0.16), Look(BLUE))
    return model


def seat() -> Model:
    model = Model("A bench and a name board, facing both tracks")
    model.box((0, 0.45, 0), (0.9, 0.06, 2), Look((170, 120, 70)))
    model.box((0, 0.21, 0), (0.5, 0.42, 1.6), Look(DARK))
    for side in SIDES.values():
        model.box((0, 1.15, side * 1.35), (0.06, 2.3, 0.08), Look(BLUE))
        corners = ((2.3, -1.3), (2.3, 1.3), (1.81, 1.3), (1.81, -1.3))
        board = [(side * 0.03, y, side * z) for y, z in corners]
        model.picture(board, Look(texture=f"{SCENERY}/textures/name-board.png"))
    return model


def lens(y: float, z: float) -> list[tuple[float, float, float]]:
    angles = steps(0, -math.tau, 10)[:-1]
    return [(0.11 * math.cos(a), y + 0.11 * math.sin(a), z) for a in angles]


def signal() -> Model:
    model = Model("A colour-light signal with its lamps out")
    model.rod((0, GROUND - 1, 0), (0, 3.6, 0), 0.07, STEEL)
    model.box((0, 4.1, 0), (0.55, 1.2, 0.22), Look(BLACK))
    for y, color in ASPECTS.values():
        model.polygon(lens(y, -0.12), Look(mix(BLACK, color, 0.15)))
        model.box((0, y + 0.14, -0.22), (0.28, 0.02, 0.24), Look(BLACK))
    return model


def lamp(y: float, color: Rgb) -> Model:
    model = Model("One of the signal's lamps, lit")
    model.polygon(lens(y, -0.14), Look(color, emissive=color))
    model.note("A glow, which fades as the camera comes near")
    corners = [(0.7 * a, y + 0.7 * b, -0.4) for a, b in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
    model.picture(corners, Look(color, "glow.png", emissive=color, glow_distance=40))
    return model


def sky() -> Canvas:
    """A third of the way round the camera. The horizon is a quarter of the way up."""
    canvas = Canvas((1024, 256), (0, -1), (math.tau, 3), BLACK)
    haze = (200, 214, 228)
    ridges = (((128, 150, 124), 0.07, 5), ((150, 172, 168), 0.15, 3), ((178, 196, 208), 0.24, 2))

    def paint(x: float, y: float) -> Rgb:
        for color, height, waves in ridges:
            swell = math.sin(waves * x + 1.5 * math.sin(x + waves)) + 0.2 * math.sin(7 * waves * x)
            if y < height * (1 + 0.4 * swell):
                return color
        return mix(haze, (112, 156, 214), round(48 * min(y / 2.4, 1) ** 0.7) / 48)

    canvas.wash(paint)
    return canvas


def files() -> dict[str, bytes]:
    paving, roofing = Look(texture=f"{SCENERY}/textures/paving.png"), Look((206, 210, 214))
    models = {
        **{f"track-{half + 1}": track(half) for half in (0, 1)},
        **{build.__name__: build() for build in (field, mast, seat, signal)},
        **{
            f"{build.__name__.replace('_', '-')}-{name}": build(side)
            for build in (bank, fence, edge, roof_edge)
            for name, side in SIDES.items()
        },
        **{f"lamp-{name}": lamp(*aspect) for name, aspect in ASPECTS.items()},
        "deck": slab("A platform's deck", 2.5, PLATFORM, 1.3, paving, CONCRETE),
        "roof": slab("A canopy's roof", 2.2, 4.85, 0.15, roofing, roofing),
    }
    return {
        **{f"{name}.b3d": model.encode() for name, model in models.items()},
        **{f"meadow-{seed}.animated": meadow(seed) for seed in (1, 2, 3, 4)},
        "glow.png": png(glow()),
        "sky.png": png(sky()),
    }

"""Track, lineside objects and a station. The rail is at y = 0, and the ground 0.3 m below."""

import math
from itertools import pairwise

from .b3d import Look, Model, Vec, steps
from .livery import BLACK, BLUE, DARK, WHITE

GROUND, PLATFORM = -0.3, 1.0
STEEL = Look((140, 148, 152))
LIT = Look(WHITE, emissive=(255, 240, 214))


def track() -> Model:
    model = Model("100 m of track")
    section = [(-2.4, GROUND), (-1.6, -0.16), (1.6, -0.16), (2.4, GROUND)]
    model.mesh(
        [(x, y, z) for z in (-50, 50) for x, y in section],
        [(i, i + 4, i + 5, i + 1) for i in range(3)],
        Look(texture="textures/ballast.png"),
        [(0.5 + x / 4.8, v) for v in (0, 80) for x, _ in section],
    )
    model.note("Rails")
    for x in (-0.753, 0.753):
        model.box((x, -0.09, 0), (0.07, 0.14, 100), Look((92, 66, 52)))
        model.box((x, -0.01, 0), (0.07, 0.02, 100), Look((190, 192, 198)))
    return model


def verge() -> Model:
    model = Model("100 m of grass beside the line, and a fence")
    corners = [(x, GROUND + 0.02, z) for x, z in ((-40, 50), (40, 50), (40, -50), (-40, -50))]
    model.picture(corners, Look(texture="textures/grass.png"), bottom=(16, 20))
    wood = Look((128, 104, 78))
    for y in (0.25, 0.7):
        model.box((-10, y, 0), (0.04, 0.1, 100), wood)
    for z in steps(-48, 48, 24):
        model.box((-10, 0.3, z), (0.12, 1.2, 0.12), wood)
    return model


def hill() -> Model:
    def at(ring: float, angle: float) -> Vec:
        radius = 420 * (1 - ring) * (1 + 0.18 * math.sin(3 * angle)) + 1
        height = 70 * math.sin(ring * math.pi / 2) ** 2
        return (radius * math.cos(angle), height - 1, radius * math.sin(angle))

    model = Model("A hill for the horizon")
    model.surface(at, steps(0, 1, 6), steps(0, math.tau, 14), Look((78, 112, 74)))
    return model


def insulator(model: Model, x: float) -> None:
    model.note("Drop tube, steady arm and insulator")
    model.rod((x - 1.3, 5.6, 0), (x - 1.3, 7.1, 0), 0.04, STEEL, sides=4)
    model.rod((x - 1.3, 5.7, 0), (x, 5.45, 0), 0.02, STEEL, sides=4)
    model.rod((x, 6.6, 0), (x, 7.05, 0), 0.05, Look((150, 84, 56)))


def mast() -> Model:
    model = Model("A mast whose boom spans the tracks at x = 0 and x = -4.2")
    model.box((-7.2, -0.1, 0), (0.7, 0.4, 0.7), Look((170, 168, 160)))
    model.box((-7.2, 4.3, 0), (0.24, 8.6, 0.24), STEEL)
    model.box((-3.5, 7.1, 0), (7.4, 0.14, 0.14), STEEL)
    model.rod((-7.2, 8.5, 0), (-1.2, 7.15, 0), 0.02, STEEL, sides=4)
    for x in (0, -4.2):
        insulator(model, x)
    return model


def wires() -> Model:
    model = Model("50 m of overhead line, from one mast to the next")
    wire = Look((60, 62, 62))
    model.rod((0, 5.41, 0), (0, 5.41, 50), 0.01, wire, sides=3)
    sag = [(0.0, 5.8 + 0.8 * (z / 25 - 1) ** 2, z) for z in steps(0, 50, 5)]
    for start, end in pairwise(sag):
        model.rod(start, end, 0.009, wire, sides=3)
    for top in sag[1:-1]:
        model.rod((0, 5.41, top[2]), top, 0.005, wire, sides=3)
    return model


def tree() -> Model:
    model = Model("A broad-leaved tree: a trunk, and three crossed cut-outs")
    model.rod((0, GROUND, 0), (0, 2.6, 0), 0.28, Look((84, 66, 50)), tip=0.18)
    for angle in steps(0, math.pi, 3)[:-1]:
        x, z = 4 * math.cos(angle), 4 * math.sin(angle)
        model.mesh(
            [(-x, 10, -z), (x, 10, z), (x, 1.8, z), (-x, 1.8, -z)],
            [(0, 1, 2, 3), (3, 2, 1, 0)],
            Look(texture="textures/foliage.png", holes=True),
            [(0, 0), (1, 0), (1, 1), (0, 1)],
            [(0, 1, 0)] * 4,
        )
    return model


def fir() -> Model:
    model = Model("A fir tree")
    model.rod((0, GROUND, 0), (0, 2, 0), 0.2, Look((84, 66, 50)))
    for tier in range(5):
        y, green = 1.2 + 1.7 * tier, (30 + 4 * tier, 72 + 7 * tier, 44 + 2 * tier)
        model.rod((0, y, 0), (0, y + 3.2, 0), 2.5 - 0.4 * tier, Look(green), sides=9, tip=0)
    return model


def house() -> Model:
    model = Model("A house")
    corners = [(-4, -4), (4, -4), (4, 4), (-4, 4), (-4, -4)]
    for (x0, z0), (x1, z1) in pairwise(corners):
        wall = [(x0, 4.7, z0), (x1, 4.7, z1), (x1, GROUND, z1), (x0, GROUND, z0)]
        model.picture(wall, Look(texture="textures/facade.png"))
    model.note("Gables, roof and chimney")
    model.prism([(-4, 4.7), (0, 7.5), (4, 4.7)], -4, 4, Look((226, 214, 192)))
    for x in (-4.5, 0):
        y0, y1 = (7.55 - 0.7 * abs(edge) for edge in (x, x + 4.5))
        slab = [(x, y0), (x, y0 + 0.2), (x + 4.5, y1 + 0.2), (x + 4.5, y1)]
        model.prism(slab, -4.4, 4.4, Look((158, 76, 54)))
    model.box((1.4, 7.3, 1.5), (0.6, 1.6, 0.6), Look((140, 92, 72)))
    return model


def signal() -> Model:
    model = Model("A colour-light signal showing green toward +Z")
    model.rod((0, GROUND, 0), (0, 3.6, 0), 0.07, STEEL)
    model.box((0, 4.1, 0), (0.55, 1.2, 0.22), Look(BLACK))
    green = Look((30, 255, 150), emissive=(30, 255, 150))
    for y, look in ((4.45, green), (4.1, Look((70, 56, 16))), (3.75, Look((70, 18, 16)))):
        angles = steps(0, math.tau, 10)[:-1]
        model.polygon([(0.11 * math.cos(a), y + 0.11 * math.sin(a), 0.12) for a in angles], look)
        model.box((0, y + 0.14, 0.22), (0.28, 0.02, 0.24), Look(BLACK))
    return model


def lamp_post() -> Model:
    model = Model("A lamp post. Its lamp is 5 m up and 0.8 m toward -X")
    model.rod((0, 0, 0), (0, 5.15, 0), 0.07, Look(DARK), tip=0.04)
    model.box((-0.5, 5.14, 0), (1.1, 0.07, 0.24), Look(DARK))
    model.box((-0.8, 5.08, 0), (0.44, 0.05, 0.2), LIT)
    return model


def bollard() -> Model:
    model = Model("A bollard whose lamp, 0.9 m up, shines all round")
    model.rod((0, 0, 0), (0, 0.8, 0), 0.08, Look(DARK), sides=8)
    model.rod(
        (0, 0.8, 0), (0, 1.0, 0), 0.08, Look(WHITE, alpha=240, emissive=(255, 190, 110)), sides=8
    )
    model.rod((0, 1.0, 0), (0, 1.04, 0), 0.11, Look(DARK), sides=8)
    return model


def platform() -> Model:
    model = Model("120 m of platform, to the right of a track")
    top = [
        (1.6, PLATFORM, 60.0),
        (7.6, PLATFORM, 60.0),
        (7.6, PLATFORM, -60.0),
        (1.6, PLATFORM, -60.0),
    ]
    model.picture(top, Look(texture="textures/paving.png"), bottom=(1, 80))
    model.box((4.6, 0.91, 0), (6, 0.16, 120), Look((176, 174, 168)))
    model.box((4.75, 0.27, 0), (5.6, 1.14, 119.8), Look((112, 108, 104)))
    model.note("Fence")
    for y in (1.4, 1.75, 2.1):
        model.box((7.5, y, 0), (0.04, 0.04, 120), Look(BLUE))
    for z in steps(-60, 60, 20):
        model.box((7.5, 1.55, z), (0.06, 1.1, 0.06), Look(BLUE))
    return model


def canopy() -> Model:
    model = Model("24 m of canopy for the platform, with a wall, benches and signs")
    model.prism([(2.2, 4.7), (2.2, 4.85), (7.5, 4.7), (7.5, 4.5)], -12, 12, Look((206, 210, 214)))
    model.box((2.2, 4.78, 0), (0.08, 0.24, 24.1), Look(BLUE))
    model.box((7.3, 2.75, 0), (0.15, 3.5, 16), Look((196, 176, 150)))
    for z in steps(-11, 11, 3):
        model.box((6.2, 2.78, z), (0.16, 3.56, 0.16), Look(BLUE))
    model.note("Strip light")
    model.box((3.4, 4.6, 0), (0.1, 0.06, 22), LIT)
    for z in (-5.5, 5.5):
        model.note("Bench and name board")
        model.box((6.9, 1.45, z), (0.45, 0.06, 2), Look((170, 120, 70)))
        model.box((6.95, 1.21, z), (0.25, 0.42, 1.6), Look(DARK))
        board = [
            (7.21, 3.3, z + 1.3),
            (7.21, 3.3, z - 1.3),
            (7.21, 2.81, z - 1.3),
            (7.21, 2.81, z + 1.3),
        ]
        model.picture(board, Look(texture="textures/name-board.png"))
    model.note("Light box")
    model.box((7.2, 2.5, 0), (0.06, 1.4, 2.4), Look((150, 220, 255), emissive=(110, 190, 240)))
    return model


def models() -> dict[str, bytes]:
    lineside = (track, verge, mast, wires, signal, hill, tree, fir, house)
    builders = (*lineside, platform, canopy, lamp_post, bollard)
    return {f"{build.__name__.replace('_', '-')}.b3d": build().encode() for build in builders}

"""Doors, lamps, signs, running gear and the pantograph."""

import math

from . import form
from .b3d import Look, Model, Rgb, Uv, Vec, steps
from .body import GLASS
from .livery import BLACK, CAR_NUMBERS, DARK, GREY

STEEL = Look((150, 152, 156))
FRAME = Look((62, 66, 72))
WHEEL_RADIUS = 0.42


def circle(radius: float, sides: int) -> list[Uv]:
    angles = steps(0, math.tau, sides)[:-1]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def on_wall(side: int, y: float, z: float, width: float, height: float, proud: float) -> list[Vec]:
    """A rectangle's corners, clockwise from the top left."""
    corners = ((-1, 1), (1, 1), (1, -1), (-1, -1))
    return [
        form.wall(side, y + b * height / 2, z + side * a * width / 2, proud) for a, b in corners
    ]


def door_leaf(side: int) -> Model:
    model = Model("One leaf of a sliding plug door")
    model.surface(
        lambda y, z: form.wall(side, y, side * z, 0.004),
        [y for y in form.BODY_HEIGHTS if form.FLOOR <= y <= form.DOOR_TOP],
        [-0.35, 0.35],
        Look(texture="../Textures/Door.png", holes=True, two_sided=True),
        lambda y, z: (0.5 + z / 0.7, (form.DOOR_TOP - y) / (form.DOOR_TOP - form.FLOOR)),
    )
    model.polygon(on_wall(side, 2.32, 0, 0.4, 1.14, -0.01), GLASS)
    return model


def lamps(title: str, x: float, radius: float, color: Rgb, glow: Rgb | None) -> Model:
    model = Model(title)
    for centre in (-x, x):
        rim = [form.nose_front(centre + dx, 1.7 + dy, 0.02) for dx, dy in circle(radius, 10)]
        model.polygon(rim, Look(color, emissive=color if glow else None))
        if glow:
            model.note("A glow, which fades as the camera comes near")
            z = form.nose_front(centre, 1.7)[2] + 0.14
            size = 3.5 * radius
            corners = [
                (centre + a * size, 1.7 + b * size, z)
                for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))
            ]
            look = Look(glow, "../Textures/Glow.png", emissive=glow, glow_distance=12)
            model.picture(corners, look)
    return model


DISPLAY = Look(texture="../Textures/Destination.png", emissive=(255, 255, 255))


def front_display() -> Model:
    model = Model("Destination display above the windscreen")
    model.surface(
        lambda y, x: form.nose_front(-x, y, 0.03),
        [3.2, 3.39],
        steps(-0.6, 0.6, 4),
        DISPLAY,
        lambda y, x: (0.5 + x / 1.2, (3.39 - y) / 0.19),
    )
    return model


def side_displays() -> Model:
    model = Model("Destination displays on both sides")
    for side in (1, -1):
        model.picture(on_wall(side, 3.08, 0, 1.08, 0.18, 0.012), DISPLAY)
    return model


def car_number(row: int) -> Model:
    model = Model(f"The number {CAR_NUMBERS[row]}, on both sides")
    top, bottom = ((row + edge) / len(CAR_NUMBERS) for edge in (0.05, 0.95))
    for side in (1, -1):
        corners = on_wall(side, 1.27, -9.4, 0.88, 0.2, 0.008)
        model.picture(corners, Look(texture="../Textures/Numbers.png"), (0, top), (1, bottom))
    return model


def door_indicator(side: int) -> Model:
    model = Model("A lamp that shows over an open door")
    model.box(
        form.wall(side, 3.26, 0), (0.05, 0.05, 0.2), Look((255, 150, 20), emissive=(255, 150, 20))
    )
    return model


def wheelset() -> Model:
    model = Model("Two wheels and their axle, about the origin so that they can turn")
    model.rod((-1.0, 0, 0), (1.0, 0, 0), 0.08, FRAME)
    for side in (1, -1):
        model.rod((side * 0.69, 0, 0), (side * 0.82, 0, 0), WHEEL_RADIUS, STEEL, sides=20)
        rim = circle(1, 20)
        model.polygon(
            [(side * 0.825, WHEEL_RADIUS * a, side * WHEEL_RADIUS * b) for a, b in rim],
            Look(texture="../Textures/Wheel.png"),
            [(0.5 + a / 2, 0.5 + b / 2) for a, b in rim],
        )
    return model


def bogie_frame() -> Model:
    model = Model("Bogie frame")
    model.box((0, 0.5, 0), (1.9, 0.24, 0.6), FRAME)
    for x in (-1.0, 1.0):
        model.note("Side beam, air spring and damper")
        model.box((x, 0.42, 0), (0.18, 0.2, 1.1), FRAME)
        model.rod((x, 0.52, 0), (x, 0.88, 0), 0.26, Look(BLACK), sides=10)
        model.rod((x * 1.24, 0.6, -0.1), (x * 1.24, 0.8, 0.85), 0.04, Look((200, 150, 30)))
        for end in (-1, 1):
            model.note("Arm, spring and axle box")
            model.rod((x, 0.42, end * 0.45), (x, 0.76, end * 0.85), 0.1, FRAME, sides=4)
            model.box((x, 0.78, end * 1.1), (0.18, 0.12, 0.66), FRAME)
            model.rod((x, 0.5, end * 1.2), (x, 0.73, end * 1.2), 0.09, Look(GREY))
            model.rod(
                (x - 0.11, 0.42, end * 1.2), (x + 0.11, 0.42, end * 1.2), 0.11, FRAME, sides=8
            )
    return model


def pantograph() -> Model:
    model = Model("A single-arm pantograph, raised to a wire 5.4 m above the rail")
    red = Look((190, 44, 32))
    for x in (-0.45, 0.45):
        model.note("Insulators, base and upper arm")
        for z in (-0.6, 0.6):
            model.rod((x, 3.85, z), (x, 4.1, z), 0.07, Look((150, 84, 56)))
        model.box((x, 4.12, 0), (0.07, 0.06, 1.4), FRAME)
        model.rod((x / 8, 4.72, 1.1), (x * 0.7, 5.32, -0.4), 0.022, red)
    model.note("Lower arm")
    model.box((0, 4.14, -0.45), (0.96, 0.09, 0.12), FRAME)
    model.rod((0, 4.16, -0.45), (0, 4.72, 1.1), 0.05, red)
    model.rod((0.1, 4.14, 0.1), (0.05, 4.66, 1.2), 0.016, red)
    model.note("Collector head and horns")
    for z in (-0.56, -0.24):
        model.box((0, 5.37, z), (1.2, 0.04, 0.05), FRAME)
    for side in (1, -1):
        model.box((side * 0.58, 5.34, -0.4), (0.04, 0.04, 0.36), FRAME)
        model.rod((side * 0.58, 5.35, -0.4), (side * 0.9, 5.18, -0.4), 0.02, red)
    return model


def bellows() -> Model:
    model = Model("Half of a gangway: the next car brings the other half")
    for fold, z in enumerate(steps(-0.15, 0.1, 5)):
        x, top = (1.24, 3.66) if fold % 2 else (1.17, 3.59)
        outline = [
            (-x, 1.0),
            (-x, top - 0.4),
            (0.35 - x, top),
            (x - 0.35, top),
            (x, top - 0.4),
            (x, 1.0),
        ]
        model.prism(outline, z, z + 0.05, Look(DARK if fold % 2 else BLACK))
    return model


def bar_coupler() -> Model:
    model = Model("The bar and cables between two cars")
    model.rod((0, 0.8, -1.3), (0, 0.8, 1.3), 0.08, FRAME)
    for x in (-0.6, 0.6):
        for z in (-0.5, 0.5):
            model.rod((x, 0.9, z), (x, 0.55, 0), 0.025, Look(BLACK), sides=4)
    return model


def nose_coupler() -> Model:
    model = Model("The automatic coupler on the nose")
    model.rod((0, 0.98, 10.3), (0, 0.98, 10.6), 0.08, FRAME)
    model.box((0, 0.98, 10.62), (0.42, 0.22, 0.12), Look(GREY))
    model.rod((0.1, 0.98, 10.68), (0.1, 0.98, 10.78), 0.07, STEEL, tip=0.03)
    return model


def models() -> dict[str, bytes]:
    files = {
        "Lamps/Head.b3d": lamps("Headlights, on", 0.5, 0.1, (255, 250, 232), (255, 240, 210)),
        "Lamps/HeadOff.b3d": lamps("Headlights, off", 0.5, 0.1, (150, 156, 160), None),
        "Lamps/Tail.b3d": lamps("Tail lights, on", 0.76, 0.075, (255, 24, 16), (255, 20, 10)),
        "Lamps/TailOff.b3d": lamps("Tail lights, off", 0.76, 0.075, (84, 20, 20), None),
        "Lamps/FrontDisplay.b3d": front_display(),
        "Lamps/SideDisplays.b3d": side_displays(),
        "Bogie/Wheelset.b3d": wheelset(),
        "Bogie/Frame.b3d": bogie_frame(),
        "Body/Pantograph.b3d": pantograph(),
        "Gangway/Bellows.b3d": bellows(),
        "Coupler/Bar.b3d": bar_coupler(),
        "Coupler/Nose.b3d": nose_coupler(),
    }
    for side, name in ((1, "Right"), (-1, "Left")):
        files[f"Doors/{name}Leaf.b3d"] = door_leaf(side)
        files[f"Doors/{name}Indicator.b3d"] = door_indicator(side)
    for row, number in enumerate(CAR_NUMBERS):
        files[f"Numbers/{number.replace(' ', '-')}.b3d"] = car_number(row)
    return {path: model.encode() for path, model in files.items()}

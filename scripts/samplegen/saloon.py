"""What is seen through the windows."""

from functools import partial

from . import form
from .b3d import Look, Model, Uv, Vec
from .livery import DARK, LINING, WHITE

CEILING = 3.42


def lining(name: str, front: float) -> Model:
    def at(side: int, y: float, z: float) -> Vec:
        return form.wall(side, y, -side * z, -0.04)

    def uv(side: int, y: float, z: float) -> Uv:
        return (0.5 - side * z / (2 * form.END), form.v_at(y))

    model = Model("The saloon's walls, floor and ceiling, facing inward")
    back, heights = 0.05 - form.END, [form.FLOOR, 1.95, 2.85, CEILING]
    look = Look(texture=f"../Textures/{name}Lining.png", holes=True)
    for side in (1, -1):
        ends = sorted((-side * back, -side * front))
        model.surface(partial(at, side), heights, ends, look, partial(uv, side))
    model.note("Floor and ceiling")
    for y, x, color in ((form.FLOOR, 1.39, (84, 92, 104)), (CEILING, -1.25, WHITE)):
        model.polygon([(-x, y, back), (-x, y, front), (x, y, front), (x, y, back)], Look(color))
    model.note("End walls")
    for side, z in ((1, back), (-1, front)):
        up = [form.wall(side, y, z, -0.04) for y in heights]
        model.polygon(up + [(-x, y, z) for x, y, z in reversed(up)], Look(LINING))
    return model


def bay() -> Model:
    model = Model("Eight seats and two tables, beside one pair of windows")
    cloth = Look((28, 108, 150))
    for x in (-0.82, 0.82):
        model.note("Table")
        model.box((x * 1.1, 1.88, 0), (0.8, 0.04, 0.42), Look((196, 160, 112)))
        for z in (-1, 1):
            model.note("Two seats")
            model.box((x, 1.35, z * 0.62), (0.7, 0.38, 0.3), Look(DARK))
            model.box((x, 1.6, z * 0.6), (0.96, 0.12, 0.48), cloth)
            model.box((x, 1.95, z * 0.85), (0.96, 0.66, 0.11), cloth)
            for dx in (-0.24, 0.24):
                model.box((x + dx, 2.36, z * 0.84), (0.36, 0.2, 0.13), Look((236, 150, 50)))
    return model


def poles() -> Model:
    model = Model("Grab poles by a pair of doors")
    for x in (-0.6, 0.6):
        for z in (-0.8, 0.8):
            model.rod((x, form.FLOOR, z), (x, CEILING, z), 0.02, Look((244, 196, 40)))
    return model


def ceiling_lights() -> Model:
    model = Model("Five metres of ceiling lights")
    for x in (-0.55, 0.55):
        model.box((x, CEILING - 0.03, 0), (0.16, 0.04, 4.8), Look(WHITE, emissive=(255, 244, 220)))
    return model


def models() -> dict[str, bytes]:
    files = {
        "CabLining": lining("Cab", form.NOSE_START),
        "CoachLining": lining("Coach", form.END - 0.05),
        "Bay": bay(),
        "Poles": poles(),
        "CeilingLights": ceiling_lights(),
    }
    return {f"Interior/{name}.b3d": model.encode() for name, model in files.items()}

"""Shells, roofs and underframes, near and far."""

from collections.abc import Sequence
from functools import partial

from . import form
from .b3d import Look, Model, Uv, Vec, steps
from .livery import BLACK, BLUE, DARK, GREY

GLASS = Look((70, 100, 116), alpha=96, two_sided=True)
CASING = Look((156, 162, 170))


def sides(
    model: Model, front: float, texture_end: float, heights: Sequence[float], look: Look
) -> None:
    def uv(side: int, y: float, z: float) -> Uv:
        # Stay a little inside this side's half of the texture.
        v = min(max(form.v_at(y), 0.008), 0.992) / 2 + (0 if side > 0 else 0.5)
        return (0.5 + side * z / (2 * texture_end), v)

    def at(side: int, y: float, z: float) -> Vec:
        return form.wall(side, y, side * z)

    for side, name in ((1, "Right"), (-1, "Left")):
        model.note(f"{name} side, up to the middle of the roof")
        ends = sorted((-side * texture_end, side * front))
        model.surface(partial(at, side), heights, ends, look, partial(uv, side))


def end_wall(model: Model, z: float, heights: Sequence[float]) -> None:
    model.note("End wall")
    side = 1 if z > 0 else -1
    up = [form.wall(side, y, z) for y in heights]
    model.polygon(up + [form.wall(-side, y, z) for y in reversed(heights[:-1])], Look(DARK))


def nose(model: Model, heights: Sequence[float], columns: int, folder: str) -> None:
    model.note("Nose. Both halves share one half of a texture")
    look = Look(texture=f"{folder}Textures/Nose.png")
    model.surface(
        form.nose, heights, steps(-1, 1, columns), look, lambda y, turn: (abs(turn), form.v_at(y))
    )


def chin(model: Model, columns: int) -> None:
    def at(y: float, turn: float) -> Vec:
        x, _, z = form.nose(form.SILL, turn)
        drop = form.SILL - y
        return (x * (1 - 0.16 * drop), y, z - 0.2 * drop * (z - 8.6))

    model.note("Fairing under the nose")
    turns = steps(-0.62, 0.62, columns)
    model.surface(at, [0.52, form.SILL], turns, Look(BLUE, two_sided=True))
    model.surface(at, [0.24, 0.52], turns, Look(DARK, two_sided=True))


def underframe(model: Model, back: float, front: float, skirt: float) -> None:
    model.note("Underframe, and the equipment between the bogies")
    model.box((0, 0.99, (back + front) / 2), (2.6, 0.22, front - back - 0.02), Look(BLACK))
    model.prism([(-1.33, 0.9), (1.33, 0.9), (1.18, 0.3), (-1.18, 0.3)], -skirt, skirt, Look(DARK))


def roof_pod(model: Model, z: float, length: float) -> None:
    outline = [(-0.98, 3.72), (-0.78, 4.08), (0.78, 4.08), (0.98, 3.72)]
    model.prism(outline, z - length / 2, z + length / 2, CASING)


def shell(name: str, far: bool) -> Model:
    cab = name == "Cab"
    front = form.NOSE_START if cab else form.END
    heights = form.FAR_HEIGHTS if far else form.BODY_HEIGHTS
    model = Model(f"{name}: " + ("the whole car, for far away" if far else "the outer skin"))
    look = Look(texture=f"../Textures/{name}{'Far' if far else ''}.png", holes=not far)
    sides(model, front, form.END, heights, look)
    end_wall(model, -form.END, heights)
    if cab:
        nose(model, heights if far else form.HEIGHTS, 6 if far else 24, "../")
        chin(model, 4 if far else 12)
    else:
        end_wall(model, form.END, heights)
    if far:
        underframe(model, -form.END, 8.5 if cab else form.END, 4.7)
        model.note("Bogies and air conditioner")
        for z in (-6.9, 6.9):
            model.box((0, 0.46, z), (2.0, 0.84, 3.1), Look((44, 46, 50)))
        roof_pod(model, 0, 3.6)
    return model


def glazing(windows: Sequence[float]) -> Model:
    model = Model("Glass behind the holes in the skin")
    half = form.WINDOW_WIDTH / 2 + 0.03
    corners = ((2.88, -half), (2.88, half), (1.96, half), (1.96, -half))
    points = [
        form.wall(s, y, z + s * dz, -0.015) for s in (1, -1) for z in windows for y, dz in corners
    ]
    model.mesh(points, [range(i, i + 4) for i in range(0, len(points), 4)], GLASS)
    return model


def chassis(front: float) -> Model:
    model = Model("Everything under the floor")
    underframe(model, -form.END, front, 4.7)
    model.note("Hatches")
    for z in (-3.5, -1.2, 1.2, 3.5):
        model.box((0, 0.62, z), (2.62, 0.4, 2.0), Look((74, 80, 88)))
    return model


def air_conditioner() -> Model:
    model = Model("Air conditioner")
    roof_pod(model, 0, 3.6)
    model.note("Fans")
    for z in (-0.9, 0.9):
        model.rod((0, 4.08, z), (0, 4.11, z), 0.5, Look(DARK), sides=14)
    return model


def power_car() -> Model:
    end = form.POWER_END
    model = Model("The battery car. It is one object, so tiers 1 and 2 have nothing to leave out")
    sides(model, end, end, form.BODY_HEIGHTS, Look(texture="Textures/Power.png"))
    for z in (-end, end):
        end_wall(model, z, form.BODY_HEIGHTS)
    underframe(model, -end, end, 0.9)
    model.note("Coolers")
    roof_pod(model, 0, 7.6)
    for z in steps(-2.7, 2.7, 3):
        model.rod((0, 4.08, z), (0, 4.13, z), 0.55, Look(GREY), sides=12)
    return model


def models() -> dict[str, bytes]:
    files = {"Power.b3d": power_car(), "Body/AirConditioner.b3d": air_conditioner()}
    for name, windows, front in (
        ("Cab", form.CAB_WINDOWS, 8.5),
        ("Coach", form.COACH_WINDOWS, form.END),
    ):
        files[f"Body/{name}Shell.b3d"] = shell(name, far=False)
        files[f"Body/{name}Glass.b3d"] = glazing(windows)
        files[f"Body/{name}Chassis.b3d"] = chassis(front)
        files[f"Lod/{name}.b3d"] = shell(name, far=True)
    return {path: model.encode() for path, model in files.items()}

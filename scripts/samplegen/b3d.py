"""Builds B3D files. Axes are left-handed: +X right, +Y up, +Z forward."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Vec = tuple[float, float, float]
Uv = tuple[float, float]
Rgb = tuple[int, int, int]

KEY: Rgb = (0, 0, 255)
"""Pixels of exactly this colour are holes."""


def minus(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def along(start: Vec, direction: Vec, distance: float) -> Vec:
    x, y, z = (s + d * distance for s, d in zip(start, direction, strict=True))
    return (x, y, z)


def normal(surface: Callable[[float, float], Vec], s: float, t: float) -> Vec:
    a = minus(surface(s + 0.01, t), surface(s - 0.01, t))
    b = minus(surface(s, t + 0.01), surface(s, t - 0.01))
    cross = (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
    length = math.hypot(*cross)
    return along((0, 0, 0), cross, 1 / length) if length > 1e-9 else (0, 1, 0)


def steps(start: float, end: float, count: int) -> list[float]:
    return [start + (end - start) * i / count for i in range(count + 1)]


def numbers(values: Iterable[float], places: int = 3) -> str:
    return ",".join(f"{round(value, places) + 0:g}" for value in values)


@dataclass(frozen=True)
class Look:
    """A material."""

    color: Rgb | None = None
    texture: str | None = None
    alpha: int = 255
    emissive: Rgb | None = None
    holes: bool = False
    two_sided: bool = False
    glow_distance: int = 0

    def commands(self) -> Iterable[str]:
        if self.color:
            yield f"Color {numbers(self.color if self.alpha == 255 else (*self.color, self.alpha))}"
        if self.emissive:
            yield f"EmissiveColor {numbers(self.emissive)}"
        if self.texture:
            yield f"Load {self.texture}"
        if self.holes:
            yield f"Transparent {numbers(KEY)}"
        if self.glow_distance:
            yield f"BlendMode Additive,{self.glow_distance},DivideExponent2"


class Model:
    """One file: a title, then a mesh builder for each shape added."""

    def __init__(self, title: str) -> None:
        self.lines = [f"; {title}"]

    def note(self, text: str) -> None:
        self.lines += ["", f"; {text}"]

    def encode(self) -> bytes:
        return "\n".join([*self.lines, ""]).encode("ascii")

    def _builder(self, commands: Iterable[str], look: Look) -> None:
        gap = [] if self.lines[-1].startswith(";") and len(self.lines) > 1 else [""]
        self.lines += [*gap, "[MeshBuilder]", *commands, *look.commands()]

    def box(self, centre: Vec, size: Vec, look: Look) -> None:
        self._builder(
            [f"Cube {numbers(s / 2 for s in size)}", f"Translate {numbers(centre)}"], look
        )

    def rod(
        self,
        start: Vec,
        end: Vec,
        radius: float,
        look: Look,
        sides: int = 6,
        tip: float | None = None,
    ) -> None:
        """A cylinder, or a cone if `tip` gives another radius at the end."""
        x, y, z = minus(end, start)
        length = math.hypot(x, y, z)
        commands = [f"Cylinder {numbers((sides, radius if tip is None else tip, radius, length))}"]
        if x or z:
            commands.append(f"Rotate {numbers((z, 0, -x, math.degrees(math.acos(y / length))))}")
        self._builder([*commands, f"Translate {numbers(along(start, (x, y, z), 0.5))}"], look)

    def mesh(
        self,
        points: Sequence[Vec],
        faces: Iterable[Sequence[int]],
        look: Look,
        uvs: Sequence[Uv] = (),
        normals: Sequence[Vec] = (),
    ) -> None:
        suffixes = [f", {numbers(n, 2)}" for n in normals] or [""] * len(points)
        self._builder(
            [
                *(f"Vertex {numbers(p)}{n}" for p, n in zip(points, suffixes, strict=True)),
                *(f"{'Face2' if look.two_sided else 'Face'} {numbers(face)}" for face in faces),
                *(f"Coordinates {i},{numbers(uv, 4)}" for i, uv in enumerate(uvs)),
            ],
            look,
        )

    def polygon(self, points: Sequence[Vec], look: Look, uvs: Sequence[Uv] = ()) -> None:
        """Its front is the side from which the points run clockwise."""
        self.mesh(points, [range(len(points))], look, uvs)

    def picture(
        self, corners: Sequence[Vec], look: Look, top: Uv = (0, 0), bottom: Uv = (1, 1)
    ) -> None:
        """A textured quad, clockwise from its top left corner."""
        self.polygon(corners, look, [top, (bottom[0], top[1]), bottom, (top[0], bottom[1])])

    def surface(
        self,
        at: Callable[[float, float], Vec],
        rows: Sequence[float],
        columns: Sequence[float],
        look: Look,
        uv: Callable[[float, float], Uv] | None = None,
    ) -> None:
        """A smooth sheet. From the front, rows run up and columns run right, or both the other way."""
        grid = [(s, t) for s in rows for t in columns]
        width = len(columns)
        corners = [r * width + c for r in range(len(rows) - 1) for c in range(width - 1)]
        self.mesh(
            [at(s, t) for s, t in grid],
            [(i, i + width, i + width + 1, i + 1) for i in corners],
            look,
            [uv(s, t) for s, t in grid] if uv else (),
            [normal(at, s, t) for s, t in grid],
        )

    def prism(self, outline: Sequence[Uv], back: float, front: float, look: Look) -> None:
        """A convex outline of (x, y), clockwise from behind, drawn out along z."""
        n = len(outline)
        points = [(x, y, z) for z in (back, front) for x, y in outline]
        walls = [(i, i + n, (i + 1) % n + n, (i + 1) % n) for i in range(n)]
        self.mesh(points, [range(n), range(2 * n - 1, n - 1, -1), *walls], look)

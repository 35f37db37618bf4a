#!/usr/bin/env python3
"""Writes the scenes that docs/performance.md times: two yards of a train, and a line of lights."""

import argparse
import json
import os
from pathlib import Path

GOLDEN = 0.618034
# The largest budget, in 64ths.
SHAPES = ["point"] * 16 + ["spot"] * 16 + ["line"] * 8 + ["area"] * 8 + ["circle"] * 8 + ["projected"]


def quoted(path: Path, folder: Path) -> str:
    return json.dumps(os.path.relpath(path, folder), ensure_ascii=False)


def yard(train: str, count: int) -> str:
    """Noses evenly spaced from 30 to 1,500 m, fanned out across the view."""
    text = "camera = { position = [0, 8, 0], look_at = [0, 2, 200] }\n"
    for number in range(count):
        depth = 30 + 1470 * number / (count - 1)
        across = ((number * GOLDEN + 0.7) % 1 - 0.5) * 1.2 * depth
        text += f"[[train]]\npath = {train}\nposition = [{across:.1f}, 0, {depth:.1f}]\nyaw = 180\n"
    return text


def line_of_lights(slide: str) -> str:
    """3,648 lights in four rows along 1,824 m, each reaching 12 m."""
    text = "night = true\ncamera = { position = [0, 4, 0], look_at = [0, 2, 100] }\n"
    for number in range(64 * len(SHAPES)):
        shape = SHAPES[number * 23 % len(SHAPES)]
        position = [number % 4 * 6 - 9, 5, 5 + number / 2]
        text += f'[[light]]\ntype = "{shape}"\nposition = {position}\npitch = 180\nradius = 12\nlumens = 50\n'
        text += f"texture = {slide}\n" if shape == "projected" else ""
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="a train folder")
    parser.add_argument("out", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    out: Path = arguments.out.resolve()
    train = quoted(arguments.train.resolve(), out)
    slide = quoted(Path(__file__).resolve().parent.parent / "samples/scenery/textures/slide.png", out)
    out.mkdir(parents=True, exist_ok=True)
    scenes = {"yard-40": yard(train, 40), "yard-400": yard(train, 400), "lights": line_of_lights(slide)}
    for name, text in scenes.items():
        (out / f"{name}.toml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

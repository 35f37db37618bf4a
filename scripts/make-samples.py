#!/usr/bin/env python3
"""Writes the meshes and textures under samples/. The other files there are edited directly."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from samplegen import body, fittings, livery, route, saloon, scenery, scenery_textures


def main() -> None:
    samples = Path(__file__).resolve().parent.parent / "samples"
    folders = {
        "train": [body.models(), fittings.models(), saloon.models(), livery.textures()],
        "scenery": [scenery.models(), scenery_textures.textures()],
        "Railway/Object/alder-bay": [route.files()],
    }
    for folder, groups in folders.items():
        for group in groups:
            for name, content in group.items():
                path = samples / folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)


if __name__ == "__main__":
    main()

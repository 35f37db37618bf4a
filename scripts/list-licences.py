#!/usr/bin/env python3
"""Prints the licences of everything that is built into one of the workspace's packages, for a download."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

# Fonts and vendored C++ keep theirs in folders of their own.
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)[^/]*$|^fonts/[^/]*\.txt$", re.IGNORECASE)


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def notices(folder: Path) -> list[str]:
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and file.suffix != ".rs")
    named = (file for file in files if NOTICE.search(file.relative_to(folder).as_posix()))
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in named]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package")
    tree = cargo("tree", "-p", parser.parse_args().package, "-e", "normal,no-proc-macro", "--prefix", "none")
    built = {tuple(line.split()[:2]) for line in tree.splitlines()}
    listing: list[str] = []
    users: dict[str, list[str]] = {}
    for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        name, version = package["name"], package["version"]
        if package["source"] and (name, f"v{version}") in built:
            listing.append(f"{name} {version}: {package['license']}, {package['repository']}")
            for text in notices(Path(package["manifest_path"]).parent):
                users.setdefault(text, []).append(name)
    texts = (f"{'-' * 80}\n{', '.join(dict.fromkeys(names))}\n\n{text}\n" for text, names in users.items())
    sys.stdout.buffer.write("\n".join(["This includes other people's work:\n", *listing, "", *texts]).encode())


if __name__ == "__main__":
    main()

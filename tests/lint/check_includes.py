"""Checks that includes point one way, and that libclang stays inside analyzer/source."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAY_INCLUDE = {
    "transforms": {"transforms", "analyzer", "headers"},
    "analyzer": {"analyzer", "headers"},
    "runtime": {"runtime", "headers"},
    "headers": {"headers"},
    "samples": {"samples", "headers"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def folder_of(root: Path, source: Path, name: str) -> str | None:
    """The top-level folder that holds an included file; None for a system header."""
    for base in (source.parent, root, root / "headers"):
        if (base / name).is_file():
            return (base / name).resolve().relative_to(root).parts[0]
    return None


def sources_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in {".c", ".h", ".cu", ".cuh"})


def violations(root: Path) -> Iterator[str]:
    for folder, allowed in MAY_INCLUDE.items():
        for source in sources_in(root / folder):
            sees_clang = source.is_relative_to(root / "analyzer/source")
            for number, line in enumerate(source.read_text().splitlines(), 1):
                if not (match := INCLUDE.match(line)):
                    continue
                place = f"{source.relative_to(root)}:{number}"
                target = folder_of(root, source, match[1])
                if target and target not in allowed:
                    yield f"{place}: error: {folder} may not include {target}"
                if not sees_clang and re.match("clang-c/|analyzer/source/clang", match[1]):
                    yield f"{place}: error: only analyzer/source may see libclang"


if __name__ == "__main__":
    sys.exit("\n".join(violations(ROOT)) or 0)

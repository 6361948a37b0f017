"""Checks that no two of the tool's headers define the same tag or enumerator."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def names_in(header: Path) -> Iterator[str]:
    code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    yield from re.findall(r"\b(?:struct|enum|union) (\w+) \{", code)
    for body in re.findall(r"\benum (?:\w+ )?\{(.*?)\}", code, re.DOTALL):
        yield from re.findall(r"(?:^|,)\s*([A-Z]\w+)", body)


def clashes(root: Path) -> Iterator[str]:
    homes: dict[str, Path] = {}
    for header in sorted([*root.glob("analyzer/**/*.h"), *root.glob("transforms/**/*.h")]):
        path = header.relative_to(root)
        for name in names_in(header):
            if homes.setdefault(name, path) != path:
                yield f"{path}: error: '{name}' is also defined in {homes[name]}"


if __name__ == "__main__":
    sys.exit("\n".join(clashes(ROOT)) or 0)

"""A case: a C program whose comments say what must hold of its rewrite.

It is a file in cases/, or a folder there with several. A file named NAME.c.in is a NAME.c that must
not be reformatted. A comment may hold lines of the form `key: value`. In the comment that opens a
file they are about the whole program, and in any other about the function that follows.

    says: TEXT               --explain says this; `never says` is the opposite
    falls back: TEXT         a region falls back for this reason; no other fallback is allowed
    library operations: N    as WEFT_STATS counts them
    flags: FLAGS             for the rewrite and for the compiler
    also under: FLAGS        the same rewrite must be right if it is compiled with these too
    edit: FILE OLD NEW       and if FILE is then changed, and compiled alone by `weft cc`
    text: crlf bom tabs      how the file is to be stored
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

KEYS = "says|never says|falls back|library operations|flags|also under|edit|text"
DEMAND = re.compile(rf"^(?:/\*| \*) ({KEYS}): (.*?)(?: \*/)?$")
STORAGE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda found: "\t" * (len(found[0]) // 2), text),
}


@dataclass(frozen=True)
class Demand:
    key: str
    value: str
    file: str | None  # None: the whole program
    lines: range
    function: str | None

    def covers(self, file: str, line: int) -> bool:
        return self.file in (None, file) and line in self.lines

    def covers_region(self, region: str) -> bool:
        return not self.function or bool(re.fullmatch(rf"weft_{self.function}_\d+", region))

    def __str__(self) -> str:
        return f"{self.function or 'the program'}: {self.key}: {self.value}"


def read_demands(name: str, text: str) -> list[Demand]:
    lines = text.splitlines()
    head_end = next((index for index, line in enumerate(lines) if line.endswith("*/")), 0)
    demands = []
    for index, line in enumerate(lines):
        found = DEMAND.match(line)
        if found and index <= head_end:
            demands.append(Demand(*found.groups(), None, range(sys.maxsize), None))
        elif found:
            end = lines.index("}", index) + 1
            function = re.search(r"(?m)^\w[^(\n]*?(\w+)\(", "\n".join(lines[index:end]))[1]
            demands.append(Demand(*found.groups(), name, range(index + 1, end + 1), function))
    return demands


class Case:
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.sources = sorted(name for name in texts if name.endswith(".c"))
        self.demands = [each for name in texts for each in read_demands(name, texts[name])]
        self.flags = " ".join(each.value for each in self.demanding("flags")).split()

    @classmethod
    def read(cls, path: Path) -> "Case":
        paths = sorted(path.iterdir()) if path.is_dir() else [path]
        return cls({each.name.removesuffix(".in"): each.read_text() for each in paths})

    def demanding(self, key: str) -> list[Demand]:
        return [demand for demand in self.demands if demand.key == key]

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for name, text in self.texts.items():
            for style in " ".join(each.value for each in self.demanding("text")).split():
                text = STORAGE[style](text)
            (folder / name).write_bytes(text.encode())

"""A case: a C program whose comments say what must hold of its tasks.

It is a file in cases/, or a folder there with several. A file named NAME.c.in is a NAME.c that lint
would refuse. A comment at the end of a loop's first line says what --explain must say of it:

    /* split */              it is split over the cores
    /* serial */             it stays serial, for a reason
    /* untouched */          anything but that it is split
    /* kernel */             it is a kernel, with a thread for each trip
    /* teams */              it is a kernel, with a block of threads for each trip
    /* cores */              it is split, but is no kernel, for a reason

Other comments may hold lines of the form `key: value`. In the comment that opens a file they are
about the whole program, and in any other about the function that follows.

    says: TEXT               --explain says this; `never says` is the opposite
    falls back: TEXT         a region falls back for this reason; no other fallback is allowed
    may fall back: TEXT      it need not; TEXT may be `for any reason`
    on cores: TEXT           a region leaves its GPUs idle for this reason; no other may
    copies: IN OUT           with one GPU, a run of the region moves so many bytes
    options: OPTIONS         for Weft, besides or in place of DEFAULT_OPTIONS
    without: OPTION          one of DEFAULT_OPTIONS is not given
    flags: FLAGS             for both builds
    opaque: FILE             the plain compiler compiles it, out of Weft's sight
    also with: NAME=VALUE    the program is run again with this in its environment
    workers: none | some     what report_threads() finds, if more than one thread is allowed
    text: crlf bom tabs      how the files are to be stored
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from programs.program_case import STORAGE, Demand

DEFAULT_OPTIONS = {"--grain": "0", "--cores": "4"}
KEYS = (
    "says|never says|falls back|may fall back|on cores|copies|options|without|flags|opaque|"
    "also with|workers|text"
)
DEMAND = re.compile(rf"^(?:/\*| \*) ({KEYS}): (.*?)(?: \*/)?$")
MARK = re.compile(r"/\* (split|serial|untouched|kernel|teams|cores) \*/$")


@dataclass(frozen=True)
class Mark:
    file: str
    line: int
    kind: str


def read_demands(name: str, lines: list[str]) -> Iterator[Demand]:
    head_end = next((index for index, line in enumerate(lines) if line.endswith("*/")), 0)
    for index, line in enumerate(lines):
        found = DEMAND.match(line)
        if found and index <= head_end:
            yield Demand(*found.groups(), None, range(sys.maxsize), None)
        elif found:
            end = lines.index("}", index) + 1
            function = re.search(r"(?m)^\w[^(\n]*?(\w+)\(", "\n".join(lines[index:end]))[1]
            yield Demand(*found.groups(), name, range(index + 1, end + 1), function)


def read_marks(name: str, lines: list[str]) -> Iterator[Mark]:
    for number, line in enumerate(lines, 1):
        if found := MARK.search(line):
            assert re.match(r"\s*(for|while) \(", line), f"{name}:{number}: no loop starts here"
            yield Mark(name, number, found[1])


class TaskCase:
    def __init__(self, path: Path) -> None:
        paths = sorted(path.iterdir()) if path.is_dir() else [path]
        self.texts = {each.name.removesuffix(".in"): each.read_text() for each in paths}
        files = [(name, text.splitlines()) for name, text in self.texts.items()]
        self.demands = [demand for file in files for demand in read_demands(*file)]
        self.marks = [mark for file in files for mark in read_marks(*file)]

    def demanding(self, *keys: str) -> list[Demand]:
        return [demand for demand in self.demands if demand.key in keys]

    def words(self, key: str) -> list[str]:
        return [word for demand in self.demanding(key) for word in demand.value.split()]

    @property
    def sources(self) -> list[str]:
        names = [name for name in self.texts if name.endswith((".c", ".cpp"))]
        return [name for name in names if name not in self.words("opaque")]

    @property
    def options(self) -> list[str]:
        replaced = self.words("options") + self.words("without")
        defaults = [pair for pair in DEFAULT_OPTIONS.items() if pair[0] not in replaced]
        return [word for pair in defaults for word in pair] + self.words("options")

    def write(self, folder: Path) -> None:
        for name, text in self.texts.items():
            for style in self.words("text"):
                text = STORAGE[style](text)
            (folder / name).write_bytes(text.encode())

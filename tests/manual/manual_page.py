"""Reads a page of the manual: its links, its anchors, and its fenced blocks.

c, json   A file. Its name ends the text before the block, as in "`app.c`:"; otherwise it is
          example-N, where N counts such blocks from 1.
sh        Commands, which must succeed. One whose comment ends with "exits N" must have that status.
console   The same after "$ ", each with its output. "..." stands for any text in a line, and alone
          for any lines.
diff      The output of the last command that the text before the block quotes.

A page's commands run in order in one shell, beside a copy of `samples`. `setup/PAGE.sh` runs
first, and makes the files that the page takes the reader to have.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from support.targets import ROOT

FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Command:
    line: str
    output: str | None = None  # None if the page does not show it

    @property
    def status(self) -> int:
        stated = re.search(r"#.*exits (\d+)$", self.line)
        return int(stated[1]) if stated else 0

    def allows(self, output: str) -> bool:
        if self.output is None:
            return True
        pattern = "".join(map(line_pattern, self.output.splitlines()))
        return re.fullmatch(pattern, re.sub(r" +\n", "\n", output)) is not None


def line_pattern(line: str) -> str:
    if line.strip() == "...":
        return r"(?:.*\n)*"
    return ".+".join(map(re.escape, line.rstrip().split("..."))) + r"\n"


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    lead: str  # the paragraph before it

    def commands(self) -> Iterator[Command]:
        if self.language == "sh":
            yield from map(Command, filter(None, self.text.replace("\\\n", "").splitlines()))
        elif self.language == "console":
            for exchange in re.split(r"(?m)^\$ ", self.text)[1:]:
                yield Command(*exchange.split("\n", 1))
        elif self.language == "diff":
            yield Command(re.findall(r"`(weft .*?)`", self.lead)[-1], self.text)


@dataclass(frozen=True)
class Page:
    path: Path

    @property
    def name(self) -> str:
        """As `tutorial`, `README` or `samples`."""
        return "samples" if self.path.parent == ROOT / "samples" else self.path.stem

    def blocks(self) -> Iterator[Block]:
        text = self.path.read_text()
        for fence in FENCE.finditer(text):
            yield Block(fence[1], fence[2], text[: fence.start()].rstrip().split("\n\n")[-1])

    def commands(self) -> list[Command]:
        return [command for block in self.blocks() for command in block.commands()]

    def write_files(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        numbers = itertools.count(1)
        for block in self.blocks():
            if block.language in ("c", "json"):
                named = re.search(r"`(\w+\.\w+)`:$", block.lead)
                name = named[1] if named else f"example-{next(numbers)}"
                (folder / name).write_text(block.text)

    def prose(self) -> str:
        return FENCE.sub("", self.path.read_text())

    def links(self) -> list[tuple[Path, str]]:
        """The file and the anchor of each relative link."""
        targets = re.findall(r"\]\(([^):#]*)#?([^):]*)\)", self.prose())
        folder = self.path.parent
        return [((folder / (file or self.path.name)).resolve(), anchor) for file, anchor in targets]

    def anchors(self) -> set[str]:
        headings = re.findall(r"(?m)^#+ (.*)", self.prose())
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


README = Page(ROOT / "README.md")
PAGES = [README, Page(ROOT / "samples/README.md"), *map(Page, sorted(ROOT.glob("doc/*.md")))]

"""Builds a suite of FREIA programs, plain or rewritten, for the driver in trials.c.

The driver prints a digest of all that each trial leaves behind, so the two builds must print alike.
"""

import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from support.targets import ROOT, Target

DRIVER = Path(__file__).with_name("trials.c")


@dataclass(frozen=True)
class Program:
    name: str
    body: str  # of a function with the parameters of `run` in trials.h
    helpers: str = ""
    takes_overlap: bool = False

    def __str__(self) -> str:
        head = (
            f"static void {self.name}(freia_data2d *a, freia_data2d *b, freia_data2d *c,\n"
            "    freia_data2d *d, freia_data2d *x, freia_data2d *y, const struct given *given,\n"
            "    struct found *found)"
        )
        return f"{self.helpers}{head} {{\n{self.body}\n}}\n"


def suite_source(programs: list[Program]) -> str:
    entries = "".join(f'  {{"{p.name}", {p.name}, {p.takes_overlap:d}}},\n' for p in programs)
    table = f"const struct program programs[] = {{\n{entries}  {{0}},\n}};\n"
    return "\n".join(['#include "tests/support/trials.h"\n', *map(str, programs), table])


class BuildError(Exception):
    pass


def call(*command: object) -> None:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    if result.returncode or result.stderr:
        raise BuildError(f"{command[0]} exits with {result.returncode}\n{result.stderr[:2000]}")


@dataclass
class Builder:
    weft: Path
    target: Target
    tree: Path  # holds the target's headers and library

    @property
    def weft_cc(self) -> str:
        """How a user would build what rewritten() does."""
        return f"{self.weft} cc"

    def rewrite(self, source: Path, output: Path, *options: object) -> None:
        flags = [f"-I{ROOT}", "-D_GNU_SOURCE"]
        call(self.weft, "rewrite", *options, "-o", output, source, "--", *flags)

    def compile(self, source: Path, folder: Path, *flags: str) -> Path:
        result = folder / f"{source.stem}.o"
        call(*self.target.compiler, f"-I{self.tree}/include", *flags, "-c", source, "-o", result)
        return result

    def link(self, program: Path, *objects: Path) -> Path:
        call(*self.target.compiler, *objects, self.tree / "lib/libweft.a", "-o", program)
        return program

    def plain(self, source: Path, folder: Path, *objects: Path) -> Path:
        return self.link(folder / "plain", self.compile(source, folder, "-O0"), *objects)

    def rewritten(
        self, source: Path, folder: Path, *objects: Path, flags: Iterable[str] = ()
    ) -> Path:
        parts = self.rewritten_parts(source, folder / "output", flags)
        return self.link(folder / "rewritten", *parts, *objects)

    def rewritten_parts(self, source: Path, output: Path, flags: Iterable[str]) -> list[Path]:
        """Only the generated file gets the flags."""
        self.rewrite(source, output)
        parts = [self.compile(output / source.name, output, "-O0")]
        return parts + [self.compile(each, output, *flags) for each in output.glob("*.weft.c")]


@dataclass
class Statistics:
    """What WEFT_STATS printed."""

    runs: int
    fallbacks: list[str]
    library_operations: int

    @classmethod
    def parse(cls, report: str) -> "Statistics":
        return cls(
            sum(map(int, re.findall(r": ran (\d+),", report))),
            re.findall(r".*fell back [1-9].*", report),
            sum(map(int, re.findall(r"weft: library: (\d+) operations", report))),
        )


def differences(expected: str, actual: str) -> list[str]:
    """The trials that differ, each with the images or results that do."""
    found = []
    for ours, theirs in zip(expected.splitlines(), actual.splitlines(), strict=True):
        if ours != theirs:
            trial, digests = ours.split(":")
            names = [each.split("=")[0] for each in digests.split() if each not in theirs.split()]
            found.append(f"{trial}: wrong {', '.join(names)}")
    return found

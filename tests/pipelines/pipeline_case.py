"""A case is a C program in cases/, which must do just what its plain build does.

It gets a text on stdin, the same text's path as its first argument, and frames as FREIA's input 0.
Every pipeline in it must run, unless the line of its loop has one of these comments:

    /* refused: TEXT */      Weft warns, with this in its message
    /* falls back: TEXT */   the guard takes the original code, for this reason

`/* explains: TEXT */` asks for a note of --explain on that line. `modes: A B` in the opening
comment runs the program with each word as its second argument; a pipeline must run in some mode.
"""

import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

STATISTIC = re.compile(r"^weft: .*?:(\d+): \w+: ran (\d+), fell back (\d+)(?: \((.*)\))?$", re.M)
MARK = re.compile(r"/\* (refused|falls back|explains): (.*?) \*/")


@dataclass
class Outcome:
    status: int
    output: bytes
    errors: str
    frames: bytes


def make_inputs(folder: Path) -> None:
    dice = random.Random(1)
    words = ["warp", "weft", "Shuttle", "loom", "heddle", "a", "17", "-3", "bobbin" * 9]
    lines = [
        f"{dice.randrange(1000)} {' '.join(dice.choices(words, k=dice.randrange(12)))}\n"
        for _ in range(700)
    ]
    lines[::41] = ["\n"] * len(lines[::41])
    (folder / "input.txt").write_text("".join(lines) + "5 no newline")
    frames = [b"P5\n70 40\n255\n" + dice.randbytes(70 * 40) for _ in range(23)]
    (folder / "frames.pgm").write_bytes(b"".join(frames))


def run(program: Path, folder: Path, mode: str, **variables: str) -> Outcome:
    environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
    frames = folder / "out.pgm"
    frames.unlink(missing_ok=True)
    environment |= {"FREIA_IN0": "frames.pgm", "FREIA_OUT0": frames.name, **variables}
    with open(folder / "input.txt") as text:
        result = subprocess.run(
            ["case", "input.txt", mode],
            executable=program,
            cwd=folder,
            env=environment,
            stdin=text,
            capture_output=True,
            timeout=120,
        )
    written = frames.read_bytes() if frames.exists() else b""
    return Outcome(result.returncode, result.stdout, result.stderr.decode(), written)


def without_statistics(outcome: Outcome) -> Outcome:
    errors = re.sub(r"^weft: .*\n", "", outcome.errors, flags=re.M)
    return Outcome(outcome.status, outcome.output, errors, outcome.frames)


@dataclass
class Case:
    path: Path

    def modes(self) -> list[str]:
        found = re.search(r"modes: ([\w ]+)", self.path.read_text())
        return found[1].split() if found else ["plain"]

    def marks(self, kind: str) -> dict[int, str]:
        lines = enumerate(self.path.read_text().splitlines(), 1)
        return {n: mark[2] for n, line in lines for mark in MARK.finditer(line) if mark[1] == kind}

    def loops(self) -> list[int]:
        """The lines of the pragmas, which are those of the guards."""
        lines = enumerate(self.path.read_text().splitlines(), 1)
        return [number for number, line in lines if line.strip() == "#pragma weft pipeline"]

    def check_diagnostics(self, text: str) -> None:
        warnings = re.findall(r"warning: (.*)", text)
        refusals = list(self.marks("refused").values())
        assert len(warnings) == len(refusals), text
        for warning, wanted in zip(warnings, refusals, strict=True):
            assert wanted in warning, text
        for line, wanted in self.marks("explains").items():
            assert re.search(rf":{line}:\d+: note: .*{re.escape(wanted)}", text), text

    def check_statistics(self, text: str) -> None:
        rows = STATISTIC.findall(text)
        for line in self.loops():
            own = [row for row in rows if int(row[0]) == line]
            reason = self.marks("falls back").get(line + 1)
            if reason:
                assert own and all(row[1] == "0" and reason in row[3] for row in own), text
            elif line + 1 not in self.marks("refused"):
                assert own and all(row[2] == "0" for row in own), f"line {line}: {text}"

"""Reads what --explain and WEFT_STATS print."""

import re
from dataclasses import dataclass
from pathlib import Path

SPLIT = "this loop is split over the cores"
SERIAL = "this loop stays serial: "
KERNEL = "this loop is a kernel, with a thread for each trip"
TEAMS = "this loop is a kernel, with a block of threads for each trip"
NO_KERNEL = "this loop is no kernel: "

PLACE = r"^(\S+?):(\d+):\d+: "
MESSAGE = re.compile(rf"(?ms){PLACE}(?:remark|note): (.*?)(?=^\S+?:\d+:\d+: |\Z)")
QUOTED_SOURCE = re.compile(r"(?m)^ *\d* \|.*\n?")
TALLY = re.compile(r"(?m)^weft: \S+ (\w+): ran (\d+), fell back (\d+)(?: \((.*)\))?$")


@dataclass(frozen=True)
class Message:
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Tally:
    region: str
    runs: int
    fallbacks: int
    reason: str


def messages(explanation: str) -> list[Message]:
    found = MESSAGE.findall(QUOTED_SOURCE.sub("", explanation))
    return [Message(Path(file).name, int(line), text.strip()) for file, line, text in found]


def regions(explanation: str) -> set[str]:
    return set(re.findall(r"remark: rewritten as (\w+)", explanation))


def tallies(statistics: str) -> list[Tally]:
    found = TALLY.findall(statistics)
    return [Tally(name, int(runs), int(fallbacks), why) for name, runs, fallbacks, why in found]

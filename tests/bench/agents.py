"""Times the eight applications as agents, beside the plain library and `--to cpu`, on all cores."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from application import Application, Tolerance, application_names, load_application
from arena import TARGETS, Arena
from bench import count, size
from contenders import keep_freed_memory_mapped
from frames import ROOT, Image, load_pictures, make_video
from timing import time_interleaved

PICTURES = ["camera", "coins"]


def measure(arena: Arena, application: Application, video: list[Image], rounds: int) -> list[float]:
    """The agents' milliseconds, the library's time over theirs, and theirs over that of cpu."""
    contenders = arena.enter(list(TARGETS), application, video, len(os.sched_getaffinity(0)))
    if fault := contenders["agents"].answer().mismatch(contenders["library"].answer(), Tolerance()):
        sys.exit(f"error: {application.name}: the agents differ from the library: {fault}")
    seconds = time_interleaved(contenders, rounds)

    def ratio(slower: str, faster: str) -> float:
        pairs = zip(seconds[slower], seconds[faster], strict=False)
        return statistics.median(one / other for one, other in pairs)

    return [
        1000 * statistics.median(seconds["agents"]),
        ratio("library", "agents"),
        ratio("agents", "weft"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--size", type=size, default="1920x1080", help="of a frame")
    parser.add_argument("--rounds", type=count, default=7, help="turns for each (default: 7)")
    parser.add_argument("--apps", nargs="+", choices=application_names(), help="the samples")
    options = parser.parse_args()
    keep_freed_memory_mapped()
    pictures = load_pictures(PICTURES)
    applications = map(load_application, options.apps or application_names())
    print(f"{'':<15}{'agents, ms':>16}{'library / agents':>20}{'agents / cpu':>20}")
    with tempfile.TemporaryDirectory() as scratch:
        arena = Arena(options.build.resolve(), Path(scratch))
        for application in (each for each in applications if options.apps or not each.held_out):
            videos = [
                make_video(each, options.size, application.frames) for each in pictures.values()
            ]
            rows = [measure(arena, application, video, options.rounds) for video in videos]
            cells = [
                " / ".join(f"{figure:.3g}" for figure in column)
                for column in zip(*rows, strict=True)
            ]
            print(f"{application.name:<15}{cells[0]:>16}{cells[1]:>20}{cells[2]:>20}", flush=True)


if __name__ == "__main__":
    main()

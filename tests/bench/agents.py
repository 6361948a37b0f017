"""Times the eight applications as agents, beside the plain library and `--to cpu`, on all cores."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from application import Application, Tolerance, application_names, load_application
from arena import PROGRAMS, Arena
from bench import count, size
from contenders import keep_freed_memory_mapped
from frames import ROOT, Image, load_pictures, make_video
from timing import time_interleaved

PICTURES = ["camera", "coins"]
PLANS = ["agents", "agents16"]  # for this machine's cores, and for 16


def measure(arena: Arena, application: Application, video: list[Image], rounds: int) -> list[float]:
    """For each plan: how many times as fast as the library it is, and as slow as cpu."""
    contenders = arena.enter(list(PROGRAMS), application, video, len(os.sched_getaffinity(0)))
    expected = contenders["library"].answer()
    for plan in PLANS:
        if fault := contenders[plan].answer().mismatch(expected, Tolerance()):
            sys.exit(f"error: {application.name}: {plan} differs from the library: {fault}")
    seconds = time_interleaved(contenders, rounds)

    def ratio(slower: str, faster: str) -> float:
        pairs = zip(seconds[slower], seconds[faster], strict=False)
        return statistics.median(one / other for one, other in pairs)

    return [each for plan in PLANS for each in (ratio("library", plan), ratio(plan, "weft"))]


def print_row(label: str, cells: list[str]) -> None:
    print(f"{label:<15}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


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
    print_row("", [each for plan in PLANS for each in (f"library / {plan}", f"{plan} / cpu")])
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
            print_row(application.name, cells)


if __name__ == "__main__":
    main()

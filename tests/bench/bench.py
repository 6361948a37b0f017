"""Times each sample with the plain library and with Weft, beside versions written for OpenCV and
Halide and a plain copy of the frame: on the same cores and frames, warm, and without file I/O.
Every contender's output is first compared with the library's.
"""

import argparse
import itertools
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import report
from application import Tolerance, application_names, load_application
from arena import CONTENDERS, Arena
from contenders import keep_freed_memory_mapped
from frames import GENERATED, ROOT, SPIRAL, Size, load_pictures, make_video
from plot import write_plot
from timing import Result, time_interleaved

SMALLEST_SIDE = 64  # the Halide schedules need one whole vector in a row


def size(text: str) -> Size:
    match = re.fullmatch(r"(\d+)x(\d+)", text)
    if not match or min(int(match[1]), int(match[2])) < SMALLEST_SIDE:
        raise argparse.ArgumentTypeError(
            f"{text} is not WIDTHxHEIGHT, each {SMALLEST_SIDE} or more"
        )
    return Size(int(match[1]), int(match[2]))


def count(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return int(text)


def thread_count(text: str) -> int:
    return len(os.sched_getaffinity(0)) if text == "all" else count(text)


def one_of(choices: list[str]) -> Callable[[str], str]:
    def check(text: str) -> str:
        if text not in choices:
            raise argparse.ArgumentTypeError(f"{text} is not one of {', '.join(choices)}")
        return text

    return check


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)

    def add_list(option: str, item: Callable[[str], object], default: str, meaning: str) -> None:
        def items(text: str) -> list[object]:
            return list(dict.fromkeys(item(word) for word in text.split(",")))

        explanation = f"{meaning} (default: {default})"
        parser.add_argument(option, type=items, default=default, metavar="A,B", help=explanation)

    add_list("--apps", one_of(application_names()), ",".join(application_names()), "the samples")
    add_list("--contenders", one_of(CONTENDERS), ",".join(CONTENDERS), "what is timed")
    add_list("--sizes", size, "64x64,640x480,1920x1080,3840x2160", "the sizes of a frame")
    add_list(
        "--pictures", str, "camera,coins", f"names in ../shared/images, {GENERATED} or {SPIRAL}"
    )
    add_list("--threads", thread_count, "1,all", "the numbers of threads")
    parser.add_argument("--rounds", type=count, default=5, help="turns for each (default: 5)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every round's time")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="plot the summary's cases")
    return parser.parse_args()


def run_cases(options: argparse.Namespace, arena: Arena) -> Iterator[Result]:
    pictures = load_pictures(options.pictures)
    applications = [load_application(name) for name in options.apps]
    for frame_size, application, picture in itertools.product(
        options.sizes, applications, pictures
    ):
        if application.held_out and frame_size.width > report.HEADLINE_SIZE.width:
            continue  # filling holes step by step would take minutes
        video = make_video(pictures[picture], frame_size, application.frames)
        expected = arena.library_answer(application, video)
        for threads in options.threads:
            contenders = arena.enter(options.contenders, application, video, threads)
            for name in contenders.keys() - {"library", "copy"}:
                tolerance = application.tolerances.get(name, Tolerance())
                if fault := contenders[name].answer().mismatch(expected, tolerance):
                    case = f"{application.name}, {picture}, {frame_size}"
                    sys.exit(f"error: {case}: {name} differs from the library: {fault}")
            seconds = time_interleaved(contenders, options.rounds)
            yield Result(application, frame_size, picture, threads, seconds)


def main() -> None:
    options = parse_options()
    keep_freed_memory_mapped()
    report.print_heading()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for result in run_cases(options, Arena(options.build.resolve(), Path(scratch))):
            report.print_result(result)
            results.append(result)
    report.print_summary(results)
    if options.json:
        report.write_json(results, options.json)
    if options.plot:
        write_plot(results, options.plot)


if __name__ == "__main__":
    main()

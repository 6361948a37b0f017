"""The results as a table, as a summary, and as JSON."""

import json
import re
import statistics
from importlib.metadata import version
from pathlib import Path

from frames import Size
from timing import Result, Spread

HEADLINE_SIZE = Size(1920, 1080)
LEGEND = (
    "Times are medians in ms, ± half their range over the rounds. Each ratio is a time divided by\n"
    "Weft's, with its range over the rounds. A single round has no range."
)


def describe_machine() -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "processor": model[1] if model else "unknown processor",
        "opencv": version("opencv-python-headless"),
        "halide": version("halide"),
    }


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def format_ratio(ratio: Spread) -> str:
    if ratio.least == ratio.greatest:
        return f"{figure(ratio.median):>7}x"
    return f"{figure(ratio.median):>7}x ({figure(ratio.least)} to {figure(ratio.greatest)})"


def format_setting(result: Result) -> str:
    threads = "1 thread" if result.threads == 1 else f"{result.threads} threads"
    return f"{result.size}, {threads}"


def print_heading() -> None:
    print("{processor}; OpenCV {opencv}, Halide {halide}".format(**describe_machine()))
    print(LEGEND)


def print_result(result: Result) -> None:
    print(f"\n{result.application.name}, {result.picture}, {format_setting(result)}")
    for contender, rounds in result.seconds.items():
        time = result.time(contender)
        half_range = (time.greatest - time.least) / 2 / time.median
        spread = f"±{half_range:.0%}" if len(rounds) > 1 else ""
        compared = "weft" in result.seconds and contender != "weft"
        ratio = format_ratio(result.ratio(contender)) if compared else ""
        line = f"  {contender:<8}{figure(time.median * 1e3):>9} ms {spread:<6}{ratio}"
        if tolerance := result.application.tolerances.get(contender):
            line += (
                f"  inexact: within {tolerance.levels}, {tolerance.margin} pixels from the edges"
            )
        print(line.rstrip(), flush=True)


def headline(results: list[Result]) -> list[Result]:
    """The results on the most threads at 1920x1080, or else at the last size that was run."""
    sizes = [result.size for result in results]
    size = HEADLINE_SIZE if HEADLINE_SIZE in sizes else sizes[-1]
    threads = max(result.threads for result in results)
    return [result for result in results if (result.size, result.threads) == (size, threads)]


def print_summary(results: list[Result]) -> None:
    rows = [result for result in headline(results) if "weft" in result.seconds]
    rows = [(result, peer) for result in rows if (peer := result.faster_peer())]
    if not rows:
        return
    print(f"\nWeft against the faster peer at {format_setting(rows[0][0])}")
    for result, peer in rows:
        ours, theirs = (figure(result.time(name).median * 1e3) for name in ("weft", peer))
        times = f"weft {ours:>6} ms   {peer} {theirs:>6} ms"
        print(
            f"  {result.application.name:<20}{result.picture:<11}{times}",
            format_ratio(result.ratio(peer)),
        )

    loop_free = [
        (result, peer)
        for result, peer in rows
        if result.application.loop_free and not result.application.held_out
    ]
    if loop_free:
        mean = statistics.geometric_mean(result.ratio(peer).median for result, peer in loop_free)
        count = len({result.application.name for result, _ in loop_free})
        subject = f"the loop-free applications that Weft was tuned on ({count})"
        print(f"  Geometric mean over {subject}: {figure(mean)}x")


def write_json(results: list[Result], path: Path) -> None:
    cases = [
        {
            "application": result.application.name,
            "size": str(result.size),
            "picture": result.picture,
            "threads": result.threads,
            "seconds": result.seconds,
        }
        for result in results
    ]
    document = {"version": 1, **describe_machine(), "cases": cases}
    path.write_text(json.dumps(document, indent=1) + "\n")

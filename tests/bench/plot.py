"""One plot for the manual: a row for each application, a dot for each contender's time."""

import statistics
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from report import describe_machine, format_setting, headline
from timing import Result

STYLES = {
    "copy": {"label": "a copy of the frame", "marker": "|", "color": "black"},
    "weft": {"label": "Weft", "marker": "o", "color": "#d55e00", "zorder": 3},
    "halide": {"label": "Halide", "marker": "s", "color": "#0072b2"},
    "opencv": {"label": "OpenCV", "marker": "^", "color": "#009e73"},
    "library": {"label": "the original C", "marker": "D", "color": "#888888"},
}


def milliseconds(results: list[Result], contender: str) -> dict[str, float]:
    """For each application, the geometric mean over the pictures."""
    times: dict[str, list[float]] = {}
    for result in results:
        if contender in result.seconds:
            times.setdefault(result.application.name, []).append(
                result.time(contender).median * 1e3
            )
    return {name: statistics.geometric_mean(values) for name, values in times.items()}


def write_plot(results: list[Result], path: Path) -> None:
    results = sorted(headline(results), key=lambda result: not result.application.loop_free)
    names = list(dict.fromkeys(result.application.name for result in results))
    figure = Figure(figsize=(8, 1.6 + 0.36 * len(names)), layout="constrained")
    axes = figure.subplots()
    for contender, style in STYLES.items():
        if times := milliseconds(results, contender):
            rows = [names.index(name) for name in times]
            axes.plot(list(times.values()), rows, linestyle="", markersize=8, **style)

    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel("milliseconds a frame (further left is faster)")
    axes.set_title(f"{format_setting(results[0])}, {describe_machine()['processor']}")
    axes.grid(color="#e4e4e4")
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(STYLES), frameon=False)
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path) -> None:
    # Text stays text, and the same times give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "weft"}):
        figure.savefig(path, metadata={"Date": None})

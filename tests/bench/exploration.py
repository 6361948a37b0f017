"""How good the choice of `weft explore` is, in small spaces that are also run in full.

Each program is profiled as it stands, on two cores. The explorer chooses from that profile alone.
Then all the points take turns in each round, and a point's time is the median of the rounds.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from pinning import keep_to_two_cores
from predictions import PROGRAMS, ROOT, Build, Setting

SPACES = {  # a program of predictions.py, and its axes
    "HMAX": ("HMAX", ["cores=1,2", "PRESSURE=0,8", "GABOR_TO_JOINER=32,336,4096"]),
    "farm": ("farm", ["cores=1,2", "WORKERS=1,2,3", "DEPTH=1,32"]),
    "usual": ("farm", []),
}


def explore(profiled: Build, profile: Path, axes: list[str], *options: str | Path) -> list[dict]:
    command = [profiled.weft, "explore", "--format=json", "--use-profile", profile, *options]
    command += [*(f"--vary={axis}" for axis in axes), *profiled.program.sources]
    found = json.loads(subprocess.check_output(command))
    assert not found["rejected"], found["rejected"]
    return found["points"]


def settings_of(point: dict) -> list[str]:
    return [f"{name}={value}" for name, value in point["settings"].items()]


def build_point(profiled: Build, profile: Path, point: dict, path: Path) -> Build:
    """A point's mapping is the choice in a space of that point alone."""
    program, settings = profiled.program, settings_of(point)
    macros = [each for each in settings if not each.startswith(("cores=", "fifo:", "mapping="))]
    if len(macros) + 1 < len(settings):
        explore(profiled, profile, settings, "-o", path.with_suffix(".map"))
        program = replace(program, options=["--mapping", str(path.with_suffix(".map"))])
    setting = Setting(point["settings"]["cores"], " ".join(macros))
    return Build(program, setting, profiled.weft, path).compile()


def judge(space: str, weft: Path, folder: Path, rounds: int) -> None:
    name, axes = SPACES[space]
    (program,) = (each for each in PROGRAMS if each.name == name)
    profile = folder / f"{space}.json"
    profiled = Build(program, program.profiled, weft, folder / space).compile("--instrument")
    profiled.seconds(profile)
    points = explore(profiled, profile, axes)
    builds = [
        build_point(profiled, profile, point, folder / f"{space}{number}")
        for number, point in enumerate(points)
    ]
    table = [[build.seconds(profile) for build in builds] for _ in range(rounds)]
    times = [statistics.median(column) for column in zip(*table, strict=True)]
    for time, point in sorted(zip(times, points, strict=True), key=lambda pair: pair[0]):
        figures = f"{time * 1e3:7.2f} ms, predicted {point['seconds'] * 1e3:7.2f}"
        print(f"{'*' if point['is_chosen'] else ' '} {figures}  {' '.join(settings_of(point))}")
    (chosen,) = (time for time, point in zip(times, points, strict=True) if point["is_chosen"])
    choice, middle, worst = (
        time / min(times) - 1 for time in (chosen, statistics.median(times), max(times))
    )
    print(
        f"{space}: the choice takes {choice:.1%} longer than the best of {len(times)} "
        f"points; the median {middle:.0%}, the worst {worst:.0%}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--spaces", nargs="+", choices=SPACES, default=list(SPACES))
    options = parser.parse_args()
    if not keep_to_two_cores("exploration"):
        return
    with tempfile.TemporaryDirectory() as folder:
        for space in options.spaces:
            judge(space, options.build / "bin/weft", Path(folder), options.rounds)


if __name__ == "__main__":
    main()

"""How good the choice of `weft explore` is, in small spaces that are also run in full.

Each program is profiled as it stands, on two cores. The explorer chooses from that profile alone.
Then all the points take turns in each round, and a point's time is the median of the rounds.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from pinning import keep_to_two_cores
from predictions import PROGRAMS, ROOT, Build, Program, Setting

SPACES = {
    "HMAX": ["cores=1,2", "PRESSURE=0,8", "GABOR_TO_JOINER=32,336,4096"],
    "farm": ["cores=1,2", "WORKERS=1,2,3", "DEPTH=1,32"],
}


def setting_of(point: dict) -> Setting:
    macros = dict(point["settings"])
    cores = macros.pop("cores")
    return Setting(cores, " ".join(f"{name}={value}" for name, value in macros.items()))


def judge(program: Program, weft: Path, folder: Path, rounds: int) -> None:
    profile = folder / f"{program.name}.json"
    instrumented = Build(program, program.profiled, weft, folder / program.name)
    instrumented.compile("--instrument").seconds(profile)
    axes = [f"--vary={axis}" for axis in SPACES[program.name]]
    command = [weft, "explore", "--format=json", "--use-profile", profile, *axes, *program.sources]
    found = json.loads(subprocess.check_output(command))
    assert not found["rejected"], found["rejected"]
    points = found["points"]
    builds = [
        Build(program, setting_of(point), weft, folder / f"{program.name}{number}").compile()
        for number, point in enumerate(points)
    ]
    table = [[build.seconds(profile) for build in builds] for _ in range(rounds)]
    times = [statistics.median(column) for column in zip(*table, strict=True)]
    for time, point in sorted(zip(times, points, strict=True), key=lambda pair: pair[0]):
        figures = f"{time * 1e3:7.2f} ms, predicted {point['seconds'] * 1e3:7.2f}"
        print(f"{'*' if point['is_chosen'] else ' '} {figures}  {setting_of(point)}")
    (chosen,) = (time for time, point in zip(times, points, strict=True) if point["is_chosen"])
    choice, middle, worst = (
        time / min(times) - 1 for time in (chosen, statistics.median(times), max(times))
    )
    print(
        f"{program.name}: the choice takes {choice:.1%} longer than the best of {len(times)} "
        f"points; the median {middle:.0%}, the worst {worst:.0%}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--programs", nargs="+", choices=SPACES, default=list(SPACES))
    options = parser.parse_args()
    if not keep_to_two_cores("exploration"):
        return
    with tempfile.TemporaryDirectory() as folder:
        for program in PROGRAMS:
            if program.name in options.programs:
                judge(program, options.build / "bin/weft", Path(folder), options.rounds)


if __name__ == "__main__":
    main()

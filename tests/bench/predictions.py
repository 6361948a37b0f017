"""Predicted against measured times, and what a profile costs.

Each program is profiled in one configuration, on two cores, and `weft simulate` then predicts the
others. All take turns in each round, and a figure is the median of the rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pinning import keep_to_two_cores

ROOT = Path(__file__).resolve().parents[2]
HERE = Path(__file__).with_suffix("")
HMAX = ROOT / "samples/networks/hmax"
LONGER = 8  # so many times the runs tell a few per cent apart


@dataclass(frozen=True)
class Setting:
    cores: int
    macros: str = ""
    frame: tuple[int, ...] = ()
    homes: Callable[[str], int] | None = None  # a mapping: the core of each process, by its name
    mapping_name: str = ""

    def __str__(self) -> str:
        words = [self.macros, "x".join(map(str, self.frame)), self.mapping_name]
        return ", ".join([f"{self.cores} core{'s' * (self.cores > 1)}", *filter(None, words)])


@dataclass(frozen=True)
class Program:
    name: str
    sources: list[Path]
    runs: int
    profiled: Setting
    others: list[Setting]
    options: list[str] = field(default_factory=list)


def alternate(name: str) -> int:
    digits = name.rpartition("_")[2]
    return int(digits) % 2 if digits.isdigit() else 0


def on_both(macros: str = "", frame: tuple[int, ...] = ()) -> list[Setting]:
    return [Setting(cores, macros, frame) for cores in (1, 2)]


PROGRAMS = [
    Program("HMAX", [HMAX / "network.c", HMAX / "main.c"], 9, Setting(2), [
        Setting(1),
        *on_both("CONFIGURATION=A MAPPING=1"),
        *on_both("EDGE=384 CONFIGURATION=C"),
        *on_both("GABORS_0=4 GABORS_1=4 GABORS_2=2 SPLITTER_TO_GABOR=4096 GABOR_TO_JOINER=8192"),
        Setting(2, "PRESSURE=0"),
        Setting(2, "CONFIGURATION=D PRESSURE=10"),
    ]),
    Program("farm", [HERE / "farm.c"], 5, Setting(2), [
        Setting(1),
        *on_both("WORKERS=8 ROUNDS=1000 JOBS=10000"),
        Setting(2, "WORKERS=1"),
        Setting(2, "WORKERS=2 DEPTH=1"),
        Setting(2, "ROUNDS=100000 JOBS=100"),
        Setting(2, homes=lambda name: 0, mapping_name="all at home on one core"),
    ]),
    Program("pipeline", [HERE / "pipeline.c"], 5, Setting(2), [
        Setting(1),
        *on_both("REPLICAS=2"),
        *on_both("FIRST=1500 SECOND=2000 ITEMS=2000"),
        Setting(2, "FIRST=60000 SECOND=60000 ITEMS=200"),
    ]),
    Program("agents", [HERE / "agents.c"], 21, Setting(2, frame=(1920, 1080)), [
        Setting(1, frame=(1920, 1080)),
        *on_both(frame=(1280, 720)),
        *on_both(frame=(1920, 2160)),
        Setting(2, frame=(1920, 1080), homes=alternate, mapping_name="cores by turns"),
    ], ["--to", "agents", "--cores", "8"]),
]  # fmt: skip


@dataclass
class Build:
    program: Program
    setting: Setting
    weft: Path
    path: Path
    options: list[str | Path] = field(default_factory=list)

    @property
    def flags(self) -> list[str]:
        return [f"-D{macro}" for macro in self.setting.macros.split()]

    def simulate(self, *options: str | Path) -> dict:
        sizes = [
            f"--{side}={length}"
            for side, length in zip(("width", "height"), self.setting.frame, strict=False)
        ]
        command = [self.weft, "simulate", "--format=json", f"--run-on={self.setting.cores}"]
        command += [*self.options, *sizes, *options, *self.program.sources, "--", *self.flags]
        (network,) = json.loads(subprocess.check_output(command))["networks"]
        return network

    def compile(self, *options: str) -> "Build":
        self.options = list(self.program.options)
        if homes := self.setting.homes:
            names = [process["name"] for process in self.simulate()["processes"]]
            mapping = {"processes": [{"name": name, "core": homes(name)} for name in names]}
            self.path.with_suffix(".map").write_text(json.dumps(mapping))
            self.options += ["--mapping", self.path.with_suffix(".map")]
        command = [self.weft, "cc", "--require-regions", *self.options, *options, "-O2"]
        subprocess.run(
            [*command, *self.flags, *self.program.sources, "-lm", "-o", self.path], check=True
        )
        return self

    def seconds(self, profile: Path, times: int = 1) -> float:
        runs = self.program.runs * times
        cores = sorted(os.sched_getaffinity(0))[: self.setting.cores]
        environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
        result = subprocess.run(
            [self.path, str(runs), *map(str, self.setting.frame)],
            env=environment | {"WEFT_STATS": "1", "WEFT_PROFILE": str(profile)},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            capture_output=True, text=True, check=True,
        )  # fmt: skip
        assert f"ran {runs}, fell back 0" in result.stderr, result.stderr
        return float(result.stderr.split()[0]) / 1000


@dataclass(frozen=True)
class Point:
    program: str
    setting: str
    measured: float
    predicted: float

    @property
    def error(self) -> float:
        return self.predicted / self.measured - 1


def compare(program: Program, weft: Path, folder: Path, rounds: int) -> list[Point]:
    """It also prints what the profile has cost."""

    def build(number: int, setting: Setting) -> Build:
        return Build(program, setting, weft, folder / f"{program.name}{number}")

    instrumented = build(0, program.profiled).compile("--instrument")
    plain = build(1, program.profiled).compile()
    others = [build(2 + number, each).compile() for number, each in enumerate(program.others)]
    profiles = [folder / f"{program.name}{turn}.json" for turn in range(rounds)]
    table = [[each.seconds(profile) for each in (instrumented, *others)] for profile in profiles]
    with_profile, *measured = zip(*table, strict=True)
    longer = [
        [each.seconds(folder / "unused.json", LONGER) for each in (instrumented, plain)]
        for _ in range(rounds)
    ]
    cost = statistics.median(one / other for one, other in longer)
    print(f"{program.name}: --instrument costs {cost - 1:.1%}")
    profile = profiles[with_profile.index(statistics.median_low(with_profile))]
    return [
        Point(
            program.name,
            str(each.setting),
            statistics.median(times),
            each.simulate("--use-profile", profile)["seconds"],
        )
        for each, times in zip(others, measured, strict=True)
    ]


def write_plot(points: list[Point], path: Path) -> None:
    from matplotlib.figure import Figure
    from plot import save_figure

    figure = Figure(figsize=(5.5, 5), layout="constrained")
    axes = figure.subplots()
    times = [point.measured * 1e3 for point in points]
    ends = [min(times) / 1.5, max(times) * 1.5]
    for share, shade in (0.25, "#f0f0f0"), (0.1, "#dcdcdc"):
        low, high = ([end * (1 + sign * share) for end in ends] for sign in (-1, 1))
        axes.fill_between(ends, low, high, color=shade, label=f"within {share:.0%}")
    for program, marker in zip(PROGRAMS, "osD^", strict=True):
        own = [point for point in points if point.program == program.name]
        pairs = [point.measured * 1e3 for point in own], [point.predicted * 1e3 for point in own]
        axes.plot(*pairs, linestyle="", marker=marker, label=program.name)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends)
    axes.set(xlabel="measured, in milliseconds", ylabel="predicted")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_ticks([tick for tick in (1, 2, 5, 10, 20, 50, 100) if ends[0] < tick < ends[1]])
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    axes.legend(frameon=False)
    save_figure(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--programs", nargs="+", choices=[program.name for program in PROGRAMS])
    parser.add_argument("--plot", type=Path, help="an SVG file to write")
    parser.add_argument("--keep", type=Path, help="a folder for the programs and profiles")
    options = parser.parse_args()
    if not keep_to_two_cores("predictions"):
        return
    points: list[Point] = []
    with tempfile.TemporaryDirectory() as scratch:
        for program in PROGRAMS:
            if options.programs and program.name not in options.programs:
                continue
            weft, folder = options.build / "bin/weft", options.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            for point in compare(program, weft, folder, options.rounds):
                points.append(point)
                times = f"{point.measured * 1e3:7.2f} ms, predicted {point.predicted * 1e3:7.2f}"
                print(f"  {times} {point.error:+5.0%}  {point.setting}", flush=True)
    errors = [abs(point.error) for point in points]
    median, worst = statistics.median(errors), max(errors)
    print(f"{len(points)} predictions: median error {median:.1%}, worst {worst:.1%}")
    if options.plot:
        write_plot(points, options.plot)


if __name__ == "__main__":
    main()

"""Times a step of each model in samples/tasks: plain, with Weft, with clang's Polly, and with the
OpenMP pragmas in openmp/. Every run's digests are compared with the plain build's.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import count, one_of, size
from frames import ROOT, Size
from report import describe_machine, figure, format_ratio
from timing import Spread

SAMPLES = ROOT / "samples/tasks"
PATCHES = Path(__file__).with_name("openmp")
CONTROL = "cruise"
MODELS = ["sobel", "equalise", "adaptive", CONTROL]
CONTROL_STEPS = 5000  # each is a thousand calls

ORDINARY = ("-O2",)
NATIVE = ("-O3", "-march=native", "-ffp-contract=off")
POLLY = ("-mllvm", "-polly", "-mllvm", "-polly-parallel", "-lgomp")
LEGEND = (
    "Times are medians for one step, ± half their range over the rounds. Each ratio is a time\n"
    "divided by Weft's with the same flags, with its range over the rounds."
)


@dataclass(frozen=True)
class Contender:
    tool: str
    flags: tuple[str, ...]
    one_thread: bool = False


CONTENDERS = {
    "plain": Contender("plain", ORDINARY),
    "weft": Contender("weft", ORDINARY),
    "weft-1": Contender("weft", ORDINARY, one_thread=True),
    "plain-native": Contender("plain", NATIVE),
    "weft-native": Contender("weft", NATIVE),
    "polly": Contender("polly", NATIVE),
    "openmp": Contender("openmp", NATIVE),
}
BASELINES = {ORDINARY: "weft", NATIVE: "weft-native"}
Seconds = dict[str, list[float]]  # for each contender, one time a round


class BenchmarkError(Exception):
    pass


def call(*command: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = {key: text for key, text in os.environ.items() if key != "WEFT_OFF"} | variables
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    if finished.returncode:
        raise BenchmarkError(f"{command[0]} failed\n{finished.stdout}{finished.stderr}")
    return finished


class Model:
    """Only the file with the step function is a contender's own: all link the same driver."""

    def __init__(self, name: str, build: Path, scratch: Path, frame: Size) -> None:
        self.name, self.weft, self.folder = name, build / "bin/weft", scratch / name
        self.source = SAMPLES / name / f"{name}.c"
        self.defines = [f"-DCOLS={frame.width}", f"-DROWS={frame.height}"]
        self.folder.mkdir(parents=True, exist_ok=True)
        others = {SAMPLES / "common/driver.c", *self.source.parent.glob("*.c")} - {self.source}
        self.objects = [self.compile(source) for source in sorted(others)]
        self.programs: dict[str, Path] = {}

    def compile(self, source: Path) -> Path:
        result = self.folder / f"{source.stem}.o"
        call("cc", *NATIVE, *self.defines, "-c", source, "-o", result)
        return result

    def patched_source(self) -> Path:
        result = self.folder / "openmp.c"
        call("patch", "--fuzz=0", "-o", result, self.source, PATCHES / f"{self.name}.patch")
        return result

    def compiler(self, tool: str) -> list[str | Path]:
        match tool:
            case "weft":
                return [self.weft, "cc", "--tasks", f"{self.name}_step", self.source]
            case "polly":
                return ["clang-19", self.source, *POLLY]
            case "openmp":
                return ["cc", "-fopenmp", f"-I{self.source.parent}", self.patched_source()]
        return ["cc", self.source]

    def program(self, contender: Contender) -> Path:
        name = contender.tool + contender.flags[0]
        if name not in self.programs:
            self.programs[name] = self.folder / name
            arguments = [*contender.flags, *self.defines, *self.objects, "-o", self.folder / name]
            call(*self.compiler(contender.tool), *arguments)
        return self.programs[name]

    def run(self, contender: Contender, steps: int) -> subprocess.CompletedProcess[str]:
        threads = "1" if contender.one_thread else str(len(os.sched_getaffinity(0)))
        settings = {"WEFT_THREADS": threads, "OMP_NUM_THREADS": threads, "WEFT_STATS": "1"}
        return call(self.program(contender), str(steps), **settings)


def check_regions(model: str, statistics: str) -> None:
    counts = re.findall(r"ran (\d+), fell back (\d+)", statistics)
    if any(fell_back != "0" for _, fell_back in counts):
        raise BenchmarkError(f"a region fell back\n{statistics}")
    if model != CONTROL and not any(ran != "0" for ran, _ in counts):
        raise BenchmarkError(f"no region ran\n{statistics}")


def time_interleaved(model: Model, names: list[str], steps: int, rounds: int) -> Seconds:
    for name in names:
        model.program(CONTENDERS[name])
    expected = model.run(CONTENDERS["plain"], steps).stdout
    seconds: Seconds = {name: [] for name in names}
    for name in names * rounds:
        finished = model.run(CONTENDERS[name], steps)
        if finished.stdout != expected:
            raise BenchmarkError(f"{name} differs from the plain build")
        if CONTENDERS[name].tool == "weft":
            check_regions(model.name, finished.stderr)
        (milliseconds,) = re.findall(r"median step: (\S+) ms", finished.stderr)
        seconds[name].append(float(milliseconds) / 1e3)
    return seconds


def format_row(name: str, seconds: Seconds) -> str:
    time, baseline = Spread.of(seconds[name]), BASELINES[CONTENDERS[name].flags]
    scale, unit = (1e3, "ms") if time.median >= 1e-5 else (1e9, "ns")
    half_range = (time.greatest - time.least) / 2 / time.median
    spread = f"±{half_range:.0%}" if len(seconds[name]) > 1 else ""
    ratio = ""
    if baseline in seconds and name != baseline:
        rounds = zip(seconds[name], seconds[baseline], strict=True)
        ratio = format_ratio(Spread.of([theirs / ours for theirs, ours in rounds]))
    return f"    {name:<14}{figure(time.median * scale):>7} {unit} {spread:<6}{ratio}".rstrip()


def print_result(title: str, seconds: Seconds) -> None:
    print(f"\n{title}")
    for flags in BASELINES:
        if rows := [format_row(n, seconds) for n in seconds if CONTENDERS[n].flags == flags]:
            print(f"  {' '.join(flags)}", *rows, sep="\n", flush=True)


def report(name: str, scratch: Path, options: argparse.Namespace) -> None:
    names = [each for each in CONTENDERS if each in options.contenders]
    title, steps = f"{name}, {options.size}", options.steps
    if name == CONTROL:
        names = [each for each in names if each in ("plain", "weft")]
        title, steps = name, CONTROL_STEPS
    if names:
        model = Model(name, options.build.resolve(), scratch, options.size)
        print_result(title, time_interleaved(model, names, steps, options.rounds))
        if "polly" in names and b"GOMP_" not in model.program(CONTENDERS["polly"]).read_bytes():
            print("  Polly made no loop parallel.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)

    def add_list(option: str, choices: list[str]) -> None:
        def items(text: str) -> list[str]:
            return list(dict.fromkeys(map(one_of(choices), text.split(","))))

        explanation = f"of {', '.join(choices)} (default: all)"
        parser.add_argument(option, type=items, default=choices, metavar="A,B", help=explanation)

    add_list("--models", MODELS)
    add_list("--contenders", list(CONTENDERS))
    parser.add_argument(
        "--size", type=size, default="4872x2824", help="in multiples of 8 (default: %(default)s)"
    )
    parser.add_argument(
        "--steps", type=count, default=4, help="frames in a turn; the first warms up (default: 4)"
    )
    parser.add_argument("--rounds", type=count, default=5, help="turns for each (default: 5)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs there")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    print(f"{describe_machine()['processor']}; {len(os.sched_getaffinity(0))} threads\n{LEGEND}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.models:
            try:
                report(name, (options.keep or Path(scratch)).resolve(), options)
            except BenchmarkError as error:
                sys.exit(f"error: {name}: {error}")


if __name__ == "__main__":
    main()

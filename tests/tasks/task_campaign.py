"""Compares random task programs, rewritten, with the same source built by the plain compiler.

Each rewrite also runs under ThreadSanitizer. Programs are built in batches, which take turns at the
numbers of cores and threads. All follows from a program's seed, so `--seed N --programs 1` repeats
a failure.
"""

import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from random_tasks import PARALLEL, TaskProgram, file_source, random_tasks
from support.campaigns import HalvingCampaign, campaign_parser, seeds_of
from support.suite import BuildError, differences
from support.targets import ROOT, TARGETS
from task_reports import SPLIT, messages, tallies

DRIVER = Path(__file__).with_name("random_driver.c")
FLAGS = ["-ffp-contract=off", "-w"]
LAYOUTS = ("apart", "overlapping")
BATCH_SIZE = 20
LEAST_SHARE = 0.9


def call(*command: object) -> str:
    """Returns what the command prints on stderr."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    if result.returncode:
        raise BuildError(f"{command[0]} exits with {result.returncode}\n{result.stderr[-2000:]}")
    return result.stderr


@dataclass
class Outcome:
    program: TaskProgram
    fault: str = ""  # its first line gives the kind
    # For each parallel loop, "" if it is split, and otherwise the loop and what was said of it.
    loops: list[str] = field(default_factory=list)
    runs: Counter[str] = field(default_factory=Counter)  # of regions, by layout
    entries: Counter[str] = field(default_factory=Counter)
    reports: list[str] = field(default_factory=list)  # what each run printed on stderr

    def fails_like(self, other: "Outcome") -> bool:
        return self.fault.partition("\n")[0] == other.fault.partition("\n")[0]


@dataclass
class Summary:
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def loops(self) -> list[str]:
        return [loop for each in self.outcomes for loop in each.loops]

    @property
    def split_share(self) -> float:
        return self.loops.count("") / max(len(self.loops), 1)

    def run_share(self, layout: str) -> float:
        entries = sum(each.entries[layout] for each in self.outcomes)
        return sum(each.runs[layout] for each in self.outcomes) / max(entries, 1)

    def __str__(self) -> str:
        return (
            f"{len(self.outcomes)} programs, {len(self.failures)} failed; {self.split_share:.1%} "
            f"of {len(self.loops)} provably parallel loops were split; regions ran on "
            f"{self.run_share('apart'):.1%} of their entries with the arguments apart, and on "
            f"{self.run_share('overlapping'):.1%} with some overlapping"
        )


def judge_loops(outcomes: list[Outcome], source: str, explanation: str) -> None:
    said, owners, owner = messages(explanation), iter(outcomes), None
    for number, line in enumerate(source.splitlines(), 1):
        if line.startswith("/* seed "):
            owner = next(owners)
        elif line.endswith(PARALLEL):
            texts = [each.text for each in said if (each.file, each.line) == ("batch.c", number)]
            missed = f"seed {owner.program.seed}: {line.strip()} {texts}"
            if not any("computed once" in text for text in texts):  # then it is gone
                owner.loops.append("" if any(SPLIT in text for text in texts) else missed)


class TaskCampaign(HalvingCampaign[Summary]):
    batch_size, generate, summary = BATCH_SIZE, staticmethod(random_tasks), Summary
    outcome = Outcome

    def __init__(self, weft: Path, trees: dict[str, Path], folder: Path) -> None:
        """`trees` has the library for each of TARGETS to run; `folder` gets what fails."""
        folder.mkdir(parents=True, exist_ok=True)
        self.weft = weft
        self.trees = trees
        self.folder = folder
        self.drivers = {target: folder / f"driver_{target}.o" for target in trees}
        for target, driver in self.drivers.items():
            call(*TARGETS[target].compiler, *FLAGS, "-c", DRIVER, "-o", driver)

    def link(self, target: str, program: Path, *inputs: object) -> Path:
        tree = self.trees[target]
        libraries = [self.drivers[target], tree / "lib/libweft.a", "-lm"]
        compiler = [*TARGETS[target].compiler, *FLAGS, f"-I{tree}/include"]
        call(*compiler, *inputs, *libraries, "-o", program)
        return program

    def options(self, seed: int) -> list[str]:
        return ["--grain", "0", "--cores", str([4, 2, 7][seed // BATCH_SIZE % 3])]

    def variables(self, seed: int, target: str) -> dict[str, object]:
        return {"WEFT_THREADS": 3 if target == "tsan" else [2, 5, 1, 2][seed // BATCH_SIZE % 4]}

    def parts(self, target: str, output: Path) -> list[object]:
        """What there is to link of a rewrite."""
        return list(output.glob("*.c"))

    def compare(self, outcome: Outcome, name: str, plain: Path, built: dict[str, Path]) -> str:
        """Counts the entries of regions, and returns the first fault."""
        for layout in LAYOUTS:
            expected = TARGETS["native"].run(plain, name, layout)
            if expected.returncode:
                return f"the plain program exits with {expected.returncode}"
            for target, program in built.items():
                variables = self.variables(outcome.program.seed, target)
                setting = f"{target}, {layout}, {variables}"
                try:
                    actual = TARGETS[target].run(program, name, layout, WEFT_STATS=1, **variables)
                except subprocess.TimeoutExpired:
                    return f"the rewritten program hangs\n{setting}"
                if actual.returncode:
                    fault = f"the rewritten program exits with {actual.returncode}"
                    return f"{fault}\n{setting}\n{actual.stderr[:3000]}"
                if wrong := differences(expected.stdout, actual.stdout):
                    return "\n".join(["the results differ", setting, *wrong[:3]])
                outcome.reports.append(actual.stderr)
                for tally in tallies(actual.stderr):
                    outcome.runs[layout] += tally.runs
                    outcome.entries[layout] += tally.runs + tally.fallbacks
        return ""

    def build_and_compare(self, programs: list[TaskProgram], folder: Path) -> list[Outcome]:
        named = {f"program_{index}": program for index, program in enumerate(programs)}
        source, output = folder / "batch.c", folder / "output"
        source.write_text(file_source(named))
        rewrite = [self.weft, "rewrite", "-o", output, "--explain", *self.options(programs[0].seed)]
        explanation = call(*rewrite, source, "--", f"-I{ROOT}", "-D_GNU_SOURCE", *FLAGS)
        plain = self.link("native", folder / "plain", "-O0", source)
        built = {
            each: self.link(each, folder / each, *self.parts(each, output)) for each in self.trees
        }
        outcomes = list(map(Outcome, programs))
        judge_loops(outcomes, source.read_text(), explanation)
        for name, outcome in zip(named, outcomes, strict=True):
            outcome.fault = self.compare(outcome, name, plain, built)
        return outcomes

    def shrink(self, failure: Outcome) -> Outcome:
        """Leaves out a statement at a time, the longest that the same fault can do without."""
        while len(failure.program.statements) > 1:
            smaller = sorted(failure.program.reductions(), key=lambda each: len(each.source("")))
            if not (found := next(filter(failure.fails_like, self.check(smaller)), None)):
                break
            failure = found
        return failure

    def save(self, failure: Outcome) -> str:
        """Returns a report that says how to see the fault again."""
        seed = failure.program.seed
        path = self.folder / f"seed_{seed}.c"
        path.write_text(file_source({"program": failure.program}))
        options = " ".join([*self.options(seed), *FLAGS])
        build = f"{self.weft} cc {options} -I{ROOT} {path} {DRIVER} -lm"
        run = "./a.out program apart  # or overlapping; and with WEFT_OFF=1"
        return f"seed {seed}: {failure.fault}\n  {build}\n  {run}"


def main(kind: type[TaskCampaign] = TaskCampaign, *libraries: str) -> int:
    """`libraries` are for make, besides libweft."""
    parser = campaign_parser(__doc__, programs=500)
    parser.add_argument("--no-tsan", action="store_true", help="compare only the ordinary build")
    parser.add_argument("--missed", action="store_true", help="list parallel loops left serial")
    options = parser.parse_args()
    tree = options.build.resolve()
    trees = {"native": tree}
    if not options.no_tsan:
        trees["tsan"] = tree / "tsan"
        sanitized = [f"BUILD={trees['tsan']}", "SANITIZE=thread"]
        call("make", "-s", "-C", ROOT, *sanitized, "runtime", *libraries)
    campaign = kind(tree / "bin/weft", trees, tree / "fuzz/tasks")
    summary = campaign.run(seeds_of(options), options.jobs)
    for loop in filter(None, summary.loops) if options.missed else ():
        print(loop)
    least = min(summary.split_share, summary.run_share("apart"))
    return bool(summary.failures) or least < LEAST_SHARE


if __name__ == "__main__":
    sys.exit(main())

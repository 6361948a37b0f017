"""Compares random FREIA programs, rewritten, with the same source built by the plain compiler.

Programs are built in batches. Each batch compiles only the variants of the kernels that it runs,
and the batches take turns at the instruction sets, depths and numbers of threads. All follows from
a program's seed, so `--seed N --programs 1` repeats a failure.
"""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import CompletedProcess

from random_programs import RandomProgram, random_program
from support.campaigns import HalvingCampaign, campaign_parser, seeds_of
from support.suite import (
    DRIVER,
    Builder,
    Statistics,
    differences,
    suite_source,
)
from support.targets import NATIVE_SETS, ROOT, TARGETS, variant_mask

BATCH_SIZE = 50
TRIAL_COUNT = 56  # every size at both depths, in two layouts
LEAST_SHARE = 0.9

DEPTHS = {"8": [8], "16": [16], "mixed": [8, 16]}


@dataclass(frozen=True)
class Setting:
    instruction_set: str
    threads: int
    depth: str

    @classmethod
    def of(cls, seed: int) -> "Setting":
        turn = seed // BATCH_SIZE
        instruction_set = NATIVE_SETS[turn // 3 % len(NATIVE_SETS)]
        return cls(instruction_set, [2, 1, 5][turn % 3], ["8", "16", "mixed", "8", "16"][turn % 5])

    def arguments(self, seed: int) -> list[object]:
        return [seed * TRIAL_COUNT, TRIAL_COUNT, self.depth]

    @property
    def variants(self) -> str:
        return variant_mask(self.instruction_set, depths=DEPTHS[self.depth])

    @property
    def variables(self) -> dict[str, object]:
        return {"WEFT_ISA": self.instruction_set, "WEFT_THREADS": self.threads, "WEFT_STATS": 1}


@dataclass
class Outcome:
    program: RandomProgram
    fault: str = ""  # its first line gives the kind
    operations: int = 0
    left_to_library: int = 0

    def fails_like(self, other: "Outcome") -> bool:
        return self.fault.partition("\n")[0] == other.fault.partition("\n")[0]


@dataclass
class Summary:
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        total = sum(each.operations for each in self.outcomes)
        return 1 - sum(each.left_to_library for each in self.outcomes) / max(total, 1)

    def __str__(self) -> str:
        whole = sum(not each.fault and not each.left_to_library for each in self.outcomes)
        return (
            f"{len(self.outcomes)} programs, {len(self.failures)} failed; {self.share:.1%} of "
            f"{sum(each.operations for each in self.outcomes)} operations ran rewritten, "
            f"and all those of {whole} programs"
        )


class Campaign(HalvingCampaign[Summary]):
    batch_size, generate, summary = BATCH_SIZE, staticmethod(random_program), Summary
    outcome = Outcome
    setting = Setting

    def __init__(self, builder: Builder, folder: Path, optimisation: str = "-Og") -> None:
        """The folder receives the programs that fail."""
        folder.mkdir(parents=True, exist_ok=True)
        self.builder = builder
        self.folder = folder
        self.optimisation = optimisation
        self.driver = builder.compile(DRIVER, folder)

    def compare(self, program: RandomProgram, name: str, plain: Path, rewritten: Path) -> Outcome:
        setting = self.setting.of(program.seed)
        arguments = [*setting.arguments(program.seed), name]
        expected = self.builder.target.run(plain, *arguments, **setting.variables)
        actual = self.builder.target.run(rewritten, *arguments, **setting.variables)
        for build, result in (("plain", expected), ("rewritten", actual)):
            if result.returncode:
                fault = f"the {build} program exits with {result.returncode}"
                return Outcome(program, f"{fault}\n{result.stderr[:2000]}")
        return self.judge(program, expected, actual)

    def judge(
        self, program: RandomProgram, expected: CompletedProcess, actual: CompletedProcess
    ) -> Outcome:
        counts = (Statistics.parse(each.stderr).library_operations for each in (expected, actual))
        wrong = differences(expected.stdout, actual.stdout)[:3]
        return Outcome(program, "\n".join(["the results differ", *wrong]) if wrong else "", *counts)

    def build_and_compare(self, programs: list[RandomProgram], folder: Path) -> list[Outcome]:
        setting = self.setting.of(programs[0].seed)
        names = [f"program_{index}" for index in range(len(programs))]
        source = folder / "batch.c"
        source.write_text(suite_source(list(map(RandomProgram.named, programs, names))))
        flags = [self.optimisation, setting.variants]
        rewritten = self.builder.rewritten(source, folder, self.driver, flags=flags)
        plain = self.builder.plain(source, folder, self.driver)
        return [self.compare(*each, plain, rewritten) for each in zip(programs, names, strict=True)]

    def shrink(self, failure: Outcome) -> Outcome:
        """Leaves out a statement at a time, the longest that the same fault can do without."""
        while True:
            smaller = sorted(failure.program.reductions(), key=lambda p: len(str(p.named(""))))
            batches = (smaller[start : start + 8] for start in range(0, len(smaller), 8))
            outcomes = (outcome for batch in batches for outcome in self.check(batch))
            if not (found := next(filter(failure.fails_like, outcomes), None)):
                return failure
            failure = found

    def save(self, failure: Outcome) -> str:
        """Returns a report that says how to see the fault again."""
        seed, setting = failure.program.seed, self.setting.of(failure.program.seed)
        path = self.folder / f"seed_{seed}.c"
        path.write_text(suite_source([failure.program.named("program")]))
        variables = [f"{key}={value}" for key, value in setting.variables.items()]
        run = " ".join([*variables, "./a.out", *map(str, setting.arguments(seed))])
        build = f"{self.builder.weft_cc} -I{ROOT} {path} {self.driver}"
        return f"seed {seed}: {failure.fault}\n  {build}\n  {run}  # and with WEFT_OFF=1"


def read_options(description: str) -> argparse.Namespace:
    parser = campaign_parser(description, programs=2000)
    parser.add_argument("-O", default="g", help="the optimisation level of generated code")
    return parser.parse_args()


def main() -> int:
    options = read_options(__doc__)
    tree = options.build.resolve()
    builder = Builder(tree / "bin/weft", TARGETS["native"], tree)
    campaign = Campaign(builder, tree / "fuzz", f"-O{options.O}")
    summary = campaign.run(seeds_of(options), options.jobs)
    return bool(summary.failures) or summary.share < LEAST_SHARE


if __name__ == "__main__":
    sys.exit(main())

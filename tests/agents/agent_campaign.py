"""Compares random FREIA programs, run as agents, with a plain build; and has them proved.

Batches take turns at the planned cores, the target and the unrolling, and programs at how much
larger than usual the images are. `--seed N --programs 1` repeats a failure.
"""

import copy
import json
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import CompletedProcess

sys.path.append(str(Path(__file__).parents[1] / "fuzz"))

from campaign import LEAST_SHARE, Campaign, Outcome, Summary, read_options  # noqa: E402
from random_programs import RandomProgram  # noqa: E402
from support.campaigns import seeds_of  # noqa: E402
from support.suite import Builder, BuildError  # noqa: E402
from support.targets import NATIVE_SETS, ROOT, TARGETS, variant_mask  # noqa: E402

BATCH_SIZE = 10
CORES = [16, 256, 2, 1]


@dataclass(frozen=True)
class AgentSetting:
    options: tuple[str, ...]
    instruction_set: str
    threads: int
    margin: int
    trials: int

    @classmethod
    def of(cls, seed: int) -> "AgentSetting":
        turn = seed // BATCH_SIZE
        target = ["agents", "mcapi"][turn // 4 % 2]
        unroll = [(), ("--unroll", "3"), ("--unroll", "1")][turn % 3]
        options = ("--to", target, "--cores", str(CORES[turn % 4]), *unroll)
        margin, trials = [(0, 14), (70, 3), (600, 1)][seed % 3]
        instruction_set = NATIVE_SETS[turn // 8 % len(NATIVE_SETS)]
        return cls(options, instruction_set, [2, 1, 5][seed // 3 % 3], margin, trials)

    def arguments(self, seed: int) -> list[object]:
        return [seed * 14, self.trials, "mixed"]

    @property
    def variants(self) -> str:
        return variant_mask(self.instruction_set)

    @property
    def variables(self) -> dict[str, object]:
        return {
            "TRIALS_MARGIN": self.margin,
            "WEFT_ISA": self.instruction_set,
            "WEFT_THREADS": self.threads,
            "WEFT_STATS": 1,
        }


@dataclass
class AgentBuilder(Builder):
    options: tuple[str, ...] = ()

    @property
    def weft_cc(self) -> str:
        return " ".join([super().weft_cc, *self.options])

    def rewrite(self, source: Path, output: Path, *options: object) -> None:
        super().rewrite(source, output, *self.options, *options)
        command = [self.weft, "check", "--format", "json", *self.options, source]
        result = subprocess.run([*command, "--", f"-I{ROOT}"], capture_output=True, text=True)
        if result.stdout and (verdict := json.loads(result.stdout)["verdict"]) != "proved":
            raise BuildError(f"weft check answers {verdict}")
        if result.returncode and "there is no network" not in result.stderr:
            raise BuildError(f"weft check exits with {result.returncode}\n{result.stderr}")


class AgentCampaign(Campaign):
    batch_size, setting = BATCH_SIZE, AgentSetting

    def __init__(self, tree: Path, folder: Path, target: str = "native", **settings: str) -> None:
        """`tree` has the target's library; `weft` is the ordinary build's unless it is given."""
        weft = Path(settings.pop("weft", tree / "bin/weft"))
        super().__init__(AgentBuilder(weft, TARGETS[target], tree), folder, **settings)
        self.subgraph_runs: list[int] = []  # of each program

    def for_seed(self, seed: int) -> "AgentCampaign":
        """Batches run side by side, so each needs a builder of its own."""
        twin = copy.copy(self)
        twin.builder = replace(self.builder, options=AgentSetting.of(seed).options)
        return twin

    def run_batch(self, seeds: list[int]) -> Summary:
        return Campaign.run_batch(self.for_seed(seeds[0]), seeds)

    def judge(
        self, program: RandomProgram, expected: CompletedProcess, actual: CompletedProcess
    ) -> Outcome:
        self.subgraph_runs.append(len(re.findall(r"_agents_\d+: ran [1-9]", actual.stderr)))
        return super().judge(program, expected, actual)


def main() -> int:
    options = read_options(__doc__)
    tree = options.build.resolve()
    campaign = AgentCampaign(tree, tree / "fuzz/agents", optimisation=f"-O{options.O}")
    summary = campaign.run(seeds_of(options), options.jobs)
    print(f"{sum(map(bool, campaign.subgraph_runs))} programs ran agents")
    return bool(summary.failures) or summary.share < LEAST_SHARE


if __name__ == "__main__":
    sys.exit(main())

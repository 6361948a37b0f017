"""Compares what Weft builds of random networks, and says of them, with an interpreter.

Networks are built in batches. All follows from a network's seed, so `--seed N --programs 1`
repeats a failure.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from network_interpreter import interpret
from random_networks import Network, file_source, random_network
from spin_model import spin_verdict
from support.campaigns import BatchedCampaign, campaign_parser, seeds_of
from support.suite import BuildError
from support.targets import ROOT, TARGETS

FLAGS = ["-O0", "-w"]
SETTINGS = ({"WEFT_THREADS": 1}, {"WEFT_THREADS": 2}, {"WEFT_THREADS": 5}, {"WEFT_OFF": 1})
SPIN_PROCESSES, SPIN_CAPACITY = 7, 32  # at most
Verdict = dict[str, Any]  # one of the networks of `weft check --format json`


class DisagreementError(Exception):
    pass


def call(*command: object, statuses: tuple[int, ...] = (0,)) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    if result.returncode not in statuses or "error:" in result.stderr:
        raise BuildError(f"{command[:2]} exits with {result.returncode}\n{result.stderr[-2000:]}")
    return result.stdout


@dataclass
class Outcome:
    network: Network
    fault: str = ""
    tally: Counter[str] = field(default_factory=Counter)  # of what was compared

    def expect(self, holds: bool, fault: str) -> None:
        if not holds:
            raise DisagreementError(fault)

    def run(self, program: Path, capacities: list[int], **variables: object) -> None:
        """Without capacities, the network has its own."""
        expected = interpret(self.network, capacities)
        setting = f"{program.name} {capacities or ''} {variables}"
        environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
        environment |= {key: str(value) for key, value in variables.items()}
        command = list(map(str, [program, self.network.seed, *capacities]))
        try:
            result = subprocess.run(
                command, env=environment, capture_output=True, text=True, timeout=30
            )
        except subprocess.TimeoutExpired:
            raise DisagreementError(f"the program hangs: {setting}") from None
        if expected is None:
            agrees = result.returncode == 1 and "deadlock" in result.stderr
        else:
            agrees = (result.returncode, result.stdout) == (0, expected)
        self.expect(
            agrees and "Sanitizer" not in result.stderr,
            f"{setting} gives {result.stdout!r} and status {result.returncode}, "
            f"not {expected or 'a deadlock'!r}\n{result.stderr[:2000]}",
        )
        self.tally[f"{program.name} runs"] += 1

    def judge(self, verdict: Verdict) -> None:
        word, runs = verdict["verdict"], interpret(self.network) is not None
        is_open = self.network.has("route") or (runs and "how much room" in str(verdict))
        allowed = ["proved" if runs else "deadlock", *["unknown"] * is_open]
        self.expect(word in allowed, f"weft check says {word}, not {allowed[0]}")
        self.tally[word] += 1

    def judge_simulation(self, simulation: Verdict) -> None:
        if not self.network.has("route"):
            is_stuck = "deadlock" in simulation
            self.expect(is_stuck == (interpret(self.network) is None), "weft simulate disagrees")
            self.tally["simulated deadlock" if is_stuck else "simulated"] += 1

    def try_smallest(self, program: Path, verdict: Verdict) -> None:
        smallest = [each["smallest"] for each in verdict["channels"]]
        is_fixed = not self.network.has("route")
        if None in smallest:
            ample = [4096] * len(smallest)
            is_curable = (
                is_fixed and not self.network.has("endless") and interpret(self.network, ample)
            )
            self.expect(not is_curable, "weft check finds no capacities, though some run")
            return
        self.expect(interpret(self.network, smallest) is not None, f"{smallest} are too small")
        self.expect(verdict["exact"] or not is_fixed, f"{smallest} are not said to be exact")
        self.run(program, smallest, WEFT_THREADS=2)
        for number, capacity in enumerate(smallest):
            if verdict["exact"] and capacity > 1:
                less = [*smallest[:number], capacity - 1, *smallest[number + 1 :]]
                self.expect(interpret(self.network, less) is None, f"{less} are enough too")
                self.run(program, less, WEFT_THREADS=2)
                self.tally["a byte less"] += 1


@dataclass
class Summary:
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def tally(self) -> Counter[str]:
        return sum((each.tally for each in self.outcomes), Counter())

    def __str__(self) -> str:
        counts = ", ".join(f"{what}: {count}" for what, count in sorted(self.tally.items()))
        return f"{len(self.outcomes)} networks, {len(self.failures)} failed; {counts}"


@dataclass
class NetworkCampaign(BatchedCampaign[Summary]):
    tree: Path
    folder: Path  # gets what fails
    tsan_tree: Path | None = None
    spin_period: int = 1  # Spin gets the small networks whose seeds are multiples of this

    batch_size, generate, summary = 40, staticmethod(random_network), Summary

    @property
    def weft(self) -> Path:
        return self.tree / "bin/weft"

    def build(self, networks: list[Network], folder: Path) -> None:
        source, library = folder / "tunable.c", self.tree / "lib/libweft.a"
        source.write_text(file_source(networks, is_tunable=True))
        call(self.weft, "cc", *FLAGS, source, "-o", folder / "cpu")
        call(self.weft, "cc", "--to", "mcapi", *FLAGS, folder / "batch.c", "-o", folder / "mcapi")
        call(self.weft, "cc", "--to", "mcapi", *FLAGS, source, "-o", folder / "tunable mcapi")
        plain = [*TARGETS["native"].compiler, *FLAGS, f"-I{self.tree}/include"]
        call(*plain, folder / "batch.c", library, "-lm", "-o", folder / "plain")
        if self.tsan_tree:
            call(self.weft, "rewrite", "--instrument", "-o", folder / "output", folder / "batch.c")
            compiler = [*TARGETS["tsan"].compiler, *FLAGS, f"-I{self.tree}/include"]
            parts = [*(folder / "output").glob("*.c"), self.tsan_tree / "lib/libweft.a"]
            call(*compiler, *parts, "-lm", "-o", folder / "tsan")

    def ask_spin(self, outcome: Outcome, verdict: Verdict, folder: Path) -> None:
        source, model = folder / "alone.c", folder / "alone.pml"
        source.write_text(file_source([outcome.network]))
        call(self.weft, "graph", "--format", "promela", "-o", model, source)
        answer = spin_verdict(model)
        outcome.expect(answer == verdict["verdict"], f"Spin differs from weft check: {answer}")
        outcome.tally[f"Spin's {answer}"] += 1

    def compare(self, outcome: Outcome, verdict: Verdict, folder: Path) -> None:
        network = outcome.network
        for variables in SETTINGS:
            outcome.run(folder / "cpu", [], **variables)
        for variables in ({}, {"WEFT_OFF": 1}):
            outcome.run(folder / "mcapi", [], **variables)
        if not network.has_feedback and not network.has("endless") and interpret(network):
            outcome.run(folder / "plain", [])
        if self.tsan_tree and network.seed % 2:
            outcome.run(folder / "tsan", [], WEFT_THREADS=3, WEFT_PROFILE=folder / "profile.json")
        outcome.judge(verdict)
        for program in ("cpu", "tunable mcapi"):
            outcome.try_smallest(folder / program, verdict)
        is_small = (
            len(network.processes) <= SPIN_PROCESSES and max(network.capacities) <= SPIN_CAPACITY
        )
        if is_small and network.seed % self.spin_period == 0 and verdict["verdict"] != "unknown":
            self.ask_spin(outcome, verdict, folder)

    def check(self, networks: list[Network]) -> Iterator[Outcome]:
        with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as name:
            folder = Path(name)
            (folder / "batch.c").write_text(file_source(networks))
            self.build(networks, folder)
            verdicts, simulations = (
                json.loads(call(self.weft, *command, folder / "batch.c", statuses=(0, 1)))[
                    "networks"
                ]
                for command in (
                    ["check", "--format=json"],
                    ["simulate", "--format=json", "--runs=2"],
                )
            )
            for network, verdict, simulation in zip(networks, verdicts, simulations, strict=True):
                outcome = Outcome(network)
                try:
                    self.compare(outcome, verdict, folder)
                    outcome.judge_simulation(simulation)
                except (DisagreementError, BuildError, subprocess.TimeoutExpired) as error:
                    outcome.fault = str(error)
                yield outcome

    def save(self, failure: Outcome) -> str:
        seed = failure.network.seed
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"seed_{seed}.c"
        path.write_text(file_source([failure.network], is_tunable=True))
        return f"seed {seed}: {failure.fault}\n  {self.weft} cc {path} && ./a.out {seed}"


def main() -> int:
    parser = campaign_parser(__doc__, programs=400)
    parser.add_argument("--no-tsan", action="store_true", help="compare only the ordinary builds")
    parser.add_argument("--spin", type=int, default=1, metavar="N", help="ask Spin of one in N")
    options = parser.parse_args()
    tree = options.build.resolve()
    tsan_tree = None if options.no_tsan else tree / "tsan"
    if tsan_tree:
        call("make", "-s", "-C", ROOT, f"BUILD={tsan_tree}", "SANITIZE=thread", "runtime")
    campaign = NetworkCampaign(tree, tree / "fuzz/networks", tsan_tree, options.spin)
    summary = campaign.run(seeds_of(options), options.jobs)
    return bool(summary.failures)


if __name__ == "__main__":
    sys.exit(main())

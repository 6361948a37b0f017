"""Runs random networks on two to four MPI ranks, and compares them with an interpreter.

One job runs all of a batch that do not deadlock, and each that does has a job of its own. All
follows from a network's seed, so `--seed N --programs 1` repeats a failure.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from network_campaign import FLAGS, Outcome, Summary, call
from network_interpreter import interpret
from random_networks import PROCESSES, Network, function_source, random_network
from support.campaigns import BatchedCampaign, campaign_parser, seeds_of
from support.ranks import mpirun, processes_by_rank

SETTINGS = ((2, 1), (3, 2), (4, 1))  # ranks, and threads on each


def source_of(networks: list[Network]) -> str:
    """The program's arguments are seeds. An empty line follows the output of each."""
    lines = [PROCESSES.read_text(), "static const char zeros[LARGEST];"]
    lines += [function_source(each, False) for each in networks]
    lines += ["int main(int argc, char **argv) {", "  for (int index = 1; index < argc; index++) {"]
    lines += [
        f"    if (atoi(argv[index]) == {each.seed}) network_{each.seed}();" for each in networks
    ]
    return "\n".join([*lines, '    puts("");', "    fflush(stdout);", "  }", "}", ""])


@dataclass
class RankCampaign(BatchedCampaign[Summary]):
    tree: Path
    folder: Path  # gets what fails
    deadlock_period: int = 1  # of those that deadlock, one in so many is run

    batch_size, generate, summary = 40, staticmethod(random_network), Summary

    def run_together(
        self, program: Path, outcomes: list[Outcome], ranks: int, threads: int
    ) -> None:
        """The first network with a wrong output is blamed, and the later ones run again."""
        seeds = [each.network.seed for each in outcomes]
        result = mpirun(ranks, [program, *seeds], WEFT_THREADS=threads)
        outputs = result.stdout.split("\n\n")
        for index, outcome in enumerate(outcomes):
            expected = interpret(outcome.network)
            if f"{outputs[index]}\n" != expected:
                outcome.fault = f"{ranks} ranks give {outputs[index]!r}, not {expected!r}\n"
                outcome.fault += result.stderr[:2000]
                if outcomes[index + 1 :]:
                    self.run_together(program, outcomes[index + 1 :], ranks, threads)
                return
            outcome.tally[f"runs on {ranks} ranks"] += 1
        counts = processes_by_rank(result.stderr)
        total = sum(len(each.network.processes) for each in outcomes)
        if result.returncode or sum(counts) != total or sum(counts[1:]) < len(outcomes):
            outcomes[-1].fault = f"status {result.returncode}, and {counts} of {total} processes"

    def run_deadlock(self, program: Path, outcome: Outcome) -> None:
        ranks, threads = SETTINGS[outcome.network.seed % len(SETTINGS)]
        result = mpirun(ranks, [program, outcome.network.seed], WEFT_THREADS=threads)
        if result.returncode != 1 or "deadlock in this network" not in result.stderr:
            outcome.fault = f"{ranks} ranks report no deadlock\n{result.stderr[:2000]}"
        outcome.tally["deadlocks"] += 1

    def check(self, networks: list[Network]) -> Iterator[Outcome]:
        outcomes = [Outcome(each) for each in networks]
        running = [each for each in outcomes if interpret(each.network) is not None]
        stuck = [each for each in outcomes if each not in running]
        with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as name:
            source, program = Path(name) / "batch.c", Path(name) / "batch"
            source.write_text(source_of(networks))
            call(self.tree / "bin/weft", "cc", "--to", "mpi", *FLAGS, source, "-o", program)
            for ranks, threads in SETTINGS if running else ():
                self.run_together(program, running, ranks, threads)
            for outcome in stuck[:: self.deadlock_period]:
                self.run_deadlock(program, outcome)
        yield from outcomes

    def save(self, failure: Outcome) -> str:
        seed = failure.network.seed
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"seed_{seed}.c"
        path.write_text(source_of([failure.network]))
        return f"seed {seed}: {failure.fault}\n  weft cc --to mpi {path} && mpirun ./a.out {seed}"


def main() -> int:
    parser = campaign_parser(__doc__, programs=400)
    options, _ = parser.parse_known_args()  # the others are for network_campaign.py
    tree = options.build.resolve()
    campaign = RankCampaign(tree, tree / "fuzz/ranks")
    summary = campaign.run(seeds_of(options), options.jobs)
    return bool(summary.failures)


if __name__ == "__main__":
    sys.exit(main())

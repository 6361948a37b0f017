"""What the campaigns of random programs share: batches, and reports on what fails."""

import argparse
import itertools
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Generic, TypeVar

from support.suite import BuildError
from support.targets import ROOT

SHRUNK_LIMIT = 3  # failures in a batch; the rest are saved as they are
Summary = TypeVar("Summary")
Outcome = TypeVar("Outcome")


def campaign_parser(description: str, programs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--programs", type=int, default=programs, help="how many")
    parser.add_argument("--minutes", type=float, help="start programs for so long instead")
    parser.add_argument("--seed", type=int, default=0, help="of the first; the rest count up")
    parser.add_argument("--jobs", type=int, default=2, help="batches at a time")
    return parser


def seeds_of(options: argparse.Namespace) -> Iterable[int]:
    if options.minutes is None:
        return range(options.seed, options.seed + options.programs)
    end = time.monotonic() + 60 * options.minutes
    return itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(options.seed))


def batches_of(seeds: Iterable[int], size: int) -> Iterator[list[int]]:
    """A seed has the same neighbours in every run."""
    return (list(batch) for _, batch in itertools.groupby(seeds, lambda seed: seed // size))


class BatchedCampaign(Generic[Summary]):
    batch_size: int
    generate: Callable[[int], Any]  # a program from a seed
    summary: type[Summary]  # of `outcomes`, and of `failures` as text
    check: Callable[[list], Iterator]
    save: Callable[[Any], str]

    def shrink(self, failure: Outcome) -> Outcome:
        """Unless its programs are long, a campaign saves them as they are."""
        return failure

    def run_batch(self, seeds: list[int]) -> Summary:
        summary = self.summary(list(self.check([self.generate(seed) for seed in seeds])))
        for index, failure in enumerate(each for each in summary.outcomes if each.fault):
            report = self.save(self.shrink(failure) if index < SHRUNK_LIMIT else failure)
            print(report, flush=True)
            summary.failures.append(report)
        return summary

    def run_batches(self, seeds: Iterable[int], jobs: int) -> Iterator[Summary]:
        """Takes seeds only as they can be run, since the clock may be what ends them."""
        running: set[Future[Summary]] = set()
        with ThreadPoolExecutor(jobs) as pool:
            for batch in batches_of(seeds, self.batch_size):
                running.add(pool.submit(self.run_batch, batch))
                if len(running) == jobs:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (each.result() for each in done)
            yield from (each.result() for each in running)

    def run(self, seeds: Iterable[int], jobs: int = 1) -> Summary:
        total = self.summary()
        for summary in self.run_batches(seeds, jobs):
            total.outcomes += summary.outcomes
            total.failures += summary.failures
            print(f"{len(total.outcomes)} checked, {len(total.failures)} failed", flush=True)
        print(total, flush=True)
        return total


class HalvingCampaign(BatchedCampaign[Summary]):
    """A batch that does not build is halved, until the program to blame is alone."""

    build_and_compare: Callable[[list, Path], list]
    outcome: Callable[[Any, str], Any]  # of a program and its fault

    def check(self, programs: list) -> Iterator:
        try:
            with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as folder:
                outcomes = self.build_and_compare(programs, Path(folder))
        except BuildError as error:
            half = len(programs) // 2
            outcomes = (
                itertools.chain(self.check(programs[:half]), self.check(programs[half:]))
                if half
                else [self.outcome(programs[0], str(error))]
            )
        yield from outcomes

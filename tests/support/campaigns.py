"""What the campaigns of random programs share: batches, and reports on what fails."""

import argparse
import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Generic, TypeVar

from support.targets import ROOT

SHRUNK_LIMIT = 3  # failures in a batch; the rest are saved as they are
Summary = TypeVar("Summary")
Outcome = TypeVar("Outcome")


def campaign_parser(description: str, programs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--programs", type=int, default=programs, help="how many")
    parser.add_argument("--seed", type=int, default=0, help="of the first; the rest count up")
    parser.add_argument("--jobs", type=int, default=2, help="batches at a time")
    return parser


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

    def run(self, seeds: Iterable[int], jobs: int = 1) -> Summary:
        groups = itertools.groupby(seeds, lambda seed: seed // self.batch_size)
        batches = [list(each) for _, each in groups]
        total = self.summary()
        with ThreadPoolExecutor(jobs) as pool:
            for number, summary in enumerate(pool.map(self.run_batch, batches), 1):
                total.outcomes += summary.outcomes
                total.failures += summary.failures
                if number % 5 == 0 or number == len(batches):
                    print(total, flush=True)
        return total

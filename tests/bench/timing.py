"""Interleaved timing. In each round every contender has one burst of runs, whose median counts."""

import statistics
import time
from dataclasses import dataclass

from application import Application
from contenders import Contender, wait_until_idle
from frames import Size

BURST_SECONDS = 0.03
LONG_RUN_SECONDS = 0.05
# A slow contender sits out the rounds that are left once it has used this much for each.
ALLOWANCE_SECONDS = 0.2
PEERS = ("opencv", "halide")


@dataclass(frozen=True)
class Spread:
    median: float
    least: float
    greatest: float

    @staticmethod
    def of(values: list[float]) -> "Spread":
        return Spread(statistics.median(values), min(values), max(values))


@dataclass
class Result:
    application: Application
    size: Size
    picture: str
    threads: int
    seconds: dict[str, list[float]]  # for each contender, one time a round

    def time(self, contender: str) -> Spread:
        return Spread.of(self.seconds[contender])

    def ratio(self, contender: str) -> Spread:
        """How many times as long as Weft the contender took, round by round."""
        rounds = zip(self.seconds[contender], self.seconds["weft"], strict=False)
        return Spread.of([theirs / ours for theirs, ours in rounds])

    def faster_peer(self) -> str | None:
        peers = [peer for peer in PEERS if peer in self.seconds]
        return min(peers, key=lambda peer: self.time(peer).median, default=None)


def steady_time(contender: Contender) -> float:
    """The first run only warms up, unless it is so long that warming up is lost in it."""
    wait_until_idle()
    times = contender.burst(BURST_SECONDS)
    if len(times) < 3 and times[0] < LONG_RUN_SECONDS:
        times = contender.burst(BURST_SECONDS + 2 * LONG_RUN_SECONDS)
    return statistics.median(times[1:] or times)


def time_interleaved(contenders: dict[str, Contender], rounds: int) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    spent = dict.fromkeys(contenders, 0.0)
    for _ in range(rounds):
        for name, contender in contenders.items():
            if spent[name] < ALLOWANCE_SECONDS * rounds:
                start = time.perf_counter()
                seconds[name].append(steady_time(contender))
                spent[name] += time.perf_counter() - start
    return seconds

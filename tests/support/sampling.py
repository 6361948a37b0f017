"""`make test` takes a sample of each slow check's cases, and `make test-all` takes them all."""

import itertools
import os
from collections.abc import Iterable
from typing import Any, TypeVar

EVERY_CASE = bool(os.environ.get("EVERY_CASE"))
Extent = TypeVar("Extent")


def either(sample: Extent, every: Extent) -> Extent:
    return every if EVERY_CASE else sample


def one_in(stride: int, cases: Iterable[Extent], first: int = 0) -> list[Extent]:
    listed = list(cases)
    return either(listed[first::stride], listed)


def by_turns(*axes: Iterable[Any]) -> list[tuple[Any, ...]]:
    """Every combination; or, as a sample, only enough for each value of each axis to occur."""
    values = [list(axis) for axis in axes]
    turns = zip(*map(itertools.cycle, values), strict=False)
    sample = itertools.islice(turns, max(map(len, values)))
    return list(either(sample, itertools.product(*values)))

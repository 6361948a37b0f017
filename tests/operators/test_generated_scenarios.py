"""The programs of scenarios.c, rewritten. Each checks its own results."""

import functools
import re
from pathlib import Path

import pytest
from support.suite import Statistics
from support.targets import BEST_VARIANTS

SOURCE = Path(__file__).with_name("scenarios.c")
COMPARED_OPERATIONS = 50 * 7  # what compare_often() asks of the library


@pytest.fixture(scope="module")
def run_scenario(builder, tmp_path_factory):
    @functools.cache
    def built(target):
        flags = [BEST_VARIANTS]
        return builder(target).rewritten(SOURCE, tmp_path_factory.mktemp(target), flags=flags)

    def run(target, name, threads):
        result = builder(target).target.run(built(target), name, WEFT_THREADS=threads, WEFT_STATS=1)
        assert result.returncode == 0, result.stderr
        return Statistics.parse(result.stderr)

    return run


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("name", ["bright_corners", "wrap_around"])
def test_worked_examples(run_scenario, name, threads):
    assert run_scenario("native", name, threads) == Statistics(2, [], 0)


@pytest.mark.parametrize("target", ["native", "tsan"])
def test_regions_from_two_threads(run_scenario, target):
    assert run_scenario(target, "two_threads", 3) == Statistics(100, [], 2 * COMPARED_OPERATIONS)


def test_regions_after_fork(run_scenario):
    """Both processes report, and each counts the runs from before the fork."""
    assert run_scenario("native", "fork", 3) == Statistics(200, [], 4 * COMPARED_OPERATIONS)


def available_bytes():
    host = int(re.search(r"MemAvailable: +(\d+)", Path("/proc/meminfo").read_text())[1]) << 10
    quota = Path("/sys/fs/cgroup/memory.max")
    limit = quota.read_text().strip() if quota.exists() else "max"
    return host if limit == "max" else min(host, int(limit))


def test_region_over_more_than_2_to_the_31_pixels(run_scenario):
    if available_bytes() < 4 << 30:
        pytest.skip("an image of 2 GiB needs 4 GiB of free memory")
    assert run_scenario("native", "more_than_2_to_the_31_pixels", 2) == Statistics(1, [], 0)


@pytest.mark.parametrize("threads", [1, 5])
def test_memory_does_not_grow_with_height(run_scenario, threads):
    statistics = run_scenario("native", "memory_does_not_grow_with_height", threads)
    assert statistics == Statistics(2, [], 0)

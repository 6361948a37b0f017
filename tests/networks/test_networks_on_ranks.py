"""The samples and random networks under --to mpi. tests/mpi has the target's own cases."""

import json
import subprocess

import numpy as np
import pytest
from rank_campaign import RankCampaign
from support.ranks import environment, launcher, mpirun, processes_by_rank
from support.suite import call
from support.targets import ROOT
from test_dol import SORTER, sorted_hands
from test_network_samples import SAMPLES, source

STRICT = ["-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def build_for_mpi(build, folder, *words):
    call(build / "bin/weft", "cc", "--to", "mpi", *STRICT, *words, "-o", folder / "program")
    return folder / "program"


def counts_of_run(ranks, command, expected):
    result = mpirun(ranks, command)
    assert (result.returncode, result.stdout.splitlines()) == (0, expected), result.stderr
    return processes_by_rank(result.stderr)


def check_on_1_2_and_4_ranks(program, expected):
    (total,) = counts_of_run(1, [program], expected)
    for ranks in (2, 4):
        counts = counts_of_run(ranks, [program], expected)
        assert (len(counts), sum(counts), all(counts)) == (ranks, total, True)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_equals_its_model(name, build, tmp_path):
    model, _ = SAMPLES[name]
    check_on_1_2_and_4_ranks(build_for_mpi(build, tmp_path, source(name)), model())


def test_feedback_with_the_smallest_capacities(build, tmp_path):
    model, smallest = SAMPLES["echo"]
    program = build_for_mpi(build, tmp_path, source("echo"), *smallest)
    assert all(counts_of_run(4, [program], model()))


def test_the_dol_sample(build, tmp_path):
    program = build_for_mpi(build, tmp_path, SORTER / "sorter.xml")
    check_on_1_2_and_4_ranks(program, sorted_hands().splitlines())


def test_a_dol_mapping_gives_the_ranks(build, tmp_path):
    """The printer is on the second processor, which is therefore rank 0."""
    files = ["--platform", SORTER / "architecture.xml", "--mapping", SORTER / "mapping.xml"]
    program = build_for_mpi(build, tmp_path, *files, SORTER / "sorter.xml")
    assert counts_of_run(3, [program], sorted_hands().splitlines()) == [13, 13, 0]


def test_a_mapping_has_a_rank_for_each_domain(build, tmp_path):
    domains = {"config": "c", "splitter": "c", "joiner": "b", "worker_0": "d", "worker_1": "d"}
    domains["worker_2"] = "d"
    board = {"domains": [{"name": each, "cores": 1} for each in "abcd"]}
    board |= {"name": "four", "memories": [{"name": "main", "level": 3}]}
    mapping = {"processes": [{"name": name, "domain": each} for name, each in domains.items()]}
    (tmp_path / "board.json").write_text(json.dumps(board))
    (tmp_path / "mapping.json").write_text(json.dumps(mapping))
    files = ["--platform", tmp_path / "board.json", "--mapping", tmp_path / "mapping.json"]
    program, expected = build_for_mpi(build, tmp_path, *files, source("farm")), SAMPLES["farm"][0]()
    assert counts_of_run(3, [program], expected) == [1, 2, 3]
    assert counts_of_run(2, [program], expected) == [4, 2]


def test_a_mapping_cannot_move_a_process_that_must_stay(build, tmp_path):
    names = ["print_sum", "tally"]
    mapping = {"processes": [{"name": name, "core": core} for core, name in enumerate(names)]}
    (tmp_path / "mapping.json").write_text(json.dumps(mapping))
    command = [build / "bin/weft", "cc", "--to", "mpi", "--mapping", "mapping.json", f"-I{ROOT}"]
    command += ["--cores", "2", "-c", ROOT / "tests/mpi/cases/staying.c"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0
    assert "warning: 'print_sum' stays on rank 0 against the mapping" in result.stderr


def mandelbrot(size, steps):
    shades = np.array([255 - (64 - shade) ** 2 // 20 for shade in range(64)], np.uint8)
    rows, columns = np.mgrid[:size, :size] * (3 / size)
    x, y, picture = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size), np.uint8)
    for step in range(steps):
        x, y = x * x - y * y + (-2.25 + columns), 2 * x * y + (1.5 - rows)
        has_left = x * x + y * y > 4
        picture[has_left] = shades[step % 64]
        x[has_left] = np.nan
    return f"P5\n{size} {size}\n255\n".encode() + picture.tobytes()


@pytest.mark.parametrize(("ranks", "least"), [(1, 10), (2, 4), (4, 2)])
def test_the_farm_over_mpi(ranks, least, build, tmp_path):
    program = build_for_mpi(build, tmp_path, ROOT / "samples/networks/mandelbrot/mandelbrot.c")
    command = [*launcher(ranks), program, "150", "200", "8"]
    result = subprocess.run(command, env=environment(WEFT_STATS=1), capture_output=True)
    assert (result.returncode, result.stdout) == (0, mandelbrot(150, 200))
    counts = processes_by_rank(result.stderr.decode())
    assert (sum(counts), min(counts) >= least) == (10, True)


def test_random_networks_agree_with_the_interpreter(build, tmp_path):
    summary = RankCampaign(build, tmp_path, deadlock_period=3).run(range(40))
    assert summary.failures == []
    assert set(summary.tally) == {"deadlocks", *(f"runs on {ranks} ranks" for ranks in (2, 3, 4))}

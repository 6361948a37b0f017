"""Task graphs, their memory and their profiles."""

import json
import resource

import pytest
from support.sampling import by_turns, either

TREES = ["native", "asan", "tsan", *either([], ["aarch64"])]
ODD_NAME = '"a\\b"\n café é\U0001f600 \xed\xa0\x80\xc0\x80\xe2'


@pytest.mark.parametrize(("tree", "threads"), by_turns(TREES, ["", *range(1, 9)]))
def test_random_graphs(run_program, tree, threads):
    seed, trials = 10000 * (threads or 0), 600 if tree == "native" else 40
    arguments = (seed, trials, "concurrent")
    assert run_program(tree, "random_tasks", *arguments, WEFT_THREADS=threads) == ""


@pytest.mark.parametrize("pin", [0, 1])
def test_graphs_after_fork(run_program, pin):
    assert run_program("native", "random_tasks", 0, 200, "fork", WEFT_THREADS=3, WEFT_PIN=pin) == ""


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("test", "settings"),
    [
        ("any_number_of_trips", {}),
        ("parts_and_strips", {}),
        ("little_work_is_one_part", {"WEFT_THREADS": ""}),
        ("one_thread_has_one_part", {"WEFT_THREADS": 1}),
        ("impossible_parts_fall_back", {}),
        ("pinning", {"WEFT_PIN": 1}),
        ("errno_passes_along_a_chain", {}),
        ("errno_passes_along_a_chain", {"WEFT_THREADS": 1}),
        ("modes_are_lent", {}),
        ("flags_come_back", {}),
    ],
)
def test_tasks(run_program, tree, test, settings):
    assert run_program(tree, "tasks", test, **{"WEFT_THREADS": 4, **settings}) == ""


def test_traps_are_the_reason(run_program):
    report = run_program("native", "tasks", "traps_fall_back", WEFT_STATS=1)
    if "weft_test" not in report:
        pytest.skip("this processor cannot trap")
    assert "ran 0, fell back 1 (floating-point exceptions trap)" in report


def test_workers_have_deep_stacks_without_a_limit(run_program):
    limits = resource.getrlimit(resource.RLIMIT_STACK)
    if limits[1] != resource.RLIM_INFINITY:
        pytest.skip("the stack has a hard limit")
    resource.setrlimit(resource.RLIMIT_STACK, (limits[1], limits[1]))
    try:
        assert run_program("native", "tasks", "workers_have_deep_stacks", WEFT_THREADS=4) == ""
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, limits)


@pytest.mark.parametrize("tree", ["native", "asan"])
@pytest.mark.parametrize("test", ["random_extents", "many_extents", "scratch_is_aligned_and_apart"])
def test_memory(run_program, tree, test):
    assert run_program(tree, "task_memory", test) == ""


def test_the_reason_names_both_extents(run_program):
    report = run_program("asan", "task_memory", "extreme_extents", WEFT_STATS=1)
    assert "ran 3, fell back 3 (input and output overlap)" in report


def test_steps_take_no_page_faults(run_program):
    assert run_program("native", "task_memory", "steps_take_no_page_faults") == ""


@pytest.mark.parametrize("tree", ["native", "asan"])
def test_ranges(run_program, tree):
    assert run_program(tree, "ranges") == ""


@pytest.mark.parametrize(("tree", "threads"), [("native", 1), ("asan", 2), ("tsan", 4)])
def test_profile(run_program, tmp_path, tree, threads):
    path = tmp_path / "times.json"
    path.write_text("old")
    assert run_program(tree, "profiled", WEFT_PROFILE=path, WEFT_THREADS=threads) == ""
    assert list(tmp_path.iterdir()) == [path]
    profile = json.loads(path.read_bytes())
    first, second = profile["regions"]
    assert (profile["version"], first["name"], first["key"]) == (1, "weft_test", "one")
    assert (first["runs"], second["runs"], second["key"]) == (3, 1, "two")
    serial, loop = first["tasks"]
    assert (serial["name"], serial["estimate"]) == (ODD_NAME, 0)
    assert (loop["name"], loop["estimate"]) == ("loop", 9.05)
    assert serial["microseconds"] >= 1000 and loop["microseconds"] >= 12000


def test_only_instrumented_regions_write_the_default_profile(run_program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_program("native", "random_tasks", 0, 5)
    run_program("native", "profiled", "fork")
    assert not list(tmp_path.iterdir())
    run_program("native", "profiled")
    assert [path.name for path in tmp_path.iterdir()] == ["weft-profile.json"]


def test_profile_goes_through_a_link(run_program, tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    assert run_program("native", "profiled", WEFT_PROFILE=link) == ""
    assert link.is_symlink() and json.loads(target.read_bytes())["version"] == 1


def test_profile_cannot_be_written(run_program, tmp_path):
    path = tmp_path / "missing/times.json"
    assert run_program("native", "profiled", WEFT_PROFILE=path) == (
        f"weft: warning: cannot write the profile {path}: No such file or directory\n"
    )

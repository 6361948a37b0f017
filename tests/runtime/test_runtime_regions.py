"""Claims, switches, statistics and the pool."""

import pytest

OFF = "(switched off by WEFT_OFF)"


@pytest.mark.parametrize("tree", ["native", "asan"])
def test_claims_and_scalars(run_program, tree):
    assert run_program(tree, "regions") == ""


def test_statistics(run_program):
    assert run_program("native", "regions", "report", WEFT_STATS=1).splitlines() == [
        "weft: source/app.c:10: weft_main_1: ran 3, fell back 0",
        "weft: source/app.c:110: weft_main_12: ran 0, fell back 1 (written and late overlap)",
        "weft: source/app.c:30: weft_blur_1: ran 0, fell back 1 (DEPTH has changed)",
        "weft: library: 2 operations",
    ]


def test_statistics_are_silent_unless_asked_for(run_program):
    assert run_program("native", "regions", "report") == ""
    assert run_program("native", "regions", "report", WEFT_STATS=0) == ""


@pytest.mark.parametrize(
    ("setting", "off"),
    [
        ("1", [True, True, True]),
        ("0", [False, False, False]),
        ("", [False, False, False]),
        ("weft_main_1", [True, False, False]),
        ("main_12, blur_1", [False, True, True]),
        ("app.c:10,,source/app.c:30", [True, False, True]),
        ("pp.c:10,app.c:1,main,:10", [False, False, False]),
    ],
)
def test_switching_off(run_program, setting, off):
    report = run_program("asan", "regions", "report", WEFT_STATS=1, WEFT_OFF=setting)
    assert [line.endswith(OFF) for line in report.splitlines()[:-1]] == off


@pytest.mark.parametrize("tree", ["native", "asan", "tsan"])
@pytest.mark.parametrize(
    "test",
    [
        "workers_come_and_block_signals",
        "nested_jobs",
        "concurrent_regions",
        "no_worker_starts",
        "one_worker_starts",
    ],
)
def test_pool(run_program, tree, test):
    assert run_program(tree, "pool", test, WEFT_THREADS=4) == ""


def test_regions_after_fork(run_program):
    assert run_program("native", "pool", "fork", WEFT_THREADS=4) == ""


def test_concurrent_regions_are_all_counted(run_program):
    report = run_program("tsan", "pool", "concurrent_regions", WEFT_THREADS=2, WEFT_STATS=1)
    assert report.splitlines()[:-1] == ["weft: test.c:1: weft_test: ran 360, fell back 0"]


@pytest.mark.parametrize("setting", ["0", "-2", "2x", "many", "99999999999999999999"])
def test_bad_thread_count_gets_one_warning(run_program, setting):
    lines = run_program("native", "pool", "concurrent_regions", WEFT_THREADS=setting).splitlines()
    assert len(lines) == 1 and lines[0].startswith(f"weft: warning: WEFT_THREADS={setting} ")

"""The runtime of process networks, through the programs in channel_cases/."""

import functools
import re
import signal
import subprocess

import pytest
from support.sampling import either
from support.targets import ROOT, TARGETS

CASES = sorted(ROOT.glob("tests/networks/channel_cases/*.c"))
RUNTIME = [
    *sorted(ROOT.glob("runtime/channels/*.c")),
    *sorted(ROOT.glob("runtime/profile/*.c")),
    *sorted(ROOT.glob("runtime/threads/*.c")),
    *(ROOT / f"runtime/regions/{name}.c" for name in ("statistics", "journal")),
]

# The arguments and variables of each way to run a case.
WAYS = {
    "one": ((), {"WEFT_THREADS": 1}),
    "two": ((), {"WEFT_THREADS": 2}),
    "five": ((), {"WEFT_THREADS": 5}),
    "threads": (("threads",), {"WEFT_THREADS": 2}),
    "off": ((), {"WEFT_OFF": 1}),
}
WAYS_OF = {
    "native": list(WAYS),
    "tsan": ["two", "five", "threads"],
    "asan": ["two", "threads"],
} | either({}, {"aarch64": ["two"]})

# These check themselves.
SOUND = [
    "pieces",
    "chain",
    "in_a_loop",
    "exact_capacity",
    "deployed_capacity",
    "growth",
    "growth_beside_a_busy_process",
    "plain",
    "windows_and_tests",
    "polling",
    "starvation",
    "dropped_writes",
    "short_array",
    "strays",
    "forsaken_end",
    "block_writes_and_reads",
    "block_runs_alone",
    "endless_chain",
    "endless_cycle",
    "nested",
    "nested_and_endless",
    "nested_in_a_loop",
    "inside_a_block",
    "concurrent",
    "errno_and_modes",
    "aligned_arguments",
    "pool_inside_a_process",
    "deep_stack",
    "own_fault_handler",
]

# What each prints on stderr, with "@" for a place.
DEADLOCK = "@ deadlock in this network"
MISTAKES = {
    "one_byte_short": [
        DEADLOCK,
        "@ write_ahead waits to write 8 bytes to 'burst' (full, capacity 39), "
        "which read_behind reads",
        "@ read_behind waits to read 8 bytes from 'go' (empty), which write_ahead writes",
    ],
    "pure_deadlock": [
        DEADLOCK,
        "@ increment_0 waits to read 8 bytes from 'link_0' (empty), which echo_3_4 writes",
        "@ echo_3_4 waits to read 8 bytes from 'link_1' (empty), which increment_0 writes",
    ],
    "block_deadlock": [
        DEADLOCK,
        "@ the network's block waits to write 8 bytes to 'tokens' (full, capacity 7), "
        "which no process reads",
        "weft: a function that the block calls may lack '#pragma weft process'",
    ],
    "nested_deadlock": [
        DEADLOCK,
        "@ increment_inside_0 waits to read 8 bytes from 'loop' (empty), "
        "which increment_inside writes",
        "@ increment_inside_1 waits to read 8 bytes from 'middle' (empty), "
        "which increment_inside_0 writes",
    ],
    "forsaken_end_used_late": [
        DEADLOCK,
        "@ drain_then_answer waits to read 8 bytes from 'doubtful' (empty), which increment writes",
        "@ increment writes to 'doubtful' only after that wait was ended, "
        "when every process was blocked",
    ],
    "null_channel": ["@ count_up writes to a null channel"],
    "wild_channel": ["@ increment reads from something that is not a channel of its network"],
    "channel_from_outside": [
        "@ increment reads from something that is not a channel of its network"
    ],
    "stale_channel": [
        "@ the program writes to something that is not a channel, "
        "or whose network has ended or runs elsewhere"
    ],
}


def link(target, program, *inputs):
    command = [*TARGETS[target].compiler, f"-I{ROOT}/headers", *CASES, *inputs, "-lm"]
    subprocess.run([*command, "-o", program], check=True)
    return program


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """The few files that it needs are compiled into it, which spares building a whole tree."""
    folder = tmp_path_factory.mktemp("channels")
    return functools.cache(lambda target: link(target, folder / target, *RUNTIME))


@pytest.fixture(scope="session")
def run(program):
    def run_case(case, way="two", target="native", **more):
        arguments, variables = WAYS[way]
        return TARGETS[target].run(program(target), case, *arguments, **variables, **more)

    return run_case


def complaint(result):
    assert result.returncode == 1, result.stderr
    return re.sub(r"weft: \S+\.c:\d+:", "@", result.stderr).splitlines()


@pytest.mark.parametrize("case", SOUND)
@pytest.mark.parametrize("target", WAYS_OF)
def test_sound_network(run, target, case):
    for way in WAYS_OF[target]:
        result = run(case, way, target)
        assert (result.returncode, result.stderr) == (0, ""), way


@pytest.mark.parametrize("case", MISTAKES)
@pytest.mark.parametrize("target", ["native", "asan"])
def test_mistake(run, target, case):
    for way in WAYS_OF[target]:
        assert complaint(run(case, way, target)) == MISTAKES[case], way


@pytest.mark.parametrize("target", WAYS_OF)
@pytest.mark.parametrize("case", ["growth_beside_a_sleeper", "hiring_and_stealing"])
def test_process_that_blocks_outside_holds_nobody_up(run, target, case):
    for way in ("two", "five", "threads"):
        result = run(case, way, target)
        assert (result.returncode, result.stderr) == (0, ""), way


@pytest.mark.parametrize("way", ["two", "off"])
def test_ten_thousand_processes(run, way):
    assert run("ten_thousand", way).returncode == 0


@pytest.mark.parametrize("case", ["nested", "nested_and_endless", "nested_in_a_loop"])
@pytest.mark.parametrize("off", ["inner", "outer"])
def test_one_of_two_nested_networks_is_switched_off(run, case, off):
    for target, way in (("native", "two"), ("native", "threads"), ("tsan", "five")):
        result = run(case, way, target, WEFT_OFF=off)
        assert (result.returncode, result.stderr) == (0, "")


def test_deadlock_flushes_stdout_and_names_the_lines(run):
    result = run("one_byte_short")
    assert result.stdout == "before\n"
    places = re.findall(r"weft: (\S+):(\d+):", result.stderr)
    lines = [(ROOT / file).read_text().splitlines()[int(line) - 1] for file, line in places]
    for line, word in zip(lines, ("NETWORK", "weft_write", "weft_read"), strict=True):
        assert word in line


def test_long_deadlock_lists_the_cycle_first_and_grows_no_bystander(run):
    lines = complaint(run("long_deadlock"))
    assert lines[1] == "@ tee waits to read 8 bytes from 'loop' (empty), which tee writes"
    assert "'link_0' (full, capacity 32768)" in lines[2]
    assert lines[21:] == ["weft: and 11 more"]


def test_growth_has_a_limit(run):
    assert "'burst' (full, and grown to the limit of 256 MiB)" in complaint(run("growth_limit"))[1]


@pytest.mark.parametrize("way", WAYS)
def test_two_users_of_an_end_are_both_named(run, way):
    writers = "\n".join(complaint(run("two_writers", way)))
    assert "'link' has two writers" in writers
    assert sorted(re.findall(r"(\w+) writes to it here", writers)) == ["count_up_0", "count_up_1"]
    readers = "\n".join(complaint(run("two_readers", way)))
    assert "'link' has two readers" in readers
    assert sorted(re.findall(r"(\w+) reads from it here", readers)) == ["increment", "tee"]


@pytest.mark.parametrize(
    ("case", "words"), [("plain_feedback", "read to its end"), ("plain_flood", "than 256 MiB")]
)
def test_plain_code_says_what_needs_weft(run, case, words):
    (line,) = complaint(run(case))
    assert words in line
    assert "`weft cc`" in line


@pytest.mark.parametrize("target", ["native", *either([], ["aarch64"])])
def test_stack_overflow_names_the_process(run, target):
    results = [run("overflow", way, target) for way in ("one", "threads", "off")]
    for result in (*results, run("overflow", "two", target, HOLD_THE_CALLER=1)):
        assert complaint(result)[0].startswith("@ stack overflow in go_deep, which has ")
    assert complaint(run("huge_frame", "two", target)) == [
        "@ stack overflow in huge, which has 256 KiB; raise its stack size in the mapping"
    ]


def test_other_fault_is_left_alone(run):
    result = run("other_fault")
    assert (result.returncode, result.stderr) == (-signal.SIGSEGV, "")


def test_switched_off_processes_take_turns_on_the_calling_thread(run):
    assert run("printers", "off").stdout == "0 0\n0 1\n1 0\n1 1\n0 2\n1 2\n"
    assert run("printers", "one").stdout.count("elsewhere") == 6


def test_statistics(run):
    assert "network: ran 20, fell back 0\n" in run("in_a_loop", WEFT_STATS=1).stderr
    off = run("chain", "off", WEFT_STATS=1).stderr
    assert "network: ran 0, fell back 1 (switched off by WEFT_OFF)\n" in off
    obstructed = run("plain", WEFT_STATS=1).stderr
    assert "weft: app.c:7: obstructed: ran 0, fell back 1 (a reason)\n" in obstructed


def test_only_shared_stdout_is_journalled(run, tmp_path):
    for case, count in (("chain", 0), ("printers", 1)):
        (tmp_path / "events").write_text("")
        run(case, WEFT_JOURNAL=tmp_path)
        assert (tmp_path / "events").read_text().count("shared stdout\0") == count


@pytest.mark.parametrize(
    ("lines", "variables", "status", "is_shared"),
    [
        ("two\none\n", {}, 0, True),
        ("two\ntwo\none\n", {}, 1, True),
        ("owt\none\n", {}, 1, True),
        ("two\none\n", {"ONE_PRINTER": 1}, 1, False),
    ],
)
def test_verify_lets_shared_stdout_differ_in_order(
    build, program, lines, variables, status, is_shared
):
    command = (build / "bin/weft", "verify", "--", program("native"), "reordered")
    result = TARGETS["native"].run(*command, LINES_ELSEWHERE=lines, **variables)
    assert result.returncode == status, result.stdout
    assert ("warning: stdout is shared" in result.stdout) == is_shared
    assert ("error: stdout differs" in result.stdout) == bool(status)


def test_sanitized_program_with_the_ordinary_shared_library(build, tmp_path):
    """The pool is not exported, so the program has its own."""
    (library,) = build.glob("shared/libweft.so.*.*")
    (tmp_path / "libweft.so.0").symlink_to(library)
    pool = sorted(ROOT.glob("runtime/threads/*.c"))
    linked = link("asan", tmp_path / "cases", *pool, library, f"-Wl,-rpath,{tmp_path}")
    for case in ("plain", "polling", "nested_and_endless", "in_a_loop"):
        result = TARGETS["asan"].run(linked, case)
        assert (result.returncode, result.stderr) == (0, ""), case

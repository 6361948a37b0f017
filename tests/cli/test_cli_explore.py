"""weft explore, against the commands whose work it repeats. The profiles' times are fixed."""

import itertools
import json
import os
import pty
import re
import shlex
import signal
import subprocess

import pytest
from support.targets import ROOT

HMAX = ROOT / "samples/networks/hmax"
needs_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

# The dealer sends BURST jobs to each worker in turn, so small FIFOs keep the others idle.
FARM = """\
#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>
#ifndef WORKERS
#define WORKERS 2
#endif
#ifndef ON_START
#define ON_START 0
#endif
#define BURST 4
_Static_assert(WORKERS > 0, "a farm needs a worker");
enum { JOBS = 48 };

#pragma weft process
static void dealer(weft_channel *jobs[]) {
  for (long job = 0; job < JOBS; job++)
    weft_write(jobs[job / BURST % WORKERS], &job, sizeof job);
}

#pragma weft process
static void worker(weft_channel *jobs, weft_channel *results) {
  for (long job; weft_read(jobs, &job, sizeof job);) {
    job *= job;
    weft_write(results, &job, sizeof job);
  }
}

#pragma weft process
static void collector(weft_channel *results[], long *sum) {
  for (long job = 0, result; job < JOBS; job++) {
    weft_read(results[job / BURST % WORKERS], &result, sizeof result);
    *sum += result;
  }
}

int main(int count, char **words) {
  long sum = 0;
  ON_START;
#pragma weft network
  {
    weft_channel *jobs[WORKERS], *results[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
      jobs[i] = weft_open("jobs", 16);
      results[i] = weft_open("results", 16);
    }
    dealer(jobs);
    for (int i = 0; i < WORKERS; i++)
      worker(jobs[i], results[i]);
    collector(results, &sum);
  }
  printf("%ld\\n", sum);
  return 0;
}
"""
SUM = f"{sum(job * job for job in range(48))}\n"

# The reader wants the second channel first, so the first must hold all that is written.
CROSSED = """\
#include <stdlib.h>
#include <weft/network.h>
#pragma weft process
static void writer(weft_channel *first, weft_channel *second) {
  char bytes[8] = {0};
  for (int i = 0; i < COUNT; i++)
    weft_write(first, bytes, sizeof bytes);
  weft_write(second, bytes, 1);
}
#pragma weft process
static void reader(weft_channel *first, weft_channel *second, int *total) {
  char bytes[8];
  weft_read(second, bytes, 1);
  while (weft_read(first, bytes, sizeof bytes))
    ++*total;
}
int main(int count, char **words) {
  int total = 0;
#pragma weft network
  {
    weft_channel *first = weft_open("first", CAPACITY), *second = weft_open("second", 1);
    writer(first, second);
    reader(first, second, &total);
  }
  return total != COUNT;
}
"""

# The same only for a long input: the reader is ten items ahead on the second channel.
LAGGING = (
    CROSSED.replace("for (int i = 0; i < COUNT; i++)", "while (getchar() != EOF) {")
    .replace("weft_write(second, bytes, 1);", "weft_write(second, bytes, 1);\n}")
    .replace(
        "weft_read(second, bytes, 1);", "for (int i = 0; i < 10; i++) weft_read(second, bytes, 1);"
    )
    .replace("while (weft_read(first,", "while (weft_read(second, bytes, 1), weft_read(first,")
    .replace("stdlib.h", "stdio.h")
)

BOARD = {
    "name": "pair",
    "atomic_packets": True,
    "domains": [{"name": name, "cores": 2, "stack_size": 1024, "watts": 1} for name in "ab"],
    "memories": [{"name": "RAM", "size": 16384}],
}
PROFILED = ("--use-profile", "times.json")


def profile(histogram=((1000, 1),)):
    """A job takes a worker a millisecond, and all else next to nothing."""
    work = {"from": "read jobs", "to": "write results", "histogram": histogram}
    rest = {"microseconds": 0}
    processes = [{"name": "worker", "steps": [work, rest]}]
    processes += [{"name": name, "steps": [rest]} for name in ("dealer", "collector")]
    return json.dumps({"networks": [{"name": "weft_main_1", "processes": processes}]})


@pytest.fixture
def farm(project):
    project.write("farm.c", FARM)
    project.write("times.json", profile())
    project.write("pair.json", json.dumps(BOARD))
    return project


def varied(*axes):
    return [f"--vary={axis}" for axis in axes]


def answer(project, command, *arguments, **options):
    return json.loads(project.weft(command, "--format=json", *arguments, **options).stdout)


def explore(project, *arguments, **options):
    found = answer(project, "explore", *arguments, **options)
    assert found["version"] == 1
    assert found["tried"] == len(found["points"]) + len(found["rejected"])
    return found


def key(point):
    return tuple(point["settings"].values())


def choice_of(found):
    (choice,) = (point for point in found["points"] if point["is_chosen"])
    return choice


def reasons(found):
    return {key(point): point["reason"] for point in found["rejected"]}


def figures(point):
    return point["seconds"], point["bytes"], point["joules"]


def covers(one, other, slack=1.01):
    limits = (slack, 1, slack)
    return all(a <= b * limit for a, b, limit in zip(one, other, limits, strict=True))


# ---- Fronts and choices ----

AXES = varied("WORKERS=1..3", "cores=1,3", "fifo:*=8..128*4")


def simulated(project, workers, cores, capacity):
    """A point's figures, from weft simulate and weft check."""
    stems = itertools.product(("jobs", "results"), range(workers))
    names = [f"{stem}_{index}" if workers > 1 else stem for stem, index in stems]
    fifos = [{"name": name, "capacity": capacity} for name in names]
    project.write("point.json", json.dumps({"fifos": fifos}))
    options = [f"--cores={cores}", "--mapping=point.json", "farm.c", "--", f"-DWORKERS={workers}"]
    (network,) = answer(project, "simulate", *PROFILED, *options)["networks"]
    (checked,) = answer(project, "check", *options)["networks"]
    (memory,) = checked["placement"]["memories"]
    return network["seconds"], memory["used"], network["energy"]["used_joules"]


def test_the_front_is_that_of_simulating_every_point(farm):
    found = explore(farm, *PROFILED, *AXES, "farm.c")
    space = itertools.product((1, 2, 3), (1, 3), (8, 32, 128))
    oracle = {point: simulated(farm, *point) for point in space}
    assert {key(point): figures(point) for point in found["points"]} == oracle
    front = {key(point) for point in found["points"] if point["on_front"]}
    assert 2 < len(front) < len(oracle) / 2
    for point, own in oracle.items():
        rivals = [oracle[other] for other in front - {point}]
        assert any(covers(rival, own) for rival in rivals) == (point not in front)
        beaten = any(covers(other, own, 1) and other != own for other in oracle.values())
        assert not (beaten and point in front)
    # 128 bytes are no faster than a burst's 32.
    assert key(choice_of(found)) == (3, 3, 32)
    assert choice_of(found)["seconds"] == pytest.approx(0.016, rel=0.03)
    assert not any("measured_seconds" in point for point in found["points"])


def test_a_deadline_takes_the_least_energy_that_meets_it(farm):
    options = [*PROFILED, *varied("cores=1..3", "WORKERS=1..3"), "--vary=fifo:*=32", "farm.c"]
    farm.write("cheap.json", json.dumps({
        "domains": [{"name": "host", "core_watts": 1}], "memories": [{"name": "RAM"}]
    }))  # fmt: skip
    options += ["--platform", "cheap.json"]
    # Power goes with the cores, so each balanced point takes the same energy, and memory decides.
    assert key(choice_of(explore(farm, *options, "--deadline=60"))) == (1, 1, 32)
    found = explore(farm, *options, "--deadline=30")
    assert key(choice_of(found)) == (2, 2, 32)
    assert re.fullmatch(r"misses the deadline: it takes 48\.\d ms", reasons(found)[1, 1, 32])
    assert not explore(farm, *options, "--deadline=10", status=1)["points"]


def test_a_deadline_must_be_met_nearly_always(farm):
    farm.write("times.json", profile([[100, 1], [1900, 1]]))
    options = [*PROFILED, "--vary=cores=1", "--runs=200", "farm.c"]
    assert reasons(explore(farm, *options, "--deadline=52", status=1))[1,].startswith("may miss")
    assert explore(farm, *options, "--deadline=70")["points"]


def test_times_within_their_intervals_are_equal(farm):
    farm.write("times.json", profile([[100, 1], [1900, 1]]))
    options = [*PROFILED, "--cores=2", "--vary=fifo:*=32,256", "farm.c"]
    assert key(choice_of(explore(farm, *options, "--runs=2"))) == (32,)
    assert key(choice_of(explore(farm, *options, "--runs=2000"))) == (256,)


def test_a_large_space_is_searched_under_the_budget(farm):
    options = [*PROFILED, "--cores=4", "--budget=80", "farm.c"]
    options += varied("WORKERS=1..4", "fifo:jobs=8..400+8", "fifo:results=8..400+8")
    found = explore(farm, *options)
    assert (found["space"], len({key(point) for point in found["points"]})) == (10000, 80)
    assert choice_of(found)["seconds"] == pytest.approx(0.012, rel=0.03)
    sample = [point["bytes"] for point in found["points"][:20] if point["seconds"] < 0.0125]
    assert choice_of(found)["bytes"] < min(sample)
    assert explore(farm, *options) == found != explore(farm, *options, "--seed=1")
    assert "tried 80 of 10000 points" in farm.weft("explore", *options).stdout


def test_the_usual_space(farm):
    found = explore(farm, *PROFILED, "--cores=3", "farm.c")
    sizes = ("given", "1x", "4x", "16x", "64x", "256x")
    space = itertools.product((1, 2, 3), sizes, ("given", "auto"))
    assert [key(point) for point in found["points"]] == list(space)
    assert key(choice_of(found))[:2] == (2, "4x")
    assert {fifo["capacity"] for fifo in found["mapping"]["fifos"]} == {32}


def test_automatic_mappings_trade_clusters_for_time(farm):
    options = [*PROFILED, "--platform=pair.json", "--vary=fifo:*=64", "farm.c", "--", "-DWORKERS=4"]
    found = explore(farm, "--vary=mapping=auto", *options)
    one, two = found["points"]
    assert (key(one), key(two)) == (("auto:1", 64), ("auto:2", 64))
    assert (one["seconds"], two["seconds"]) == pytest.approx((0.024, 0.012), rel=0.02)
    assert one["joules"] == pytest.approx(two["joules"], rel=0.02)
    seats = {each["name"]: (each["domain"], each["core"]) for each in found["mapping"]["processes"]}
    assert len({seats[f"worker_{index}"] for index in range(4)}) == 4

    farm.write("wish.json", '{"processes": [{"name": "dealer", "domain": "b", "core": 1}]}')
    found = explore(farm, "--mapping=wish.json", "--vary=mapping=auto:1", *options)
    assert {each["domain"] for each in found["mapping"]["processes"]} == {"b"}
    assert found["mapping"]["processes"][0] == {"name": "dealer", "domain": "b", "core": 1}


@pytest.mark.parametrize("platform", ["host", "pair.json"])
def test_the_choice_goes_through_check_simulate_and_cc(farm, platform):
    (farm / "farm.c").rename(farm / "it's.c")
    common = [*PROFILED, "--cores=3", f"--platform={platform}", "it's.c"]
    options = [*common, *varied("-DWORKERS=1,3", "fifo:jobs=1x,4x", "mapping=auto"), "-o", "my map"]
    choice = choice_of(explore(farm, *options))
    assert key(choice)[:2] == (3, "4x")
    mapped = ["--mapping=my map", "--", "-DWORKERS=3"]
    assert answer(farm, "simulate", *common, *mapped)["seconds"] == choice["seconds"]
    checked = answer(farm, "check", *common[2:], *mapped)
    assert checked["verdict"] == "proved" and checked["fits"]
    capacities = {each["name"]: each["capacity"] for each in checked["networks"][0]["channels"]}
    assert (capacities["jobs_2"], capacities["results_2"]) == (32, 16)
    (line,) = re.findall(r"^  weft (cc .*)", farm.weft("explore", *options).stdout, re.MULTILINE)
    assert {"-DWORKERS=3", "my map"} < set(shlex.split(line))
    farm.weft(*shlex.split(line))
    result = farm.run(farm / "a.out", env={"WEFT_STATS": "1"})
    assert result.stdout == SUM and "ran 1, fell back 0" in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        ["tests/bench/predictions/pipeline.c"],
        ["tests/bench/predictions/agents.c", "--to=agents"],
        ["tests/bench/predictions/agents.c", "--to=mcapi"],
        ["samples/networks/sorter/sorter.xml"],
    ],
    ids=["pipeline", "agents", "agents on MCAPI", "DOL"],
)
def test_every_kind_of_network(project, options):
    options = [ROOT / options[0], *options[1:]]
    found = explore(project, *options, "--cores=2", "--runs=2", "-o", "map.json")
    choice = choice_of(found)
    assert choice["is_estimate"] and choice["is_proved"]
    again = [f"--cores={choice['settings']['cores']}", "--runs=2", "--mapping=map.json"]
    assert answer(project, "simulate", *options, *again)["seconds"] == choice["seconds"]
    project.weft(*found["command"][1:])
    result = project.run(project / "a.out", "1", "640", "48", env={"WEFT_STATS": "1"})
    assert re.search(r"ran [1-9]\d*, fell back 0", result.stderr)


@pytest.mark.thorough
def test_hmax_on_sthorm(project):
    options = ["--platform=sthorm", "--mapping", HMAX / "sthorm.json", HMAX / "network.c"]
    found = explore(project, *options, *varied("CONFIGURATION=A,B", "MAPPING=1,2", "PRESSURE=0,2"))
    assert list(reasons(found)) == [("A", 2, 0), ("A", 2, 2)]
    for reason in reasons(found).values():
        assert re.search(r"larger than FIFO 'fragments_\d+', which holds 112", reason)
    times = {key(point): point["seconds"] for point in found["points"]}
    assert times["B", 2, 0] > 1.05 * times["B", 2, 2]
    assert choice_of(found)["settings"]["PRESSURE"] == 2
    assert str(HMAX / "sthorm.json") in found["command"]


# ---- Rejections ----


def test_what_does_not_compile_or_fit_is_rejected(farm):
    options = ["--platform=pair.json", *varied("WORKERS=0,2", "fifo:jobs_1=4,8,65536"), "farm.c"]
    found = explore(farm, *options)
    assert [key(point) for point in found["points"]] == [(2, 8)]
    assert re.match(r"does not compile: farm.c:11: .*a farm needs a worker", reasons(found)[0, 8])
    assert "larger than FIFO 'jobs_1', which holds 4" in reasons(found)[2, 4]
    assert re.match(r"does not fit pair: FIFO 'jobs_1' takes \d+ bytes", reasons(found)[2, 65536])
    text = farm.weft("explore", *options).stdout
    assert "WORKERS=0 fifo:jobs_1=4, and 2 more\n    does not compile" in text
    assert "~ an estimate: nothing was measured on pair" in text


def test_a_name_that_only_some_points_have(farm):
    farm.write("third.json", '{"processes": [{"name": "worker_2", "core": 0}]}')
    for axis, missing in ("fifo:jobs_2=8", "FIFO 'jobs_2'"), ("mapping=third.json", "'worker_2'"):
        found = explore(farm, *varied("WORKERS=2,3", axis), "farm.c")
        (reason,) = reasons(found).values()
        assert missing in reason and key(choice_of(found))[0] == 3


def test_deadlocks_are_those_of_weft_check(project):
    project.write("crossed.c", CROSSED)
    found = explore(project, *varied("COUNT=2,3", "CAPACITY=15..24"), "crossed.c")
    assert set(reasons(found)) == {(2, 15)} | {(3, size) for size in range(15, 24)}
    assert "writer waits to write to the full 'first'" in reasons(found)[3, 23]
    found = explore(
        project, "--vary=fifo:first=given,1x", "crossed.c", "--", "-DCOUNT=3", "-DCAPACITY=8"
    )
    assert list(reasons(found)) == [("given",)]
    assert found["mapping"]["fifos"] == [{"name": "first", "capacity": 24}]


def test_a_deadlock_beyond_the_simulated_run_is_found(project):
    project.write("crossed.c", LAGGING)
    options = ["--items=2", "crossed.c", "--", "-DCOUNT=0", "-DCAPACITY=64"]
    assert answer(project, "simulate", *options)["seconds"]
    verdict = answer(project, "check", *options[1:], status=1)["verdict"]
    found = explore(project, "--vary=cores=1", *options, status=1)
    assert verdict == "deadlock" and reasons(found)[1,].startswith("deadlocks")


def test_what_is_not_proved_is_marked(project):
    project.write("crossed.c", CROSSED)
    options = ["--vary=CAPACITY=64,64*count", "crossed.c", "--", "-DCOUNT=3"]
    found = explore(project, *options)
    assert [point["is_proved"] for point in found["points"]] == [True, False]
    text = project.weft("explore", "--vary=CAPACITY=64*count", *options[1:]).stdout
    assert "CAPACITY=64*count  (not proved free of deadlock)" in text


# ---- Errors ----


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary WORKERS", "this takes WHAT=VALUES"),
        ("--vary WORKERS=1,,2", "a value is missing"),
        ("--vary WORKERS=4..1", "a range goes upwards"),
        ("--vary WORKERS=1..", "'1..' is not a range such as"),
        ("--vary WORKERS=1..4+0", "never reaches its end"),
        ("--vary WORKERS=0..4*2", "never reaches its end"),
        ("--vary WORKERS=1..999999999", "more than 4096 values"),
        ("--vary WORKERS=1..99999999999999999999", "is not a range"),
        ("--vary WORKRES=1,2", "no source mentions that macro; did you mean 'WORKERS'?"),
        ("--vary core=1,2", "did you mean 'cores'?"),
        ("--vary BURST=1,2", "farm.c:10:1: error: --vary BURST: this overrides the flag"),
        ("--vary a-b=1", "is not cores, mapping, fifo:NAME or a macro's name"),
        ("--vary WORKERS=1 --vary=-DWORKERS=2", "varied twice"),
        ("--vary WORKERS=1 -- -D WORKERS=2", "the flags after -- set it too"),
        ("--vary WORKERS=-1,0", "error: static assertion failed"),
        ("--vary cores=0..2", "0 is not from 1 to 1024"),
        ("--vary cores=many", "'many' is not a number of cores"),
        ("--vary cores=1,2 --platform sthorm", "sthorm states its own"),
        ("--vary fifo=8", "name the FIFO"),
        ("--vary fifo:job=8", "there is no FIFO 'job'; did you mean 'jobs'?"),
        ("--vary fifo:jobs=4k", "'4k' is not a number of bytes"),
        ("--vary fifo:jobs=1x..8", "is not a range"),
        ("--vary mapping=absent.json", "cannot read absent.json"),
        ("--vary mapping=auto:3 --platform pair.json", "of which pair has 2"),
        ("-o /dev/stdout", "--format json has the mapping"),
        ("--arguments 1", "--arguments needs --measure"),
        ("--measure --platform sthorm", "which sthorm is not"),
        ("--measure --to mpi", "does not start ranks"),
        ("--measure --vary cores=1024", "needs more than this machine's"),
        ("--vary cores=1 -o farm.c/map.json", "farm.c/map.json"),
    ],
)
def test_bad_options(farm, options, message):
    assert message in farm.weft("explore", "farm.c", *options.split(), status=2).stderr


@pytest.mark.parametrize("name", ["farm.c", "own.h", "times.json", "pair.json", "a.json", "b.json"])
def test_no_input_is_overwritten(farm, name):
    farm.write("farm.c", '#include "own.h"\n' + FARM)
    farm.write("own.h", "/* mine */\n")
    for mapping in "a.json", "b.json":
        farm.write(mapping, "{}")
    before = farm.files()
    options = [*PROFILED, "--platform=pair.json", "--mapping=a.json", "--vary=mapping=b.json"]
    result = farm.weft("explore", *options, "farm.c", "-o", f"./{name}", status=2)
    assert "refusing to overwrite" in result.stderr and farm.files() == before


def test_a_project_of_a_build_folder(farm):
    entry = {"directory": str(farm.folder), "file": "farm.c", "command": "cc -c farm.c"}
    farm.write("build/compile_commands.json", json.dumps([entry]))
    options = [*PROFILED, "-p", "build", "--cores=3", *varied("WORKERS=1,3", "fifo:*=32")]
    assert key(choice_of(explore(farm, *options))) == (3, 32)
    result = farm.weft("explore", *options, "-o", "build/compile_commands.json", status=2)
    assert "refusing to overwrite" in result.stderr


def test_progress_shows_only_on_a_terminal(farm):
    arguments = ["explore", "--vary=WORKERS=0..2", "farm.c"]
    assert not farm.weft(*arguments).stderr
    ours, theirs = pty.openpty()
    options = {"cwd": farm.folder, "env": farm.environment, "stderr": theirs}
    assert b"\r" not in subprocess.check_output([farm.tool, *arguments], **options)
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    bars = re.findall(rb"\rweft: exploring (\d)/3 \[(#*) *\]", shown)
    assert sorted((int(done), len(bar)) for done, bar in bars) == [(n, 10 * n) for n in range(4)]
    assert shown.endswith(b" \r") and b"\033" not in shown


# ---- --measure ----

SLEEPY = FARM.replace("job *= job;", "job *= job;\n    if (!job)\n      usleep(NAP);")
WITNESS = """
#include <sched.h>
#include <unistd.h>
static void witness(char **words) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  FILE *log = fopen("log", "a");
  fprintf(log, "%d %s|%s|%c\\n", CPU_COUNT(&cores), words[1], words[2], getchar());
  fclose(log);
}
"""


def test_measuring_overrules_the_simulation(farm):
    farm.write("farm.c", "#include <unistd.h>\n" + SLEEPY)
    options = [*PROFILED, "--vary=NAP=100000,0", "farm.c"]
    assert key(choice_of(explore(farm, *options))) == (100000,)
    before = farm.files()
    found = explore(farm, "--measure", *options)
    assert key(choice_of(found)) == (0,) and "-DNAP=0" in found["command"]
    assert found["measured"] == "network" and found["points"][0]["measured_seconds"] >= 0.1
    assert farm.files() == before


@needs_two_cores
def test_measured_points_take_turns_on_their_own_cores(farm):
    farm.write("farm.c", FARM.replace("enum {", WITNESS + "enum {"))
    options = ["--measure", "--to=mcapi", "--vary=cores=1,2", "--arguments", "'a b' $HOME"]
    flags = ["--", "-D_GNU_SOURCE", "-DON_START=witness(words)"]
    text = farm.weft("explore", *PROFILED, *options, "farm.c", *flags, input="x").stdout
    assert "by the measured time of the program" in text and SUM not in text
    assert (farm / "log").read_text() == "2 a b|$HOME|x\n1 a b|$HOME|x\n" * 7


def test_measured_points_must_succeed(farm):
    farm.write("farm.c", "#include <unistd.h>\nvoid absent(void);\n" + FARM)
    options = ["--measure", "--time-limit=1", "farm.c"]
    found = explore(farm, *options, "--vary=ON_START=exit(3),abort(),pause(),absent(),0")
    why = reasons(found)
    assert why["exit(3)",] == "fails with exit status 3"
    assert why["abort()",].startswith("fails with signal 6")
    assert why["pause()",] == "runs past the --time-limit of 1 s"
    assert re.match(r"does not build: .*absent", why["absent()",])
    assert key(choice_of(found)) == (0,) and choice_of(found)["on_front"]
    assert "command" not in explore(farm, *options, "--vary=ON_START=exit(3)", "-o", "m", status=1)
    assert not (farm / "m").exists()


def test_an_interrupt_leaves_nothing_behind(farm):
    farm.write("farm.c", "#include <signal.h>\n#include <unistd.h>\n" + FARM)
    flag = "-DON_START=kill(getppid(), SIGTERM), pause()"
    farm.weft(
        "explore", "--measure", "--vary=cores=1", "farm.c", "--", flag, status=-signal.SIGTERM
    )

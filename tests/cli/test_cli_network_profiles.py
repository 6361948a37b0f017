"""What an instrumented network records, and what `weft simulate` makes of that."""

import json

import pytest
from support.simulation import CHAIN, FARM, defines, named, program, simulate
from support.targets import ROOT

USE = "--use-profile=weft-profile.json"


@pytest.fixture
def profiled(project):
    """Builds and runs a program, which must do what its plain build does. Gives its network."""

    def run(source, *arguments, options=(), text_in="", **macros):
        project.write("app.c", source)
        outputs = []
        for extra in [], ["--instrument"]:
            project.weft(
                "cc", "--require-regions", *options, *extra, "-O1", *defines(macros), "app.c"
            )
            result = project.run("./a.out", *arguments, input=text_in, env={"WEFT_STATS": "1"})
            assert "fell back 0" in result.stderr
            outputs.append((result.stdout, result.stderr))
        assert outputs[0] == outputs[1]
        profile = json.loads((project / "weft-profile.json").read_text())
        (network,) = profile["networks"]
        return network | {"host": profile.get("host")}

    return run


def steps_of(network, name):
    return {(step["from"], step["to"]): step for step in named(network["processes"])[name]["steps"]}


def test_counts_and_traffic_are_exact(profiled):
    network = profiled(FARM, ITEMS=30001, DEPTH=4)
    counts = {key: step["count"] for key, step in steps_of(network, "stage_0").items()}
    read, write = "read jobs 8", "write results 8"
    assert counts == {
        ("start", read): 1,
        (read, write): 10001,
        (write, read): 10001,
        (read, "end"): 1,
    }
    assert named(network["channels"])["results_2"] == {
        "name": "results_2", "writer": 3, "reader": 4,
        "bytes": 80000, "writes": 10000, "capacity": 32,
    }  # fmt: skip
    assert all(network["host"][cost] > 0 for cost in ("hand_off", "switch", "thread_switch"))


SPINNER = """
#include <time.h>
#include <unistd.h>
static void spin(long length) {
  struct timespec start, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 < length);
}
#pragma weft process
static void busy(weft_channel *in, weft_channel *out) {
  for (long item; weft_read(in, &item, sizeof item);) {
    spin(item % 2 ? 500 : 2500);
    weft_write(out, &item, sizeof item);
  }
}
#pragma weft process
static void drowsy(weft_channel *in, weft_channel *out) {
  for (long item; weft_read(in, &item, sizeof item);) {
    usleep(1000);
    weft_write(out, &item, sizeof item);
  }
}
#pragma weft process
static void finale(weft_channel *in) {
  for (long item, count = 0; count < ITEMS; count++)
    weft_read(in, &item, sizeof item);
  spin(20000);
}
"""


def test_compute_is_apart_from_waiting_sleeping_and_losing_the_core(profiled):
    """Six threads that spin on their own clocks crowd each other off the cores."""
    block = """weft_channel *link[9];
    for (int i = 0; i < 9; i++) link[i] = weft_open("link", 8);
    source(link, 1);
    for (int i = 0; i < 6; i++) busy(link[i], link[i + 1]);
    drowsy(link[6], link[7]);
    stage(link[7], link[8]);
    finale(link[8]);"""
    network = profiled(program(block, SPINNER), ITEMS=40)
    work = ("read link 8", "write link 8")
    busy, drowsy, idle = (steps_of(network, name)[work] for name in ("busy_3", "drowsy", "stage"))
    assert busy["microseconds"] == pytest.approx(1500, rel=0.2)
    short = sum(count for time, count in busy["histogram"] if time < 1500)
    assert short == pytest.approx(sum(count for _, count in busy["histogram"]) / 2, rel=0.3)
    assert drowsy["microseconds"] < 500 and drowsy["blocked"] > 400
    assert idle["microseconds"] < 100
    assert steps_of(network, "finale")[work[0], "end"]["microseconds"] > 19000


def test_a_profile_does_not_grow_with_the_run(profiled, project):
    processes = """
#pragma weft process
static void ragged(weft_channel *out) {
  static char bytes[4096];
  for (long item = 0; item < ITEMS; item++)
    weft_write(out, bytes, 8 + 8 * (item * item % 509));
}"""
    block = 'weft_channel *a = weft_open("a", 4096); ragged(a); sink(&a, 1, &sum);'
    network = profiled(program(block, processes), ITEMS=20000)
    steps = steps_of(network, "ragged")
    assert sum(step["count"] for step in steps.values()) == 20001
    assert len(steps) < 400 and ("write a *", "write a *") in steps
    assert all(len(step.get("histogram", [])) <= 16 for step in steps.values())


def test_a_profile_outlasts_comments_and_macros_but_no_edit(profiled, project):
    profiled(CHAIN)
    saved = "\ufeff/* new */\n" + CHAIN.replace("  ", "\t").replace("\n", " // more\r\n")
    project.write("app.c", saved)
    network = simulate(project, USE, "--cores=1", ITEMS=999, WIDTH=7)
    assert (network["basis"], network["is_estimate"], network["stderr"]) == ("profile", False, "")

    project.write("app.c", CHAIN.replace("*sum += item", "*sum -= item"))
    network = simulate(project, USE)
    assert network["basis"] == "source" and network["is_estimate"]
    assert network["seconds"] == simulate(project)["seconds"]
    assert "warning: the profile weft-profile.json does not fit this source" in network["stderr"]


def test_other_constants_scale_the_measured_times(profiled, project):
    processes = """
#pragma weft process
static void grind(weft_channel *in, long *sum) {
  for (long item; weft_read(in, &item, sizeof item);)
    for (int round = 0; round < WIDTH; round++)
      *sum = (*sum ^ *sum >> 7) % 1000003 + round;
}"""
    block = 'weft_channel *a = weft_open("a", 800); source(&a, 1); grind(a, &sum);'
    network = profiled(program(block, processes), WIDTH=100_000, ITEMS=20)
    measured = steps_of(network, "grind")["read a 8", "read a 8"]["microseconds"]
    predicted = simulate(project, USE, WIDTH=30_000_000, ITEMS=50)["seconds"]
    assert predicted == pytest.approx(300 * 50 * measured / 1e6, rel=0.05)


SIEVE = """
#pragma weft process
static void numbers(weft_channel *out) {
  for (long item; scanf("%ld", &item) == 1;)
    weft_write(out, &item, sizeof item);
}
#pragma weft process
static void sieve(weft_channel *in, weft_channel *out) {
  for (long item; weft_read(in, &item, sizeof item);)
    if (item % 4 == 0)
      weft_write(out, &item, sizeof item);
}"""


def test_choices_on_data_follow_the_counts(profiled, project):
    block = """weft_channel *all = weft_open("all", 64), *kept = weft_open("kept", 64);
               numbers(all); sieve(all, kept); sink(&kept, 1, &sum);"""
    profiled(program(block, SIEVE), text_in=" ".join(map(str, range(400))))
    for options, items in ([], 400), (["--items=4000"], 4000):
        fifos = named(simulate(project, USE, *options)["fifos"])
        assert fifos["all"]["bytes"] == 8 * items
        assert fifos["kept"]["bytes"] == pytest.approx(2 * items, rel=0.02)


def test_a_shape_that_only_a_run_knows_is_replayed(profiled, project):
    source = FARM.replace("i < WIDTH", "i < argc").replace(", WIDTH", ", argc")
    profiled(source, "x", "y", "z", WIDTH=8)
    message = project.weft("simulate", "app.c", status=2).stderr
    assert "cannot be simulated: this depends on the value of 'argc'" in message
    network = simulate(project, USE, WIDTH=8)
    assert [fifo["bytes"] for fifo in network["fifos"]] == [400] * 8
    assert len(network["processes"]) == 6 and "replays the profiled run" in network["caveats"][0]


def test_a_program_that_exits_in_a_process_leaves_a_profile(profiled):
    quitter = """
#pragma weft process
static void quitter(weft_channel *in) {
  for (long item; weft_read(in, &item, sizeof item);)
    if (item == 150)
      exit(0);
}"""
    network = profiled(
        program('weft_channel *a = weft_open("a", 8); source(&a, 1); quitter(a);', quitter)
    )
    steps = steps_of(network, "quitter")
    assert steps["read a 8", "read a 8"]["count"] == 150 and steps["read a 8", "end"]["count"] == 1
    assert network["channels"][0]["bytes"] >= 151 * 8


def test_a_pipeline(profiled, project):
    source = """#include <stdio.h>
int main(void) {
  long item, sum = 0;
#pragma weft pipeline
  while (scanf("%ld", &item) == 1) {
#pragma weft stage replicate(2) name(square)
    item *= item;
#pragma weft stage
    sum += item;
  }
  printf("%ld\\n", sum);
}"""
    recorded = profiled(source, text_in="1 2 3 4 5 6 7 8 9")
    network = simulate(project, USE, "--cores=1")
    assert list(named(network["processes"])) == list(named(recorded["processes"]))
    passed = named(network["fifos"])["header_to_square_1"]["bytes"]
    assert passed == named(recorded["channels"])["header_to_square_1"]["bytes"] == 5
    assert not network["is_estimate"]


@pytest.mark.parametrize("size", [(320, 200), (97, 131)])
def test_agents_move_the_bytes_that_the_model_does(project, size):
    source, options = ROOT / "tests/bench/predictions/agents.c", ["--to=agents", "--cores=8"]
    project.weft("cc", *options, "--instrument", "-O1", source)
    project.run("./a.out", "2", *map(str, size))
    (recorded,) = json.loads((project / "weft-profile.json").read_text())["networks"]
    network = simulate(project, USE, *options, "--run-on=1", source=source)
    assert recorded["runs"] == 2 and not network["is_estimate"] and len(network["fifos"]) > 4
    for field in "name", "bytes", "capacity":
        assert [one[field] for one in network["fifos"]] == [
            one[field] for one in recorded["channels"]
        ]
    taller = simulate(
        project, USE, *options, f"--height={size[1] * 50}", "--run-on=1", source=source
    )
    assert taller["seconds"] > 3 * network["seconds"]


def test_a_dol_application(project):
    source = ROOT / "samples/networks/sorter/sorter.xml"
    project.weft("cc", "--instrument", source, "-o", "sorter")
    project.run("./sorter")
    (recorded,) = json.loads((project / "weft-profile.json").read_text())["networks"]
    network = simulate(project, USE, "--cores=1", source=source)
    assert list(named(network["processes"])) == list(named(recorded["processes"]))
    traffic = [one["bytes"] for one in recorded["channels"]]
    # Whether the last writes are dropped depends on timing.
    assert [one["bytes"] for one in network["fifos"]] == pytest.approx(traffic, abs=2)
    assert not network["is_estimate"]


def test_other_targets_say_that_they_record_nothing(project):
    project.write("app.c", CHAIN)
    result = project.weft("diff", "--instrument", "--to=mcapi", "app.c")
    assert "this network is not instrumented" in result.stderr


def test_rare_long_steps_count_once(profiled, project):
    rare = """
#pragma weft process
static void flusher(weft_channel *in) {
  for (long item; weft_read(in, &item, sizeof item);)
    if (item % 5000 == 4000)
      spin(10000);
}"""
    block = 'weft_channel *a = weft_open("a", 4096); source(&a, 1); flusher(a);'
    network = profiled(program(block, SPINNER + rare), ITEMS=50_000)
    step = steps_of(network, "flusher")["read a 8", "read a 8"]
    assert step["count"] * step["microseconds"] == pytest.approx(100_000, rel=0.3)
    assert sum(count for time, count in step["histogram"] if time > 5000) == 10


def test_a_macro_that_picks_another_function_is_an_edit(profiled, project):
    source = CHAIN.replace("*sum += item", "*sum += PICK(item)").replace(
        "#ifndef ITEMS",
        "long one(long x) { return x; }\nlong other(long x) { return -x; }\n#ifndef ITEMS",
    )
    profiled(source, PICK="one")
    assert simulate(project, USE, PICK="one")["basis"] == "profile"
    assert simulate(project, USE, PICK="other")["basis"] == "source"


def test_runs_of_different_shapes_are_not_replayed(profiled, project):
    source = CHAIN.replace("int main(int argc, char **argv) {", "static void go(int count) {")
    source = (
        source.replace("<= WIDTH", "<= count")
        .replace("< WIDTH", "< count")
        .replace("+ WIDTH", "+ count")
    )
    assert profiled(source + "int main(void) { go(1); go(3); }")["has_mixed_shapes"]
    assert "cannot be simulated" in project.weft("simulate", USE, "app.c", status=2).stderr


def test_a_channel_without_a_name(profiled, project):
    profiled(CHAIN.replace('"link"', '""'), WIDTH=0)
    assert simulate(project, USE, WIDTH=0)["basis"] == "profile"

"""weft simulate on typed profiles, against closed forms and an independent recurrence."""

import json
import math
import random

import pytest
from support.simulation import CHAIN, FARM, named, program, simulate, typed_profile
from support.targets import ROOT

HMAX = ROOT / "samples/networks/hmax"


@pytest.fixture
def timed(project):
    def run(source, times, *options, costs=None, **keywords):
        project.write("app.c", source)
        project.write("times.json", typed_profile(times, **costs or {}))
        return simulate(project, "--use-profile=times.json", *options, **keywords)

    return run


def chain_times(times):
    stages = {f"stage_{index}": time for index, time in enumerate(times[1:-1])}
    return {"source": times[0], **stages, "sink": times[-1]}


def microseconds(network):
    return pytest.approx(network["seconds"] * 1e6, rel=1e-9)


# ---- Closed forms ----


@pytest.mark.parametrize("times", [[1, 2, 7, 3, 4], [9, 1, 1, 1, 1], [2, 2, 2, 2, 11], [5] * 5])
@pytest.mark.parametrize("depth", [1, 16])
def test_a_chain_has_the_period_of_its_slowest_stage(timed, times, depth):
    network = timed(CHAIN, chain_times(times), "--cores=5", DEPTH=depth)
    assert microseconds(network) == sum(times) + 199 * max(times)
    assert network["interval"] == pytest.approx([network["seconds"]] * 2)
    slowest = list(chain_times(times))[times.index(max(times))]
    assert len(set(times)) == 1 or network["bottleneck"]["name"] == slowest
    loads = [core["load"] for core in network["cores"]]
    assert loads == pytest.approx([200e-6 * time / network["seconds"] for time in times])


def test_one_core_does_all_the_work(timed):
    network = timed(CHAIN, chain_times([1, 2, 7, 3, 4]), "--cores=1")
    assert microseconds(network) == 200 * 17
    assert network["bottleneck"]["kind"] == "cores"


@pytest.mark.parametrize(("workers", "deal", "work", "gather"), [
    (4, 1, 40, 2), (8, 1, 40, 2), (5, 10, 20, 1), (5, 1, 20, 10), (1, 3, 5, 4),
])  # fmt: skip
def test_a_farm_has_the_period_of_its_workers_or_its_ends(timed, workers, deal, work, gather):
    times = {"source": deal, "stage": work, "sink": gather}
    short, long = (
        timed(FARM, times, "--cores=16", WIDTH=workers, ITEMS=items) for items in (200, 400)
    )
    period = (long["seconds"] - short["seconds"]) / 200 * 1e6
    assert period == pytest.approx(max(deal, work / workers, gather))


def test_two_cores_share_a_farm(timed):
    network = timed(FARM, {"source": 0, "stage": 1000, "sink": 0}, "--cores=2", DEPTH=8)
    assert network["seconds"] == pytest.approx(200 * 1000e-6 / 2, rel=0.03)


def test_a_mapping_to_one_core_of_a_board_is_kept(timed, project):
    project.write("board.json", json.dumps({"domains": [{"name": "d", "cores": 4, "speed": 0.5}],
                                            "memories": [{"name": "m"}]}))  # fmt: skip
    cores = {"source": 0, "stage_0": 1, "stage_1": 1, "stage_2": 2, "sink": 3}
    mapping = [{"name": name, "core": core} for name, core in cores.items()]
    project.write("map.json", json.dumps({"processes": mapping}))
    options = ["--platform=./board.json", "--mapping=map.json"]
    short, long = (
        timed(CHAIN, chain_times([1, 4, 5, 6, 1]), *options, ITEMS=n) for n in (200, 400)
    )
    assert long["seconds"] - short["seconds"] == pytest.approx(200 * 2 * (4 + 5) * 1e-6, rel=0.01)
    assert long["bottleneck"]["name"] == "cpu1" and long["is_estimate"]


def test_a_long_run_is_extrapolated(timed):
    network = timed(CHAIN, chain_times([1, 2, 7, 3, 4]), "--cores=5", ITEMS=50_000_000)
    assert network["seconds"] == pytest.approx(50_000_000 * 7e-6, rel=0.01)
    assert named(network["fifos"])["link_0"]["bytes"] == pytest.approx(8 * 50_000_000, rel=0.01)


def test_calls_and_switches_cost_what_the_profile_says(timed):
    times = chain_times([0] * 5)
    costs = {"quick_call": 3, "hand_off": 3}
    assert microseconds(timed(CHAIN, times, "--cores=1", costs=costs)) == 3 * 8 * 200
    assert microseconds(timed(CHAIN, times, "--cores=1", costs={"start": 7})) == 5 * 7
    tight, roomy = (
        timed(CHAIN, times, "--cores=1", costs={"switch": 1}, DEPTH=depth) for depth in (1, 200)
    )
    assert microseconds(roomy) == 5 and tight["seconds"] > 200 * 4e-6


# ---- Chance ----


def blocking_chain(draw, stages, items, depth):
    """When a chain ends. written[s][i] is when stage s has put item i into its FIFO."""
    taken = [[0.0] * items for _ in range(stages)]
    written = [[0.0] * items for _ in range(stages)]
    for item in range(items):
        for stage in range(stages):
            free = written[stage][item - 1] if item else 0
            taken[stage][item] = max(free, written[stage - 1][item] if stage else 0)
            has_to_wait = stage + 1 < stages and item >= depth
            room = taken[stage + 1][item - depth] if has_to_wait else 0
            written[stage][item] = max(taken[stage][item] + draw(), room)
    return written[-1][-1]


@pytest.mark.parametrize("depth", [1, 8])
def test_random_times_agree_with_a_recurrence(timed, depth):
    dice = random.Random(depth)
    runs = [blocking_chain(lambda: dice.choice([1, 1, 1, 21]), 5, 200, depth) for _ in range(300)]
    network = timed(CHAIN, chain_times([[[1, 3], [21, 1]]] * 5), "--cores=5", DEPTH=depth)
    low, high = network["interval"]
    assert network["seconds"] * 1e6 == pytest.approx(sum(runs) / len(runs), rel=0.02)
    assert low < network["seconds"] < high < low * 1.05
    assert depth > 1 or network["bottleneck"]["kind"] == "fifo"


@pytest.mark.parametrize("slow_items", [7, 10, 13])
def test_the_chance_of_a_deadline_is_binomial(timed, slow_items):
    times = chain_times([0, [[100, 1], [200, 1]], 0, 0, 0])
    deadline = (20 * 100 + slow_items * 100 + 50) / 1000
    network = timed(CHAIN, times, "--cores=5", f"--deadline={deadline}", "--runs=4000", ITEMS=20)
    exact = sum(math.comb(20, count) for count in range(slow_items + 1)) / 2**20
    low, high = network["deadline"]["interval"]
    assert network["deadline"]["probability"] == pytest.approx(exact, abs=0.025)
    assert low < network["deadline"]["probability"] < high < low + 0.04


def test_the_seed_decides(timed):
    times = chain_times([[[1, 3], [21, 1]]] * 5)
    first, again, other = (timed(CHAIN, times, f"--seed={seed}") for seed in (1, 1, 2))
    assert first == again and first["seconds"] != other["seconds"]


# ---- FIFOs, memories, links and energy ----


def test_fifos_fill_up_before_the_slow_stage(timed):
    network = timed(CHAIN, chain_times([1, 1, 50, 1, 1]), "--cores=5", DEPTH=4)
    fifos = named(network["fifos"])
    assert fifos["link_1"]["peak_fill"] == 32 and fifos["link_1"]["mean_fill"] > 31
    assert fifos["link_1"]["writer_waits"] > 0.9 and fifos["link_2"]["reader_waits"] > 0.9
    assert fifos["link_2"]["mean_fill"] == 0 and fifos["link_2"]["bytes"] == 1600


@pytest.fixture
def on_board(timed, project):
    def run(link=None, memory=None, **macros):
        domains = [{"name": name, "cores": 2, "watts": 2, "link": link} for name in "abcd"]
        board = {"watts": 1, "domains": domains, "memories": [{"name": "m"} | (memory or {})]}
        places = {"source": ("a", 0), "stage": ("a", 1), "sink": ("b", 0)}
        mapping = [{"name": n, "domain": d, "core": core} for n, (d, core) in places.items()]
        project.write("board.json", json.dumps(board))
        project.write("map.json", json.dumps({"processes": mapping}))
        options = ["--platform=./board.json", "--mapping=map.json"]
        return timed(CHAIN, {"source": 1, "stage": 1, "sink": 1}, *options, WIDTH=1, **macros)

    return run


def test_a_link_has_a_bandwidth_and_a_round_trip(on_board):
    narrow = on_board(link={"bandwidth": 0.5}, DEPTH=16)
    assert narrow["seconds"] == pytest.approx(200 * 16e-6, rel=0.01)
    assert (narrow["bottleneck"]["kind"], narrow["bottleneck"]["name"]) == ("link", "a")
    far = on_board(link={"latency": 100}, DEPTH=2)
    assert far["seconds"] == pytest.approx(200 / 2 * 200e-6, rel=0.01)
    assert (far["bottleneck"]["kind"], far["bottleneck"]["name"]) == ("fifo", "link_1")


def test_a_memory_is_shared(on_board):
    network = on_board(memory={"bandwidth": 1}, DEPTH=16)
    assert network["seconds"] == pytest.approx(200 * 4 * 8e-6, rel=0.01)
    assert network["bottleneck"]["kind"] == "memory"


def test_energy_is_of_the_chip_and_of_the_clusters_in_use(on_board):
    network = on_board()
    expected = {"chip_joules": 9 * network["seconds"], "used_joules": 5 * network["seconds"]}
    assert network["energy"] == pytest.approx(expected)


# ---- What a network does ----

TWO_WAYS = """
#pragma weft process
static void ahead(weft_channel *first, weft_channel *second) {
  long items[4] = {0};
  weft_write(first, items, sizeof items);
  weft_write(second, items, sizeof items);
}
#pragma weft process
static void behind(weft_channel *first, weft_channel *second) {
  long items[4];
  weft_read(second, items, sizeof items);
  weft_read(first, items, sizeof items);
}
"""


@pytest.mark.parametrize(("depth", "status"), [(3, 1), (4, 0), (0, 0)])
def test_a_deadlock_is_a_finding(project, depth, status):
    block = """weft_channel *a = weft_open("a", DEPTH * 8), *b = weft_open("b", 8);
               ahead(a, b); behind(a, b);"""
    project.write("app.c", program(block, TWO_WAYS))
    network = simulate(project, status=status, DEPTH=depth)
    assert (network["seconds"] is None) == bool(status)
    assert not status or "ahead waits to write to the full 'a'" in network["deadlock"]


def test_processes_without_effects_can_deadlock_too(project):
    echo = """
#pragma weft process
static void echo(weft_channel *in, weft_channel *out) {
  long item;
  weft_read(in, &item, sizeof item);
  weft_write(out, &item, sizeof item);
}"""
    block = 'weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8); echo(a, b); echo(b, a);'
    project.write("app.c", program(block, echo))
    assert "waits to read from the empty" in simulate(project, status=1)["deadlock"]


def test_a_block_can_overfill_a_channel(project):
    block = """weft_channel *a = weft_open("a", 4);
               weft_write(a, &sum, sizeof sum); sink(&a, 1, &sum);"""
    project.write("app.c", program(block))
    assert "block waits to write to the full 'a'" in simulate(project, status=1)["deadlock"]


def test_a_deadlock_holds_up_those_that_wait_for_it(project):
    tap = """
#pragma weft process
static void tap(weft_channel *in, weft_channel *out, weft_channel *copy) {
  for (long item; weft_read(in, &item, sizeof item); weft_write(copy, &item, sizeof item))
    weft_write(out, &item, sizeof item);
}"""
    block = """weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8), *c = weft_open("c", 8);
               tap(a, b, c); stage(b, a); sink(&c, 1, &sum);"""
    project.write("app.c", program(block, tap))
    assert "tap waits to read" in simulate(project, status=1)["deadlock"]


WORKERS = """
#pragma weft process
static void endless(weft_channel *out) {
  for (long item = 0;; item++)
    weft_write(out, &item, sizeof item);
}
#pragma weft process
static void grind(weft_channel *in, int rounds, long *sum) {
  for (long item, count = 0; count < 100 && weft_read(in, &item, sizeof item); count++)
    for (int round = 0; round < rounds * item; round++)
      *sum = *sum * 31 + round;
}
#pragma weft process
static void lines(weft_channel *out) {
  for (char line[80]; fgets(line, sizeof line, stdin);)
    weft_write(out, line, 8);
}
"""


def test_without_a_profile_the_work_follows_the_source(project):
    block = 'weft_channel *a = weft_open("a", 8); endless(a); grind(a, WIDTH, &sum);'
    project.write("app.c", program(block, WORKERS))
    light, heavy = (simulate(project, WIDTH=rounds) for rounds in (100_000, 300_000))
    assert heavy["seconds"] == pytest.approx(3 * light["seconds"], rel=0.01)
    assert light["is_estimate"] and light["basis"] == "source"
    assert light["bottleneck"]["name"] == "grind"


def test_a_long_run_ends_with_its_shortest_loop_and_starts_once(timed, project):
    few = """
#pragma weft process
static void few(weft_channel *in, long *sum) {
  for (long item, count = 0; count < 1000000; count++)
    *sum += weft_read(in, &item, sizeof item);
}"""
    block = 'weft_channel *a = weft_open("a", 8); source(&a, 1); few(a, &sum);'
    timed(program(block, few), {"source": 2, "few": 0})
    profile = json.loads((project / "times.json").read_text())
    profile["networks"][0]["processes"][0]["steps"].insert(
        0, {"from": "start", "microseconds": 5e5}
    )
    project.write("times.json", json.dumps(profile))
    network = simulate(project, "--use-profile=times.json", "--cores=2", ITEMS=10**9)
    assert network["seconds"] == pytest.approx(0.5 + 2, rel=0.01)


def test_a_pipeline_in_a_file_that_is_not_a_whole_program(project):
    project.write("app.c", """long twice(long x) { return 2 * x; }
long total(int count) {
  long sum = 0, value;
#pragma weft pipeline
  for (int item = 0; item < count; item++) {
    value = twice(item);
#pragma weft stage
    sum += value;
  }
  return sum;
}""")  # fmt: skip
    assert simulate(project, "--items=40")["fifos"][0]["bytes"] == 41


def test_the_faster_domain_gets_the_work(timed, project):
    domains = [{"name": "slow", "cores": 4, "speed": 0.01}, {"name": "fast", "cores": 5}]
    project.write("board.json", json.dumps({"domains": domains, "memories": [{"name": "m"}]}))
    network = timed(CHAIN, chain_times([1, 2, 7, 3, 4]), "--platform=./board.json")
    assert {each["domain"] for each in network["placement"]["processes"]} == {"fast"}


def test_items_bound_a_loop_over_input(project):
    block = 'weft_channel *a = weft_open("a", 8); lines(a); sink(&a, 1, &sum);'
    project.write("app.c", program(block, WORKERS))
    for options, items in ([], 1000), (["--items=7"], 7), (["--items=90000000"], 90_000_000):
        network = simulate(project, *options)
        assert network["fifos"][0]["bytes"] == pytest.approx(8 * items, rel=0.001)
        assert f"follows {items} items" in network["notes"][0]


def test_a_pipeline_has_the_period_of_its_costs(project):
    project.write("app.c", """
int main(void) {
  long sum = 0, value;
#pragma weft pipeline
  for (int item = 0; item < 500; item++) {
#pragma weft stage cost(2000)
    value = item * 3;
#pragma weft stage cost(9000) replicate(COPIES)
    value = value * value;
#pragma weft stage cost(1000)
    sum += value;
  }
  return sum == 0;
}""")  # fmt: skip
    for copies, cores, period in (1, 8, 9), (3, 8, 3), (9, 16, 2), (3, 2, 6):
        network = simulate(project, f"--cores={cores}", COPIES=copies)
        assert network["seconds"] == pytest.approx(500 * period / 1000, rel=0.03)


@pytest.mark.thorough
def test_hmax_on_sthorm_needs_a_little_pressure(project):
    options = ["--platform=sthorm", "--mapping", HMAX / "sthorm.json"]
    none, two, ten = (
        simulate(project, *options, source=HMAX / "network.c", PRESSURE=pressure)
        for pressure in (0, 2, 10)
    )
    assert none["seconds"] > 1.1 * two["seconds"]
    assert 0.95 * two["seconds"] < ten["seconds"] <= two["seconds"]
    assert two["is_estimate"] and "nothing was measured on sthorm" in two["caveats"]
    assert two["energy"]["used_joules"] == pytest.approx(0.75 * two["energy"]["chip_joules"])


# ---- Text and errors ----


def test_the_text_labels_estimates(project):
    project.write("app.c", CHAIN)
    text = project.weft("simulate", "--platform=mppa256", "--deadline=5", "app.c").stdout
    assert "(an estimate)" in text and "estimate: nothing was measured on mppa256" in text
    for part in "95% confidence", "bottleneck:", "for the clusters in use", "a deadline of 5.00 ms":
        assert part in text


@pytest.mark.parametrize(("options", "message"), [
    (["--deadline=soon"], "--deadline takes a number of milliseconds"),
    (["--deadline=0"], "--deadline takes a number of milliseconds"),
    (["--runs=1"], "--runs takes a number from 2"),
    (["--platform=sthorm", "--run-on=2"], "sthorm states its own"),
    (["--use-profile=none.json"], "cannot read none.json"),
])  # fmt: skip
def test_bad_options(project, options, message):
    project.write("app.c", CHAIN)
    assert message in project.weft("simulate", *options, "app.c", status=2).stderr


@pytest.mark.parametrize(("old", "new", "message"), [
    ('"to": "write"', '"to": "wrote"', '"to" must be "start", "end", or a call'),
    ('"microseconds": 2', '"microsecond": 2', "did you mean 'microseconds'?"),
    ('"microseconds": 2', '"microseconds": "2"', "without quotes"),
    ('"microseconds": 2', '"microseconds": -2', "must be a number from 0"),
    ('"microseconds": 2', '"histogram": [2, 3]', "a list of [microseconds, count]"),
    ('"wake_up"', '"wakeup"', "did you mean 'wake_up'?"),
])  # fmt: skip
def test_bad_profiles(project, old, new, message):
    project.write("app.c", CHAIN)
    project.write("times.json", typed_profile({"source": 2}).replace(old, new))
    result = project.weft("simulate", "--use-profile=times.json", "app.c", status=2)
    assert "times.json: " in result.stderr and message in result.stderr

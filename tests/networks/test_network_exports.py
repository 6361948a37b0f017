"""`weft graph` on process networks, in each format."""

import json
import re
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from bip_model import Package, Run
from random_networks import file_source, random_network
from spin_model import spin_verdict
from support.targets import ROOT

ECHO = ROOT / "samples/networks/echo/echo.c"
FARM = ROOT / "samples/networks/farm/farm.c"
SORTER = ROOT / "samples/networks/sorter/sorter.xml"
PROCESSES = """#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>
#pragma weft process
static void init(weft_channel *out) { for (;;) weft_write(out, "abc", 3); }
#pragma weft process
static void end(weft_channel *in) { for (char c; weft_read(in, &c, 1);) putchar(c); }
#pragma weft process
static void once(weft_channel *in) { char c; weft_read(in, &c, 1); putchar(c); }
#pragma weft process
static void twice(weft_channel *in) {
  for (char c; weft_read(in, &c, 1) && weft_read(in, &c, 1);) putchar(c);
}
#pragma weft process
static void swap(weft_channel *in, weft_channel *out) {
  char bytes[5] = {0};
  weft_write(out, bytes, 5);
  weft_read(in, bytes, 5);
  putchar(bytes[0]);
}
#pragma weft process
static void obey(weft_channel *orders, weft_channel *in, weft_channel *out) {
  char count = 0, byte = 0;
  weft_read(orders, &count, 1);
  for (int i = 0; i < count; i++) weft_write(out, &byte, 1);
  for (int i = 0; i < 5; i++) weft_read(in, &byte, 1);
}
"""
PAIR = 'weft_channel *a = weft_open("a", {0}), *b = weft_open("b", {0});'
SWAP = PAIR + "swap(a, b); swap(b, a);"
THIRD = 'weft_channel *c = weft_open("c", 1);'
ORDERS = PAIR.format(2) + THIRD + 'weft_write(c, "\\{0}", 1); obey(c, a, b); swap(b, a);'
ODD_NAME = '*/ \\N "é" &lt; <b>'
ODD = 'weft_channel *a = weft_open("*/ \\\\N \\"é\\" &lt; <b>", 2); init(a); once(a);'
SHAPELESS = "for (int i = 0; i < count; i++) {" + THIRD + "init(c); once(c); }"


@pytest.fixture
def graph(build, tmp_path):
    """Of a file, or of the blocks of networks."""

    def run(style, *blocks, source=tmp_path / "app.c", status=0, more=""):
        networks = "".join(f"#pragma weft network\n{{ {each} }}\n" for each in blocks)
        if blocks:
            source.write_text(f"{PROCESSES}{more}void run(int count) {{\n{networks}}}\n")
        command = [build / "bin/weft", "graph", "--format", style, source]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        run.messages = result.stderr
        return result.stderr if status else result.stdout

    return run


def test_text_and_json_give_processes_and_capacities(graph):
    assert re.search(r"tap -> mix +back: 32 bytes", graph("text", source=ECHO))
    (network,) = json.loads(graph("json", source=ECHO))["networks"]
    assert [each["name"] for each in network["processes"]] == ["clicks", "mix", "tap", "print"]
    channels = [(each["from"], each["to"], each["capacity"]) for each in network["channels"]]
    assert channels == [(0, 1, 64), (1, 2, 64), (2, 1, 32), (2, 3, 64)]


def test_names_stay_text(graph):
    texts = [each.text for each in ElementTree.fromstring(graph("svg", ODD)).findall(".//{*}text")]
    assert f"{ODD_NAME}: 2 bytes" in texts
    assert graph("dot", ODD).count("->") == 1
    assert len(compounds_of(graph("bip", ODD))[0].components) == 3


def test_an_unknown_shape_is_located(graph):
    for style in ("text", "json", "dot"):
        assert re.search(r"app\.c:\d+: this depends on", graph(style, SHAPELESS))
    for style in ("bip", "promela"):
        assert re.search(r"app\.c:\d+:\d+: error: cannot export", graph(style, SHAPELESS, status=2))


def test_there_must_be_a_network_to_export(graph, tmp_path):
    (tmp_path / "app.c").write_text("int number;\n")
    assert "no process network" in graph("bip", status=2)


def test_bisimilar_states_are_merged(graph):
    atom = graph("bip", THIRD + "init(c); twice(c);").partition("_twice()")[2]
    assert len(re.findall(r"/\* S\d+ reads", atom)) == 1


def test_a_dol_application_is_exported(graph, tmp_path):
    model = tmp_path / "model.pml"
    model.write_text(graph("promela", source=SORTER))
    assert spin_verdict(model) == "proved"


@pytest.mark.parametrize(
    ("block", "verdict"),
    [
        pytest.param(ODD, "proved", id="an endless source is stopped"),
        pytest.param(SWAP.format(5), "proved", id="just enough"),
        pytest.param(SWAP.format(4), "deadlock", id="a byte less"),
        pytest.param(SWAP.format(0), "proved", id="growth"),
        pytest.param(SWAP.format(4) + THIRD + "init(c); end(c);", "deadlock", id="others run on"),
        pytest.param(ORDERS.format(2), "proved", id="a count that fits"),
        pytest.param(ORDERS.format(3), "deadlock", id="a count that does not"),
    ],
)
def test_spin_finds_exactly_the_deadlocks(graph, tmp_path, block, verdict):
    model = tmp_path / "model.pml"
    model.write_text(graph("promela", SWAP.format(1), block))
    assert spin_verdict(model, 2) == verdict


# ---- BIP ----


def compounds_of(text):
    return list(Package(text).compounds.values())


def is_deadlock(run):
    places = {each.place for each in run.components.values() if each.values.get("has_effects")}
    return run.is_stuck and places != {"Ended"} and "Exited" not in places


def bip_verdict(compound):
    runs = (Run(compound, seed, limit=5000) for seed in range(4))
    return "deadlock" if any(map(is_deadlock, runs)) else "proved"


@pytest.fixture
def verdicts(build, tmp_path):
    def run(source=tmp_path / "app.c"):
        command = [build / "bin/weft", "check", "--format", "json", source]
        report = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
        return [network["verdict"] for network in report["networks"]]

    return run


def test_bip_agrees_with_the_check(graph, verdicts):
    blocks = [ODD, *map(SWAP.format, (5, 4, 0)), ORDERS.format(2), ORDERS.format(3)]
    found = list(map(bip_verdict, compounds_of(graph("bip", *blocks))))
    assert found == verdicts() == ["proved", "proved", "deadlock", "proved", "proved", "deadlock"]


@pytest.mark.thorough
def test_bip_agrees_with_the_check_on_random_networks(graph, verdicts, tmp_path):
    header = "random_processes.h"
    (tmp_path / header).write_text((ROOT / "tests/networks" / header).read_text())
    (tmp_path / "app.c").write_text(file_source([random_network(seed) for seed in range(44, 60)]))
    found = list(map(bip_verdict, compounds_of(graph("bip"))))
    known = {pair for pair in zip(verdicts(), found, strict=True) if pair[0] != "unknown"}
    assert known == {("proved", "proved"), ("deadlock", "deadlock")}


def test_bip_runs_a_dol_application(graph):
    (compound,) = compounds_of(graph("bip", source=SORTER))
    run = Run(compound)
    assert run.is_stuck and not is_deadlock(run)


def test_a_bip_worker_counts_the_steps_that_it_is_sent(graph):
    (compound,) = compounds_of(graph("bip", source=FARM))
    run = Run(compound)
    assert run.is_stuck and not is_deadlock(run)
    settings = struct.pack("8i", 5, 100, 1, 3000, 12, 10, 7, 500)
    assert bytes(run.received["p2_worker_0", "read_c0_settings_0"]) == settings
    assert run.received["c2_result_0", "write"] == [256] * 64 * (5 + 1 + 12 + 7)
    talking = {place for place in run.components["p2_worker_0"].atom.places if "_" not in place}
    assert len(talking) == len({"settings", "input", "result", "return", "Ended"})


def process(body, name="odd"):
    head = f"static void {name}(weft_channel *in, weft_channel *out)"
    return f"#pragma weft process\n{head} {{ {body} }}\n"


NESTED = """char c = 0;
  for (int i = 0; i < 4; i++) {
    for (int j = 0; j < 2 * i; j++) weft_write(out, &c, 1);
    for (int j = 0; j < 2 * i; j++) weft_read(in, &c, 1);
  }
  putchar(c);"""


@pytest.mark.parametrize(("capacity", "verdict"), [(6, "proved"), (5, "deadlock")])
def test_bip_counters_follow_nested_loops(graph, verdicts, capacity, verdict):
    block = PAIR.format(capacity) + "odd(a, b); odd(b, a);"
    (compound,) = compounds_of(graph("bip", block, more=process(NESTED)))
    assert [bip_verdict(compound)] == verdicts() == [verdict]
    assert len(Run(compound).received["c0_a", "write"]) == 2 + 4 + capacity


def test_bip_cuts_a_large_fifo_of_values_with_a_warning(graph):
    (compound,) = compounds_of(graph("bip", ORDERS.format(2).replace('"c", 1', '"c", 5000')))
    assert re.search(r"app\.c:\d+:\d+: warning: 'c' holds only 1024 bytes", graph.messages)
    assert Run(compound).received["p0_obey", "read_c2_c"] == [2]


def test_an_exit_ends_a_bip_run(graph):
    more = process("char c = 0; weft_write(out, &c, 1); weft_read(in, &c, 1); exit(0);")
    (compound,) = compounds_of(graph("bip", PAIR.format(5) + "odd(a, b); swap(b, a);", more=more))
    run = Run(compound)
    assert run.components["p0_odd"].place == "Exited" and not is_deadlock(run)


# ---- Refusals ----

CROSSED = PAIR.format(1) + "odd(a, b); swap(b, a);"
REFUSALS = {
    "it needs a process and a channel": ("", "odd(0, 0);"),
    "only a run can tell what it reads": (
        "char c = 0; weft_read(in, &c, 1); weft_write(out, &c, (size_t)1 << 40);",
        CROSSED,
    ),
    "has over 1024 bytes": (
        "char c[2000] = {0}; weft_read(in, c, sizeof c); if (c[0]) weft_write(out, c, 9);",
        PAIR.format(1) + "odd(a, b); give(b, a);",
    ),
    "its automaton is too large": (
        "char c = 0; unsigned short x = 1; do { weft_write(out, &c, 1); weft_read(in, &c, 1);"
        "x = x >> 1 ^ (x & 1) * 0xB400; if (!x) weft_read(in, &c, 1); } while (x != 1);"
        "putchar(c);",
        PAIR.format(1) + "odd(a, b); odd(b, a);",
    ),
}
GIVE = process(
    "char c[2000] = {0}; weft_write(out, c, sizeof c); weft_write(out, c, 9); weft_read(in, c, 9);",
    "give",
)


@pytest.mark.parametrize("style", ["bip", "promela"])
@pytest.mark.parametrize("reason", REFUSALS)
def test_a_refusal_is_located(graph, style, reason):
    body, block = REFUSALS[reason]
    messages = graph(style, block, more=process(body) + GIVE, status=2)
    assert re.search(rf"app\.c:\d+:\d+: error: cannot export '\w+': .*{reason}", messages), messages


def test_only_spin_limits_the_number_of_processes(graph):
    block = SHAPELESS.replace("count", "127")
    assert "Spin has room for only 253" in graph("promela", block, status=2)
    assert len(compounds_of(graph("bip", block))[0].components) == 3 * 127

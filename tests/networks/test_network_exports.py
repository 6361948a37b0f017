"""`weft graph` on process networks, in each format."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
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

    def run(style, *blocks, source=tmp_path / "app.c", status=0):
        networks = "".join(f"#pragma weft network\n{{ {each} }}\n" for each in blocks)
        if blocks:
            source.write_text(f"{PROCESSES}void run(int count) {{\n{networks}}}\n")
        command = [build / "bin/weft", "graph", "--format", style, source]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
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
    assert re.fullmatch(r"[\w\s(){}.,;=<>*+-]*", re.sub(r"/\*.*?\*/", "", graph("bip", ODD)), re.A)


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


def test_bip_declares_what_it_uses_and_connects_every_port(graph):
    text = re.sub(r"/\*.*?\*/", "", graph("bip", source=FARM))
    ports = {}
    for name, body in re.findall(r"(?s)atom type (\w+)\(.*?\)(.*?)\n  end", text):
        ports[name] = set(re.findall(r"(\w+)\(\)", body))
        places = re.findall(r"\w+", re.search(r"(?s)place (.*?)initial", body)[1])
        moves = re.findall(r"on (\w+) from (\w+) to (\w+)", body)
        assert {move[0] for move in moves} == ports[name]
        assert sorted({place for move in moves for place in move[1:]}) == sorted(places)
    components = re.findall(r"component (\w+) (\w+)\(", text)
    offered = {(name, port): kind for kind, name in components for port in ports[kind]}
    connected = set(re.findall(r"(\w+)\.(\w+)", text))
    assert len(components) == 6 + 9
    assert {port for port, kind in offered.items() if kind != "Fifo"} <= connected <= set(offered)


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

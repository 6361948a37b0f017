"""FIFOs: their memory, and that the model which `weft check` proves is what runs."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import pytest
from support.sampling import either
from support.targets import NATIVE_SETS, TARGETS, variant_mask

SOURCE = Path(__file__).with_name("branches.c")
WIDTH = 700


@pytest.fixture
def source():
    return SOURCE


@pytest.fixture(params=either([16], [6, 16, 64]), ids="{} cores".format)
def weft(request, build, source):
    def call(command, *options, status=0):
        plan = ["--to", "agents", "--cores", request.param, "--width", WIDTH]
        words = [build / "bin/weft", command, *plan, *options, source]
        result = subprocess.run(list(map(str, words)), capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    return call


def compile_agents(weft, folder, *options):
    flags = [variant_mask(NATIVE_SETS[-1], depths=[16]), "-Wl,--wrap=weft_open"]
    weft("cc", *options, *flags, "-o", folder / "program")
    return folder / "program"


def run(program, width, height, **variables):
    result = TARGETS["native"].run(program, width, height, **variables)
    assert result.returncode == 0, result.stderr
    return tuple(map(int, result.stdout.split()))


def checked(weft, *options, status=0):
    [network] = json.loads(weft("check", "--format", "json", *options, status=status))["networks"]
    return network


def mapping(folder, capacities):
    fifos = [{"name": name, "capacity": size} for name, size in capacities.items()]
    (folder / "mapping.json").write_text(json.dumps({"fifos": fifos}))
    return "--mapping", folder / "mapping.json"


def test_memory_is_that_of_the_model_at_any_height(weft, tmp_path):
    program = compile_agents(weft, tmp_path)
    modelled = sum(each["capacity"] for each in checked(weft)["channels"])
    for height in (1500, 6001):
        digest, opened = run(program, WIDTH, height)
        assert opened == modelled > 0
        assert run(program, WIDTH, height, WEFT_OFF=1) == (digest, 0)


@pytest.mark.parametrize("source", [SOURCE.with_name("reaches.c")], ids=["reaches"])
def test_the_model_knows_how_far_each_step_reaches(weft, tmp_path):
    modelled = sum(each["capacity"] for each in checked(weft)["channels"])
    assert run(compile_agents(weft, tmp_path), WIDTH, 3000)[1] == modelled
    assert "only a run" not in weft("check")


def test_any_size_runs(weft, tmp_path):
    program = compile_agents(weft, tmp_path)
    sizes = [(1, 1), (1, 400), (3, 33), (9000, 70), (64, 257)]
    for size, threads in itertools.product(sizes, [1, 2, 5]):
        digest, opened = run(program, *size, WEFT_THREADS=threads)
        assert opened and digest == run(program, *size, WEFT_OFF=1)[0], size


def test_the_smallest_capacities_run_and_a_byte_less_deadlocks(weft, tmp_path):
    smallest = {each["name"]: each["smallest"] for each in checked(weft)["channels"]}
    program = compile_agents(weft, tmp_path, *mapping(tmp_path, smallest))
    assert run(program, WIDTH, 1500)[0] == run(program, WIDTH, 1500, WEFT_OFF=1)[0]

    deepest = max(smallest, key=smallest.get)
    too_few = mapping(tmp_path, smallest | {deepest: smallest[deepest] - 1})
    assert checked(weft, *too_few, status=1)["verdict"] == "deadlock"
    result = TARGETS["native"].run(compile_agents(weft, tmp_path, *too_few), WIDTH, 1500)
    assert result.returncode == 1
    assert "deadlock" in result.stderr and deepest in result.stderr


# ---- ΣC ----


def definitions_of(text):
    """By name: whether each port is an input, and the definition's body."""
    found = {}
    for name, body in re.findall(
        r"^(?:agent|subgraph) (\w+)\(.*?\) \{\n(.*?)^\}", text, re.M | re.S
    ):
        ports = re.findall(r"\b(in|out)<pixel> (\w+)", body)
        found[name] = {port: way == "in" for way, port in ports}, body
    return found


def ends_of(own_ports, body, definitions):
    """Each port that a subgraph must connect, and whether data leaves it."""
    ends = dict(own_ports)
    for instance, kind, first in re.findall(r"agent (\w+) = new (\w+)\((\w+)", body):
        for port, is_input in definitions[kind][0].items():
            is_array = f"{port}[parts];" in definitions[kind][1]
            for name in [f"{port}[{k}]" for k in range(int(first))] if is_array else [port]:
                ends[f"{instance}.{name}"] = not is_input
    return ends


def test_sigmac_connects_every_port_once_and_gives_it_a_rate(weft):
    definitions = definitions_of(weft("graph", "--format", "sigmac"))
    for ports, body in definitions.values():
        if "map {" in body:
            pairs = re.findall(r"connect\((\S+), (\S+)\);", body)
            ends = ends_of(ports, body, definitions)
            assert sorted(end for pair in pairs for end in pair) == sorted(ends)
            assert all(ends[source] and not ends[target] for source, target in pairs)
        else:
            rates = re.findall(r"(\w+)((?:\[[^]]*\])+)", re.search(r"spec\{(.*)\};", body)[1])
            exchanged = re.findall(
                r"(\w+)(?:\[\])? \w+((?:\[[^]]*\])+)", re.search(r"exchange\((.*)\)", body)[1]
            )
            assert rates == exchanged and [port for port, _ in rates] == list(ports)

    [network] = json.loads(weft("graph", "--format", "json"))["networks"]
    instances = re.findall(r"agent (\w+) = new", definitions[network["name"]][1])
    assert set(instances) == {each["kind"] for each in network["processes"]}


def test_a_line_with_several_readers_is_replicated(build):
    command = [build / "bin/weft", "graph", "--to", "agents", "--cores", "256", SOURCE]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    readers = re.findall(r"replicate_\d+ -> (\w+)", text)
    assert len(set(readers)) >= 2

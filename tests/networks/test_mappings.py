"""Platforms and mappings: what they place, what does not fit, and their errors."""

import json
import re
import subprocess

import pytest

SOURCE = """#include <weft/network.h>
static char table[300000];
int total;
#pragma weft process
static void give(weft_channel *out, const char *bytes) { weft_write(out, bytes, 16); }
#pragma weft process
static void take(weft_channel *in) {
  char bytes[512];
  total = weft_read(in, bytes, 16);
}
int main(void) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 64);
    give(link, table);
    take(link);
  }
}
"""
APART = [{"name": "give", "domain": "cluster0"}, {"name": "take", "domain": "cluster1", "core": 5}]
ARCHITECTURE = """<architecture name="a">
  <iterator variable="i" range="2">
    <processor name="p" type="RISC"><append function="i"/></processor>
  </iterator>
  <memory name="near" type="RAM"><configuration name="size" value="1000000"/></memory>
  <memory name="far" type="DXM"/>
  <writepath name="out"><processor name="p_1"/><chbuf name="far"/></writepath>
</architecture>"""
BINDINGS = """<mapping name="m">
  <binding name="b"><process name="give"/><processor name="p_1"/></binding>
  <binding name="c"><sw_channel name="link"/><writepath name="out"/><readpath name="in"/></binding>
</mapping>"""
GENERATE = ("diff", "--generated", "--to", "mcapi")


@pytest.fixture
def weft(build, tmp_path):
    (tmp_path / "app.c").write_text(SOURCE)

    def run(*words, mapping, platform="sthorm"):
        (tmp_path / "map").write_text(mapping if isinstance(mapping, str) else json.dumps(mapping))
        command = [build / "bin/weft", *words, "--platform", platform, "--mapping", "map", "app.c"]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    return run


def link(**fields):
    return {"processes": APART, "fifos": [{"name": "link", **fields}]}


@pytest.mark.parametrize(
    ("memory", "attributes"),
    [
        ("L3", ["REMOTE", "REMOTE"]),
        ("L2", ["SHARED", "SHARED"]),
        ("cluster1.L1", ["SHARED", "LOCAL"]),
        ("cluster0.L1", ["LOCAL", "SHARED"]),
    ],
)
def test_memory_attributes(weft, memory, attributes):
    code = weft(*GENERATE, mapping=link(memory=memory)).stdout
    assert re.findall(r"MCAPI_ENDP_ATTR_(\w+)_MEMORY", code) == attributes
    assert '{"take", "take", 1, 0, 5, 2048}' in code and ", 16, 64, 4, false}" in code


def test_partition_keeps_neighbours_near(weft):
    report = json.loads(weft("check", "--format", "json", mapping={"version": 1}).stdout)
    give, take = report["networks"][0]["placement"]["processes"]
    assert report["fits"] and give["domain"] == take["domain"] and give["core"] != take["core"]


def test_cpu_takes_the_mapping(weft):
    mapping = {"processes": [{"name": "take", "core": 1, "stack_size": 65536}]}
    mapping["fifos"] = [{"name": "link", "capacity": 48}]
    code = weft("diff", "--generated", mapping=mapping, platform="host").stdout
    assert all(part in code for part in ("{-1, 0},", "{1, 65536},", " 48,", "&deployment"))


@pytest.mark.parametrize(
    ("mapping", "finding"),
    [
        (link(memory="cluster0.L1", capacity=300000), "FIFO 'link' takes 300000 bytes"),
        (link(capacity=8), "a write of 16 bytes is larger than FIFO 'link'"),
        ({"processes": [{"name": "take", "stack_size": 300000}]}, "the stack of 'take'"),
        ({"processes": [{"name": "take", "stack_size": 100}]}, "'take' needs about"),
        ({"objects": [{"name": "table", "memory": "cluster0.L1"}]}, "shared object 'table'"),
    ],
)
def test_findings(weft, mapping, finding):
    text, data = weft("check", mapping=mapping), weft("check", "--format", "json", mapping=mapping)
    assert text.returncode == data.returncode == 1 and finding in text.stdout
    assert finding in json.loads(data.stdout)["networks"][0]["placement"]["misfits"][0]


def test_a_large_write_is_a_warning_on_the_host(weft):
    result = weft("check", mapping={"fifos": [{"name": "link", "capacity": 8}]}, platform="host")
    assert result.returncode == 0 and "warning: a write of 16 bytes" in result.stdout


def test_dol_files(weft, tmp_path):
    (tmp_path / "board.xml").write_text(ARCHITECTURE)
    code = weft(*GENERATE, mapping=BINDINGS, platform="board.xml").stdout
    assert '{"give", "give", 1, ' in code and code.count("REMOTE_MEMORY") == 2


@pytest.mark.parametrize(
    ("mapping", "platform", "message"),
    [
        ({}, "storm", "did you mean 'sthorm'?"),
        ({"version": 2}, "host", 'only "version": 1'),
        ({"proceses": []}, "host", "did you mean 'processes'?"),
        ({"processes": [{"name": "giv"}]}, "host", "did you mean 'give'?"),
        (
            {**link(memory="cluster1.L1"), "processes": [APART[0], {**APART[1], "name": "take "}]},
            "sthorm",
            "no process 'take '; did you mean 'take'?",
        ),
        ({"processes": [{"name": "give"}] * 2}, "host", "listed twice"),
        ({"processes": [{"name": "give", "core": 1}]}, "sthorm", 'needs a "domain"'),
        ({"processes": [{**APART[0], "core": 16}]}, "sthorm", "from 0 to 15"),
        (link(memory="cluster2.L1"), "sthorm", "neither its writer nor its reader"),
        (link(capacity="8"), "sthorm", "without quotes"),
        (BINDINGS, "sthorm", "give DOL's architecture"),
    ],
)
def test_errors(weft, mapping, platform, message):
    result = weft("check", mapping=mapping, platform=platform)
    assert result.returncode == 2 and message in result.stderr

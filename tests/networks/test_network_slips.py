"""What Weft says of a newcomer's slips, and of figures that would otherwise mislead."""

import json
import re
import subprocess

import pytest
from support.targets import ROOT

ECHO = """#include "tests/networks/cases/common.h"
{process}
static void echo(weft_channel *in, weft_channel *out) {{
  for (int value; get(in, &value);)
    put(out, value);
}}
#pragma weft process
static void ask(weft_channel *in, weft_channel *out) {{
  for (int i = 0, value; i < 500; i++) {{
    put(out, i);
    get(in, &value);
  }}
  puts("done");
}}
static void run(void) {{
{network}
  {{
    weft_channel *there = weft_open("there", 4), *back = weft_open("back", 4);
    echo(there, back);
    ask(back, there);
  }}
}}
int main(void) {{ run(); }}
"""
PROCESS, NETWORK = "#pragma weft process", "#pragma weft network"
APART = """#include "tests/networks/cases/common.h"
{pragma}
void relay(weft_channel *in, weft_channel *out);
#pragma weft process
static void wrap(weft_channel *in, weft_channel *out) {{ relay(in, out); }}
int main(void) {{
#pragma weft network
  {{
    weft_channel *first = weft_open("first", 4), *second = weft_open("second", 4);
    count_to(first, 3);
    {called}(first, second);
    print_sum(second);
  }}
}}
"""


@pytest.fixture
def run(tmp_path):
    return lambda *words: subprocess.run(words, capture_output=True, text=True, cwd=tmp_path)


@pytest.fixture
def weft(build, tmp_path, run):
    def on_source(source, command, *options):
        (tmp_path / "app.c").write_text(source)
        flags = [f"-I{ROOT}"] if command == "cc" else ["--", f"-I{ROOT}"]
        return run(build / "bin/weft", command, *options, "app.c", *flags)

    return on_source


@pytest.mark.parametrize(
    ("process", "network", "line", "missing"),
    [("", NETWORK, 19, PROCESS), (PROCESS, "", 18, NETWORK)],
)
def test_a_forgotten_pragma_is_named(process, network, line, missing, weft, run):
    built = weft(ECHO.format(process=process, network=network), "cc")
    assert built.returncode == 0
    assert re.search(rf"app.c:{line}:\d+: warning: .*put '{missing}' before", built.stderr)
    ran = run("./a.out")
    assert ran.returncode == 1 and missing in ran.stderr


def test_channels_that_are_plain_on_purpose(weft):
    source = ECHO.format(process=PROCESS, network="")
    built = weft(source.replace("static void run", "#pragma weft off\nstatic void run"), "cc", "-c")
    assert (built.returncode, built.stderr) == (0, "")


@pytest.mark.parametrize(("pragma", "called"), [(PROCESS, "relay"), ("", "wrap")])
def test_code_in_another_file_is_asked_for(pragma, called, weft):
    source = APART.format(pragma=pragma, called=called)
    hint = "'relay', whose source is out of sight; name its file too, or give --build-dir"
    assert hint in weft(source, "check").stdout
    assert hint in weft(source, "cc", "--to", "mcapi", "-c").stderr


def test_a_prediction_explains_itself(weft, tmp_path):
    source = ECHO.format(process=PROCESS, network=NETWORK)
    alone = weft(source, "simulate", "--cores=1").stdout
    assert "work is switching between processes" in alone and "mapped cores" not in alone
    assert re.search(r"no spread in \d+ simulated runs; .* the model's own error", alone)
    together = [{"name": name, "domain": "host", "core": 0} for name in ("echo", "ask")]
    (tmp_path / "map.json").write_text(json.dumps({"processes": together}))
    mapped = weft(source, "simulate", "--cores=2", "--mapping=map.json").stdout
    assert re.search(r"mapped cores do not bind here: .*'ask' has a thread of its own", mapped)


def test_a_profiled_time_far_from_the_prediction(weft, run, tmp_path):
    source = ECHO.format(process=PROCESS, network=NETWORK)
    assert weft(source, "cc", "--instrument").returncode == run("./a.out").returncode == 0
    path = tmp_path / "weft-profile.json"
    profile = json.loads(path.read_text())
    options = "simulate", "--cores=1", f"--use-profile={path}"
    (network,) = json.loads(weft(source, *options, "--format=json").stdout)["networks"]
    for factor in 1, 9:
        profile["networks"][0].update(cores=1, microseconds=factor * network["seconds"] * 1e6)
        path.write_text(json.dumps(profile))
        assert ("the machine was busy" in weft(source, *options).stdout) == (factor > 1)


def test_a_faulty_network_is_not_called_rewritten(weft):
    source = ECHO.format(process=PROCESS, network=NETWORK).replace("ask(back, there);", "")
    said = weft(source, "cc", "--explain", "-c").stderr
    assert "has no writer" in said and "rewritten as" not in said


def test_only_commands_that_rewrite_warn_of_exit(weft):
    source = ECHO.format(process=PROCESS, network=NETWORK).replace('puts("done")', "exit(1)")
    said = {each: weft(source, each).stderr for each in ("diff", "check", "graph", "simulate")}
    assert [each for each in said if "exits here" in said[each]] == ["diff"]


def test_check_and_the_run_name_one_line(weft, run):
    source = ECHO.format(process=PROCESS, network=NETWORK).replace(
        "put(out, i)", "get(in, &i), put(out, i)"
    )
    assert weft(source, "cc").returncode == 0
    assert weft(source, "check").stdout.startswith("app.c:17: ")
    assert run("./a.out").stderr.startswith("weft: app.c:17: deadlock")


def test_measuring_says_where_flags_go(weft):
    source = ECHO.format(process=PROCESS, network=NETWORK)
    source = source.replace('puts("done")', "void absent(void); absent()")
    said = weft(source, "explore", "--measure", "--vary=cores=1")
    assert "put flags such as -lm after --" in said.stdout + said.stderr

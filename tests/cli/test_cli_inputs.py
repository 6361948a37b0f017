"""What every command does about the files that it reads, and about options that need a network."""

import json

import pytest

NETWORK = """\
#include <weft/network.h>
#include "size.h"

#pragma weft process
static void give(weft_channel *out) { weft_write(out, "x", 1); }

#pragma weft process
static void take(weft_channel *in) {
  char byte;
  weft_read(in, &byte, 1);
}

int main(void) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", SIZE);
    give(link);
    take(link);
  }
}
"""


@pytest.fixture
def network(project):
    project.write("net.c", NETWORK)
    project.write("size.h", "#define SIZE 8\n")
    project.write("mapping.json", "{}")
    entry = {"directory": str(project.folder), "file": "net.c", "command": "cc -c net.c"}
    project.write("compile_commands.json", json.dumps([entry]))


@pytest.mark.parametrize(
    "arguments",
    [
        "check net.c -o size.h",
        "simulate net.c --mapping mapping.json -o mapping.json",
        "graph -p . -o net.c",
        "diff -p . -o compile_commands.json",
        "explore --vary cores=1 net.c -o size.h",
    ],
)
def test_no_output_replaces_a_file_that_was_read(project, network, arguments):
    before = project.files()
    assert "refusing to overwrite the input" in project.weft(*arguments.split(), status=2).stderr
    assert project.files() == before


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("diff", "--platform sthorm"),
        ("rewrite -o out", "--mapping mapping.json"),
        ("report -o page.html", "--runs 5"),
    ],
)
def test_an_option_for_networks_warns_only_without_one(project, network, command, option):
    project.write("image.c", project.pipeline())
    words = [*command.split(), *option.split()]
    warning = f"weft: warning: {option.split()[0]} has no effect without a network\n"
    assert project.weft(*words, "image.c").stderr == warning
    assert "no effect" not in project.weft(*words, "image.c", "net.c").stderr


def test_cc_keeps_quiet_since_another_file_may_have_a_network(project):
    project.write("image.c", project.pipeline())
    assert project.weft("cc", "--platform", "sthorm", "-c", "image.c").stderr == ""

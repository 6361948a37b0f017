"""A deployment on MCAPI links shared objects into the sections of their memories."""

import json
import os
import re

import pytest
from test_dol import Application, kind, process
from test_mcapi_target import command, output

SOURCE = """#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>
static int table[100];
const int weights[3] = {2, 3, 5};
int total = 1000;
extern int apart[2];
int unused[4] = {1};
__attribute__((section(".mine"))) int pinned = 7;
#pragma weft process
static void give(weft_channel *out, const int *more, const int *local, const int *heap) {
  for (int i = 0; i < 100; i++) {
    int x = table[i] * weights[i % 3] + more[i % 2] + *local + *heap + apart[i % 2] + pinned;
    weft_write(out, &x, sizeof x);
  }
}
#pragma weft process
static void take(weft_channel *in) { for (int x; weft_read(in, &x, sizeof x);) total += x; }
int main(int argc, char **argv) {
  static int inner[2];
  int local = argc, *heap = calloc(1, sizeof *heap);
  for (int i = 0; i < 100; i++) table[i] = inner[i % 2] = i * argc;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 64);
    give(link, inner, &local, heap);
    take(link);
  }
  printf("%d\\n", total);
}
"""
OTHER = "int apart[2] = {10, 20};\nstatic int table[3];\nint *other(void) { return table; }\n"
TOTAL = 1000 + sum(i * (2, 3, 5)[i % 3] + (98 + 10, 99 + 20)[i % 2] + 1 + 7 for i in range(100))
MEMORIES = {"table": "L2", "weights": "L2", "total": "L3", "inner": "cluster0.L1", "apart": "L3"}
BOARD = """SECTIONS { .fast 0x20000000 : { INCLUDE memories/L2.ld } } INSERT AFTER .bss;"""


def rewrite(build, folder, memories, *sources):
    objects = [{"name": name, "memory": memory} for name, memory in memories.items()]
    (folder / "map.json").write_text(json.dumps({"objects": objects}))
    options = ["--to", "mcapi", "--platform", "sthorm", "--mapping", "map.json", "--explain"]
    result = command(build / "bin/weft", "rewrite", *options, "-o", "out", *sources, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stderr


def variables(program):
    """Each as its name in the source, its section and its address."""
    rows = re.findall(r"^(\w+) .* O (\S+)\s+\w+\s+(\S+)$", output("objdump", "-t", program), re.M)
    return [
        (re.sub(r"^main\.|\.\d+$", "", name), section, int(address, 16))
        for address, section, name in rows
    ]


def placed(program):
    return sorted(row[:2] for row in variables(program) if row[1].startswith(".weft."))


def printed(program):
    result = command(program, env={**os.environ, "WEFT_STATS": "1"})
    assert result.returncode == 0 and "ran 1, fell back 0" in result.stderr
    return result.stdout


@pytest.fixture
def notes(build, tmp_path):
    (tmp_path / "app.c").write_text(SOURCE)
    (tmp_path / "other.c").write_text(OTHER)
    return rewrite(build, tmp_path, {**MEMORIES, "local": "L2"}, "app.c", "other.c")


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.usefixtures("notes")
def test_objects_lie_in_their_memories(tmp_path, compiler):
    output("make", "-C", tmp_path / "out", f"CC={compiler}")
    expected = [(name, ".weft." + memory.replace(".", "_")) for name, memory in MEMORIES.items()]
    assert placed(tmp_path / "out/app") == sorted(expected)
    assert printed(tmp_path / "out/app") == f"{TOTAL}\n"


@pytest.mark.usefixtures("notes")
def test_a_boards_script_gives_the_address(tmp_path):
    (tmp_path / "board.ld").write_text(BOARD)
    output("make", "-C", tmp_path / "out", "MEMORY_SCRIPT=../board.ld", "LDFLAGS=-no-pie")
    fast = {name: at for name, section, at in variables(tmp_path / "out/app") if section == ".fast"}
    assert set(fast) == {"table", "weights"} and min(fast.values()) == 0x20000000
    assert printed(tmp_path / "out/app") == f"{TOTAL}\n"


def test_what_cannot_move_gets_a_note(notes):
    found = re.findall(r"app\.c:(\d+):\d+: (\w+): '(.*)' is counted against .* not placed", notes)
    assert {("9", "remark", "pinned"), ("21", "warning", "local")} < set(found)
    assert len(found) == 3  # and what `heap` points to


def test_a_table_of_a_dol_source(build, tmp_path):
    fire = 'for (int i = 0; i < 3; i++) printf("%d", table[i]++); DOL_detach(p);'
    source = kind("a", fire, top="static int table[3] = {4, 5, 6};")
    Application(tmp_path, build).write(process("a"), a=source)
    rewrite(build, tmp_path, {"table": "L2"}, "app.xml")
    output("make", "-C", tmp_path / "out")
    assert placed(tmp_path / "out/app") == [("table", ".weft.L2")]
    assert printed(tmp_path / "out/app") == "456"

"""--to mcapi gives what --to cpu gives, over the standard API alone."""

import json
import os
import subprocess

import pytest
from support.targets import ROOT

SAMPLES = [ROOT / f"samples/networks/{name}/{name}.c" for name in ("echo", "farm", "resample")]
PROCESSES = """#include <stdio.h>
#include <weft/network.h>
#pragma weft process
static void count(weft_channel *out) { for (unsigned i = 0;; i++) weft_write(out, &i, sizeof i); }
#pragma weft process
static void relay(weft_channel *in, weft_channel *out) {
  int x;
  while (weft_read(in, &x, sizeof x)) weft_write(out, &x, sizeof x);
}
#pragma weft process
static void show(weft_channel *in, int count) {
  for (int x; count-- && weft_read(in, &x, sizeof x);) printf("%d ", x);
}
int main(int argc, char **argv) {
  int first = 7;
#pragma weft network
  {
    BLOCK
  }
}
"""
TWO = 'weft_channel *a = weft_open("a", argc), *b = weft_open("b", 0);'


def command(*words, **options):
    words = list(map(str, words))
    return subprocess.run(words, capture_output=True, text=True, timeout=120, **options)


def output(*words, **options):
    result = command(*words, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compile_block(build, folder, block):
    (folder / "app.c").write_text(PROCESSES.replace("BLOCK", block))
    return command(build / "bin/weft", "cc", "--to", "mcapi", "app.c", "-o", "app", cwd=folder)


def smallest_mapping(build, sample, path):
    report = json.loads(output(build / "bin/weft", "check", "--format", "json", sample))
    channels = report["networks"][0]["channels"]
    fifos = [{"name": each["name"], "capacity": each["smallest"]} for each in channels]
    path.write_text(json.dumps({"fifos": fifos}))
    return path


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_samples_agree(build, tmp_path, sample):
    weft, program = build / "bin/weft", tmp_path / "program"
    smallest = ["--mapping", smallest_mapping(build, sample, tmp_path / "smallest.json")]
    outputs = set()
    for options in ([], smallest, ["--to", "mcapi"], ["--to", "mcapi", *smallest]):
        output(weft, "cc", *options, sample, "-lm", "-o", program)
        outputs.add(output(program))
    assert len(outputs) == 1 and outputs != {""}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_thread_sanitizer(build, runtime_tree, tmp_path, sample):
    output(build / "bin/weft", "cc", sample, "-lm", "-o", tmp_path / "cpu")
    output(build / "bin/weft", "rewrite", "--to", "mcapi", "-o", tmp_path, sample)
    library = runtime_tree("tsan") / "lib/libweft.a"
    output("make", "-C", tmp_path, "CFLAGS=-O1 -fsanitize=thread", f"MCAPI_LIBS={library}")
    assert output(tmp_path / sample.stem) == output(tmp_path / "cpu")


def test_dol_with_its_own_mapping(build, tmp_path):
    weft, home = build / "bin/weft", ROOT / "samples/networks/sorter"
    options = ["--platform", home / "architecture.xml", "--mapping", home / "mapping.xml"]
    output(weft, "cc", *options, home / "sorter.xml", "-o", tmp_path / "cpu")
    output(weft, "rewrite", "--to", "mcapi", *options, "-o", tmp_path, home / "sorter.xml")
    output("make", "-C", tmp_path)
    assert output(tmp_path / "sorter") == output(tmp_path / "cpu") != ""


def test_folder_needs_only_mcapi(build, tmp_path):
    folder, vendor = tmp_path / "out", tmp_path / "vendor"
    vendor.mkdir()
    for header in (build / "include").glob("mca*.h"):
        (vendor / header.name).write_text(header.read_text())
    rewrite = [build / "bin/weft", "rewrite", "--to", "mcapi", "--platform", "sthorm"]
    output(*rewrite, "-o", folder, SAMPLES[1], "--", '-DNOTE="it\'s $5 #1"')
    strict = "CFLAGS=-std=c11 -Wall -Wextra -Wno-unknown-pragmas -Werror"
    assert "it'\\''s $5 #1" in output(
        "make", "--no-silent", "-C", folder, f"MCAPI_CFLAGS=-I{vendor}", strict
    )
    output("ld", "-r", *folder.glob("*.o"), "-o", tmp_path / "all.o")
    imports = output("nm", "-u", tmp_path / "all.o")
    assert "mcapi_pktchan_send" in imports and "weft" not in imports
    result = command(folder / "farm", env={**os.environ, "WEFT_STATS": "1"})
    assert result.stdout and "weft_main_1: ran 1, fell back 0" in result.stderr


@pytest.mark.parametrize(
    ("block", "printed"),
    [
        ("count(a); relay(a, b); show(b, argc + 2);", "0 1 2 "),
        ("weft_write(b, &first, sizeof first); count(a); relay(a, b); show(b, 3);", "7 0 1 "),
        ("weft_write(a, &first, 1); relay(a, b); show(b, 3);", ""),
    ],
)
def test_endless_sources_and_first_writes(build, tmp_path, block, printed):
    assert compile_block(build, tmp_path, TWO + block).returncode == 0
    assert output(tmp_path / "app") == printed


def test_deadlock_is_reported(build, tmp_path):
    assert compile_block(build, tmp_path, TWO + "relay(a, b); relay(b, a);").returncode == 0
    result = command(tmp_path / "app")
    assert result.returncode == 1
    assert "app.c:8: 'relay_0' waits to read from 'a' (empty), which 'relay_1'" in result.stderr


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (
            'while (argc--) { weft_channel *a = weft_open("a", 4); count(a); show(a, 1); }',
            "--to mcapi needs to know",
        ),
        (TWO + "count(a); weft_read(a, &first, sizeof first);", "the block reads 'a'"),
    ],
)
def test_refusals(build, tmp_path, block, message):
    result = compile_block(build, tmp_path, block)
    assert result.returncode == 2 and "app.c:18:" in result.stderr and message in result.stderr


def test_a_users_makefile_is_kept(build, tmp_path):
    (tmp_path / "Makefile").write_text("mine:\n")
    result = command(build / "bin/weft", "rewrite", "--to", "mcapi", "-o", tmp_path, SAMPLES[0])
    assert result.returncode == 2 and (tmp_path / "Makefile").read_text() == "mine:\n"

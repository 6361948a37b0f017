"""A network ends the same way on MCAPI as on the cores, also under WEFT_OFF and weft verify."""

import json
import os

import pytest
from test_mcapi_target import command, output

SOURCE = r"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/network.h>
#pragma weft process
static void split(weft_channel *body, weft_channel *mark, int size, int step) {
  unsigned char bytes[4096];
  for (int done = 0; done < size; done += step) {
    for (int i = 0; i < step; i++) bytes[i] = (done + i) % 251;
    weft_write(body, bytes, step < size - done ? step : size - done);
  }
  weft_write(mark, "!", 1);
}
#pragma weft process
static void join(weft_channel *body, weft_channel *mark, int early) {
  unsigned char byte;
  long sum = 0, count = 0;
  while (count < early && weft_read(body, &byte, 1)) sum += byte * ++count;
  weft_read(mark, &byte, 1);
  while (weft_read(body, &byte, 1)) sum += byte * ++count;
  printf("%ld\n", sum);
}
#pragma weft process
static void feed(weft_channel *out) {
  for (int i = 0; i < 100; i++) weft_write(out, &i, sizeof i);
  puts("fed");
}
#pragma weft process
static void relay(weft_channel *in, weft_channel *out) {
  for (int x; weft_read(in, &x, sizeof x);) weft_write(out, &x, sizeof x);
}
#pragma weft process
static void mix(weft_channel *back, weft_channel *in, weft_channel *on, weft_channel *out) {
  for (int x; weft_read(back, &x, sizeof x) && weft_read(in, &x, sizeof x);) {
    weft_write(on, &x, sizeof x);
    weft_write(out, &x, sizeof x);
  }
}
#pragma weft process
static void linger(weft_channel *in, int reads) {
  int x;
  usleep(400000);
  if (reads) weft_read(in, &x, sizeof x);
}
#pragma weft process
static void say(weft_channel *out) {
  for (int i = 0; i < 200; i++) {
    printf("say %d\n", i);
    weft_write(out, &i, sizeof i);
  }
}
#pragma weft process
static void hear(weft_channel *in) {
  for (int x; weft_read(in, &x, sizeof x);) printf("hear %d\n", x);
}
static void crossed(int capacity, int size, int step, int early) {
#pragma weft network
  {
    weft_channel *body = weft_open("body", capacity), *mark = weft_open("mark", 1);
    split(body, mark, size, step);
    join(body, mark, early);
  }
}
static void growing(int size) {
#pragma weft network
  {
    weft_channel *body = weft_open("body", 0), *mark = weft_open("mark", 1);
    split(body, mark, size, 1000);
    join(body, mark, 0);
  }
}
static void circle(int reads) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *on = weft_open("on", 4);
    weft_channel *back = weft_open("back", 4), *out = weft_open("out", 4);
    feed(in);
    mix(back, in, on, out);
    relay(on, back);
    linger(out, reads);
  }
}
static void talk(int capacity) {
#pragma weft network
  {
    weft_channel *words = weft_open("words", capacity);
    say(words);
    hear(words);
  }
}
static void primed(int capacity) {
  int first[2] = {1, 2};
#pragma weft network
  {
    weft_channel *words = weft_open("words", capacity);
    weft_write(words, first, sizeof first);
    hear(words);
  }
}
#pragma weft process
static void host(weft_channel *out) {
  int last = 9;
  primed(8);
  weft_write(out, &last, sizeof last);
}
static void nested(void) {
#pragma weft network
  {
    weft_channel *words = weft_open("words", 4);
    hear(words);
    host(words);
  }
}
int main(int argc, char **argv) {
  if (argc == 6) crossed(atoi(argv[2]), atoi(argv[3]), atoi(argv[4]), atoi(argv[5]));
  else if (*argv[1] == 'g') growing(atoi(argv[2]));
  else if (*argv[1] == 'c') circle(atoi(argv[2]));
  else if (*argv[1] == 't') talk(atoi(argv[2]));
  else if (*argv[1] == 'n') nested();
  else primed(atoi(argv[2]));
}
"""
DEADLOCK = None


def weighted_sum(size):
    return f"{sum(index % 251 * (index + 1) for index in range(size))}\n"


@pytest.fixture(scope="module")
def programs(build, runtime_tree, tmp_path_factory):
    folder = tmp_path_factory.mktemp("endings")
    (folder / "app.c").write_text(SOURCE)
    mcapi = ["--to", "mcapi"]
    for name, options in {"cpu": [], "mcapi": mcapi}.items():
        output(build / "bin/weft", "cc", "-O1", *options, "app.c", "-o", name, cwd=folder)
    output(build / "bin/weft", "rewrite", *mcapi, "-o", "out", "app.c", cwd=folder)
    output("make", "-C", folder / "out", "CPPFLAGS=-DWEFT_MCAPI_NO_ATTRIBUTES", "PROGRAM=../bare")
    library = runtime_tree("tsan") / "lib/libweft.a"
    sanitized = ["CFLAGS=-O1 -fsanitize=thread", f"MCAPI_LIBS={library}", "PROGRAM=../tsan"]
    output("make", "-B", "-C", folder / "out", *sanitized)
    return folder


def run(program, *words, **variables):
    return command(program, *words, env={**os.environ, "WEFT_STATS": "1", **variables})


@pytest.mark.parametrize("off", ["", "1"])
@pytest.mark.parametrize("target", ["cpu", "mcapi", "bare", "tsan"])
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("crossed 12 12 4 0", weighted_sum(12)),
        ("crossed 11 12 4 0", DEADLOCK),
        ("crossed 7 12 12 5", weighted_sum(12)),  # the reader leaves part of a packet
        ("crossed 6 12 12 5", DEADLOCK),
        ("crossed 5000 5000 1 0", weighted_sum(5000)),  # far more packets than buffers
        ("crossed 4999 5000 1 0", DEADLOCK),
        ("crossed 9000 10000 4096 1000", weighted_sum(10000)),
        ("crossed 8999 10000 4096 1000", DEADLOCK),
        ("crossed 0 300000 4096 0", weighted_sum(300000)),
        ("growing 300000", weighted_sum(300000)),
        ("circle 0", "fed\n"),  # it holds up `feed` only until its last reader returns
        ("circle 1", DEADLOCK),
        ("primed 8", "hear 1\nhear 2\n"),
        ("nested", "hear 1\nhear 2\nhear 9\n"),
        ("primed 7", DEADLOCK),
    ],
)
def test_ending(programs, target, off, words, expected):
    result = run(programs / target, *words.split(), WEFT_OFF=off)
    assert "Sanitizer" not in result.stderr
    if expected is DEADLOCK:
        assert (result.returncode, result.stdout) == (1, "") and "deadlock" in result.stderr
    else:
        assert (result.returncode, result.stdout) == (0, expected)
        assert ("ran 0, fell back 1" if off else "ran 1, fell back 0") in result.stderr


@pytest.mark.parametrize("switch", ["1", "other,talk_1"])
def test_turns_have_a_fixed_order(programs, switch):
    turns = [range(first, first + 5) for first in range(0, 200, 5)]
    lines = [f"{verb} {i}" for turn in turns for verb in ("say", "hear") for i in turn]
    # `say` prints a number before it finds that there is no room for it.
    for first in range(5, 200, 5):
        lines.remove(f"say {first}")
        lines.insert(lines.index(f"hear {first - 5}"), f"say {first}")
    for _ in range(5):
        result = run(programs / "mcapi", "talk", 20, WEFT_OFF=switch)
        assert result.stdout.splitlines() == lines and "switched off by WEFT_OFF" in result.stderr


def test_another_regions_switch_leaves_it_on(programs):
    assert "ran 1, fell back 0" in run(programs / "mcapi", "talk", 20, WEFT_OFF="circle_1").stderr


@pytest.mark.parametrize(
    ("words", "is_shared"), [("growing 9000", False), ("talk 20", True), ("nested", True)]
)
def test_verify(build, programs, tmp_path, words, is_shared):
    verify = [build / "bin/weft", "verify", "--format", "json", "--"]
    cpu, mcapi = (
        json.loads(output(*verify, programs / target, *words.split(), cwd=tmp_path))
        for target in ("cpu", "mcapi")
    )
    assert mcapi["regions"] == cpu["regions"] != [] and mcapi["result"] == "same"
    assert any("stdout is shared" in warning for warning in mcapi["warnings"]) == is_shared

"""Weft's commands, targets and switches on a pipeline; and the samples."""

import json
import os
import shutil
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from support.targets import ROOT

CASES = Path(__file__).parent / "cases"
SAMPLES = ROOT / "samples/pipelines"
PROGRAM = """#include <stdio.h>
#ifndef COUNT
#define COUNT 100
#endif
int main(void) {
  long total = 0;
  int i;
#pragma weft pipeline
  for (i = 0; i < COUNT; i++) {
    long square;
#pragma weft stage name(square) replicate(2)
    square = (long)i * i;
    if (square % 1000 == 1)
      printf("%d\\n", i);
#pragma weft stage name(sum) replicate(3)
    square += 1;
    if (square < 0)
      break;
#pragma weft stage name(print)
    total += square;
    if (i == 90)
      printf("%ld\\n", total);
  }
  printf("%ld\\n", total);
  return 0;
}
"""


def expected(count=100):
    totals = np.cumsum([i * i + 1 for i in range(count)])
    return f"1\n{totals[90]}\n{totals[-1]}\n"


@pytest.fixture
def call(build, tmp_path):
    (tmp_path / "app.c").write_text(PROGRAM)

    def run(*words, status=0, **variables):
        command = [build / "bin/weft" if word == "weft" else word for word in words]
        environment = os.environ | variables
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", "-std=c89 -pedantic -Wall -Wextra -Wno-unknown-pragmas -Werror"),
        ("clang-19", "-O2 -D_FORTIFY_SOURCE=2 -Wall -Wno-unknown-pragmas -Werror"),
        ("gcc", "-O2 -D_FORTIFY_SOURCE=2 --to mcapi"),
        ("gcc", "--to agents"),
    ],
)
def test_compilers_and_targets(call, compiler, flags):
    call("weft", "cc", "--require-regions", *flags.split(), "app.c", "-o", "app", WEFT_CC=compiler)
    result = call("./app", WEFT_STATS="1")
    assert result.stdout == expected() and "ran 1, fell back 0" in result.stderr
    result = call("./app", WEFT_STATS="1", WEFT_OFF="1")
    assert result.stdout == expected() and "ran 0, fell back 1" in result.stderr


def test_a_fallback_keeps_its_reason_on_mcapi(call):
    call("weft", "cc", "--to", "mcapi", CASES / "refusals.c", "-o", "app")
    assert "fell back 1 (log and stdout overlap)" in call("./app", WEFT_STATS="1").stderr


def test_a_committed_rewrite_follows_its_flags_and_can_be_undone(call, build, tmp_path):
    call("weft", "rewrite", "-i", "app.c")
    call("weft", "rewrite", "--check", "app.c")
    inputs = ["app.c", "app.weft.c", f"-I{build}/include", build / "lib/libweft.a"]
    for flags, count, counts in [([], 100, "ran 1"), (["-DCOUNT=95"], 95, "fell back 1")]:
        call("gcc", "-O2", *flags, *inputs, "-pthread", "-o", "app")
        result = call("./app", WEFT_STATS="1")
        assert result.stdout == expected(count) and counts in result.stderr
    call("weft", "rewrite", "--undo", "app.c")
    assert (tmp_path / "app.c").read_text() == PROGRAM


@pytest.mark.parametrize("name", ["video.c", "exits.c", "buffers.c"])
def test_nested_guards_and_later_inclusions_are_stripped(call, tmp_path, name):
    shutil.copy(CASES / name, tmp_path)
    call("weft", "rewrite", "-i", name)
    call("weft", "rewrite", "--check", name)
    call("weft", "rewrite", "--undo", name)
    assert (tmp_path / name).read_text() == (CASES / name).read_text()


def test_the_network_is_drawn_proved_and_verified(call):
    (network,) = json.loads(call("weft", "graph", "--format", "json", "app.c").stdout)["networks"]
    names = ["stage1", "square_0", "square_1", "sum_0", "sum_1", "sum_2", "print"]
    assert [process["name"] for process in network["processes"]] == names
    for source in ("app.c", CASES / "exits.c", CASES / "scalars.c"):
        verdict = json.loads(call("weft", "check", "--format", "json", source).stdout)
        assert verdict["verdict"] == "proved"
    call("weft", "cc", "app.c", "-o", "app")
    call("weft", "verify", "--", "./app")


def test_a_mapping_places_stages(call, tmp_path):
    mapping = {"processes": [{"name": "sum_1", "core": 0}], "fifos": []}
    mapping["fifos"] += [{"name": "stage1_to_square_0", "capacity": 1}]
    mapping["fifos"] += [{"name": "print_clears_square_1", "capacity": 1}]
    (tmp_path / "map.json").write_text(json.dumps(mapping))
    call("weft", "cc", "--mapping", "map.json", "app.c", "-o", "app")
    result = call("./app", WEFT_STATS="1")
    assert result.stdout == expected() and "ran 1" in result.stderr


def test_a_helper_in_another_file(call, tmp_path):
    (tmp_path / "app.c").write_text(
        "long squared(int);\n" + PROGRAM.replace("(long)i * i", "squared(i)")
    )
    (tmp_path / "helper.c").write_text("long squared(int i) {\n  return (long)i * i;\n}\n")
    call("weft", "cc", "--require-regions", "app.c", "helper.c", "-o", "app")
    result = call("./app", WEFT_STATS="1")
    assert result.stdout == expected() and "ran 1" in result.stderr
    entries = [
        {"directory": str(tmp_path), "file": name, "arguments": ["cc", "-c", name]}
        for name in ("app.c", "helper.c")
    ]
    (tmp_path / "project").mkdir()
    (tmp_path / "project/compile_commands.json").write_text(json.dumps(entries))
    for name in ("app.c", "helper.c"):
        call("weft", "cc", "--require-regions", "--build-dir", "project", "-c", name)
    call("weft", "cc", "app.o", "helper.o", "-o", "apart")
    result = call("./apart", WEFT_STATS="1")
    assert result.stdout == expected() and "ran 1" in result.stderr
    message = call("weft", "cc", "--require-regions", "-c", "app.c", status=2).stderr
    assert "app.c:13:14: error: this pipeline stays serial: Weft cannot see what" in message


@pytest.mark.parametrize("count", ["0", "i", "65"])
def test_replicas_are_a_constant(call, tmp_path, count):
    (tmp_path / "app.c").write_text(PROGRAM.replace("replicate(2)", f"replicate({count})"))
    assert "is not a constant from 1 to 64" in call("weft", "diff", "app.c", status=2).stderr


def test_digest_sample(call, tmp_path):
    call("weft", "cc", "--require-regions", "-O2", SAMPLES / "digest/digest.c", "-o", "digest")
    paths = sorted((ROOT / "doc").glob("*.md"))
    result = call("./digest", *paths[:3], "absent", *paths[3:], status=1, WEFT_STATS="1")
    texts = [path.read_bytes() for path in paths]
    rows = [[text.count(b"\n"), len(text.split()), zlib.crc32(text)] for text in texts]
    lines = [f"{n:8} {w:8} {crc:08x} {path}" for (n, w, crc), path in zip(rows, paths, strict=True)]
    lines += [f"{sum(row[0] for row in rows):8} {sum(row[1] for row in rows):8}"]
    assert result.stdout.splitlines() == lines
    assert "cannot read absent" in result.stderr and "ran 1, fell back 0" in result.stderr


def outlined(frame, previous):
    def spread(image, operation, radius):
        return operation(image, size=2 * radius + 1, mode="nearest")

    low, high = ndimage.minimum_filter, ndimage.maximum_filter
    mask = np.where(abs(frame.astype(int) - previous) >= 24, 255, 0)
    mask = spread(spread(spread(spread(mask, high, 4), low, 4), low, 2), high, 2)
    return np.maximum(spread(mask, high, 1) - spread(mask, low, 1), frame)


def test_motion_sample(call, tmp_path):
    def decoded(name):
        call("ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "gray", "-y", "raw")
        return np.fromfile(tmp_path / "raw", np.uint8).reshape(-1, 120, 160)

    call("weft", "cc", "--require-regions", "-O2", SAMPLES / "motion/motion.c", "-o", "motion")
    source = "testsrc2=size=160x120:rate=25:duration=1"
    call("ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-pix_fmt", "gray", "in.y4m")
    result = call("./motion", "in.y4m", "out.y4m", "160", "120", WEFT_STATS="1")
    assert result.stdout == "25 frames\n"
    assert "weft_filter_1: ran 1, fell back 0" in result.stderr
    assert "ran 25, fell back 0" in result.stderr and "library: 0 operations" in result.stderr
    frames = decoded("in.y4m")
    wanted = [outlined(*pair) for pair in zip(frames, [0 * frames[0], *frames[:-1]], strict=True)]
    assert np.array_equal(decoded("out.y4m"), wanted)
    assert not np.array_equal(wanted[5], frames[5])

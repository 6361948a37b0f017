"""Agents among the other parts of a program, and Weft's reports on them."""

import json
import re
import subprocess

import pytest
from support.targets import BEST_VARIANTS, NATIVE_SETS, TARGETS, variant_mask

SMOOTH = """
#include <freia.h>
#include <stdio.h>

static int32_t smooth(uint32_t seed) {
  freia_data2d *image = freia_common_create_data(8, 40, 150);
  for (int index = 0; index < 40 * 150; index++)
    ((uint8_t *)image->raw)[index] = (seed = seed * 69069 + 1) >> 24;
  int32_t volume;
  freia_aipo_median_8c(image, image, freia_morpho_kernel_8c);
  freia_aipo_median_8c(image, image, freia_morpho_kernel_4c);
  freia_aipo_median_8c(image, image, freia_morpho_kernel_8c);
  freia_aipo_global_vol(image, &volume);
  freia_common_destruct_data(image);
  return volume;
}
"""
OTHER = SMOOTH + "int32_t other(void) { return smooth(2); }\n"
MAIN = SMOOTH + 'int32_t other(void);\nint main(void) { printf("%d", smooth(1) ^ other()); }\n'
ENDLESS_SOURCE = """
#include <weft/network.h>

#pragma weft process
static void produce(weft_channel *out) {
  for (uint32_t seed = 0;; seed++) {
    const int32_t volume = smooth(seed);
    weft_write(out, &volume, sizeof volume);
  }
}

#pragma weft process
static void print_one(weft_channel *in) {
  int32_t volume;
  weft_read(in, &volume, sizeof volume);
  printf("%d\\n", volume);
}

int main(void) {
  for (int round = 0; round < 20; round++) {
#pragma weft network
    {
      weft_channel *volumes = weft_open("volumes", 64);
      produce(volumes);
      print_one(volumes);
    }
  }
}
"""
VARIANTS = variant_mask(NATIVE_SETS[-1], depths=[8])


@pytest.fixture
def weft(build, tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    (tmp_path / "other.c").write_text(OTHER)

    def call(*arguments, status=0):
        words = list(map(str, [build / "bin/weft", *arguments]))
        result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return call


def statistics_of(program, **variables):
    """Of a run that prints what the original statements do."""
    result = TARGETS["native"].run(program, WEFT_STATS=1, **variables)
    assert result.returncode == 0, result.stderr
    assert result.stdout == TARGETS["native"].run(program, WEFT_OFF=1).stdout
    return result.stderr


def test_a_process_is_not_stopped_inside_a_region(weft, tmp_path):
    """It would never give the region's memory back."""
    (tmp_path / "endless.c").write_text(SMOOTH + ENDLESS_SOURCE)
    weft("cc", "--to", "agents", "--cores", 8, VARIANTS, "endless.c", "-o", "program")
    for threads in (1, 3):
        statistics = statistics_of(tmp_path / "program", WEFT_THREADS=threads)
        finished, begun = (
            re.search(rf"{name}: ran (\d+)", statistics)[1] for name in ("smooth_1", "agents_1")
        )
        assert finished == begun


def test_agents_fall_back_beside_a_file_for_mcapi(weft, tmp_path):
    weft("cc", "--to", "mcapi", "--cores", 8, VARIANTS, "-c", "other.c")
    weft("cc", "--to", "agents", "--cores", 8, VARIANTS, "main.c", "other.o", "-o", "program")
    statistics = statistics_of(tmp_path / "program")
    assert re.search(r"main.c.*ran 0, fell back 1 \(another file .* --to mcapi", statistics)
    assert re.search(r"other.c.*agents_1: ran 1", statistics)


def test_a_shared_libweft_can_see_the_channels_of_mcapi(weft, tmp_path):
    weft("cc", "--to", "mcapi", "-fvisibility=hidden", VARIANTS, "-c", "other.c")
    symbols = subprocess.check_output(["readelf", "-sW", tmp_path / "other.o"], text=True)
    for name in ("weft_linked_deployer", "weft_open", "weft_add_process", "weft_end_network"):
        assert re.search(rf"WEAK +DEFAULT .* {name}$", symbols, re.M)


def test_sigmac_defines_no_name_twice(weft):
    text = weft("graph", "--format", "sigmac", "--cores", 8, "main.c", "other.c").stdout
    names = re.findall(r"^(?:agent|subgraph) (\w+)", text, re.M)
    assert len(names) == len(set(names))
    assert set(re.findall(r"= new (\w+)", text)) <= set(names)


@pytest.mark.parametrize("command", ["check", "map"])
def test_an_option_that_is_given_is_not_advised(command, weft, tmp_path):
    (tmp_path / "empty.c").write_text("int main(void) {}\n")
    assert "--to agents" in weft(command, "empty.c", status=2).stderr
    assert "--to agents" not in weft(command, "--to", "agents", "empty.c", status=2).stderr


def test_stacks_spread_over_the_clusters_once_fifos_cannot_fit(weft, root):
    weft("check", "--to", "agents", "--platform", "sthorm", root / "tests/agents/branches.c")


def test_thousands_of_operations_are_balanced(weft, tmp_path):
    pair = "freia_aipo_median_8c(a, a, freia_morpho_kernel_4c);\nfreia_aipo_xor(a, a, b);\n"
    (tmp_path / "long.c").write_text(
        f"#include <freia.h>\nvoid f(freia_data2d *a, freia_data2d *b) {{\n{pair * 1500}}}\n"
    )
    report = weft("graph", "--format", "json", "--to", "agents", "--cores", 16, "long.c").stdout
    [network] = json.loads(report)["networks"]
    assert len(network["processes"]) == 16


CONSTANT_LINE = """
#include <freia.h>
#include <stdio.h>

int main(int argc, char **argv) {
  freia_data2d *a = freia_common_create_data(8, 40, 9), *b = freia_common_create_data(8, 40, 9);
  *(uint8_t *)a->raw = *(uint8_t *)b->raw = 7;
  freia_aipo_sub(a, a, a);
  freia_aipo_const_div(b, a, argc);
  printf("%d %d", *(uint8_t *)a->raw, *(uint8_t *)b->raw);
}
"""


def test_one_core_takes_a_constant_line_with_two_readers(build, tmp_path):
    source, program = tmp_path / "app.c", tmp_path / "app"
    source.write_text(CONSTANT_LINE)
    options = ["--to", "agents", "--cores", "1", BEST_VARIANTS]
    subprocess.run([build / "bin/weft", "cc", *options, source, "-o", program], check=True)
    result = TARGETS["native"].run(program, WEFT_STATS=1)
    assert result.stdout == "0 0" and "_agents_1: ran 1, fell back 0" in result.stderr

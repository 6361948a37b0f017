"""The manual's recipe for a new operator is enough, on every kind of target."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.cuda import offloads
from support.suite import DRIVER, Builder, Program, Statistics, differences, suite_source
from support.targets import NATIVE_SETS, TARGETS

sys.path.append(str(Path(__file__).parents[1] / "cuda"))

from image_campaign import CudaBuilder  # noqa: E402

STEP = re.compile(r"`([\w/.]+)`:\n\n((?: {7}.*\n)+)")
BLEND = """freia_aipo_average(a, b, c);
freia_aipo_dilate_8c(d, a, freia_morpho_kernel_8c);
freia_aipo_average(d, c, d);"""


def follow_recipe(root, copy):
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".git", "build"))
    section = (root / "doc/architecture.md").read_text().partition("## Adding an operator")[2]
    steps = STEP.findall(section.partition("\n## ")[0])
    assert len(steps) == 4
    for name, text in steps:
        old = (copy / name).read_text()
        place = re.search(r"(?m)^.*absdiff", old).start()
        (copy / name).write_text(old[:place] + text + old[place:])
    subprocess.run(["make", "-s", "-j2", "-C", copy, "CFLAGS=", "all", "standin"], check=True)
    return copy / "build"


@pytest.mark.thorough
def test_the_recipe_adds_an_operator(root, tmp_path):
    tree, source = follow_recipe(root, tmp_path / "weft"), tmp_path / "suite.c"
    source.write_text(suite_source([Program("blend", BLEND)]))
    cores, run = Builder(tree / "bin/weft", TARGETS["native"], tree), TARGETS["native"].run
    driver = cores.compile(DRIVER, tmp_path)
    expected = run(cores.plain(source, tmp_path, driver), 0, 56, "mixed").stdout
    for builder in cores, CudaBuilder(tree):
        program = builder.rewritten(source, tmp_path, driver)
        for name in NATIVE_SETS:
            actual = run(program, 0, 56, "mixed", WEFT_ISA=name, WEFT_STATS=1)
            assert not differences(expected, actual.stdout), name
            assert Statistics.parse(actual.stderr) == Statistics(56, [], 0)
    assert offloads(actual.stderr)[0].runs == 56

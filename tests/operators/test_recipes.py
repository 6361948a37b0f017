"""The manual's recipes for a new operator and a new target are enough."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.cuda import offloads
from support.suite import DRIVER, Builder, Program, Statistics, differences, suite_source
from support.targets import BEST_VARIANTS, NATIVE_SETS, TARGETS

sys.path.append(str(Path(__file__).parents[1] / "cuda"))

from image_campaign import CudaBuilder  # noqa: E402

STEP = re.compile(r"`([\w/.]+)`:\n\n((?: {7}.*\n)+)")
BLEND = """freia_aipo_average(a, b, c);
freia_aipo_dilate_8c(d, a, freia_morpho_kernel_8c);
freia_aipo_average(d, c, d);"""


def steps_under(heading, tree):
    section = (tree / "doc/architecture.md").read_text().partition(f"## {heading}")[2]
    return [(tree / name, text) for name, text in STEP.findall(section.partition("\n## ")[0])]


def make(tree):
    subprocess.run(["make", "-s", "-j2", "-C", tree, "CFLAGS=", "all", "standin"], check=True)
    return tree / "build"


@pytest.fixture(scope="module")
def copy(root, tmp_path_factory):
    tree = tmp_path_factory.mktemp("recipes") / "weft"
    shutil.copytree(root, tree, ignore=shutil.ignore_patterns(".git", "build"))
    return tree


@pytest.mark.thorough
def test_the_recipe_adds_an_operator(copy, tmp_path):
    steps = steps_under("Adding an operator", copy)
    assert len(steps) == 4
    for path, text in steps:
        old = path.read_text()
        place = re.search(r"(?m)^.*absdiff", old).start()
        path.write_text(old[:place] + text + old[place:])
    tree, source = make(copy), tmp_path / "suite.c"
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


@pytest.mark.thorough
def test_the_recipe_adds_a_target_to_a_built_tree(copy, tmp_path):
    weft, source = make(copy) / "bin/weft", tmp_path / "suite.c"
    for path, text in steps_under("Adding a target", copy):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    cores, run = Builder(weft, TARGETS["native"], make(copy)), TARGETS["native"].run
    assert "my board's cores" in subprocess.check_output([weft, "cc", "--help"], text=True)
    source.write_text(suite_source([Program("blend", BLEND.replace("average", "absdiff"))]))
    driver = cores.compile(DRIVER, tmp_path)
    expected = run(cores.plain(source, tmp_path, driver), 0, 56, "mixed").stdout
    program, flags = tmp_path / "board", [f"-I{copy}", "-D_GNU_SOURCE", BEST_VARIANTS]
    subprocess.run([weft, "cc", "--to", "board", *flags, source, driver, "-o", program], check=True)
    actual = run(program, 0, 56, "mixed", WEFT_STATS=1)
    assert not differences(expected, actual.stdout)
    assert Statistics.parse(actual.stderr) == Statistics(56, [], 0)

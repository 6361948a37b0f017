"""Sweeps, distances, and rounds that skip what has settled equal the library's stepwise loops."""

import pytest
from support.targets import NATIVE_SETS

VARIANTS = [
    *((tree, name) for tree in ("native", "asan") for name in NATIVE_SETS),
    ("aarch64", "neon"),
    ("emulated", "avx512"),
]


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize(("tree", "instruction_set"), VARIANTS)
@pytest.mark.parametrize("program", ["reconstruction", "distance"])
def test_sweeps(run_program, program, tree, instruction_set, threads):
    settings = {"WEFT_ISA": instruction_set, "WEFT_THREADS": threads}
    assert run_program(tree, program, **settings) == ""


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("tree", "instruction_set"), VARIANTS)
def test_rounds(run_program, tree, instruction_set, threads):
    assert run_program(tree, "rounds", WEFT_ISA=instruction_set, WEFT_THREADS=threads) == ""


@pytest.mark.parametrize("program", ["reconstruction", "distance", "rounds"])
def test_loops_do_not_race(run_program, program):
    assert run_program("tsan", program, WEFT_THREADS=4) == ""

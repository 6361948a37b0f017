"""Sweeps, distances, and rounds that skip what has settled equal the library's stepwise loops."""

import pytest
from support.sampling import by_turns, one_in
from support.targets import VARIANTS


@pytest.mark.parametrize(("variant", "threads"), by_turns(VARIANTS, [1, 2, 5]), ids=str)
@pytest.mark.parametrize("program", ["reconstruction", "distance"])
def test_sweeps(run_program, program, variant, threads):
    tree, instruction_set = variant
    settings = {"WEFT_ISA": instruction_set, "WEFT_THREADS": threads}
    assert run_program(tree, program, **settings) == ""


@pytest.mark.parametrize(("variant", "threads"), by_turns(VARIANTS, [3, 1]), ids=str)
def test_rounds(run_program, variant, threads):
    tree, instruction_set = variant
    assert run_program(tree, "rounds", WEFT_ISA=instruction_set, WEFT_THREADS=threads) == ""


@pytest.mark.parametrize("program", one_in(3, ["reconstruction", "distance", "rounds"], first=1))
def test_loops_do_not_race(run_program, program):
    assert run_program("tsan", program, WEFT_THREADS=4) == ""

"""A quick campaign, always the same; `make fuzz` runs a long one."""

from pathlib import Path

import pytest
from campaign import LEAST_SHARE, Campaign
from random_programs import random_program
from support.suite import Builder
from support.targets import TARGETS

FAULTY_WEFT = """#!/bin/sh
"{weft}" "$@" && sed -i 's/weft_xor(/weft_or(/' "$3"/*.weft.c
"""


def campaign(weft: Path, build: Path, folder: Path) -> Campaign:
    return Campaign(Builder(weft, TARGETS["native"], build), folder)


def text_of(program):
    return str(program.named("program"))


def test_random_programs_equal_the_library(build, tmp_path):
    seeds = [first + index for first in (0, 200, 350) for index in range(50)]  # three settings
    summary = campaign(build / "bin/weft", build, tmp_path).run(seeds)
    assert summary.failures == []
    assert summary.share >= LEAST_SHARE


@pytest.mark.thorough
def test_a_wrong_kernel_is_found_shrunk_and_saved(build, tmp_path):
    weft = tmp_path / "weft"
    weft.write_text(FAULTY_WEFT.format(weft=build / "bin/weft"))
    weft.chmod(0o755)
    tester = campaign(weft, build, tmp_path)
    programs = [each for each in map(random_program, range(50)) if "aipo_xor(" in text_of(each)]
    outcomes = tester.check(sorted(programs, key=lambda each: len(text_of(each)))[:6])
    failure = next(each for each in outcomes if each.fault.startswith("the results differ"))
    seed = failure.program.seed
    assert tester.save(tester.shrink(failure)).startswith(f"seed {seed}: the results differ")
    saved = (tmp_path / f"seed_{seed}.c").read_text()
    assert "aipo_xor" in saved
    assert saved.count("freia_aipo") < text_of(failure.program).count("freia_aipo")

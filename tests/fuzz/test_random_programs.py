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


@pytest.mark.parametrize("first", [0, 150])
def test_random_programs_equal_the_library(build, tmp_path, first):
    summary = campaign(build / "bin/weft", build, tmp_path).run(range(first, first + 150))
    assert summary.failures == []
    assert summary.share >= LEAST_SHARE


def test_a_wrong_kernel_is_found_shrunk_and_saved(build, tmp_path):
    weft = tmp_path / "weft"
    weft.write_text(FAULTY_WEFT.format(weft=build / "bin/weft"))
    weft.chmod(0o755)
    tester = campaign(weft, build, tmp_path)
    programs = [random_program(seed) for seed in range(50)]
    suspects = [each for each in programs if "aipo_xor(" in str(each.named(""))]
    failures = [each for each in tester.check(suspects) if "wrong" in each.fault]
    failure = min(failures, key=lambda each: len(str(each.program.named(""))))
    seed = failure.program.seed
    assert tester.save(tester.shrink(failure)).startswith(f"seed {seed}: ")
    saved = (tmp_path / f"seed_{seed}.c").read_text()
    assert "aipo_xor(" in saved
    assert saved.count("freia_aipo") < str(failure.program.named("")).count("freia_aipo")

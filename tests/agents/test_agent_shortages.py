"""A subgraph that cannot have a stack, a FIFO, a thread or a node falls back, and later runs."""

import re
import subprocess
from pathlib import Path

import pytest
from support.targets import NATIVE_SETS, TARGETS, variant_mask

# The call that fails, in which of the three runs, and the reason. The first run maps the stacks,
# and after it only FIFOs need new memory.
SHORTAGES = {
    "agents": [
        ("mmap", 0, "a stack cannot be mapped"),
        ("posix_memalign", 1, "there is not enough memory for a FIFO"),
    ],
    "mcapi": [
        ("pthread_create", 1, "a thread cannot be started"),
        ("mcapi_initialize", 1, "an MCAPI node cannot be started"),
    ],
}


@pytest.mark.parametrize("target", SHORTAGES)
def test_the_region_falls_back(target, build, tmp_path):
    program = tmp_path / "program"
    flags = [f"-Wl,--wrap={call}" for each in SHORTAGES.values() for call, _, _ in each]
    flags += [variant_mask(NATIVE_SETS[-1], depths=[8]), "-D_GNU_SOURCE", "-o", program]
    command = [build / "bin/weft", "cc", "--to", target, "--cores", "4", *flags]
    subprocess.run([*command, Path(__file__).with_name("shortages.c")], check=True)
    expected = TARGETS["native"].run(program, "nothing", 0, 0, WEFT_OFF=1).stdout
    for call, time, reason in SHORTAGES[target]:
        for spared in (0, 1):
            result = TARGETS["native"].run(program, call, spared, time, WEFT_STATS=1)
            assert (result.returncode, result.stdout) == (0, expected), result.stderr
            counts = re.findall(r": (ran .*)", result.stderr)
            assert counts == 2 * [f"ran 2, fell back 1 ({reason})"], result.stderr

"""The networks in samples/networks, against models of them in Python."""

import json
import subprocess

import numpy as np
import pytest
from support.sampling import either
from support.suite import Statistics, call
from support.targets import ROOT, TARGETS

single = np.float32


def farm():
    lines, words = [], iter(range(1, 2**32))
    for steps, rounds in [(5, 100), (1, 3000), (12, 10), (7, 500)]:
        for _ in range(3 * steps):
            block = [next(words) for _ in range(16)]
            for i in list(range(16)) * rounds:
                block[i] = ((block[i] ^ block[(i + 1) % 16] >> 7) * 2654435761 + 1) % 2**32
            lines.append(f"block {len(lines)}: {sum(block) % 2**32:08x}")
    return lines


def echo():
    outputs = [0.0] * 8
    for n in range(100):
        outputs.append((n % 21 == 0) + outputs[-8] / 2)
    return [f"{y:.9g}" for y in outputs[8:]]


def resample():
    x = single(abs(np.arange(1470) % 882 - 441)) * 4 / 882 - 1
    for made, taken in [(5, 1), (8, 7), (2, 3), (2, 7)]:
        whole, rest = np.divmod(np.arange(len(x) // taken * made) * taken, made)
        late = np.append(single(0), x)
        x = late[whole] + (late[whole + 1] - late[whole]) * single(rest) / single(made)
    assert len(x) == 1600
    return [f"{y:.6f}" for y in x]


# The model, and the flags that give the smallest capacities.
SAMPLES = {
    "farm": (farm, ["-DSETTINGS_CAPACITY=1", "-DDATA_CAPACITY=1"]),
    "echo": (echo, ["-DCAPACITY=1", "-DLOOP_CAPACITY=28"]),
    "resample": (resample, ["-DCAPACITY=1"]),
}


def source(name):
    return ROOT / f"samples/networks/{name}/{name}.c"


def check(build, name, *flags):
    command = [build / "bin/weft", "check", "--format", "json", source(name), "--", *flags]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["verdict"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_equals_its_model(name, build, runtime_tree, tmp_path):
    model, smallest = SAMPLES[name]
    expected = model()
    for target, flags in [("native", []), ("native", smallest), *either([], [("tsan", smallest)])]:
        assert check(build, name, *flags) == "proved"
        call(build / "bin/weft", "rewrite", "-o", tmp_path, source(name), "--", *flags)
        tree, program = runtime_tree(target), tmp_path / name
        compiler = [*TARGETS[target].compiler, "-ffp-contract=off", f"-I{tree}/include", *flags]
        call(*compiler, *tmp_path.glob("*.c"), tree / "lib/libweft.a", "-o", program)
        for threads in (1, 2, 5):
            result = TARGETS[target].run(program, WEFT_THREADS=threads, WEFT_STATS=1)
            assert (result.returncode, result.stdout.splitlines()) == (0, expected), result.stderr
            assert Statistics.parse(result.stderr).runs == 1


@pytest.mark.parametrize("name", SAMPLES)
def test_a_plain_compiler(name, build, tmp_path):
    library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread"]
    call("cc", "-ffp-contract=off", source(name), *library, "-o", tmp_path / name)
    result = TARGETS["native"].run(tmp_path / name)
    if name == "echo":
        assert result.returncode and "weft cc" in result.stderr
    else:
        assert result.stdout.splitlines() == SAMPLES[name][0]()


def test_one_byte_less_deadlocks(build, tmp_path):
    flags = ["-DCAPACITY=1", "-DLOOP_CAPACITY=27"]
    assert check(build, "echo", *flags) == "deadlock"
    call(build / "bin/weft", "cc", *flags, source("echo"), "-o", tmp_path / "echo")
    result = TARGETS["native"].run(tmp_path / "echo")
    assert result.returncode == 1 and "deadlock" in result.stderr

"""The programs in samples/tasks, at a reduced size: against NumPy, and with and without Weft."""

import functools
import re
import subprocess

import numpy as np
import pytest
from scipy import ndimage
from support.suite import Statistics
from support.targets import ROOT, TARGETS

SAMPLES = ROOT / "samples/tasks"
ROWS, COLS = 296, 424  # each tile's sides are odd
VISION = ["sobel", "equalise", "adaptive"]
FRAME = (np.float32, (3, COLS, ROWS))
STEPS = 24
single = np.float32


def sources(name):
    driver = [] if name == "heat" else [SAMPLES / "common/driver.c"]
    return sorted((SAMPLES / name).glob("*.c")) + driver


def compile_program(program, *command):
    flags = ["-O2", "-ffp-contract=off", f"-DROWS={ROWS}", f"-DCOLS={COLS}", "-o", program]
    finished = subprocess.run([*command, *flags], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout + finished.stderr


def weft_cc(build, name):
    return [build / "bin/weft", "cc", *([] if name == "heat" else ["--tasks", f"{name}_step"])]


@pytest.fixture(scope="session")
def built(build, tmp_path_factory):
    """built("weft", name) or built("cc", name): each program is made once."""

    @functools.cache
    def make(compiler, name):
        program = tmp_path_factory.mktemp(name) / name
        command = weft_cc(build, name) if compiler == "weft" else [compiler]
        compile_program(program, *command, *sources(name))
        return program

    return make


def run(program, *arguments, **variables):
    finished = TARGETS["native"].run(program, *arguments, WEFT_STATS=1, **variables)
    assert finished.returncode == 0, finished.stderr
    return finished


@pytest.fixture
def recorded(built, tmp_path):
    """The inputs and outputs of each step of the plain build, as records with the given fields."""

    def record(name, steps, **fields):
        run(built("cc", name), steps, tmp_path / "recording")
        records = np.fromfile(tmp_path / "recording", list(fields.items()))
        assert len(records) == steps
        return records

    return record


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("name", [*VISION, "heat"])
def test_equals_a_plain_build(name, threads, built):
    arguments = [STEPS, 801, 603] if name == "heat" else [STEPS]
    expected = run(built("cc", name), *arguments).stdout
    rewritten = run(built("weft", name), *arguments, WEFT_THREADS=threads)
    assert rewritten.stdout == expected
    statistics = Statistics.parse(rewritten.stderr)
    assert statistics.runs and not statistics.fallbacks, rewritten.stderr


def test_control_model_stays_serial(built, build, tmp_path):
    program = tmp_path / "cruise"
    explanation = compile_program(
        program, *weft_cc(build, "cruise"), "--explain", *sources("cruise")
    )
    assert "stays serial" in explanation
    expected = run(built("cc", "cruise"), STEPS).stdout
    for threads in (1, 2, 5):
        rewritten = run(program, STEPS, WEFT_THREADS=threads)
        assert rewritten.stdout == expected
        assert not re.search(r": ran \d+,", rewritten.stderr)


@pytest.mark.parametrize("name", VISION)
def test_openmp_peer_equals_a_plain_build(name, built, tmp_path):
    original, patched = SAMPLES / name / f"{name}.c", tmp_path / "openmp.c"
    patch = ROOT / f"tests/bench/openmp/{name}.patch"
    subprocess.run(["patch", "-s", "--fuzz=0", "-o", patched, original, patch], check=True)
    files = [patched if source == original else source for source in sources(name)]
    compile_program(tmp_path / name, "cc", "-fopenmp", f"-I{original.parent}", *files)
    expected = run(built("cc", name), 3).stdout
    assert run(tmp_path / name, 3, OMP_NUM_THREADS=3).stdout == expected


@pytest.mark.parametrize("name", [*VISION, "cruise"])
def test_every_digest_changes_with_the_steps(name, built):
    digests = [line.split()[3::2] for line in run(built("cc", name), 4).stdout.splitlines()]
    assert [len(set(column)) for column in zip(*digests, strict=True)] == [4, 4, 4]


def grey(image):
    return image[0] * single(0.299) + image[1] * single(0.587) + image[2] * single(0.114)


def levels(plane):
    return np.clip(plane * single(255) + single(0.5), 0, 255).astype(int)


def sobel_edges(plane, tuning):
    """Also returns the pixels where rounding cannot have decided it."""
    across, down = (ndimage.sobel(plane.astype(float), axis, mode="nearest") for axis in (0, 1))
    strength = across**2 + down**2
    padded = np.pad(strength, 1, constant_values=-1)
    neighbours = [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
    left, right, above, below = (strength > neighbour for neighbour in neighbours)
    threshold = tuning * strength.mean()
    edges = (strength > threshold) & np.where(abs(across) > abs(down), left & right, above & below)
    ties = [np.isclose(strength, other, rtol=1e-3) for other in [threshold, *neighbours]]
    ties.append(np.isclose(abs(across), abs(down), rtol=1e-3))
    return edges, (strength < 0.99 * threshold) | ~np.any(ties, axis=0)


def test_sobel_against_numpy(recorded):
    ink = single([1, 0.9, 0.1])[:, None, None]
    trail = np.zeros((COLS, ROWS), bool)
    for step, (image, merged, count) in enumerate(
        recorded("sobel", 5, image=FRAME, merged=FRAME, count=np.int32)
    ):
        expected, certain = sobel_edges(grey(image), 6 if step == 3 else 4)
        edges = (merged == ink).all(axis=0)
        assert certain.mean() > 0.99 and np.array_equal(edges[certain], expected[certain])
        assert count == edges.sum() > 1000
        assert np.array_equal(merged, np.select([edges, trail], [ink, (image + ink) / 2], image))
        trail = edges


def test_equalise_against_numpy(recorded):
    curves = np.tile(np.linspace(0, 1, 256), (3, 1))
    for image, equalised in recorded("equalise", 4, image=FRAME, equalised=FRAME):
        for plane, curve, result in zip(levels(image), curves, equalised, strict=True):
            share = np.bincount(plane.ravel(), minlength=256).cumsum() / plane.size
            curve += 0.75 * (1 / 16 + 7 / 8 * share - curve)
            np.testing.assert_allclose(result, curve[plane], atol=1e-6)


def test_adaptive_against_numpy(recorded):
    curves = np.tile(np.linspace(0, 1, 256), (8, 8, 1))
    places = [(np.arange(side) + 0.5) * 8 / side - 0.5 for side in (COLS, ROWS)]
    grid = np.meshgrid(*places, indexing="ij")
    for image, equalised in recorded("adaptive", 4, image=FRAME, equalised=FRAME):
        level = levels(grey(image))
        for column, row in np.ndindex(8, 8):
            tile = level.reshape(8, COLS // 8, 8, ROWS // 8)[column, :, row]
            counts = np.bincount(tile.ravel(), minlength=256).clip(max=tile.size // 64)
            share = (counts + (tile.size - counts.sum()) / 256).cumsum() / tile.size
            curves[column, row] += 0.75 * (share - curves[column, row])
        lightness = ndimage.map_coordinates(curves, [*grid, level], order=1, mode="nearest")
        expected = np.clip(image + lightness - grey(image), 0, 1)
        np.testing.assert_allclose(equalised, expected, atol=2e-6)


def test_cruise_against_numpy(recorded):
    speed = reference = integral = 0.0
    history, weights = np.zeros(8), [0.25, 0.2, 0.15, 0.125, 0.1, 0.075, 0.06, 0.04]
    for (wanted, slope, brake), outputs in recorded("cruise", 8, u=(float, 3), y=(float, 2)):
        for call in range(1000):
            if call % 10 == 0:
                reference += np.clip(wanted - reference, -0.15, 0.15)
            error = reference - history @ weights
            demand = 0.4 * error + integral
            throttle = 0 if brake else np.clip(demand, 0, 1)
            integral += (0.08 * error + throttle - demand) / 100
            history = np.append(speed, history[:-1])
            thrust = throttle * np.interp(speed, [0, 10, 20, 35, 60], [3, 3.4, 2.8, 1.9, 0.9])
            speed += (thrust - 0.0004 * speed**2 - 9.81 * slope - 4 * brake) / 100
        np.testing.assert_allclose(outputs, [history[0], throttle], atol=1e-9)


def test_heat_against_numpy(built):
    width, height = 83, 61
    plate, burners = np.zeros((2, height, width), single)
    burners[height // 8 :, width // 8 :][: height // 4, : width // 4] = 0.25
    burners[height // 2 :, width // 2 :][: height // 4, : width // 4] = 0.1
    *lines, last = run(built("cc", "heat"), STEPS, width, height).stdout.splitlines()
    assert len(lines) == STEPS
    for step, line in enumerate(lines):
        cross = [plate[:-2, 1:-1], plate[1:-1, :-2], plate[1:-1, 1:-1], plate[1:-1, 2:]]
        old, plate = plate, np.pad(single(0.2) * sum([*cross, plate[2:, 1:-1]]), 1) + burners
        change, warm = abs(plate - old).max(), np.count_nonzero(plate > 0.5)
        assert line == f"step {step}: greatest change {change:.9g}, {warm} warm cells"
    assert float(last.split()[-1]) == pytest.approx(plate.sum(dtype=float))

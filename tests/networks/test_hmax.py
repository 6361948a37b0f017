"""samples/networks/hmax: the sequential program against NumPy, and the network against that."""

import functools
import json
import subprocess

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support.ranks import mpirun, processes_by_rank
from support.sampling import one_in
from support.suite import Statistics, call
from support.targets import ROOT, TARGETS

FOLDER = ROOT / "samples/networks/hmax"
STRICT = ["-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
STHORM = ["--platform", "sthorm", "--mapping", FOLDER / "sthorm.json"]
EDGES = [256, 214, 180, 152, 128, 106, 90, 76, 64, 52, 44, 38]
CENTRES = [0.178386, 0.180828, 0.180828]
HIGHEST_PRESSURE = 27  # that configuration B has room for
run = TARGETS["native"].run


# ---- The formulas ----


def gabor(orientation):
    v, u = np.mgrid[-5:6, -5:6]
    theta = orientation * np.pi / 3
    x, y = u * np.cos(theta) - v * np.sin(theta), u * np.sin(theta) + v * np.cos(theta)
    weights = np.exp(-(x**2 + 0.3**2 * y**2) / (2 * 4.5128**2)) * np.cos(2 * np.pi * x / 5.6410)
    weights[u**2 + v**2 > 5.5**2] = 0
    weights -= weights.mean()
    return weights / np.linalg.norm(weights)


def scaled(picture, edge):
    def along_rows(array):
        size = array.shape[1]
        places = (np.arange(edge) + 0.5) * size / edge - 0.5
        return np.array([np.interp(places, np.arange(size), row) for row in array])

    return along_rows(along_rows(picture).T).T


def s1_of(image):
    patches = sliding_window_view(image, (11, 11))
    responses = abs(np.einsum("yxvu,fvu->yxf", patches, [gabor(f) for f in range(3)]))
    norms = np.sqrt(np.einsum("yxvu,yxvu->yx", patches, patches))[..., None]
    return np.divide(responses, norms, out=np.zeros_like(responses), where=norms > 0)


def c1_of(s1, next_s1):
    """A region is in pixels of the larger scale, and has the positions whose centres lie in it."""
    starts, peaks = np.arange(0, len(s1) - 9, 5) + 5, []
    for layer in (s1, next_s1):
        centres = (np.arange(len(layer)) + 5.5) * (len(s1) + 10) / (len(layer) + 10)
        regions = [(start <= centres) & (centres < start + 10) for start in starts]
        rows = np.array([layer[region].max(axis=0) for region in regions])
        peaks.append(np.stack([rows[:, region].max(axis=1) for region in regions], axis=1))
    return np.maximum(*peaks)


# ---- The programs ----


def defines(parameters):
    return [f"-D{name}={value}" for name, value in parameters.items()]


@pytest.fixture(scope="module")
def program(build, tmp_path_factory):
    @functools.cache
    def make(name, *options, **parameters):
        path = tmp_path_factory.mktemp("hmax") / name
        files = [FOLDER / f"{name}.c", FOLDER / "main.c", "-lm", "-o", path]
        call(build / "bin/weft", "cc", *options, *STRICT, *defines(parameters), *files)
        return path

    return make


def layers_of(program, picture, folder):
    height, width = picture.shape
    (folder / "in.pgm").write_bytes(b"P5\n%d %d\n255\n" % (width, height) + picture.tobytes())
    result = run(program, 1, folder / "in.pgm", folder / "layers")
    assert result.returncode == 0, result.stderr
    return np.fromfile(folder / "layers", np.float32)


def noise():
    picture = np.random.default_rng(1).integers(0, 256, (150, 301), np.uint8)
    picture[:60, :120] = 0
    return picture


@pytest.mark.parametrize("edges", [EDGES, [int(139 / 2 ** (k / 4) / 2) * 2 for k in range(12)]])
def test_the_sequential_program_follows_the_formulas(edges, program, tmp_path):
    parameters = {} if edges == EDGES else {"EDGE": 139}
    found = layers_of(program("sequential", **parameters), noise(), tmp_path)
    s1 = [s1_of(scaled(noise(), edge)) for edge in edges]
    expected = np.concatenate([each.ravel() for each in [*s1, *map(c1_of, s1, s1[1:])]])
    assert (expected == 0).any() and expected.max() > 0.25
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=0)


def test_one_bright_pixel_shows_the_filters_centres(program, tmp_path):
    picture = np.zeros((256, 256), np.uint8)
    picture[5, 5] = 200
    centres = layers_of(program("sequential"), picture, tmp_path)[:3]
    np.testing.assert_allclose(centres, CENTRES, atol=1e-6, rtol=0)


@pytest.mark.parametrize(
    "target, parameters",
    one_in(
        3,
        [
            ("cpu", {"MAPPING": 1, "CONFIGURATION": "A", "PRESSURE": 0}),
            ("cpu", {"MAPPING": 2, "CONFIGURATION": "A", "PRESSURE": 2}),
            ("cpu", {"MAPPING": 1, "CONFIGURATION": "C", "PRESSURE": 5}),
            ("cpu", {"MAPPING": 2, "CONFIGURATION": "D", "PRESSURE": 10}),
            ("cpu", {"PRESSURE": HIGHEST_PRESSURE}),
            ("cpu", {"GABORS_0": 1, "GABORS_1": 3, "GABORS_2": 30, "GABOR_TO_JOINER": 7}),
            ("mcapi", {"MAPPING": 1, "CONFIGURATION": "D", "PRESSURE": 0}),
            ("mcapi", {"MAPPING": 2, "CONFIGURATION": "C", "PRESSURE": 10}),
        ],
    ),
    ids=str,
)
def test_the_network_gives_the_same_bits(target, parameters, program):
    network = program("network", "--to", target, **parameters)
    expected = run(program("sequential")).stdout
    assert len(expected.split()) == 4
    for threads in (1, 2, 5) if target == "cpu" else (2,):
        result = run(network, 2, WEFT_THREADS=threads, WEFT_STATS=1)
        assert (result.returncode, result.stdout) == (0, expected), result.stderr
        assert Statistics.parse(result.stderr).runs == 2


@pytest.mark.parametrize(
    "ranks, parameters",
    [(2, {"MAPPING": 2}), (3, {"MAPPING": 1, "CONFIGURATION": "A", "PRESSURE": 1})],
    ids=str,
)
def test_the_gabors_move_to_other_ranks(ranks, parameters, program):
    result = mpirun(ranks, [program("network", "--to", "mpi", **parameters)])
    assert (result.returncode, result.stdout) == (0, run(program("sequential")).stdout)
    counts = processes_by_rank(result.stderr)
    assert (len(counts), sum(counts)) == (ranks, 41)
    assert min(counts) > 7  # so many processes are no Gabors


def test_as_deployed_for_sthorm(program, tmp_path):
    network = program("network", "--to", "mcapi", *STHORM)
    found, expected = (
        layers_of(each, noise(), tmp_path) for each in (network, program("sequential"))
    )
    assert found.tobytes() == expected.tobytes()


def test_under_the_sanitizers_at_another_size(program, build, runtime_tree, tmp_path):
    flags, tree = ["-DEDGE=139", "-ffp-contract=off"], runtime_tree("asan")
    call(build / "bin/weft", "rewrite", "-o", tmp_path, FOLDER / "network.c", "--", *flags)
    compiler = [*TARGETS["asan"].compiler, *flags, f"-I{tree}/include", f"-I{FOLDER}"]
    rest = [FOLDER / "main.c", tree / "lib/libweft.a", "-lpng", "-lm", "-o", tmp_path / "hmax"]
    for sources in ([FOLDER / "sequential.c"], tmp_path.glob("*.c")):
        call(*compiler, *sources, *rest)
        result = run(tmp_path / "hmax")
        assert (result.returncode, result.stdout) == (
            0,
            run(program("sequential", EDGE=139)).stdout,
        )


@pytest.mark.parametrize("arguments", [["0"], ["2x"], ["1", "absent.pgm"], ["1", "a", "b", "c"]])
def test_bad_arguments(arguments, program):
    result = run(program("sequential"), *arguments)
    assert (result.returncode, result.stdout) == (2, "") and "hmax: " in result.stderr


# ---- weft check ----


def check(build, *options, **parameters):
    command = [build / "bin/weft", "check", "--format", "json", *options, FOLDER / "network.c"]
    result = subprocess.run([*command, "--", *defines(parameters)], capture_output=True, text=True)
    assert result.stderr == ""
    (network,) = json.loads(result.stdout)["networks"]
    return result.returncode, network


def test_it_has_the_papers_115_components(build):
    command = [build / "bin/weft", "graph", FOLDER / "network.c"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "41 processes and 74 channels" in result.stdout


@pytest.mark.parametrize(
    "parameters", [{"PRESSURE": HIGHEST_PRESSURE}, {"PRESSURE": 0, "EDGE": 512}], ids=str
)
def test_it_is_proved(parameters, build):
    status, network = check(build, **parameters)
    assert (status, network["verdict"], network["exact"]) == (0, "proved", True)


def test_one_more_line_of_pressure_deadlocks(build, program):
    status, network = check(build, PRESSURE=HIGHEST_PRESSURE + 1)
    assert (status, network["verdict"], len(network["cycle"])) == (1, "deadlock", 4)
    result = run(program("network", PRESSURE=HIGHEST_PRESSURE + 1))
    assert result.returncode == 1 and "deadlock" in result.stderr
    assert all(f"'{wait['channel']}'" in result.stderr for wait in network["cycle"])


@pytest.mark.parametrize("mapping, configuration", [(1, "A"), (2, "B")])
def test_sthorm_has_room(mapping, configuration, build):
    status, network = check(build, *STHORM, MAPPING=mapping, CONFIGURATION=configuration)
    assert (status, network["verdict"], network["placement"]["misfits"]) == (0, "proved", [])


def test_on_sthorm_a_fragment_of_scale_128_does_not_fit_configuration_a(build):
    status, network = check(build, *STHORM, MAPPING=2, CONFIGURATION="A")
    misfits = network["placement"]["misfits"]
    assert (status, len(misfits)) == (1, 6)
    assert "120 bytes is larger than FIFO 'fragments_33', which holds 112" in misfits[-1]

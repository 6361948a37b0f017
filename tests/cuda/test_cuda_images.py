"""Image regions on GPUs: run under the stand-in, and compiled by nvcc where there is one."""

import functools
import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from image_campaign import LEAST_SHARE, CudaBuilder, CudaCampaign
from PIL import Image
from support.cuda import NO_NVCC, NVCC, devices, faults_of_nvcc, offloads
from support.sampling import EVERY_CASE, either, one_in
from support.suite import DRIVER, Statistics, call, differences, suite_source
from support.targets import BEST_VARIANTS, variant_mask

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("operators", "samples")]

from operator_cases import SUITES  # noqa: E402
from test_generated_operators import run_trials, sample  # noqa: E402
from test_samples import ANSWERS, run, sources, write_video  # noqa: E402

NO_CPU_KERNELS = variant_mask()  # so a region that goes to the cores crashes
SCENARIOS = Path(__file__).with_name("image_scenarios.c")

# The frames that each application's regions read, and those that they store, in bytes a pixel.
APPLICATIONS = {
    "anr999": (1, 2),
    "antibio": (1, 1),
    "burner": (3, 2),
    "deblocking": (2, 2),
    "license_plate": (2, 2),
    "oop": (3, 1),
    "retina": (1, 1),
    "toggle": (1, 1),
}
GATHERING = {"antibio", "burner", "retina"}  # these reconstruct
SCALAR_BYTES = 512  # at most, of measures and weights
PROBE_BYTES = 4


@pytest.fixture(scope="module")
def builder(build):
    return CudaBuilder(build)


def rewrite_sample(builder, root, name, folder):
    files = sources(root, name)
    call(builder.weft, "rewrite", "--to", "cuda", "--gpus", 3, "-o", folder, *files)
    return [f"-I{path.parent}" for path in files]


def assert_ran_on_gpus(report, device_count):
    """Each device has also run the probe of each region."""
    regions = offloads(report)
    assert regions and not any(each.refusals for each in regions), report
    statistics = Statistics.parse(report)
    assert (statistics.fallbacks, statistics.library_operations) == ([], 0), report
    seen = devices(report)
    assert len(seen) == device_count
    assert all(each.kernels > len(regions) for each in seen), report
    return regions


def assert_bytes_copied(name, pixels, regions, seen):
    """Several GPUs also trade rows: halos, and whole frames where one has to gather them."""
    for frames, way in zip(APPLICATIONS[name], ("bytes_in", "bytes_out"), strict=True):
        counted, copied = (sum(getattr(each, way) for each in side) for side in (regions, seen))
        assert 0 <= copied - counted <= PROBE_BYTES * len(regions) * len(seen), way
        traded = (len(seen) - 1) * pixels * (4 if name in GATHERING else 0.25)
        assert 0 <= counted - frames * pixels < SCALAR_BYTES + traded, way


# ---- The same results


@pytest.mark.parametrize("name", either(["anr999", "deblocking"], list(ANSWERS)))
def test_known_answers(name, builder, root, photographs, tmp_path):
    flags = [*rewrite_sample(builder, root, name, tmp_path), "-Og", NO_CPU_KERNELS]
    parts = [builder.compile(each, tmp_path, *flags) for each in tmp_path.glob("*.c")]
    parts += [builder.compile_kernels(each) for each in tmp_path.glob("*.cu")]
    program = tmp_path / name
    libraries = [builder.tree / "lib/libweft.a", "-lpng", *builder.standin.libraries]
    builder.link(program, *parts, *libraries)
    picture = np.asarray(Image.open(photographs / "coins.pgm"))
    video, known = write_video(tmp_path, name, picture), ANSWERS[name]["coins"]
    for count in (1, 2, 3):
        outcome = run(program, video, STANDIN_DEVICES=str(count), STANDIN_REPORT="-")
        assert hashlib.sha256(outcome.frames).hexdigest()[:16] == known["sha256"], count
        assert outcome.printed == known.get("prints", ""), count
        regions = assert_ran_on_gpus(outcome.statistics, count)
        if name in APPLICATIONS:
            assert_bytes_copied(name, picture.size, regions, devices(outcome.statistics))


@pytest.mark.parametrize("suite", SUITES)
def test_operators_equal_the_library(suite, builder, tmp_path):
    programs, source = sample(SUITES[suite]), tmp_path / "suite.c"
    source.write_text(suite_source(programs))
    driver = builder.compile(DRIVER, tmp_path)
    plain = builder.plain(source, tmp_path, driver)
    flags = ["-Og", NO_CPU_KERNELS, "-Wall", "-Wextra"]
    rewritten = builder.rewritten(source, tmp_path, driver, flags=flags)
    for count in either([2], [1, 2, 3]):
        rounds = range(count - 1, count + EVERY_CASE)
        expected = run_trials(builder.target, plain, rounds)
        setting = {"STANDIN_DEVICES": count, "STANDIN_REPORT": "-", "WEFT_STATS": 1}
        actual = run_trials(builder.target, rewritten, rounds, **setting)
        assert not differences(expected.stdout, actual.stdout), count
        regions = assert_ran_on_gpus(actual.stderr, count)
        assert len(regions) >= 0.9 * len(programs)  # a mere copy stays on the cores


def test_random_programs_equal_the_library(builder, tmp_path):
    campaign = CudaCampaign(builder, tmp_path)
    seeds = range(either(12, 102))
    summary = campaign.run(seeds)
    assert summary.failures == []
    assert summary.share >= either(0.8, LEAST_SHARE)  # that of a few programs varies
    busy = list(campaign.busy_devices.values())
    assert len(busy) >= len(seeds) - 2
    assert all(busy.count(count) >= len(seeds) // 7 for count in (1, 2, 3))


# ---- Scenarios


class Scenarios:
    """image_scenarios.c, built plain and for GPUs."""

    def __init__(self, builder, folder):
        self.builder, self.output = builder, folder / "output"
        self.plain = builder.plain(SCENARIOS, folder)
        flags = ["-Og", BEST_VARIANTS]
        self.rewritten = builder.rewritten(SCENARIOS, folder, flags=flags)
        self.host_objects = [self.output / f"{SCENARIOS.stem}{end}.o" for end in ("", ".weft")]

    @functools.cache  # noqa: B019
    def expected(self, case):
        return self.builder.target.run(self.plain, *case.split()).stdout

    def run(self, case, program=None, **settings):
        variables = {f"STANDIN_{name.upper()}": value for name, value in settings.items()}
        variables |= {"STANDIN_REPORT": "-", "WEFT_STATS": 1}
        return self.builder.target.run(program or self.rewritten, *case.split(), **variables)

    def check(self, case, program=None, **settings):
        result = self.run(case, program, **settings)
        assert (result.returncode, result.stdout) == (0, self.expected(case)), result.stderr
        return result.stderr


@pytest.fixture(scope="module")
def scenarios(builder, tmp_path_factory):
    return Scenarios(builder, tmp_path_factory.mktemp("scenarios"))


@pytest.mark.parametrize(
    ("case", "count"),
    [
        ("gradient 1 1 8", 1),
        ("gradient 1 20001 16", 2),
        ("gradient 40001 1 8", 1),
        ("gradient 301 203 16", 3),
        ("far 211 160 8", 3),
        ("far 190 97 16", 2),
        ("flood 200 130 8", 2),
        ("flood 70 333 16", 1),
        ("distance 290 70 8", 3),
        ("distance 65 130 16", 1),
        ("convolve 150 60 8", 3),
        ("convolve 90 50 16", 1),
        ("count 5 17 8", 2),
    ],
)
def test_scenarios(scenarios, case, count):
    assert_ran_on_gpus(scenarios.check(case, devices=count, races="all"), count)


@pytest.mark.thorough
def test_a_band_higher_than_a_grid(scenarios):
    """Rows as long as this have tiles of two rows."""
    (region,) = offloads(scenarios.check("measure 8192 131075 8"))
    assert region.kernels == 2


def test_long_windows_take_few_launches(scenarios):
    (region,) = offloads(scenarios.check("far 211 160 8"))
    assert region.kernels < 20


@pytest.mark.parametrize("count", [1, 2, 3])
def test_only_frames_halos_and_measures_are_copied(scenarios, count):
    """Two images are read, with a row of halo at each cut. Two are stored, and two measured."""
    width, height, total_bytes = 160, 90, 8
    (region,) = offloads(scenarios.check(f"gradient {width} {height} 8", devices=count))
    assert region.bytes_in == 2 * width * (height + 2 * (count - 1))
    assert region.bytes_out == 2 * width * height + 2 * count * total_bytes


@pytest.mark.parametrize("name", ["flood", "distance", "count"])
def test_loops_leave_their_images_on_the_gpu(scenarios, name):
    width, height = 128, 80
    (region,) = offloads(scenarios.check(f"{name} {width} {height} 8"))
    assert region.bytes_in <= 2 * width * height
    assert width * height < region.bytes_out < 2 * width * height


def test_a_second_run_allocates_nothing(scenarios):
    once, twice = (scenarios.check(f"far 90 70 8 {more}", devices=2) for more in ("", "again"))
    assert offloads(twice)[0].runs == 2
    for first, second in zip(devices(once), devices(twice), strict=True):
        assert (second.allocations, second.streams) == (first.allocations, first.streams)


def test_two_callers(scenarios):
    (region,) = offloads(scenarios.check("gradient 301 203 8 meanwhile", devices=3))
    assert region.runs >= 1
    assert region.runs + region.refusals == 2


# ---- Failure

GRADIENT = "gradient 100 60 8"


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"driver": 0}, "no CUDA driver"),
        ({"devices": 0}, "no CUDA device"),
        ({"memory": 20000}, "out of memory"),
        ({"fail": "kernel:3"}, "cannot"),
    ],
)
def test_the_cores_take_over(scenarios, setting, reason):
    report = scenarios.check(GRADIENT, **setting)
    (region,) = offloads(report)
    assert (region.runs, region.refusals) == (0, 1)
    assert reason in region.reason
    assert Statistics.parse(report) == Statistics(1, [], 0)


def test_kernels_that_are_not_linked(scenarios, builder, tmp_path):
    result = scenarios.run(GRADIENT, builder.link(tmp_path / "program", *scenarios.host_objects))
    assert result.stdout == scenarios.expected(GRADIENT)
    assert "not linked" in offloads(result.stderr)[0].reason


@pytest.mark.parametrize("case", one_in(2, ["measure 40 20 8", "gradient 40 20 8"]))
def test_an_error_in_any_call(scenarios, case):
    """Before the first visible effect the cores take over, and after it the program stops."""
    early = ["kernel", "cudaLaunchKernel", "cudaMemcpyAsync", "cudaMemsetAsync", "cudaMallocHost"]
    early += ["cudaEventRecord", "cudaStreamWaitEvent"]
    late = ["cudaStreamSynchronize", "cudaEventSynchronize", "cudaSetDevice"]
    stopped = set()
    for name in early + late:
        for number in either([1, 2, 4, 8, 16, 32, 64, 99], range(1, 100)):
            result = scenarios.run(case, devices=2, fail=f"{name}:{number}")
            if result.returncode:
                assert (result.returncode, result.stdout) == (1, ""), result.stderr
                assert "stops with part of its results stored" in result.stderr
                stopped.add(name)
                continue
            assert result.stdout == scenarios.expected(case), (name, number)
            if not offloads(result.stderr)[0].refusals:
                break
        assert 1 < number < 99, name
    assert stopped and stopped <= set(late)


def test_memory_that_runs_out_at_any_point(scenarios):
    reports = [scenarios.check(GRADIENT, memory=size) for size in range(1000, 50000, 3000)]
    refusals = [offloads(each)[0].refusals for each in reports]
    assert refusals == sorted(refusals, reverse=True)
    assert (refusals[0], refusals[-1]) == (1, 0)


# ---- Seeded faults

ALLOCATE_ON_FIRST_DEVICE = """({
  int own;
  cudaGetDevice(&own);
  cudaSetDevice(0);
  const int error = cudaMalloc(memory, size);
  cudaSetDevice(own);
  error;
})"""
FAULTS = {
    "barrier": ("tile.cuh", "__syncthreads();\n    return {value", "return {value"),
    "bounds": ("tile.cuh", "is_in_core && made.has_quad(column, y + row)", "is_in_core"),
    "border": ("tile.cuh", "weft_select(in_image, value, border)", "value | (border & 0)"),
    "atomic": ("tile.cuh", "atomicMax(&job.totals[total], ", "job.totals[total] = ("),
    "device": ("module.cuh", "cudaMalloc(memory, size)", ALLOCATE_ON_FIRST_DEVICE),
}
SEEDED = "gradient 301 203 8"


def assert_caught(scenarios, program):
    result = scenarios.run(SEEDED, program, devices=2, races="all")
    if result.returncode:
        assert "standin:" in result.stderr
    else:
        assert result.stdout != scenarios.expected(SEEDED)


@pytest.mark.parametrize("fault", one_in(3, FAULTS))
def test_a_fault_in_a_header_is_caught(fault, scenarios, builder, tmp_path):
    name, right, wrong = FAULTS[fault]
    text = (builder.tree / "include/weft/cuda" / name).read_text()
    assert right in text
    (tmp_path / "weft/cuda").mkdir(parents=True)
    (tmp_path / "weft/cuda" / name).write_text(text.replace(right, wrong))
    source = Path(shutil.copy(next(scenarios.output.glob("*.cu")), tmp_path))
    kernels = CudaBuilder(builder.tree, "-O0").compile_kernels(source, f"-I{tmp_path}")
    parts = [*scenarios.host_objects, kernels, *builder.standin.libraries]
    assert_caught(scenarios, builder.link(tmp_path / "program", *parts))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(r"\{1, 1, 1, 1\}(?=, \d)", "{0, 0, 0, 0}"), (r".*weft_device_store_frame.*", "")],
    ids=["halo", "copy"],
)
def test_a_fault_in_generated_code_is_caught(right, wrong, scenarios, builder, tmp_path):
    original = next(scenarios.output.glob("*.weft.c"))
    text, count = re.subn(right, wrong, original.read_text())
    assert count
    (tmp_path / original.name).write_text(text)
    host = builder.compile(tmp_path / original.name, tmp_path, "-Og", NO_CPU_KERNELS)
    parts = [scenarios.host_objects[0], host, *scenarios.output.glob("*.cu.o")]
    assert_caught(scenarios, builder.link(tmp_path / "program", *parts, *builder.standin.libraries))


# ---- The rewrite


def test_explains_what_runs_on_the_gpu(build, root, tmp_path):
    command = [build / "bin/weft", "rewrite", "--to", "cuda", "--explain", "-o", tmp_path]
    result = subprocess.run([*command, *sources(root, "toggle")], capture_output=True, text=True)
    sentence = "Runs on the GPU as 1 fused kernel, or else on the cores."
    assert sentence in result.stderr
    assert sentence in (tmp_path / "toggle.weft.c").read_text()


@pytest.mark.skipif(not NVCC, reason=NO_NVCC)
@pytest.mark.parametrize("name", either(["anr999"], list(ANSWERS)))
def test_nvcc_neither_warns_nor_spills(name, builder, root, tmp_path):
    rewrite_sample(builder, root, name, tmp_path)
    newer = either(75, 90)
    assert faults_of_nvcc(tmp_path / f"{name}.weft.cu", builder.tree, newer) == []


@pytest.mark.skipif(not NVCC, reason=NO_NVCC)
@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.thorough
def test_nvcc_takes_every_operator(suite, builder, tmp_path):
    source = tmp_path / "suite.c"
    source.write_text(suite_source(SUITES[suite]))
    builder.rewrite(source, tmp_path / "output")
    newer = either(75, 90)
    assert faults_of_nvcc(tmp_path / "output/suite.weft.cu", builder.tree, newer) == []

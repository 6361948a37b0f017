"""Task graphs on GPUs: run under the stand-in, and compiled by nvcc where there is one."""

import functools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from kernel_campaign import KernelCampaign, device_count
from support.cuda import NO_NVCC, NVCC, Standin, devices, faults_of_nvcc, offloads
from support.sampling import EVERY_CASE, either, one_in
from support.suite import call
from support.targets import ROOT, TARGETS

sys.path.append(str(Path(__file__).parents[1] / "samples"))

from test_task_samples import VISION, sources  # noqa: E402

ROWS, COLS = 136, 200
PIXELS, STEPS = ROWS * COLS, 3
FORCED = ["--to", "cuda", "--gpus", 3, "--cores", 4, "--grain", 0]

# In bytes a pixel: the fields that a step reads from before it, and those that it writes. Sobel
# also uploads a field that a core makes, and two that its stencil leaves gaps in and so marks.
TRAFFIC = {"sobel": (13 + 4 + 8, 30 + 1), "equalise": (12, 17), "adaptive": (12, 21)}
# In a step, besides: tables, borders, bins and the workers' totals.
SMALL_BYTES = {"sobel": 4000, "equalise": 12_000, "adaptive": 135_000}


def region_of(name):
    return [] if name == "heat" else ["--tasks", f"{name}_step"]


class Programs:
    """Builds each program once."""

    def __init__(self, tree, folders):
        self.tree, self.folders, self.standin = tree, folders, Standin(tree)

    def flags(self, rows=ROWS, columns=COLS):
        return ["-O2", "-ffp-contract=off", f"-DROWS={rows}", f"-DCOLS={columns}"]

    @functools.cache  # noqa: B019
    def plain(self, name, *size):
        program = self.folders.mktemp(name) / name
        call("cc", *self.flags(*size), *sources(name), "-o", program)
        return program

    def build(self, name, *options, size=(), **settings):
        program = self.folders.mktemp(name) / name
        command = [self.tree / "bin/weft", "cc", *options, *region_of(name), *self.flags(*size)]
        command += [*sources(name), "-o", program]
        environment = self.standin.environment(**settings)
        done = subprocess.run(map(str, command), env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return program, done.stderr

    @functools.cache  # noqa: B019
    def forced(self, name):
        return self.build(name, *FORCED)[0]


@pytest.fixture(scope="module")
def programs(build, tmp_path_factory):
    return Programs(build, tmp_path_factory)


def run(program, *arguments, **settings):
    """Settings in lower case are the stand-in's."""
    variables = {
        key if key.isupper() else f"STANDIN_{key.upper()}": settings[key] for key in settings
    }
    return TARGETS["native"].run(program, *arguments, WEFT_STATS=1, STANDIN_REPORT="-", **variables)


def check(program, plain, *arguments, **settings):
    """Returns what the program says on stderr."""
    result = run(program, *arguments, **settings)
    assert (result.returncode, result.stdout) == (0, run(plain, *arguments).stdout), result.stderr
    return result.stderr


def assert_ran_on_gpus(report, count):
    """Each device has also run the probe of each region."""
    regions, seen = offloads(report), devices(report)
    assert regions and not any(each.refusals for each in regions), report
    assert len(seen) == count and all(each.kernels > len(regions) for each in seen), report
    assert sum(each.bytes_in for each in seen) == sum(each.bytes_in for each in regions)
    return regions


# ---- The same results


@pytest.mark.parametrize("name", either(["sobel", "equalise"], VISION))
def test_a_model_equals_a_plain_build(name, programs):
    for count, order in ((1, "lazy"), (2, "eager"), (3, 5)):
        settings = {"devices": count, "order": order}
        settings |= {"races": "all"} if EVERY_CASE else {}
        report = check(programs.forced(name), programs.plain(name), STEPS, **settings)
        (region,) = assert_ran_on_gpus(report, count)
        assert region.runs == STEPS
        assert all(each.host_threads > 1 for each in devices(report))
        if count == 1:
            for moved, needed in zip(
                (region.bytes_in, region.bytes_out), TRAFFIC[name], strict=True
            ):
                assert abs(moved / STEPS - needed * PIXELS) < SMALL_BYTES[name], report


def test_heat_equals_a_plain_build(programs):
    for count in (1, 2, 3):
        report = check(programs.forced("heat"), programs.plain("heat"), 9, 83, 61, devices=count)
        assert [each.runs for each in assert_ran_on_gpus(report, count)] == [9, 9]


def test_random_programs_equal_a_plain_build(build, tmp_path):
    seeds = range(either(3, 120))
    summary = KernelCampaign(build / "bin/weft", {"native": build}, tmp_path).run(seeds)
    assert summary.failures == []
    spread = []
    for outcome in summary.outcomes:
        report = outcome.reports[0]  # with the arguments apart
        if any(each.kernels for each in offloads(report)):
            busy = sum(each.kernels > 1 for each in devices(report))
            spread.append(busy if busy == device_count(outcome.program.seed) else 0)
    assert len(spread) >= len(seeds) * 5 / 6
    assert all(spread.count(count) >= len(seeds) * 5 / 24 for count in (1, 2, 3))


@pytest.mark.thorough
def test_the_threads_that_drive_gpus_do_not_race(build, runtime_tree, other_build, tmp_path):
    other_build("tsan", "standin", **TARGETS["tsan"].variables)
    trees = {"tsan": runtime_tree("tsan"), "native": build}
    summary = KernelCampaign(build / "bin/weft", trees, tmp_path).run(range(200, 210))
    assert summary.failures == []
    assert any(each.kernels for done in summary.outcomes for each in offloads(done.reports[0]))


# ---- Plans


def test_buffers_are_kept_between_steps(programs):
    first, later = (devices(run(programs.forced("sobel"), steps).stderr)[0] for steps in (1, 4))
    assert later.allocations == first.allocations
    assert (later.streams, later.bytes_in) == (3, 4 * first.bytes_in)


@pytest.mark.thorough
def test_long_loops_go_in_chunks(programs):
    """Here the scheduler chooses the GPU of its own accord."""
    size = (2048, 4104)
    options = ["--to", "cuda", "--cores", 2, "--explain"]
    program, explanation = programs.build("equalise", *options, size=size, checks=0)
    report = check(program, programs.plain("equalise", *size), 1, order=3)
    (chunked,) = assert_ran_on_gpus(report, 1)
    assert chunked.kernels == 2 * explanation.count("this loop is a kernel")


@pytest.mark.parametrize(("allowed", "present", "used"), [(2, 3, 2), (9, 5, 3)])
def test_only_the_gpus_that_are_planned_and_allowed_work(programs, allowed, present, used):
    program, plain = programs.forced("equalise"), programs.plain("equalise")
    report = check(program, plain, 1, devices=present, WEFT_GPUS=allowed)
    assert sum(each.kernels > 0 for each in devices(report)) == used


@pytest.mark.thorough
def test_a_profile_times_kernels_and_copies(programs, tmp_path):
    profile = tmp_path / "profile.json"
    program, _ = programs.build("equalise", "--to", "cuda", "--instrument")
    (region,) = offloads(check(program, programs.plain("equalise"), 4, WEFT_PROFILE=profile))
    assert (region.runs, region.refusals) == (2, 2)
    stored = json.loads(profile.read_text())
    (timed,) = stored["regions"]
    kernels = [task for task in timed["tasks"] if "gpu_microseconds" in task]
    assert timed["copied_bytes"] >= 29 * PIXELS and timed["copy_microseconds"] > 0
    assert len(kernels) >= 12
    assert all(task["gpu_microseconds"] > 0 < task["microseconds"] for task in kernels)

    def plan(kernel_time, copy_time):
        timed["copy_microseconds"] = copy_time
        for task in kernels:
            task.update(microseconds=5000, gpu_microseconds=kernel_time)
        profile.write_text(json.dumps(stored))
        command = [programs.tree / "bin/weft", "graph", "--to", "cuda", "--cores", "2"]
        command += ["--use-profile", profile, *region_of("equalise"), *sources("equalise")]
        return subprocess.check_output([*command, "--", *programs.flags()], text=True)

    assert "on 1 GPU" in plan(10, 100)
    assert "GPU" not in plan(10, 1e7)
    assert "GPU" not in plan(1e5, 100)


@pytest.mark.thorough
def test_the_map_shows_the_gpus(build):
    command = [build / "bin/weft", "map", "--cores", "4", *region_of("sobel"), *sources("sobel")]
    alone, mixed = (subprocess.check_output([*command, "--gpus", n], text=True) for n in "02")
    assert re.search(r"(?m)^gpu1 .*Color Space Conversion \[2/2\]", mixed)
    serial, same = (float(re.search(r"(\S+) on one core", text)[1]) for text in (alone, mixed))
    assert same == pytest.approx(serial)


def test_no_kernel_is_planned_that_a_run_would_decline(build):
    """So many cores outrun the copies, and what is left of sobel is too small for a GPU."""
    command = [build / "bin/weft", "graph", "--to", "cuda", "--cores", "16", *region_of("sobel")]
    graph = subprocess.check_output([*command, *sources("sobel")], text=True)
    assert "split" in graph and "GPU" not in graph


# ---- Failure


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"driver": 0}, "there is no CUDA driver"),
        ({"devices": 0}, "there is no CUDA device"),
        ({"memory": 100_000}, "out of memory"),
        ({"flush_to_zero": 1}, "-ftz"),
        ({"WEFT_GPUS": 0}, "WEFT_GPUS is 0"),
    ],
)
def test_the_cores_take_over(programs, setting, reason):
    report = check(programs.forced("sobel"), programs.plain("sobel"), 2, **setting)
    (region,) = offloads(report)
    assert (region.runs, region.refusals) == (0, 2)
    assert reason in region.reason
    assert "ran 2, fell back 0" in report


@pytest.mark.parametrize(
    "function",
    [
        "kernel",
        "cudaLaunchKernel",
        "cudaMalloc",
        "cudaMallocHost",
        "cudaMemcpyAsync",
        "cudaMemsetAsync",
        "cudaSetDevice",
        "cudaGetDevice",
        "cudaGetDeviceCount",
        "cudaStreamCreateWithFlags",
        "cudaEventCreateWithFlags",
        "cudaEventRecord",
        "cudaStreamWaitEvent",
        "cudaEventSynchronize",
        "cudaStreamSynchronize",
    ],
)
def test_an_error_in_any_call(programs, function):
    """Before the first visible effect the cores take over, and after it the program stops."""
    arguments = (2, 24, 9)
    expected, noticed = run(programs.plain("heat"), *arguments).stdout, 0
    for number in either([1, 2, 4, 8, 16, 32], range(1, 1000)):
        result = run(programs.forced("heat"), *arguments, devices=2, fail=f"{function}:{number}")
        if result.returncode:
            assert result.returncode == 1 and expected.startswith(result.stdout), result.stderr
            assert "stops with part of its results stored: cannot" in result.stderr
        else:
            assert result.stdout == expected, number
            # A failed allocation is tried again, once idle buffers are freed.
            if not any(each.refusals for each in offloads(result.stderr)):
                break
        noticed += 1
    assert noticed or function == "cudaMalloc"


# ---- Seeded faults

FAULTS = {
    "copy in": ("kernels.weft.c", "WEFT_READS", "0"),
    "copy out": ("kernels.weft.c", "WEFT_WRITES", "WEFT_WRITES | WEFT_OWN"),
    "barrier": ("kernels.weft.cu", "__syncthreads();", ""),
    "bounds": ("kernels.weft.cu", "trips.next < trips.end", "trips.next <= trips.end"),
    "atomic": (
        "weft/cuda/loops.cuh",
        "atomicAdd((unsigned *)address, ",
        "*(unsigned *)address += (",
    ),
    "device": (
        "weft/cuda/module.cuh",
        "cudaSetDevice(device)",
        "cudaSetDevice(gettid() == getpid() ? device : 0)",
    ),
}


@pytest.fixture(scope="module")
def seedbed(build, tmp_path_factory):
    """cases/kernels.c, rewritten beside a copy of the headers, and what it must print."""
    folder, source = tmp_path_factory.mktemp("seedbed"), ROOT / "tests/cuda/cases/kernels.c"
    flags = [f"-I{ROOT}", "-ffp-contract=off"]
    call(build / "bin/weft", "rewrite", *FORCED, "-o", folder, source, "--", *flags)
    shutil.copytree(build / "include/weft", folder / "weft")
    call("cc", *flags, source, "-o", folder / "plain")
    return folder, run(folder / "plain").stdout


@pytest.mark.parametrize("fault", [None, *one_in(6, FAULTS, first=2)])
def test_a_seeded_fault_is_caught(fault, seedbed, build, tmp_path):
    standin, (original, expected) = Standin(build), seedbed
    folder = Path(shutil.copytree(original, tmp_path / "copy"))
    if fault:
        name, right, wrong = FAULTS[fault]
        text = (folder / name).read_text()
        assert right in text
        (folder / name).write_text(text.replace(right, wrong))
    kernels, program = folder / "kernels.o", folder / "program"
    nvcc = [standin.nvcc, f"-I{folder}", "-include", "unistd.h"]
    call(*nvcc, "-c", folder / "kernels.weft.cu", "-o", kernels)
    parts = [*folder.glob("*.c"), kernels, build / "lib/libweft.a", *standin.libraries]
    flags = ["-Og", "-ffp-contract=off", f"-I{ROOT}", f"-I{folder}"]
    call("cc", *flags, *parts, "-lm", "-o", program)
    result = run(program, devices=2, races="all")
    is_caught = "standin:" in result.stderr or result.stdout != expected
    assert is_caught == bool(fault), result.stderr


# ---- nvcc


@pytest.mark.skipif(not NVCC, reason=NO_NVCC)
@pytest.mark.parametrize("name", one_in(2, [*VISION, "heat"]))
def test_nvcc_neither_warns_nor_spills(name, build, tmp_path):
    options = ["--to", "cuda", "--gpus", 2, "--cores", 2, *region_of(name)]
    call(build / "bin/weft", "rewrite", *options, "-o", tmp_path, *sources(name))
    (source,) = tmp_path.rglob("*.cu")
    assert "weft_launch<" in source.read_text()
    assert faults_of_nvcc(source, build, frames=True) == []

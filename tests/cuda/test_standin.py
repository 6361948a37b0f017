"""The stand-in toolkit passes correct programs, and catches each kind of fault."""

import functools
import re
import subprocess
from pathlib import Path

import pytest
from support import cuda
from support.sampling import one_in

PROGRAMS = Path(__file__).parent / "standin/programs"
NAMES = sorted(source.stem for source in PROGRAMS.glob("*.cu"))
FLAGS = ["-O2", "-std=c++17", "--fmad=false", "-arch=sm_75", "-Xcompiler", "-Wall,-fPIC"]


def call(*command, environment=None):
    words = list(map(str, command))
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=300)


def succeed(*command, environment=None):
    result = call(*command, environment=environment)
    assert (result.returncode, result.stderr) == (0, "")


def make_program(standin, name, folder, *link_flags, **settings):
    part, program = folder / f"{name}.o", folder / name
    environment = standin.environment(**settings)
    succeed(
        standin.nvcc, *FLAGS, "-c", PROGRAMS / f"{name}.cu", "-o", part, environment=environment
    )
    succeed("gcc", *link_flags, part, *standin.libraries, "-lm", "-o", program)
    return program


@pytest.fixture(scope="module")
def standin(build):
    return cuda.Standin(build)


@pytest.fixture(scope="module")
def run(standin, tmp_path_factory):
    @functools.cache
    def program(name, checks):
        return make_program(standin, name, tmp_path_factory.mktemp(name), checks=checks)

    def run_program(name, fault="", checks=1, **settings):
        environment = standin.environment(**{"devices": 2, **settings})
        return call(program(name, checks), fault, environment=environment)

    return run_program


@pytest.mark.parametrize("name", NAMES)
def test_correct_programs_pass(run, name):
    for order in ("lazy", "eager", 1, 2, 3):
        for threads in ("forward", "reverse"):
            result = run(name, order=order, threads=threads, races="all")
            assert result.returncode == 0, result.stderr


@pytest.mark.skipif(not cuda.NVCC, reason=cuda.NO_NVCC)
@pytest.mark.parametrize("name", one_in(4, NAMES))
def test_the_programs_are_cuda(name, tmp_path):
    result = call(cuda.NVCC, *FLAGS, "-c", PROGRAMS / f"{name}.cu", "-o", tmp_path / "part.o")
    assert result.returncode == 0, result.stderr


FAULTS = [
    ("pipeline", "missing-copy", {}, "wrong: results"),
    ("pipeline", "missing-wait", {}, "wrong: results"),
    ("pipeline", "missing-synchronize", {}, "wrong: results"),
    ("pipeline", "early-reuse", {}, "wrong: results"),
    ("pipeline", "long-copy", {}, "error 1 "),
    ("pipeline", "wrong-stream", {}, "error 400 "),
    ("pipeline", "missing-bounds-test", {}, "out of bounds"),
    ("pipeline", "one-too-many", {}, "out of bounds, at offset 4000 of 4000 bytes"),
    ("pipeline", "missing-bounds-test", {"checks": 0}, "out of bounds"),
    ("pipeline", "wrong-device", {}, "device 0.* touches memory of device 1"),
    ("pipeline", "wrong-device", {"checks": 0}, "device 0.* touches memory of device 1"),
    ("pipeline", "host-pointer", {}, "not device memory"),
    ("pipeline", "device-pointer", {}, "the host touches memory of device 0"),
    ("blocks", "missing-barrier", {"threads": "forward"}, "of shared memory races"),
    ("blocks", "missing-barrier", {"threads": "reverse"}, "of shared memory races"),
    ("blocks", "missing-barrier", {"checks": 0}, r"wrong: fetch\(output"),
    ("blocks", "split-barrier", {}, "and others at that of"),
    ("blocks", "missing-clear", {}, r"wrong: fetch\(sums\)"),
    ("blocks", "missing-shared-atomic", {}, "of shared memory races"),
    ("blocks", "missing-atomic", {"races": "all"}, "of device memory races.* another block"),
    ("blocks", "rival-writes", {}, "write of shared memory races with the write"),
    ("blocks", "long-index", {}, "out of bounds of an array"),
    ("blocks", "misaligned", {}, "misaligned address"),
    ("blocks", "absent-lane", {}, "lanes of their warp that never come"),
]


@pytest.mark.parametrize(("name", "fault", "settings", "message"), FAULTS)
def test_a_fault_is_caught(run, name, fault, settings, message):
    result = run(name, fault, **settings)
    assert result.returncode != 0
    assert re.search(message, result.stderr), result.stderr


def test_ordinary_memory_is_copied_before_the_call_returns(run):
    assert run("pipeline", "ordinary-memory").returncode == 0


def test_the_order_decides_whether_a_missing_wait_shows(run):
    assert run("pipeline", "missing-wait", order="eager").returncode == 0
    statuses = {run("pipeline", "missing-wait", order=seed).returncode for seed in range(40)}
    assert statuses == {0, 1}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"devices": 0}, "error 100 .*cudaGetDeviceCount"),
        ({"driver": 0}, "error 35 .*cudaGetDeviceCount"),
        ({"memory": 7999}, "error 2 .*cudaMalloc"),
        ({"fail": "cudaMalloc:9,cudaMemcpyAsync:2"}, "error 999 .*cudaMemcpyDeviceToHost"),
        ({"fail": "cudaLaunchKernel:1:209"}, "error 209 .*launch"),
        ({"fail": "kernel:1"}, "error 719 .*cudaStreamSynchronize"),
        ({"order": "late"}, "STANDIN_ORDER cannot be 'late'"),
    ],
)
def test_a_call_fails_on_request(run, settings, message):
    assert re.search(message, run("pipeline", **{"devices": 1, **settings}).stderr)


def test_a_failed_kernel_is_sticky(run):
    assert run("api", "failed-kernel", fail="kernel:2").returncode == 0


def test_kernels_flush_to_zero_on_request(run):
    assert "wrong: fetch(results + 1)" in run("api", flush_to_zero=1).stderr


def test_the_report_counts_each_device(run, tmp_path):
    run("pipeline", devices=3, memory=8000, report=tmp_path / "report")
    expected = cuda.Device(1, 4000, 4000, allocations=2, peak_bytes=8000, streams=3, host_threads=1)
    assert cuda.devices((tmp_path / "report").read_text()) == [expected] * 3


@pytest.mark.parametrize("flags", ["-O0", "-Og"])
def test_the_checks_hold_with_little_optimisation(standin, flags, tmp_path):
    for name in NAMES:
        program = make_program(standin, name, tmp_path, flags=flags)
        succeed(program, environment=standin.environment(devices=2, races="all", report=""))


@pytest.mark.parametrize(("tree", "checks"), [("asan", "address,undefined"), ("tsan", "thread")])
@pytest.mark.thorough
def test_it_runs_under_a_sanitizer(other_build, tree, checks, tmp_path):
    standin = cuda.Standin(other_build(tree, "standin", SANITIZE=checks))
    for name in ("pipeline", "blocks"):
        program = make_program(standin, name, tmp_path, f"-fsanitize={checks}", flags="-Og")
        succeed(program, environment=standin.environment(devices=3, order=1, report=""))


def test_nvcc_names_its_libraries(standin):
    printed = call(standin.nvcc, "--dryrun", "-c", "any.cu").stderr
    folders = re.findall(r'"-L([^"]*)"', re.search(r"#\$ LIBRARIES=.*", printed)[0])
    assert (Path(folders[-1]) / "libcudart_static.a").is_file()


def test_nvcc_refuses_an_option_of_the_host_compiler(standin):
    assert "Unknown option '-fPIC'" in call(standin.nvcc, "-fPIC", "-c", "any.cu").stderr


def test_statistics_are_parsed():
    line = "weft: a.c:7: step: on GPUs 1, with 2 kernels, 3 bytes in and 4 out; on cores 5"
    assert cuda.offloads(f"{line}\n{line} (no GPU (yet))\n") == [
        cuda.Offload("a.c", 7, "step", 1, 2, 3, 4, 5, reason) for reason in (None, "no GPU (yet)")
    ]

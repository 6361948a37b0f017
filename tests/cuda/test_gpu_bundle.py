"""Runs a reduced GPU bundle under the stand-in toolkit, whose figures mean nothing."""

import re
import shutil
import subprocess
import sys
import tarfile

import pytest
from support.cuda import Standin
from support.targets import ROOT

NPP_LIBRARIES = ["ial", "idei", "if", "im", "ist", "itc", "c"]
ONE_CHECK = ["--only", "image/toggle", "--no-timings"]


def write_script(path, *lines):
    path.write_text("\n".join(["#!/bin/bash", *lines, ""]))
    path.chmod(0o755)
    return path


class Bundle:
    def __init__(self, archive, folder, standin):
        with tarfile.open(archive) as opened:
            opened.extractall(folder / "odd name")
        self.folder, self.standin = folder, standin
        self.root = folder / "odd name/weft-gpu-bundle"

    def run(self, *options, devices=1, **variables):
        tools = {
            "NVCC": self.standin.nvcc,
            "CC": write_script(self.folder / "cc", 'exec cc "$@" -Og'),  # only to save time
            "COMPUTE_SANITIZER": "absent",
        }
        environment = self.standin.environment(devices=devices, report="", flags="-Og")
        environment |= {name: str(value) for name, value in (tools | variables).items()}
        command = [self.root / "run", "--jobs", "2", "--seconds", "1800", *options]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def npp(self):
        folder = self.folder / "npp"
        shutil.copytree(ROOT / "tests/cuda/npp", folder)
        (folder / "lib").mkdir()
        for name in NPP_LIBRARIES:
            (folder / f"lib/libnpp{name}.a").write_text("!<arch>\n")
        return folder

    def sanitizer(self, faulted_tool=""):
        """It runs the program, and finds an error only as that tool."""
        return write_script(
            self.folder / "sanitizer",
            "declare -A given",
            "while [[ $1 == --* ]]; do given[$1]=$2 && shift 2; done",
            f'[[ ${{given[--tool]-memcheck}} == "{faulted_tool}" ]] || exec "$@"',
            'echo "a hazard" >"${given[--log-file]}" && exit "${given[--error-exitcode]}"',
        )


@pytest.fixture(scope="module")
def archive(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "bundle.tar.gz"
    command = [sys.executable, ROOT / "tests/bench/gpu/pack.py", "--build", build, "--output", path]
    command += ["--small", "--cores", "2", "--gpus", "2", "--random", "1"]
    subprocess.run([*command, "--samples", "toggle", "adaptive", "cruise"], check=True)
    return path


@pytest.fixture
def bundle(archive, build, tmp_path):
    return Bundle(archive, tmp_path, Standin(build))


def row(report, heading, name):
    """The cells of a row in the first table with that heading."""
    return re.search(rf"^  {name} (.*)", report.partition(heading)[2], re.MULTILINE)[1].split()


@pytest.mark.thorough
def test_checks_and_times_every_contender(bundle):
    result = bundle.run("--npp", bundle.npp(), devices=2, COMPUTE_SANITIZER=bundle.sanitizer())
    report = result.stdout
    assert result.returncode == 0, report + result.stderr
    assert "NO FIGURE BELOW IS A RESULT" in report
    assert "there are messages" not in report
    # Five programs on one GPU and on two; then three tools on all but the serial one.
    assert "checks: 10 passed, 0 failed, 0 skipped" in report
    assert "sanitizer: 24 passed, 0 failed, 0 skipped" in report

    assert "2 GPUs" in report
    assert all(float(cell) > 0 for cell in row(report, "Images at 48x24", "toggle"))
    assert all(float(cell) > 0 for cell in row(report, "Copies", "copies"))
    # So small a model stays on the cores unless it is forced.
    speedups = row(report, "The aim is over 15.71", "adaptive")
    assert (speedups[1], speedups[4]) == ("-", "MISSED")
    assert "model/adaptive cuda: the scheduler keeps it on the cores" in report

    # To the stand-in's events, each launch takes a millisecond and nothing else takes any time.
    weft, unfused, npp, launches, megabytes, *_ = row(report, "The aim is 50%", "toggle")
    assert (weft, unfused, npp) == (launches, "16", "7")
    assert float(megabytes) == pytest.approx(2 * 48 * 24 / 1e6, rel=0.01)


@pytest.mark.thorough
def test_fails_on_a_wrong_result(bundle):
    kernels = bundle.root / "programs/image/toggle/cuda/toggle.weft.cu"
    text = kernels.read_text()
    assert "weft_sup(" in text
    kernels.write_text(text.replace("weft_sup(", "weft_inf("))
    result = bundle.run(*ONE_CHECK)
    assert result.returncode == 1
    assert "FAILED checks image/toggle cuda: the results differ" in result.stdout


@pytest.mark.thorough
def test_fails_on_a_fallback(bundle):
    result = bundle.run(*ONE_CHECK, STANDIN_FAIL="cudaMallocHost:1")
    assert result.returncode == 1
    assert re.search("FAILED checks .*: a region ran on the cores: .*pinned memory", result.stdout)


@pytest.mark.thorough
def test_fails_on_a_finding_of_the_sanitizer(bundle):
    result = bundle.run(*ONE_CHECK, COMPUTE_SANITIZER=bundle.sanitizer("racecheck"))
    assert result.returncode == 1
    assert "sanitizer: 2 passed, 1 failed" in result.stdout
    assert "racecheck finds errors" in result.stdout


@pytest.mark.thorough
def test_names_what_the_deadline_cuts(bundle):
    stuck = write_script(bundle.folder / "stuck", "[[ $1 == --version ]] || exec sleep 600")
    result = bundle.run(*ONE_CHECK, "--seconds", "10", CC=stuck)
    assert result.returncode == 3
    assert "SKIPPED for lack of time: image/toggle cuda" in result.stdout


def test_needs_a_gpu(bundle):
    result = bundle.run(devices=0)
    assert result.returncode == 2
    assert "there is no GPU" in result.stderr


def test_needs_nvcc(bundle):
    result = bundle.run(NVCC="absent")
    assert result.returncode == 2
    assert "there is no nvcc" in result.stderr

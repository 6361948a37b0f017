"""Programs with tasks, built for GPUs, must print what a plain build prints.

Those in cases/ are about kernels and copies; ../tasks/task_case.py says how to read them. Of the
cases for the cores a sample runs too, and under `make test-all` all of them.
"""

import sys
from pathlib import Path

import pytest
from support.cuda import NO_NVCC, NVCC, Standin, faults_of_nvcc, offloads
from support.sampling import either, one_in
from support.targets import TARGETS

sys.path.append(str(Path(__file__).parents[1] / "tasks"))

import test_task_cases as on_cores  # noqa: E402
from task_case import TaskCase  # noqa: E402
from task_reports import messages  # noqa: E402

CASES = {path.name.split(".")[0]: path for path in sorted(Path(__file__).parent.glob("cases/*"))}
WITH_KERNELS = [
    "extremes",
    "graphs",
    "image_region",
    "model_state",
    "old_model",
    "sums",
    "two_threads",
]
FOR_GPUS = ["--to", "cuda", "--gpus", "3"]
SETTINGS = [
    {"STANDIN_DEVICES": 1, "STANDIN_ORDER": "lazy", "WEFT_THREADS": 2},
    {"STANDIN_DEVICES": 2, "STANDIN_ORDER": "eager", "WEFT_THREADS": 5},
    {"STANDIN_DEVICES": 3, "STANDIN_ORDER": "7", "WEFT_THREADS": 1},
]


def build_and_run(case, folder, build):
    """Returns the explanation, the faults of the output, and the statistics of each setting."""
    run, nvcc = TARGETS["native"].run, str(Standin(build).nvcc)
    explanation = on_cores.build_both(case, folder, build, *FOR_GPUS, WEFT_NVCC=nvcc)
    expected = run(folder / "plain")
    assert expected.returncode == 0 and expected.stdout
    faults, statistics = [], []
    for setting in SETTINGS:
        actual = run(folder / "woven", WEFT_STATS=1, STANDIN_RACES="all", **setting)
        faults += on_cores.faults_of_output(expected, actual, setting)
        faults += on_cores.faults_of_regions(case, explanation, actual.stderr)
        statistics.append(offloads(actual.stderr))
    return explanation, faults, statistics


def explains(demand, region):
    return region.refusals and demand.covers_region(region.name) and demand.value in region.reason


def faults_of_refusals(case, regions):
    allowed = case.demanding("on cores")
    for region in regions:
        if region.refusals and not any(explains(demand, region) for demand in allowed):
            yield f"{region.name} ran on the cores: {region.reason}"
    for demand in allowed:
        if not any(explains(demand, region) for region in regions):
            yield f"{demand}, but it did not"


def faults_of_copies(case, regions):
    for demand in case.demanding("copies"):
        (region,) = (each for each in regions if demand.covers_region(each.name))
        moved = f"{region.bytes_in / region.runs:.0f} {region.bytes_out / region.runs:.0f}"
        if moved != demand.value:
            yield f"{demand}, but it moves {moved}"


def report(faults):
    if faults:
        pytest.fail("\n".join(dict.fromkeys(faults)), pytrace=False)


@pytest.mark.parametrize("name", CASES)
def test_case_for_gpus(name, tmp_path, build):
    case = TaskCase(CASES[name])
    explanation, faults, statistics = build_and_run(case, tmp_path, build)
    said = messages(explanation)
    faults += [*on_cores.faults_of_loops(case, said), *on_cores.faults_of_phrases(case, said)]
    for regions in statistics:
        faults += faults_of_refusals(case, regions)
    report([*faults, *faults_of_copies(case, statistics[0])])
    assert all(any(each.kernels for each in regions) for regions in statistics)


@pytest.mark.parametrize("name", either(["sums"], list(on_cores.CASES)))
def test_case_for_cores(name, tmp_path, build):
    _, faults, statistics = build_and_run(TaskCase(on_cores.CASES[name]), tmp_path, build)
    report(faults)
    assert name not in WITH_KERNELS or all(any(each.kernels for each in run) for run in statistics)


@pytest.mark.skipif(not NVCC, reason=NO_NVCC)
@pytest.mark.parametrize("name", one_in(3, CASES, first=2))
def test_nvcc_takes_the_case(name, tmp_path, build):
    case = TaskCase(CASES[name])
    case.write(tmp_path)
    rewrite = [build / "bin/weft", "rewrite", "-i", *case.options, *FOR_GPUS, *case.sources]
    on_cores.compile_in(tmp_path, *rewrite, "--", *on_cores.FLAGS, *case.words("flags"))
    assert faults_of_nvcc(tmp_path / f"{name}.weft.cu", build, frames=True) == []

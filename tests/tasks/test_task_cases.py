"""Programs with tasks, built by `weft cc`, must print what a plain build prints."""

import json
import os
import re
import subprocess
from itertools import zip_longest
from pathlib import Path

import pytest
from support.targets import NATIVE_SETS, ROOT, TARGETS
from task_case import TaskCase
from task_reports import KERNEL, NO_KERNEL, SERIAL, SPLIT, TEAMS, messages, regions, tallies

CASES = {path.name.split(".")[0]: path for path in sorted(Path(__file__).parent.glob("cases/*"))}
FLAGS = ["-ffp-contract=off", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{ROOT}"]
THREADS = (1, 2, 5)


def compile_in(folder, *command, **variables):
    environment = os.environ | {"WEFT_CC": "gcc"} | variables
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stderr


def build_both(case, folder, build, *options, **variables):
    """Makes `plain` and `woven`, and returns the explanation."""
    case.write(folder)
    flags = [*FLAGS, *case.words("flags")]
    for name in case.words("opaque"):
        compile_in(folder, "gcc", *flags, "-c", name)
    inputs = [*flags, *case.sources, *folder.glob("*.o")]
    library = [f"-I{build}/include", f"-L{build}/lib", "-lweft", "-lpng"]
    compile_in(folder, "gcc", "-O0", *inputs, *library, "-lm", "-o", "plain")
    weft = [build / "bin/weft", "cc", "--explain", *case.options, *options]
    return compile_in(folder, *weft, "-O2", *inputs, "-lm", "-o", "woven", **variables)


def faults_of_loops(case, said):
    for mark in case.marks:
        texts = [each.text for each in said if (each.file, each.line) == (mark.file, mark.line)]
        is_split, is_serial = (any(words in text for text in texts) for words in (SPLIT, SERIAL))
        holds = {
            "split": is_split and not is_serial,
            "serial": is_serial and not is_split,
            "untouched": not is_split,
            "kernel": KERNEL in texts,
            "teams": TEAMS in texts,
            "cores": is_split and any(NO_KERNEL in text for text in texts),
        }
        if not holds[mark.kind]:
            yield f"{mark.file}:{mark.line}: the loop should be {mark.kind}, but it says {texts}"


def faults_of_phrases(case, said):
    for demand in case.demanding("says", "never says"):
        texts = [each.text for each in said if demand.covers(each.file, each.line)]
        if any(demand.value in text for text in texts) != (demand.key == "says"):
            yield f"{demand}, but it says {texts}"


def excuses(demand, tally):
    is_reason = demand.value == "for any reason" or demand.value in tally.reason
    return tally.fallbacks and demand.covers_region(tally.region) and is_reason


def faults_of_regions(case, explanation, statistics):
    counted = tallies(statistics)
    for region in sorted(regions(explanation) - {each.region for each in counted if each.runs}):
        yield f"{region} never ran"
    if any(mark.kind == "split" for mark in case.marks) and not any(each.runs for each in counted):
        yield "no region ran"
    allowed = case.demanding("falls back", "may fall back")
    for tally in counted:
        if tally.fallbacks and not any(excuses(demand, tally) for demand in allowed):
            yield f"{tally.region} fell back: {tally.reason}"
    for demand in case.demanding("falls back"):
        if not any(excuses(demand, tally) for tally in counted):
            yield f"{demand}, but it did not"


def faults_of_workers(case, threads, report):
    for demand in case.demanding("workers"):
        count = int(re.search(r"Threads:\s*(\d+)", report)[1])
        if not (1 < count <= threads if demand.value == "some" and threads > 1 else count == 1):
            yield f"{demand}, but {count} threads exist where {threads} are allowed"


def faults_of_output(expected, actual, setting):
    if actual.returncode:
        yield f"with {setting} it exits with {actual.returncode}: {actual.stderr[-2000:]}"
    pairs = enumerate(zip_longest(expected.stdout.splitlines(), actual.stdout.splitlines()), 1)
    wrong = [(number, ours, theirs) for number, (ours, theirs) in pairs if ours != theirs]
    for number, ours, theirs in wrong[:3]:
        yield f"with {setting}, line {number} is WRONG: {theirs!r}, not {ours!r}"


def settings(case):
    for extra in [{}, *(dict([word.split("=")]) for word in case.words("also with"))]:
        yield from ({"WEFT_THREADS": threads} | extra for threads in THREADS)
    yield from ({"WEFT_THREADS": 2, "WEFT_ISA": name} for name in NATIVE_SETS[:-1])


@pytest.mark.parametrize("name", CASES)
def test_task_case(name, tmp_path, build):
    case, run = TaskCase(CASES[name]), TARGETS["native"].run
    explanation = build_both(case, tmp_path, build)
    expected = run(tmp_path / "plain")
    assert expected.returncode == 0 and expected.stdout

    faults = []
    for setting in settings(case):
        actual = run(tmp_path / "woven", WEFT_STATS=1, **setting)
        faults += faults_of_output(expected, actual, setting)
        if actual.returncode == 0:
            faults += faults_of_regions(case, explanation, actual.stderr)
            faults += faults_of_workers(case, setting["WEFT_THREADS"], actual.stderr)
    said = messages(explanation)
    faults += [*faults_of_loops(case, said), *faults_of_phrases(case, said)]
    if faults:
        pytest.fail("\n".join(dict.fromkeys(faults)), pytrace=False)


def test_a_profile_is_written_and_read(tmp_path, build):
    case, run, profile = TaskCase(CASES["much_work"]), TARGETS["native"].run, tmp_path / "p.json"
    build_both(case, tmp_path, build, "--instrument")
    expected = run(tmp_path / "plain").stdout
    assert run(tmp_path / "woven", WEFT_PROFILE=profile).stdout == expected
    assert json.loads(profile.read_text())["version"] == 1
    assert "fixed_length" in profile.read_text()

    explanation = build_both(case, tmp_path, build, "--use-profile", profile)
    assert "warning" not in explanation
    assert list(faults_of_loops(case, messages(explanation))) == []
    assert run(tmp_path / "woven").stdout == expected


@pytest.mark.parametrize(("name", "count"), [("much_work", 2), ("branches", 6), ("taps", 3)])
def test_split_loops_vectorise_with_no_test_for_overlap(name, count, tmp_path, build):
    case = TaskCase(CASES[name])
    case.write(tmp_path)
    rewrite = [build / "bin/weft", "rewrite", "-i", *case.options, *case.sources]
    compile_in(tmp_path, *rewrite, "--", *FLAGS)
    flags = [*FLAGS, f"-I{build}/include", "-O3", "-fopt-info-vec-optimized"]
    report = compile_in(tmp_path, "gcc", *flags, "-c", f"{name}.weft.c")
    assert len(set(re.findall(r":(\d+):\d+: optimized: loop vectorized", report))) >= count
    assert "because of possible aliasing" not in report

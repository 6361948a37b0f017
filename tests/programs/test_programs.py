"""Awkward programs, rewritten, must print what they print when a plain compiler builds them."""

import os
import re
import subprocess
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import pytest
from program_case import Case
from random_program import random_program
from support.sampling import either, one_in
from support.targets import BEST_VARIANTS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CASES = {path.name.split(".")[0]: path for path in sorted((HERE / "cases").iterdir())}
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"]
REMARK = re.compile(r"(?m)^([\w.]+):(\d+):\d+: (?:remark|note): (.*(?:\n    (?:[A-Z]|  [a-z]).*)*)")
TALLY = re.compile(r"(?m)^weft: \S+ (\w+): ran (\d+), fell back \d+(?: \((.*)\))?$")


def run(*command, folder, status=0, **variables):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status, done.stderr[-4000:]
    return done


@dataclass
class Copy:
    """A case's files in a folder of their own."""

    case: Case
    folder: Path
    build: Path

    def __post_init__(self):
        self.case.write(self.folder)
        self.inputs = {name: name for name in self.case.sources}

    def weft(self, *arguments, tree=None, status=0):
        command = [(tree or self.build) / "bin/weft", *arguments, *self.case.sources]
        return run(*command, "--", f"-I{ROOT}", *self.case.flags, folder=self.folder, status=status)

    def compile(self, compiler, *arguments):
        includes = [f"-I{self.build}/include", f"-I{ROOT}"]
        run(*compiler, "-O2", *WARNINGS, *includes, *arguments, folder=self.folder)

    def rewrite(self):
        explanation = self.weft("rewrite", "-i", "--explain").stderr
        for generated in self.folder.glob("*.weft.c"):
            self.compile(["cc"], either("-Og", "-O1"), BEST_VARIANTS, "-c", generated.name)
        return explanation

    def outcome(self, *flags):
        flags = [*self.case.flags, *flags]
        self.compile(["clang-19"], "-fsyntax-only", *flags, *self.case.sources)
        objects = self.folder.glob("*.weft.o")
        libraries = [f"-L{self.build}/lib", "-lweft", "-lpng", "-lm", "-pthread"]
        self.compile(["cc"], *flags, *self.inputs.values(), *objects, *libraries)
        frames = self.folder / "frames.pgm"
        frames.write_bytes(b"".join(frame(seed) for seed in (3, 5, 7)))
        channels = {"FREIA_IN0": str(frames), "FREIA_OUT0": "sent0.pgm", "FREIA_OUT1": "sent1.pgm"}
        done = run("./a.out", folder=self.folder, WEFT_STATS="1", **channels)
        sent = [path.read_bytes() for path in sorted(self.folder.glob("sent*.pgm"))]
        return (done.stdout.splitlines(), sent), done.stderr

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def recompile_alone(self, name):
        self.inputs[name] = f"{name}.o"
        self.compile(
            [self.build / "bin/weft", "cc"], *self.case.flags, "-c", name, "-o", f"{name}.o"
        )


def frame(seed):
    """Of the size that support.h gives its pictures."""
    return b"P5\n37 21\n255\n" + bytes(index * index * seed % 251 for index in range(37 * 21))


def faults_of_explanation(case, explanation):
    remarks = REMARK.findall(explanation)
    for demand in case.demanding("says") + case.demanding("never says"):
        said = [text for file, line, text in remarks if demand.covers(file, int(line))]
        if not said or any(demand.value in text for text in said) != (demand.key == "says"):
            yield f"{demand}, but it says {said}"


def faults_of_statistics(case, statistics):
    tallies = TALLY.findall(statistics)
    fallbacks = [(region, reason) for region, _, reason in tallies if reason]
    expected = case.demanding("falls back")
    if not any(int(runs) for _, runs, _ in tallies):
        yield "no region ran"
    for region, reason in fallbacks:
        if not any(each.covers_region(region) and each.value in reason for each in expected):
            yield f"{region} fell back: {reason}"
    for each in expected:
        if not any(each.covers_region(name) and each.value in why for name, why in fallbacks):
            yield f"{each}, but it did not"
    for each in case.demanding("library operations"):
        if f"library: {each.value} operations" not in statistics:
            yield f"{each}, but {statistics.splitlines()[-1]}"


def assert_same(actual, expected):
    (lines, frames), (expected_lines, expected_frames) = actual, expected
    assert not [pair for pair in zip_longest(lines, expected_lines) if pair[0] != pair[1]]
    assert lines and frames == expected_frames


def check(case, folder, build):
    plain, woven = (Copy(case, folder / name, build) for name in ("plain", "woven"))
    expected, _ = plain.outcome()
    explanation = woven.rewrite()
    actual, statistics = woven.outcome()
    assert_same(actual, expected)
    faults = [*faults_of_explanation(case, explanation), *faults_of_statistics(case, statistics)]
    assert not faults, "\n".join(faults)
    woven.weft("rewrite", "--check")
    for demand in case.demanding("also under"):
        flags = demand.value.split()
        assert_same(woven.outcome(*flags)[0], plain.outcome(*flags)[0])
    for demand in case.demanding("edit"):
        name, old, new = demand.value.split()
        for copy in (plain, woven):
            copy.edit(name, old, new)
        woven.recompile_alone(name)
        edited, _ = plain.outcome()
        assert edited != expected, f"{demand}, which changes nothing"
        assert_same(woven.outcome()[0], edited)
        expected = edited


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path, build):
    check(Case.read(CASES[name]), tmp_path, build)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEFT_RANDOM_PROGRAMS", "2"))))
def test_random_program(seed, tmp_path, build):
    case = Case({"random.c": "/* flags: -w */\n" + random_program(seed, function_count=8)})
    plain, woven = (Copy(case, tmp_path / name, build) for name in ("plain", "woven"))
    woven.rewrite()
    actual, statistics = woven.outcome()
    assert_same(actual, plain.outcome()[0])
    assert sum(int(runs) for _, runs, _ in TALLY.findall(statistics)) >= 8


@pytest.fixture(scope="session")
def sanitized(other_build):
    return other_build("asan", "all", SANITIZE="address,undefined")


@pytest.mark.parametrize("name", CASES)
@pytest.mark.thorough
def test_sanitized_tool_makes_the_same_rewrite(name, tmp_path, build, sanitized):
    copy = Copy(Case.read(CASES[name]), tmp_path / "case", build)
    rewrites = [copy.weft("diff", "--generated", tree=tree).stdout for tree in (build, sanitized)]
    assert rewrites[0] and rewrites[0] == rewrites[1]


# ---- Programs too large to keep as files ----

STEP = "freia_aipo_add_const(out, out, 1);\n"
MEASURE = "freia_aipo_global_max(out, &v);\n"
LARGE_BODIES = {
    "calls": STEP * 5000,
    "calls between prints": (STEP + 'puts("");\n') * 2000,
    "checked calls": "if (freia_aipo_not(out, out)) return -1;\n" * 2000,
    "declarations": "".join(f"int v{i} = n + {i};\n{STEP}v += v{i};\n" for i in range(2000)),
    "nested blocks": "{\n" * 250 + STEP + "}\n" * 250,
    "nested branches": "".join(f"if (n > {i}) {{\n" for i in range(100)) + STEP + "}\n" * 100,
    "nested loops": "for (int i = 0; i < n; i++)\n" * 30 + STEP,
    "nested constant loops": "for (int i = 0; i < 100; i++)\n" * 5 + STEP,
    "else-if chain": "".join(f"if (n == {i})\n{STEP}else\n" for i in range(300)) + STEP,
    "cases": "switch (n) {\n" + "".join(f"case {i}:\n{STEP}" for i in range(300)) + "}\n",
    "early returns": "".join(f"{STEP}if (n == {i}) return 0;\n" for i in range(300)),
    "early returns in branches": "".join(
        f"if (n & {1 << i}) {{\n{STEP}{MEASURE}if (v == {i}) return 0;\n}}\n" for i in range(30)
    ),
    "long sum": "freia_aipo_add_const(out, out, " + " + ".join(["n"] * 5000) + ");\n",
    "endless goto": f"again:\n{STEP}goto again;\n",
    "double recursion": f"{STEP}if (n) v = f(out, n - 1) + 1, v += f(out, n - 2);\n",
}


@pytest.mark.parametrize("name", one_in(3, LARGE_BODIES))
def test_large_function_is_rewritten(name, tmp_path, build):
    head = "#include <freia.h>\nint f(freia_data2d *out, int n) {\nint32_t v = n;\n"
    source = f"{head}{LARGE_BODIES[name]}return v;\n}}\n"
    copy = Copy(Case({"large.c": source}), tmp_path / "case", build)
    explanation = copy.weft("rewrite", "-i", "--explain").stderr
    assert "not rewritten" not in explanation or "recursion" in name
    assert (copy.folder / "large.weft.c").stat().st_size < 100_000 + 100 * len(source)
    copy.compile(["cc"], "-fsyntax-only", "-Wno-misleading-indentation", "large.c", "large.weft.c")


@pytest.mark.parametrize("pragma", ["weft of", "wfet off", "weft", "weft off now"])
def test_misspelt_pragma_is_a_located_error(pragma, tmp_path, build):
    source = f"#include <freia.h>\nvoid f(freia_data2d *out) {{\n#pragma {pragma}\n{STEP}}}\n"
    copy = Copy(Case({"typo.c": source}), tmp_path / "case", build)
    assert copy.weft("rewrite", "-i", status=2).stderr.startswith("typo.c:3:1: error:")
    assert [path.read_text() for path in copy.folder.iterdir()] == [source]

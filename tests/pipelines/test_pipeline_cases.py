"""Each case against its plain build; pipeline_case.py describes them."""

import subprocess
from pathlib import Path

import pytest
from pipeline_case import Case, make_inputs, run, without_statistics
from support.sampling import by_turns, one_in
from support.targets import variant_mask

CASES = {path.stem: path for path in sorted(Path(__file__).parent.glob("cases/*.c"))}
FLAGS = ["-Wall", "-Wextra", "-Werror", "-ffp-contract=off"]
SANITIZED = {"tsan": "-fsanitize=thread", "asan": "-fsanitize=address,undefined"}


def compile_with(command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def compare(case, program, build, folder):
    plain = folder / "plain"
    library = [f"-I{build}/include", f"-L{build}/lib", "-lweft", "-lpng", "-lm", "-pthread"]
    compile_with(["gcc", "-O1", *FLAGS, case.path, "-o", plain, *library])
    make_inputs(folder)
    statistics = ""
    for mode in case.modes():
        outcome = run(program, folder, mode, WEFT_STATS="1")
        assert without_statistics(outcome) == run(plain, folder, mode), mode
        statistics += outcome.errors
    case.check_statistics(statistics)


@pytest.mark.parametrize("name", CASES)
def test_case(name, build, tmp_path):
    path = CASES[name]
    case, program = Case(path), tmp_path / "rewritten"
    weft = [build / "bin/weft", "cc", "--explain", "-O2", *FLAGS]
    case.check_diagnostics(compile_with([*weft, path, "-o", program, "-lm"]))
    compare(case, program, build, tmp_path)


@pytest.mark.parametrize(("name", "target"), by_turns(one_in(3, CASES), SANITIZED))
def test_case_under_sanitizer(name, target, build, runtime_tree, tmp_path):
    path = CASES[name]
    tree, program = runtime_tree(target), tmp_path / "rewritten"
    flags = ["-O1", "-g", SANITIZED[target], "-fno-sanitize-recover=all", *FLAGS]
    inputs = [path, tree / "lib/libweft.a", "-lm"]
    compile_with([build / "bin/weft", "cc", *flags, variant_mask("sse2"), *inputs, "-o", program])
    compare(Case(path), program, build, tmp_path)

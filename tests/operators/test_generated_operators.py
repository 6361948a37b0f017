"""Generated code for every operation equals the library, and leaves nothing to it."""

import re
from dataclasses import dataclass

import pytest
from operator_cases import SUITES
from support.sampling import either
from support.suite import DRIVER, Statistics, differences, suite_source
from support.targets import NATIVE_SETS, variant_mask

ROUND = 28  # so many trials have every size at both depths; four rounds have every layout too
CALL = re.compile(r"\b(freia_[ac]ipo_\w+)\(")


@dataclass
class Plan:
    instruction_sets: list[str]
    rounds: dict[int, range]  # by the number of threads


ONE_EACH = {1: range(1), 2: range(1, 2), 5: range(2, 3)}
EVERY_LAYOUT = {1: range(4), 2: range(2), 5: range(2, 3)}
PLANS = {
    "native": Plan(either(NATIVE_SETS[-1:], NATIVE_SETS), either(ONE_EACH, EVERY_LAYOUT)),
    "aarch64": Plan(["neon"], ONE_EACH),
    "asan": Plan(NATIVE_SETS[-1:], ONE_EACH),
    "tsan": Plan(NATIVE_SETS[-1:], {5: range(3, 4)}),
    "emulated": Plan(["avx512"], ONE_EACH),
}


def sample(programs):
    """Enough for every operation to occur."""
    chosen = either([], list(programs))
    for program in programs:
        if not any(CALL.search(program.body)[0] in each.body for each in chosen):
            chosen.append(program)
    return chosen


def run_trials(target, program, rounds, **setting):
    result = target.run(program, rounds.start * ROUND, len(rounds) * ROUND, "mixed", **setting)
    assert result.returncode == 0, (setting, result.stderr[:4000])
    assert set(re.findall(r"status=(\S+)", result.stdout)) == {"0"}
    return result


@pytest.mark.parametrize("target", either(["native"], list(PLANS)))
@pytest.mark.parametrize("suite", SUITES)
def test_equals_the_library(suite, target, builder, tmp_path):
    plan, native, tools = PLANS[target], builder("native"), builder(target)
    programs, source = SUITES[suite], tmp_path / "suite.c"
    source.write_text(suite_source(programs))
    plain = native.plain(source, tmp_path, native.compile(DRIVER, tmp_path))
    flags = [variant_mask(*plan.instruction_sets), "-Wall", "-Wextra", *either(["-Og"], [])]
    rewritten = tools.rewritten(source, tmp_path, tools.compile(DRIVER, tmp_path), flags=flags)

    for threads, rounds in plan.rounds.items():
        expected = run_trials(native.target, plain, rounds)
        for instruction_set in plan.instruction_sets:
            setting = {"WEFT_ISA": instruction_set, "WEFT_THREADS": threads}
            actual = run_trials(tools.target, rewritten, rounds, WEFT_STATS=1, **setting)
            wrong = differences(expected.stdout, actual.stdout)
            assert not wrong, "\n".join([str(setting), *wrong[:20]])
            statistics = Statistics.parse(actual.stderr)
            assert (statistics.fallbacks, statistics.library_operations) == ([], 0), setting
            assert statistics.runs >= len(programs) * len(rounds) * ROUND, setting


def test_no_operation_is_left_out(root):
    headers = "".join(path.read_text() for path in root.glob("headers/freia*Op*.h"))
    cases = "".join(program.body for programs in SUITES.values() for program in programs)
    assert set(CALL.findall(cases)) == set(CALL.findall(headers))

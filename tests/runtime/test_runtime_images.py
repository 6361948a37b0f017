"""The vector operators and the stage engine equal the library on every instruction set."""

import platform
import subprocess

import pytest
from support.sampling import by_turns
from support.targets import VARIANTS


@pytest.mark.parametrize(("tree", "instruction_set"), VARIANTS)
def test_operators(run_program, tree, instruction_set):
    assert run_program(tree, "operators", WEFT_ISA=instruction_set) == ""


@pytest.mark.parametrize(("variant", "threads"), by_turns(VARIANTS, [5, 1, 2]), ids=str)
def test_stages(run_program, variant, threads):
    tree, instruction_set = variant
    settings = {"WEFT_ISA": instruction_set, "WEFT_THREADS": threads}
    trials = 1000 if tree == "native" else 200
    assert run_program(tree, "random_stages", 1000 * threads, trials, **settings) == ""
    assert run_program(tree, "stages", **settings) == ""


def test_bands_do_not_race(run_program):
    assert run_program("tsan", "random_stages", 0, 150, WEFT_THREADS=5) == ""
    assert run_program("tsan", "stages", WEFT_THREADS=3) == ""


def test_more_than_2_to_the_31_pixels(run_program):
    run_program("native", "stages", "--large")


@pytest.mark.parametrize(
    "test",
    [
        "memory_does_not_grow_with_height",
        "steady_state_has_no_page_faults",
        "without_memory_nothing_is_stored",
    ],
)
def test_memory(run_program, test):
    run_program("native", "resources", test, WEFT_THREADS=2)


def test_unknown_instruction_set_gets_one_warning(run_program):
    lines = run_program("native", "stages", "correlation", WEFT_ISA="mmx").splitlines()
    assert len(lines) == 1 and lines[0].startswith("weft: warning: WEFT_ISA=mmx ")


def compile_kernel(root, compiler, *flags):
    command = [compiler, *flags, "-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Wundef", "-Werror"]
    command += [f"-I{root}/headers", "-S", "-o", "-", root / "tests/runtime/lone_kernel.c"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


@pytest.mark.parametrize("compiler", ["gcc", "clang-19", "aarch64-linux-gnu-gcc"])
def test_headers_are_quiet_among_the_users_macros(root, compiler):
    macros = [f"-D{name}=1" for name in ("in", "out", "top", "i0", "DEPTH", "MUL")]
    assert compile_kernel(root, compiler, "-std=c99", "-O2", *macros).stderr == ""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
def test_every_set_is_compiled_without_flags(root):
    assembly = compile_kernel(root, "gcc", "-O2").stdout
    for register in ("%xmm", "%ymm", "%zmm"):
        assert any("pminub" in line and register in line for line in assembly.splitlines())


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_unoptimised_kernels_warn(root, compiler):
    assert "unless compiled with -O2" in compile_kernel(root, compiler, "-O0").stderr

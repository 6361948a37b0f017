"""Builds the runtime's test programs for each way of running them."""

import fcntl
import subprocess
from pathlib import Path

import pytest
from support import targets
from support.targets import ROOT, TARGETS

HERE = Path(__file__).resolve().parent


def compile_program(name, target, tree):
    """Keeps the program in its tree, so that parallel test processes share it."""
    program = tree / "tests/runtime" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    source, library = HERE / f"{name}.c", tree / "lib/libweft.a"
    inputs = [source, library, Path(__file__), Path(targets.__file__), *HERE.glob("*.h")]
    inputs += ROOT.glob("headers/**/*.h")
    with open(program.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists() or any(i.stat().st_mtime > program.stat().st_mtime for i in inputs):
            command = [*target.compiler, f"-I{ROOT}/headers", source, library]
            command += ["-Wl,--wrap=pthread_create"] if name == "pool" else []
            command += ["-lm"] if name == "tasks" else []
            subprocess.run([*command, "-o", program], check=True)
    return program


@pytest.fixture(scope="session")
def run_program(runtime_tree):
    """run_program("asan", "pool", "fork", WEFT_THREADS=4) must succeed, and returns its stderr."""

    def run(tree, name, *arguments, **variables):
        target = TARGETS[tree]
        program = compile_program(name, target, runtime_tree(tree))
        result = target.run(program, *arguments, **variables)
        assert result.returncode == 0, result.stderr
        return result.stderr

    return run

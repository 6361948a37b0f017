"""Builds the runtime and its test programs for each way of running them."""

import fcntl
import os
import platform
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WITHOUT_FRAMES = " ".join(
    str(source.relative_to(ROOT))
    for source in sorted(ROOT.glob("runtime/**/*.c"))
    if "frames" not in source.parent.parts
)
EMULATION = f"-O1 -Wno-psabi -isystem {HERE}/emulated -include immintrin.h"


@dataclass
class Target:
    """A build tree: the ordinary one, or one that `make` builds with these variables."""

    variables: dict = field(default_factory=dict)
    flags: str = "-O2"
    launcher: tuple = ()


TARGETS = {
    "native": Target(),
    "asan": Target(
        {"SANITIZE": "address,undefined"},
        "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all",
    ),
    "tsan": Target({"SANITIZE": "thread"}, "-O1 -fsanitize=thread"),
    "aarch64": Target(
        {"CC": "aarch64-linux-gnu-gcc", "RUNTIME_SOURCES": WITHOUT_FRAMES},
        "-O2 -static",
        ("qemu-aarch64",),
    ),
    "emulated": Target({"CC": "clang-19", "CFLAGS": EMULATION}, EMULATION),
}


def compile_program(name, target, tree):
    """Keeps the program in its tree, so that parallel test processes share it."""
    program = tree / "tests/runtime" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    source, library = HERE / f"{name}.c", tree / "lib/libweft.a"
    inputs = [source, library, Path(__file__), HERE / "support.h", *ROOT.glob("headers/**/*.h")]
    with open(program.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists() or any(i.stat().st_mtime > program.stat().st_mtime for i in inputs):
            command = [target.variables.get("CC", "gcc"), "-std=c11", "-D_GNU_SOURCE"]
            command += [*target.flags.split(), f"-I{ROOT}", f"-I{ROOT}/headers", source, library]
            command += ["-Wl,--wrap=pthread_create"] if name == "pool" else []
            subprocess.run([*command, "-pthread", "-o", program], check=True)
    return program


@pytest.fixture(scope="session")
def run_program(build, other_build):
    """run_program("asan", "pool", "fork", WEFT_THREADS=4) must succeed, and returns its stderr."""
    trees = {"native": build}

    def run(tree, name, *arguments, **variables):
        target = TARGETS[tree]
        if tree == "emulated" and platform.machine() != "x86_64":
            pytest.skip("AVX-512 is emulated on x86-64 only")
        if tree not in trees:
            trees[tree] = other_build(tree, "runtime", **target.variables)
        program = compile_program(name, target, trees[tree])
        environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
        environment |= {key: str(value) for key, value in variables.items()}
        command = [*target.launcher, program, *map(str, arguments)]
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=300
        )
        assert result.returncode == 0, result.stderr
        return result.stderr

    return run

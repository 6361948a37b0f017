"""The MCAPI runtime. Each TEST in the C files here runs in a system of its own."""

import contextlib
import fcntl
import functools
import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest
from support.sampling import either
from support.targets import ROOT, TARGETS

HERE = Path(__file__).resolve().parent
THREADS = ROOT / "runtime/threads"
RUNTIME = [*ROOT.glob("runtime/mcapi/*.c"), *(THREADS / name for name in ("count.c", "wait.c"))]
SOURCES = sorted(HERE.glob("*.c"))
NAMES = re.findall(r"^TEST\((\w+)\)", "".join(path.read_text() for path in SOURCES), re.M)
CASES = [("native", name) for name in NAMES]
CASES += [(tree, name) for tree in ("asan", "tsan") for name in NAMES if "large" not in name]
CASES += either([], [("aarch64", "a_chain_streams")])


@pytest.fixture(scope="session")
def program(build):
    """Keeps each program in the build tree, so that parallel test processes share it."""

    @functools.cache
    def compile_for(tree):
        path = build / "tests/mcapi" / tree
        path.parent.mkdir(parents=True, exist_ok=True)
        inputs = [*RUNTIME, *SOURCES, HERE / "support.h", Path(__file__)]
        inputs += [*ROOT.glob("runtime/mcapi/*.h"), *ROOT.glob("headers/mca*.h")]
        with open(path.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists() or any(i.stat().st_mtime > path.stat().st_mtime for i in inputs):
                command = [*TARGETS[tree].compiler, f"-I{ROOT}/headers", *SOURCES, *RUNTIME]
                subprocess.run([*command, "-o", path], check=True)
        return path

    return compile_for


@pytest.fixture
def system():
    return uuid.uuid4().hex


@pytest.mark.parametrize(("tree", "name"), CASES)
def test_case(program, system, tree, name):
    result = TARGETS[tree].run(program(tree), name, WEFT_MCAPI_SYSTEM=system)
    assert (result.returncode, result.stderr) == (0, "")


@contextlib.contextmanager
def idle_node(program, system, node):
    """Yields the process, or None if it could not become that node. Kills it afterwards."""
    command = [program("native"), "announce_and_hang", str(node)]
    environment = {"WEFT_MCAPI_SYSTEM": system}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield process if process.stdout.readline() == b"ready\n" else None
        finally:
            process.kill()


def test_systems_are_apart(program, system):
    with idle_node(program, system, 0) as first, idle_node(program, system + "2", 0) as second:
        assert first and second


def test_programs_meet_without_a_name(program):
    """A network namespace keeps it away from the user's real default system."""
    apart = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*apart, "true"], capture_output=True).returncode != 0:
        pytest.skip("network namespaces are not available")
    command = [*apart, program("native"), "process_killed_after_sending"]
    environment = {"PATH": os.environ["PATH"]}
    assert subprocess.run(command, env=environment, timeout=60).returncode == 0


def test_nothing_outlives_the_last_process(program, system):
    sockets = Path("/proc/net/unix")
    with idle_node(program, system, 0) as first, idle_node(program, system, 1) as second:
        assert re.search(rf" @weft-mcapi\S+{system}", sockets.read_text())
        for process in (first, second):
            folder = Path(f"/proc/{process.pid}")
            files = [os.readlink(link) for link in folder.glob("fd/*") if int(link.name) > 2]
            assert all(re.match("socket:|anon_inode:|/memfd:", name) for name in files)
            shared = re.findall(r" rw-s .* +(/\S+)", (folder / "maps").read_text())
            assert shared == ["/memfd:weft-mcapi"]  # so nothing in /dev/shm, /tmp or System V
    assert system not in sockets.read_text()


@pytest.mark.parametrize("compiler", ["gcc -xc -std=c89", "g++ -xc++ -std=c++98"])
@pytest.mark.parametrize("header", ["mca.h", "mcapi_impl_spec.h", "mcapi.h"])
def test_each_header_stands_alone(compiler, header):
    flags = ["-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    subprocess.run([*compiler.split(), *flags, ROOT / "headers" / header], check=True)


@pytest.mark.parametrize("library", ["lib/libweft.a", "shared/libweft.so.*"])
def test_the_library_has_the_49_functions(build, library):
    declared = set(re.findall(r"\b(mcapi_\w+)\(", (ROOT / "headers/mcapi.h").read_text()))
    listing = subprocess.check_output(["nm", "-g", *build.glob(library)], text=True)
    assert set(re.findall(r" T (mcapi_\w+)", listing)) == declared and len(declared) == 49

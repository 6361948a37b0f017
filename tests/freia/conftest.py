import subprocess

import pytest
from freia_binding import Library


@pytest.fixture(scope="session")
def freia(build, tmp_path_factory):
    """The library of the ordinary build, loaded into this process."""
    shared = tmp_path_factory.mktemp("freia") / "libweft.so"
    archive = ["-Wl,--whole-archive", build / "lib/libweft.a", "-Wl,--no-whole-archive"]
    subprocess.run(["gcc", "-shared", "-pthread", *archive, "-lpng", "-o", shared], check=True)
    return Library(shared)


@pytest.fixture(scope="session")
def compile_with_library(root, build, other_build, tmp_path_factory):
    """Builds a program of this folder, against the ordinary or the sanitized library."""

    def compile_program(name, *libraries, sanitized):
        checks = "address,undefined"
        tree = other_build("asan", "runtime", SANITIZE=checks) if sanitized else build
        flags = [f"-fsanitize={checks}", "-fno-sanitize-recover=all"] if sanitized else []
        program = tmp_path_factory.mktemp("freia") / name
        inputs = [root / f"tests/freia/{name}.c", tree / "lib/libweft.a", *libraries, "-lpng"]
        command = ["gcc", "-g", "-pthread", *flags, f"-I{tree}/include", *inputs, "-o", program]
        subprocess.run(command, check=True)
        return program

    return compile_program

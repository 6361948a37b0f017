"""Installations of the ordinary build, and what a user does with one."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SETTINGS = ("WEFT_", "FREIA_", "MAKE", "GIT_", "PKG_CONFIG", "LD_", "DEB", "PREFIX", "DESTDIR")


def run_plainly(*command, cwd=None, **variables):
    """With none of the caller's settings."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith(SETTINGS)}
    environment |= {key: str(value) for key, value in variables.items()}
    result = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900, umask=0o077
    )
    assert result.returncode == 0, result.stderr
    return result


@dataclass
class Installation:
    prefix: Path

    def weft(self, *arguments, **options):
        return run_plainly(self.prefix / "bin/weft", *arguments, **options)

    def flags(self, *options):
        command = ["pkg-config", "--cflags", "--libs", *options, "weft"]
        printed = run_plainly(*command, PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig").stdout
        return shlex.split(printed)


@pytest.fixture(scope="session")
def run():
    return run_plainly


@pytest.fixture(scope="session")
def installation_at():
    return Installation


@pytest.fixture(scope="session")
def make(root, build):
    """Takes the build as it is, since other tests are using it."""
    return lambda *words: run_plainly("make", "-C", root, f"BUILD={build}", "-o", "all", *words)


@pytest.fixture(scope="session")
def installed(make, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed") / "my prefix"
    make("install", f"PREFIX={prefix}")
    return Installation(prefix)

"""Fixtures that every area shares: the build trees, and the photographs."""

import fcntl
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("WEFT_BUILD", "build")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    """The ordinary build tree, with bin/, include/ and lib/."""
    return BUILD


@pytest.fixture(scope="session")
def other_build():
    """Makes a target in a tree of its own: other_build("asan", "runtime", SANITIZE="address")."""

    def make(name, target, **variables):
        tree = BUILD / name
        tree.mkdir(parents=True, exist_ok=True)
        settings = [f"{key}={value}" for key, value in variables.items()]
        environment = {key: value for key, value in os.environ.items() if key != "MAKEFLAGS"}
        with open(tree / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            command = ["make", "-s", "-j2", "-C", ROOT, f"BUILD={tree}", *settings, target]
            subprocess.run(command, check=True, env=environment)
        return tree

    return make


@pytest.fixture(scope="session")
def photographs():
    folder = ROOT.parent / "shared/images"
    if not folder.is_dir():
        pytest.skip("the photographs are not in ../shared/images")
    return folder

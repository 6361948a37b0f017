"""Fixtures that every area shares: the build trees, and the photographs."""

import fcntl
import functools
import os
import platform
import subprocess

import pytest
from support.sampling import EVERY_CASE
from support.targets import ROOT, TARGETS

BUILD = ROOT / os.environ.get("WEFT_BUILD", "build")


def pytest_configure(config):
    config.addinivalue_line("markers", "thorough: only `make test-all` runs it")


def pytest_collection_modifyitems(items):
    items[:] = [each for each in items if EVERY_CASE or not each.get_closest_marker("thorough")]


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
        variables = {"CFLAGS": "-Og -g1"} | variables
        settings = [f"{key}={value}" for key, value in variables.items()]
        environment = {key: value for key, value in os.environ.items() if key != "MAKEFLAGS"}
        with open(tree / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            command = ["make", "-s", "-j2", "-C", ROOT, f"BUILD={tree}", *settings, target]
            subprocess.run(command, check=True, env=environment)
        return tree

    return make


@pytest.fixture(scope="session")
def runtime_tree(other_build):
    """runtime_tree("asan") is the build tree that holds the library for that one of TARGETS."""

    @functools.cache
    def tree(name):
        if name == "emulated" and platform.machine() != "x86_64":
            pytest.skip("AVX-512 is emulated on x86-64 only")
        variables = TARGETS[name].variables
        return other_build(name, "runtime", **variables) if variables else BUILD

    return tree


@pytest.fixture(scope="session")
def photographs():
    folder = ROOT.parent / "shared/images"
    if not folder.is_dir():
        pytest.skip("the photographs are not in ../shared/images")
    return folder

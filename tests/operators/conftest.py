import pytest
from support.suite import Builder
from support.targets import TARGETS


@pytest.fixture(scope="session")
def builder(build, runtime_tree):
    """builder("asan") builds programs for that one of TARGETS."""
    return lambda name: Builder(build / "bin/weft", TARGETS[name], runtime_tree(name))

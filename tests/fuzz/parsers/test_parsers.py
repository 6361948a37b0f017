"""Each target on its seeds and on a few mutations, always the same; `make fuzz` tries many."""

import pytest
from fuzzers import NAMES, TREE, VARIABLES, fuzz, inputs_tried


@pytest.fixture(scope="module")
def tree(other_build):
    return other_build(TREE, "fuzzers", **VARIABLES)


@pytest.mark.parametrize("name", NAMES)
def test_no_input_breaks_a_parser(tree, tmp_path, name):
    runs = 500 if name == "pragmas" else 10000  # libclang is slow
    result = fuzz(tree, name, tmp_path, "-seed=1", f"-runs={runs}")
    assert result.returncode == 0, result.stderr[-4000:]
    assert inputs_tried(result) >= runs

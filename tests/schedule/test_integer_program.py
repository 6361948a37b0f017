"""The integer program, started from the serial schedule. `make test-all` sanitizes it."""

import json
import subprocess
from pathlib import Path

import pytest
from support.sampling import EVERY_CASE, either
from support.schedules import brute_force, check_schedule, small_graph


def test_it_equals_brute_force(root, build, other_build, tmp_path):
    tree = other_build("asan", "all", SANITIZE="address,undefined") if EVERY_CASE else build
    source, program = Path(__file__).with_name("program_alone.c"), tmp_path / "program"
    libraries = [tree / "objects/tool.a", "-lglpk", "-ljansson", "-lxml2", "-lm"]
    flags = ["-fsanitize=address,undefined", f"-I{root}", "-o", program]
    subprocess.run(["cc", *flags, source, *libraries], check=True)
    improved = 0
    for seed in range(100, either(160, 300)):
        graph = small_graph(seed)
        answer = json.loads(subprocess.check_output([program, json.dumps(graph)]))
        check_schedule(graph, answer)
        assert answer["makespan"] == pytest.approx(brute_force(graph), rel=1e-4), seed
        assert answer["optimal"], seed
        improved += answer["makespan"] < sum(task["cpu"] for task in graph["tasks"])
    assert improved > either(30, 100)

"""Measures `weft map` on graphs whose optima are known, and on a large one against HEFT."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support.schedules import Record, check_schedule, heft, large_graph  # noqa: E402


def schedule(build: Path, graph: Record) -> tuple[Record, float]:
    """The checked answer, and the processor time that it took."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(graph, file)
        file.flush()
        before = os.times().children_user
        printed = subprocess.check_output([build / "bin/weft", "map", "--format=json", file.name])
    answer = json.loads(printed)
    check_schedule(graph, answer)
    return answer, os.times().children_user - before


def report_known(build: Path, path: Path) -> None:
    ratios, proofs, times = [], 0, []
    for line in path.read_text().splitlines():
        graph = json.loads(line)
        answer, seconds = schedule(build, graph)
        assert answer["lower_bound"] <= graph["optimum"] <= answer["makespan"], graph["name"]
        ratios.append(answer["makespan"] / graph["optimum"])
        proofs += answer["optimal"]
        times.append(seconds)
    print(f"{len(ratios)} graphs: {ratios.count(1)} optimal, {proofs} proved so")
    print(f"  ratio to the optimum: mean {statistics.mean(ratios):.5f}, worst {max(ratios):.3f}")
    print(f"  seconds a graph: mean {statistics.mean(times):.2f}, worst {max(times):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--graphs", type=Path, default=ROOT.parent / "shared/task-graphs.jsonl")
    options = parser.parse_args()
    if options.graphs.exists():
        report_known(options.build, options.graphs)
    else:
        print(f"{options.graphs} is missing, so known optima are skipped")
    for cores in (2, 8, 32):
        graph = large_graph(2000, cores)
        answer, seconds = schedule(options.build, graph)
        ratio = answer["makespan"] / heft(graph)
        print(f"2000 tasks on {cores} cores: {ratio:.4f} of HEFT's makespan, in {seconds:.1f} s")


if __name__ == "__main__":
    main()

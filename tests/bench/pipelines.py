"""Times pipelines on two cores, beside one thread and two independent ones.

The contenders take turns, so that a busy machine slows them alike. Each figure is a median.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from pinning import keep_to_two_cores

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ("serial", "threads", "balanced", "replicated")
TOTAL_ROUNDS = 60_000_000


def time_workloads(program: Path, work: int, turns: int) -> dict[str, float]:
    """Seconds for each item. All must come to the same sum, and the pipelines must run."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
    items = TOTAL_ROUNDS // work
    times: dict[str, list[float]] = {name: [] for name in WORKLOADS}
    sums = set()
    for name in WORKLOADS * turns:
        command = [program, name, str(items), str(work)]
        variables = environment | {"WEFT_STATS": "1"}
        result = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
        assert ("ran 1" in result.stderr) == (name in WORKLOADS[2:]), result.stderr
        seconds, total = result.stdout.split()
        times[name].append(float(seconds) / items)
        sums.add(total)
    assert len(sums) == 1
    return {name: statistics.median(found) for name, found in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not keep_to_two_cores("pipelines"):
        return
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / "pipelines", Path(__file__).with_suffix(".c")
        weft = [options.build / "bin/weft", "cc", "--require-regions", "-O2", "-pthread"]
        subprocess.run([*weft, source, "-o", program], check=True)
        print("Gain over one thread, and as a share of that of two independent threads")
        print("  an item   threads   two balanced stages   one stage, replicated")
        for work in (500, 5_000, 50_000, 500_000):
            times = time_workloads(program, work, options.rounds)
            ideal, *gains = (times["serial"] / times[name] for name in WORKLOADS[1:])
            columns = "".join(f"{gain:14.2f} x {gain / ideal:5.0%}" for gain in gains)
            print(f"{times['serial'] * 1e6:6.0f} us {ideal:7.2f} x{columns}")


if __name__ == "__main__":
    main()

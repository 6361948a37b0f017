"""Times networks on two single-threaded ranks, beside the same work written by hand for MPI.

The contenders take turns, so that a busy machine slows them alike. Each figure is a median.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.ranks import OVER_TCP, mpirun, processes_by_rank

ROOT = Path(__file__).resolve().parents[2]
JOBS, BYTES, SIZES = 4000, 2 << 30, (64 << 10, 1 << 20, 16 << 20)
Contender = tuple[str, int]  # a program, and its number of ranks


@dataclass
class Bench:
    folder: Path
    rounds: int
    scale: float

    def build(self, weft: Path, name: str, *flags: str) -> None:
        for compiler, stem in (([weft, "cc", "--to", "mpi"], "ranks"), (["mpicc"], "ranks_peer")):
            source, program = ROOT / f"tests/bench/{stem}.c", self.folder / f"{stem}_{name}"
            subprocess.run(
                [*compiler, "-O2", f"-I{ROOT}", *flags, source, "-o", program], check=True
            )

    def seconds(self, contenders: list[Contender], *arguments: int, **settings: str) -> list[float]:
        """All must come to the same sum, and Weft must use each rank."""
        times: list[list[float]] = [[] for _ in contenders]
        sums = set()
        for _ in range(self.rounds):
            for (name, ranks), found in zip(contenders, times, strict=True):
                result = mpirun(ranks, [self.folder / name, *arguments], WEFT_THREADS=1, **settings)
                assert result.returncode == 0 and all(processes_by_rank(result.stderr)), result
                figure, total = result.stdout.split()
                found.append(float(figure))
                sums.add(total)
        assert len(sums) == 1, sums
        return [statistics.median(each) for each in times]


def report_farm(bench: Bench) -> None:
    jobs = round(JOBS * bench.scale)
    contenders = [("ranks_peer_fresh", 1), ("ranks_peer_fresh", 2), ("ranks_fresh", 2)]
    serial, peer, weft = bench.seconds(contenders, jobs)
    ideal, gain = serial / peer, serial / weft
    print(f"A farm of 8, with jobs of {1e6 * serial / jobs:.0f} us, against one rank")
    print(f"  two independent ranks {ideal:6.2f} x")
    print(f"  Weft                  {gain:6.2f} x {gain / ideal:.0%} of that")


def report_items(bench: Bench, title: str, name: str, share: float, **settings: str) -> None:
    print(f"{title}, in GB/s")
    for size in SIZES:
        count = max(1, round(BYTES * share * bench.scale / size))
        contenders = [(f"ranks_peer_{name}", 2), (f"ranks_{name}", 2)]
        peer, weft = (
            count * size / each / 1e9 for each in bench.seconds(contenders, count, size, **settings)
        )
        print(f"  {size >> 10:6} KiB: MPI_Send {peer:5.1f}, Weft {weft:5.1f}, {weft / peer:4.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1, help="of the number of jobs and items")
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        print("ranks: skipped, since this needs two cores", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.rounds, options.scale)
        bench.build(options.build / "bin/weft", "fresh", "-DFRESH")
        bench.build(options.build / "bin/weft", "stale")
        report_farm(bench)
        report_items(bench, "Items that are written anew, through shared memory", "fresh", 1)
        report_items(bench, "One buffer again and again, through shared memory", "stale", 1)
        report_items(bench, "Items that are written anew, over TCP", "fresh", 0.25, **OVER_TCP)


if __name__ == "__main__":
    main()

"""Times process networks on two cores, beside Concurrency Kit's ring and plain threads.

The contenders take turns, so that a busy machine slows them alike. Each figure is a median.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pinning import keep_to_two_cores

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Bench:
    program: Path
    rounds: int
    scale: float

    def run(self, workload: str, count: int) -> tuple[float, str]:
        environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
        command = [self.program, workload, str(count)]
        figure, total = subprocess.check_output(command, env=environment, text=True).split()
        return float(figure), total

    def rates(self, **counts: int) -> dict[str, float]:
        """Items a second. Workloads with equal counts must come to the same sum."""
        rates: dict[str, list[float]] = {name: [] for name in counts}
        totals: dict[int, str] = {}
        for _ in range(self.rounds):
            for name, full_count in counts.items():
                count = max(1, round(full_count * self.scale))
                seconds, total = self.run(name, count)
                assert totals.setdefault(count, total) == total, name
                rates[name].append(count / seconds)
        return {name: statistics.median(found) for name, found in rates.items()}


def report_pair(bench: Bench) -> None:
    many = 5_000_000
    rates = bench.rates(pair_ring=many, pair_mutex=many // 10, pair_fibers=many, pair_thread=many)
    ring, mutex = rates["pair_ring"], rates["pair_mutex"]
    print("Two processes, 64-byte items, depth 64, in millions of items a second")
    print(f"  ck_ring, spinning and pinned    {ring / 1e6:7.1f}")
    print(f"  mutex and condition variables   {mutex / 1e6:7.1f}")
    for name, label in (("pair_fibers", "two fibers"), ("pair_thread", "a fiber and a thread")):
        rate = rates[name]
        ratios = f"{rate / ring:.2f} x the ring, {rate / mutex:.1f} x the mutex"
        print(f"  Weft, {label:26}{rate / 1e6:7.1f}   {ratios}")


def report_chain(bench: Bench) -> None:
    rates = bench.rates(chain_threads=50_000, chain_fibers=500_000, chain_thread=500_000)
    peer = rates["chain_threads"]
    print("A chain of 64, in millions of items a second")
    print(f"  a thread each, with the mutex   {peer / 1e6:7.2f}")
    for name, label in (("chain_fibers", "all fibers"), ("chain_thread", "the last a thread")):
        print(f"  Weft, {label:26}{rates[name] / 1e6:7.2f}   {rates[name] / peer:.1f} x")


def report_farm(bench: Bench) -> None:
    rates = bench.rates(farm_serial=8000, farm_threads=8000, farm_weft=8000)
    ideal, gain = (rates[name] / rates["farm_serial"] for name in ("farm_threads", "farm_weft"))
    print(f"A farm of 8, with jobs of {1e6 / rates['farm_serial']:.0f} us, against one thread")
    print(f"  two independent threads         {ideal:7.2f} x")
    print(f"  Weft                            {gain:7.2f} x {gain / ideal:.0%} of that")


def report_costs(bench: Bench) -> None:
    print(f"10,000 processes pass 100 items in {bench.run('many', 100)[0]:.2f} s")
    print(f"10,000 idle processes use {bench.run('idle', 1000)[0]:.2%} of a core")
    print(f"A network of 4 in a loop takes {1e6 / bench.rates(repeated=2000)['repeated']:.0f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--scale", type=float, default=1, help="of the number of items")
    options = parser.parse_args()
    if not keep_to_two_cores("channels"):
        return
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "channels"
        compiler = ["gcc", "-std=gnu11", "-D_GNU_SOURCE", "-O2", "-pthread", f"-I{ROOT}/headers"]
        inputs = [Path(__file__).with_suffix(".c"), options.build / "lib/libweft.a"]
        subprocess.run([*compiler, *inputs, "-o", program], check=True)
        bench = Bench(program, options.rounds, options.scale)
        for report in (report_pair, report_chain, report_farm, report_costs):
            report(bench)


if __name__ == "__main__":
    main()

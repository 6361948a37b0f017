"""For the benchmarks that compare what two cores do."""

import os
import sys


def keep_to_two_cores(benchmark: str) -> bool:
    """False, having said that the benchmark is skipped, if there are fewer."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        print(f"{benchmark}: skipped, since this needs two cores", file=sys.stderr)
        return False
    os.sched_setaffinity(0, cores)
    return True

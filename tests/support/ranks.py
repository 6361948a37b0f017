"""Runs programs under mpirun, on this machine's shared memory and loopback interface alone."""

import os
import re
import subprocess
from collections.abc import Sequence

SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
OVER_TCP = {"OMPI_MCA_btl": "self,tcp"}


def environment(**variables: object) -> dict[str, str]:
    kept = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
    return kept | SETTINGS | {key: str(value) for key, value in variables.items()}


def launcher(ranks: int) -> list[str]:
    """With 0 ranks, the program is started without mpirun."""
    return ["mpirun", "--timeout", "60", "-np", str(ranks)] if ranks else []


def mpirun(
    ranks: int, command: Sequence[object], stdin: str = "", **variables: object
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*launcher(ranks), *map(str, command)],
        env=environment(**{"WEFT_STATS": 1} | variables),
        input=stdin,
        capture_output=True,
        encoding="latin-1",
        timeout=90,
    )


def processes_by_rank(report: str) -> list[int]:
    """From what WEFT_STATS printed. Each rank must have spoken once."""
    found = re.findall(r"weft: rank (\d+): (\d+) process", report)
    counts = sorted((int(rank), int(count)) for rank, count in found)
    assert [rank for rank, _ in counts] == list(range(len(counts))), report
    return [count for _, count in counts]

"""Builds and runs CUDA programs without a GPU; tests/cuda/standin/README.md describes how."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

NVCC = shutil.which("nvcc")
NO_NVCC = "nvcc is not on the PATH, so nothing shows that this is valid CUDA"


def faults_of_nvcc(source: Path, tree: Path, newer: int = 75, frames: bool = False) -> list[str]:
    """Its errors, warnings and spills, for the oldest architecture and a recent one.

    `newer` is the virtual architecture for sm_90; any but 75 runs the slow front end again.
    A stack frame is a fault too, unless `frames` allows it.
    """
    targets = ["-gencode=arch=compute_75,code=sm_75", f"-gencode=arch=compute_{newer},code=sm_90"]
    flags = [f"-I{tree}/include", "-Xptxas", "-v", "-Xcompiler", "-Wall,-Wextra"]
    command = ["nvcc", *targets, *flags, "-c", source, "-o", source.with_suffix(".cu.o")]
    result = subprocess.run(command, capture_output=True, text=True)
    lines = result.stderr.splitlines()
    frame = "" if frames else " 0"
    usage = f"{frame} bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"
    clean = [line for line in lines if line.endswith(usage)]
    faults = [line for line in lines if line not in clean and not line.startswith("ptxas info")]
    if result.returncode:
        faults.append(f"nvcc exits with {result.returncode}")
    return faults if faults or clean else ["ptxas reports on no kernel"]


@dataclass(frozen=True)
class Standin:
    """The toolkit that `make standin` has put in a build tree."""

    tree: Path

    @property
    def nvcc(self) -> Path:
        return self.tree / "standin/bin/nvcc"

    @property
    def libraries(self) -> list[str]:
        """What a C compiler needs to link objects of this nvcc."""
        names = ("cudart_static", "dl", "rt", "pthread", "stdc++")
        return [f"-L{self.tree}/standin/lib64", *(f"-l{name}" for name in names)]

    def environment(self, **settings: object) -> dict[str, str]:
        """For building and for running: environment(devices=2) sets STANDIN_DEVICES.

        Unless `report` says otherwise, a program reports on stderr.
        """
        chosen = {"report": "-", **settings}
        variables = {f"STANDIN_{name.upper()}": str(value) for name, value in chosen.items()}
        return {**os.environ, "WEFT_NVCC": str(self.nvcc), **variables}


@dataclass(frozen=True)
class Device:
    """What the stand-in saw of one device."""

    kernels: int
    bytes_in: int
    bytes_out: int
    allocations: int
    peak_bytes: int
    streams: int
    host_threads: int


def devices(text: str) -> list[Device]:
    """From the last of the stand-in's reports in the text."""
    reports = re.findall(r'\{"devices": .*\}', text)
    if not reports:
        raise ValueError(f"the stand-in has not reported:\n{text[-2000:]}")
    return [Device(**each) for each in json.loads(reports[-1])["devices"]]


@dataclass(frozen=True)
class Offload:
    """What WEFT_STATS printed about one region and the GPUs."""

    file: str
    line: int
    name: str
    runs: int
    kernels: int
    bytes_in: int
    bytes_out: int
    refusals: int  # runs on the cores
    reason: str | None  # for the first of those


OFFLOAD = re.compile(
    r"^weft: (.*):(\d+): (.*): on GPUs (\d+), with (\d+) kernels, (\d+) bytes in and (\d+) out; "
    r"on cores (\d+)(?: \((.*)\))?$",
    re.MULTILINE,
)


def offloads(text: str) -> list[Offload]:
    return [
        Offload(file, int(line), name, *map(int, counts), reason or None)
        for file, line, name, *counts, reason in OFFLOAD.findall(text)
    ]

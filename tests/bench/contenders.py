"""The two kinds of contender: a sample's program, and a peer that runs in this process."""

import ctypes
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from application import Run, Tolerance
from frames import Image
from numpy.typing import DTypeLike

ANSWER_SECONDS = 0.1


@dataclass
class Answer:
    frames: Image  # indexed by frame, row and column
    numbers: list[int]

    def mismatch(self, expected: "Answer", tolerance: Tolerance) -> str | None:
        if self.numbers != expected.numbers:
            return f"it measures {self.numbers}, not {expected.numbers}"
        if self.frames.shape != expected.frames.shape:
            return f"it gives {len(self.frames)} frames, not {len(expected.frames)}"
        inner = slice(tolerance.margin, -tolerance.margin or None)
        errors = np.abs(self.frames.astype(np.int32) - expected.frames)[:, inner, inner]
        if wrong := np.count_nonzero(errors > tolerance.levels):
            return f"{wrong} pixels are wrong, by up to {errors.max()}"
        return None


class Program:
    """Each burst is a process of its own, so none of its threads outlives it."""

    def __init__(self, program: Path, video: list[Image], pixel: DTypeLike, threads: int) -> None:
        self.frames, self.times, self.output = (
            program.with_suffix(suffix) for suffix in (".frames", ".times", ".output")
        )
        self.frames.write_bytes(b"".join(frame.tobytes() for frame in video))
        height, width = video[0].shape
        self.pixel, self.shape = pixel, (-1, height, width)
        self.command = [program, str(width), str(height), self.frames]
        self.environment = os.environ | {"WEFT_THREADS": str(threads)}

    def answer(self) -> Answer:
        """That of the last of several runs, where they are quick, as those that are timed are."""
        command = [*self.command, str(ANSWER_SECONDS), self.times, self.output]
        printed = subprocess.check_output(command, env=self.environment, text=True)
        frames = np.fromfile(self.output, self.pixel).reshape(self.shape)
        numbers = [int(n) for n in re.findall(r"-?\d+", printed)]
        runs = len(self.times.read_text().split())
        return Answer(frames, numbers[len(numbers) // runs * (runs - 1) :])

    def burst(self, seconds: float) -> list[float]:
        command = [*self.command, str(seconds), self.times]
        subprocess.run(command, env=self.environment, stdout=subprocess.DEVNULL, check=True)
        return [float(line) for line in self.times.read_text().split()]


class Peer:
    """Like a sample, it receives its frames afresh before each run, outside the timing."""

    def __init__(self, run: Run, inputs: list[Image], video: list[Image]) -> None:
        self.run = run
        self.deliveries = list(zip(inputs, video, strict=True))

    def receive(self) -> None:
        for image, frame in self.deliveries:
            np.copyto(image, frame)

    def answer(self) -> Answer:
        self.receive()
        results = self.run()
        frames = np.stack([result for result in results if not isinstance(result, int)])
        return Answer(frames, [result for result in results if isinstance(result, int)])

    def burst(self, seconds: float) -> list[float]:
        times: list[float] = []
        deadline = time.perf_counter() + seconds
        while not times or time.perf_counter() < deadline:
            self.receive()
            start = time.perf_counter()
            self.run()
            times.append(time.perf_counter() - start)
        return times


Contender = Program | Peer


def keep_freed_memory_mapped() -> None:
    """Spares the peers' own temporaries their page faults, as the harness does for a sample's."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 2**31 - 1)
    libc.mallopt(mmap_max, 0)


def wait_until_idle() -> None:
    """Returns when the peers' threads have stopped spinning, and left the cores free."""
    pause = 0.002
    for _ in range(500):
        before = time.process_time()
        time.sleep(pause)
        if time.process_time() - before < pause / 4:
            return
    raise RuntimeError("a peer's threads do not go idle, and would slow the other contenders")

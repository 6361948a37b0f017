"""Compiles Halide pipelines ahead of time, and binds each to its buffers and its best schedule.

A definition is a function from input Planes (and scalars) to output Planes or Measures. Its
compiled forms are kept in the build tree under a hash of their sources, and called through
ctypes, so that neither the compiler nor its Python binding is in a timed call.
"""

import ctypes
import functools
import hashlib
import importlib.metadata
import inspect
import math
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import halide as hl
import halide_planes
import halide_schedules
import numpy as np
from frames import Image
from halide_planes import Measure, Plane, from_buffer
from halide_schedules import SCHEDULES, schedule_images, schedule_measures

Definition = Callable[..., Sequence[Plane] | Sequence[Measure]]
Scalar = ctypes.c_int32  # bound by reference: assign to .value between calls
Argument = Image | Scalar
Kernel = Callable[[], object]
Choice = tuple[str, int]  # a schedule, and the height of its strips

STRIP_HEIGHTS = (8, 16, 32, 64, 128, 256)
TUNING_ROUNDS, TUNING_SECONDS = 5, 0.15  # both at least, so that a busy moment decides nothing
PIXEL_TYPES = {"uint8": hl.UInt(8), "int16": hl.Int(16)}


class Buffer(ctypes.Structure):
    """halide_buffer_t."""

    _fields_ = [
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type_code", ctypes.c_uint8),
        ("type_bits", ctypes.c_uint8),
        ("type_lanes", ctypes.c_uint16),
        ("dimensions", ctypes.c_int32),
        ("shape", ctypes.POINTER(ctypes.c_int32)),
        ("padding", ctypes.c_void_p),
    ]


def to_c(argument: Argument) -> object:
    if isinstance(argument, Scalar):
        return argument
    shape = []
    for extent, stride in zip(argument.shape[::-1], argument.strides[::-1], strict=True):
        shape += [0, extent, stride // argument.itemsize, 0]
    buffer = Buffer(
        host=argument.ctypes.data,
        type_code=argument.dtype.kind == "u",
        type_bits=8 * argument.itemsize,
        type_lanes=1,
        dimensions=argument.ndim,
        shape=(ctypes.c_int32 * len(shape))(*shape),
    )
    buffer.keeps_alive = argument
    return ctypes.byref(buffer)


def host_target() -> hl.Target:
    target = hl.get_host_target()
    # Some releases take Zen 4 for Sapphire Rapids, and emit instructions that it lacks.
    if "amx_tile" not in Path("/proc/cpuinfo").read_text():
        target = target.without_feature(hl.TargetFeature.AVX512_SapphireRapids)
    return target.with_feature(hl.TargetFeature.NoAsserts).with_feature(
        hl.TargetFeature.NoBoundsQuery
    )


def make_pipeline(
    definition: Definition, types: tuple[str, ...], schedule: str
) -> tuple[hl.Func, list[hl.Param | hl.ImageParam]]:
    parameters = [
        hl.ImageParam(PIXEL_TYPES[name], 2) if name in PIXEL_TYPES else hl.Param(hl.Int(32))
        for name in types
    ]
    results = definition(*(p if isinstance(p, hl.Param) else from_buffer(p) for p in parameters))
    scheduler = schedule_measures if isinstance(results[0], Measure) else schedule_images
    geometry = [halide_planes.width, halide_planes.height, halide_schedules.strip_height]
    return scheduler(list(results), schedule), geometry + parameters


def strip_heights(height: int, threads: int) -> list[int]:
    """Heights that give every thread the same number of strips, and that of one serial strip."""
    counts = {math.ceil(height / wanted / threads) * threads for wanted in STRIP_HEIGHTS}
    return sorted({math.ceil(height / count) for count in {1, threads, *counts}})


def fastest(candidates: dict[Choice, Kernel]) -> Choice:
    best = dict.fromkeys(candidates, math.inf)
    deadline, rounds = time.perf_counter() + TUNING_SECONDS, 0
    while rounds < TUNING_ROUNDS or time.perf_counter() < deadline:
        rounds += 1
        for choice, kernel in candidates.items():
            start = time.perf_counter()
            kernel()
            best[choice] = min(best[choice], time.perf_counter() - start)
    return min(best, key=best.__getitem__)


class Halide:
    def __init__(self, cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self.cache = cache
        self.target = host_target()
        self.threads = 1
        self.choices: dict[object, Choice] = {}
        self.runtime = self.load(
            "runtime", "", lambda path: hl.compile_standalone_runtime(path, self.target)
        )

    def use_threads(self, threads: int) -> None:
        """Starts a new pool, since an old one would keep all its workers."""
        self.threads = threads
        self.runtime.halide_shutdown_thread_pool()
        self.runtime.halide_set_num_threads(threads)

    def load(self, name: str, sources: str, compile_to: Callable[[str], None]) -> ctypes.CDLL:
        version = importlib.metadata.version("halide")
        digest = hashlib.sha256(f"{version} {self.target} {sources}".encode()).hexdigest()
        library = self.cache / f"{name}-{digest[:16]}.so"
        if not library.exists():
            code, linked = library.with_suffix(".o"), library.with_suffix(".new")
            compile_to(str(code))
            subprocess.run(["cc", "-shared", "-pthread", code, "-o", linked], check=True)
            code.unlink()
            linked.rename(library)
        # Every pipeline shares the one runtime, and so one pool of threads.
        return ctypes.CDLL(str(library), ctypes.RTLD_LOCAL if sources else ctypes.RTLD_GLOBAL)

    def compiled(
        self, definition: Definition, types: tuple[str, ...], schedule: str
    ) -> Callable[..., int]:
        name = f"{definition.__module__}.{definition.__name__}.{schedule}"

        def compile_to(path: str) -> None:
            print(f"Compiling {name} with Halide, once", flush=True)
            output, parameters = make_pipeline(definition, types, schedule)
            target = self.target.with_feature(hl.TargetFeature.NoRuntime)
            output.compile_to_object(path, parameters, "kernel", target)

        authors = (definition, halide_planes, halide_schedules, Halide)
        sources = "".join(Path(inspect.getfile(author)).read_text() for author in authors)
        return self.load(name, f"{types} {sources}", compile_to).kernel

    def bind(self, definition: Definition, inputs: list[Argument], outputs: list[Image]) -> Kernel:
        """No output may be an input. Tuning runs the kernel, and so overwrites the outputs."""
        height, width = inputs[0].shape
        types = tuple("scalar" if isinstance(i, Scalar) else i.dtype.name for i in inputs)
        arguments = [to_c(argument) for argument in [*inputs, *outputs]]
        candidates = {}
        for schedule in SCHEDULES:
            function = self.compiled(definition, types, schedule)
            for rows in strip_heights(height, self.threads):
                kernel = functools.partial(function, width, height, rows, *arguments)
                candidates[schedule, rows] = kernel

        situation = (definition, types, width, height, self.threads)
        if situation not in self.choices:
            self.choices[situation] = fastest(candidates)
        return candidates[self.choices[situation]]

    def bind_measures(
        self, definition: Definition, image: Image, count: int
    ) -> Callable[[], list[Image]]:
        """The result gives one column for each of the definition's `count` Measures."""
        columns = [np.zeros(len(image), np.int32) for _ in range(count)]
        kernel = self.bind(definition, [image], columns)

        def measure() -> list[Image]:
            kernel()
            return columns

        return measure

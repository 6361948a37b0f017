"""An application is a sample, and a module of the same name in applications/ that defines:

PIXEL                          the type of the sample's pixels
LOOP_FREE                      true if it has no convergence loop
HELD_OUT                       true if Weft was not tuned on it; the mean then leaves it out
FRAMES                         how many frames it reads (default 1)
TOLERANCES                     for each peer that is not exact, its Tolerance (default none)
with_opencv(*frames)           these two allocate and prepare all that they can, and return
with_halide(halide, *frames)   the Run that is timed; either may be left out
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from frames import Image

# Returns the images that the sample transmits and the numbers that it prints, each in order.
Run = Callable[[], tuple[Image | int, ...]]


@dataclass(frozen=True)
class Tolerance:
    levels: int = 0  # by how much a pixel may differ from the library's
    margin: int = 0  # pixels along each edge that are not compared


@dataclass(frozen=True)
class Application:
    name: str
    pixel: type[np.integer]
    loop_free: bool
    held_out: bool
    frames: int
    tolerances: dict[str, Tolerance]
    with_opencv: Callable[..., Run] | None
    with_halide: Callable[..., Run] | None


def in_turn(*steps: Callable[[], object], output: Image) -> Run:
    def run() -> tuple[Image]:
        for step in steps:
            step()
        return (output,)

    return run


def application_names() -> list[str]:
    return sorted(path.stem for path in Path(__file__).with_name("applications").glob("*.py"))


def load_application(name: str) -> Application:
    module = importlib.import_module(f"applications.{name}")
    return Application(
        name,
        module.PIXEL,
        module.LOOP_FREE,
        getattr(module, "HELD_OUT", False),
        getattr(module, "FRAMES", 1),
        getattr(module, "TOLERANCES", {}),
        getattr(module, "with_opencv", None),
        getattr(module, "with_halide", None),
    )

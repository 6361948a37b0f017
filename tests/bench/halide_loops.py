"""Convergence loops for Halide, which has none: several fused steps in a loop on the host."""

import itertools
from collections.abc import Callable

import halide as hl
from frames import Image, image_like
from halide_kernels import Definition, Halide
from halide_planes import Measure, Plane, add, dilate, erode, pointwise

FUSED_STEPS = 8


def row_volumes(image: Plane) -> list[Measure]:
    return [Measure(add, image)]


def bind_volume(halide: Halide, image: Image) -> Callable[[], int]:
    measure = halide.bind_measures(row_volumes, image, 1)
    return lambda: int(measure()[0].sum())


def grow_under(marker: Plane, mask: Plane) -> list[Plane]:
    for _ in range(FUSED_STEPS):
        marker = pointwise(hl.min, dilate(marker, 1), mask)
    return [marker]


def shrink_over(marker: Plane, mask: Plane) -> list[Plane]:
    for _ in range(FUSED_STEPS):
        marker = pointwise(hl.max, erode(marker, 1), mask)
    return [marker]


def bind_reconstruction(
    halide: Halide, steps: Definition, marker: Image, mask: Image
) -> Callable[[], None]:
    """The result replaces the marker: at the fixed point both buffers hold it."""
    spare = image_like(marker)
    passes = [
        (halide.bind(steps, [source, mask], [target]), bind_volume(halide, target))
        for source, target in ((marker, spare), (spare, marker))
    ]

    def reconstruct() -> None:
        previous = None
        for advance, measure in itertools.cycle(passes):
            advance()
            if (volume := measure()) == previous:
                return
            previous = volume

    return reconstruct

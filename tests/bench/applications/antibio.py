"""The sample's own loop is a chessboard distance, unless the discs cover the whole frame."""

import itertools
from collections.abc import Callable

import cv2
import halide as hl
import numpy as np
from application import Run, in_turn
from frames import Image, image_like, images_like
from halide_kernels import Halide
from halide_loops import FUSED_STEPS, bind_reconstruction, bind_volume, grow_under
from halide_planes import Plane, add, as_mask, dilate, erode, pad, pointwise
from opencv_operators import reconstruct_under, square

PIXEL = np.uint8
LOOP_FREE = False


def with_opencv(image: Image) -> Run:
    kept, background, pellets, discs, out, spare = images_like(image, 6)
    distance = image_like(image, np.float32)
    window = {radius: square(radius) for radius in (1, 2, 4, 5, 10)}

    def run() -> tuple[Image]:
        cv2.erode(cv2.dilate(image, window[2], spare), window[5], kept)
        cv2.erode(kept, window[4], background)
        reconstruct_under(kept, image, spare)
        reconstruct_under(background, image, spare)
        cv2.threshold(cv2.subtract(kept, background, spare), 29, 255, cv2.THRESH_BINARY, spare)
        cv2.dilate(spare, window[1], pellets)
        cv2.max(cv2.threshold(image, 29, 255, cv2.THRESH_BINARY_INV, spare)[1], pellets, discs)
        cv2.erode(cv2.dilate(discs, window[1], spare), window[1], discs)
        cv2.distanceTransform(discs, cv2.DIST_C, 3, distance)
        np.copyto(spare, distance, casting="unsafe")
        cv2.min(cv2.dilate(cv2.min(spare, pellets, spare), window[10], out), pellets, out)
        np.multiply(out, 4, out)  # wraps, where OpenCV would saturate
        return (out,)

    return run


def mark_spots(image: Plane) -> list[Plane]:
    return [erode(dilate(image, 2), 5)]


def mark_background(spots: Plane) -> list[Plane]:
    return [erode(spots, 4)]


def find_pellets(kept: Plane, background: Plane) -> list[Plane]:
    return [dilate(pointwise(lambda high, low: as_mask(high - low >= 30), kept, background), 1)]


def find_discs(image: Plane, pellets: Plane) -> list[Plane]:
    """Twice: as what remains to be eroded, and as the distance so far."""
    dark = pointwise(lambda pixel, pellet: (pellet | as_mask(pixel < 30)) & 1, image, pellets)
    return [erode(dilate(dark, 1), 1)] * 2


def erode_and_add(remaining: Plane, distance: Plane) -> list[Plane]:
    for _ in range(FUSED_STEPS):
        remaining = pad(hl.min, erode(remaining, 1))
        distance = pointwise(add, distance, remaining)
    return [remaining, distance]


def paint_radii(distance: Plane, pellets: Plane) -> list[Plane]:
    spread = dilate(pointwise(hl.min, distance, pellets), 10)
    return [pointwise(lambda radius, pellet: hl.min(radius, pellet) * 4, spread, pellets)]


def bind_distance(halide: Halide, remaining: Image, distance: Image) -> Callable[[], None]:
    state, spare = [remaining, distance], images_like(remaining, 2)
    passes = [
        (halide.bind(erode_and_add, source, target), bind_volume(halide, target[0]), target[1])
        for source, target in ((state, spare), (spare, state))
    ]

    def accumulate() -> None:
        previous = None
        for advance, measure, result in itertools.cycle(passes):
            advance()
            if (volume := measure()) in (0, previous):
                np.copyto(distance, result)
                return
            previous = volume

    return accumulate


def with_halide(halide: Halide, image: Image) -> Run:
    kept, background, pellets, remaining, distance, out = images_like(image, 6)
    return in_turn(
        halide.bind(mark_spots, [image], [kept]),
        halide.bind(mark_background, [kept], [background]),
        bind_reconstruction(halide, grow_under, kept, image),
        bind_reconstruction(halide, grow_under, background, image),
        halide.bind(find_pellets, [kept, background], [pellets]),
        halide.bind(find_discs, [image, pellets], [remaining, distance]),
        bind_distance(halide, remaining, distance),
        halide.bind(paint_radii, [distance, pellets], [out]),
        output=out,
    )

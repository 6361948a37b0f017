"""Both peers take the greatest of three openings, which is what the negated closings come to."""

import cv2
import halide as hl
import numpy as np
from application import Run, in_turn
from frames import Image, images_like
from halide_kernels import Halide
from halide_loops import bind_reconstruction, grow_under
from halide_planes import ACROSS, DOWN, RISING, Plane, as_mask, open_line, pointwise
from opencv_operators import reconstruct_under, rectangle

PIXEL = np.uint8
LOOP_FREE = False


def with_opencv(image: Image) -> Run:
    vessels, opened, spare = images_like(image, 3)
    first, *others = rectangle(5, 0), rectangle(0, 5), np.eye(11, dtype=np.uint8)[::-1].copy()

    def run() -> tuple[Image]:
        cv2.dilate(cv2.erode(image, first, spare), first, vessels)
        for window in others:
            cv2.dilate(cv2.erode(image, window, spare), window, opened)
            cv2.max(vessels, opened, vessels)
        reconstruct_under(vessels, image, spare)
        cv2.subtract(image, vessels, spare)
        np.add(spare, spare, spare)  # wraps, where OpenCV would saturate
        cv2.threshold(spare, 89, 255, cv2.THRESH_BINARY, spare)
        return (spare,)

    return run


def erase_spots(image: Plane) -> list[Plane]:
    return [pointwise(hl.max, *(open_line(image, step, -5, 5) for step in (ACROSS, DOWN, RISING)))]


def mark_spots(image: Plane, vessels: Plane) -> list[Plane]:
    return [pointwise(lambda pixel, vessel: as_mask((pixel - vessel) * 2 >= 90), image, vessels)]


def with_halide(halide: Halide, image: Image) -> Run:
    vessels, spots = images_like(image, 2)
    return in_turn(
        halide.bind(erase_spots, [image], [vessels]),
        bind_reconstruction(halide, grow_under, vessels, image),
        halide.bind(mark_spots, [image, vessels], [spots]),
        output=spots,
    )

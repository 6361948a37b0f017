"""Both peers hold the mask in 8 bits, and merge its last two dilations."""

import cv2
import halide as hl
import numpy as np
from application import Run, in_turn
from frames import Image, image_like, images_like
from halide_kernels import Halide
from halide_planes import (
    ACROSS,
    DOWN,
    Plane,
    as_mask,
    close_line,
    line,
    open_line,
    pointwise,
    rectangle,
    within,
)
from opencv_operators import rectangle as window

PIXEL = np.int16
LOOP_FREE = True


def with_opencv(image: Image) -> Run:
    grey, spare, out = images_like(image, 3)
    mask, other = images_like(image, 2, np.uint8)
    wide, narrow, column, row, margin = (
        window(*radii) for radii in ((15, 0), (8, 0), (0, 4), (4, 0), (7, 3))
    )

    def run() -> tuple[Image]:
        cv2.dilate(cv2.erode(image, wide, spare), wide, grey)
        cv2.inRange(grey, 1, 50, mask)
        cv2.erode(cv2.dilate(image, narrow, spare), narrow, grey)
        cv2.inRange(grey, 150, 255, other)
        cv2.bitwise_and(mask, other, mask)
        cv2.dilate(cv2.erode(mask, column, other), column, mask)
        cv2.dilate(cv2.erode(mask, row, other), margin, mask)
        out.fill(0)
        cv2.copyTo(image, mask, out)
        return (out,)

    return run


def keep_plates(image: Plane) -> list[Plane]:
    mask = pointwise(
        lambda ink, ground: as_mask(within(ink, 1, 50) & within(ground, 150, 255)),
        open_line(image, ACROSS, -15, 15),
        close_line(image, ACROSS, -8, 8),
    )
    mask = line(hl.min, open_line(mask, DOWN, -4, 4), ACROSS, -4, 4)
    mask = rectangle(hl.max, mask, 7, 3)
    return [pointwise(lambda kept, pixel: hl.i16(hl.i8(kept)) & pixel, mask, image)]


def with_halide(halide: Halide, image: Image) -> Run:
    out = image_like(image)
    return in_turn(halide.bind(keep_plates, [image], [out]), output=out)

"""Both peers use what the sample's source does not say: that its frames hold 8-bit values.

Halide is exact. OpenCV's fastest blur rounds to nearest where FREIA truncates, and mirrors the
border, so each blur may add one grey level, and spoils one more pixel along the edges.
"""

import math

import cv2
import halide as hl
import numpy as np
from application import Run, Tolerance
from frames import Image, image_like, images_like
from halide_kernels import Halide, Scalar
from halide_planes import (
    ACROSS,
    DOWN,
    Measure,
    Plane,
    add,
    define,
    gradient,
    height,
    pad,
    pointwise,
    taps,
    width,
    x,
    y,
)
from opencv_operators import square

PIXEL = np.int16
LOOP_FREE = True
BLURS = 7
TOLERANCES = {"opencv": Tolerance(levels=BLURS, margin=BLURS)}


def limits(least: int, greatest: int) -> list[int]:
    """A pixel is blurred for the nth time if its gradient is below the nth limit."""
    if least == greatest:
        return [least + 1] * BLURS
    factor = 32767 // (greatest - least)
    return [least + math.ceil((16384 >> blurs) / factor) for blurs in range(BLURS)]


def with_opencv(image: Image) -> Run:
    narrow, edges, mask, result, *blurred = images_like(image, 6, np.uint8)
    out = image_like(image)
    window = square(1)

    def run() -> tuple[Image]:
        np.copyto(narrow, image, casting="unsafe")
        cv2.subtract(cv2.dilate(narrow, window, edges), cv2.erode(narrow, window, mask), edges)
        np.copyto(result, narrow)
        source = narrow
        for blurs, limit in enumerate(limits(int(edges.min()), int(edges.max()))):
            source = cv2.blur(source, (3, 3), blurred[blurs % 2])
            cv2.threshold(edges, limit - 1, 255, cv2.THRESH_BINARY_INV, mask)
            cv2.copyTo(source, mask, result)
        np.copyto(out, result)
        return (out,)

    return run


def gradient_range(image: Plane) -> list[Measure]:
    edges = gradient(image, 1)
    return [Measure(hl.min, edges), Measure(hl.max, edges)]


def blur(padded: Plane) -> Plane:
    """Divides by the number of pixels inside the frame, through its reciprocal."""

    def reciprocal(columns: int) -> hl.Expr:
        of_three_rows, of_two_rows = (hl.u16(math.ceil(65536 / (columns * n))) for n in (3, 2))
        return hl.select((y > 0) & (y < height - 1), of_three_rows, of_two_rows)

    total = taps(add, taps(add, padded, DOWN, (-1, 0, 1)), ACROSS, (-1, 0, 1))
    factor = hl.select((x > 0) & (x < width - 1), hl.likely(reciprocal(3)), reciprocal(2))
    return define(hl.i16((hl.u32(hl.u16(total.here)) * hl.u32(factor)) >> 16), total)


def blur_by_gradient(image: Plane, *below: hl.Param) -> list[Plane]:
    levels = [pad(add, image)]
    for _ in below:
        levels.append(pad(add, blur(levels[-1])))

    def choose(edge: hl.Expr, result: hl.Expr, *blurred: hl.Expr) -> hl.Expr:
        for limit, value in zip(below, blurred, strict=True):
            result = hl.select(edge < hl.i16(limit), value, result)
        return result

    return [pointwise(choose, gradient(image, 1), image, *levels[1:])]


def with_halide(halide: Halide, image: Image) -> Run:
    out = image_like(image)
    below = [Scalar() for _ in range(BLURS)]
    measure = halide.bind_measures(gradient_range, image, 2)
    transform = halide.bind(blur_by_gradient, [image, *below], [out])

    def run() -> tuple[Image]:
        minima, maxima = measure()
        for scalar, limit in zip(below, limits(int(minima.min()), int(maxima.max())), strict=True):
            scalar.value = limit
        transform()
        return (out,)

    return run

import cv2
import halide as hl
import numpy as np
from application import Run, in_turn
from frames import Image, images_like
from halide_kernels import Halide
from halide_loops import bind_reconstruction, shrink_over
from halide_planes import (
    ACROSS,
    DOWN,
    Plane,
    as_mask,
    close_line,
    dilate,
    pointwise,
    surround,
    within,
)
from opencv_operators import reconstruct_over, rectangle, square

PIXEL = np.uint8
LOOP_FREE = False


def with_opencv(image: Image) -> Run:
    framed, filled, depth, zones, outside, out, spare = images_like(image, 7)
    row, column, speck = rectangle(50, 0), rectangle(0, 50), square(2)
    corner = (image.shape[1] - 1, image.shape[0] - 1)

    def paint(source: Image, low: int, high: int, grey: int) -> None:
        cv2.threshold(cv2.inRange(source, low, high, spare), 0, grey, cv2.THRESH_BINARY, spare)
        cv2.max(zones, spare, zones)

    def run() -> tuple[Image]:
        np.copyto(framed, image)
        cv2.rectangle(framed, (0, 0), corner, 255)
        cv2.erode(cv2.dilate(framed, row, spare, (0, 0)), row, filled, (100, 0))
        cv2.erode(cv2.dilate(framed, column, spare, (0, 100)), column, depth, (0, 0))
        cv2.min(filled, depth, filled)
        cv2.subtract(filled, image, depth)
        cv2.threshold(depth, 104, 40, cv2.THRESH_BINARY, zones)
        paint(depth, 60, 105, 100)
        paint(filled, 100, 150, 170)
        cv2.threshold(zones, 0, 250, cv2.THRESH_BINARY_INV, outside)
        reconstruct_over(cv2.dilate(outside, speck, out), outside, spare)
        cv2.max(out, zones, out)
        return (out,)

    return run


def paint_zones(image: Plane) -> list[Plane]:
    def grey(pixel: hl.Expr, rows: hl.Expr, columns: hl.Expr) -> hl.Expr:
        filled = hl.min(rows, columns)
        depth = filled - pixel
        zones = (within(filled, 100, 150), within(depth, 60, 105), depth >= 105)
        return hl.max(*(as_mask(z) & value for z, value in zip(zones, (170, 100, 40), strict=True)))

    framed = surround(image, hl.u8(255), inset=1)
    rows, columns = close_line(framed, ACROSS, 0, 100), close_line(framed, DOWN, -100, 0)
    zones = pointwise(grey, image, rows, columns)
    return [zones, pointwise(lambda zone: as_mask(zone == 0) & 250, zones)]


def cover_specks(outside: Plane) -> list[Plane]:
    return [dilate(outside, 2)]


def overlay(first: Plane, second: Plane) -> list[Plane]:
    return [pointwise(hl.max, first, second)]


def with_halide(halide: Halide, image: Image) -> Run:
    zones, outside, remainder, out = images_like(image, 4)
    return in_turn(
        halide.bind(paint_zones, [image], [zones, outside]),
        halide.bind(cover_specks, [outside], [remainder]),
        bind_reconstruction(halide, shrink_over, remainder, outside),
        halide.bind(overlay, [remainder, zones], [out]),
        output=out,
    )

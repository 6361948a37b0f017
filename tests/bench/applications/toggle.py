import cv2
import halide as hl
import numpy as np
from application import Run
from frames import Image, image_like, images_like
from halide_kernels import Halide
from halide_loops import bind_volume
from halide_planes import Plane, dilate, erode, pointwise
from opencv_operators import square, volume

PIXEL = np.uint8
LOOP_FREE = True


def with_opencv(image: Image) -> Run:
    high, out, rise, fall = images_like(image, 4)
    window = square(3)

    def run() -> tuple[Image | int, ...]:
        cv2.dilate(image, window, high)
        cv2.erode(image, window, out)
        cv2.subtract(high, image, rise)
        cv2.subtract(image, out, fall)
        cv2.compare(rise, fall, cv2.CMP_LT, rise)
        cv2.copyTo(high, rise, out)
        return out, volume(out)

    return run


def sharpen(image: Plane) -> list[Plane]:
    def nearer(pixel: hl.Expr, high: hl.Expr, low: hl.Expr) -> hl.Expr:
        return hl.select(high - pixel < pixel - low, high, low)

    return [pointwise(nearer, image, dilate(image, 3), erode(image, 3))]


def with_halide(halide: Halide, image: Image) -> Run:
    out = image_like(image)
    transform = halide.bind(sharpen, [image], [out])
    measure = bind_volume(halide, out)

    def run() -> tuple[Image | int, ...]:
        transform()
        return out, measure()

    return run

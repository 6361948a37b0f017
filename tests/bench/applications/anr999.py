import cv2
import halide as hl
import numpy as np
from application import Run
from frames import Image, images_like
from halide_kernels import Halide
from halide_planes import Measure, Plane, add, dilate, erode, pointwise
from opencv_operators import square, volume

PIXEL = np.uint8
LOOP_FREE = True


def with_opencv(image: Image) -> Run:
    dilated, gradient = images_like(image, 2)
    window = square(10)

    def run() -> tuple[Image | int, ...]:
        cv2.dilate(image, window, dilated)
        cv2.erode(image, window, gradient)
        cv2.subtract(dilated, gradient, gradient)
        return dilated, gradient, int(image.min()), volume(image)

    return run


def statistics(image: Plane) -> list[Measure]:
    return [Measure(hl.min, image), Measure(add, image)]


def dilation_and_gradient(image: Plane) -> list[Plane]:
    dilated = dilate(image, 10)
    return [dilated, pointwise(lambda high, low: high - low, dilated, erode(image, 10))]


def with_halide(halide: Halide, image: Image) -> Run:
    outputs = images_like(image, 2)
    measure = halide.bind_measures(statistics, image, 2)
    transform = halide.bind(dilation_and_gradient, [image], outputs)

    def run() -> tuple[Image | int, ...]:
        minima, volumes = measure()
        transform()
        return *outputs, int(minima.min()), int(volumes.sum())

    return run

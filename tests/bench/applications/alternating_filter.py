"""Neighbouring erosions, and neighbouring dilations, are one larger window."""

import cv2
import numpy as np
from application import Run
from frames import Image, images_like
from opencv_operators import square

PIXEL = np.uint8
LOOP_FREE = True
HELD_OUT = True
LARGEST_SIZE = 5


def with_opencv(image: Image) -> Run:
    out, spare = images_like(image, 2)
    sizes = range(1, LARGEST_SIZE + 1)
    windows = [(square(2 * size - 1), square(2 * size)) for size in sizes]
    last = square(LARGEST_SIZE)

    def run() -> tuple[Image]:
        source = image
        for eroding, dilating in windows:
            source = cv2.dilate(cv2.erode(source, eroding, out), dilating, spare)
        return (cv2.erode(source, last, out),)

    return run

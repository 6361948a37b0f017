"""OpenCV has no grey reconstruction, and floodFill does only one level."""

import cv2
import numpy as np
from application import Run
from frames import Image, images_like
from opencv_operators import reconstruct_over, reconstruct_under

PIXEL = np.int16
LOOP_FREE = False
HELD_OUT = True


def keep_border(marker: Image, image: Image, inside: int) -> None:
    np.copyto(marker, image)
    marker[1:-1, 1:-1] = inside


def with_opencv(image: Image) -> Run:
    filled, out, spare = images_like(image, 3)

    def run() -> tuple[Image]:
        keep_border(filled, image, 32767)
        reconstruct_over(filled, image, spare)
        keep_border(out, filled, 0)
        reconstruct_under(out, filled, spare)
        return (cv2.subtract(filled, out, out),)

    return run

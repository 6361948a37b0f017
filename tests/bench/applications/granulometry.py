"""Each erosion goes on from the one before."""

import itertools

import cv2
import numpy as np
from application import Run
from frames import Image, images_like
from opencv_operators import square, volume

PIXEL = np.uint8
LOOP_FREE = True
HELD_OUT = True
SIEVES = 10


def with_opencv(image: Image) -> Run:
    opened, *spares = images_like(image, 3)
    windows = [square(size) for size in range(1, SIEVES + 1)]

    def run() -> tuple[Image | int, ...]:
        eroded, volumes = image, [volume(image)]
        for window, spare in zip(windows, itertools.cycle(spares)):
            eroded = cv2.erode(eroded, windows[0], spare)
            volumes.append(volume(cv2.dilate(eroded, window, opened)))
        return (opened, *(before - after for before, after in itertools.pairwise(volumes)))

    return run

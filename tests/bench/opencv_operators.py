"""What the OpenCV versions share. OpenCV's default border for morphology is FREIA's."""

from collections.abc import Callable

import cv2
import numpy as np
from frames import Image

STEPS_BETWEEN_TESTS = 8


def rectangle(across: int, down: int) -> Image:
    """The window of so many steps across and down."""
    return np.ones((2 * down + 1, 2 * across + 1), np.uint8)


def square(radius: int) -> Image:
    return rectangle(radius, radius)


def volume(image: Image) -> int:
    return int(cv2.sumElems(image)[0])


def reconstruct(
    spread: Callable[..., Image],
    bound: Callable[..., Image],
    marker: Image,
    mask: Image,
    spare: Image,
) -> None:
    window, previous = square(1), None
    while True:
        for _ in range(STEPS_BETWEEN_TESTS):
            spread(marker, window, spare)
            bound(spare, mask, marker)
        if (current := volume(marker)) == previous:
            return
        previous = current


def reconstruct_under(marker: Image, mask: Image, spare: Image) -> None:
    reconstruct(cv2.dilate, cv2.min, marker, mask, spare)


def reconstruct_over(marker: Image, mask: Image, spare: Image) -> None:
    reconstruct(cv2.erode, cv2.max, marker, mask, spare)

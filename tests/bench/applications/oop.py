import cv2
import halide as hl
import numpy as np
from application import Run, in_turn
from frames import Image, image_like, images_like
from halide_kernels import Halide
from halide_planes import Plane, as_mask, dilate, erode, gradient, pointwise
from opencv_operators import square

PIXEL = np.uint8
LOOP_FREE = True
FRAMES = 3


def with_opencv(*frames: Image) -> Run:
    before, middle, after, spare = images_like(frames[0], 4)
    window = square(1)

    def run() -> tuple[Image]:
        for frame, edges in zip(frames, (before, middle, after), strict=True):
            cv2.dilate(frame, window, edges)
            cv2.erode(frame, window, spare)
            cv2.subtract(edges, spare, edges)
        for change in (before, after):
            cv2.absdiff(change, middle, change)
            cv2.erode(change, window, spare)
            cv2.dilate(spare, window, change)
        cv2.min(before, after, before)
        cv2.threshold(before, 14, 255, cv2.THRESH_BINARY, before)
        return (before,)

    return run


def detect_motion(*frames: Plane) -> list[Plane]:
    before, middle, after = (gradient(frame, 1) for frame in frames)
    middle.share()
    changes = [dilate(erode(pointwise(hl.absd, middle, edges), 1), 1) for edges in (before, after)]
    return [pointwise(lambda first, second: as_mask(hl.min(first, second) >= 15), *changes)]


def with_halide(halide: Halide, *frames: Image) -> Run:
    mask = image_like(frames[0])
    return in_turn(halide.bind(detect_motion, list(frames), [mask]), output=mask)

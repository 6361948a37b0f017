"""The frames that every contender works on."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import DTypeLike, NDArray

Image = NDArray[np.integer]

ROOT = Path(__file__).resolve().parents[2]
PHOTOGRAPHS = ROOT.parent / "shared/images"
GENERATED = "generated"
SPIRAL = "spiral"
CACHE_LINE = 64
SLACK = 1024  # bytes that may be read before and after an image: see halide_planes.from_buffer


@dataclass(frozen=True)
class Size:
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def image_like(model: Image, pixel: DTypeLike = None) -> Image:
    """A new image with contiguous rows, aligned, and with its pages already touched."""
    pixel = model.dtype if pixel is None else np.dtype(pixel)
    size = model.size * pixel.itemsize
    memory = np.empty(size + 2 * SLACK + CACHE_LINE, np.uint8)
    memory.fill(0)
    start = SLACK + -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(pixel).reshape(model.shape)


def images_like(model: Image, count: int, pixel: DTypeLike = None) -> list[Image]:
    return [image_like(model, pixel) for _ in range(count)]


def generate_picture() -> Image:
    """Bright discs on a cloudy ground: about as much work for the loops as a photograph."""
    random = np.random.default_rng(1)
    picture = cv2.resize(random.integers(0, 200, (12, 12), np.uint8), (400, 400))
    for x, y, radius in random.integers((0, 0, 2), (400, 400, 14), (80, 3)).tolist():
        cv2.circle(picture, (x, y), radius, 230, cv2.FILLED)
    return picture + random.integers(0, 16, picture.shape, np.uint8)


def draw_spiral(side: int = 256) -> Image:
    """One dark corridor from the border to the centre: the worst mask for a reconstruction."""
    picture = np.full((side, side), 200, np.uint8)
    corners = [(0, 1)]
    for near in range(1, side // 2, 2):
        far = side - 1 - near
        corners += [(far, near), (far, far), (near, far), (near, near + 2)]
    cv2.polylines(picture, [np.array(corners[:-4])], False, 10)
    return picture


def load_pictures(names: list[str]) -> dict[str, Image]:
    pictures = {}
    for name in names:
        path = PHOTOGRAPHS / f"{name}.pgm"
        if draw := {GENERATED: generate_picture, SPIRAL: draw_spiral}.get(name):
            pictures[name] = draw()
        elif path.is_file():
            pictures[name] = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        else:
            print(f"Skipped {name}: there is no {path}. A generated picture takes its place.")
            pictures[GENERATED] = generate_picture()
    return pictures


def make_video(picture: Image, size: Size, length: int) -> list[Image]:
    """The picture tiled to the size; frame k is rotated left by 2k pixels."""
    repeats = (size.height // picture.shape[0] + 1, size.width // picture.shape[1] + 1)
    tiled = np.tile(picture, repeats)[: size.height, : size.width]
    return [np.roll(tiled, -2 * k, axis=1) for k in range(length)]

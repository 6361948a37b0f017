"""The FREIA library through ctypes, with images whose pixels are NumPy arrays."""

import ctypes
from pathlib import Path

import numpy as np

OK, INVALID_PARAM, TRANSMIT_ERROR, SIZE_ERROR, NULL_PARAM = 0, -1, -2, -8, -16
PIXEL_TYPES = [np.uint8, np.int16]


def unsigned(names: str) -> list[tuple]:
    return [(name, ctypes.c_uint32) for name in names.split()]


class Image(ctypes.Structure):
    _fields_ = [
        ("raw", ctypes.c_void_p),
        ("row", ctypes.c_void_p),
        *unsigned("bpp width height xStartWa yStartWa widthWa heightWa originalWidth clId"),
    ]

    def __init__(self, whole: np.ndarray, area: tuple[int, int, int, int] | None = None) -> None:
        """A view of `whole`, with the working area (x, y, width, height)."""
        height, width = whole.shape
        area = area or (0, 0, width, height)
        super().__init__(whole.ctypes.data, None, 8 * whole.itemsize, width, height, *area, width)
        self.whole = whole

    @property
    def pixels(self) -> np.ndarray:
        return self.whole[self.yStartWa :, self.xStartWa :][: self.heightWa, : self.widthWa]


class Channel(ctypes.Structure):
    _fields_ = [
        *unsigned("frameindex framewidth frameheight framebpp"),
        ("framecount", ctypes.c_int32),
        ("vidchan", ctypes.c_uint32),
        ("isinput", ctypes.c_bool),
        ("extend", ctypes.c_void_p),
    ]


def as_argument(value: object) -> object:
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    return ctypes.byref(value) if isinstance(value, ctypes.Structure) else value


class Library:
    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))

    def __call__(self, name: str, *arguments: object) -> int:
        """Calls freia_NAME; structures and arrays are passed by address."""
        return getattr(self.library, f"freia_{name}")(*map(as_argument, arguments))


def noise(random: np.random.Generator, shape: tuple[int, int], dtype: type) -> np.ndarray:
    """Random pixels, a third of them at or near the edges of arithmetic."""
    limits = np.iinfo(dtype)
    edges = np.array([limits.min, limits.max, limits.max - 1, -1, 0, 1, 2]).astype(dtype)
    anything = random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    return np.where(random.random(shape) < 1 / 3, random.choice(edges, shape), anything)

"""The FREIA operations again, in NumPy and SciPy. Each maps input arrays to an exact result."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

Array = np.ndarray
KERNELS = {
    8: np.int32([1, 1, 1, 1, 1, 1, 1, 1, 1]),
    4: np.int32([0, 1, 0, 1, 1, 1, 0, 1, 0]),
    6: np.int32([0, 1, 1, 1, 1, 1, 0, 1, 1]),
}


def divide(a: Array, b: Array) -> Array:
    return np.sign(a) * np.sign(b) * (abs(a) // np.maximum(abs(b), 1))


def exact(formula: Callable) -> Callable:
    return lambda a, b: formula(a.astype(np.int64), np.int64(b))


def saturated(formula: Callable) -> Callable:
    return lambda a, b: exact(formula)(a, b).clip(np.iinfo(a.dtype).min, np.iinfo(a.dtype).max)


BINARY = {
    "add": exact(np.add),
    "sub": exact(np.subtract),
    "mul": exact(np.multiply),
    "div": exact(divide),
    "and": exact(np.bitwise_and),
    "or": exact(np.bitwise_or),
    "xor": exact(np.bitwise_xor),
    "inf": exact(np.minimum),
    "sup": exact(np.maximum),
    "absdiff": exact(lambda a, b: abs(a - b)),
    "addsat": saturated(np.add),
    "subsat": saturated(np.subtract),
}
WITH_CONSTANT = {
    **{f"{name}_const": formula for name, formula in BINARY.items()},
    "const_sub": exact(lambda a, c: c - a),
    "const_div": exact(lambda a, c: divide(c, a)),
}
UNARY = {
    "not": np.invert,
    "copy": np.copy,
    "log2": lambda a: np.floor(np.log2(np.maximum(a, 1).astype(float))),
}


def threshold(a: Array, low: int, high: int, binarize: bool) -> Array:
    inside = (a.astype(np.int64) >= low) & (a.astype(np.int64) <= high)
    return np.where(inside, np.iinfo(a.dtype).max if binarize else a, 0)


def rank(a: Array, kernel: Array, rank_filter: Callable, neutral: int) -> Array:
    if not kernel.any():
        return np.full_like(a, neutral)
    return rank_filter(a, footprint=kernel.reshape(3, 3) != 0, mode="constant", cval=neutral)


def erode(a: Array, kernel: Array) -> Array:
    return rank(a, kernel, ndimage.minimum_filter, np.iinfo(a.dtype).max)


def dilate(a: Array, kernel: Array) -> Array:
    return rank(a, kernel, ndimage.maximum_filter, np.iinfo(a.dtype).min)


def hexagonal(step: Callable) -> Callable:
    def on_both_parities(a: Array, kernel: Array) -> Array:
        result = step(a, kernel)
        result[1::2] = step(a, kernel[[2, 1, 0, 3, 4, 5, 8, 7, 6]])[1::2]
        return result

    return on_both_parities


def median(a: Array, kernel: Array) -> Array:
    padded = np.pad(a.astype(float), 1, constant_values=np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).reshape(*a.shape, 9)
    ordered = np.sort(np.where(kernel != 0, windows, np.inf))
    middle = np.isfinite(ordered).sum(axis=-1, keepdims=True) // 2
    return np.nan_to_num(np.take_along_axis(ordered, middle, -1)[..., 0], posinf=0)


NEIGHBOURHOOD = {
    "erode_8c": erode,
    "dilate_8c": dilate,
    "erode_6c": hexagonal(erode),
    "dilate_6c": hexagonal(dilate),
    "median_8c": median,
}


def convolution(a: Array, kernel: Array, width: int, height: int) -> Array:
    def correlate(values: Array) -> Array:
        padded = np.pad(values.astype(np.int64), [(height // 2,), (width // 2,)])
        return (np.lib.stride_tricks.sliding_window_view(padded, kernel.shape) * kernel).sum((2, 3))

    weights = correlate(np.ones_like(a))
    return divide(correlate(a), np.where(weights == 0, 1, weights))


def sad(a: Array, b: Array) -> int:
    return int(BINARY["absdiff"](a, b).astype(a.dtype).sum(dtype=np.int64)) % 2**32


def correlation(a: Array, reference: Array, horizon: int) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(reference, a.shape)
    shifts = range(2 * horizon + 1)
    return np.array([[sad(a, windows[y, x]) // a.size for x in shifts] for y in shifts])


def repeated(step: Callable) -> Callable:
    def steps(a: Array, connexity: int, size: int) -> Array:
        for _ in range(size):
            a = (hexagonal(step) if connexity == 6 else step)(a, KERNELS[connexity])
        return a

    return steps


eroded, dilated = repeated(erode), repeated(dilate)
GEODESIC = {
    "dilate": lambda a, mask, c, n: np.minimum(dilated(a, c, n), mask),
    "erode": lambda a, mask, c, n: np.maximum(eroded(a, c, n), mask),
}


def reconstruct(kind: str, marker: Array, mask: Array, connexity: int) -> Array:
    while True:
        previous, marker = marker, GEODESIC[kind](marker, mask, connexity, 1)
        if marker.sum() == previous.sum():
            return marker


OPENINGS = {
    "": lambda a, c, n: dilated(eroded(a, c, n), c, n),
    "geodesic_reconstruct_": lambda a, c, n: reconstruct("dilate", eroded(a, c, n), a, c),
}
CLOSINGS = {
    "": lambda a, c, n: eroded(dilated(a, c, n), c, n),
    "geodesic_reconstruct_": lambda a, c, n: reconstruct("erode", dilated(a, c, n), a, c),
}


def tophat(operation: Callable, sign: int) -> Callable:
    return lambda a, c, n: sign * (operation(a, c, n).astype(np.int64) - a)


COMPOSED = {
    "erode": eroded,
    "dilate": dilated,
    "gradient": lambda a, c, n: dilated(a, c, n) - eroded(a, c, n),
    "inner_gradient": tophat(eroded, -1),
    "outer_gradient": tophat(dilated, 1),
    **{f"{prefix}open": model for prefix, model in OPENINGS.items()},
    **{f"{prefix}close": model for prefix, model in CLOSINGS.items()},
    **{f"{prefix}open_tophat": tophat(model, -1) for prefix, model in OPENINGS.items()},
    **{f"{prefix}close_tophat": tophat(model, 1) for prefix, model in CLOSINGS.items()},
}
REGIONAL = {
    "regional_hminima": lambda a, h, c: reconstruct(
        "dilate", BINARY["subsat"](a, h).astype(a.dtype), a, c
    ),
    "regional_hmaxima": lambda a, h, c: reconstruct(
        "erode", BINARY["addsat"](a, h).astype(a.dtype), a, c
    ),
}

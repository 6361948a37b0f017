"""Halide algorithms for FREIA's operators, exact at the borders.

A Plane is a Func that remembers what it reads and how it is read, which is all that
halide_schedules needs to know. Windows are separable, and a long one climbs a ladder of partial
windows. No access clamps x, because that would turn a row's first and last vectors into gathers:
the producer selects a neutral value outside the frame, and loop partitioning keeps that test out
of the rest of the row.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

import halide as hl

x, y = hl.Var("x"), hl.Var("y")
width, height = hl.Param(hl.Int(32), "width"), hl.Param(hl.Int(32), "height")

Operator = Callable[[hl.Expr, hl.Expr], hl.Expr]
Offset = tuple[int, int]
ACROSS, DOWN, RISING = (1, 0), (0, 1), (1, -1)

# Each rung of a ladder multiplies the window by RUNG, until MOST_TAPS loads can finish it.
RUNG, MOST_TAPS = 3, 4


class Reuse(IntEnum):
    NONE = 0
    WITHIN_ROW = 1
    ACROSS_ROWS = 2


@dataclass(eq=False)
class Plane:
    func: hl.Func
    sources: tuple["Plane", ...] = ()
    in_memory: bool = False  # an input, or as cheap to read as one, so never worth storing
    reuse: Reuse = Reuse.NONE
    padded_for: Operator | None = None  # it is neutral for this operator all around the frame

    @property
    def here(self) -> hl.Expr:
        return self.func[x, y]

    @property
    def type(self) -> hl.Type:
        return self.func.type()

    def share(self, reuse: Reuse = Reuse.WITHIN_ROW) -> None:
        """Its values are read more than once, so they are stored and not computed again."""
        if not self.in_memory:
            self.reuse = max(self.reuse, reuse)


@dataclass
class Measure:
    """A reduction of each row; the caller reduces the column of results."""

    combine: Operator
    plane: Plane


def define(value: hl.Expr, *sources: Plane, in_memory: bool = False) -> Plane:
    func = hl.Func()
    func[x, y] = value
    return Plane(func, sources, in_memory)


def from_buffer(buffer: hl.ImageParam) -> Plane:
    """Reads past a row's ends land in its neighbours or in frames.SLACK, and are never used."""
    column = hl.unsafe_promise_clamped(x, 0, width - 1)
    return define(buffer[column, hl.clamp(y, 0, height - 1)], in_memory=True)


def pointwise(function: Callable[..., hl.Expr], *planes: Plane) -> Plane:
    return define(function(*(plane.here for plane in planes)), *planes)


def add(first: hl.Expr, second: hl.Expr) -> hl.Expr:
    return first + second


def neutral(combine: Operator, pixel: hl.Type) -> hl.Expr:
    return {hl.min: pixel.max(), hl.max: pixel.min(), add: hl.cast(pixel, 0)}[combine]


def within(value: hl.Expr, low: int, high: int) -> hl.Expr:
    return (value >= low) & (value <= high)


def as_mask(condition: hl.Expr) -> hl.Expr:
    return hl.select(condition, hl.u8(255), hl.u8(0))


def surround(plane: Plane, value: hl.Expr, *, inset: int = 0, rows: bool = True) -> Plane:
    """`value` outside the frame, and on `inset` pixels inside. `rows`: above and below too."""
    result = hl.select((x >= inset) & (x < width - inset), hl.likely(plane.here), value)
    if rows:
        result = hl.select((y >= inset) & (y < height - inset), result, value)
    return define(result, plane, in_memory=plane.in_memory)


def pad(combine: Operator, plane: Plane, *, rows: bool = True) -> Plane:
    if plane.padded_for is combine:
        return plane
    padded = surround(plane, neutral(combine, plane.type), rows=rows)
    padded.padded_for = combine if rows else None
    return padded


def taps(combine: Operator, plane: Plane, step: Offset, distances: Iterable[int]) -> Plane:
    across, down = step
    plane.share(Reuse.ACROSS_ROWS if down else Reuse.WITHIN_ROW)
    values = [plane.func[x + across * distance, y + down * distance] for distance in distances]
    return define(functools.reduce(combine, values), plane)


def ladder(combine: Operator, padded: Plane, step: Offset, first: int, last: int) -> Plane:
    """The least or greatest of the pixels `first` to `last` steps away."""
    span = 1
    while span * MOST_TAPS <= last - first:
        padded = taps(combine, padded, step, range(0, RUNG * span, span))
        span *= RUNG
    final = last + 1 - span
    return taps(combine, padded, step, [*range(first, final, span), final])


def line(combine: Operator, plane: Plane, step: Offset, first: int, last: int) -> Plane:
    # An input repeats its top and bottom rows, which is as good as padding unless the line slants.
    rows = step == RISING or (step == DOWN and not plane.in_memory)
    return ladder(combine, pad(combine, plane, rows=rows), step, first, last)


def rectangle(combine: Operator, plane: Plane, across: int, down: int) -> Plane:
    return ladder(combine, line(combine, plane, DOWN, -down, down), ACROSS, -across, across)


def erode(plane: Plane, radius: int) -> Plane:
    return rectangle(hl.min, plane, radius, radius)


def dilate(plane: Plane, radius: int) -> Plane:
    return rectangle(hl.max, plane, radius, radius)


def gradient(plane: Plane, radius: int) -> Plane:
    return pointwise(lambda high, low: high - low, dilate(plane, radius), erode(plane, radius))


def open_line(plane: Plane, step: Offset, first: int, last: int) -> Plane:
    return line(hl.max, line(hl.min, plane, step, first, last), step, -last, -first)


def close_line(plane: Plane, step: Offset, first: int, last: int) -> Plane:
    return line(hl.min, line(hl.max, plane, step, first, last), step, -last, -first)

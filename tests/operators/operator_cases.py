"""A small program for each way to call each operation. Its images are a to d, and x and y."""

from collections.abc import Iterator

from support import operations
from support.operations import array, entries
from support.suite import Program

OUTPUTS = "acd"  # the input is b
CONNEXITIES = ["4", "6", "8", "given->connexities[0]"]
COUNTS = ["0", "1", "2", "7", "given->counts[0]"]
CONSTANTS = ["given->constants[0]", "given->constants[1]", "given->constants[2]"]
KERNELS = [array(entries(kernel)) for kernel in operations.KERNELS] + ["given->kernels[0]"]
WEIGHTS = [
    ([1] * 9, 3, 3),
    ([1, 2, 1, 2, 4, 2, 1, 2, 1], 3, 3),
    ([-1, 0, 1], 3, 1),
    ([3, -5, 0, 1, -2], 1, 5),
    ([7], 1, 1),
    ([2**31 - 1, 40000, -300] * 5, 5, 3),
]

Case = list[str]  # calls, without their prefix and their semicolon


def in_every_place(name: str, arguments: str = "") -> Iterator[Case]:
    """The driver, too, sometimes makes a and b one image, or two that overlap."""
    yield [f"{name}(a, b{arguments})"]
    yield [f"{name}(a, a{arguments})"]


def side_by_side(name: str, arguments: list[str]) -> Iterator[Case]:
    """Calls share a region, which compiles faster than one region each."""
    for start in range(0, len(arguments), len(OUTPUTS)):
        pairs = zip(OUTPUTS, arguments[start:], strict=False)
        yield [f"{name}({output}, b, {argument})" for output, argument in pairs]


def arithmetic() -> Iterator[Case]:
    for name in operations.BINARY:
        for images in ("a, b, c", "a, c, b", "a, a, c", "a, c, a", "a, a, a"):
            yield [f"aipo_{name}({images})"]
    for name in operations.WITH_CONSTANT:
        yield from in_every_place(f"aipo_{name}", f", {CONSTANTS[0]}")
        yield from side_by_side(f"aipo_{name}", CONSTANTS + operations.EDGE_CONSTANTS)
    for name in operations.UNARY:
        yield from in_every_place(f"aipo_{name}")
    yield ["aipo_cast(x, a)", "aipo_cast(b, y)"]


def selections() -> Iterator[Case]:
    for value in ("0", "-1", "300", "INT32_MIN", CONSTANTS[0]):
        yield [f"aipo_set_constant(a, {value})"]
        yield from in_every_place("aipo_replace_const", f", c, {value}")
    ranges = ["30, 200", "0, 0", "200, 30", "-5, 300", "256, 40000", "INT32_MIN, INT32_MAX"]
    ranges += [f"{CONSTANTS[0]}, {CONSTANTS[1]}"]
    modes = ["true", "false", "given->flags[0]"]
    yield from side_by_side("aipo_threshold", [f"{r}, {mode}" for r in ranges for mode in modes])
    yield from in_every_place("aipo_threshold", f", {ranges[-1]}, {modes[-1]}")


def stencils() -> Iterator[Case]:
    for name in [*operations.MORPHOLOGY, "median_8c"]:
        yield from side_by_side(f"aipo_{name}", KERNELS)
        for kernel in (KERNELS[0], KERNELS[-1]):
            yield from in_every_place(f"aipo_{name}", f", {kernel}")
    for weights, width, height in WEIGHTS:
        yield from in_every_place("aipo_convolution", f", {array(weights)}, {width}, {height}")
    yield from in_every_place("aipo_convolution", ", given->weights, 3, 3")
    yield from in_every_place(
        "aipo_convolution", ", given->weights, given->sides[0], given->sides[1]"
    )


def measures() -> Iterator[Case]:
    for name in operations.MEASURES:
        yield [f"aipo_{name}(a, &found->values[0])"]
    for name in operations.LOCATORS:
        yield [f"aipo_{name}(a, &found->values[0], &found->naturals[0], &found->naturals[1])"]
    for layer in ("aipo", "cipo"):
        yield [f"{layer}_global_sad(a, b, &found->naturals[0])"]
        yield [f"{layer}_fast_correlation(given->scores, a, given->reference, given->horizon)"]


def compositions() -> Iterator[Case]:
    for connexity in CONNEXITIES:
        shapes = [f"{connexity}, {count}" for count in COUNTS]
        for name in operations.FILTERS:
            yield from side_by_side(f"cipo_{name}", shapes)
            yield [f"cipo_{name}(a, a, {shapes[2]})", f"cipo_{name}(b, b, {shapes[-1]})"]
        for name in operations.GEODESIC:
            for shape in shapes:
                yield [f"cipo_{name}(c, b, d, {shape})", f"cipo_{name}(a, a, d, {shape})"]


def reconstructions() -> Iterator[Case]:
    for connexity in CONNEXITIES:
        for name in operations.RECONSTRUCTIONS[:2]:
            yield [f"cipo_{name}(a, c, {connexity})"]
        yield [f"cipo_{operations.RECONSTRUCTIONS[2]}(a, c, {connexity})", "aipo_not(a, a)"]
        for name in operations.RECONSTRUCTING_FILTERS:
            shapes = f"{connexity}, 1", f"{connexity}, {COUNTS[-1]}"
            yield [f"cipo_{name}(a, c, {shapes[1]})", f"cipo_{name}(d, d, {shapes[0]})"]
        for name in operations.REGIONAL:
            heights = f"20, {connexity}", f"{CONSTANTS[0]}, {connexity}"
            yield [f"cipo_{name}(a, c, {heights[1]})", f"cipo_{name}(d, d, {heights[0]})"]


def fusions() -> Iterator[Case]:
    """Each stage has its own border, and wraps its own result."""
    for first in operations.MORPHOLOGY:
        for second in operations.MORPHOLOGY:
            kernel = KERNELS[0]
            yield [
                f"aipo_{first}(a, c, {kernel})",
                "aipo_not(a, a)",
                f"aipo_{second}(a, a, {kernel})",
            ]
    for wrapping in ("add(a, c, d)", "mul(a, c, d)", "sub_const(a, c, 200)"):
        for then in ("div_const(a, a, 3)", "inf(a, a, d)", f"dilate_8c(a, a, {KERNELS[0]})"):
            yield [f"aipo_{wrapping}", f"aipo_{then}", "aipo_global_vol(a, &found->values[0])"]


def as_programs(*families: Iterator[Case]) -> list[Program]:
    cases = (case for family in families for case in family)
    return [
        Program(
            f"{calls[0].partition('(')[0]}_{number}",
            "\n".join(f"  found->status |= freia_{call};" for call in calls),
            takes_overlap=len(calls) == 1 and calls[0].startswith("aipo"),
        )
        for number, calls in enumerate(cases)
    ]


SUITES = {
    "pointwise": as_programs(arithmetic(), selections(), measures()),
    "neighbours": as_programs(stencils(), compositions(), reconstructions(), fusions()),
}

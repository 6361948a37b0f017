"""Every operation against NumPy and SciPy: at both depths, in working areas, and overlapping."""

import freia_model as model
import numpy as np
import pytest
from freia_binding import INVALID_PARAM, NULL_PARAM, OK, PIXEL_TYPES, SIZE_ERROR, Image, noise
from numpy.testing import assert_array_equal

SHAPES = [(1, 1), (1, 17), (5, 1), (2, 2), (4, 15), (7, 33), (3, 1100)]
CONSTANTS = [0, 1, -1, 7, -100, 255, 256, 32767, -32768, 40000, -70000, 2**31 - 1, -(2**31)]

pytestmark = pytest.mark.parametrize("dtype", PIXEL_TYPES)


@pytest.fixture
def random():
    return np.random.default_rng(1)


def inset(random, shape, dtype):
    """A working area of this shape, somewhere in a larger image."""
    x, y, right, below = map(int, random.integers(0, 3, 4))
    whole = noise(random, (y + shape[0] + below, x + shape[1] + right), dtype)
    return Image(whole, (x, y, shape[1], shape[0]))


def apart(random, shape, dtype, count):
    return [inset(random, shape, dtype) for _ in range(count)]


def in_place(random, shape, dtype, count):
    out, *others = apart(random, shape, dtype, count - 1)
    others.insert(random.integers(count - 1), out)
    return [out, *others]


def overlapping(random, shape, dtype, count):
    whole = noise(random, (shape[0] + 2, shape[1] + 2), dtype)
    return [Image(whole, (*random.integers(0, 3, 2), shape[1], shape[0])) for _ in range(count)]


def compare(freia, name, formula, images, *arguments):
    """The area gets the formula's result, wrapped, and the pixels around it stay."""
    out, *inputs = images
    expected = Image(out.whole.copy(), (out.xStartWa, out.yStartWa, out.widthWa, out.heightWa))
    result = formula(*(image.pixels for image in inputs), *arguments)
    expected.pixels[:] = np.asarray(result).astype(np.int64)
    assert freia(name, *images, *arguments) == OK
    assert_array_equal(out.whole, expected.whole, f"{name}{arguments}")


@pytest.fixture
def check(freia, random, dtype, capfd):
    def on_every_shape(name, formula, inputs, *arguments, layouts=(apart, in_place, overlapping)):
        for shape in SHAPES:
            for layout in layouts:
                compare(freia, name, formula, layout(random, shape, dtype, 1 + inputs), *arguments)

    yield on_every_shape
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", model.BINARY)
def test_two_images(check, name):
    check(f"aipo_{name}", model.BINARY[name], 2)


@pytest.mark.parametrize("name", model.WITH_CONSTANT)
def test_image_and_constant(check, name):
    for constant in CONSTANTS:
        check(f"aipo_{name}", model.WITH_CONSTANT[name], 1, constant)


@pytest.mark.parametrize("name", model.UNARY)
def test_one_image(freia, check, dtype, name):
    check(f"aipo_{name}", model.UNARY[name], 1)
    every_value = np.arange(65536).reshape(256, 256).astype(dtype)
    compare(freia, f"aipo_{name}", model.UNARY[name], [Image(every_value)] * 2)


def test_constants_and_selections(check):
    for c in CONSTANTS:
        check("aipo_set_constant", lambda c: c, 0, c, layouts=[apart])
        check("aipo_replace_const", lambda m, a, c: np.where(np.int64(m) == c, a, 0), 2, c)
        for binarize in (False, True):
            check("aipo_threshold", model.threshold, 1, c, 200, binarize)
            check("aipo_threshold", model.threshold, 1, 1, c, binarize)


@pytest.mark.parametrize("source_type", PIXEL_TYPES)
def test_cast(freia, random, dtype, source_type):
    images = [inset(random, (4, 33), dtype), inset(random, (4, 33), source_type)]
    compare(freia, "aipo_cast", np.copy, images)
    memory = noise(random, (4, 66), np.uint8)
    same_memory = [Image(memory.view(kind), (0, 0, 33, 4)) for kind in (dtype, source_type)]
    compare(freia, "aipo_cast", np.copy, same_memory)


@pytest.mark.parametrize("name", model.NEIGHBOURHOOD)
def test_neighbourhoods(check, random, name):
    single = 5 * np.eye(9, dtype=np.int32)
    mixed = random.integers(-1, 2, (6, 9), np.int32)
    for kernel in [np.zeros(9, np.int32), *model.KERNELS.values(), *single, *mixed]:
        check(f"aipo_{name}", model.NEIGHBOURHOOD[name], 1, kernel)


@pytest.mark.parametrize("width, height", [(1, 1), (3, 3), (5, 1), (1, 7), (9, 5)])
def test_convolution(check, random, width, height):
    for limit in (1, 100, 2**16, 2**23, 2**31 - 1):
        kernel = random.integers(-limit - 1, limit, (height, width), np.int32, endpoint=True)
        check("aipo_convolution", model.convolution, 1, kernel, width, height)


def test_convolution_at_the_edge_of_32_bits_and_with_weights_that_cancel(check):
    for weights in ([-1, 0, 1], [0, -65535, 0], [0, -65536, 0], [2**23 - 1, 0, 2**20]):
        check("aipo_convolution", model.convolution, 1, np.int32([weights]), 3, 1)


def test_measures(freia, random, dtype):
    value, x, y = np.zeros((3, 1), np.int32)
    for shape in [*SHAPES, (600, 700)]:
        a, b = apart(random, shape, dtype, 2)
        for name, locate in (("min", np.argmin), ("max", np.argmax)):
            place = np.unravel_index(locate(a.pixels), shape)
            assert (freia(f"aipo_global_{name}", a, value), value) == (OK, a.pixels[place])
            assert freia(f"aipo_global_{name}_coord", a, value, x, y) == OK
            assert (value, y, x) == (a.pixels[place], *place)
        assert (freia("aipo_global_vol", a, value), value) == (OK, a.pixels.sum(dtype=np.int32))
        for name in ("aipo_global_sad", "cipo_global_sad"):
            assert freia(name, a, b, value) == OK
            assert value.view(np.uint32) == model.sad(a.pixels, b.pixels)


@pytest.mark.parametrize("name", ["aipo_fast_correlation", "cipo_fast_correlation"])
@pytest.mark.parametrize("horizon", [0, 1, 3])
def test_correlation(freia, random, dtype, name, horizon):
    side = 2 * horizon + 1
    a, reference = inset(random, (5, 17), dtype), inset(random, (4 + side, 16 + side), dtype)
    for out in (inset(random, (side, side), dtype), Image(reference.whole, (2, 2, side, side))):
        compare(freia, name, model.correlation, [out, a, reference], horizon)
    assert freia(name, out, a, reference, horizon + 1) == SIZE_ERROR
    assert freia(name, out, a, reference, horizon + 2**31) == SIZE_ERROR


@pytest.mark.parametrize("connexity", model.KERNELS)
class TestComposed:
    @pytest.mark.parametrize("name", model.COMPOSED)
    def test_by_size(self, freia, random, dtype, connexity, name):
        for size in (0, 1, 3):
            images = apart(random, (9, 17), dtype, 2)
            compare(freia, f"cipo_{name}", model.COMPOSED[name], images, connexity, size)

    def test_in_place_is_the_same_sequence_of_calls(self, check, connexity):
        check("cipo_gradient", model.COMPOSED["gradient"], 1, connexity, 2, layouts=[in_place])
        check("cipo_open_tophat", lambda *_: 0, 1, connexity, 2, layouts=[in_place])

    @pytest.mark.parametrize("kind", model.GEODESIC)
    def test_geodesic(self, freia, check, random, dtype, connexity, kind):
        for size in (0, 2):
            check(
                f"cipo_geodesic_{kind}", model.GEODESIC[kind], 2, connexity, size, layouts=[apart]
            )
        marker, mask = apart(random, (9, 17), dtype, 2)
        expected = model.reconstruct(kind, marker.pixels, mask.pixels, connexity)
        assert freia(f"cipo_geodesic_reconstruct_{kind}", marker, mask, connexity) == OK
        assert freia("cipo_geodesic_reconstruct_dual", marker, mask, connexity) == OK
        assert_array_equal(marker.pixels, expected)

    @pytest.mark.parametrize("name", model.REGIONAL)
    def test_regional(self, check, connexity, name):
        check(f"cipo_{name}", model.REGIONAL[name], 1, 40, connexity, layouts=[apart])


def test_a_bad_connexity_writes_nothing(freia, random, dtype):
    out, a = apart(random, (4, 5), dtype, 2)
    before = out.whole.copy()
    calls = [
        *((name, 5, size) for name in model.COMPOSED for size in (0, 2)),
        *((f"geodesic_{kind}", a, 5, 0) for kind in model.GEODESIC),
        *((f"geodesic_reconstruct_{kind}", 5) for kind in [*model.GEODESIC, "dual"]),
        *((name, 10, 5) for name in model.REGIONAL),
    ]
    for name, *arguments in calls:
        assert freia(f"cipo_{name}", out, a, *arguments) == INVALID_PARAM, name
    assert_array_equal(out.whole, before)


def test_composed_operations_report_null_images(freia, random, dtype):
    image = inset(random, (4, 5), dtype)
    for name in model.COMPOSED:
        assert freia(f"cipo_{name}", None, image, 8, 2) == NULL_PARAM, name
        assert freia(f"cipo_{name}", image, None, 8, 2) == NULL_PARAM, name


@pytest.mark.parametrize(
    "fields, status",
    [
        ({"raw": None}, NULL_PARAM),
        ({"widthWa": 4}, SIZE_ERROR),
        ({"heightWa": 0}, SIZE_ERROR),
        ({"xStartWa": 1}, SIZE_ERROR),
        ({"yStartWa": 2**32 - 1}, SIZE_ERROR),
        ({"bpp": 32}, SIZE_ERROR),
    ],
)
def test_a_bad_image_leaves_the_output_untouched(freia, random, dtype, capfd, fields, status):
    good, bad = (Image(noise(random, (4, 5), dtype)) for _ in range(2))
    for field, value in fields.items():
        setattr(bad, field, value)
    before = [good.whole.copy(), bad.whole.copy()]
    calls = [
        *((name, good) for name in model.BINARY),
        *((name, 3) for name in model.WITH_CONSTANT),
        *((name,) for name in [*model.UNARY, "cast"]),
        *((name, model.KERNELS[8]) for name in model.NEIGHBOURHOOD),
        ("convolution", model.KERNELS[8], 3, 3),
        ("threshold", 1, 2, True),
        ("replace_const", good, 1),
    ]
    for name, *arguments in calls:
        assert freia(f"aipo_{name}", good, bad, *arguments) == status, name
        assert freia(f"aipo_{name}", bad, good, *arguments) == status, name
        assert capfd.readouterr().err.count(f"freia_aipo_{name}: ") == 2
    assert_array_equal([good.whole, bad.whole], before)

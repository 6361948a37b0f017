"""Drawing against the figures' definitions. Figures ignore the working area."""

from fractions import Fraction

import numpy as np
import pytest
from freia_binding import INVALID_PARAM, OK, PIXEL_TYPES, Image
from numpy.testing import assert_array_equal
from scipy import ndimage

WIDTH, HEIGHT = 13, 9
Y, X = np.mgrid[:HEIGHT, :WIDTH]
LEAST, GREATEST = -(2**31), 2**31 - 1
ENDS = np.random.default_rng(1).integers(-4, 17, (100, 4)).tolist()


@pytest.fixture(params=PIXEL_TYPES)
def drawn(freia, request):
    def marked_pixels(figure, *arguments):
        image = Image(np.zeros((HEIGHT, WIDTH), request.param), (2, 3, 4, 4))
        assert freia(f"common_draw_{figure}", image, *arguments, 0x10007) == OK
        assert set(image.whole.flat) <= {0, 7}
        return image.whole == 7

    return marked_pixels


def test_rectangles(drawn):
    for x1, y1, x2, y2 in [*ENDS, (LEAST, 2, GREATEST, GREATEST)]:
        inside = (min(x1, x2) <= X) & (max(x1, x2) >= X) & (min(y1, y2) <= Y) & (max(y1, y2) >= Y)
        edge = np.isin(X, [x1, x2]) | np.isin(Y, [y1, y2])
        assert_array_equal(drawn("filled_rect", x1, y1, x2, y2), inside)
        assert_array_equal(drawn("rect", x1, y1, x2, y2), inside & edge)


def line(x1, y1, x2, y2, along, across):
    """One pixel a column, nearest to the line; a tie goes away from the left end."""
    (x1, y1), (x2, y2) = sorted([(x1, y1), (x2, y2)])
    slope = Fraction(abs(y2 - y1), max(x2 - x1, 1))
    rise = ((along.astype(object) - x1) * slope + Fraction(1, 2)) // 1
    return (along >= x1) & (along <= x2) & (across == y1 + np.sign(y2 - y1) * rise)


def test_lines(drawn):
    far = [(LEAST, LEAST, GREATEST, GREATEST), (GREATEST, 0, LEAST, 8), (3, 3, 3, 3)]
    for x1, y1, x2, y2 in ENDS + far:
        steep = abs(y2 - y1) > abs(x2 - x1)
        expected = line(y1, x1, y2, x2, Y, X) if steep else line(x1, y1, x2, y2, X, Y)
        assert_array_equal(drawn("line", x1, y1, x2, y2), expected)


def test_discs_and_their_rims(drawn):
    rows, columns = np.mgrid[-1 : HEIGHT + 1, -1 : WIDTH + 1].astype(object)
    far = [(6, LEAST + 5, GREATEST), (GREATEST, 4, GREATEST - 3), (0, 0, GREATEST)]
    for x, y, radius in [(x, y, abs(radius)) for x, y, radius, _ in ENDS] + far:
        disc = (columns - x) ** 2 + (rows - y) ** 2 <= radius**2
        rim = disc & ~ndimage.binary_erosion(disc)
        assert_array_equal(drawn("disc", x, y, radius), disc[1:-1, 1:-1])
        assert_array_equal(drawn("circle", x, y, radius), rim[1:-1, 1:-1])


def test_a_negative_radius_is_refused(freia):
    assert (
        freia("common_draw_disc", Image(np.zeros((2, 2), np.uint8)), 0, 0, -1, 1) == INVALID_PARAM
    )

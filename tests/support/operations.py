"""FREIA's operations by signature, and the arguments that are most likely to go wrong."""

BINARY = ["add", "sub", "mul", "div", "and", "or", "xor"]
BINARY += ["inf", "sup", "absdiff", "addsat", "subsat"]
WITH_CONSTANT = [f"{name}_const" for name in BINARY] + ["const_sub", "const_div"]
UNARY = ["not", "log2", "copy", "cast"]
MORPHOLOGY = ["erode_8c", "dilate_8c", "erode_6c", "dilate_6c"]
MEASURES = ["global_min", "global_max", "global_vol"]
LOCATORS = ["global_min_coord", "global_max_coord"]

FILTERS = ["erode", "dilate", "open", "close", "gradient", "inner_gradient", "outer_gradient"]
FILTERS += ["open_tophat", "close_tophat"]
GEODESIC = ["geodesic_dilate", "geodesic_erode"]
RECONSTRUCTIONS = [f"geodesic_reconstruct_{name}" for name in ("dilate", "erode", "dual")]
RECONSTRUCTING_FILTERS = [
    f"geodesic_reconstruct_{name}" for name in ("open", "close", "open_tophat", "close_tophat")
]
REGIONAL = ["regional_hminima", "regional_hmaxima"]

EDGE_CONSTANTS = ["0", "1", "-1", "2", "7", "-3", "128", "255", "256", "-256"]
EDGE_CONSTANTS += ["32767", "-32768", "40000", "INT32_MAX", "INT32_MIN"]

# A kernel is three octal digits: its rows from the top, each with its left neighbour as 4.
RECTANGLES = [0o777, 0o070, 0o222, 0o060, 0o030, 0o220, 0o022, 0o660, 0o033, 0o770, 0o333, 0o020]
DIAGONALS = [0o421, 0o124, 0o420, 0o021, 0o120, 0o024]
OTHER_SHAPES = [0o272, 0o373, 0o525, 0o230, 0o471]
WITHOUT_CENTRE = [0o757, 0o050, 0o202, 0o040, 0o002, 0o100, 0o401, 0o700, 0]
KERNELS = RECTANGLES + DIAGONALS + OTHER_SHAPES + WITHOUT_CENTRE
CENTRE = 0o020


def entries(kernel: int) -> list[int]:
    return [kernel >> bit & 1 for bit in reversed(range(9))]


def array(values: list[int] | list[str]) -> str:
    return f"(const int32_t[]){{{', '.join(map(str, values))}}}"

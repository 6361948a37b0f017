"""Frame channels: through a sanitized program that copies frames, and call by call."""

import io
import os
import struct
import subprocess
import zlib

import numpy as np
import PIL.Image
import pytest
from freia_binding import INVALID_PARAM, OK, SIZE_ERROR, TRANSMIT_ERROR, Channel, Image
from numpy.testing import assert_array_equal

RANDOM = np.random.default_rng(1)
GREY = RANDOM.integers(0, 256, (9, 11), np.uint8)
DEEP = RANDOM.integers(0, 65536, (9, 11), np.uint16)
COLOUR = PIL.Image.fromarray(RANDOM.integers(0, 256, (9, 11, 4), np.uint8))


def big_endian(pixels):
    return pixels.astype(f">u{pixels.itemsize}").tobytes()


def pgm(pixels):
    height, width = pixels.shape
    return b"P5\n%d %d\n%d\n" % (width, height, 256**pixels.itemsize - 1) + big_endian(pixels)


def saved_as_png(picture, **options):
    file = io.BytesIO()
    picture.save(file, "PNG", **options)
    return file.getvalue()


def handmade_png(pixels, colour_type, interlaced=False, size=None, extras=()):
    """For the kinds that Pillow cannot write."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    adam7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]  # x, y and their steps
    passes = [map(int, digits) for digits in (adam7 if interlaced else ["0011"])]
    rows = [b"\0" + big_endian(row) for x, y, dx, dy in passes for row in pixels[y::dy, x::dx]]
    size = size or (pixels.shape[1], pixels.shape[0])
    header = struct.pack(">IIBBBBB", *size, 8 * pixels.itemsize, colour_type, 0, 0, interlaced)
    chunks = [b"IHDR" + header, *extras, b"IDAT" + zlib.compress(b"".join(rows)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


@pytest.fixture(scope="module")
def copier(compile_with_library):
    return compile_with_library("copy_frames", sanitized=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("FREIA_")]:
        monkeypatch.delenv(name)
    return tmp_path


@pytest.fixture
def copy(copier):
    def run(source="-", target="-", *depth, stdin=b""):
        channels = {"FREIA_IN0": source, "FREIA_OUT0": target}
        environment = os.environ | {name: value for name, value in channels.items() if value}
        result = subprocess.run([copier, *depth], input=stdin, env=environment, capture_output=True)
        result.stderr = result.stderr.decode(errors="replace")
        assert all(line.startswith("freia: ") for line in result.stderr.splitlines()), result.stderr
        return result

    return run


def test_a_stream_passes_through_a_pipe(copy):
    stream = pgm(GREY) + pgm(~GREY) + pgm(GREY)
    result = copy(stdin=stream + b"\n")
    assert (result.returncode, result.stdout) == (0, stream)
    assert result.stderr == "freia: standard input: end of input after frame 3\n"


READABLE = {
    "16 bits": (pgm(DEEP), DEEP),
    "comments": (b"P5# a\r2\t# b\n\n1 # c\r\n255# d\n\n#", np.uint8([[10, 35]])),
    "windows": (b"P5\r\n# a\r\n2 1\r\n255\r\n\n\r", np.uint8([[10, 13]])),
    "windows, one line": (b"P5 2 1 255\r\nab", np.uint8([[97, 98]])),
    "returns": (b"P5\r2 1\r255\r\nb", np.uint8([[10, 98]])),
    "blank pixels": (b"P5\n2 1\n255  \n", np.uint8([[32, 10]])),
    "bytes after": (pgm(GREY) + b"\x1a\0\0", GREY),
    "png with bytes after": (handmade_png(GREY, 0) + b"\0more", GREY),
    "plain": (b"P2\r\n2 2\r\n255\r\n0 007 # c\r\n\r\n128   255", np.uint8([[0, 7], [128, 255]])),
    "plain and deep": (b"P2 2 1 65535 258 65535\n", np.uint16([[258, 65535]])),
    "maximum 15": (b"P5 3 1 15 \0\x07\x0f", np.uint8([[0, 119, 255]])),
    "maximum 1023": (b"P5 2 1 1023\n\0\1\3\xff", np.uint16([[1, 1023]])),
    "png of 16 bits": (handmade_png(DEEP, 0), DEEP),
    "png of deep colour": (handmade_png(np.dstack([DEEP] * 3 + [~DEEP]), 6), DEEP),
    "png interlaced": (handmade_png(GREY, 0, interlaced=True), GREY),
    "png interlaced colour": (handmade_png(np.dstack([DEEP] * 3), 2, interlaced=True), DEEP),
    "png transparent": (saved_as_png(PIL.Image.fromarray(GREY), transparency=7), GREY),
    **{
        f"png {mode}": (saved_as_png(picture), np.asarray(picture.convert("L")))
        for mode in ("1", "L", "LA", "P", "RGB", "RGBA")
        for picture in [COLOUR.convert(mode)]
    },
}


@pytest.mark.parametrize("kind", READABLE)
def test_frames_as_other_tools_save_them(copy, folder, kind):
    content, pixels = READABLE[kind]
    (folder / "frame").write_bytes(content)
    assert copy(stdin=content).stdout == copy("frame").stdout == pgm(pixels)


@pytest.mark.parametrize(
    "content, pixels",
    [
        (b"P5 \n2 1 \n255 \nab", b"ab"),
        (b"P5\r\n2 1\r\n255\t \r\nab", b"ab"),
        (b"P5\n2 1\n255 ab\n", b"ab"),
        (b"P5\n2 1\n255\n\nb\n", b"\nb"),
        (b"P5 2 1 255 \nb\n", b"\nb"),
    ],
)
def test_blanks_after_the_maximum(copy, folder, content, pixels):
    (folder / "frame").write_bytes(content)
    assert copy("frame").stdout == b"P5\n2 1\n255\n" + pixels


def test_a_windows_stream_keeps_pixels_that_look_like_line_ends(copy, folder):
    (folder / "frames").write_bytes(b"P5\r\n2 1\r\n255\r\n\r\n" * 2 + b"\r\n")
    assert copy("frames").stdout == b"P5\n2 1\n255\n\r\n" * 2


DAMAGED = {
    "empty": (b"", "empty"),
    "jpeg": (b"\xff\xd8\xff\xe0", "not a PGM or PNG"),
    "ppm": (b"P6 1 1 255 abc", "P6"),
    "short header": (b"P5 4", "truncated"),
    "short pixels": (pgm(GREY)[:-1], "truncated"),
    "short plain pixels": (b"P2 2 1 9 1 ", "truncated"),
    "negative": (b"P5 -4 4 255 ", "the width is not a whole number"),
    "no pixels": (b"P5 0 4 255 ", "0x4"),
    "long number": (b"P5 1 " + b"9" * 50 + b" 255 ", "the height is above"),
    "vast": (b"P5 2000000000 2000000000 255 ", "2000000000x2000000000"),
    "maximum 0": (b"P5 1 1 0 \0", "the maximum is 0"),
    "maximum 65536": (b"P5 1 1 65536 \0\0", "the maximum is above 65535"),
    "bright pixel": (b"P5 1 1 15 \x10", "a pixel is above 15"),
    "bright plain pixel": (b"P2 1 1 255 256", "a pixel is above 255"),
    "saved as text": (b"P5\n3 1\n255\na\nb".replace(b"\n", b"\r\n"), "saved as text"),
    "short png": (saved_as_png(COLOUR)[:-40], "truncated"),
    "altered png": (handmade_png(GREY, 0).replace(b"IHDR\0\0", b"IHDR\0\1"), "CRC"),
    "vast png": (handmade_png(GREY, 0, size=(900000, 900000)), "900000x900000"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damage_is_named(copy, folder, kind):
    content, cause = DAMAGED[kind]
    (folder / "frame").write_bytes(content)
    result = copy("frame")
    assert (result.returncode, result.stdout) == (-TRANSMIT_ERROR, b"")
    assert result.stderr.startswith("freia: frame: ") and cause in result.stderr


@pytest.fixture(scope="module")
def plain_copier(compile_with_library):
    return compile_with_library("copy_frames", sanitized=False)


def claiming(width, height):
    return handmade_png(GREY, 6, interlaced=True, size=(width, height))


LONG_TEXT = b"zTXtkey\0\0" + zlib.compress(b"a" * 7_000_000)
GREEDY = {
    "pgm": (b"P5 65536 65536 65535 abc", "too short for a frame of 65536x65536"),
    "plain": (b"P2 65536 65536 255 1 2", "too short for a frame of 65536x65536"),
    "pgm past the limit": (b"P5 65536 65537 255 abc", "from 1 to 2^32 pixels"),
    "png": (claiming(65536, 65536), "too short for a frame of 65536x65536"),
    "png past the limit": (claiming(2**31 - 1, 1), "a million each way"),
    "png chunk": (claiming(1, 1)[:33] + b"\x7f\xff\xff\xf0tEXtabc", "truncated"),
}


def copy_in_little_memory(program, folder, content):
    (folder / "frame").write_bytes(content)
    command = ["sh", "-c", 'ulimit -v 32768 && FREIA_IN0=frame FREIA_OUT0=- exec "$0"', program]
    return subprocess.run(command, capture_output=True)


@pytest.mark.parametrize("kind", GREEDY)
def test_a_huge_claim_is_refused_in_little_memory(plain_copier, folder, kind):
    content, cause = GREEDY[kind]
    assert cause in copy_in_little_memory(plain_copier, folder, content).stderr.decode()


def test_a_pngs_text_takes_no_memory(plain_copier, folder):
    content = handmade_png(GREY, 0, extras=[LONG_TEXT] * 20)
    assert copy_in_little_memory(plain_copier, folder, content).stdout == pgm(GREY)


def test_the_best_compression_is_not_taken_for_truncation(copy, folder):
    black = np.zeros((3000, 3000), np.uint8)
    (folder / "frame").write_bytes(handmade_png(black, 0))
    assert copy("frame").stdout == pgm(black)


def test_a_frame_too_wide_for_png_is_named(copy):
    result = copy("-", "wide.png", stdin=pgm(np.zeros((1, 1_000_001), np.uint8)))
    assert result.returncode != 0 and "a million each way" in result.stderr


@pytest.mark.parametrize(
    "source, target, message",
    [
        ("absent.pgm", "-", "absent.pgm: No such file"),
        ("absent%03d.pgm", "-", "absent000.pgm: No such file"),
        (".", "-", ".: Is a directory"),
        ("%s%n%s", "-", "%s%n%s: No such file"),
        ("%d%d", "-", "a pattern has one number"),
        ("%99999999999999999999d", "-", "name too long"),
        ("a" * 5000, "-", "name too long"),
        (None, "-", "FREIA_IN0: set it"),
        ("-", "absent/out.pgm", "absent/out.pgm: No such file"),
        ("-", "absent/%d.png", "absent/0.png: No such file"),
        ("-", "/dev/full", "/dev/full: No space left"),
        ("-", "full.png", "full.png: No space left"),
        ("-", "one.png", "one.png: a PNG file holds one frame"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_channels_are_named(copy, folder, source, target, message):
    (folder / "full.png").symlink_to("/dev/full")
    result = copy(source, target, stdin=pgm(GREY) * 2)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize("pixels", [GREY, DEEP])
def test_numbered_png_files(copy, folder, pixels):
    copy("-", "100%%_%03d.PNG", stdin=pgm(pixels) + pgm(~pixels))
    assert_array_equal(np.asarray(PIL.Image.open("100%_001.PNG")), ~pixels)
    assert copy("100%%_%03d.PNG").stdout == pgm(pixels) + pgm(~pixels)
    (folder / "100%_000.PNG").unlink()
    assert copy("100%%_%03d.PNG").stdout == pgm(~pixels)


def test_depths_convert_as_cast_does(copy):
    assert copy("-", "-", "8", stdin=pgm(DEEP)).stdout == pgm(DEEP.astype(np.uint8))
    assert copy("-", "-", "16", stdin=pgm(GREY)).stdout == pgm(GREY.astype(np.uint16))
    assert copy("-", "-", "12", stdin=pgm(GREY)).returncode == -INVALID_PARAM


FDESCIO = """# two channels, and one that is never opened
fdin1 { type = v4l; device = /dev/video0; }
fdin0 {
  type = pgm;
  dir = 5%d frames;  # not a pattern
  file = shot_%02d.pgm;
  start = 7;
}
fdout0 { type = png; file = "out;%d"; }
"""


@pytest.mark.parametrize(
    "text",
    [
        FDESCIO,
        "\ufeff" + FDESCIO.replace("\n", "\r\n"),
        FDESCIO.replace("\n", "\r"),
        FDESCIO.replace(" = ", "=").replace(" {", "{").rstrip(),
        FDESCIO.replace(" = ", "\t=  ").replace(" {", "\n{").replace(";\n", " \n"),
        FDESCIO.replace("type = pgm", "TYPE = PGM").replace("}", "};"),
    ],
    ids=["plain", "windows", "cr", "tight", "loose", "capitals"],
)
def test_fdescio(copy, folder, text):
    (folder / "fdescio").write_bytes(text.encode())
    (folder / "5%d frames").mkdir()
    for number, pixels in ((0, GREY), (7, ~GREY)):
        (folder / f"5%d frames/shot_{number:02}.pgm").write_bytes(pgm(pixels))
    assert copy(None, None).returncode == 0
    with PIL.Image.open("out;0") as written:
        assert written.format == "PNG"
        assert_array_equal(np.asarray(written), ~GREY)
    assert copy(None, "-").stdout == pgm(~GREY)


@pytest.mark.parametrize(
    "text, message",
    [
        ("fdin1 { file = a; }", "fdescio: has no block fdin0"),
        ("fdin0 {\r\n type = v4l;\r\n}", "fdescio:2: type v4l is not supported; pipe the camera"),
        ("fdin0 { type = sdl; }", "ffmpeg"),
        ("fdin0 { type = bmp; }", "must be pgm or png"),
        ("fdin0 { file = a;\n\n start = -1; }", "fdescio:3: the start is '-1'"),
        ("fdin0 { start = 99999999999999999999999; }", "must be a frame number"),
        ("fdin0 { file = a;", "expected a setting or '}'"),
        ("fdin0 { file a; }", "expected '='"),
        ('fdin0 { file = "a; }', "expected a closing quote"),
        ("fdin0 { flie = a; }", "'flie' is ignored\nfreia: fdescio:1: the block names no file"),
        ("fdin0 { file = a; } fdin0 { file = b; }", "described twice"),
        ("f\0d\0", "plain UTF-8"),
    ],
)
def test_bad_fdescio(copy, folder, text, message):
    (folder / "fdescio").write_bytes(text.encode())
    result = copy(None)
    assert result.returncode == -INVALID_PARAM
    assert message in result.stderr


@pytest.fixture
def opened(freia, folder, monkeypatch):
    """Input channel 3, over files with the given contents."""
    channel = Channel()

    def open_input(name, files):
        for file, content in files.items():
            (folder / file).write_bytes(content)
        monkeypatch.setenv("FREIA_IN3", name)
        assert freia("common_open_input", channel, 3) == OK
        return channel

    yield open_input
    assert freia("common_close_input", channel) == OK
    assert freia("common_rx_image", Image(GREY.copy()), channel) == TRANSMIT_ERROR


@pytest.mark.parametrize("tail", [b"", pgm(~GREY)[:-1]], ids=["end", "damage"])
def test_a_failed_read_leaves_the_image_and_is_told_once(freia, opened, capfd, tail):
    channel = opened("in.pgm", {"in.pgm": pgm(GREY) + tail})
    assert (channel.framewidth, channel.frameheight, channel.framebpp) == (11, 9, 8)
    image = Image(np.zeros_like(GREY))
    statuses = [freia("common_rx_image", image, channel) for _ in range(3)]
    assert statuses == [OK, TRANSMIT_ERROR, TRANSMIT_ERROR]
    assert_array_equal(image.whole, GREY)
    assert (channel.frameindex, channel.framecount) == (1, -1)
    assert capfd.readouterr().err.count("in.pgm") == 1


def test_a_damaged_numbered_file_spoils_only_its_frame(freia, opened):
    channel = opened("%d", {"0": pgm(GREY), "1": b"P5", "2": pgm(~GREY)})
    image = Image(np.zeros_like(GREY))
    statuses = [freia("common_rx_image", image, channel) for _ in range(4)]
    assert statuses == [OK, TRANSMIT_ERROR, OK, TRANSMIT_ERROR]
    assert_array_equal(image.whole, ~GREY)


def test_framecount_limits_a_channel(freia, opened):
    channel = opened("in.pgm", {"in.pgm": pgm(GREY) * 2})
    channel.framecount = 1
    image = Image(np.zeros_like(GREY))
    assert [freia("common_rx_image", image, channel) for _ in range(2)] == [OK, TRANSMIT_ERROR]


def test_frames_move_the_working_area(freia, opened, folder, monkeypatch):
    source, target = opened("in.pgm", {"in.pgm": pgm(GREY)}), Channel()
    monkeypatch.setenv("FREIA_OUT1", "out.pgm")
    assert freia("common_open_output", target, 1, 11, 9, 8) == OK
    whole = np.zeros((11, 13), np.int16)
    for image, status in ((Image(whole), SIZE_ERROR), (Image(whole, (1, 1, 11, 9)), OK)):
        assert freia("common_rx_image", image, source) == status
        assert freia("common_tx_image", image, target) == status
    assert_array_equal(whole, np.pad(GREY, 1))
    assert (folder / "out.pgm").read_bytes() == pgm(GREY)
    assert freia("common_rx_image", image, target) == INVALID_PARAM
    assert freia("common_close_output", target) == OK

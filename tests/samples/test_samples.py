"""Each sample that has a file in answers/, built in every way that a user would build it.

An answer file gives, for each photograph, the start of the output's SHA-256 and what the program
prints. `frames` is the length of the input, whose frame k is the picture rotated left by 2k pixels.
"""

import functools
import hashlib
import os
import re
import subprocess
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.sampling import by_turns, either, one_in
from support.targets import BEST_VARIANTS

ANSWERS = {
    path.stem: tomllib.loads(path.read_text())
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml"))
}
every_sample = pytest.mark.parametrize("name", ANSWERS)


@dataclass
class Outcome:
    frames: bytes
    printed: str
    statistics: str = field(compare=False)


def sources(root, name):
    """The files of the sample's folder, and those in common/ whose headers they include."""
    own = sorted((root / "samples" / name).glob("*.c"))
    text = "".join(path.read_text() for path in own)
    common = sorted(set(re.findall(r'#include "\.\./(common/\w+)\.h"', text)))
    return own + [root / "samples" / f"{stem}.c" for stem in common]


def plain_compile(compiler, build, program, *arguments):
    libraries = [f"-L{build}/lib", "-lweft", "-lpng", "-pthread"]
    command = [compiler, "-O2", f"-I{build}/include", "-o", program, *arguments, *libraries]
    subprocess.run(command, check=True)
    return program


@pytest.fixture(scope="session")
def built(root, build, tmp_path_factory):
    """built("weft", name, *flags) or built("cc", name, *flags): each program is made once."""

    @functools.cache
    def make(compiler, name, *flags):
        program = tmp_path_factory.mktemp(name) / name
        arguments = [*flags, *sources(root, name)]
        if compiler != "weft":
            return plain_compile(compiler, build, program, *arguments)
        subprocess.run(
            [
                build / "bin/weft",
                "cc",
                "-O2",
                *either([BEST_VARIANTS], []),
                "-o",
                program,
                *arguments,
            ],
            check=True,
        )
        return program

    return make


def generated_picture():
    """Noisy patches, bright spots and bars, so that every sample finds something; odd in size."""
    random = np.random.default_rng(1)
    patches = random.choice([10, 20, 70, 120, 190], (8, 10)).repeat(21, 0).repeat(23, 1)
    picture = patches[:157, :211]
    for radius in [1, 2, 3, 4, 5, 6] * 4:
        row, column = random.integers(radius, picture.shape)
        picture[row - radius : row + radius, column - radius : column + radius] = 230
    picture[100:130, 20:120] = np.where(np.arange(100) % 10 < 5, 15, 210)
    return (picture + random.integers(0, 8, picture.shape)).astype(np.uint8)


def write_video(folder, name, picture):
    header = b"P5\n%d %d\n255\n" % picture.shape[::-1]
    frames = [np.roll(picture, -2 * k, axis=1) for k in range(ANSWERS[name].get("frames", 1))]
    video = folder / "in.pgm"
    video.write_bytes(b"".join(header + frame.tobytes() for frame in frames))
    return video


def run(program, video, **settings):
    output = video.with_name("out.pgm")
    output.unlink(missing_ok=True)
    environment = {key: value for key, value in os.environ.items() if key != "WEFT_OFF"}
    environment |= {"FREIA_IN0": video, "FREIA_OUT0": output, "WEFT_STATS": "1", **settings}
    finished = subprocess.run([program], env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return Outcome(output.read_bytes(), finished.stdout, finished.stderr)


def run_both_ways(program, video):
    """The outcome, which is the same with the original code and with nothing but regions."""
    rewritten, original = run(program, video), run(program, video, WEFT_OFF="1")
    assert rewritten == original

    counts = re.findall(r"ran (\d+), fell back (\d+)", rewritten.statistics)
    assert any(ran != "0" for ran, _ in counts), rewritten.statistics
    assert all(fell_back == "0" for _, fell_back in counts), rewritten.statistics
    assert "weft: library: 0 operations" in rewritten.statistics
    assert re.search(r"weft: library: [1-9]\d* operations", original.statistics)
    return rewritten


@every_sample
def test_known_answers(name, built, photographs, tmp_path):
    for photograph in ("camera", "coins"):
        picture = np.asarray(Image.open(photographs / f"{photograph}.pgm"))
        outcome = run_both_ways(built("weft", name), write_video(tmp_path, name, picture))
        known = ANSWERS[name][photograph]
        assert hashlib.sha256(outcome.frames).hexdigest()[:16] == known["sha256"], photograph
        assert outcome.printed == known.get("prints", ""), photograph


@pytest.mark.parametrize(
    ("name", "flags"),
    [(name, []) for name in ANSWERS]
    + [(name, ["-DDEBUG"]) for name in one_in(11, ANSWERS, first=1)],
    ids=str,
)
def test_equals_a_plain_build(name, flags, built, tmp_path):
    picture = generated_picture()
    video = write_video(tmp_path, name, picture)
    expected = run(built("cc", name, *flags), video)
    assert len(set(expected.frames[-picture.size :])) > 1, "a flat result would prove little"
    assert run_both_ways(built("weft", name, *flags), video) == expected


@every_sample
@pytest.mark.parametrize(("ground", "spot"), [(0, 250), (12, 200), (0, 0), (90, 90), (255, 255)])
def test_dark_and_flat_frames(name, ground, spot, built, tmp_path):
    picture = np.full((120, 150), ground, np.uint8)
    picture[20:45, 30:55] = picture[70:84, 100:114] = spot
    video = write_video(tmp_path, name, picture)
    assert run_both_ways(built("weft", name), video) == run(built("cc", name), video)


@pytest.mark.parametrize(
    ("name", "compiler"), by_turns(one_in(6, ANSWERS, first=1), ["gcc", "clang-19"])
)
def test_rewritten_source_compiles_cleanly(name, compiler, built, root, build, tmp_path):
    originals, folder = sources(root, name), tmp_path / "rewritten"
    folder.mkdir()
    subprocess.run([build / "bin/weft", "rewrite", "-o", folder, *originals], check=True)
    flags = ["-Wall", "-Wextra", "-Werror", *(f"-I{path.parent}" for path in originals)]
    program = plain_compile(compiler, build, tmp_path / name, *flags, *sorted(folder.glob("*.c")))

    video = write_video(tmp_path, name, generated_picture())
    assert run_both_ways(program, video) == run(built("cc", name), video)

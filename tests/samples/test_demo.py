"""samples/demo/run, which is `make demo`."""

import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def demo(root, build, tmp_path):
    """Runs the demo in a build tree of its own, so that it writes into tmp_path/demo."""
    for folder in ("bin", "include", "lib"):
        (tmp_path / folder).symlink_to(build / folder)

    def run(*arguments, **settings):
        command = ["samples/demo/run", tmp_path, *arguments]
        environment = os.environ | settings
        return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)

    return run


def pixels(path):
    return np.asarray(Image.open(path))


def test_finds_the_plates_in_its_own_picture(demo, tmp_path):
    finished = demo()
    assert finished.returncode == 0, finished.stderr
    assert re.search(r"^\+.*weft_", finished.stdout, re.MULTILINE)
    assert len(re.findall(r"code: +\d+\.\d+ ms", finished.stdout)) == 2
    assert "The results are equal" in finished.stdout

    street, result = pixels(tmp_path / "demo/street.png"), pixels(tmp_path / "demo/result.png")
    kept = result != 0
    assert 0.01 < kept.mean() < 0.2
    assert (result[kept] == street[kept]).all()


def test_takes_the_users_picture(demo, tmp_path):
    bars = np.tile(np.array([20, 20, 200, 200], np.uint8), (40, 25))
    Image.fromarray(bars).save(tmp_path / "my bars.pgm")
    finished = demo(tmp_path / "my bars.pgm")
    assert finished.returncode == 0, finished.stderr
    assert np.array_equal(pixels(tmp_path / "demo/result.png"), bars)


def test_fails_when_the_results_differ(demo, tmp_path):
    """The compiler is replaced by one whose program writes the value of WEFT_OFF as its result."""
    program, compiler = tmp_path / "program", tmp_path / "compiler"
    program.write_text('#!/bin/sh\necho "$WEFT_OFF" >"$FREIA_OUT0"\n')
    compiler.write_text(f'#!/bin/sh\ninstall "{program}" "{tmp_path}/demo/license_plate"\n')
    compiler.chmod(0o755)
    Image.new("L", (8, 8)).save(tmp_path / "black.png")

    finished = demo(tmp_path / "black.png", WEFT_CC=compiler)
    assert finished.returncode == 1
    assert "the results differ" in finished.stderr
    assert "The results are equal" not in finished.stdout


def test_names_a_missing_picture(demo, tmp_path):
    finished = demo(tmp_path / "absent.png")
    assert finished.returncode == 2
    assert "absent.png" in finished.stderr

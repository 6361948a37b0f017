"""Builds the contenders of an application, and gives them all the same frames and threads."""

import functools
import re
import subprocess
from pathlib import Path

import cv2
import numpy as np
from application import Application, Run, in_turn
from contenders import Answer, Contender, Peer, Program
from frames import ROOT, Image, image_like, images_like
from halide_kernels import Halide
from timing import steady_time

CONTENDERS = ["weft", "halide", "opencv", "library", "copy"]
# The options of `weft cc`; the library is built by the plain compiler.
PROGRAMS = {
    "library": [],
    "weft": [],
    "agents": ["--to", "agents"],
    "agents16": ["--to", "agents", "--cores", "16"],
}
HARNESS = Path(__file__).with_name("harness.c")


def sample_sources(name: str) -> list[Path]:
    """The files of the sample's folder, and those in common/ whose headers they include."""
    own = sorted((ROOT / "samples" / name).glob("*.c"))
    text = "".join(path.read_text() for path in own)
    common = sorted(set(re.findall(r'#include "\.\./(common/\w+)\.h"', text)))
    return own + [ROOT / "samples" / f"{stem}.c" for stem in common]


def build_program(build: Path, folder: Path, name: str, contender: str) -> Path:
    """Links the unchanged sample with the harness, which Weft sees only as an object."""
    program = folder / f"{name}-{contender}"
    harness, include = folder / "harness.o", f"-I{build}/include"
    if not harness.exists():
        subprocess.run(["cc", "-O3", include, "-c", HARNESS, "-o", harness], check=True)
    wrapped = re.findall(r"INSTEAD_OF\((\w+)\);", HARNESS.read_text())
    arguments = ["-O2", "-o", program, *sample_sources(name), harness]
    arguments += [f"-Wl,--wrap={symbol}" for symbol in wrapped]
    if contender != "library":
        command = [build / "bin/weft", "cc", *PROGRAMS[contender], *arguments]
    else:
        command = ["cc", include, *arguments, f"-L{build}/lib", "-lweft", "-lpng", "-pthread"]
    subprocess.run(command, check=True)
    return program


def plain_copy(frame: Image, *_: Image) -> Run:
    copy = image_like(frame)
    return in_turn(lambda: np.copyto(copy, frame), output=copy)


def choose_opencv_threads(peer: Peer, most: int) -> None:
    """OpenCV's morphology is serial, and between such calls more threads can cost time."""

    def time_with(threads: int) -> float:
        cv2.setNumThreads(threads)
        return steady_time(peer)

    cv2.setNumThreads(min((1, most), key=time_with) if most > 1 else 1)


class Arena:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.built = functools.cache(functools.partial(build_program, build, scratch))

    @functools.cached_property
    def halide(self) -> Halide:
        return Halide(self.build / "bench/halide")

    def library_answer(self, application: Application, video: list[Image]) -> Answer:
        return self.program("library", application, video, 1).answer()

    def program(
        self, name: str, application: Application, video: list[Image], threads: int
    ) -> Program:
        path = self.built(application.name, name)
        return Program(path, video, application.pixel, threads)

    def peer(
        self, name: str, application: Application, video: list[Image], threads: int
    ) -> Peer | None:
        """None if the application has no such version."""
        inputs = images_like(video[0], len(video), application.pixel)
        if name == "copy":
            return Peer(plain_copy(*inputs), inputs, video)
        if name == "opencv" and application.with_opencv:
            peer = Peer(application.with_opencv(*inputs), inputs, video)
            choose_opencv_threads(peer, threads)
            return peer
        if name == "halide" and application.with_halide:
            self.halide.use_threads(threads)
            return Peer(application.with_halide(self.halide, *inputs), inputs, video)
        return None

    def enter(
        self, names: list[str], application: Application, video: list[Image], threads: int
    ) -> dict[str, Contender]:
        contenders = {}
        for name in names:
            make = self.program if name in PROGRAMS else self.peer
            if contender := make(name, application, video, threads):
                contenders[name] = contender
        return contenders

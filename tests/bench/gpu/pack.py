"""Packs the GPU bundle: generated sources, libweft's, and the script that builds and runs them.

A program is the folder programs/KIND/NAME. That has a folder of sources for each variant, the
compiler's `flags`, and `runs`, which has the arguments of one check on each line.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parents[1] / folder) for folder in (".", "fuzz", "tasks")]

from random_programs import random_program  # noqa: E402
from random_tasks import file_source, random_tasks  # noqa: E402
from support.suite import suite_source  # noqa: E402
from support.targets import ROOT, WITHOUT_FRAMES  # noqa: E402

NAME = "weft-gpu-bundle"
BYTE_LIMIT = 50_000_000
BATCH_SIZE = 4
PICTURE_SIDE = 512  # as in video.c
PHOTOGRAPH = ROOT.parent / "shared/images/camera.pgm"
SERIAL_MODELS = {"cruise"}
TEST_SOURCES = [
    "bench/harness.c",
    "runtime/support.h",
    "support/trials.c",
    "support/trials.h",
    "tasks/random_driver.c",
    "tasks/random_tasks.h",
]
EVERY_LOOP = ["--grain", "0"]


@dataclass
class Program:
    kind: str
    name: str
    sources: list[Path]
    runs: list[str]
    flags: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # Weft's
    is_timed: bool = False


# ---- The programs ----


def dimensions(columns: int, rows: int) -> list[str]:
    return [f"-DCOLS={columns}", f"-DROWS={rows}"]


def image_samples(is_small: bool) -> Iterator[Program]:
    runs = ["131x67"] if is_small else ["131x67", "1283x721"]
    for answer in sorted(ROOT.glob("tests/samples/answers/*.toml")):
        name = answer.stem
        own = sorted(ROOT.glob(f"samples/{name}/*.c"))
        text = "".join(path.read_text() for path in own)
        stems = sorted(set(re.findall(r'#include "\.\./(common/\w+)\.h"', text)))
        sources = own + [ROOT / f"samples/{stem}.c" for stem in stems]
        yield Program(
            "image", name, sources, runs, [f"-Isamples/{name}", "-Isamples/common"], [], True
        )


def task_samples(is_small: bool) -> Iterator[Program]:
    """A model is timed at full size, and is checked again at one that suits the sanitizer."""
    heat = ["4 67 45"] if is_small else ["4 67 45", "20 3000 2000"]
    yield Program("task", "heat", [ROOT / "samples/tasks/heat/heat.c"], heat, [], EVERY_LOOP)
    for main in sorted(ROOT.glob("samples/tasks/*/main.c")):
        name = main.parent.name
        sources = [*sorted(main.parent.glob("*.c")), ROOT / "samples/tasks/common/driver.c"]
        flags = [f"-Isamples/tasks/{name}", "-Isamples/tasks/common"]
        options = ["--tasks", f"{name}_step"]
        if name in SERIAL_MODELS:
            yield Program("serial", name, sources, ["5"], flags, options)
            continue
        small = flags + (dimensions(56, 40) if is_small else dimensions(200, 136))
        yield Program("model", name, sources, [], small if is_small else flags, options, True)
        yield Program("task", name, sources, ["5"], small, options + EVERY_LOOP)


def write_batch(folder: Path, name: str, text: str) -> list[Path]:
    path = folder / f"{name}.c"
    path.write_text(text)
    return [path]


def random_batches(seeds: range, folder: Path, is_small: bool) -> Iterator[Program]:
    for start in range(0, len(seeds), BATCH_SIZE):
        names = {f"seed_{seed}": seed for seed in seeds[start : start + BATCH_SIZE]}
        name = f"from_{seeds[start]}"
        images = suite_source([random_program(seed).named(each) for each, seed in names.items()])
        trials = [f"{start * 28} {6 if is_small else 28} mixed"]
        yield Program("random_images", name, write_batch(folder, f"images_{name}", images), trials)
        tasks = file_source({each: random_tasks(seed) for each, seed in names.items()})
        sources, runs = write_batch(folder, f"tasks_{name}", tasks), [f"{n} apart" for n in names]
        yield Program("random_tasks", name, sources, runs, [], EVERY_LOOP)


def choose_programs(options: argparse.Namespace, folder: Path) -> list[Program]:
    samples = [*task_samples(options.small), *image_samples(options.small)]
    names = {sample.name for sample in samples}
    if unknown := set(options.samples or ()) - names:
        sys.exit(f"no sample is called {', '.join(sorted(unknown))}")
    seeds = range(options.seed, options.seed + options.random)
    chosen = [sample for sample in samples if sample.name in (options.samples or names)]
    return chosen + list(random_batches(seeds, folder, options.small))


# ---- The bundle ----


def add_program(program: Program, bundle: Path, options: argparse.Namespace) -> None:
    folder = bundle / "programs" / program.kind / program.name
    flags = ["-I.", "-ffp-contract=off", *program.flags]
    (folder / "plain").mkdir(parents=True)
    (folder / "flags").write_text(" ".join(flags) + "\n")
    (folder / "runs").write_text("".join(f"{run}\n" for run in program.runs))
    for source in program.sources:
        shutil.copy(source, folder / "plain")
    variants = {"cuda": ["--to", "cuda"], "several": ["--to", "cuda", "--gpus", str(options.gpus)]}
    if program.is_timed:
        variants["cpu"] = ["--to", "cpu"]
    if program.kind == "model":
        variants["forced"] = ["--to", "cuda", *EVERY_LOOP]
    sources = sorted(path.relative_to(bundle) for path in folder.glob("plain/*.c"))
    for variant, target in variants.items():
        command = [options.build.resolve() / "bin/weft", "rewrite", "-o", folder / variant, *target]
        command += ["--cores", str(options.cores), *program.options, *sources, "--", "-O2", *flags]
        subprocess.run(command, check=True, cwd=bundle)


def add_sources(bundle: Path) -> None:
    patterns = ["LICENSE", "headers/**/*.*", "runtime/**/*.h", "samples/**/*.h"]
    patterns += WITHOUT_FRAMES.split() + [f"tests/{name}" for name in TEST_SOURCES]
    patterns += [f"tests/bench/gpu/*.{suffix}" for suffix in ("c", "h", "cu", "cuh")]
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        copy = bundle / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    shutil.copy(HERE / "run", bundle)
    shutil.copy(ROOT / "doc/gpu-bundle.md", bundle / "README.md")


def draw_picture() -> bytes:
    """Noisy rectangles of many greys."""
    chance, side = random.Random(1), PICTURE_SIDE
    rows = [bytearray(side) for _ in range(side)]
    for reach in range(300, 2, -1):
        left, top, grey = chance.randrange(side), chance.randrange(side), chance.randrange(240)
        width = min(1 + chance.randrange(reach), side - left)
        for row in rows[top : top + 1 + chance.randrange(reach)]:
            row[left : left + width] = bytes([grey]) * width
    return bytes(grey + chance.randrange(16) for row in rows for grey in row)


def add_settings(bundle: Path, options: argparse.Namespace) -> None:
    """The script sources them."""
    has_photograph = PHOTOGRAPH.is_file() and not options.small
    pixels = PHOTOGRAPH.read_bytes()[-(PICTURE_SIDE**2) :] if has_photograph else draw_picture()
    (bundle / "picture").write_bytes(pixels)
    settings = {
        "picture": PHOTOGRAPH.name if has_photograph else "a generated picture",
        "planned_cores": options.cores,
        "planned_gpus": options.gpus,
        "sizes": "48x24 64x32" if options.small else "1920x1080 7680x4320",
        "repeats": 2 if options.small else 15,
        "copy_megabytes": 1 if options.small else 512,
    }
    (bundle / "settings").write_text("".join(f"{k}='{v}'\n" for k, v in settings.items()))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--output", type=Path, help=f"the default is {NAME}.tar.gz in that tree")
    parser.add_argument("--samples", nargs="+", metavar="NAME", help="only these")
    parser.add_argument("--random", type=int, default=24, help="random programs of each kind")
    parser.add_argument("--seed", type=int, default=0, help="of the first; the rest count up")
    parser.add_argument("--cores", type=int, default=16, help="to plan for")
    parser.add_argument("--gpus", type=int, default=4, help="to plan for, where there are several")
    parser.add_argument("--small", action="store_true", help="tiny inputs, to test the bundle")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    output = options.output or options.build / f"{NAME}.tar.gz"
    with tempfile.TemporaryDirectory(prefix="weft-bundle-") as scratch:
        bundle = Path(scratch) / NAME
        programs = choose_programs(options, Path(scratch))
        add_sources(bundle)
        add_settings(bundle, options)
        for program in programs:
            add_program(program, bundle, options)
        size = sum(path.stat().st_size for path in bundle.rglob("*"))
        if size >= BYTE_LIMIT:
            sys.exit(f"the bundle would unpack to {size} bytes; ask for fewer programs")
        with tarfile.open(output, "w:gz") as archive:
            archive.add(bundle, NAME)
    print(f"{output}: {output.stat().st_size / 1e6:.1f} MB, and {size / 1e6:.1f} MB unpacked")
    print(f"On a machine with a GPU: tar xf {output.name} && {NAME}/run")
    return 0


if __name__ == "__main__":
    sys.exit(main())

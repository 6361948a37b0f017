"""Times HMAX's network on two cores, beside its sequential program and two copies of that.

The contenders take turns, so that a busy machine slows them alike. Each figure is a median.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from pinning import keep_to_two_cores

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "samples/networks/hmax"
FIFOS = ("MAIN_TO_SPLITTER", "SPLITTER_TO_GABOR", "GABOR_TO_JOINER", "JOINER_TO_MAIN")


def roomy(scale: int) -> list[str]:
    """FIFOs of about twenty lines or fragments, at `scale` times the paper's width."""
    sizes = zip(FIFOS, (20480, 2048, 4096, 51200), strict=True)
    return ["-DPRESSURE=16", *(f"-D{name}={size * scale}" for name, size in sizes)]


ONE_GABOR = ["-DGABORS_0=1", "-DGABORS_1=1", "-DGABORS_2=1", "-DPRESSURE=16"]
ONE_GABOR += [f"-D{name}=32768" for name in FIFOS]

# The frames of one run, and the flags of both programs.
VARIANTS = {
    "the paper's best": (30, []),
    "larger FIFOs": (30, roomy(1)),
    "larger FIFOs, edge 1024": (3, ["-DEDGE=1024", *roomy(4)]),
    "one Gabor a group": (30, ONE_GABOR),
    "the paper's best, no vectors": (10, ["-fno-tree-vectorize"]),
    "larger FIFOs, no vectors": (10, ["-fno-tree-vectorize", *roomy(1)]),
    "one Gabor a group, no vectors": (10, ["-fno-tree-vectorize", *ONE_GABOR]),
}


def time_frame(program: Path, frames: int, copies: int, threads: int) -> tuple[float, str]:
    """Milliseconds for each frame that the copies finish between them, and the layers' digests."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
    environment |= {"WEFT_STATS": "1", "WEFT_THREADS": str(threads)}
    command, pipe = [program, str(frames)], subprocess.PIPE
    runs = [
        subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True)
        for _ in range(copies)
    ]
    rate = 0.0
    for run in runs:
        digests, report = run.communicate()
        assert run.returncode == 0, report
        assert (f"ran {frames}," in report) == (program.name == "network"), report
        rate += 1 / float(report.split()[0])
    return 1 / rate, digests


def time_variant(folder: Path, frames: int, turns: int) -> list[float]:
    """One copy of the sequential program and two; the network on one core and on two."""
    contenders = [("sequential", 1, 1), ("sequential", 2, 1), ("network", 1, 1), ("network", 1, 2)]
    rounds = [
        [time_frame(folder / name, frames, copies, threads) for name, copies, threads in contenders]
        for _ in range(turns)
    ]
    assert len({digests for results in rounds for _, digests in results}) == 1
    return [statistics.median(time for time, _ in each) for each in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not keep_to_two_cores("hmax"):
        return
    print("Milliseconds a frame; the network's gain on two cores, and its share of the ideal one")
    print(f"{'':30}sequential   ideal gain   one core   two cores     gain  share")
    for variant, (frames, flags) in VARIANTS.items():
        with tempfile.TemporaryDirectory() as folder:
            for name in ("sequential", "network"):
                files = [SAMPLE / f"{name}.c", SAMPLE / "main.c", "-lm", "-o", Path(folder, name)]
                weft = [options.build / "bin/weft", "cc", "-O2", "-ffp-contract=off"]
                subprocess.run([*weft, *flags, *files], check=True)
            alone, pair, one, two = time_variant(Path(folder), frames, options.rounds)
        print(
            f"{variant:30}{alone:10.1f}{alone / pair:11.2f} x{one:11.1f}{two:12.1f}"
            f"{alone / two:7.2f} x{pair / two:7.0%}"
        )


if __name__ == "__main__":
    main()

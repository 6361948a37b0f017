"""The ways to build and run a test program: natively, under a sanitizer, or emulated."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from support.sampling import either

ROOT = Path(__file__).resolve().parents[2]
WITHOUT_FRAMES = " ".join(
    str(source.relative_to(ROOT))
    for source in sorted(ROOT.glob("runtime/**/*.c"))
    if "frames" not in source.parent.parts
)
EMULATION = f"-O1 -Wno-psabi -isystem {ROOT}/tests/runtime/emulated -include immintrin.h"

FEATURES = {"sse2": "sse2", "avx2": "avx2", "avx512": "avx512bw", "neon": "asimd"}
PROCESSOR = Path("/proc/cpuinfo").read_text().split()
NATIVE_SETS = [name for name, feature in FEATURES.items() if feature in PROCESSOR]


@dataclass
class Target:
    """A build tree: the ordinary one, or one that `make` builds with these variables."""

    variables: dict[str, str] = field(default_factory=dict)
    flags: str = "-O2"
    launcher: tuple[str, ...] = ()

    @property
    def compiler(self) -> list[str]:
        name = self.variables.get("CC", "gcc")
        return [name, "-std=c11", "-D_GNU_SOURCE", "-pthread", *self.flags.split(), f"-I{ROOT}"]

    def run(
        self, program: Path, *arguments: object, **variables: object
    ) -> subprocess.CompletedProcess[str]:
        """Of Weft's environment variables, the program gets only those given."""
        environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
        environment |= {key: str(value) for key, value in variables.items()}
        command = [*self.launcher, program, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


TARGETS = {
    "native": Target(),
    "asan": Target(
        {"SANITIZE": "address,undefined"},
        "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all",
    ),
    "tsan": Target({"SANITIZE": "thread"}, "-O1 -fsanitize=thread"),
    "aarch64": Target(
        {"CC": "aarch64-linux-gnu-gcc", "RUNTIME_SOURCES": WITHOUT_FRAMES},
        "-O2 -static",
        ("qemu-aarch64",),
    ),
    "emulated": Target({"CC": "clang-19", "CFLAGS": EMULATION}, EMULATION),
}

# The trees that test the vector layer, each with an instruction set.
VARIANTS = [
    *(("native", name) for name in NATIVE_SETS),
    *(("asan", name) for name in either(NATIVE_SETS[-1:], NATIVE_SETS)),
    *either([], [("aarch64", "neon"), ("emulated", "avx512")]),
]


def variant_mask(*instruction_sets: str, depths: Sequence[int] = (8, 16)) -> str:
    """The flag that compiles only these variants of each kernel."""
    first = {"sse2": 0, "avx2": 2, "avx512": 4, "neon": 0}
    entries = [first[name] + (depth == 16) for name in instruction_sets for depth in depths]
    return f"-DWEFT_VARIANT_MASK={sum(1 << entry for entry in entries)}"


BEST_VARIANTS = variant_mask(NATIVE_SETS[-1])  # those that a program chooses by itself

"""Compares random FREIA programs, run on the stand-in's GPUs, with a plain build.

The programs take turns at the number of devices, the order in which queued work runs, and how much
larger than usual the images are. `--seed N --programs 1` repeats a failure.
"""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

sys.path.append(str(Path(__file__).parents[1] / "fuzz"))

from campaign import LEAST_SHARE, Campaign, Outcome, read_options  # noqa: E402
from random_programs import RandomProgram  # noqa: E402
from support.campaigns import seeds_of  # noqa: E402
from support.cuda import Offload, Standin, devices, offloads  # noqa: E402
from support.suite import Builder, call  # noqa: E402
from support.targets import NATIVE_SETS, TARGETS, variant_mask  # noqa: E402

PLANNED_GPUS = 3
BATCH_SIZE = 34


class CudaBuilder(Builder):
    """Rewrites for GPUs, and builds with the stand-in."""

    def __init__(self, tree: Path, optimisation: str = "-Og") -> None:
        super().__init__(tree / "bin/weft", TARGETS["native"], tree)
        self.standin = Standin(tree)
        self.optimisation = optimisation

    @property
    def weft_cc(self) -> str:
        return f"WEFT_NVCC={self.standin.nvcc} {self.weft} cc --to cuda --gpus {PLANNED_GPUS}"

    def rewrite(self, source: Path, output: Path, *options: object) -> None:
        super().rewrite(source, output, "--to", "cuda", "--gpus", PLANNED_GPUS, *options)

    def compile_kernels(self, source: Path, *flags: str) -> Path:
        result = source.with_suffix(".cu.o")
        host_flags = f"{self.optimisation},-Wall,-Wextra"
        flags = (*flags, f"-I{self.tree}/include", "-Xcompiler", host_flags)
        call(self.standin.nvcc, *flags, "-c", source, "-o", result)
        return result

    def rewritten(
        self, source: Path, folder: Path, *objects: Path, flags: Iterable[str] = ()
    ) -> Path:
        output = folder / "output"
        parts = self.rewritten_parts(source, output, flags)
        parts += map(self.compile_kernels, output.glob("*.weft.cu"))
        return self.link(folder / "rewritten", *parts, *objects, *self.standin.libraries)


@dataclass(frozen=True)
class CudaSetting:
    devices: int
    order: str
    margin: int
    trials: int
    variants = variant_mask(NATIVE_SETS[0])

    @classmethod
    def of(cls, seed: int) -> "CudaSetting":
        margin, trials = (70, 2) if seed % 4 == 0 else (0, 10)
        order = ["lazy", "eager", str(seed)][seed // PLANNED_GPUS % 3]
        return cls(1 + seed % PLANNED_GPUS, order, margin, trials)

    def arguments(self, seed: int) -> list[object]:
        return [seed * 10, self.trials, "mixed"]

    @property
    def variables(self) -> dict[str, object]:
        return {
            "STANDIN_DEVICES": self.devices,
            "STANDIN_ORDER": self.order,
            "STANDIN_REPORT": "-",
            "TRIALS_MARGIN": self.margin,
            "WEFT_ISA": NATIVE_SETS[0],
            "WEFT_STATS": 1,
        }


def ran_on_cores(region: Offload, report: str) -> bool:
    """The GPUs may refuse only wrong arguments, which the cores then leave to the library."""
    fallbacks = re.search(rf": {region.name}: ran \d+, fell back (\d+)", report)
    return region.refusals > int(fallbacks[1]) or (region.reason or "").startswith("cannot")


class CudaCampaign(Campaign):
    batch_size, setting = BATCH_SIZE, CudaSetting

    def __init__(self, builder: CudaBuilder, folder: Path) -> None:
        super().__init__(builder, folder)
        self.busy_devices: dict[int, int] = {}  # by seed

    def judge(
        self, program: RandomProgram, expected: CompletedProcess, actual: CompletedProcess
    ) -> Outcome:
        regions = offloads(actual.stderr)
        if refused := [each for each in regions if ran_on_cores(each, actual.stderr)]:
            return Outcome(program, f"a region ran on the cores\n{refused[0]}")
        if any(each.kernels for each in regions):
            # One kernel on each device is the probe.
            self.busy_devices[program.seed] = sum(d.kernels > 1 for d in devices(actual.stderr))
        return super().judge(program, expected, actual)


def main() -> int:
    options = read_options(__doc__)
    tree = options.build.resolve()
    campaign = CudaCampaign(CudaBuilder(tree, f"-O{options.O}"), tree / "fuzz/cuda")
    summary = campaign.run(seeds_of(options), options.jobs)
    print(f"{len(campaign.busy_devices)} programs ran kernels")
    return bool(summary.failures) or summary.share < LEAST_SHARE


if __name__ == "__main__":
    sys.exit(main())

"""Compares random task programs, run on the stand-in's GPUs, with a plain build.

It takes the options of ../tasks/task_campaign.py. The programs take turns at the number of devices,
and at the order in which queued work runs.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tasks"))

from support.cuda import Standin  # noqa: E402
from task_campaign import TaskCampaign, call, main  # noqa: E402

PLANNED_GPUS = 3


def device_count(seed: int) -> int:
    return 1 + seed % PLANNED_GPUS


class KernelCampaign(TaskCampaign):
    def options(self, seed: int) -> list[str]:
        return [*super().options(seed), "--to", "cuda", "--gpus", str(PLANNED_GPUS)]

    def variables(self, seed: int, target: str) -> dict[str, object]:
        return super().variables(seed, target) | {
            "STANDIN_DEVICES": device_count(seed),
            "STANDIN_ORDER": ["lazy", "eager", seed][seed // PLANNED_GPUS % 3],
            "STANDIN_RACES": "all",
            "STANDIN_REPORT": "-",
        }

    def parts(self, target: str, output: Path) -> list[object]:
        standin, parts = Standin(self.trees[target]), super().parts(target, output)
        for source in output.glob("*.cu"):
            parts.append(source.with_suffix(f".{target}.o"))
            flags = [f"-I{standin.tree}/include", "-Xcompiler", "-Og,-Wall,-Wextra,-Werror"]
            call(standin.nvcc, *flags, "-c", source, "-o", parts[-1])
        return [*parts, *standin.libraries]


if __name__ == "__main__":
    sys.exit(main(KernelCampaign, "standin"))

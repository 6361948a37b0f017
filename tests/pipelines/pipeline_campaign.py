"""Runs random pipelines against the plain build, as they are and under ThreadSanitizer."""

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pipeline_case import STATISTIC, make_inputs, run, without_statistics
from random_pipelines import write_program
from support.campaigns import batches_of, campaign_parser, seeds_of

BATCH_SIZE = 25


@dataclass
class PipelineCampaign:
    build: Path
    folder: Path
    tally: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def compile(self, seeds: list[int]) -> dict[str, Path]:
        source = self.folder / "random.c"
        source.write_text(write_program(seeds))
        weft = [self.build / "bin/weft", "cc"]
        commands = {
            "plain": ["gcc"],
            "optimised": [*weft, "-O2"],
            "tsan": [*weft, "-fsanitize=thread"],
        }
        for name, command in commands.items():
            words = [*command, source, "-o", self.folder / name]
            result = subprocess.run(words, capture_output=True, text=True)
            assert result.returncode == 0, f"seeds from {seeds[0]}: {result.stderr}"
        return {name: self.folder / name for name in commands}

    def check(self, seed: int, programs: dict[str, Path]) -> None:
        expected = run(programs["plain"], self.folder, str(seed))
        for name in ("optimised", "tsan"):
            outcome = run(programs[name], self.folder, str(seed), WEFT_STATS="1")
            if without_statistics(outcome) != expected:
                (self.folder / f"failure_{seed}.c").write_text(write_program([seed]))
                self.failures.append(f"seed {seed}, {name}: {outcome.errors[:2000]}")
        row = STATISTIC.search(outcome.errors)
        self.tally["refused" if not row else "ran" if row[2] == "1" else "fell back"] += 1

    def run(self, seeds: Iterable[int]) -> "PipelineCampaign":
        make_inputs(self.folder)
        for batch in batches_of(seeds, BATCH_SIZE):
            programs = self.compile(batch)
            for seed in batch:
                self.check(seed, programs)
        return self


def main() -> int:
    options = campaign_parser(__doc__, programs=1000).parse_args()
    build = options.build.resolve()
    (build / "fuzz").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="pipelines_", dir=build / "fuzz"))
    campaign = PipelineCampaign(build, folder)
    campaign.run(seeds_of(options))
    print(*campaign.failures, sep="\n")
    print(f"{dict(campaign.tally)}; {len(campaign.failures)} failures, saved in {folder}")
    return bool(campaign.failures)


if __name__ == "__main__":
    sys.exit(main())

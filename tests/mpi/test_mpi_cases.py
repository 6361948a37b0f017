"""Programs under --to mpi. Each is a file or folder in cases/, whose comments say what must hold:

    away: N         so many processes run on other ranks than 0, when there are four ranks
    prints: WORDS   its output; by default, what it prints when a plain compiler builds it
    status: N       its exit status; by default 0
    says: TEXT      is on stderr under WEFT_STATS, with several ranks

`moves` ends the first line of a process that may leave rank 0, and `stays: TEXT` the line that
--explain blames for one that may not.
"""

import re
import subprocess
from pathlib import Path

import pytest
from support.ranks import OVER_TCP, mpirun, processes_by_rank
from support.suite import call
from support.targets import ROOT

CASES = {path.stem: path for path in sorted(Path(__file__).with_name("cases").iterdir())}
FLAGS = [f"-I{ROOT}", "-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-std=c11", "-O1"]
INPUT = "some input\n"


class Case:
    def __init__(self, name):
        path = CASES[name]
        self.sources = sorted(path.glob("*.c")) if path.is_dir() else [path]
        self.text = "".join(each.read_text() for each in self.sources)

    def demands(self, key):
        return re.findall(rf"(?m)^ \* {key}: (.*?)(?: \*/)?$", self.text)

    def expected(self, build, folder):
        status = int(*self.demands("status"))
        if self.demands("prints"):
            return status, self.demands("prints")[0].split()
        library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread", "-lm"]
        call("cc", *FLAGS, *self.sources, *library, "-o", folder / "plain")
        return status, mpirun(0, [folder / "plain"], INPUT).stdout.split()

    def check_explanation(self, explanation):
        for source in self.sources:
            for number, line in enumerate(source.read_text().splitlines(), 1):
                if found := re.search(r"/\* (?:moves|stays: (.*)) \*/$", line):
                    words = f"stays on rank 0.*{re.escape(found[1])}" if found[1] else "any rank"
                    assert re.search(rf"{source.name}:{number}:.*{words}", explanation), line

    def check_run(self, program, expected, ranks, **variables):
        result = mpirun(ranks, [program], INPUT, **variables)
        assert (result.returncode, result.stdout.split()) == expected, result.stderr
        assert "Sanitizer" not in result.stderr
        counts, away = processes_by_rank(result.stderr), int(*self.demands("away"))
        assert len(counts) == ranks
        assert sum(counts[1:]) == away if ranks == 4 else counts[1] > 0, counts
        for text in self.demands("says"):
            assert text in result.stderr


@pytest.mark.parametrize("name", CASES)
def test_case(name, build, tmp_path):
    case, program = Case(name), tmp_path / "program"
    command = [build / "bin/weft", "cc", "--to", "mpi", "--explain", *FLAGS, *case.sources, "-lm"]
    built = subprocess.run([*command, "-o", program], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    case.check_explanation(built.stderr)
    expected = case.expected(build, tmp_path)
    case.check_run(program, expected, 2, WEFT_THREADS=1)
    case.check_run(program, expected, 4, WEFT_THREADS=2)


@pytest.mark.parametrize("name", ["arguments", "large_items", "several_files"])
def test_a_committed_rewrite_under_sanitizers_and_over_tcp(name, build, runtime_tree, tmp_path):
    case, tree, output = Case(name), runtime_tree("asan"), tmp_path / "output"
    call(build / "bin/weft", "rewrite", "--to", "mpi", "-o", output, *case.sources, "--", *FLAGS)
    flags = [*FLAGS, "-fsanitize=address,undefined", f"-I{tree}/include"]
    call("mpicc", *flags, *output.glob("*.c"), tree / "lib/libweft.a", "-o", tmp_path / "program")
    settings = OVER_TCP | {"ASAN_OPTIONS": "detect_leaks=0"}  # Open MPI leaks
    case.check_run(tmp_path / "program", case.expected(build, tmp_path), 4, **settings)

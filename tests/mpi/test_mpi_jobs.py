"""How a program under --to mpi is built and started, and how its job ends."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.ranks import environment, launcher, mpirun, processes_by_rank
from support.suite import Statistics, call
from support.targets import ROOT

PROGRAM = """#include "tests/networks/cases/common.h"
#include <unistd.h>
#pragma weft process
static void add_first(weft_channel *in, weft_channel *out, const char *bytes, int naps) {
  for (int value; get(in, &value); put(out, value + bytes[value / 1000]))
    for (int nap = 0; nap < naps; nap++)
      usleep(1000);
}
int main(int argc, char **argv) {
  char *bytes = calloc(strtoul(argv[1], NULL, 10), 1);
  const int naps = argc > 2 ? 1000000 : 0;
  bytes[0] = 1;
  if (naps)
    printf("%d\\n", getpid()), fflush(stdout);
#pragma weft network
  {
    weft_channel *a = weft_open("a", 4), *b = weft_open("b", 4);
    count_to(a, 100);
    add_first(a, b, bytes, naps);
    print_sum(b);
  }
  return 0;
}
"""


@pytest.fixture(scope="module")
def program(build, tmp_path_factory):
    """Only its compilation is given the target, as a makefile might."""
    folder, cc = tmp_path_factory.mktemp("job"), [build / "bin/weft", "cc"]
    (folder / "job.c").write_text(PROGRAM)
    call(*cc, "--to", "mpi", f"-I{ROOT}", "-c", folder / "job.c", "-o", folder / "job.o")
    call(*cc, folder / "job.o", "-o", folder / "job")
    return folder / "job"


@pytest.mark.parametrize(("ranks", "counts"), [(0, [3]), (1, [3]), (5, [1, 1, 1, 0, 0])])
def test_any_number_of_ranks(ranks, counts, program):
    result = mpirun(ranks, [program, 1])
    assert (result.returncode, result.stdout) == (0, "5150\n")
    assert processes_by_rank(result.stderr) == counts


def test_nothing_is_said_without_statistics(program):
    result = mpirun(2, [program, 1], WEFT_STATS="")
    assert (result.returncode, result.stdout, result.stderr) == (0, "5150\n", "")


def test_switched_off_it_runs_on_rank_0(program):
    result = mpirun(2, [program, 1], WEFT_OFF=1)
    assert (result.stdout, processes_by_rank(result.stderr)) == ("5150\n", [3, 0])
    assert Statistics.parse(result.stderr).runs == 0


def test_verify(program, build, tmp_path):
    command = [build / "bin/weft", "verify", "--", *launcher(2), program, "1"]
    result = subprocess.run(
        command, env=environment(), cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "1 region" in result.stdout + result.stderr


def test_a_huge_mapping_is_not_sent_for_want_of_a_bound(program):
    result = mpirun(3, [program, 100 << 20])
    assert (result.stdout, processes_by_rank(result.stderr)) == ("5150\n", [2, 1, 0])
    assert "job.c:19: add_first stayed on rank 0 (it reads with no known bound" in result.stderr


def children_of(process):
    tasks = Path(f"/proc/{process}/task").iterdir()
    return [int(each) for task in tasks for each in (task / "children").read_text().split()]


def test_a_lost_rank_ends_the_job(program):
    command = [*launcher(3), program, "1", "slowly"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(), **pipes) as job:
        rank_0 = int(job.stdout.readline())
        os.kill(next(each for each in children_of(job.pid) if each != rank_0), signal.SIGKILL)
        messages = "".join(job.communicate(timeout=50))
    assert job.returncode == 128 + signal.SIGKILL and "exited on signal 9" in messages


def test_ranks_with_different_programs_say_so(program, build, tmp_path):
    other, source = tmp_path / "other", program.with_suffix(".c")
    call(build / "bin/weft", "cc", "--to", "mpi", f"-I{ROOT}", "-O2", source, "-o", other)
    result = mpirun(1, [program, 1, ":", "-np", 1, other, 1])
    assert result.returncode and "rank 1 does not run the same program" in result.stderr


EVENTFUL = """#include "tests/networks/cases/common.h"
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
static volatile sig_atomic_t is_signalled;
static void note(int number) { is_signalled = number; }
static void sum_to(int limit) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, limit);
    print_sum(link);
  }
  fflush(stdout);
}
int main(int argc, char **argv) {
  sum_to(argc);
  if (argc == 1)
    return 0;
  if (!strcmp(argv[1], "start"))
    return system(argv[0]) != 0;
  if (!strcmp(argv[1], "thread_exit"))
    pthread_exit(NULL);
  if (!strcmp(argv[1], "quick_exit"))
    quick_exit(0);
  signal(SIGUSR1, note);
  kill(getppid(), SIGUSR1);
  while (!is_signalled)
    usleep(1000);
  sum_to(3);
  return 0;
}
"""


@pytest.fixture(scope="module")
def eventful(build, tmp_path_factory):
    source = tmp_path_factory.mktemp("eventful") / "eventful.c"
    source.write_text(EVENTFUL)
    call(build / "bin/weft", "cc", "--to", "mpi", f"-I{ROOT}", source, "-o", source.with_suffix(""))
    return source.with_suffix("")


@pytest.mark.parametrize(
    ("event", "sums"),
    [("start", "3 1"), ("thread_exit", "3"), ("quick_exit", "3"), ("signal", "3 6")],
)
def test_what_main_does_outside_networks(event, sums, eventful):
    result = mpirun(2, [eventful, event])
    assert (result.returncode, result.stdout.split()) == (0, sums.split()), result.stderr


def test_without_open_mpi(program, build, tmp_path):
    command = [build / "bin/weft", "cc", "--to", "mpi", f"-I{ROOT}", program.with_suffix(".c")]
    settings = environment(WEFT_MPICC=tmp_path / "missing")
    result = subprocess.run(command, env=settings, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2 and not list(tmp_path.iterdir())
    assert "error: --to mpi needs Open MPI" in result.stderr and "libopenmpi-dev" in result.stderr


def test_image_regions_run_once_on_rank_0(build, tmp_path):
    (tmp_path / "images.c").write_text("""#include <freia.h>
#include <stdio.h>
int main(void) {
  freia_data2d *in = freia_common_create_data(8, 64, 64);
  freia_data2d *out = freia_common_create_data(8, 64, 64);
  int32_t volume;
  freia_aipo_set_constant(in, 3);
  freia_aipo_add(out, in, in);
  freia_aipo_global_vol(out, &volume);
  printf("%d\\n", volume);
}
""")
    call(build / "bin/weft", "cc", "--to", "mpi", tmp_path / "images.c", "-o", tmp_path / "images")
    result = mpirun(2, [tmp_path / "images"])
    assert (result.stdout, Statistics.parse(result.stderr).runs) == (f"{6 * 64 * 64}\n", 1)

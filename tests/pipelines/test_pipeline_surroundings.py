"""What the rest of a program does to a pipeline, where one such thing changes a whole file."""

import subprocess

import pytest

PROGRAM = """#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int value[2], result[2];
{declarations}
int main(void) {{
  {before}
#pragma weft pipeline
  for (int i = 0; i < 100; i++) {{
    value[0] = i;
#pragma weft stage {clauses}
    {statement}
#pragma weft stage
    usleep(100);
    printf("%d %d\\n", value[0], result[0]);
  }}
  return 0;
}}
"""
PARTS = {"declarations": "", "before": "", "clauses": "", "statement": "result[0] = 1;"}
REFUSALS = {
    "cannot see what 'inflate' does": {
        "declarations": "#include <other.h>",
        "statement": "inflate(result);",
    },
    "a stream that is locked here": {"before": "flockfile(stdout);"},
    "its function holds another tool's pragma": {"before": "#pragma omp parallel\n;"},
    "the handler of a signal may read it": {
        "declarations": "static void report(int number) { _exit(number + value[0]); }",
        "before": "signal(SIGINT, report);",
    },
    "'longjmp' cannot be called on a stage's thread": {
        "declarations": "extern jmp_buf restart;",
        "clauses": "out(result[0:1])",
        "statement": "if (i == 50) longjmp(restart, 1);",
    },
}
VOUCHED_TASKS = """#pragma weft tasks
    {
#pragma weft task in(value[0:1]) out(result[0:1]) cost(1000)
      convert();
#pragma weft task in(value[0:1]) cost(1000)
      usleep(value[0]);
    }"""


def run(folder, *words):
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("reason", REFUSALS)
def test_refusal(build, tmp_path, reason):
    (tmp_path / "system").mkdir()
    (tmp_path / "system/other.h").write_text("int inflate(int *state);\n")
    (tmp_path / "app.c").write_text(PROGRAM.format(**PARTS | REFUSALS[reason]))
    weft = ["env", "C_INCLUDE_PATH=system", build / "bin/weft"]  # -isystem would be the project's
    assert reason in run(tmp_path, *weft, "cc", "-c", "app.c").stderr


def output_of(build, folder, parts, *objects):
    (folder / "app.c").write_text(PROGRAM.format(**PARTS | parts))
    result = run(folder, build / "bin/weft", "cc", "--require-regions", "app.c", *objects)
    assert result.returncode == 0, result.stderr
    return run(folder, "./a.out").stdout


def test_earlier_iterations_finish_before_an_unseen_exit(build, tmp_path):
    (tmp_path / "die.c").write_text("#include <stdlib.h>\nvoid die(void) { exit(1); }\n")
    run(tmp_path, "gcc", "-c", "die.c")
    parts = {
        "declarations": "_Noreturn void die(void);",
        "clauses": "in(value[0:1])",
        "statement": "if (value[0] == 50) die();",
    }
    assert output_of(build, tmp_path, parts, "die.o") == "".join(f"{i} 0\n" for i in range(50))


def test_a_task_with_sections_gets_its_iterations_globals(build, tmp_path):
    parts = {
        "declarations": 'void convert(void) { char text[12]; sprintf(text, "%d", value[0]); '
        "result[0] = atoi(text); }",
        "statement": "\n" + VOUCHED_TASKS,
    }
    assert output_of(build, tmp_path, parts) == "".join(f"{i} {i}\n" for i in range(100))

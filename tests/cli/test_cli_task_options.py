"""The options about tasks, and which files they make Weft parse."""

import json

import pytest

MODEL = "float in[9], out[9];\nvoid m_step(void) {\n  out[0] = in[0];\n}\n"
# gcc compiles this, and Weft's parser warns of it.
UNPARSED = "int NAME(int n) {\n  int inner(void) { return n; }\n  return inner();\n}\n"
REAL_CPP = """\
extern "C" void m_step(void);
template <class T> T twice(T value) { return 2 * value; }
int main() { return twice(0); }
"""
PROFILE = {"regions": [{"name": "a", "key": "0", "tasks": [{"microseconds": 1, "estimate": 2}]}]}


@pytest.mark.parametrize("command", ["diff", "rewrite --check", "graph", "map"])
@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ("m_stpe", "no input defines 'm_stpe'; did you mean 'm_step'?"),
        ("main", "no input defines 'main'\n"),
        ("other.c:m_step", "'m_step' is in src/m.c"),
        ("absent.c:f", "not among the inputs"),
        ("m.c", "takes one [FILE:]FUNCTION"),
    ],
)
def test_an_unknown_function_is_an_error(project, command, wish, message):
    project.write("src/m.c", MODEL)
    project.write("other.c", "void m_step(void);\n")
    result = project.weft(*command.split(), "--tasks", wish, "src/m.c", "other.c", status=2)
    assert message in result.stderr


@pytest.mark.parametrize("wish", ["m_step", "m.c:m_step", "src/m.c:m_step", "./src/m.c:m_step"])
def test_a_file_may_be_named_in_several_ways(project, wish):
    project.write("src/m.c", MODEL)
    assert "error" not in project.weft("diff", f"--tasks={wish}", "src/m.c").stderr


def test_cc_parses_only_files_that_name_the_function(project):
    project.write("other.c", UNPARSED.replace("NAME", "other"))
    assert not project.weft("cc", "--tasks", "m_step", "-c", "other.c").stderr
    assert not project.weft("cc", "--tasks", "m.c:other", "-c", "other.c").stderr
    assert "warning" in project.weft("cc", "--tasks", "other", "-c", "other.c").stderr


def test_real_cpp_goes_to_the_compiler(project):
    project.write("main.cpp", REAL_CPP)
    assert not project.weft("cc", "--tasks=m_step", "--require-regions", "-c", "main.cpp").stderr
    assert not project.weft("diff", "main.cpp").stdout
    warning = project.weft("cc", "--tasks=main", "main.cpp").stderr
    assert warning.startswith("main.cpp:2:1: warning: C has no such construct")
    project.run("./a.out")
    project.weft("diff", "--tasks=main", "main.cpp", status=2)


def test_map_needs_a_task_graph(project):
    project.write("m.c", MODEL)
    project.write("graph.json", '{"tasks": []}')
    assert "no task graph" in project.weft("map", "m.c", status=2).stderr
    assert "is for C files" in project.weft("map", "graph.json", "--grain=0", status=2).stderr
    assert "name one" in project.weft("map", "graph.json", "m.c", status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('{"regions', '{"version": 2, "regions', 'reads only "version": 1'),
        ("regions", "tasks", 'a list of "regions"'),
        ('"name"', '"title"', 'region 1 needs a string in "name"'),
        ('"0"', "0", 'region 1 needs a string in "key"'),
        ("tasks", "pieces", 'region "a" needs a list of "tasks"'),
        (": 1", ": -1", 'task 1 of region "a": "microseconds" is negative'),
        (": 2", ': "2"', 'needs a number in "estimate"'),
        (": 2", ": 1e16", "is above"),
        (": 2", ": 2,", "profile.json:1:"),
    ],
)
def test_a_bad_profile_gets_an_error_that_names_the_fault(project, old, new, message):
    project.write("m.c", MODEL)
    project.write("profile.json", json.dumps(PROFILE).replace(old, new))
    options = ["--tasks=m_step", "--use-profile=profile.json", "m.c"]
    assert message in project.weft("diff", *options, status=2).stderr
    assert message in project.weft("cc", "-c", *options, status=2).stderr


def test_a_profile_is_a_dependency(project, app):
    options = ["--use-profile", "profile.json", "-MD", "-c", "app.c"]
    assert "cannot read profile.json" in project.weft("cc", *options, status=2).stderr
    project.write("profile.json", json.dumps(PROFILE))
    project.weft("cc", *options)
    assert "profile.json" in (project / "app.d").read_text()


def test_flags_about_arithmetic_reach_the_generated_code(project, app):
    flags = ["-fwrapv", "-frounding-math", "-fsignaling-nans", "-fno-math-errno"]
    project.write("spy", '#!/bin/sh\necho "$@" >>commands\nexec cc "$@"\n').chmod(0o755)
    project.weft("cc", *flags, "-c", "app.c", env={"WEFT_CC": "./spy"})
    commands = (project / "commands").read_text().splitlines()
    assert set(flags) <= set(next(line for line in commands if "app.weft.c" in line).split())


CALLER = """\
int helper(int);
#pragma weft tasks
int step(int n) { return helper(n); }
"""


def write_database(project, names):
    entries = [
        {"directory": str(project.folder), "file": name, "arguments": ["cc", "-c", name]}
        for name in names
    ]
    project.write("compile_commands.json", json.dumps(entries))


def test_the_helpers_of_tasks_are_followed_through_a_project(project):
    project.write("step.c", CALLER + "int idle(int);\nint main(void) { return idle(0); }\n")
    project.write("helper.c", "int deep(int);\nint helper(int n) { return deep(n); }\n")
    for name in ("deep", "idle"):
        project.write(f"{name}.c", UNPARSED.replace("NAME", name))
    project.write("step.cpp", REAL_CPP)
    write_database(project, ["step.c", "helper.c", "deep.c", "idle.c", "step.cpp"])
    messages = project.weft("diff", "-p", ".").stderr
    assert "deep.c" in messages and "idle.c" not in messages and "step.cpp" not in messages


@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_a_helper_that_is_compiled_apart_vouches_for_its_text(project, suffix):
    project.write("step.c", CALLER)
    linkage = '#ifdef __cplusplus\nextern "C" {\n#endif\n%s\n#ifdef __cplusplus\n}\n#endif\n'
    types = "typedef struct { int bits : 3; } small;\nenum { ONE = 1 };\ntypedef float real;"
    project.write("helper.h", linkage % f"{types}\nint helper(int);")
    body = "int helper(int n) { small s = {ONE}; return (real)n + s.bits; }"
    project.write(f"helper.{suffix}", f'#include "helper.h"\n{body}\n')
    project.write("idle.c", "int idle(void) { return 0; }\n")
    write_database(project, ["step.c", f"helper.{suffix}", "idle.c"])
    for name in (f"helper.{suffix}", "idle.c"):
        assert not project.weft("cc", "--build-dir=.", "-Wall", "-pedantic", "-c", name).stderr
    assert "weft_source" not in project.run("nm", "idle.o").stdout
    assert "weft_source" in project.run("nm", "helper.o").stdout


LOOP = """\
#include <math.h>
#include <stdio.h>
static double values[100000];
int main(void) {
#pragma weft tasks
  for (int i = 0; i < 100000; i++)
    values[i] = sin(i);
  printf("%g\\n", values[0]);
}
"""


def test_a_rewrite_with_tasks_is_up_to_date_at_once(project):
    project.write("m.c", LOOP)
    project.weft("rewrite", "-i", "m.c")
    assert "weft_main_1" in project.weft("graph", "m.c").stdout
    project.weft("rewrite", "--check", "m.c")


def test_a_macro_that_renames_a_function_of_libm_takes_the_original(project, build):
    project.write("m.c", LOOP)
    project.weft("rewrite", "-i", "m.c")
    library = [f"-I{build}/include", f"-L{build}/lib", "-lweft", "-lpng", "-lm"]
    project.run("cc", "-O2", "-Dsin=cos", "m.c", "m.weft.c", *library)
    assert project.run("./a.out").stdout == "1\n"


def test_explain_names_a_function_that_a_whole_build_lacks(project):
    project.write("m.c", MODEL + "int main(void) { return 0; }\n")
    assert "m_stpe: no input" in project.weft("cc", "--explain", "--tasks=m_stpe", "m.c").stderr

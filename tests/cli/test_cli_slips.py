"""Commands that are nearly right, and the advice that follows a rewrite or a mismatch."""

import json

import pytest

# -ffast-math cancels the large number, and generated code does not.
ROUNDING = """\
#include <stdio.h>
float in[4096], out[4096];
#pragma weft tasks
void step(void) {
  for (int i = 0; i < 4096; i++) out[i] = in[i] + 1e9f - 1e9f;
}
int main(int count, char **words) {
  in[7] = (float)count;
  step();
  return printf("%a\\n", out[7]) < 0 || !words;
}
"""


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        ("graph -o g.svg", "<"),
        ("graph -o g.GV", "digraph"),
        ("graph --format dot -o g.svg", "digraph"),
        ("report -o r.json", "{"),
    ],
)
def test_the_suffix_of_the_output_chooses_its_format(project, app, words, opening):
    project.weft(*words.split(), app)
    assert (project / words.split()[-1]).read_text().startswith(opening)


def test_another_suffix_leaves_the_usual_format(project):
    project.write("graph.json", '{"tasks": [{"name": "a", "cpu": 2}]}')
    project.weft("map", "graph.json", "-o", "out.json")
    assert json.loads((project / "out.json").read_text())["makespan"] == 2
    project.weft("map", "graph.json", "-o", "out.txt")
    assert (project / "out.txt").read_text() == project.weft("map", "graph.json").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("verify app.c", "app.c is a source; build it with `weft cc`"),
        ("verify program", "did you mean './program'?"),
        ("explain app.c", "'--explain' is an option of weft cc, diff"),
        ("undo app.c", "'--undo' is an option of weft rewrite\n"),
        ("cc --target cuda -c app.c", "did you mean '--to cuda'?"),
        ("cc --target=gpu -c app.c", "did you mean '--to cuda'?"),
    ],
)
def test_a_slip_gets_a_pointer(project, app, words, message):
    project.write("program", "#!/bin/sh\n").chmod(0o755)
    assert message in project.weft(*words.split(), status=2).stderr


def test_cc_warns_of_a_missing_function_only_if_it_sees_the_whole_program(project):
    project.write("main.c", "void step(void) {}\nint main(void) { return 0; }\n")
    project.write("other.c", "int other;\n")
    warning = project.weft("cc", "--tasks=stpe", "main.c", "-lm").stderr
    assert "warning: --tasks stpe: no input defines 'stpe'; did you mean 'step'?" in warning
    project.run("cc", "-c", "other.c")
    assert not project.weft("cc", "--tasks=stpe", "main.c", "other.o").stderr


def test_the_first_rewrite_says_what_the_build_needs(project, app):
    notes = project.weft("rewrite", "-i", "--cores=2", "app.c", "--", "-DX").stderr
    assert "note: add app.weft.c and libweft to your build" in notes
    assert "`weft rewrite --check --cores 2 app.c -- -DX` before compiling" in notes
    app.write_text(app.read_text().replace("3", "4"))
    assert not project.weft("rewrite", "-i", "app.c").stderr


def test_verify_blames_staleness_only_on_a_committed_rewrite(project):
    source = project.write("app.c", ROUNDING)
    project.weft("cc", "-Ofast", "--grain=0", "app.c", "-o", "app")
    verify = {"status": 1, "env": {"WEFT_THREADS": "2"}}
    verdict = project.weft("verify", "./app", **verify).stdout
    assert "-ffast-math" in verdict and "stale" not in verdict

    project.weft("rewrite", "-i", "--grain=0", "app.c")
    source.write_text(source.read_text().replace("- 1e9f", "- 2e9f"))
    library = [f"-I{project.build}/include", project.build / "lib/libweft.a", "-pthread", "-lm"]
    project.run("cc", "-O1", "app.c", "app.weft.c", *library, "-o", "app")
    assert "stale" in project.weft("verify", "./app", **verify).stdout

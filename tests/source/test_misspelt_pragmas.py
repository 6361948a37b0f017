"""What is suggested for a misspelt pragma depends on what follows it."""

import subprocess

import pytest


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("#pragma weft taks\nvoid f(void) {}", "tasks"),
        ("#pragma weft tsk\nvoid f(void) {}", "tasks"),
        ("void f(void) {\n#pragma weft taks\n{ f(); }\n}", "tasks"),
        ("void f(void) {\n#pragma weft taks name(a)\n{ f(); }\n}", "task"),
        ("void f(void) {\n#pragma weft taks\nf();\n}", "task"),
        ("#pragma weft tasks\nvoid f(void) {\n#pragma weft taks\n{ f(); }\n}", "task"),
        ("void f(void) {\n#pragma weft tasks\n{\n#pragma weft taks\n{ f(); }\n}\n}", "task"),
        ("#pragma weft proces\nvoid f(void);", "process"),
        ("void f(void) {\n#pragma weft netwrk\nf();\n}", "network"),
        ("#pragma weft of\nvoid f(void) {}", "off"),
        ("#pragma weft\nvoid f(void) {}", "off"),
        ("#pragma wfet tasks\nvoid f(void) {}", "tasks"),
    ],
)
def test_the_suggestion_fits_the_place(text, meant, build, tmp_path):
    (tmp_path / "app.c").write_text(text + "\n")
    command = [build / "bin/weft", "diff", "app.c"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.count("error:") == 1
    assert f"did you mean '#pragma weft {meant}'?" in done.stderr

"""Commands, options and exit statuses; and `weft graph`, which is little more than its options."""

import json
import re
import shutil

import pytest

COMMANDS = ["cc", "diff", "rewrite", "graph", "check", "map", "simulate", "explore", "report", "verify"]


def test_help_lists_the_commands(project):
    listed = re.findall(r"^  (\w+)  ", project.weft("--help").stdout, re.MULTILINE)
    assert listed == COMMANDS
    assert "usage:" in project.weft(status=2).stderr
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", project.weft("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_that_the_manual_covers(project, root, command):
    text = project.weft(command, "--help").stdout
    assert f"example:\n  weft {command} " in text
    manual = (root / "doc/commands.md").read_text()
    for option in re.findall(r"^  (-[-\w]+)", text, re.MULTILINE):
        assert f"`{option}" in manual


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("weave app.c", "no command 'weave'"),
        ("diff", "no input files"),
        ("diff absent.c", "cannot read absent.c: No such file"),
        ("diff .", "cannot read .: Is a directory"),
        ("diff -DX app.c", "go after --"),
        ("diff --undo app.c", "no option '--undo'"),
        ("diff --to gpu app.c", "--to takes cpu|agents|cuda|mcapi|mpi, not 'gpu'"),
        ("cc --to=omp -c app.c", "--to takes cpu|agents|cuda|mcapi|mpi, not 'omp'"),
        ("diff --explain=yes app.c", "takes no value"),
        ("graph app.c --format", "needs a value"),
        ("graph app.c --format=png", "text|json|dot|svg"),
        ("graph app.c -o app.c", "refusing to overwrite"),
        ("verify --", "no program to run"),
        ("verify -- ./absent", "cannot run ./absent: No such file"),
        ("verify --explain -- true", "no option '--explain'"),
        ("verify --format dot -- true", "--format takes text|json, not 'dot'"),
        ("verify --output /dev/null -- true", "cannot compare /dev/null: Not a regular file"),
        ("rewrite app.c", "choose one of -o DIR"),
        ("rewrite -i --undo app.c", "choose one of -o DIR"),
    ],
)
def test_misuse_is_an_error_that_writes_nothing(project, app, arguments, message):
    before = project.files()
    result = project.weft(*arguments.split(), status=2)
    assert message in result.stderr
    assert not result.stdout
    assert project.files() == before


def test_long_options_stand_anywhere(project, app):
    quiet = project.weft("diff", "app.c")
    assert not quiet.stderr
    for arguments in ("--to cpu --explain diff app.c", "diff app.c -- -DX --explain --to=cpu"):
        explained = project.weft(*arguments.split())
        assert explained.stdout == quiet.stdout
        assert re.search(r"^app\.c:\d+:\d+: remark: ", explained.stderr, re.MULTILINE)


def test_only_flags_that_bear_on_parsing_reach_the_parser(project):
    project.write("inc/wanted.h", "#if SIZE != 3 || DEPTH != 4\n#error\n#endif\n")
    project.write("app.c", '#include "wanted.h"\n' + project.pipeline())
    project.write("flags", "-I inc '-DSIZE=1 + 2'")
    before = project.files()
    flags = "@flags -Wp,-DDEPTH=4,-MD,y.d -fconserve-stack -Werror -MD -MF x.d -c -o app.o"
    assert "app.weft.h" in project.weft("diff", "app.c", "--", *flags.split()).stdout
    assert project.files() == before


def test_a_full_standard_output_is_an_error(project, app):
    result = project.run("sh", "-c", '"$0" diff app.c >/dev/full', project.tool, status=2)
    assert "cannot write standard output" in result.stderr


def test_an_installation_is_found_through_a_link(project, app):
    prefix = project / "a prefix"
    shutil.copytree(project.build / "include", prefix / "include")
    (prefix / "bin").mkdir()
    shutil.copy(project.tool, prefix / "bin")
    (project / "weft-cc").symlink_to(prefix / "bin/weft")
    assert f"{prefix}/include/freia.h" in project.run("./weft-cc", "-E", "app.c").stdout


def test_graph_formats(project, app):
    def graph(*options):
        return project.weft("graph", "app.c", *options).stdout

    assert graph() == graph("--format", "text", "--passes", "both") != graph("--passes=after")
    assert graph("--format=dot") == graph("--format=dot", "--passes=after")
    assert "digraph" in graph("--format=dot")
    assert json.loads(graph("--format=json"))["version"] == 1
    assert not graph("--format=svg", "-o", "app.svg")
    assert "<svg" in (project / "app.svg").read_text()

"""Commands, options and exit statuses; and `weft graph`, which is little more than its options."""

import json
import re
import shlex
import shutil

import pytest

COMMANDS = [
    "cc",
    "diff",
    "rewrite",
    "graph",
    "check",
    "map",
    "simulate",
    "explore",
    "report",
    "verify",
]


def test_help_lists_the_commands(project):
    listed = re.findall(r"^  (\w+)  ", project.weft("--help").stdout, re.MULTILINE)
    assert listed == COMMANDS
    assert "usage:" in project.weft(status=2).stderr
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", project.weft("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_that_the_manual_covers(project, root, command):
    text = project.weft(command, "--help").stdout
    assert f"example:\n  weft {command} " in text
    assert project.weft("help", command).stdout == text
    assert max(len(line) for line in text.splitlines()) <= 80
    rows = text.split("options:\n")[1].split("\n\n")[0].splitlines()
    assert all(row[26:28] == "  " and row[28] != " " for row in rows)
    manual = (root / "doc/commands.md").read_text()
    for option in re.findall(r"^  (-[-\w]+)", text, re.MULTILINE):
        assert f"`{option}" in manual


@pytest.mark.parametrize("command", ["", *COMMANDS[1:]])
def test_short_help_and_the_version_follow_any_command_but_cc(project, command):
    def answer(*words):
        return project.weft(*command.split(), *words).stdout

    assert answer("-h") == answer("--help") == project.weft("help", *command.split()).stdout
    assert answer("--version") == project.weft("--version").stdout


def test_cc_leaves_other_options_to_the_compiler(project):
    words = ["--version", "-h", "--explian", "--complete"]
    assert set(words) <= set(project.weft("cc", *words, env={"WEFT_CC": "echo"}).stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grpah app.c", "no command 'grpah'; did you mean 'graph'?"),
        ("help sim", "did you mean 'simulate'?"),
        ("app.c", "no command 'app.c'; `weft help` lists them"),
        ("version", "did you mean '--version'?"),
        ("--verison", "did you mean '--version'?"),
        ("--fromat json graph app.c", "no option '--fromat'; did you mean '--format'?"),
        ("diff --core=2 app.c", "weft diff has no option '--core'; did you mean '--cores'?"),
        ("diff -explain app.c", "did you mean '--explain'?"),
        ("diff --target cuda app.c", "did you mean '--to'?"),
        ("graph --output x app.c", "did you mean '-o'?"),
        ("check --runs 4 app.c", "it is for weft simulate, explore, report"),
        ("graph --format jsno app.c", "did you mean 'json'?"),
        ("diff --to gpu app.c", "did you mean 'cuda'?"),
        ("check --platform storm app.c", "did you mean 'sthorm'?"),
        ("verify --ouptut x -- true", "did you mean '--output'?"),
        ("verify -o x -- true", "did you mean '--output'?"),
        ("diff --std=c11 app.c", "compiler flags go after --"),
        ("diff -- app.c", "name some before --"),
        ("rewrite -i --format json app.c", "--format needs --check"),
        ("diff app.c -o app.c", "refusing to overwrite"),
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


# ---- An option means the same everywhere ----


def as_json(project, *arguments, **options):
    return json.loads(project.weft(*arguments, "--format=json", **options).stdout)


@pytest.mark.parametrize("command", ["graph", "check", "map", "simulate", "explore", "report"])
def test_a_platform_makes_agents_of_image_calls(project, app, command):
    options = ["--platform=mppa256", "--width=64", "app.c"]
    options += {"explore": ["--budget=2", "--height=8"]}.get(command, [])
    implied, stated = (as_json(project, command, *options, *to) for to in ([], ["--to=agents"]))
    assert implied | {"arguments": []} == stated | {"arguments": []}


def test_a_platform_leaves_the_target_of_a_rewrite(project, app):
    plain = project.weft("diff", "--generated", "app.c").stdout
    assert project.weft("diff", "--generated", "--platform=mppa256", "app.c").stdout == plain


def test_commands_that_make_no_code_infer_cuda_from_gpus(project, app):
    project.write("graph.json", json.dumps({"tasks": [{"name": "a", "cpu": 9, "gpu": 1}]}))
    for command, name in ("graph", "app.c"), ("report", "app.c"), ("report", "graph.json"):
        implied, stated = (
            as_json(project, command, "--gpus=2", name, *to) for to in ([], ["--to=cuda"])
        )
        assert implied | {"arguments": []} == stated | {"arguments": []}
    assert "graph.json is not C" in project.weft("check", "graph.json", status=2).stderr
    assert (
        "--platform has no effect" in project.weft("map", "--platform=sthorm", "graph.json").stderr
    )


def test_a_deadline_is_for_all_networks_together(project):
    project.write("app.c", project.pipeline("first") + project.pipeline("second"))
    options = ["--to=agents", "--cores=2", "--width=64", "--height=8", "--runs=20", "app.c"]
    milliseconds = 1000 * as_json(project, "simulate", *options)["seconds"]
    for share, is_met in (0.75, False), (1.5, True):
        deadline = f"--deadline={share * milliseconds}"
        answer = as_json(project, "simulate", deadline, *options)
        assert [network["deadline"]["probability"] for network in answer["networks"]] == [1, 1]
        assert answer["deadline"]["probability"] == is_met
        project.weft("explore", "--vary=cores=2", deadline, *options, status=int(not is_met))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("diff --width 64", "--width has no effect without --to agents"),
        ("graph --format sigmac --passes after", "--passes has no effect on --format sigmac"),
    ],
)
def test_an_idle_option_gets_a_warning(project, app, arguments, message):
    assert project.weft(*arguments.split(), "app.c").stderr == f"weft: warning: {message}\n"


def test_the_hint_of_check_makes_the_rewrite_that_was_checked(project):
    project.write("my app.c", project.pipeline().replace("3", "STEP"))
    check = ["rewrite", "--check", "--to=agents", "--cores", "3", "my app.c", "--", "-DSTEP=1 + 2"]
    stale = as_json(project, *check, status=1)
    assert {"file": "my app.weft.c", "state": "missing"} in stale["files"]
    hint = shlex.split(re.search("`(.*)`", project.weft(*check, status=1).stderr)[1])
    assert "--cores" in hint
    project.weft(*hint[1:])
    assert as_json(project, *check) == {"version": 1, "is_up_to_date": True, "files": []}


def test_diff_writes_to_a_file(project, app):
    assert not project.weft("diff", "app.c", "-o", "app.patch").stdout
    assert (project / "app.patch").read_text() == project.weft("diff", "app.c").stdout != ""


@pytest.mark.parametrize("line", ["/* a \0 b */", "\0/* a\nb \0 */", "// a \0 /*"])
def test_a_nul_byte_hides_nothing(project, line):
    original = project.write("app.c", f"{line}\n{project.pipeline()}").read_bytes()
    project.weft("rewrite", "-i", "app.c")
    project.write_main()
    project.weft("cc", "app.c", "main.c", "-o", "app")
    assert project.runs_region("app")
    project.weft("rewrite", "--undo", "app.c")
    assert (project / "app.c").read_bytes() == original

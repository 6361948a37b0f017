"""Whole projects: compile_commands.json, and helpers in files that are compiled apart."""

import json
import os
import pty
import re
import shlex
import subprocess

import pytest

CALLER = """\
#include "steps.h"

void shade(image *out, image *in) {
  brighten(out, in);
  mix(out, in);
}
"""

HELPERS = """\
#include "steps.h"

void brighten(image *out, image *in) {
  freia_aipo_add_const(out, in, AMOUNT);
}

void mix(image *out, image *in) {
  freia_aipo_xor(out, out, in);
}
"""

HEADER = """\
#include <freia.h>
typedef freia_data2d image;
void brighten(image *out, image *in), mix(image *out, image *in);
"""

FLAGS = {
    "main.c": [],
    "src/app.c": ["-I../inc"],
    "lib/app.c": ["@flags", "-fconserve-stack", "-Werror", "-MD", "-MF", "x.d"],
    "lib/plain.c": [],
}


def write_database(project, flags, spell=lambda words: {"arguments": words}):
    entries = [
        {"directory": str(project / "build"), "file": f"../{name}"}
        | spell(["ccache", "gcc", *extra, "-c", f"../{name}"])
        for name, extra in flags.items()
    ]
    return project.write("build/compile_commands.json", json.dumps(entries, indent=1))


@pytest.fixture
def tree(project):
    project.write_main()
    project.write("src/app.c", CALLER)
    project.write("lib/app.c", HELPERS)
    project.write(
        "lib/plain.c", "int plain(int n) { int inner(void) { return n; } return inner(); }\n"
    )
    project.write("inc/steps.h", HEADER)
    project.write("build/flags", "-I ../inc '-DAMOUNT=1 + 2'")
    write_database(project, FLAGS)
    return project


def statistics(project, program, expected="5\n"):
    result = project.run(project / program, env={"WEFT_STATS": "1"})
    assert result.stdout == expected
    return result.stderr


def is_fused(report):
    return "weft_shade_1: ran 1, fell back 0" in report and "library: 0 operations" in report


def build_plainly(project, folder="."):
    sources = [str(path) for path in (project / folder).glob("[sl]*/app*.c")]
    flags = ["-O2", f"-I{project.build}/include", "-Iinc", "-DAMOUNT=1 + 2"]
    project.run("cc", *flags, "main.c", *sources, project.build / "lib/libweft.a", "-lpng")


def test_the_whole_project_is_rewritten_checked_and_undone(tree):
    before = tree.files()
    tree.weft("rewrite", "--check", "-p", "build", status=1)
    assert "warning" not in tree.weft("rewrite", "-i", "-p", "build").stderr
    build_plainly(tree)
    assert is_fused(statistics(tree, "a.out"))
    (tree / "a.out").unlink()
    for names in ([], ["src/app.c"], ["lib/app.c"]):
        tree.weft("rewrite", "--check", "-p", "build", *names)
    tree.weft("rewrite", "--undo", "--build-dir=build")
    assert tree.files() == before


def test_a_named_file_brings_only_the_files_that_it_relies_on(tree):
    tree.write("other.c", tree.pipeline("other"))
    write_database(tree, FLAGS | {"other.c": []})
    patch = tree.weft("diff", "-p", "build", "src/app.c").stdout
    assert re.findall(r"(?m)^\+\+\+ b/(.*)", patch) == ["src/app.c", "lib/app.c"]


def test_an_edit_of_a_helper_makes_its_callers_stale(tree):
    tree.weft("rewrite", "-i", "-p", "build")
    helpers = tree / "lib/app.c"
    helpers.write_text(helpers.read_text().replace("_xor", "_or"))
    assert (
        "src/app.weft.c is stale"
        in tree.weft("rewrite", "--check", "-p", "build", "src/app.c", status=1).stderr
    )


def test_the_rewrite_is_the_same_from_every_folder_and_on_any_cores(tree):
    tree.weft("rewrite", "-i", "-p", ".", cwd="build")
    tree.weft("rewrite", "--check", "-p", tree / "build/compile_commands.json", cwd="src")
    tree.run(
        "taskset",
        "-c",
        str(min(os.sched_getaffinity(0))),
        tree.tool,
        "rewrite",
        "--check",
        "-p",
        "build",
    )
    tree.weft(
        "rewrite", "--check", "lib/app.c", "main.c", "src/app.c", "--", "-Iinc", "-DAMOUNT=1 + 2"
    )


def test_copies_of_a_project_keep_their_folders(tree):
    tree.weft("rewrite", "-o", "out", "-p", "build")
    build_plainly(tree, "out")
    assert is_fused(statistics(tree, "a.out"))


@pytest.mark.parametrize("style", ["command", "bom", "crlf", "relative", "twice", "c++"])
def test_databases_as_tools_write_them(tree, style):
    expected = tree.weft("diff", "--generated", "-p", "build").stdout
    path = tree / "build/compile_commands.json"
    text, entries = path.read_text(), json.loads(path.read_text())
    tree.write("class.c", "#include <freia.h>\nclass A {};\n")
    extra = {"directory": str(tree.folder), "file": "class.c", "command": "g++ -c class.c"}
    write_database(tree, FLAGS, lambda words: {"command": shlex.join(words)})
    texts = {
        "command": path.read_text(),
        "bom": "\ufeff" + text,
        "crlf": text.replace("\n", "\r\n"),
        "relative": text.replace(str(tree / "build"), "."),
        "twice": json.dumps(entries + entries),
        "c++": json.dumps([extra, *entries]),
    }
    path.write_bytes(texts[style].encode())
    result = tree.weft("diff", "--generated", "-p", "build")
    assert (result.stdout, result.stderr) == (expected, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "cannot read build/compile_commands.json"),
        ('[\n{"file": }]', "build/compile_commands.json:2:"),
        ("{}", "is not a list of commands"),
        ("[]", "lists no C files"),
        ('[{"directory": "/", "file": "a.c", "arguments": [1]}]', "entry 1 needs"),
    ],
)
def test_a_bad_database_is_a_clear_error(project, text, message):
    if text:
        project.write("build/compile_commands.json", text)
    assert message in project.weft("diff", "-p", "build", status=2).stderr


def test_a_database_and_its_folder_may_have_any_name(tree):
    expected = tree.weft("diff", "-p", "build").stdout
    text = (tree / "build/compile_commands.json").read_text()
    tree.write("build/COMMANDS.JSON", text)
    tree.write("build.json/compile_commands.json", text)
    assert "weft" in expected
    for where in ("build/COMMANDS.JSON", "build.json"):
        assert tree.weft("diff", "-p", where).stdout == expected


def test_a_file_outside_the_database_is_an_error(tree):
    tree.write("stray.c", tree.pipeline())
    assert "stray.c is not among" in tree.weft("diff", "-p", "build", "stray.c", status=2).stderr


def test_one_odd_file_does_not_hold_up_the_project(tree):
    odd = tree.write("odd.c", tree.pipeline("odd") + "int wrong = ;\n")
    write_database(tree, FLAGS | {"odd.c": [], "made_later.c": []})
    before = tree.files()
    tree.weft("rewrite", "-i", "-p", "build", "--require-regions", status=2)
    assert tree.files() == before
    messages = tree.weft("rewrite", "-i", "-p", "build").stderr
    assert "odd.c:7:13: warning:" in messages and "made_later.c is in" in messages
    assert (tree / "src/app.weft.c").exists()

    odd.write_text(tree.pipeline("odd"))
    tree.weft("rewrite", "-i", "-p", "build")
    odd.write_text(odd.read_text() + "int wrong = ;\n")
    tree.weft("rewrite", "-i", "-p", "build", status=2)


def test_a_file_without_images_is_touched_only_if_an_operation_needs_it(project):
    body = project.pipeline().replace("in, 3);", "in, amount());\n  note();")
    project.write("src/app.c", "int amount(void);\nvoid note(void);\n" + body)
    project.write("lib/app.c", "int amount(void) { return 3; }\n")
    note = project.write("note.c", "void note(void) {}\n")
    project.write_main()
    write_database(project, dict.fromkeys(["src/app.c", "lib/app.c", "note.c", "main.c"], ()))
    project.weft("rewrite", "-i", "-p", "build")
    assert "weft" not in note.read_text()
    project.write("main.c", (project / "main.c").read_text() + note.read_text())
    build_plainly(project)
    assert is_fused(statistics(project, "a.out"))


def test_progress_shows_on_a_terminal(tree):
    ours, theirs = pty.openpty()
    command = [tree.tool, "diff", "-p", "build"]
    subprocess.run(
        command,
        cwd=tree.folder,
        env=tree.environment,
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        check=True,
    )
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert re.search(rb"\rweft: parsing \d/3", shown) and shown.endswith(b" \r")


def compile_apart(tree, name, *extra):
    target = name.replace("/", "_") + ".o"
    flags = ["--build-dir", ".", *FLAGS[name], *extra, "-c", f"../{name}", "-o", target]
    assert not tree.weft("cc", *flags, cwd="build").stderr
    return target


def link(tree):
    tree.weft("cc", "main.c.o", "src_app.c.o", "lib_app.c.o", cwd="build")


def test_files_that_are_compiled_apart_are_fused_and_stay_right(tree):
    for name in FLAGS:
        compile_apart(tree, name, "-MMD" if name == "src/app.c" else "-O1")
    link(tree)
    assert is_fused(statistics(tree, "build/a.out"))
    rule = (tree / "build/src_app.c.d").read_text().replace("\\\n", "").split()[1:]
    read = {(tree / "build" / name).resolve() for name in rule}
    names = ["src/app.c", "lib/app.c", "inc/steps.h", "build/compile_commands.json"]
    assert read == {tree / name for name in names}

    tree.write("lib/app.c", HELPERS.replace("_xor", "_add"))
    compile_apart(tree, "lib/app.c", "-DUNUSED")
    tree.write("lib/app.c", HELPERS.replace("_xor", "_sub"))
    compile_apart(tree, "lib/app.c")
    link(tree)
    report = statistics(tree, "build/a.out", "3\n")
    assert "a helper's file has changed" in report and "library: 0 operations" in report


def test_a_helper_in_a_shared_library_with_hidden_symbols(tree):
    tree.write(
        "inc/steps.h",
        HEADER.replace("void brighten", '__attribute__((visibility("default"))) void brighten'),
    )
    helpers = compile_apart(tree, "lib/app.c", "-fPIC", "-fvisibility=hidden")
    tree.weft("cc", "-shared", helpers, "-o", "libsteps.so", cwd="build")
    objects = [compile_apart(tree, name) for name in ("main.c", "src/app.c")]
    tree.weft("cc", *objects, tree / "build/libsteps.so", cwd="build")
    assert is_fused(statistics(tree, "build/a.out"))


def test_a_stub_without_operations_may_be_the_one_linked(tree):
    tree.write("stub.c", "#include <freia.h>\nvoid mix(freia_data2d *out, freia_data2d *in) {}\n")
    write_database(tree, FLAGS | {"stub.c": []})
    helpers = compile_apart(tree, "lib/app.c", "-fPIC")
    tree.weft("cc", "-shared", helpers, "-o", "libsteps.so", cwd="build")
    objects = [compile_apart(tree, name) for name in ("main.c", "src/app.c")]
    tree.weft("cc", *objects, "../stub.c", tree / "build/libsteps.so", cwd="build")
    statistics(tree, "build/a.out", "4\n")


def test_a_missing_database_does_not_stop_a_build(project, app):
    project.write_main()
    messages = project.weft("cc", "--build-dir", "build", "app.c", "main.c").stderr
    assert "warning: cannot read build/compile_commands.json" in messages
    assert project.runs_region("a.out")

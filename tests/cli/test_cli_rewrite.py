"""`weft rewrite` and `weft diff`: no byte of the user's is lost or changed."""

import os
import pty
import random
import re
import resource
import subprocess

import pytest

STYLES = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "no final newline": lambda text: text.rstrip(),
    "latin-1": lambda text: text.replace(b"3);", b"3); /* caf\xe9 */"),
    "byte-order mark": lambda text: b"\xef\xbb\xbf" + text.split(b"\n", 2)[2],
    "lookalikes": lambda text: (
        b'/*\n#include "app.weft.h"\nif (!weft_f_1(a)) { /* weft */\n'
        + b"// \\\n} /* weft */\n"
        + b"int one(void) {\n  return '\"' - 33;\n} /* weft */\n"
        + text
    ),
}
FLAGS = ["--", "-include", "freia.h"]


def apply_diff(project, *arguments, cwd="."):
    patch = project.weft("diff", "--generated", *arguments, text=False, cwd=cwd).stdout
    project.run("git", "apply", "--whitespace=nowarn", input=patch, text=False, cwd=cwd)
    assert not project.weft("rewrite", "--check", *arguments, cwd=cwd).stderr


@pytest.mark.parametrize("style", STYLES)
def test_lines_are_only_inserted_and_come_out_again(project, style):
    original = STYLES[style](project.pipeline().encode())
    source = project.write("app.c", original)
    apply_diff(project, "app.c", *FLAGS)
    patched = project.files()
    assert set(patched) == {"app.c", "app.weft.h", "app.weft.c"}
    if style == "crlf":
        assert patched["app.c"].count(b"\n") == patched["app.c"].count(b"\r\n")
    if style == "byte-order mark":
        assert patched["app.c"].startswith(b"\xef\xbb\xbf#include")

    project.weft("rewrite", "--undo", "app.c")
    assert project.files() == {"app.c": original}
    project.weft("rewrite", "-i", "app.c", *FLAGS)
    assert project.files() == patched

    source.write_bytes(patched["app.c"].replace(b"shade(freia", b"tint(freia"))
    apply_diff(project, "app.c", *FLAGS)
    project.weft("rewrite", "--undo", "app.c")
    assert project.files() == {"app.c": original.replace(b"shade", b"tint")}


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("if (!weft_f_1(a, b)) {", "}"),
        ("if(!weft_é_1( a,&b )){", "}"),
        ("if (weft_f_1()) { x = (unsigned char)weft_integer(1); return -1; } else {", "}"),
        ("if (weft_f_1(a)) { weft_then(if (weft_integer(0) == 1) { break; }) } else {", "}"),
        ("{ if (!weft_f_1(a)) {", "} }"),
        ("if (weft_f_1(a)) goto weft_f_1_done;", "if (0) { weft_f_1_done: x = 1; }"),
    ],
)
def test_every_form_of_guard_is_undone_even_without_parsing(project, opener, closer):
    body = "  for (;;) {\n  } /* weft */\n  not C at all\n"
    guarded = f"  {opener} /* weft */\n{body}  {closer} /* weft */\n"
    project.write("app.c", f'#include "app.weft.h"\nvoid f() {{\n{guarded}{guarded}}}\n')
    project.weft("rewrite", "--undo", "app.c")
    assert (project / "app.c").read_text() == f"void f() {{\n{body}{body}}}\n"


@pytest.mark.parametrize(
    "guard",
    [
        "if (!weft_f_1(a,\n b)) { /* weft */\ng();\n} /* weft */",
        "if (!weft_f_1(a)) { /* weft */\ng();\n}",
        "if (x > 5 && !weft_f_1(a)) { /* weft */\ng();\n} /* weft */",
        "if (!weft_f_1(a) || h(x)) { /* weft */\ng();\n} /* weft */",
        "if (x) if (!weft_f_1(a)) { /* weft */\ng();\n} /* weft */",
        "if (!weft_f_1(a)) { /* mine */ /* weft */\ng();\n} /* weft */",
        "if (weft_f_1(a)) { h(); return; } else { /* weft */\ng();\n} /* weft */",
        "if (weft_f_1()) goto weft_f_1_done; /* weft */\nif (0) { weft_f_1_done: h(); } /* weft */",
        "if (!weft_f_1(a)) {\ng();\n} /* weft */",
        "{\nif (!weft_f_1(a)) { /* weft */\ng();\n}\n} /* weft */",
    ],
)
def test_a_damaged_guard_is_a_located_error(project, guard):
    project.write("app.c", f'#include "app.weft.h"\nvoid f() {{\n{guard}\n}}\n')
    before = project.files()
    for command in ("rewrite --undo", "rewrite -i", "diff", "cc -c"):
        result = project.weft(*command.split(), "app.c", status=2)
        assert re.match(r"app\.c:[34]:1: error: .*guard", result.stderr)
    assert project.files() == before


def test_a_rewrite_that_could_not_be_undone_is_refused(project):
    source = project.write("app.c", "int weft_count_1;\n" + project.pipeline())
    assert "could not be undone" in project.weft("rewrite", "-i", source, status=2).stderr
    assert set(project.files()) == {"app.c"}


def test_diff_applies_whatever_the_names(project):
    names = ["a b.c", "it's.c", 'say "so"/x.c', "café.c", "tab\t.c", "plain.c"]
    for index, name in enumerate(names):
        project.write(f"below/{name}", project.pipeline(f"f{index}"))
    project.run("git", "init", "-q")
    apply_diff(project, *names[:-2], f"./{names[-2]}", project / "below/plain.c", cwd="below")
    assert len(list((project / "below").rglob("*.weft.h"))) == len(names)


def test_diff_shows_only_the_source_and_removes_what_is_stale(project, app):
    lines = project.weft("diff", "app.c").stdout.splitlines()
    assert lines[:2] == ["--- a/app.c", "+++ b/app.c"]
    assert {line[0] for line in lines[2:]} == {"@", " ", "+"}
    project.weft("rewrite", "-i", "app.c")
    app.write_text(re.sub(r" *freia_aipo.*\n", "", app.read_text()))
    apply_diff(project, "app.c")
    assert set(project.files()) == {"app.c"}
    assert "weft" not in app.read_text()


@pytest.mark.parametrize("edits", [1, 5, 40, 5000])
def test_diff_applies_to_any_old_generated_code(project, app, edits):
    project.weft("rewrite", "-i", "app.c")
    code = project / "app.weft.c"
    banner, *lines = code.read_text().splitlines(keepends=True)
    chance, fresh = random.Random(edits), list(lines)
    for _ in range(edits):
        start = chance.randrange(len(lines))
        lines[start : start + chance.randrange(2)] = chance.choices([*fresh, "new\n"], k=2)
    code.write_text(banner + "".join(lines).rstrip())
    apply_diff(project, "app.c")


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_diff_is_coloured_on_a_terminal(project, app, env, coloured):
    screen, terminal = pty.openpty()
    command = [project.tool, "diff", app]
    subprocess.run(command, stdout=terminal, env=project.environment | env, check=True)
    assert (b"\x1b[32m+" in os.read(screen, 65536)) == coloured
    os.close(screen)
    os.close(terminal)


def test_rewriting_twice_touches_nothing(project, app):
    project.weft("rewrite", "-i", "app.c")
    inodes = {name: (project / name).stat().st_ino for name in project.files()}
    project.weft("rewrite", "-i", *inodes, "./app.c")
    assert {name: (project / name).stat().st_ino for name in project.files()} == inodes
    assert not project.weft("diff", "--generated", *inodes).stdout


def test_check_names_what_is_stale(project, app):
    assert "app.weft.c is missing" in project.weft("rewrite", "--check", "app.c", status=1).stderr
    project.weft("rewrite", "-i", "app.c")
    app.write_text(app.read_text().replace("aipo_xor", "aipo_and"))
    before = project.files()
    assert "app.weft.c is stale" in project.weft("rewrite", "--check", "app.c", status=1).stderr
    assert project.files() == before


def test_messages_count_the_inserted_lines(project, app):
    project.weft("rewrite", "-i", "app.c")
    app.write_text(app.read_text() + "int wrong = ;\n")
    line = app.read_text().count("\n")
    assert f"app.c:{line}:" in project.weft("diff", "app.c", status=2).stderr


def test_a_folder_gets_every_input_and_builds_with_a_plain_compiler(project):
    project.write("src/app.c", project.pipeline())
    project.write_main()
    before = project.files()
    project.weft("rewrite", "-o", "out/new", "src/app.c", "main.c")
    made = project.files().keys() - before.keys()
    assert made == {f"out/new/{name}" for name in ("app.c", "app.weft.c", "app.weft.h", "main.c")}
    assert project.files().items() >= before.items()
    sources = [name for name in made if name.endswith(".c")]
    libraries = [project.build / "lib/libweft.a", "-lpng", "-pthread"]
    project.run("cc", "-O1", "-I", project.build / "include", *sources, *libraries)
    assert project.runs_region("a.out")


def test_modes_and_links_are_kept(project):
    target = project.write("real/app.c", project.pipeline())
    target.chmod(0o440)
    (project / "app.c").symlink_to("real/app.c")
    project.weft("rewrite", "-i", "app.c", umask=0o027)
    assert (project / "app.c").is_symlink()
    assert "app.weft.h" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o440
    assert (project / "app.weft.h").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "extra", "mode", "message"),
    [
        ("bad.c", "int wrong = ;\n", "-i", r"bad\.c:7:\d+: error: "),
        ("bad.c", '#include "missing.h"\n', "-oout", r"bad\.c:7:\d+: error: "),
        ("bad.c", "#pragma weft of\nint x;\n", "-i", r"bad\.c:7:\d+: error: "),
        ("other/app.c", "", "-oout", "the same names"),
        ('say "so".c', "", "-i", "cannot be written in an #include"),
        ("mine.c", "", "-i", r"refusing to overwrite mine\.weft\.h"),
    ],
)
def test_one_bad_input_changes_no_file(project, app, name, extra, mode, message):
    project.write(name, project.pipeline("other") + extra)
    project.write("mine.weft.h", "/* The user's own. */\n")
    before = project.files()
    assert re.search(message, project.weft("rewrite", mode, "app.c", name, status=2).stderr)
    assert project.files() == before
    assert not (project / "out").exists()


@pytest.mark.parametrize("prefix", ["/* A licence. */\n", "\ufeff"])
def test_generated_files_are_known_behind_a_prefix(project, app, prefix):
    project.write_main()
    project.weft("rewrite", "-i", "app.c")
    for name in ("app.weft.h", "app.weft.c"):
        project.write(name, prefix + (project / name).read_text())
    app.write_text(app.read_text().replace("in, 3", "in, 7"))
    project.weft("rewrite", "--check", "app.c", status=1)
    project.weft("cc", "app.c", "app.weft.c", "main.c")
    assert project.runs_region("a.out", "9\n")
    project.weft("rewrite", "--undo", "app.c")
    assert set(project.files()) == {"app.c", "main.c", "a.out"} and "weft" not in app.read_text()


def test_guards_are_known_without_their_headers_text(project, app):
    project.weft("rewrite", "-i", "app.c")
    project.write("app.weft.h", "")
    before = project.files()
    for mode in ("--check", "-i"):
        assert "refusing to overwrite" in project.weft("rewrite", mode, "app.c", status=2).stderr
    assert project.files() == before
    project.weft("rewrite", "--undo", "app.c")
    assert app.read_text() == project.pipeline()


def test_the_users_own_header_is_not_undone(project):
    project.write("app.c", '#include "app.weft.h"\nvoid f(void) {\n} /* weft */\n')
    project.write("app.weft.h", "/* The user's own. */\n")
    before = project.files()
    project.weft("rewrite", "--undo", "app.c")
    assert project.files() == before


def test_a_failed_write_changes_no_file(project, app):
    limit = 1 << 17
    project.write("large.c", project.pipeline("large") + f"/* {'x' * limit} */\n")
    before = project.files()

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    result = project.weft("rewrite", "-i", "app.c", "large.c", status=2, preexec_fn=limit_size)
    assert "cannot write large.c" in result.stderr
    assert project.files() == before


def test_an_edit_changes_only_its_regions_code(project):
    text = project.pipeline("first") + project.pipeline("second").replace("3", "4")
    source = project.write("app.c", text)
    project.weft("rewrite", "-i", "app.c")
    before = (project / "app.weft.c").read_text()
    added = "in, 3);\n  /* more */\n  freia_cipo_dilate(out, out, 8, 3);"
    source.write_text(source.read_text().replace("in, 3);", added))
    project.weft("rewrite", "-i", "app.c")
    after = (project / "app.weft.c").read_text()
    parts = [part for part in before.split("\n\n") if "weft_first" not in part]
    assert sum("weft_second" in part for part in parts) >= 3
    assert after != before and all(part in after for part in parts)


def test_generated_code_opens_with_what_each_region_does_and_assumes(project):
    project.write("app.c", project.pipeline("first") + project.pipeline("second"))
    project.weft("rewrite", "-i", "app.c")
    opening = (project / "app.weft.c").read_text().split("#include")[0]
    for name in ("first", "second"):
        assert re.search(rf"weft_{name}_1: 2 operations[^/]*add_const[^/]*Falls back if", opening)


def test_a_kill_at_any_rename_leaves_a_tree_that_builds(project):
    project.write_main()
    killer = project.write(
        "killer.c",
        "#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        "int rename(const char *from, const char *to) {\n  static int count;\n"
        '  if (count++ == atoi(getenv("SURVIVES"))) raise(SIGKILL);\n'
        "  return renameat(AT_FDCWD, from, AT_FDCWD, to);\n}\n",
    )
    project.run("cc", "-shared", "-fPIC", killer, "-o", "killer.so")
    for count in range(3):
        source = project.write("app.c", project.pipeline())
        env = {"LD_PRELOAD": str(project / "killer.so"), "SURVIVES": str(count)}
        project.weft("rewrite", "-i", "app.c", env=env, status=-9)
        assert source.read_text() == project.pipeline()
        project.weft("rewrite", "--undo", "app.c")
        assert not list(project.folder.glob("app.weft.*"))


def test_old_c_is_rewritten(project):
    old = (
        "#include <freia.h>\nshade(out, in) freia_data2d *out, *in;\n{\n    register amount = 3;\n"
    )
    calls = "    freia_aipo_add_const(out, in, amount);\n    freia_aipo_xor(out, out, in);\n"
    source = project.write(
        "app.c", f"{old}{calls}    return later();\n}}\nlater() {{ return 0; }}\n"
    )
    project.write_main()
    project.weft("cc", "-w", "-std=gnu89", "app.c", "main.c")
    assert project.runs_region("a.out")
    project.weft("rewrite", "-i", "app.c")
    assert re.search(r"(?m)^    if \(!weft_shade_1", source.read_text())


def test_a_source_that_another_includes_gets_no_guards(project, app):
    outer = project.write("outer.c", '#include "app.c"\n' + project.pipeline("tint"))
    messages = project.weft("rewrite", "-i", "--explain", "app.c", "outer.c").stderr
    assert "outer.c includes this file" in messages
    assert app.read_text() == project.pipeline() and "weft_tint_1" in outer.read_text()
    project.weft("rewrite", "--check", "app.c", "outer.c")

    project.weft("rewrite", "-i", "app.c")
    messages = project.weft("rewrite", "-i", "--explain", "outer.c").stderr
    assert "includes another that is rewritten" in messages and "weft" not in outer.read_text()
    messages = project.weft("cc", "-c", "outer.c").stderr
    assert re.search(r"outer\.c:1:1: warning: .*app\.weft\.h.*--undo", messages)

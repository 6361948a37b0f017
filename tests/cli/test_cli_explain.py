"""--explain, --require-regions, and the limits."""

import os
import re

import pytest
from support.sampling import one_in

MIXED = """\
#include <freia.h>
#include <stdlib.h>
void elsewhere(freia_data2d *image);
static int level;
void f(freia_data2d *out, const char *text) {
  freia_aipo_not(out, out);
  freia_cipo_open(out, out, 8, 2);
  freia_aipo_add_const(out, out, atoi(text));
  elsewhere(out);
  puts(""); freia_aipo_not(out, out);
#pragma weft off
  {
    freia_aipo_not(out, out);
    freia_aipo_log2(out, out);
  }
  for (freia_aipo_not(out, out); rand() % 2;)
    level += ({ freia_aipo_copy(out, out); });
}
"""


def test_each_operation_left_has_a_place_a_reason_and_advice(project):
    project.write("app.c", MIXED)
    text = project.weft("diff", "--explain", "app.c").stderr
    left = re.findall(
        r"(?m)^app\.c:(\d+:\d+): remark: (\w+) is not rewritten: (.*)\n"
        r"(?:.*\n){2,5}?.*to help, (.*)",
        text,
    )
    assert [(place, name) for place, name, _, _ in left] == [
        ("8:3", "freia_aipo_add_const"),
        ("10:13", "freia_aipo_not"),
        ("13:5", "freia_aipo_not"),
        ("14:5", "freia_aipo_log2"),
        ("16:8", "freia_aipo_not"),
    ]
    assert "'atoi'" in left[0][2] and "statement of its own" in left[0][3]
    assert "lines of its own" in left[1][3] and left[2][3] == "remove the pragma"
    assert "app.c:9:3: remark: 'elsewhere' is not fused" in text
    assert text.endswith("weft: remark: 3 of 8 image operations rewritten (37%)\n")


def test_following_the_advice_helps(project):
    advised = MIXED.replace(
        "  freia_aipo_add_const(out, out, atoi(text));",
        "  int n = atoi(text);\n  freia_aipo_add_const(out, out, n);",
    ).replace('puts(""); ', 'puts("");\n')
    advised = advised.replace("#pragma weft off\n", "").replace(
        "for (freia_aipo_not(out, out);", "freia_aipo_not(out, out);\nfor (;"
    )
    project.write("app.c", advised)
    assert project.weft("cc", "--explain", "-c", "app.c").stderr.endswith(
        "8 of 8 image operations rewritten (100%)\n"
    )


def test_an_operation_in_a_head_is_advised_to_leave_it(project):
    loop = 'int32_t v;\nwhile (freia_aipo_global_vol(out, &v), v)\n  puts("");\n'
    project.write("app.c", f"#include <freia.h>\nvoid f(freia_data2d *out) {{\n{loop}}}\n")
    assert "outside the parentheses" in project.weft("diff", "--explain", "app.c").stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#pragma weft pipeline\nvoid f(void) {}\n", "must stand before a loop"),
        ("#pragma wfet off\nvoid f(void) {}\n", "did you mean"),
        ('#include "indirect.h"\n', "must stand before a statement of the body"),
        (
            "#include <freia.h>\nint f(int n) { int g(void) { return n; } return g(); }\n",
            "is not allowed",
        ),
    ],
)
def test_what_is_not_honoured_warns_and_can_be_an_error(project, text, message):
    project.write("app.c", text)
    project.write("indirect.h", "#pragma weft stage\nvoid f(void) {}\n")
    assert re.search(
        rf"error: .*{message}",
        project.weft("cc", "--require-regions", "-c", "app.c", status=2).stderr,
    )
    assert not (project / "app.o").exists()
    assert re.search(rf"warning: .*{message}", project.weft("cc", "-c", "app.c").stderr)


def test_required_regions_refuse_what_is_not_parsed(project, app):
    project.weft("cc", "--require-regions", "-c", "app.c")
    project.weft("cc", "--require-regions", "-E", "app.c")
    project.weft("cc", "--require-regions", "-S", "app.c", status=2)
    project.weft("cc", "--require-regions", "-xc", "-c", "-", input=app.read_text(), status=2)


def test_a_file_that_has_nothing_to_do_with_weft_is_not_parsed(project):
    project.write("app.c", "int f(int n) { int g(void) { return n; } return g(); }\n")
    assert not project.weft("cc", "-c", "app.c").stderr
    project.weft("cc", "--require-regions", "-c", "app.c", status=2)


@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("#include <outer.h>", ["-I", "inc"]),
        ('# include \\\n"inc/outer.h"', []),
        ("#include HEADER", ['-DHEADER="inc/outer.h"']),
        ("", ["-Iinc", "-include", "outer.h"]),
    ],
)
def test_image_code_is_found_behind_any_include(project, line, flags):
    project.write("inc/outer.h", '#include "inner.h"\n')
    project.write(
        "inc/inner.h",
        project.pipeline("both").replace("void", "static void") + "typedef freia_data2d image;\n",
    )
    project.write("app.c", f"{line}\nvoid shade(image *out, image *in) {{\n  both(out, in);\n}}\n")
    project.write_main()
    project.weft("cc", *flags, "-c", "app.c")
    project.weft("cc", "app.o", "main.c")
    assert project.runs_region("a.out")


DOUBLINGS = "".join(f"#define M{level + 1} M{level} M{level}\n" for level in range(40))
EXCESSES = {
    "size": ("/*" + " " * (5 << 20) + "*/\n", "larger than 4 MiB"),
    "expansion": (f"#define M0 ;\n{DOUBLINGS}void f(void) {{ M40 }}\n", "takes too long|2 GiB"),
    "braces": ("void f(void) " + "{" * 5000 + "}" * 5000 + "\n", "nesting level"),
    "operators": ("int n = " + "!" * 1000000 + "1;\n", "nests too deeply|takes too long"),
    "self-inclusion": ('#include "hard.c"\n#include "hard.c"\n', "too deeply|takes too long"),
}


@pytest.mark.parametrize("name", one_in(2, EXCESSES))
def test_a_file_past_a_limit_is_refused_and_the_others_are_rewritten(project, app, name):
    text, reason = EXCESSES[name]
    project.write("hard.c", "#include <freia.h>\n" + text)
    assert re.search(f"error: .*({reason})", project.weft("diff", "hard.c", status=2).stderr)
    compiler = project.write("compiler", '#!/bin/sh\necho "$@" $WEFT_GAVE_UP\n')
    compiler.chmod(0o755)
    result = project.weft("cc", "app.c", "hard.c", env={"WEFT_CC": str(compiler)})
    assert "hard.c goes to the compiler without being rewritten" in result.stderr
    assert re.search(r"/app\.c .* hard\.c .*pop-state\n", result.stdout)


@pytest.mark.thorough
def test_an_include_that_never_ends_is_refused(project):
    os.mkfifo(project / "pipe.h")
    project.write("app.c", '#include "pipe.h"\n')
    assert "never ends" in project.weft("diff", "app.c", status=2).stderr

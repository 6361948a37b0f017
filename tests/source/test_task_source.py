"""What the parser finds for task regions: pragmas, clauses, titles and parameters."""

import re
import subprocess
from pathlib import Path

import pytest

HEAD = """\
#include "sizes.h"
struct image { float *data, plane[4][8]; int size; } model;
void work(void);
void step(float *a, struct image *s, int w, int h, void *raw) {
  int total = 0;
"""


@pytest.fixture(scope="session")
def program(root, build, tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "show_tasks"
    folder = sorted(Path("/usr/lib").glob("llvm-*/lib/libclang.so"))[-1].parent
    libraries = [build / "objects/tool.a", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lclang", "-lm"]
    source = Path(__file__).with_name("show_tasks.c")
    subprocess.run(["cc", f"-I{root}", source, *libraries, "-o", path], check=True)
    return path


@pytest.fixture
def show(program, tmp_path):
    def run(text, *flags, tests=False):
        (tmp_path / "sizes.h").write_text("#define N 8\nenum { ROWS = 4 };\ntypedef float real;\n")
        (tmp_path / "app.c").write_bytes(text.encode())
        command = [program, "app.c", *flags]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == bool(result.stderr), result.stderr
        lines = [line.strip() for line in (result.stderr or result.stdout).splitlines()]
        return [line for line in lines if line.startswith("tests") == tests]

    return run


def step(body):
    """The body starts on line 6."""
    return f"{HEAD}{body}\n}}\n"


@pytest.mark.parametrize(
    ("clause", "sections"),
    [
        ("in(a[2:w])", ["in 4 bytes at a@4 2 times w@4"]),
        ("out(a[:w], total)", ["out 4 bytes at a@4 0 times w@4", "out 4 bytes at total@5"]),
        ("inout(s->data[0:w*h])", ["inout 4 bytes at .data s@4 0 times w@4 h@4"]),
        ("in(model.size),in(*s)", ["in 4 bytes at .size model@2", "in 144 bytes at s@4"]),
        ("in(model.plane)", ["in 128 bytes at .plane model@2"]),
        ("in(model.plane[1][0:N])", ["in 4 bytes at .plane model@2 1 0 times 8"]),
        ("in(s->plane[1:h][0:N])", ["in 32 bytes at .plane s@4 1 times h@4"]),
        ("in(s->plane[1:][:])", ["in 32 bytes at .plane s@4 1 times 128 32 1"]),
        ("in(((char *)raw)[0:sizeof *s + ROWS])", ["in 1 bytes at raw@4 0 times 144 4"]),
        ("in(a[w ? 1 : 2 : h > 3 ? h : ':'])", ["in 4 bytes at a@4 w@4 1 2 times h@4 3 h@4 58"]),
    ],
)
def test_sections_are_expressions_over_the_codes_variables(show, clause, sections):
    assert show(step(f"#pragma weft task {clause}\nwork();"))[2:] == sections


@pytest.mark.parametrize(
    "pragma",
    [
        "#pragma weft task name(blur) /* a */ \\\n on(gpu) cost(2.5 * N) \\\r\nreassociate in(w)",
        '_Pragma("weft task name(blur) on(gpu) cost(20) reassociate in(w)")',
        "PRAGMA(weft task name(blur) on(gpu) cost(2e1) reassociate in (w))",
        "BLUR",
    ],
)
def test_any_spelling_is_read(show, pragma):
    whole = '-DBLUR=_Pragma("weft task name(blur) on(gpu) cost(20) reassociate in(w)")'
    found = show(step(f"{pragma}\nwork();"), "-DPRAGMA(x)=_Pragma(#x)", whole)
    assert found[0].endswith("cut 6")
    assert found[1:] == ["task blur on 2 cost 20 reassociate", "in 4 bytes at w@4"]


@pytest.mark.parametrize(
    ("before", "statement", "line"),
    [
        ("{ int w; }", "int later = 1;", 4),
        ("{ int w;", "int later = w; }", 6),
        ("if (h)", "work(); else total++;", 4),
        ("for (int w = 0; w < 3; w++)", "work();", 6),
        ("switch (h) { case 1:", "work(); }", 4),
        ("switch (h) {", "case 1: work(); }", 4),
        ('_Pragma("GCC unroll 2")', "for (int w = 0; w < 3; w++) work();", 4),
        ("#define TWICE work(); work();", "TWICE", 4),
        ("{ static int w;", "work(); }", 6),
    ],
)
def test_names_have_the_scope_of_the_pragma(show, before, statement, line):
    found = show(step(f"{before}\n#pragma weft task in(w)\n{statement}"))
    assert found[2:] == [f"in 4 bytes at w@{line}"]


def test_cuts_lie_above_the_pragmas(show):
    body = "#pragma weft tasks\n// a\n#pragma weft task\n{\n}\n"
    body += "#if 1\n#pragma weft task\n#endif\nwork();"
    text = step(body) + "/* b */\n#pragma weft tasks\nvoid other(void) {}\n"
    task = "task - on 0 cost -1"
    expected = ["line 9 cut 6 tasks", task, "line 14 cut 14", task, "function other cut 16"]
    assert show(text) == expected


def test_what_only_a_section_names_is_tested(show):
    text = step("#pragma weft task in(a[ROWS:N * SCALE])\nwork();")
    assert {"tests N", "tests ROWS = 4", "tests SCALE"} <= set(show(text, "-DSCALE=2", tests=True))


@pytest.mark.parametrize(
    ("pragma", "column", "message"),
    [
        ("task nmae(a)", 19, "did you mean 'name'"),
        ("task priority(1)", 19, "there are name, in, out"),
        ("taks", 1, "did you mean '#pragma weft task'"),
        ("tasks name(a)", 20, "takes no clauses"),
        ("task in(a[0:width])", 26, "undeclared identifier 'width'"),
        ("task in(s->pixels[0:w])", 25, "no member named 'pixels'"),
        ("task cost(-1)", 24, "negative cost"),
        ("task cost(w)", 24, "not a constant"),
        ("task cost()", 24, "takes microseconds"),
        ("task on(fpga)", 22, "cpu or gpu"),
        ("task name(a b)", 24, "identifier"),
        ("task name(a) name(b)", 27, "twice"),
        ("task in", 21, r"expected '\('"),
        ("task in(a[0:w)", 21, "do not match"),
        ("task in(a,)", 24, "expected a variable"),
        ("task in(w + 1)", 22, "not a variable"),
        ("task in(a[0:w++])", 22, "without calls or assignments"),
        ("task out(a)", 23, "only the pointer"),
        ("task in(a[1:])", 22, "needs a length"),
        ("task in(a[0:-1])", 22, "negative length"),
        ("task in(a[0:1.5])", 22, "not an integer"),
        ("task in(raw[0:w])", 22, "no fixed size"),
        ("task in(s[0:w].size)", 22, "must end with its range"),
        ("task in(s->plane[0:2][0:3])", 22, "may have gaps"),
        ("task reassociate(w)", 30, "takes no value"),
    ],
)
def test_mistakes_are_located(show, pragma, column, message):
    found = show(step(f"#pragma weft {pragma}\nwork();"))
    assert re.match(rf"app.c:6:{column}: error: .*{message}", found[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (step("#pragma weft task"), "must stand before a statement"),
        (step("#pragma weft tasks"), "must stand before a block or a function"),
        ("#pragma weft task\nvoid f(void) {}\n", "must stand before a statement"),
        ("#pragma weft tasks\nvoid f(void);\n", "must stand before a block or a function"),
        (step("#pragma weft task\n#pragma weft task\nwork();"), "takes one"),
    ],
)
def test_a_misplaced_pragma_is_an_error(show, text, message):
    assert message in show(text)[0]


@pytest.mark.parametrize(
    ("comments", "title"),
    [
        ("/* Sum: '<S4>/Mix' incorporates:\r\n *  Gain: '<S4>/Half'\r\n */", "<S4>/Mix"),
        ("/* Update for UnitDelay: '<Root>/Unit  Delay ' */", "<Root>/Unit Delay"),
        ("/* Outputs for Atomic SubSystem: '<Root>/A' */\n/* Gain: '<S1>/B' */", "<S1>/B"),
        ("/* S-Function (edge): '<S2>/Bob's' */\n/* '<S4>:1:12' y = x; */", "<S2>/Bob's"),
        ("// Gain: '<S1>/B'\n/* End of Sum: '<S4>/Mix' */", "<S1>/B"),
        ("/* Sum: '<S4>/Mix' */\n/* End of Sum: '<S4>/Mix' */", None),
        ("/* MATLAB Function 'f': '<S4>:1' */", None),
        ("int b; /* Gain: '<S1>/B' */", None),
    ],
)
def test_simulink_comments_give_titles(show, comments, title):
    found = [line.split(" title ")[1] for line in show(step(f"{comments}\nwork();"))]
    assert found == ([title] if title else [])


def test_parameters_keep_their_size_and_restrict(show):
    parameters = "float a[restrict], int b[static const restrict 4], int *restrict c, char d[2][3]"
    text = f"void f({parameters}, int restricted, int e[restricted]) {{}}\n"
    expected = ["a 0 restrict", "b 16 restrict", "c 0 restrict", "d 6"]
    assert show(text) == [f"parameter {each}" for each in expected]


def test_declarations_may_be_variadic(show):
    text = "int a(int, ...), b(), c(void);\nint d() { return 0; }\n"
    assert show(text + "int f(void) { return a(1) + b() + c() + d(); }\n") == [
        "variadic a",
        "variadic b",
    ]


@pytest.mark.parametrize(
    ("flags", "wraps"),
    [("", False), ("-fwrapv", True), ("-fno-strict-overflow", True), ("-fwrapv -fno-wrapv", False)],
)
def test_flags_define_signed_overflow(show, flags, wraps):
    assert ("wraps" in show("void f(void) {}\n", *flags.split())) == wraps


CPP = """\
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include "sizes.h"
struct pair { real x; int bits : 3; } pairs[2], other;
static const int LIMIT = 2 * ROWS;
int mangled(float);
extern "C" { int plain(float); }
int n;
static int next(void) { return n++; }
#pragma weft tasks
extern "C" void step(float f, double d, int *a) {
BODY
}
"""


@pytest.mark.parametrize("standard", ["c++11", "gnu++17", "c99"])
@pytest.mark.parametrize(
    ("body", "calls"),
    [
        ("f = sqrt(f) + sqrt(d) + sqrt(n);", ["sqrtf 4", "sqrt 8", "sqrt 8"]),
        ("f = pow(f, f) + pow(f, 2);", ["powf 4 4", "pow 8 8"]),
        ("f = abs(f) + abs(d) + abs(n) + abs(1L);", ["fabsf 4", "fabs 8", "abs 4", "labs 8"]),
        ("mangled(plain('a'));", ["_Z7mangledf 4", "plain 4"]),
        ("pair p, q = pairs[0]; p = q; other = pairs[1] = p;", []),
        ("if (a != NULL && true) memset(a, 0, LIMIT);", ["memset 8 4 8"]),
        ("a[n] = a[n] < 1 ? n : a[0]; n = n + 1; *a++ = next();", ["_ZL4nextv"]),
    ],
)
def test_c_in_cpp_has_the_meaning_of_cpp(show, body, calls, standard):
    found = show(CPP.replace("BODY", body), "-xc++", f"-std={standard}")
    assert found == ["function step cut 11", *(f"calls {call}" for call in calls)]


def test_flags_can_be_tested_in_cpp(show):
    text = CPP.replace("BODY", "#pragma weft task in(a[0:sizeof 'a'])\nreal r;")
    assert "in 4 bytes at a@12 0 times 1" in show(text, "-xc++")
    tests = show(text, "-xc++", tests=True)
    assert [line.split(" = ")[-1] for line in tests if "({" in line] == ["4", "16", "4", "1"]
    assert "tests __is_same(real const volatile, float const volatile) = 1" in tests


@pytest.mark.parametrize(
    "body",
    [
        "int &r = n;",
        "struct local { int x = 1; };",
        "struct local { void f() {} };",
        "a = new int;",
        "throw 1;",
        "if (int m = n) n = m;",
        "if (n++; n) n = 0;",
        "(n ? f : f) = 1;",
        "++n = 1;",
        "static int first = n;",
        "a[n++] = n;",
        "a[n] = next();",
        "f = ldexp(f, 2);",
        "int mangled(double);",
        "int other_function(int = 1);",
    ],
)
def test_real_cpp_is_refused(show, body):
    assert re.match(r"app.c:13:\d+: error: ", show(CPP.replace("BODY", body), "-xc++")[0])

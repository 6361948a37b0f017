"""The same text may mean something else to another compiler, header, flag or linker."""

import pytest
from support.sampling import one_in
from support.targets import BEST_VARIANTS

PROGRAM = """\
#include <freia.h>
#include <limits.h>
HEAD

void shade(freia_data2d *out, freia_data2d *in) {
  freia_aipo_add_const(out, in, VALUE);
}
"""


def write_program(project, head, value):
    project.write_main()
    project.write("app.c", PROGRAM.replace("HEAD", head).replace("VALUE", value))


def build_plainly(project, *arguments):
    """Returns what the program prints."""
    installation = [f"-I{project.build}/include", project.build / "lib/libweft.a", "-lpng"]
    project.run("cc", "main.c", *arguments, *installation, "-pthread")
    return project.run(project / "a.out").stdout


def check_both_ways(project, first, second):
    """A rewrite runs under the flags that it was made with, and is right under the others."""
    expected = [build_plainly(project, "app.c", *flags) for flags in (first, second)]
    assert expected[0] != expected[1]
    project.weft("rewrite", "-i", "app.c", "--", *first)
    project.run("cc", "-Og", BEST_VARIANTS, f"-I{project.build}/include", "-c", "app.weft.c")
    build_plainly(project, "app.c", "app.weft.o", *first)
    assert project.runs_region("a.out", expected[0])
    assert build_plainly(project, "app.c", "app.weft.o", *second) == expected[1]


STRUCT = "typedef struct { %s } pair; pair both = {3, 9};"
HEADERS = {
    "macro": ("LEVEL", "#define LEVEL %s", "3", "9"),
    "macro with parameters": ("SCALE(2)", "#define SCALE(x) (x * %s)", "3", "9"),
    "guarded header": ("LEVEL", "#ifndef H\n#define H 1\nenum { LEVEL = %s };\n#endif", "3", "9"),
    "conditional": (
        "N",
        "#define BIG %s\n#if BIG\nenum { N = 9 };\n#else\nint N;\n#endif",
        "1",
        "0",
    ),
    "enumerator": ("LEVEL", "enum { LEVEL = %s };", "3", "9"),
    "constant": ("level", "static const int level = %s;", "3", "9"),
    "table": ("levels[1]", "static const int levels[] = {1, %s};", "3", "9"),
    "typedef": ("(amount)300 / 3", "typedef %s amount;", "unsigned char", "int"),
    "order of members": ("both.a", STRUCT, "int a, b;", "int b, a;"),
    "type of a variable": ("level / 2 + 9", "%s level = -8;", "signed char", "unsigned char"),
}


@pytest.mark.parametrize("name", one_in(2, HEADERS))
def test_another_folder_has_another_header(project, name):
    value, text, first, second = HEADERS[name]
    project.write("first/config.h", text % first + "\n")
    project.write("second/config.h", text % second + "\n")
    write_program(project, '#include "config.h"', value)
    check_both_ways(project, ["-Ifirst"], ["-Isecond"])


def test_a_projects_header_behind_isystem(project):
    project.write("vendor/level.h", "#ifdef BIG\n#define LEVEL 9\n#else\n#define LEVEL 3\n#endif\n")
    write_program(project, "#include <level.h>", "LEVEL")
    check_both_ways(project, ["-isystem", "vendor"], ["-isystem", "vendor", "-DBIG"])


REPLACED = '#pragma push_macro("N")\n#undef N\n#define N 1\n#pragma pop_macro("N")'
CHOICE = "#ifdef BIG\nenum { N = 9 };\n#else\nenum { N = 3 };\n%s"
FLAGS = {
    "pasted name": ("#define JOIN(a, b) a##b", "JOIN(N_, 1)", "-DN_1=3", "-DN_1=9"),
    "redefined macro": (REPLACED, "N", "-DN=3", "-DN=9"),
    "second default": ("#ifndef N\n#define N 3\n#define M 3\n#endif", "M", "", "-DN=3 -DM=9"),
    "defined by its own group": (CHOICE % "#define BIG 1\n#endif", "N", "", "-DBIG"),
    "defined in the other arm": (CHOICE % "#define BIG 1\n#endif", "N", "-DBIG", ""),
    "defined afterwards": (CHOICE % '#endif\n#include "big.h"', "N", "", "-DBIG"),
    "undefined afterwards": (CHOICE % "#endif\n#ifdef BIG\n#undef BIG\n#endif", "N", "", "-DBIG"),
    "standard": ("", "__STDC_VERSION__ % 100", "-std=c99", "-std=c11"),
    "limit of char": ("", "CHAR_MAX / 2", "-fsigned-char", "-funsigned-char"),
    "character": ("", r"'\xe9' / 4 + 60", "-fsigned-char", "-funsigned-char"),
    "enumeration": ("enum mode { ON };", "sizeof(enum mode)", "", "-fshort-enums"),
    "bit-field": ("struct { int a : 3; } s = {-1};", "s.a + 5", "", "-funsigned-bitfields"),
    "wide character": ("", "sizeof(L'a')", "", "-fshort-wchar"),
    "real constant": ("", "0.1 == 0.1f", "", "-fsingle-precision-constant"),
}


@pytest.mark.parametrize("name", one_in(2, FLAGS))
def test_a_flag_that_no_conditional_shows(project, name):
    head, value, first, second = FLAGS[name]
    project.write("big.h", "#define BIG 1\n")
    write_program(project, head, value)
    check_both_ways(project, first.split(), second.split())


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_macros_that_name_the_systems_own_do_not_stop_a_region(project, compiler):
    head = """\
#include <assert.h>
#ifndef CHECK
#define CHECK(x) (assert(x), printf("%s %d %d", __FILE__, __LINE__, __COUNTER__))
#endif
#ifndef LEVEL
#define LEVEL (INT_MAX >> 29)
#endif"""
    write_program(project, head, "LEVEL + __LINE__ + __COUNTER__ + __GNUC__ / 99")
    flags = ["-Wall", "-Werror", "-pedantic", "app.c", "main.c"]
    project.weft("cc", *flags, env={"WEFT_CC": compiler})
    assert project.runs_region("a.out", "16\n")


def test_a_function_of_the_systems_may_become_a_macro(project):
    project.write("config.h", "#include <ctype.h>\n#define LOWER(c) tolower(c)\n")
    write_program(project, '#include "config.h"\nint lower(int c) { return LOWER(c); }', "4")
    project.weft("rewrite", "-i", "app.c")
    build_plainly(project, "-O1", "app.c", "app.weft.c")
    assert project.runs_region("a.out")


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [("cc -DN=4", ""), ("cc", "-Xpreprocessor -DN=4"), ("cc", "--define-macro N=4")],
)
def test_a_macro_reaches_the_parser_however_it_is_given(project, compiler, flags):
    write_program(project, "#ifndef N\n#define N 3\n#endif", "N")
    project.weft("cc", *flags.split(), "--compile", "app.c", env={"WEFT_CC": compiler})
    project.weft("cc", "app.o", "main.c")
    assert project.runs_region("a.out")


def test_gccs_own_headers_are_found(project):
    write_program(project, "#include <omp.h>", "4")
    project.weft("cc", "-fopenmp", "app.c", "main.c", env={"WEFT_CC": "gcc"})
    assert project.runs_region("a.out")


LEVEL = "int level(void) { return 3; }\n"


@pytest.mark.parametrize(
    "head",
    [
        LEVEL + "int level(void) __attribute__((weak));",
        "#define PRAGMA(x) _Pragma(#x)\n#define WEAK(x) PRAGMA(weak x)\nWEAK(level)\n" + LEVEL,
    ],
)
def test_a_helper_that_is_weak_in_a_roundabout_way(project, head):
    write_program(project, head, "level()")
    project.write("strong.c", LEVEL.replace("3", "9"))
    project.run("cc", "-c", "strong.c")
    project.weft("cc", "app.c", "main.c", "strong.o")
    assert not project.runs_region("a.out", "10\n")


def test_a_variable_that_changes_under_another_name(project):
    head = """\
static int level = 3;
extern int alias __attribute__((alias("level")));
__attribute__((constructor)) static void start(void) { alias = 9; }"""
    write_program(project, head, "level")
    project.weft("cc", "app.c", "main.c")
    assert project.run(project / "a.out").stdout == "10\n"


def test_a_helper_that_a_pragma_renames(project):
    write_program(project, "#pragma redefine_extname level other\nint level(void);", "level()")
    project.write("level.c", LEVEL + "int other(void) { return 9; }\n")
    project.weft("cc", "app.c", "main.c", "level.c")
    assert not project.runs_region("a.out", "10\n")


def test_a_file_of_tables_vouches_for_its_headers_too(project):
    write_program(project, "extern const int levels[];", "levels[0]")
    project.write("levels.c", '#include "config.h"\nconst int levels[] = {LEVEL};\n')
    project.write("config.h", "#define LEVEL 3\n")
    project.weft("rewrite", "-i", "app.c", "levels.c")
    project.write("config.h", "#define LEVEL 9\n")
    assert build_plainly(project, "-O1", "app.c", "app.weft.c", "levels.c") == "10\n"


def test_a_helper_that_the_link_wraps(project):
    write_program(project, "int level(void);", "level()")
    project.write("level.c", LEVEL)
    project.write("mock.c", "int __wrap_level(void) { return 9; }\n")
    project.weft("cc", "app.c", "main.c", "level.c")
    assert project.runs_region("a.out", "4\n")
    project.weft("cc", "app.c", "main.c", "level.c", "mock.c", "-Wl,--wrap=level")
    assert not project.runs_region("a.out", "10\n")


def test_a_byte_order_that_only_gcc_knows(project):
    head = 'struct __attribute__((scalar_storage_order("big-endian"))) { short a; } s = {3};'
    write_program(project, head, "s.a")
    project.weft("cc", "app.c", "main.c", env={"WEFT_CC": "gcc"})
    assert not project.runs_region("a.out", "4\n")


def test_a_byte_order_that_a_flag_sets(project):
    write_program(project, "struct { short a; } s = {3};", "s.a")
    project.weft("cc", "-c", "app.c", "-fsso-struct=big-endian", env={"WEFT_CC": "gcc"})
    assert "weft_shade" not in project.run("nm", "app.o").stdout
    project.weft("cc", "-c", "app.c", env={"WEFT_CC": "gcc"})
    assert "weft_shade" in project.run("nm", "app.o").stdout


ACTING_LENGTHS = {
    "global": "static int calls; static int level(int unused[++calls]) { return calls; }",
    "parameter": "static int add(int n, int unused[n += 2]) { return n; }\n"
    "#define level(p) add(1, p)",
}


@pytest.mark.parametrize("name", ACTING_LENGTHS)
def test_the_length_of_a_parameter_has_an_effect(project, name):
    write_program(project, ACTING_LENGTHS[name], "level(0)")
    expected = build_plainly(project, "app.c")
    project.weft("cc", BEST_VARIANTS, "app.c", "main.c")
    assert project.run(project / "a.out").stdout == expected

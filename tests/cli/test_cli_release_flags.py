"""A committed rewrite under -DNDEBUG and -ffast-math, against its original under the same flags."""

import re

import pytest

PROGRAM = """\
#include <assert.h>
#include <stdio.h>
#include <string.h>
#define N 4096
int whole[N], count;
double real[N];
int twice(int), checked(int);
static int is_small(int n) { int twice_n = n; twice_n *= 2; return twice_n < 99; }
static int bump(void) { return ++count; }

#pragma weft tasks
static void integers(void) {
  for (int i = 0; i < N; i++) whole[i] = twice(i);
}

#pragma weft tasks
static void reals(void) {
  for (int i = 0; i < N; i++) real[i] = whole[i] / 3.0;
}

int main(int argc, char **argv) {
  (void)argv, (void)is_small, (void)bump;
  ASSERTION;
  integers();
  reals();
  printf("%d %d %.3f\\n", argc + count, whole[N - 1], real[N - 1]);
  return 0;
}
"""

HELPERS = """\
#include <assert.h>
int twice(int n) { return 2 * n; }
int checked(int n) { assert(n >= 0); return n; }
"""

# Each image region has a helper or statement with an assertion, but for that of `plain`.
IMAGES = """\
#include <assert.h>
#include <freia.h>
#include <string.h>
void abroad(freia_data2d *out, int n);
static void at_home(freia_data2d *out, int n) { assert(n > 0); freia_aipo_add_const(out, out, n); }
#define STEP static void __attribute__((noinline))
STEP plain(freia_data2d *out) {
  freia_aipo_not(out, out);
  freia_aipo_add(out, out, out);
}
STEP near(freia_data2d *out, int n) {
  freia_aipo_not(out, out);
  at_home(out, n);
}
STEP far(freia_data2d *out, int n) {
  freia_aipo_not(out, out);
  abroad(out, n);
}
STEP past_failure(freia_data2d *out, int n) {
  freia_data2d *t = freia_common_create_data(8, 4, 4);
  freia_aipo_not(t, out);
  freia_aipo_add(out, t, t);
  if (printf("%d", n)) {
    assert(0);
    printf(" %d", *(uint8_t *)t->raw);
  }
  freia_common_destruct_data(t);
}
#pragma weft off
int main(int argc, char **argv) {
  freia_data2d *out = freia_common_create_data(8, 4, 4);
  memset(out->raw, 1, 16);
  plain(out), near(out, argc), far(out, argc), past_failure(out, argc);
  printf(" %d\\n", *(uint8_t *)out->raw);
  freia_common_destruct_data(out);
  return !argv;
}
"""

ABROAD = """\
#include <assert.h>
#include <freia.h>
void abroad(freia_data2d *out, int n) { assert(n > 0); freia_aipo_sub_const(out, out, n); }
"""


def build_and_run(project, flags, rewrite_flags=()):
    """The functions whose regions ran, and what the compiler said."""
    sources = sorted(path.name for path in project.folder.glob("*.c"))
    project.weft("rewrite", "-o", "out", "--grain=0", *sources, "--", *rewrite_flags)
    compiler = ["gcc", "-O1", "-Werror", *flags, f"-I{project.build}/include"]
    library = [project.build / "lib/libweft.a", "-pthread", "-lpng", "-lm"]
    project.run(*compiler, *sources, *library, "-o", "plain")
    generated = project.folder.glob("out/*.c")
    messages = project.run(*compiler, *generated, *library, "-o", "woven").stderr
    result = project.run("./woven", env={"WEFT_STATS": "1", "WEFT_THREADS": "2"})
    assert result.stdout == project.run("./plain").stdout
    return set(re.findall(r"weft_(\w+)_\d+: ran [1-9]", result.stderr)), messages


def write_program(project, assertion):
    project.write("app.c", PROGRAM.replace("ASSERTION", assertion))
    project.write("helpers.c", HELPERS)


def test_inert_assertions_outside_the_regions_may_go(project):
    write_program(project, 'assert(is_small(argc) && strcmp(argv[0], ""))')
    assert build_and_run(project, ["-DNDEBUG"]) == ({"integers", "reals"}, "")


@pytest.mark.parametrize(
    "assertion", ["++count", "bump()", "checked(1)", "memset(whole, 0, 4)", "({ return 1; 1; })"]
)
def test_an_assertion_with_an_effect_binds_the_whole_file(project, assertion):
    write_program(project, f"assert({assertion})")
    project.weft("rewrite", "-o", "out", "--grain=0", "app.c", "helpers.c")
    messages = project.run("gcc", "-Werror", "-DNDEBUG", "-fsyntax-only", "out/app.c").stderr
    assert "weft: regions fall back: rewritten under other flags: defined(NDEBUG)" in messages


def test_a_rewrite_made_without_assertions_does_not_run_with_them(project):
    write_program(project, "assert(argc)")
    ran, messages = build_and_run(project, [], ["-DNDEBUG"])
    assert not ran and "regions fall back" in messages


def test_only_the_regions_that_hold_an_assertion_fall_back(project):
    project.write("app.c", IMAGES)
    project.write("abroad.c", ABROAD)
    ran, messages = build_and_run(project, ["-DNDEBUG"])
    assert {"plain", "past_failure"} <= ran and not {"near", "far"} & ran
    assert "regions that hold an assertion fall back" in messages


def test_only_the_regions_with_reals_fall_back_under_fast_math(project):
    write_program(project, "")
    ran, messages = build_and_run(project, ["-ffast-math"])
    assert ran == {"integers"} and "regions that compute with reals fall back" in messages

"""A DOL application's folder needs nothing but MCAPI and pthreads."""

import os

import pytest
from test_dol import Application, kind, link, process
from test_mcapi_target import command, output

COUNT = 20000
LOOP = """char *w, *other; unsigned n;
  printf("%d", DOL_wtest("out", 6, p)); printf("%d", DOL_wtest("out", 7, p));
  n = DOL_reserve("out", &w, 4, p); w[0] = 'x'; printf(" %u", n);
  n = DOL_reserve("out", &other, 1, p); printf(" %u%d", n, other == NULL);
  printf(" %d", DOL_rtest("in", 1, p)); DOL_release("out", p);
  printf("%d", DOL_rtest("in", 4, p)); printf("%d", DOL_rtest("in", 5, p));
  n = DOL_capture("in", &w, 6, p); printf(" %u%c", n, w[0]);
  printf(" %d", DOL_wtest("out", 3, p)); DOL_consume("in", p); printf("%d", DOL_wtest("out", 6, p));
  printf(" %u", DOL_reserve("out", &w, 4, p)); DOL_detach(p);"""
LEFT = f"int left = {COUNT} - p->local->n; unsigned char *w, x;"
ADD = "p->local->sum += (long)x * ++p->local->n;"
REPORT = f'if (p->local->n == {COUNT}) {{ printf("%ld", p->local->sum); DOL_detach(p); }}'
WRITERS = {
    "windows": """int n = DOL_reserve("out", &w, left < 1500 ? left : 1500, p);
      for (int i = 0; i < n; i++) w[i] = p->local->n++ % 251;
      DOL_release("out", p);""",
    "polls": """x = p->local->n % 251;
      if (DOL_wtest("out", 1, p)) { DOL_write("out", &x, 1, p); p->local->n++; }""",
}
READERS = {
    "windows": f"""int n = DOL_capture("in", &w, 1100, p);
      for (int i = 0; i < n; i++) {{ x = w[i]; {ADD} }}
      DOL_consume("in", p);""",
    "polls": f"""if (DOL_rtest("in", 100, p))
      for (int i = 0; i < 100; i++) {{ DOL_read("in", &x, 1, p); {ADD} }}""",
}


def deploy(build, folder, body, **sources):
    """Builds on a copy of the MCAPI headers, and on the MCAPI objects alone."""
    Application(folder, build).write(body, **sources)
    output(build / "bin/weft", "rewrite", "--to", "mcapi", "-o", "out", "app.xml", cwd=folder)
    vendor = folder / "vendor"
    vendor.mkdir()
    for header in (build / "include").glob("mca*.h"):
        (vendor / header.name).write_text(header.read_text())
    runtime = build / "objects/runtime"
    objects = [*runtime.glob("mcapi/*.o"), *runtime.glob("threads/*.o")]  # it waits with these
    output("ar", "rcs", vendor / "mcapi.a", *objects)
    flags = [f"MCAPI_CFLAGS=-I{vendor}", f"MCAPI_LIBS={vendor}/mcapi.a", "CFLAGS=-std=c11 -O1"]
    assert "libweft" not in output("make", "-C", folder / "out", *flags)
    output("ld", "-r", *(folder / "out").glob("*.o"), "-o", folder / "all.o")
    assert "weft" not in output("nm", "-u", folder / "all.o")
    return folder / "out/app"


def expect_output(program, expected):
    for off, counts in (("", "ran 1, fell back 0"), ("1", "ran 0, fell back 1")):
        result = command(program, env={**os.environ, "WEFT_STATS": "1", "WEFT_OFF": off})
        assert (result.returncode, result.stdout) == (0, expected) and counts in result.stderr


def test_tests_and_windows_count_every_byte(build, tmp_path):
    body = process("a", "in", "out") + link("c", "a.out", "a.in", 'type="wfifo" size="6"')
    expect_output(deploy(build, tmp_path, body, a=kind("a", LOOP)), "10 4 01 010 4x 01 2")


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("writer", WRITERS)
def test_a_stream(build, tmp_path, writer, reader):
    body = process("a", outputs="out") + process("b", "in")
    body += link("c", "a.out", "b.in", 'type="wfifo" size="2500"')
    a = kind("a", LEFT + WRITERS[writer] + f"if (p->local->n == {COUNT}) DOL_detach(p);")
    b = kind("b", LEFT + READERS[reader] + REPORT, state="int n; long sum;")
    total = sum(index % 251 * (index + 1) for index in range(COUNT))
    expect_output(deploy(build, tmp_path, body, a=a, b=b), str(total))

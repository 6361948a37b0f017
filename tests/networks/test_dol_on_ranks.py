"""What DOL processes take along under --to mpi, and which stay."""

import pytest
from support.ranks import mpirun, processes_by_rank
from test_dol import Application, kind, link, process

CHAIN = (
    process("a", outputs="1")
    + process("m", inputs="in", outputs="out")
    + process("b", inputs="west")
    + link("first", "a.1", "m.in", 'type="fifo" size="8"')
    + link("second", "m.out", "b.west")
)
SOURCE = kind(
    "a",
    "int x = scale * p->local->n; DOL_write(port, &x, 4, p); if (++p->local->n > 4) DOL_detach(p);",
    init="scale = 10; p->local->n = 2; DOL_write(port, &scale, 4, p);",
    top='static int scale; static char port[] = "1";',
)
SINK = kind("b", 'int x; DOL_read("west", &x, 4, p); printf("%d ", x);')
PASS_ON = 'int x; DOL_read("in", &x, 4, p); x += {}; DOL_write("out", &x, 4, p);'
WINDOWS = """int *in, *out;
DOL_capture("in", &in, 4, p); DOL_reserve("out", &out, 4, p);
*out = *in + 1;
DOL_release("out", p); DOL_consume("in", p);"""
POINTER = "p->local->n = calloc(1, 4); *p->local->n = 1;"


@pytest.mark.parametrize(
    ("middle", "remark", "counts"),
    [
        (kind("m", PASS_ON.format("p->local->n"), "p->local->n = 1;"), "may run", [1, 1, 1]),
        (kind("m", WINDOWS), "may run", [1, 1, 1]),
        (kind("m", PASS_ON.format("*p->local->n"), POINTER, "int *n;"), "stays", [2, 1, 0]),
    ],
    ids=["state", "windows", "pointer in the state"],
)
def test_state_globals_and_first_tokens(middle, remark, counts, build, tmp_path):
    app = Application(tmp_path, build).write(CHAIN, a=SOURCE, m=middle, b=SINK)
    assert app.output("--to", "mpi", "--explain") == "11 21 31 41 "
    assert f"'m' {remark}" in app.messages
    result = mpirun(3, [tmp_path / "app"])
    assert (result.stdout, processes_by_rank(result.stderr)) == ("11 21 31 41 ", counts)

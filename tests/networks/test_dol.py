"""DOL applications: their XML, the traps of their C, the commands, and the sample."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest
from support.targets import ROOT

SORTER = ROOT / "samples/networks/sorter"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def command(*words, **options):
    return subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=60, **options
    )


def process(name, inputs="", outputs="", source=None, language="c", more=""):
    ports = [f'<port type="input" name="{port}"/>' for port in inputs.split()]
    ports += [f'<port type="output" name="{port}"/>' for port in outputs.split()]
    location = f'<source type="{language}" location="{source or name + ".c"}"/>'
    return f'<process name="{name}">{more}{"".join(ports)}{location}</process>\n'


def connection(origin, target):
    ends = [
        '<{0} name="{1}"><port name="{2}"/></{0}>'.format(tag, *end.split("."))
        for tag, end in (("origin", origin), ("target", target))
    ]
    return f'<connection name="a-b">{"".join(ends)}</connection>\n'


def channel(name, attributes='type="fifo" size="4"'):
    ports = '<port type="input" name="0"/><port type="output" name="1"/>'
    return f'<sw_channel name="{name}" {attributes}>{ports}</sw_channel>\n'


def link(name, writer, reader, attributes='type="fifo" size="4"'):
    joints = connection(writer, f"{name}.0") + connection(f"{name}.1", reader)
    return channel(name, attributes) + joints


def times(count, body, variable="i"):
    return f'<iterator variable="{variable}" range="{count}">{body}</iterator>\n'


def append(expression):
    return f'<append function="{expression}"/>'


def kind(name, fire="DOL_detach(p);", init="", state="int n;", top=""):
    return f"""#include <dol.h>
#include <stdio.h>
#include <stdlib.h>
{top}
typedef struct _local_states {{ {state} }} {name.capitalize()}_State;
void {name}_init(DOLProcess *p) {{ {init} }}
int {name}_fire(DOLProcess *p) {{ {fire} return -1; }}
"""


PAIR = process("a", outputs="1") + process("b", inputs="west")


class Application:
    def __init__(self, folder, build):
        self.folder, self.weft = folder, build / "bin/weft"
        (folder / "src").mkdir()

    def write(self, body, **sources):
        """Each keyword is a file in src/, NAME.c or else NAME_h."""
        text = f'<processnetwork name="a test/1">\n{body}</processnetwork>\n'
        (self.folder / "app.xml").write_text(text)
        for name, source in {"a": kind("a"), "b": kind("b"), **sources}.items():
            name = name.replace("_h", ".h") if name.endswith("_h") else f"{name}.c"
            (self.folder / "src" / name).write_text(source)
        return self

    def call(self, *words):
        return command(self.weft, *words, cwd=self.folder)

    def check(self):
        result = self.call("check", "--format", "json", "app.xml")
        assert result.returncode < 2, result.stderr
        return json.loads(result.stdout)["networks"][0]

    def error(self):
        result = self.call("check", "app.xml")
        assert result.returncode == 2
        return result.stderr

    def run(self, *flags):
        built = self.call("cc", "app.xml", *flags, "-o", "app")
        assert built.returncode == 0, built.stderr
        self.messages = built.stderr
        return command(self.folder / "app")

    def output(self, *flags):
        result = self.run(*flags)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout


@pytest.fixture
def app(tmp_path, build):
    return Application(tmp_path, build)


# ---- The sample ----


def sorted_hands():
    seed, lines = 1, []
    for _ in range(12):
        cards = [((seed := (seed * 1103515245 + 12345) % 2**32) >> 16) % 100 for _ in range(8)]
        lines.append(" ".join(f"{card:2}" for card in sorted(cards)) + "\n")
    return "".join(lines)


@pytest.fixture
def sorter(app):
    shutil.copytree(SORTER, app.folder, dirs_exist_ok=True)
    (app.folder / "sorter.xml").rename(app.folder / "app.xml")
    return app


def test_the_sample_is_proved_and_sorts_on_any_number_of_threads(sorter):
    assert sorter.check()["verdict"] == "proved"
    assert sorter.output(*STRICT, "-std=c11") == sorted_hands()
    for setting in ({"WEFT_THREADS": "1"}, {"WEFT_THREADS": "5"}, {"WEFT_OFF": "1"}):
        assert command(sorter.folder / "app", env=os.environ | setting).stdout == sorted_hands()


def test_a_rewrite_builds_with_a_plain_compiler_and_goes_stale(sorter, build):
    assert sorter.call("rewrite", "app.xml", "-o", "new/out").returncode == 0
    files = sorted(sorter.folder.glob("new/out/*"))
    assert [file.name for file in files] == [
        f"app{kind}.weft.c" for kind in (".compare", ".dealer", ".printer", "")
    ]
    assert '#include "../../src/compare.c"' in files[0].read_text()
    library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread"]
    built = command("cc", *STRICT, *files, *library, "-o", sorter.folder / "app")
    assert built.returncode == 0, built.stderr
    assert command(sorter.folder / "app").stdout == sorted_hands()

    assert sorter.call("rewrite", "-i", "app.xml").returncode == 0
    assert sorter.call("rewrite", "--check", "app.xml").returncode == 0
    xml = sorter.folder / "app.xml"
    xml.write_text(xml.read_text().replace('tokensize="4"', 'tokensize="8"'))
    assert sorter.call("rewrite", "--check", "app.xml").returncode == 1
    assert sorter.call("rewrite", "--undo", "app.xml").returncode == 0
    assert not list(sorter.folder.glob("*.weft.*"))


def prefixed(text):
    return re.sub(r"<(/?)(?=[a-z])", r"<\1pn:", text).replace("xmlns=", "xmlns:pn=")


SPELLINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "latin-1": lambda text: (text.replace("UTF-8", "ISO-8859-1") + "<!-- ü -->").encode("latin-1"),
    "blank lines": lambda text: ("\n\n" + text).encode(),
    "prefix": lambda text: prefixed(text).encode(),
    "no namespace": lambda text: re.sub(
        r'xmlns="[^"]*"', 'xsi:schemaLocation="a b"', text
    ).encode(),
    "spaces": lambda text: re.sub(r'(value|size)="(\d+)"', r"\1 = ' \2 '", text).encode(),
    "comment": lambda text: text.replace("<variable", "<!-- <a b='> --><variable").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_xml_as_people_type_it(sorter, spelling):
    xml = sorter.folder / "app.xml"
    text, channels = xml.read_text(), sorter.check()["channels"]
    xml.write_bytes(SPELLINGS[spelling](text))
    found = sorter.check()["channels"]
    assert [(each["name"], each["capacity"]) for each in found] == [
        (each["name"], each["capacity"]) for each in channels
    ]
    xml.write_bytes(SPELLINGS[spelling](text.replace("span *= 2", "span *= 2.0")))
    line = text[: text.index("span *= 2")].count("\n") + 1 + 2 * (spelling == "blank lines")
    assert f"app.xml:{line}:17: error: cannot evaluate '2.0'" in sorter.error()


# ---- Expressions ----

FUNCTIONS = """<variable name="N" value="-7"/>
<function>static int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }</function>
<function><![CDATA[
  /* Loops. */ public static int odd(final int n) {
    int sum = 0, i;
    for (i = 0; ; i++) { if (i >= n) break; else if (i % 2 == 0) continue; sum += i; }
    do sum <<= 1; while (sum < 100); // at least once
    while (true) if (--n < 0) return sum;
  }
  static String unused() { return ""; }
]]></function>
"""
VALUES = {
    "1 + 2 * 3 - 4": 3,
    "N / 2": -3,
    "N % 4": -3,
    "1 &lt;&lt; 2 + 1 | 1": 9,
    "N >> 1": -4,
    "N >>> 28": 15,
    "2147483647 + 1": -(2**31),
    "0x10 ^ ~1 &amp; 7": 22,
    "N > 0 &amp;&amp; 1 / 0 > 0 ? 1 / 0 : !false ? 5 : 6": 5,
    "Math.max(Math.abs(N), Math.min(3, 9))": 7,
    "gcd(84, 36)": 12,
    "odd(6)": 144,
}


def test_expressions_are_javas(app):
    appends = "".join(map(append, VALUES))
    show = f'for (int d = 0; d < {len(VALUES)}; d++) printf("%d ", GETINDEX(d)); DOL_detach(p);'
    app.write(FUNCTIONS + process("a", more=appends), a=kind("a", show))
    assert list(map(int, app.output().split())) == list(VALUES.values())


def test_a_capacity_is_size_times_tokensize(app):
    sizes = 'type="fifo" size="N + 1" tokensize="4"'
    app.write('<variable name="N" value="2"/>' + PAIR + link("c", "a.1", "b.west", sizes))
    assert app.check()["channels"][0]["capacity"] == 12
    assert "to it, 2 + 1 is 21" in app.call("check", "app.xml").stderr


# ---- Errors. A ^ marks the place. ----


def calling(function):
    return f"<function>{function}</function>" + times("f(1)", process("a"))


def marked(text, before):
    return text.replace(before, "^" + before, 1)


JOINED = PAIR + link("c", "a.1", "b.west")
ERRORS = [
    ("flattened file", calling("int f(int n) { ^String s = Integer.toString(n); return 1; }")),
    ("flattened file", calling("int f(int n) { return n &lt; 2 ? ^Math.pow(2, n) : 0; }")),
    ("more steps", "<function>int f(int n) { for (;;) n++; }</function>" + times("f(1)", "")),
    ("more deeply", calling("int f(int n) { return f(n); }")),
    ("without returning", calling("int ^f(int n) { n++; }")),
    ("takes 2 arguments", marked(calling("int f(int n, int m) { return 1; }"), "f(1)")),
    ("divides by zero", times("4 ^/ 0", "")),
    ("no variable 'M'", times("1 + ^M", "")),
    ("no function 'g'", times("^g(1)", "")),
    ("header of a loop", times("^for (int i = 0; i != 3; i++)", "")),
    ("must be an integer", '<variable name="N" value="^1 + 1"/>'),
    ("malformed XML", "<process></proces>"),
    ("malformed XML", '<process name="&secret;"/>'),
    ("did you mean 'process'", '^<proces name="a"/>'),
    ("needs 1 <source>", '^<process name="a"/>'),
    ("needs a 'size'", PAIR + "^" + channel("c", "")),
    ("must be positive", PAIR + channel("c", 'size="^0"')),
    ("<append> each", times(2, "^" + process("a"))),
    ("'a' is declared twice", PAIR + "^" + channel("a")),
    ("output '1' of 'a' is not connected", marked(PAIR, "<port")),
    ("connected twice", JOINED + channel("d") + "^" + connection("a.1", "d.0")),
    ("against the flow", PAIR + channel("c") + "^" + connection("c.0", "a.1")),
    ("joins two processes", PAIR + "^" + connection("a.1", "b.west")),
    ("no process or channel 'd'", PAIR + marked(connection("a.1", "d.0"), "<target")),
    ("did you mean 'west'", JOINED + marked(connection("c.1", "b.wets"), '<port name="w')),
    ("cannot read gone.c", process("a", source="^gone.c")),
    ("does not define c_init", "^" + process("c", source="a.c")),
]


@pytest.mark.parametrize(("message", "body"), ERRORS, ids=[message for message, _ in ERRORS])
def test_error(app, message, body):
    before = body.partition("^")[0].split("\n")
    place = f"{len(before) + 1}:{len(before[-1]) + 1}" if "^" in body else r"\d+:\d+"
    first = app.write(body.replace("^", "")).error().splitlines()[0]
    assert re.match(f"app.xml:{place}: error: .*{re.escape(message)}", first), first


def test_entities_are_refused(app):
    (app.write("").folder / "app.xml").write_text(
        '<!DOCTYPE a [<!ENTITY x SYSTEM "src/a.c">]><processnetwork>&x;</processnetwork>'
    )
    assert "app.xml:1:14: error: entities" in app.error()


def test_another_kind_of_file_is_named(sorter):
    result = sorter.call("cc", "mapping.xml")
    assert result.returncode == 2
    assert "expected <processnetwork> here, not <mapping>" in result.stderr


def test_a_million_processes_are_refused_at_once(app):
    app.write(times(1000, times(1000, process("a", more=append("i") + append("j")), "j")))
    start = time.monotonic()
    assert "would make 1000000 copies" in app.error()
    assert time.monotonic() - start < 5


def test_a_fault_in_a_source_is_shown_there(app):
    app.write(process("a"), a=kind("a", "nothing = 1;"))
    assert re.match(r"src/a.c:7:\d+: error: .*nothing", app.error())


# ---- The C side ----


def test_names_and_states_in_real_sources(app):
    """Guards and tags repeat, a file is not named after its kind, and no one clears a state."""
    header = "#ifndef CONSUMER_H\n#define CONSUMER_H\n#define PORT_X {}\n#endif\n"
    source = kind(
        "input_generator",
        'sprintf(p->local->str, "%s", "abcdefghijklmnopqrstuvwxyz");'
        "struct { int x; } v = { x: p->local->zero + 7 };"
        "DOL_write(PORT_X, &v, 4, p); DOL_detach(p);",
        state="char str[26]; int zero;",
        top='#include "generator.h"\nstruct { int zero; } input_generator_state = {5};',
    )
    sink = 'int x; DOL_read(PORT_X, &x, 4, p); printf("%d", x);'
    untagged = kind("c", "if (++((C_State *)p->local)->n == 2) DOL_detach(p);")
    app.write(
        process("input_generator", outputs="0", source="generator.c")
        + process("b", inputs="west")
        + process("c")
        + link("pipe", "input_generator.0", "b.west"),
        generator=source,
        generator_h=header.format(0),
        b=kind("b", sink, state="", top='#include "b.h"'),
        b_h=header.format('"west"'),
        c=untagged.replace("_local_states", ""),
    )
    (app.folder / "src/c.c").rename(app.folder / "c.c")
    assert app.check()["verdict"] == "proved"
    assert app.output("-w") == "7"


def test_inits_run_in_name_order_before_any_fire_and_only_detach_stops(app):
    init = 'srand(0); printf("i%d ", GETINDEX(0));'
    fire = 'if (++p->local->n == 3) DOL_detach(p); printf("f%d ", p->local->n);'
    app.write(
        process("b") + times(11, process("a", more=append("i"))),
        a=kind("a", init=init),
        b=kind("b", fire + "p->local->n += rand() < 0;", init='srand(0); printf("b ");'),
    )
    inits = [f"i{number}" for number in sorted(range(11), key=str)]
    assert app.output().split() == [*inits, "b", "f1", "f2", "f3"]


def test_inits_draw_their_random_numbers_in_one_order(app):
    """As in DOL's IIR filter, the last init leaves the generator to the producer."""
    draw = 'printf("%d ", rand() % 19 - 9);'
    app.write(
        times(3, process("a", more=append("i"))) + process("b"),
        a=kind("a", init="if (!GETINDEX(0)) srand(0);" + draw),
        b=kind("b", draw + "if (++p->local->n == 3) DOL_detach(p);"),
    )
    assert app.output().split() == ["-7", "6", "-6", "-6", "1", "-1"]  # glibc's


def test_transfers_exceed_the_capacity_and_starving_is_an_end(app):
    write = "char x[100] = {1}; if (DOL_write((void *)1, x, 100, p) != 100) abort();"
    read = 'char x[200]; int n = DOL_read("west", x, 200, p); printf("%d %d ", n, x[100]);'
    app.write(
        PAIR + link("c", "a.1", "b.west", 'size="84"'),
        a=kind("a", write + "if (++p->local->n == 5) DOL_detach(p);"),
        b=kind("b", read),
    )
    assert app.check()["verdict"] == "proved"
    assert app.output() == "200 1 200 1 "


FEEDBACK = """int y = 1; if (p->local->n++) DOL_read((void *)2, &y, 4, p);
  y *= 2; DOL_write((void *)100000, &y, 4, p); printf("%d ", y); if (y > 8) DOL_detach(p);"""


@pytest.mark.parametrize(
    ("init", "size", "verdict", "output"),
    [
        ("", 4, "proved", "2 4 8 16 "),
        ("int y = 3; DOL_write((void *)100000, &y, 4, p); p->local->n = 1;", 4, "proved", "6 12 "),
        ("", 3, "deadlock", ""),
        ("p->local->n = 1;", 4, "deadlock", ""),
    ],
)
def test_feedback(app, init, size, verdict, output):
    body = process("a", "2", "100000") + link("loop", "a.100000", "a.2", f'size="{size}"')
    result = app.write(body, a=kind("a", FEEDBACK, init)).run()
    assert (app.check()["verdict"], result.stdout) == (verdict, output)
    assert result.returncode == (verdict == "deadlock")
    assert ("loop" in result.stderr and "src/a.c:" in result.stderr) == (verdict == "deadlock")


def test_tests_and_windows(app):
    fire = """char *w, *other; unsigned n;
      printf("%d", DOL_wtest("out", 6, p)); printf("%d", DOL_wtest("out", 7, p));
      n = DOL_reserve("out", &w, 4, p); w[0] = 'x'; printf(" %u", n);
      n = DOL_reserve("out", &other, 1, p); printf(" %u%d", n, other == NULL);
      printf(" %d", DOL_rtest("in", 1, p)); DOL_release("out", p);
      printf("%d", DOL_rtest("in", 4, p)); printf("%d", DOL_rtest("in", 5, p));
      n = DOL_capture("in", &w, 6, p); printf(" %u%c", n, w[0]); DOL_consume("in", p);
      printf(" %u", DOL_reserve("out", &w, 4, p)); DOL_detach(p);"""
    body = process("a", "in", "out") + link("c", "a.out", "a.in", 'type="wfifo" size="6"')
    assert app.write(body, a=kind("a", fire)).output() == "10 4 01 010 4x 2"
    assert app.check()["verdict"] == "unknown"


def test_ports_of_two_dimensions_with_counters_in_the_state(app):
    port = f'<port type="output" name="out">{append("r")}{append("c")}</port>'
    sinks = "".join(
        process(f"my_sink_{r}_{c}", "in", source="my_sink.c").replace(
            ">", ' basename="my_sink">', 1
        )
        + link(f"c{r}{c}", f"a.out_{r}_{c}", f"my_sink_{r}_{c}.in")
        for r in range(2)
        for c in range(3)
    )
    scatter = """CREATEPORTVAR(v); CREATEPORT(v, "out", 2, 9, 2, 9, 3);
      for (p->local->r = 0; p->local->r < 2; p->local->r++) for (int c = 0; c < 3; c++) {
        int x = 10 * p->local->r + c;
        CREATEPORT(v, "out", 2, p->local->r, 2, c, 3); DOL_write((void *)v, &x, 4, p);
      } DOL_detach(p);"""
    show = """int x; DOL_read("in", &x, 4, p);
      printf("%d %d %d %d\\n", x, GETINDEX(0), GETINDEX(1), GETINDEX(2));"""
    app.write(
        process("a", more=times(2, times(3, port, "c"), "r")) + sinks,
        a=kind("a", scatter, state="int r;"),
        my_sink=kind("my_sink", show),
    )
    lines = [f"{10 * r + c} {r} {c} -1" for r in range(2) for c in range(3)]
    assert sorted(app.output().splitlines()) == sorted(lines)
    assert "has an underscore" in app.messages
    assert "share stdout" in app.messages
    assert app.check()["verdict"] == "proved"


def test_a_missing_port_stops_the_program_at_its_line(app):
    result = app.write(process("a"), a=kind("a", 'DOL_write("east", "", 1, p);')).run()
    assert result.returncode == 1
    assert "src/a.c:7: 'a' has no port 'east'" in result.stderr


@pytest.mark.parametrize(
    ("fire", "message"),
    [
        ('DOL_write("east", "", 1, p);', "'a' has no port 'east'"),
        ("char x; DOL_read((void *)1, &x, 1, p);", "'a' reads from '1', which is an output port"),
        ('CREATEPORTVAR(v); CREATEPORT(v, "o", 1, 0, 2); DOL_wtest(v, 1, p);', "no port 'o'"),
    ],
)
def test_check_locates_a_port_that_is_missing_or_turned_round(app, fire, message):
    assert re.search(
        rf"src/a.c:7:\d+: error: .*{message}", app.write(JOINED, a=kind("a", fire)).error()
    )


def test_a_static_is_for_one_instance_only(app):
    source = kind("a", 'static int n; if (++n == 2) { printf("%d", n); DOL_detach(p); }')
    assert app.write(process("a"), a=source).output() == "2"
    app.write(times(2, process("a", more=append("i"))), a=source)
    assert "error: two instances of 'a' share 'n'" in app.error()


@pytest.mark.parametrize("language", ["c", "c++"])
def test_cpp(app, language):
    fire = "int *x = new int(6), &y = *x; DOL_write((void *)1, &y, 4, p); delete x; DOL_detach(p);"
    app.write(
        JOINED.replace('type="c"', f'type="{language}"', 1),
        a=kind("a", fire),
        b=kind("b", 'int x; DOL_read("west", &x, 4, p); printf("%d", x);'),
    )
    assert app.output() == "6"
    assert app.check()["verdict"] == "unknown"


def test_flags_other_sources_and_libm(app):
    fire = 'printf("%g", sqrt(twice(SIDE))); DOL_detach(p);'
    app.write(
        process("a"),
        a=kind("a", fire, top="#include <math.h>\nint twice(int);"),
        util="int twice(int x) { return 2 * x; }",
    )
    assert app.output("-DSIDE=8", "src/util.c") == "4"
    assert app.call("cc", "-DSIDE=8", "-c", "-MMD", "app.xml").returncode == 0
    assert {"app.xml", "src/a.c"} <= set((app.folder / "app.a.weft.d").read_text().split())


@pytest.mark.parametrize(("size", "verdict"), [("5", "deadlock"), ("5 + rand() % 2", "unknown")])
def test_an_init_that_overfills_a_channel_is_never_proved(app, size, verdict):
    app.write(JOINED, a=kind("a", init=f'DOL_write((void *)1, "abcdef", {size}, p);'))
    assert app.check()["verdict"] == verdict
    result = app.run()
    assert result.returncode == 1 and "an init waits to write" in result.stderr
    assert "block" not in app.call("check", "app.xml").stdout


@pytest.mark.parametrize("placing", ["", "--platform architecture.xml --mapping mapping.xml"])
def test_the_sample_on_mcapi(sorter, placing):
    assert sorter.output("--to", "mcapi", *placing.split()) == sorted_hands()
    assert "mcapi_pktchan_send" in command("nm", sorter.folder / "app").stdout


# ---- Mappings that do not match an architecture ----


def simulators(sorter):
    """The sample's mapping, on processors sim_0 to sim_2."""
    mapping = sorter.folder / "mapping.xml"
    text = mapping.read_text().replace('"core', '"sim').replace("2 * s /", "3 * s /")
    mapping.write_text(text)
    return f"mapping.xml:{text[: text.index('sim_0')].count(chr(10)) + 1}:5: "


@pytest.mark.parametrize("target", ["cpu", "mcapi"])
def test_a_mapping_without_an_architecture_takes_this_machines_cores(sorter, target):
    place = simulators(sorter)
    assert sorter.output("--to", target, "--mapping", "mapping.xml") == sorted_hands()
    assert sorter.messages.count(f"{place}warning: there is no architecture") == 1
    report = sorter.call("check", "--format", "json", "--mapping", "mapping.xml", "app.xml")
    placed = json.loads(report.stdout)["networks"][0]["placement"]["processes"]
    stages = {f"compare_{stage}_{pair}": stage // 2 for stage in range(6) for pair in range(4)}
    assert {each["name"]: each["core"] for each in placed} == {"dealer": 0, "printer": 1, **stages}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("core_0", "sim1", "no processor 'sim1'; choose from core_0, core_1 (without --platform"),
        ("store_1", "stor_1", "no writepath 'stor_1'; did you mean 'store_1'?"),
        ('"printer"', '"printr"', "no process 'printr'; did you mean 'printer'?"),
    ],
)
def test_a_name_that_a_mapping_has_wrong_is_located(sorter, old, new, message):
    mapping = sorter.folder / "mapping.xml"
    text = mapping.read_text()
    mapping.write_text(text.replace(old, new))
    result = sorter.call("check", "--platform=architecture.xml", "--mapping=mapping.xml", "app.xml")
    line = text[: text.index(old)].count("\n") + 1
    assert result.returncode == 2
    assert re.match(f"mapping.xml:{line}:5: error: .*{re.escape(message)}", result.stderr)


# ---- Stale rewrites ----


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param("src/a.c", "TRACE;", 'puts("a");', id="a source gains an effect"),
        pytest.param("src/a.h", "(void)0", "getchar()", id="a header makes it block"),
        pytest.param("app.xml", 'size="4"', 'size="8"', id="the XML gives more room"),
    ],
)
def test_check_notices_an_edit(app, name, old, new):
    source = kind("a", 'TRACE; DOL_write((void *)1, "x", 1, p);', top='#include "a.h"')
    app.write(JOINED, a=source, a_h="#define TRACE (void)0\n")
    assert app.call("rewrite", "-i", "app.xml").returncode == 0
    assert app.call("rewrite", "--check", "app.xml").returncode == 0
    edited = app.folder / name
    edited.write_text(edited.read_text().replace(old, new))
    result = app.call("rewrite", "--check", "app.xml")
    assert result.returncode == 1 and "app.weft.c is stale" in result.stderr


# ---- Regions in the sources ----

MEASURE = """int32_t volume = 0;
  freia_data2d *in = freia_common_create_data(8, SIDE, SIDE);
  freia_data2d *out = freia_common_create_data(8, SIDE, SIDE);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      freia_common_set(in, x, y, (x * y + p->local->n) % 100);
  freia_aipo_add_const(out, in, 3);
  freia_aipo_add(out, out, in);
  freia_aipo_global_vol(out, &volume);
  DOL_write((void *)1, &volume, 4, p);
  freia_common_destruct_data(in);
  freia_common_destruct_data(out);
  if (++p->local->n == 3)
    DOL_detach(p);
"""
SPREAD = """static void spread(unsigned seed) {
  unsigned left = seed, right = seed;
#pragma weft tasks
  {
    for (int i = 0; i < 99999; i++) left = left * 5 + 1;
    for (int i = 0; i < 99999; i++) right = right * 9 + 3;
  }
  printf("%u %u %u\\n", seed, left, right);
}"""


def spread_volumes():
    lines = []
    for frame in range(3):
        seed = sum((x * y + frame) % 100 * 2 + 3 for x in range(40) for y in range(40))
        left = right = seed
        for _ in range(99999):
            left, right = (left * 5 + 1) % 2**32, (right * 9 + 3) % 2**32
        lines.append(f"{seed} {left} {right}\n")
    return "".join(lines)


@pytest.fixture
def mixed(app):
    return app.write(
        JOINED,
        a=kind("a", "\n" + MEASURE, top='#include <freia.h>\n#include "a.h" /* a\n size */'),
        a_h="#define SIDE 40\n",
        b=kind("b", 'unsigned x; DOL_read("west", &x, 4, p); spread(x);', top=SPREAD),
    )


def assert_regions_run(program):
    result = command(program, env=os.environ | {"WEFT_STATS": "1", "WEFT_THREADS": "2"})
    assert result.stdout == spread_volumes()
    assert re.search(r"src/a.c:16: weft_a_fire_1: ran 3, fell back 0", result.stderr)
    assert re.search(r"src/b.c:\d: weft_spread_1: ran 3, fell back 0", result.stderr)
    assert "library: 0 operations" in result.stderr


def sources_of(app):
    return {file.name: file.read_bytes() for file in app.folder.glob("src/*")}


@pytest.mark.parametrize("target", ["cpu", "mcapi"])
def test_cc_rewrites_the_regions_in_the_sources(mixed, target):
    mixed.output("--to", target, "--cores", "2", "--explain", "-Wall", "-Werror")
    assert "3 of 3 image operations rewritten" in mixed.messages
    assert_regions_run(mixed.folder / "app")


def test_a_region_takes_in_a_global_function_of_another_source(mixed):
    head = "void twice(freia_data2d *out, freia_data2d *in)"
    first, second = mixed.folder / "src/a.c", mixed.folder / "src/b.c"
    text = first.read_text().replace("freia_aipo_add(out, out, in)", "twice(out, in)")
    first.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (mixed.folder / "src/a.h").write_text(f"#define SIDE 40\n{head};\n")
    helper = f"#include <freia.h>\n{head} {{\n  freia_aipo_add(out, out, in);\n}}\n"
    second.write_text(second.read_text() + helper)
    words = ["cc", "--cores", "2", "../app.xml", "-o", "../app"]
    built = command(mixed.weft, *words, cwd=mixed.folder / "src")
    assert built.returncode == 0, built.stderr
    assert_regions_run(mixed.folder / "app")


def test_cc_drops_the_old_guards_of_a_source(mixed):
    assert mixed.call("rewrite", "-i", "src/a.c").returncode == 0
    source = mixed.folder / "src/a.c"
    source.write_text(source.read_text().replace("in, 3)", "in, 4)"))
    assert mixed.output().split()[0] == str(int(spread_volumes().split()[0]) + 40 * 40)


def test_tasks_may_be_asked_for_in_a_source(mixed):
    source = mixed.folder / "src/b.c"
    source.write_text(source.read_text().replace("#pragma weft tasks", ""))
    assert mixed.call("graph", "--tasks", "b.c:spread", "app.xml").returncode == 0
    mixed.output("--cores", "2", "--tasks", "b.c:spread")
    assert_regions_run(mixed.folder / "app")


def test_a_rewrite_holds_the_regions_and_leaves_the_sources(mixed, build):
    before = sources_of(mixed)
    assert mixed.call("rewrite", "app.xml", "-o", "out").returncode == 0
    library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread", "-lpng", "-lm"]
    built = command(
        "cc", "-O2", *mixed.folder.glob("out/*.c"), *library, "-o", mixed.folder / "app"
    )
    assert built.returncode == 0, built.stderr
    assert_regions_run(mixed.folder / "app")
    assert mixed.call("rewrite", "--to", "mcapi", "app.xml", "-o", "deployed").returncode == 0
    built = command("make", "-C", mixed.folder / "deployed")
    assert built.returncode == 0, built.stderr
    assert_regions_run(mixed.folder / "deployed/app")
    assert sources_of(mixed) == before


def test_the_files_of_regions_go_stale_and_are_removed(mixed):
    before = sources_of(mixed)
    assert mixed.call("rewrite", "-i", "app.xml").returncode == 0
    assert sources_of(mixed) == before
    check = command(mixed.weft, "rewrite", "--check", "../app.xml", cwd=mixed.folder / "src")
    assert check.returncode == 0, check.stderr
    (mixed.folder / "src/a.h").write_text("#define SIDE 41\n")
    assert mixed.call("rewrite", "--check", "app.xml").returncode == 1
    (mixed.folder / "src/a.c").write_text(kind("a"))
    assert mixed.call("rewrite", "-i", "app.xml").returncode == 0
    assert [file.name for file in mixed.folder.glob("app.a.*")] == ["app.a.weft.c"]
    assert mixed.call("rewrite", "--undo", "app.xml").returncode == 0
    assert not list(mixed.folder.glob("*.weft.*"))


@pytest.mark.parametrize(
    "fire",
    [
        "static int i; DOL_write(1, &i, 4, p); i++;",
        "int i = rand() < 0 ? 0 : p->local->n++; DOL_write(1, &i, 4, p);",
        "int *i; DOL_reserve(1, &i, 4, p); *i = p->local->n++; DOL_release(1, p);",
    ],
)
def test_an_endless_source_ends_with_its_reader(fire, app):
    reader = 'int i; DOL_read("west", &i, 4, p); printf("%d", i); if (i == 2) DOL_detach(p);'
    app.write(PAIR + link("link", "a.1", "b.west"), a=kind("a", fire), b=kind("b", reader))
    assert app.output() == "012"


@pytest.mark.parametrize(("member", "status"), [("own", 0), ("common", 2)])
def test_a_global_behind_the_state(member, status, app):
    parts = {
        "fire": f"*p->local->{member} = *p->local->common; DOL_detach(p);",
        "init": "p->local->own = malloc(4); p->local->common = &common;",
        "state": "int *own, *common;",
    }
    sources = {"a": kind("a", top="int common;", **parts)}
    sources["b"] = kind("b", top="extern int common;", **parts)
    result = app.write(process("a") + process("b"), **sources).call("check", "app.xml")
    assert (result.returncode, "share 'common'" in result.stderr) == (status, bool(status))

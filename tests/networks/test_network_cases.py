"""Networks written with pragmas. In cases/, the comment before each CASE says what must hold:

    verdict: WORD        of `weft check`
    because: TEXT        is in its reason
    smallest: NAME=N ..  the capacities that it finds, exactly
    says: TEXT           --explain says this
    prints: WORDS        the program's output, on any number of threads
    stops: CHANNEL       it deadlocks, and names the channel

In faults.c a comment `error: TEXT` or `warning: TEXT` ends each line that gets a message.
"""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest
from support.suite import Statistics
from support.targets import ROOT, TARGETS

FOLDER = Path(__file__).with_name("cases")
CASE = re.compile(r"(?ms)^/\*((?:(?!\*/).)*)\*/\nCASE\((\w+)\)")
DEMAND = re.compile(r"(?m)^(?: \*)? (verdict|because|smallest|says|prints|stops): (.*?) ?$")
FLAGS = [f"-I{ROOT}", "-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-std=c11", "-O1"]
CASES = {
    name: (path, dict(DEMAND.findall(comment)))
    for path in (FOLDER / "verdicts.c", FOLDER / "forms.c")
    for comment, name in CASE.findall(path.read_text())
}
run = TARGETS["native"].run


def demanding(*keys):
    return [name for name, (_, demands) in CASES.items() if set(keys) & set(demands)]


def command(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def checked(build):
    @functools.cache
    def check(path):
        result = command(build / "bin/weft", "check", "--format", "json", path, "--", f"-I{ROOT}")
        assert result.stderr == ""
        networks = json.loads(result.stdout)["networks"]
        assert result.returncode == any(each["verdict"] == "deadlock" for each in networks)
        return {each["name"]: each for each in networks}

    return check


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    """built(path, "weft") is the program and its explanation; "plain" is a compiler alone."""

    @functools.cache
    def make(path, kind, *flags):
        folder = tmp_path_factory.mktemp(path.stem)
        names = [name for name, (home, _) in CASES.items() if home == path]
        calls = "".join(f'  if (!strcmp(argv[argc - 1], "{name}")) {name}();\n' for name in names)
        prototypes = "".join(f"void {name}(void);\n" for name in names)
        main = folder / "main.c"
        main.write_text(
            f"#include <string.h>\n{prototypes}int main(int argc, char **argv) {{\n{calls}}}\n"
        )
        compiler = [build / "bin/weft", "cc", "--explain"] if kind == "weft" else [kind]
        library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread"]
        result = command(*compiler, *FLAGS, *flags, path, main, *library, "-o", folder / "program")
        assert result.returncode == 0, result.stderr[-2000:]
        return folder / "program", result.stderr

    return make


@pytest.mark.parametrize("name", demanding("verdict"))
def test_verdict(name, checked):
    path, demands = CASES[name]
    network = checked(path)[f"weft_{name}_1"]
    assert network["verdict"] == demands["verdict"], network.get("reason")
    assert demands.get("because", "") in network.get("reason", {}).get("text", "")
    assert bool(network["cycle"]) or network["verdict"] != "deadlock"
    if "smallest" in demands:
        found = " ".join(f"{each['name']}={each['smallest']}" for each in network["channels"])
        assert (found, network["exact"]) == (demands["smallest"], True)


@pytest.mark.parametrize("name", demanding("prints", "stops"))
def test_run(name, built):
    path, demands = CASES[name]
    program, explanation = built(path, "weft")
    assert demands.get("says", "") in explanation
    for setting in [*({"WEFT_THREADS": count} for count in (1, 2, 5)), {"WEFT_OFF": 1}]:
        result = run(program, name, WEFT_STATS=1, **setting)
        if "stops" in demands:
            assert result.returncode == 1, result.stderr
            assert re.search(rf"(?s)deadlock.*\.[ch]:\d+: .*'{demands['stops']}'", result.stderr)
            continue
        assert (result.returncode, result.stdout.split()) == (0, demands["prints"].split())
        assert bool(Statistics.parse(result.stderr).runs) != ("WEFT_OFF" in setting)
    if path.name == "forms.c":
        assert run(built(path, "cc")[0], name).stdout.split() == demands["prints"].split()


def test_effects_that_are_hard_to_see(build, tmp_path):
    cc = [build / "bin/weft", "cc", f"-I{ROOT}"]
    result = command(*cc, FOLDER / "effects.c", "-o", tmp_path / "program")
    assert result.returncode == 0, result.stderr
    result = run(tmp_path / "program", WEFT_STATS=1)
    assert result.stdout.split() == ["200"] * 9
    assert Statistics.parse(result.stderr).runs == 2 + 200  # the networks, and an image region


def test_faults(build, tmp_path):
    path = FOLDER / "faults.c"
    result = command(build / "bin/weft", "cc", f"-I{ROOT}", "-c", path, "-o", tmp_path / "out.o")
    assert result.returncode == 2 and not (tmp_path / "out.o").exists()
    said = re.findall(r"(?m)^\S+:(\d+):\d+: (error|warning): (.*)", result.stderr)
    wanted = [
        (str(number), *found.groups())
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (found := re.search(r"/\* (error|warning): (.*) \*/$", line))
    ]
    assert sorted(each[:2] for each in said) == sorted(each[:2] for each in wanted), result.stderr
    for line, _, text in wanted:
        assert any(text in message for number, _, message in said if number == line), text


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_a_committed_rewrite(compiler, build, tmp_path):
    """It builds without Weft, is up to date, and can be undone; under other flags it is plain C."""
    original = (FOLDER / "forms.c").read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "forms.c").write_bytes(original)
    (tmp_path / "main.c").write_text("void nested(void);\nint main(void) { nested(); }\n")

    def rewrite(mode):
        words = [build / "bin/weft", "rewrite", mode, "forms.c", "--", f"-I{ROOT}"]
        assert command(*words, cwd=tmp_path).returncode == 0

    rewrite("-i")
    rewrite("--check")
    library = [f"-I{build}/include", build / "lib/libweft.a", "-pthread"]
    for flags, runs in (([], 2), (["-Ddouble=double"], 0)):
        files = ["forms.c", "forms.weft.c", "main.c"]
        result = command(compiler, *FLAGS, *flags, *files, *library, "-o", "app", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        result = run(tmp_path / "app", WEFT_STATS=1)
        assert (result.stdout, Statistics.parse(result.stderr).runs) == ("24\n", runs)
    rewrite("--undo")
    assert (tmp_path / "forms.c").read_bytes() == original


SOURCE = """#include <weft/network.h>
#pragma weft process
void source(weft_channel *out) { for (int i = 0; i < 99; i++) weft_write(out, &i, sizeof i); }
"""
MAIN = """#include "tests/networks/cases/common.h"
{pragma}
void source(weft_channel *out);
int main(void) {{
#pragma weft network
  {{
    weft_channel *link = weft_open("link", 4);
    source(link);
    print_sum(link);
  }}
}}
"""


@pytest.mark.parametrize("is_apart", [False, True])
def test_a_process_in_another_file(is_apart, build, tmp_path):
    (tmp_path / "source.c").write_text(SOURCE)
    (tmp_path / "main.c").write_text(MAIN.format(pragma="#pragma weft process" * is_apart))
    cc = [build / "bin/weft", "cc", f"-I{ROOT}"]
    if is_apart:
        assert command(*cc, "-c", "source.c", cwd=tmp_path).returncode == 0
    result = command(*cc, "main.c", "source.o" if is_apart else "source.c", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    result = run(tmp_path / "a.out", WEFT_STATS=1)
    assert (result.stdout, Statistics.parse(result.stderr).runs) == ("4851\n", 1)


def test_a_process_that_is_not_declared_as_one(build, tmp_path):
    (tmp_path / "main.c").write_text(MAIN.format(pragma=""))
    result = command(build / "bin/weft", "cc", f"-I{ROOT}", "-c", "main.c", cwd=tmp_path)
    assert "main.c:8:5: warning: 'source' runs as a part of the block" in result.stderr


CHANGED = """#include "tests/networks/cases/common.h"
#pragma weft process
static void fill_then_tell(weft_channel *items, weft_channel *done, int count) {{
  count_to(items, count);
  put(done, 0);
}}
#pragma weft process
static void await_then_drain(weft_channel *items, weft_channel *done) {{
  print_sum(done);
  print_sum(items);
}}
static int count = 1;
{head} {{
  {before}
#pragma weft network
  {{
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_then_tell(items, done, count);
    await_then_drain(items, done);
  }}
}}
"""
CONSTRUCTOR = "__attribute__((constructor)) static void early(void) { count = 9; }\n"


@pytest.mark.parametrize(
    ("head", "before", "verdict"),
    [
        ("int main(void)", "count *= 1;", "proved"),
        (CONSTRUCTOR + "int main(void)", "", "unknown"),
        ("int *lent = &count;\nvoid run(int *any)", "count = 1; *any = 9;", "unknown"),
        ("void unseen(void);\nvoid run(void)", "count = 1; unseen();", "unknown"),
    ],
)
def test_a_count_that_other_code_may_change(head, before, verdict, checked, tmp_path):
    (tmp_path / "main.c").write_text(CHANGED.format(head=head, before=before))
    assert [each["verdict"] for each in checked(tmp_path / "main.c").values()] == [verdict]


CHANGER = """#include "tests/networks/cases/common.h"
#include <pthread.h>
#include <stdarg.h>
static int global;
static int *find(void) {{ return &global; }}
static void hand(int **place) {{ *place = &global; }}
static void clean(int **place) {{ **place = 9; }}
static void *set(void *place) {{ *(int *)place = 9; return NULL; }}
static int same(const void *one, const void *other) {{ return 0; }}
static void set_next(int first, ...) {{
  va_list rest;
  va_start(rest, first);
  *va_arg(rest, int *) = 9;
}}
static void set_listed(va_list rest) {{ *va_arg(rest, int *) = 9; }}
static void pass_list(int first, ...) {{ va_list rest; va_start(rest, first); set_listed(rest); }}
static void pass_on(int *place) {{ set_next(0, place); }}
static int mark(const void *one, const void *other) {{ return global = 9; }}
static int mark_second(const void *one, const void *other) {{ return **(int **)other = 9; }}
static int assign(int value) {{ return global = value; }}
static void both(int one, int other) {{}}
struct whole {{ struct base {{ int kind; }} base; int count; }};
static void extend(struct base *base) {{
  for (int i = 0; i < at_run_time(1); i++) ((struct whole *)base)->count = 9;
}}
#pragma weft process
static void fill(weft_channel *items, weft_channel *done) {{
  int count = 1, *place;
  {change}
  count_to(items, count);
  put(done, 0);
}}
#pragma weft process
static void drain(weft_channel *items, weft_channel *done) {{
  print_sum(done);
  print_sum(items);
}}
void run(void) {{
#pragma weft network
  {{
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill(items, done);
    drain(items, done);
  }}
}}
"""


@pytest.mark.parametrize(
    "change",
    [
        "",
        "long number = (long)&count; *(int *)number = 9;",
        "global = 1; *find() = 9; count = global;",
        "global = 1; memset(find(), 9, 1); count = global;",
        "global = 1; if (count) { hand(&place); *place = 9; } count = global;",
        "{ __attribute__((cleanup(clean))) int *own = &count; }",
        "set_next(0, &count);",
        "place = bsearch(&global, &count, 1, sizeof count, same); *place = 9;",
        "pthread_t own; pthread_create(&own, NULL, set, &count); pthread_join(own, NULL);",
        "pass_on(&count);",
        "pass_list(0, &count);",
        "switch (-1ul) { case 1ul ... -1ul: count = 9; }",
        'const char *one = "a\\0b", *other = "a\\0c"; count = one == other ? 1 : 9;',
        "int (*order)() = mark; global = 1; qsort((char[2]){0}, 2, 1, order); count = global;",
        "void *order = mark; global = 1; qsort((char[2]){0}, 2, 1, order); count = global;",
        "qsort((int *[]){&count, &count}, 2, sizeof place, mark_second);",
        "both(assign(9), assign(1)); count = global;",
        "struct whole whole = {{0}, 1}; extend(&whole.base); count = whole.count;",
        'char text[] = {1, 2, 0}, *rest = text; strsep(&rest, "\\2"); count = 9 - 4 * text[1];',
    ],
)
def test_a_count_that_a_process_changes_indirectly(change, checked, tmp_path):
    (tmp_path / "main.c").write_text(CHANGER.format(change=change))
    assert (checked(tmp_path / "main.c")["weft_run_1"]["verdict"] == "proved") == (not change)


def test_a_function_is_the_same_in_every_file(build, tmp_path):
    shared = "void usual(void);\nint is_usual(void (*)(void));\n"
    change = "count = is_usual(usual) ? 9 : 1;"
    (tmp_path / "main.c").write_text(shared + CHANGER.format(change=change))
    (tmp_path / "other.c").write_text(
        shared + "void usual(void) {}\nint is_usual(void (*any)(void)) { return any == usual; }\n"
    )
    words = ["check", "--format", "json", "main.c", "other.c", "--", f"-I{ROOT}"]
    result = command(build / "bin/weft", *words, cwd=tmp_path)
    assert [each["verdict"] for each in json.loads(result.stdout)["networks"]] == ["unknown"]

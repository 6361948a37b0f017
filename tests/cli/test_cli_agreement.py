"""The commands agree with each other, say what they assume, and give advice that works."""

import json
import re

OPENING = """\
#include <freia.h>
void f(freia_data2d *out, freia_data2d *in, int connexity, int size) {
  freia_cipo_open(out, in, connexity, size);
  freia_aipo_sub(out, in, out);
}
"""

CHECKED = """\
#include <assert.h>
#pragma weft tasks
void f(int *a, int n) {
  for (int i = 0; i < n; i++) {
    assert(a[i] >= 0);
    while (a[i] > 1)
      a[i] /= 3;
  }
}
"""


def test_the_graph_has_the_stages_that_run(project):
    project.write("app.c", OPENING)
    done = project.weft("graph", "--explain", "--format", "json", "app.c")
    after = json.loads(done.stdout)["regions"][0]["after"]
    assert re.findall(r"in (\d+) stage", done.stderr) == ["1"]
    assert after["stages"] == 1
    assert {node["stage"] for node in after["nodes"] if node["operator"] != "load"} == {1}


def test_the_advice_on_assert_works_and_the_map_states_its_guesses(project):
    project.write("app.c", CHECKED)
    advice = re.search(r"compile with (\S+)", project.weft("diff", "--explain", "app.c").stderr)[1]
    done = project.weft("map", "--explain", "app.c", "--", advice)
    assert "app.c:4:3: note: this loop is split" in done.stderr
    assert "1000 trips for a loop of unknown size and 100 trips for a loop that" in done.stdout

    project.write("app.c", CHECKED.replace("< n", "< 99999").replace("while", "if"))
    assert "assuming" not in project.weft("map", "app.c", "--", advice).stdout


def test_nothing_to_rewrite_is_said_only_when_that_is_all(project):
    project.write("plain.c", "int one(void) { return 1; }\n")
    project.write("broken.c", OPENING.replace("size);", "size)"))
    project.write("checked.c", CHECKED)
    assert "nothing to rewrite" in project.weft("diff", "--explain", "plain.c").stderr
    assert "to rewrite" not in project.weft("diff", "--explain", "checked.c").stderr
    assert "to rewrite" not in project.weft("cc", "--explain", "-c", "broken.c", status=1).stderr

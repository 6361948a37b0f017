"""How the reports on networks and schedules put their figures."""

import json

# The block reads, so Weft cannot rehearse this, and replays its profile instead.
RELAYS = """\
#include <weft/network.h>
#pragma weft process
static void source(weft_channel *out) {
  for (int item = 0; item < 20; item++)
    weft_write(out, &item, sizeof item);
}
#pragma weft process
static void relay(weft_channel *in, weft_channel *out) {
  for (int item; weft_read(in, &item, sizeof item);)
    weft_write(out, &item, sizeof item);
}
int main(void) {
  int last = 0;
#pragma weft network
  {
    weft_channel *link[RELAYS + 1];
    for (int i = 0; i <= RELAYS; i++)
      link[i] = weft_open("link", 128);
    source(link[0]);
    for (int i = 0; i < RELAYS; i++)
      relay(link[i], link[i + 1]);
    weft_read(link[RELAYS], &last, sizeof last);
  }
  return last;
}
"""

CROSSED = """\
#include <weft/network.h>
#pragma weft process
static void writer(weft_channel *first, weft_channel *second) {
  for (int item = 0; item < 100; item++)
    weft_write(first, "x", 1);
  weft_write(second, "x", 1);
}
#pragma weft process
static void reader(weft_channel *first, weft_channel *second, char *byte) {
  weft_read(second, byte, 1);
  while (weft_read(first, byte, 1))
    continue;
}
int main(void) {
  char byte = 0;
#pragma weft network
  {
    weft_channel *first = weft_open("first", CAPACITY), *second = weft_open("second", 1);
    writer(first, second);
    reader(first, second, &byte);
  }
  return byte;
}
"""


def test_a_replayed_profile_serves_only_designs_of_its_own_shape(project):
    project.write("app.c", RELAYS)
    project.weft("cc", "--instrument", "-DRELAYS=6", "app.c", "-o", "app")
    project.run(project / "app")
    options = ["--use-profile", "weft-profile.json", "--vary", "RELAYS=1,6,9", "--format", "json"]
    answer = json.loads(project.weft("explore", *options, "app.c").stdout)
    assert [point["settings"]["RELAYS"] for point in answer["points"]] == [6]
    assert [each["settings"]["RELAYS"] for each in answer["rejected"]] == [1, 9]
    assert all("cannot be simulated" in each["reason"] for each in answer["rejected"])


def test_a_trace_says_when_it_is_cut(project):
    project.write("app.c", CROSSED)
    whole, cut = (
        project.weft("check", "app.c", "--", f"-DCAPACITY={bytes}", status=1).stdout
        for bytes in (8, 20)
    )
    assert "The trace, of 8 transfers:" in whole
    assert "The trace, with the last 12 of its 20 transfers:" in cut


def test_a_chart_rounds_its_times_for_people_only(project):
    tasks = [{"name": "a", "cpu": 1.23456789}, {"name": "b", "cpu": 123455.123}]
    project.write(
        "graph.json", json.dumps({"tasks": tasks, "edges": [{"from": "a", "to": "b", "cost": 0}]})
    )
    text, svg, exact = (
        project.weft("map", "graph.json", "--cores", "1", "--format", form).stdout
        for form in ("text", "svg", "json")
    )
    assert "makespan 123456 (optimal); 123456 on one core" in text
    assert text.splitlines()[-1].split()[:2] == ["1.235", "123456"]
    assert "b: 1.235 to 123456<" in svg and "e+" not in svg
    assert json.loads(exact)["tasks"][1]["start"] == 1.23456789

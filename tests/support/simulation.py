"""Networks with known shapes, typed profiles with fixed times, and `weft simulate` on them."""

import json
from subprocess import CompletedProcess
from typing import Any, Protocol

Fields = dict[str, Any]
Time = float | list[list[float]]  # fixed, or a histogram

COSTS = ["quick_call", "hand_off", "copy", "far_hand_off", "far_copy", "switch", "far_switch"]
COSTS += ["thread_switch", "crossing", "wake_up", "start", "thread_start"]

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>

#ifndef ITEMS
#define ITEMS 200
#endif
#ifndef DEPTH
#define DEPTH 1
#endif
#ifndef WIDTH
#define WIDTH 3
#endif

#pragma weft process
static void source(weft_channel *out[], int count) {
  for (long item = 0; item < ITEMS; item++)
    weft_write(out[item % count], &item, sizeof item);
}

#pragma weft process
static void stage(weft_channel *in, weft_channel *out) {
  for (long item; weft_read(in, &item, sizeof item);)
    weft_write(out, &item, sizeof item);
}

#pragma weft process
static void sink(weft_channel *in[], int count, long *sum) {
  for (long item, number = 0; weft_read(in[number % count], &item, sizeof item); number++)
    *sum += item;
}
"""


class Project(Protocol):
    def weft(self, *arguments: object, status: int) -> CompletedProcess[str]: ...


def program(block: str, processes: str = "") -> str:
    return f"""{PRELUDE}{processes}
int main(int argc, char **argv) {{
  long sum = 0;
#pragma weft network
  {{
{block}
  }}
  printf("%ld\\n", sum);
}}
"""


CHAIN = program("""
    weft_channel *link[WIDTH + 1];
    for (int i = 0; i <= WIDTH; i++)
      link[i] = weft_open("link", DEPTH * sizeof(long));
    source(link, 1);
    for (int i = 0; i < WIDTH; i++)
      stage(link[i], link[i + 1]);
    sink(link + WIDTH, 1, &sum);""")

FARM = program("""
    weft_channel *jobs[WIDTH], *results[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      jobs[i] = weft_open("jobs", DEPTH * sizeof(long));
      results[i] = weft_open("results", DEPTH * sizeof(long));
    }
    source(jobs, WIDTH);
    for (int i = 0; i < WIDTH; i++)
      stage(jobs[i], results[i]);
    sink(results, WIDTH, &sum);""")


def typed_profile(times: dict[str, Time], **costs: float) -> str:
    """A sink spends its microseconds after each read, and the others before each write."""

    def steps(name: str, time: Time) -> list[Fields]:
        when = {"from": "read", "to": "read"} if name == "sink" else {"to": "write"}
        timed = {"histogram": time} if isinstance(time, list) else {"microseconds": time}
        return [when | timed, {"microseconds": 0}]

    processes = [{"name": name, "steps": steps(name, time)} for name, time in times.items()]
    networks = [{"name": "weft_main_1", "processes": processes}]
    return json.dumps({"host": dict.fromkeys(COSTS, 0) | costs, "networks": networks})


def defines(macros: dict[str, object]) -> list[str]:
    return [f"-D{name}={value}" for name, value in macros.items()]


def simulate(
    project: Project, *options: object, source: object = "app.c", status: int = 0, **macros: object
) -> Fields:
    """The one network's JSON, with what went to stderr."""
    command = ["simulate", "--format=json", *map(str, options), source, "--", *defines(macros)]
    result = project.weft(*command, status=status)
    answer = json.loads(result.stdout)
    (network,) = answer["networks"]
    assert answer["seconds"] == network["seconds"]
    return network | {"stderr": result.stderr}


def named(items: list[Fields]) -> dict[str, Fields]:
    return {item["name"]: item for item in items}

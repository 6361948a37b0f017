"""`weft map` on bare task graphs."""

import json
import re
from xml.etree import ElementTree

import pytest
from support.sampling import one_in
from support.schedules import brute_force, check_schedule, heft, large_graph, small_graph

DIAMOND = {
    "tasks": [
        {"name": "a", "cpu": 2},
        {"name": "b", "cpu": 25, "gpu": 3},
        {"name": "c", "cpu": 10},
        {"name": "d", "cpu": 2},
    ],
    "edges": [
        {"from": source, "to": target, "cost": 4} for source, target in ("ab", "ac", "bd", "cd")
    ],
}


def schedule(project, graph, *options):
    project.write("graph.json", json.dumps(graph))
    result = project.weft("map", "graph.json", "--format", "json", *options)
    assert not result.stderr
    answer = json.loads(result.stdout)
    check_schedule(graph | {key: answer[key] for key in ("cores", "gpus")}, answer)
    return answer


@pytest.mark.parametrize(
    ("cores", "gpus", "makespan"), [(1, 0, 39), (2, 0, 29), (1, 1, 15), (1024, 1024, 15)]
)
def test_a_worked_example(project, cores, gpus, makespan):
    answer = schedule(project, DIAMOND | {"cores": 7}, f"--cores={cores}", f"--gpus={gpus}")
    assert (answer["version"], answer["makespan"], answer["optimal"]) == (1, makespan, True)
    assert (answer["tasks"][1]["on"] == "gpu0") == (gpus > 0)


def test_tasks_that_share_a_core_take_turns(project):
    tasks = [{"name": str(number), "cpu": 100} for number in range(8)]
    assert schedule(project, {"cores": 2, "tasks": tasks, "edges": []})["makespan"] == 400


@pytest.mark.parametrize("costs", [[], [0], [0, 0, 0], [1e15, 1e-300, 3]])
def test_degenerate_graphs(project, costs):
    tasks = [{"name": str(number), "cpu": cost} for number, cost in enumerate(costs)]
    answer = schedule(project, {"cores": 3, "tasks": tasks, "edges": []}, "--lp", "model.lp")
    assert answer["optimal"] and answer["makespan"] == max(costs, default=0)
    for style in ("text", "svg"):
        assert "nan" not in project.weft("map", "graph.json", "--format", style).stdout


@pytest.mark.parametrize("seed", range(60))
def test_the_schedule_and_the_exported_program_equal_brute_force(project, seed):
    graph = small_graph(seed)
    best = pytest.approx(brute_force(graph), rel=1e-4)
    answer = schedule(project, graph, "--lp", "model.lp")
    assert answer["optimal"] and answer["makespan"] == best
    project.run("glpsol", "--lp", "model.lp", "-o", "solved")
    solved = (project / "solved").read_text()
    assert "INTEGER OPTIMAL" in solved and float(re.search(r"obj = (\S+)", solved)[1]) == best


@pytest.mark.parametrize("part", one_in(4, range(4)))
def test_graphs_with_known_optima(project, root, part):
    path = root.parent / "shared/task-graphs.jsonl"
    if not path.exists():
        pytest.skip("the graphs are not in ../shared")
    for line in path.read_text().splitlines()[part::44]:
        graph = json.loads(line)
        answer = schedule(project, graph)
        assert answer["lower_bound"] <= graph["optimum"] <= answer["makespan"]
        assert answer["makespan"] <= 1.01 * graph["optimum"]


def test_a_large_graph_is_no_worse_than_heft_and_always_the_same(project):
    graph = large_graph(2000, cores=8)
    answer = schedule(project, graph)
    assert answer["makespan"] <= heft(graph)
    assert schedule(project, graph) == answer
    assert "up to 200 tasks" in project.weft("map", "graph.json", "--lp", "x", status=2).stderr


def test_charts_keep_names_as_text(project):
    name = '<é> & "%s"'
    project.write("graph.json", json.dumps(DIAMOND).replace('"b"', json.dumps(name)))
    text = project.weft("map", "graph.json", "--cores", "1", "--gpus", "1", encoding="utf-8").stdout
    assert text.startswith("4 tasks on 1 core and 1 GPU: makespan 15 (optimal); 39 on one core\n")
    assert re.search(rf"(?m)^gpu0 +6 +9  \| {{16}}#{{8}} {{16}}\|  {name}$", text)
    project.weft("map", "graph.json", "--gpus=1", "--format=svg", "-o", "chart.svg")
    titles = [each.text for each in ElementTree.parse(project / "chart.svg").findall(".//{*}title")]
    assert len(titles) == 4 and f"{name}: 6 to 9" in titles


def test_a_graph_as_editors_save_it(project):
    expected = schedule(project, DIAMOND)
    text = json.dumps(DIAMOND | {"version": 1}, indent="\t").replace("25", "2.5e1")
    project.write("graph.json", "\ufeff" + text.replace("\n", "\r\n"))
    assert json.loads(project.weft("map", "graph.json", "--format=json").stdout) == expected


def test_a_misspelt_field_warns(project):
    project.write("graph.json", json.dumps(DIAMOND).replace("gpu", "gup"))
    assert "task 'b': \"gup\" is ignored" in project.weft("map", "graph.json").stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"from": "c", "to": "d"', '"from": "d", "to": "b"', "cycle: '[bd]' -> '[bd]' -> '[bd]'\n"),
        ('"to": "c"', '"to": "a"', "cycle: 'a' -> 'a'\n"),
        ('"to": "c"', '"to": "x"', 'edge 2: there is no task "x"'),
        ("25", "-25", "task 'b': \"cpu\" is negative"),
        ('"cost": 4', '"cost": -1', "edge 'a' -> 'b': \"cost\" is negative"),
        ("25", '"25"', "task 'b': \"cpu\" is not a number"),
        ('"cpu": 25, ', "", "task 'b' needs a \"cpu\" cost"),
        ('"name": "c"', '"name": "a"', "task 'a' is listed twice"),
        ('"name": "c"', '"name": 3', 'task 3 needs a "name"'),
        ('{"tasks"', '{"version": 2, "tasks"', "only version 1"),
        ('{"tasks"', '{"cores": 0, "tasks"', '"cores" must be a whole number'),
        ('"tasks"', '"nodes"', 'a list of "tasks"'),
        ("25", "\n25,", r"^graph\.json:2:4: error: "),
    ],
)
def test_a_bad_graph_gets_an_error_that_names_the_fault(project, old, new, message):
    project.write("graph.json", json.dumps(DIAMOND).replace(old, new))
    result = project.weft("map", "graph.json", "-o", "out", "--lp", "model.lp", status=2)
    assert re.search(message, result.stderr) and set(project.files()) == {"graph.json"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--cores 0", "from 1 to 1024, not '0'"),
        ("--gpus 2x", "from 0 to 1024"),
        ("-o graph.json", "refusing to overwrite"),
        ("--lp ./graph.json", "refusing to overwrite"),
        ("--lp absent/model.lp", "cannot write absent/model.lp: No such file"),
        ("graph.json", "name one task graph"),
    ],
)
def test_misuse(project, options, message):
    project.write("graph.json", json.dumps(DIAMOND))
    assert message in project.weft("map", "graph.json", *options.split(), status=2).stderr

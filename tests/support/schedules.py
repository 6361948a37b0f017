"""An oracle for `weft map`, which shares no code with it."""

import itertools
import math
import random
from typing import Any

Record = dict[str, Any]
Placed = dict[str, tuple[str, float]]  # each task's processor, and when it ends


def cost(task: Record, on: str) -> float:
    return task["cpu"] if on.startswith("cpu") else task.get("gpu", math.inf)


def delay(edge: Record, source: str, target: str) -> float:
    if source == target:
        return 0
    return edge.get("copy", edge["cost"]) if "gpu" in source + target else edge["cost"]


def processors(graph: Record) -> list[str]:
    return [
        f"{kind}{number}"
        for kind, key in (("cpu", "cores"), ("gpu", "gpus"))
        for number in range(graph.get(key, 0))
    ]


def check_schedule(graph: Record, answer: Record) -> None:
    placed = {task["name"]: task for task in answer["tasks"]}
    assert list(placed) == [task["name"] for task in graph["tasks"]]
    lanes = {name: [] for name in processors(graph)}
    for task in graph["tasks"]:
        own = placed[task["name"]]
        assert own["start"] >= 0 and own["finish"] == own["start"] + cost(task, own["on"])
        lanes[own["on"]].append((own["start"], own["finish"]))
    for lane in lanes.values():
        assert all(first[1] <= second[0] for first, second in itertools.pairwise(sorted(lane)))
    for edge in graph["edges"]:
        source, target = placed[edge["from"]], placed[edge["to"]]
        assert target["start"] >= source["finish"] + delay(edge, source["on"], target["on"])
    assert answer["makespan"] == max((task["finish"] for task in placed.values()), default=0)
    assert answer["lower_bound"] <= answer["makespan"]
    assert answer["optimal"] == (answer["lower_bound"] == answer["makespan"])


def edges_by(graph: Record, end: str) -> dict[str, list[Record]]:
    edges = {task["name"]: [] for task in graph["tasks"]}
    for edge in graph["edges"]:
        edges[edge[end]].append(edge)
    return edges


def arrival(inputs: list[Record], placed: Placed, on: str) -> float:
    ends = ((edge, *placed[edge["from"]]) for edge in inputs)
    return max((finish + delay(edge, source, on) for edge, source, finish in ends), default=0)


def brute_force(graph: Record) -> float:
    """The least makespan over every order and every choice of processors."""
    inputs, best = edges_by(graph, "to"), math.inf

    def extend(placed: Placed, free: dict[str, float]) -> None:
        nonlocal best
        if max(free.values()) >= best:
            return
        if len(placed) == len(inputs):
            best = max(free.values())
        for task in graph["tasks"]:
            name = task["name"]
            if name not in placed and all(edge["from"] in placed for edge in inputs[name]):
                for on in free:
                    finish = max(free[on], arrival(inputs[name], placed, on)) + cost(task, on)
                    extend(placed | {name: (on, finish)}, free | {on: finish})

    extend({}, dict.fromkeys(processors(graph), 0))
    return best


def heft(graph: Record) -> float:
    """For cores alone, with the tasks listed after those that they need."""
    inputs, outputs, rank = edges_by(graph, "to"), edges_by(graph, "from"), {}
    for task in reversed(graph["tasks"]):
        after = (edge["cost"] + rank[edge["to"]] for edge in outputs[task["name"]])
        rank[task["name"]] = task["cpu"] + max(after, default=0)
    placed, lanes = {}, {name: [] for name in processors(graph)}

    def earliest(task: Record, on: str) -> float:
        start = arrival(inputs[task["name"]], placed, on)
        for begin, end in lanes[on]:
            if start + task["cpu"] <= begin:
                break
            start = max(start, end)
        return start

    for task in sorted(graph["tasks"], key=lambda task: -rank[task["name"]]):
        start, on = min((earliest(task, on), on) for on in lanes)
        placed[task["name"]] = on, start + task["cpu"]
        lanes[on] = sorted([*lanes[on], (start, start + task["cpu"])])
    return max(finish for _, finish in placed.values())


def small_graph(seed: int) -> Record:
    """With GPUs, free tasks and copies cheaper than hand-offs; every third has fractions."""
    chance = random.Random(seed)

    def amount(most: int) -> float:
        return chance.uniform(0, most) if seed % 3 == 0 else chance.randint(0, most)

    names = [f"t{number}" for number in range(chance.randint(3, 6))]
    tasks = [
        {"name": name, "cpu": amount(20)} | ({"gpu": amount(8)} if chance.random() < 0.6 else {})
        for name in names
    ]
    edges = [
        {"from": source, "to": target, "cost": amount(10)}
        | ({"copy": amount(12)} if chance.random() < 0.5 else {})
        for source, target in itertools.combinations(names, 2)
        if chance.random() < 0.35
    ]
    chance.shuffle(tasks)
    return {
        "cores": chance.randint(1, 3),
        "gpus": chance.randint(0, 2),
        "tasks": tasks,
        "edges": edges,
    }


def large_graph(count: int, cores: int) -> Record:
    chance = random.Random(0)
    tasks = [{"name": str(number), "cpu": chance.randint(5, 100)} for number in range(count)]
    edges = [
        {"from": str(source), "to": str(target), "cost": chance.randint(1, 150)}
        for target in range(1, count)
        for source in {chance.randrange(max(0, target - 60), target) for _ in range(3)}
    ]
    return {"cores": cores, "tasks": tasks, "edges": edges}

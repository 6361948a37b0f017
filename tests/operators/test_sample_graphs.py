"""`weft graph` on the samples: how many operations are left, and that its forms agree."""

import json
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

# What the published FREIA compiler leaves after its optimisations, convergence loops rolled.
PUBLISHED_COUNTS = {
    "anr999": 23,
    "antibio": 46,
    "burner": 421,
    "deblocking": 32,
    "license_plate": 69,
    "oop": 17,
    "retina": 42,
    "toggle": 15,
}
MOMENTS = ["before", "after"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(params=PUBLISHED_COUNTS)
def sample(request):
    return request.param


@pytest.fixture
def graph(root, build, sample):
    """The sample's graphs in one form. The regions of the helpers in common/ are among them."""
    source = root / "samples" / sample / f"{sample}.c"
    helpers = sorted(root.glob("samples/common/*.c")) if "../common/" in source.read_text() else []

    def show(form, passes="both"):
        command = [build / "bin/weft", "graph", "--format", form, "--passes", passes]
        result = subprocess.run([*command, source, *helpers], capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return show


def sketches(graph, moments):
    regions = json.loads(graph("json"))["regions"]
    return [(region, moment, region[moment]) for region in regions for moment in moments]


def shape_of(graph):
    """After the passes: how many nodes have each operator, and edges each pair of operators."""
    nodes, edges = Counter(), Counter()
    for _, _, sketch in sketches(graph, ["after"]):
        operators = [node["operator"] for node in sketch["nodes"]]
        nodes.update(operators)
        for node in sketch["nodes"]:
            edges.update(
                (operators[i], node["operator"]) for i in node["inputs"] + node["measures"]
            )
    return nodes, edges


def drawn_shape(labels, edges):
    operators = {name: label.split()[0] for name, label in labels.items()}
    return Counter(operators.values()), Counter((operators[a], operators[b]) for a, b in edges)


def test_operation_count(graph, sample):
    own = [
        each for region, _, each in sketches(graph, ["after"]) if "/common/" not in region["file"]
    ]
    count = sum(sketch["operations"] for sketch in own)
    assert count == pytest.approx(PUBLISHED_COUNTS[sample], rel=0.1)


def test_json_is_consistent(graph):
    assert json.loads(graph("json"))["version"] == 1
    for _, _, sketch in sketches(graph, MOMENTS):
        nodes = sketch["nodes"]
        assert [node["id"] for node in nodes] == list(range(len(nodes)))
        work = [n for n in nodes if n["operator"] not in ("load", "store", "loop", "branch")]
        assert len(work) == sketch["operations"]
        for node in nodes:
            limit = len(nodes) if node["operator"] == "loop" else node["id"]
            assert all(0 <= source < limit for source in node["inputs"] + node["measures"])
            assert 0 <= node["stage"] <= sketch["stages"]


def test_text_agrees_with_json(graph):
    lines = iter(graph("text").splitlines())
    for region, moment, sketch in sketches(graph, MOMENTS):
        heading = f"{region['file']}:{region['line']}: {region['name']}, {moment} the passes: "
        assert next(lines).startswith(f"{heading}{sketch['operations']} operation")
        for node in sketch["nodes"]:
            number, operator, arguments = re.match(
                r"  %(\d+) = (\w+)\((.*?)\)", next(lines)
            ).groups()
            inputs = [int(source) for source in re.findall(r"%(\d+)", arguments)]
            assert (int(number), operator, inputs) == (node["id"], node["operator"], node["inputs"])
    assert list(lines) == []


def test_dot_agrees_with_json(graph):
    command, text = ["dot", "-Tdot_json"], graph("dot", "after")
    parsed = json.loads(subprocess.check_output(command, input=text, text=True))
    labels = {each["_gvid"]: each["label"] for each in parsed["objects"] if "shape" in each}
    edges = [(edge["tail"], edge["head"]) for edge in parsed["edges"]]
    assert drawn_shape(labels, edges) == shape_of(graph)


def test_svg_agrees_with_json(graph):
    picture = ElementTree.fromstring(graph("svg", "after"))
    nodes, edges = (picture.findall(f".//{SVG}g[@class='{kind}']") for kind in ("node", "edge"))
    labels = {node.findtext(f"{SVG}title"): node.findtext(f"{SVG}text") for node in nodes}
    ends = [edge.findtext(f"{SVG}title").split("->") for edge in edges]
    assert drawn_shape(labels, ends) == shape_of(graph)

"""The eight applications as agents, on libweft's channels and over MCAPI."""

import hashlib
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.sampling import by_turns, one_in
from support.targets import BEST_VARIANTS

sys.path.append(str(Path(__file__).parents[1] / "samples"))

from test_samples import (  # noqa: E402
    ANSWERS,
    generated_picture,
    plain_compile,
    run,
    run_both_ways,
    sources,
    write_video,
)

APPLICATIONS = [
    "anr999",
    "antibio",
    "burner",
    "deblocking",
    "license_plate",
    "oop",
    "retina",
    "toggle",
]
PLANS = list(itertools.product(["agents", "mcapi"], [16, 1, 2, 256]))
every_application = pytest.mark.parametrize("name", APPLICATIONS)


@pytest.fixture
def weft(root, build):
    def call(command, name, *options):
        words = [build / "bin/weft", command, *map(str, options), *sources(root, name)]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout

    return call


def compile_agents(weft, name, folder, *options):
    weft("cc", name, *options, "-O1", BEST_VARIANTS, "-o", folder / name)
    return folder / name


def own_networks(weft, name, *options):
    networks = json.loads(weft("graph", name, "--format", "json", *options))["networks"]
    return [each for each in networks if "directional" not in each["name"]]


@pytest.mark.parametrize(("name", "plan"), one_in(3, by_turns(APPLICATIONS, PLANS)), ids=str)
def test_known_answers(name, plan, weft, photographs, tmp_path):
    target, cores = plan
    program = compile_agents(weft, name, tmp_path, "--to", target, "--cores", cores)
    for photograph in ("camera", "coins"):
        picture = np.asarray(Image.open(photographs / f"{photograph}.pgm"))
        outcome = run(program, write_video(tmp_path, name, picture))
        known = ANSWERS[name][photograph]
        assert hashlib.sha256(outcome.frames).hexdigest()[:16] == known["sha256"], photograph
        assert outcome.printed == known.get("prints", ""), photograph
        assert re.search(r"_agents_\d+: ran [1-9]", outcome.statistics)
        assert "weft: library: 0 operations" in outcome.statistics


@pytest.mark.parametrize(
    ("name", "target"), by_turns(one_in(4, APPLICATIONS, first=3), ["agents", "mcapi"])
)
def test_an_odd_size_equals_the_library(name, target, weft, tmp_path):
    program = compile_agents(weft, name, tmp_path, "--to", target, "--cores", 5, "--unroll", 3)
    run_both_ways(program, write_video(tmp_path, name, generated_picture()))


@pytest.mark.parametrize(("name", "cores"), by_turns(APPLICATIONS, [256, 16, 2, 1]))
def test_each_subgraph_is_proved_and_keeps_to_its_cores(name, cores, weft):
    options = ["--to", "agents", "--cores", cores]
    assert json.loads(weft("check", name, "--format", "json", *options))["verdict"] == "proved"
    counts = [len(each["processes"]) for each in own_networks(weft, name, *options)]
    assert min(cores, 2) <= max(counts) <= cores


def test_license_plate_streams_through_eight_agents_or_more(weft):
    [network] = own_networks(weft, "license_plate", "--to", "agents", "--cores", 16)
    assert len({each["kind"] for each in network["processes"]}) >= 8
    assert len(network["channels"]) >= 7


@every_application
def test_each_fits_the_mppa(name, weft):
    regions = json.loads(weft("map", name, "--platform", "mppa256", "--format", "json"))["agents"]
    for region in regions:
        seats = [[(p["domain"], p["core"]) for p in s["processes"]] for s in region["subgraphs"]]
        assert all(len(set(each)) == len(each) for each in seats), "a core is shared"
        assert region["agents"] == sum(map(len, seats))
        assert region["clusters"] == max(len({domain for domain, _ in each}) for each in seats)
        assert all(domain.startswith("cluster") for each in seats for domain, _ in each)
        assert all(each["fits"] for each in region["subgraphs"])


def test_the_table_counts_the_operators_of_the_source(weft, build, root, tmp_path):
    table = weft("map", "anr999", "--platform", "mppa256", "--width", 224)
    arithmetic, morphological, reducing, total, subgraphs, _, _, clusters = map(
        int, re.search(r"^weft_main_1 +([\d ]+)$", table, re.M)[1].split()
    )
    plain = plain_compile("cc", build, tmp_path / "plain", *sources(root, "anr999"))
    statistics = run(plain, write_video(tmp_path, "anr999", generated_picture())).statistics
    assert f"library: {total} operations" in statistics
    assert (morphological, reducing, subgraphs, clusters) == (30, 2, 1, 1)
    assert arithmetic + morphological + reducing == total


def test_a_folder_for_mcapi_builds_with_its_makefile(weft, tmp_path):
    weft("rewrite", "oop", "--to", "mcapi", "--cores", 16, "-o", tmp_path / "out")
    flags = f"CFLAGS=-O1 -Wall -Wextra -Werror {BEST_VARIANTS}"
    subprocess.run(["make", "-s", "-C", tmp_path / "out", flags], check=True)
    run_both_ways(tmp_path / "out/oop", write_video(tmp_path, "oop", generated_picture()))

"""A quick campaign of random task programs, always the same; `make fuzz` runs a long one."""

import pytest
from random_tasks import file_source, random_tasks
from support.sampling import either
from support.targets import TARGETS
from task_campaign import DRIVER, FLAGS, LAYOUTS, LEAST_SHARE, TaskCampaign, call

FAULTY_WEFT = """#!/bin/sh
"{weft}" "$@" && sed -i 's/\\^/|/g' "$3"/*.c
"""


def test_random_tasks_equal_the_plain_build(build, runtime_tree, tmp_path):
    trees = {"native": build, "tsan": runtime_tree("tsan")}
    summary = TaskCampaign(build / "bin/weft", trees, tmp_path).run(range(either(10, 40)))
    assert summary.failures == []
    assert summary.split_share >= LEAST_SHARE, "\n".join(filter(None, summary.loops))
    assert summary.run_share("apart") >= either(0.8, LEAST_SHARE)  # that of a few programs varies


def test_random_tasks_have_no_undefined_behaviour(tmp_path):
    programs = {f"program_{seed}": random_tasks(seed) for seed in range(either(10, 40))}
    source, program, target = tmp_path / "batch.c", tmp_path / "batch", TARGETS["asan"]
    source.write_text(file_source(programs))
    flags = [*FLAGS, "-O0", "-fsanitize=float-cast-overflow"]
    call(*target.compiler, *flags, source, DRIVER, "-lm", "-o", program)
    results = [target.run(program, name, layout) for name in programs for layout in LAYOUTS]
    assert [each.stderr for each in results if each.returncode or not each.stdout] == []


@pytest.mark.thorough
def test_a_wrong_task_is_found_shrunk_and_saved(build, tmp_path):
    weft = tmp_path / "weft"
    weft.write_text(FAULTY_WEFT.format(weft=build / "bin/weft"))
    weft.chmod(0o755)
    campaign = TaskCampaign(weft, {"native": build}, tmp_path)
    seed = next(seed for seed in range(100) if len(random_tasks(seed).statements) == 2)
    (report,) = campaign.run([seed]).failures
    assert report.startswith(f"seed {seed}: the results differ")
    whole = file_source({"program": random_tasks(seed)})
    assert 0 < len((tmp_path / f"seed_{seed}.c").read_text()) < len(whole)

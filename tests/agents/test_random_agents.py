"""A quick campaign, always the same; `make fuzz-agents` runs a long one."""

import pytest
from agent_campaign import BATCH_SIZE, AgentCampaign


def assert_passes(campaign, batch):
    summary = campaign.run(range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE))
    assert summary.failures == []
    assert sum(map(bool, campaign.subgraph_runs)) >= BATCH_SIZE - 2


@pytest.mark.parametrize("batch", range(8))  # each number of cores, on both targets
def test_random_programs_equal_the_library(batch, build, tmp_path):
    assert_passes(AgentCampaign(build, tmp_path), batch)


@pytest.mark.parametrize("batch", [8, 13], ids=["agents", "mcapi"])
@pytest.mark.parametrize("sanitizer", ["asan", "tsan"])
def test_they_are_clean(batch, sanitizer, build, runtime_tree, tmp_path):
    weft = build / "bin/weft"
    assert_passes(AgentCampaign(runtime_tree(sanitizer), tmp_path, sanitizer, weft=weft), batch)

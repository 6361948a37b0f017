"""A quick campaign, always the same; `make fuzz-agents` runs a long one."""

import pytest
from agent_campaign import BATCH_SIZE, AgentCampaign
from support.sampling import by_turns, either


def assert_passes(campaign, batch, count):
    summary = campaign.run(range(batch * BATCH_SIZE, batch * BATCH_SIZE + count))
    assert summary.failures == []
    assert sum(map(bool, campaign.subgraph_runs)) >= 0.8 * count


@pytest.mark.parametrize("batch", either([0, 5], range(8)))
def test_random_programs_equal_the_library(batch, build, tmp_path):
    """The batches take turns at the cores and the target."""
    assert_passes(AgentCampaign(build, tmp_path), batch, either(5, BATCH_SIZE))


@pytest.mark.parametrize(("batch", "sanitizer"), by_turns([8, 13], ["tsan", "asan"]))
def test_they_are_clean(batch, sanitizer, build, runtime_tree, tmp_path):
    """The first batch is on libweft's channels, and the second on MCAPI."""
    campaign = AgentCampaign(runtime_tree(sanitizer), tmp_path, sanitizer, weft=build / "bin/weft")
    assert_passes(campaign, batch, either(1, BATCH_SIZE))

"""A quick campaign of random pipelines, always the same; `make fuzz-pipelines` runs a long one."""

from pipeline_campaign import PipelineCampaign
from support.sampling import either


def test_random_pipelines_equal_the_plain_build(build, tmp_path):
    seeds = range(either(16, 50))
    campaign = PipelineCampaign(build, tmp_path).run(seeds)
    assert campaign.failures == []
    assert campaign.tally["ran"] >= len(seeds) / 2
    assert campaign.tally["refused"] > 0

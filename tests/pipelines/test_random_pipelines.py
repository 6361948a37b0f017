"""A quick campaign of random pipelines, always the same; `make fuzz-pipelines` runs a long one."""

from pipeline_campaign import PipelineCampaign


def test_random_pipelines_equal_the_plain_build(build, tmp_path):
    campaign = PipelineCampaign(build, tmp_path).run(range(50))
    assert campaign.failures == []
    assert campaign.tally["ran"] >= 25
    assert campaign.tally["refused"] > 0

"""A quick campaign of random networks, always the same; `make fuzz-networks` runs a long one."""

import pytest
from network_campaign import DisagreementError, NetworkCampaign, Outcome
from network_interpreter import interpret
from random_networks import Network, Process, Rates
from support.sampling import either


def crossed(capacity):
    """The join first wants what the split writes second."""
    calls = [
        Process("source", [], [0], Rates(1, rounds=3)),
        Process("split", [0], [1, 2], Rates(1, (4, 2))),
        Process("join", [2, 1], [3], Rates(1, (2, 4))),
        Process("sink", [3], [], Rates(1)),
    ]
    return Network(0, [1, capacity, 1, 1], calls=calls)


def test_random_networks_agree_with_the_interpreter(build, runtime_tree, tmp_path):
    summary = NetworkCampaign(build, tmp_path, runtime_tree("tsan"), spin_period=3).run(
        range(either(20, 40))
    )
    assert summary.failures == []
    compared = {"proved", "deadlock", "a byte less", "Spin's proved", "Spin's deadlock"}
    compared |= {"simulated", "simulated deadlock"}
    assert set(summary.tally) >= compared | {"cpu runs", "mcapi runs", "plain runs", "tsan runs"}


def test_the_interpreter_counts_every_byte():
    assert interpret(crossed(4)).startswith("3 ")
    assert interpret(crossed(3)) is None


@pytest.mark.parametrize(("capacity", "word"), [(3, "proved"), (4, "deadlock"), (4, "unknown")])
def test_a_wrong_verdict_is_noticed(capacity, word):
    with pytest.raises(DisagreementError, match=word):
        Outcome(crossed(capacity)).judge({"verdict": word})

import itertools

import pytest
import torch
from pegenv_agents.policies.lanes import LANES
from pegenv_agents.training.choices import BinnedChoice, MixtureChoice
from torch import distributions


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_binned_actions_are_drawn_as_often_as_their_probabilities_say():
    choice = BinnedChoice(2 * torch.randn(2, LANES), 3 * torch.randn(2, LANES, 4), torch.nn.Linear(4, 6), 2)
    everything = torch.tensor(list(itertools.product(range(LANES), range(3), range(2))))
    chances = choice.log_prob(everything.expand(2, -1, -1)).exp().detach()
    drawn = choice.sample(50_000)
    for board in range(2):
        counts = torch.bincount(drawn[board] @ torch.tensor([6, 2, 1]), minlength=len(everything))
        assert (counts / 50_000 - chances[board]).abs().max() < 0.006
    assert torch.allclose(chances.sum(1), torch.ones(2))
    assert torch.allclose(choice.entropy(drawn), -(chances * chances.log()).sum(1), atol=0.02)


def test_the_mixture_has_the_density_of_torchs_own():
    choice = MixtureChoice(torch.randn(3, LANES), torch.randn(3, LANES, MixtureChoice.OUTPUTS))
    gaussians = distributions.Independent(distributions.Normal(choice.mean, choice.log_std.exp()), 1)
    mixture = distributions.MixtureSameFamily(distributions.Categorical(logits=choice.lanes), gaussians)
    drawn = choice.sample(4000)
    assert torch.allclose(choice.log_prob(drawn), mixture.log_prob(drawn.transpose(0, 1)).T, atol=1e-3)
    assert torch.allclose(drawn.mean(1), mixture.mean, atol=0.08)

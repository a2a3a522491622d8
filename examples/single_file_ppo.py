"""PPO in one file, on the native vector environment.

python examples/single_file_ppo.py 500000
"""

import sys
from collections.abc import Iterator

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

HORIZON, EPOCHS, MINIBATCH = 32, 3, 1024
GAMMA, LAMBDA, CLIP, LEARNING_RATE = 0.9, 0.7, 0.2, 1e-3


class Policy(nn.Module):
    """A choice of bin for each of the three knobs, and the value of the state."""

    def __init__(self, features: int, bins: list[int]) -> None:
        super().__init__()
        self.bins = bins
        self.actor, self.critic = (
            nn.Sequential(
                nn.Linear(features, 128), nn.Tanh(), nn.Linear(128, 128), nn.Tanh(), nn.Linear(128, size)
            )
            for size in (sum(bins), 1)
        )

    def forward(self, obs: torch.Tensor, action: torch.Tensor | None = None) -> tuple[torch.Tensor, ...]:
        knobs = [Categorical(logits=logits) for logits in self.actor(obs).split(self.bins, dim=-1)]
        if action is None:
            action = torch.stack([knob.sample() for knob in knobs], dim=-1)
        log_prob = sum(knob.log_prob(action[:, index]) for index, knob in enumerate(knobs))
        return action, log_prob, self.critic(obs).squeeze(-1)


@torch.no_grad()
def collect(envs: gym.vector.VectorEnv, policy: Policy, obs: torch.Tensor, scores: list[int]):
    """Play HORIZON shots on every board. Returns the flat batch and the next observation."""
    steps = []
    for _ in range(HORIZON):
        action, log_prob, value = policy(obs)
        next_obs, reward, ended, _, info = envs.step(action.numpy())
        steps.append((obs, action, log_prob, value, torch.tensor(reward).float(), torch.tensor(ended)))
        if ended.any():
            scores.extend(info["final_info"]["score"][ended])
        obs = torch.from_numpy(next_obs)

    rows, advantage, next_value = [], 0.0, policy(obs)[2]
    for seen, action, log_prob, value, reward, ended in reversed(steps):
        advantage = reward - value + GAMMA * ~ended * (next_value + LAMBDA * advantage)
        rows.append((seen, action, log_prob, advantage, advantage + value))
        next_value = value
    return [torch.cat(column) for column in zip(*rows, strict=True)], obs


def improve(policy: Policy, optimizer: torch.optim.Optimizer, batch: list[torch.Tensor]) -> None:
    for _ in range(EPOCHS):
        for indices in torch.randperm(len(batch[0])).split(MINIBATCH):
            obs, action, old_log_prob, advantage, target = (column[indices] for column in batch)
            _, log_prob, value = policy(obs, action)
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            ratio = (log_prob - old_log_prob).exp()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            optimizer.zero_grad()
            (0.5 * (value - target).square() - gain).mean().backward()
            optimizer.step()


def train(steps: int, boards: int = 256) -> Iterator[float]:
    """Yield the mean score of the games that ended in each round of play."""
    torch.manual_seed(0)
    # With same-step resets every step is a real shot, so no transition needs masking out.
    envs = gym.make_vec(
        "pegenv:pegenv/Classic-v0",
        num_envs=boards,
        action_mode="bins",
        reward_scale=1 / 2000,
        autoreset_mode=gym.vector.AutoresetMode.SAME_STEP,
    )
    policy = Policy(envs.single_observation_space.shape[0], envs.single_action_space.nvec.tolist())
    optimizer = torch.optim.Adam(policy.parameters(), LEARNING_RATE)
    obs = torch.from_numpy(envs.reset(seed=0)[0])
    for _ in range(steps // (boards * HORIZON)):
        scores: list[int] = []
        batch, obs = collect(envs, policy, obs, scores)
        improve(policy, optimizer, batch)
        yield float(np.mean(scores))
    envs.close()


if __name__ == "__main__":
    for score in train(int(sys.argv[1])):
        print(f"mean score: {score:,.0f}")

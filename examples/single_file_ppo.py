"""PPO in one file, on the native vector environment, with pegenv's network as a plain torch module.

python examples/single_file_ppo.py 600000
"""

import sys

import gymnasium as gym
import numpy as np
import torch
from pegenv_agents import LaneActorCritic

import pegenv

BOARDS, HORIZON, EPOCHS, MINIBATCH = 256, 16, 2, 256
GAMMA, LAMBDA, CLIP, ENTROPY, LEARNING_RATE = 0.7, 0.5, 0.2, 0.005, 0.005
MODES = {"action_mode": "bins"}


@torch.no_grad()
def collect(envs: gym.vector.VectorEnv, network: LaneActorCritic, obs: torch.Tensor, scores: list[int]):
    """Play HORIZON shots on every board. Returns the flat batch and the next observation."""
    steps = []
    for _ in range(HORIZON):
        action, value, log_prob = network(obs)
        next_obs, reward, ended, _, info = envs.step(action.numpy())
        steps.append((obs, action, log_prob, value[:, 0], torch.tensor(reward).float(), torch.tensor(ended)))
        if ended.any():
            scores.extend(info["final_info"]["score"][ended])
        obs = torch.from_numpy(next_obs)

    rows, advantage, next_value = [], 0.0, network.predict_values(obs)[:, 0]
    for seen, action, log_prob, value, reward, ended in reversed(steps):
        advantage = reward - value + GAMMA * ~ended * (next_value + LAMBDA * advantage)
        rows.append((seen, action, log_prob, advantage, advantage + value))
        next_value = value
    return [torch.cat(column) for column in zip(*rows, strict=True)], obs


def improve(network: LaneActorCritic, optimizer: torch.optim.Optimizer, batch: list[torch.Tensor]) -> None:
    for _ in range(EPOCHS):
        for indices in torch.randperm(len(batch[0])).split(MINIBATCH):
            obs, action, old_log_prob, advantage, target = (column[indices] for column in batch)
            value, log_prob, entropy = network.evaluate_actions(obs, action)
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            ratio = (log_prob - old_log_prob).exp()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            optimizer.zero_grad()
            (0.5 * (value[:, 0] - target).square() - gain - ENTROPY * entropy).mean().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()


def train(steps: int) -> LaneActorCritic:
    torch.manual_seed(0)
    # With same-step resets every step is a real shot, so no transition needs masking out.
    envs = gym.make_vec(
        "pegenv/Classic-v0", num_envs=BOARDS, reward_scale=1 / 2000, autoreset_mode="same_step", **MODES
    )
    network = LaneActorCritic(envs.single_observation_space, envs.single_action_space)
    optimizer = torch.optim.Adam(network.parameters())
    obs, rounds = torch.from_numpy(envs.reset(seed=0)[0]), steps // (BOARDS * HORIZON)
    for done in range(rounds):
        scores: list[int] = []
        batch, obs = collect(envs, network, obs, scores)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((done + 1) / 4, 1 - done / rounds)
        improve(network, optimizer, batch)
        print(f"mean score: {np.mean(scores):,.0f}")
    envs.close()
    return network


class Agent:
    """The network's likeliest actions, as `pegenv.evaluate` and `pegenv.rate` take them."""

    env_kwargs = MODES

    def __init__(self, network: LaneActorCritic) -> None:
        self.network = network

    @torch.no_grad()
    def act(self, obs: np.ndarray, envs: gym.vector.VectorEnv) -> np.ndarray:
        return self.network(torch.from_numpy(obs), deterministic=True)[0].numpy()


if __name__ == "__main__":
    print(f"wins on test levels: {pegenv.evaluate(Agent(train(int(sys.argv[1])))).win_rate.value:.1%}")

"""Gymnasium's own vector wrappers around the native vector environment."""

import gymnasium as gym
import numpy as np
from gymnasium.wrappers.vector import (
    ClipAction,
    DictInfoToList,
    NormalizeObservation,
    NormalizeReward,
    RecordEpisodeStatistics,
)

envs = gym.make_vec("pegenv:pegenv/Classic-v0", num_envs=64)
envs = RecordEpisodeStatistics(envs)  # Innermost, so that it adds up the real rewards.
envs = DictInfoToList(NormalizeReward(NormalizeObservation(ClipAction(envs))))

envs.reset(seed=0)
envs.action_space.seed(0)
games = []
while len(games) < 200:
    obs, rewards, terminated, truncated, infos = envs.step(envs.action_space.sample())
    games += [info for info in infos if "episode" in info]
envs.close()

print(f"{len(games)} games, mean score {np.mean([game['episode']['r'] for game in games]):,.0f}")

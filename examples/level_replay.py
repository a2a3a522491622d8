"""Prioritised level replay: boards return to the levels on which the agent has most to learn.

A level's priority here is how far its last score lay from what was expected of it. With a learner, use the
error of its value function.
"""

from collections.abc import Iterator

import gymnasium as gym
import numpy as np

import pegenv


class LevelSampler:
    def __init__(self, levels: int, temperature: float = 0.5, staleness: float = 0.1) -> None:
        self.priority, self.last_played = np.full(levels, np.inf), np.zeros(levels)  # New levels come first.
        self.temperature, self.staleness, self.time = temperature, staleness, 0
        self.rng = np.random.default_rng(0)

    def update(self, levels: np.ndarray, errors: np.ndarray) -> None:
        self.time += 1
        self.priority[levels], self.last_played[levels] = errors, self.time

    def sample(self, count: int) -> np.ndarray:
        by_rank = (1.0 + np.argsort(np.argsort(-self.priority))) ** (-1 / self.temperature)
        by_age = 1.0 + self.time - self.last_played
        chances = (1 - self.staleness) * by_rank / by_rank.sum() + self.staleness * by_age / by_age.sum()
        return self.rng.choice(len(chances), count, p=chances)


def play(steps: int, levels: int = 50, num_envs: int = 64) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yields the levels that were queued, and those that then started, step by step."""
    agent, sampler, expected = pegenv.load_agent("aimer:shots=8"), LevelSampler(levels), np.zeros(levels)
    envs = gym.make_vec("pegenv/Classic-v0", num_envs, num_levels=levels, **agent.env_kwargs)
    obs, info = envs.reset(seed=0)
    ended, queued = np.zeros(num_envs, bool), np.zeros(0, int)
    for _ in range(steps):
        obs, _, terminated, truncated, info = envs.step(agent.act(obs, envs.unwrapped))
        yield queued, info["level"][ended]
        ended = terminated | truncated
        finished = info["level"][ended]
        errors = info["score"][ended] - expected[finished]
        expected[finished] += errors / 2
        sampler.update(finished, abs(errors))
        # These boards start again in the next step, on what is queued for them now.
        envs.unwrapped.queue_levels(queued := sampler.sample(ended.sum()), ended)
    envs.close()


if __name__ == "__main__":
    replays = np.bincount(np.concatenate([started for _, started in play(1000)]))
    for level in np.argsort(-replays)[:5]:
        print(f"level {level} was replayed {replays[level]} times")

"""A value function over afterstates: try some shots, and play the one that leaves the best board.

The value is a table of the chance to win, by orange pegs and balls left, learned from played games.
"""

from typing import Any

import gymnasium as gym
import numpy as np

import pegenv


class Counts:
    """The observation: orange pegs left, and balls left."""

    space = gym.spaces.MultiDiscrete([13, 11])

    def __call__(self, envs: Any) -> np.ndarray:
        status = envs.status()
        return np.stack([status.orange_left, status.balls_left], axis=1)


class AfterstateAgent:
    def __init__(self, shots: int = 8) -> None:
        self.env_kwargs = {"obs_mode": Counts(), "reward_mode": "win"}
        self.shots, self.values = shots, np.zeros(Counts.space.nvec)

    def weigh(self, envs: Any) -> tuple[np.ndarray, np.ndarray]:
        """Some shots for each board, and what each is worth."""
        shots = envs.random_shots(self.shots)
        after = envs.simulate(shots, observe=True)
        later = self.values[after.observation[..., 0], after.observation[..., 1]]
        return shots, after.env_reward + later * ~after.terminated

    def act(self, obs: np.ndarray, envs: Any) -> np.ndarray:
        shots, worth = self.weigh(envs)
        return envs.encode(shots[np.arange(envs.num_envs), worth.argmax(axis=1)])

    def learn(self, steps: int, num_envs: int = 128) -> "AfterstateAgent":
        """Moves each board's value toward that of its best shot."""
        envs = gym.make_vec("pegenv/Classic-v0", num_envs, autoreset_mode="same_step", **self.env_kwargs)
        obs, _ = envs.reset(seed=0)
        for _ in range(steps):
            shots, worth = self.weigh(envs.unwrapped)
            cells, errors, visits = tuple(obs.T), np.zeros_like(self.values), np.zeros_like(self.values)
            np.add.at(errors, cells, worth.max(axis=1) - self.values[cells])
            np.add.at(visits, cells, 1)
            self.values += errors / (visits + 4)
            obs = envs.step(envs.unwrapped.encode(shots[np.arange(num_envs), worth.argmax(axis=1)]))[0]
        envs.close()
        return self


if __name__ == "__main__":
    for steps in (0, 300):
        win_rate = pegenv.evaluate(AfterstateAgent().learn(steps)).win_rate
        print(f"after {steps} steps it wins {win_rate.value:.0%}")

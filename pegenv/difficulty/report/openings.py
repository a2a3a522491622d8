"""The best opening shots that a player can repeat, and whether one of them decides the game."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.sampling import Sampling
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.agent import Agent, env_kwargs_of, load_agent
from pegenv.evaluation.games import game_seeds, make_envs, quota_met, shot_noise_of

COPIES = 16  # of the board, each with its own deal of orange pegs and its own noise
SHOTS_A_COPY = 128
ROUNDS = ((96, 1), (16, 8))  # the shots kept, and how often each is then played on each copy
OPENINGS = 3
STREAM = 100  # of seeds that no rated game has


class Opening(NamedTuple):
    """A first shot, fired at once, and what it does on average from an unsteady hand."""

    shot: tuple[int, int, int]
    progress: float
    """The share of the orange pegs that it clears, or of the quota that it earns."""
    wins: float
    """How often it wins the game by itself."""


def best_openings(board: Board, player: Agent, sampling: Sampling) -> list[Opening]:
    """Up to three, best first, each of which first touches something else."""
    noise = shot_noise_of(player, sampling.noise_for(player))
    envs = make_envs(load_agent("random"), COPIES, board=board, noise=noise, num_threads=sampling.num_threads)
    with closing(envs):
        envs.reset(seed=game_seeds(sampling.seed, COPIES, stream=STREAM).tolist())
        tried = envs.random_shots(SHOTS_A_COPY)
        shots, worth = tried.reshape(-1, 3), np.add(*_outcomes(envs, tried, 0)).ravel()
        for stream, (kept, repeats) in enumerate(ROUNDS, 1):
            shots = shots[np.argsort(-worth, kind="stable")[:kept]]
            worth = np.add(*_means(envs, shots, repeats, stream))
        shots = shots[np.argsort(-worth, kind="stable")]
        # The best of many was also lucky, so the figures come from fresh tries.
        progress, wins = _means(envs, shots, ROUNDS[-1][1], len(ROUNDS) + 1)
        touched = envs.preview(np.tile(shots, (COPIES, 1, 1)), 1).body[0]
    firsts = np.sort(np.unique(touched, return_index=True)[1])[:OPENINGS]
    found = [Opening(tuple(shots[at].tolist()), float(progress[at]), float(wins[at])) for at in firsts]
    return sorted((each for each in found if each.progress), key=lambda each: -each.progress - each.wins)


def _means(envs: PegVectorEnv, shots: np.ndarray, repeats: int, stream: int) -> tuple[np.ndarray, np.ndarray]:
    progress, wins = _outcomes(envs, np.tile(shots, (COPIES, repeats, 1)), stream)
    return progress.reshape(-1, len(shots)).mean(axis=0), wins.reshape(-1, len(shots)).mean(axis=0)


def _outcomes(envs: PegVectorEnv, shots: np.ndarray, stream: int) -> tuple[np.ndarray, np.ndarray]:
    result, start = envs.simulate(envs.tremble(shots, stream)), envs.status()
    if not start.quota.any():
        return result.orange_cleared / start.orange_left[:, None], result.won
    quota, pickups_left = start.quota[:, None], start.pickups_left[:, None] - result.pickups
    return np.minimum(result.coins / quota, 1), result.won | quota_met(quota, result.coins, pickups_left)


@dataclass(frozen=True)
class Opener:
    """A player who has been told how to open on a board."""

    player: Agent
    board: Board
    shot: tuple[int, int, int]

    @property
    def env_kwargs(self) -> dict[str, Any]:
        return env_kwargs_of(self.player)

    @property
    def tremor(self) -> float | None:
        return getattr(self.player, "tremor", None)

    def act(self, obs: Any, envs: PegVectorEnv) -> Any:
        now = envs.status()  # The games of a batch begin together.
        if (now.balls_left == self.board.balls).all() and (now.free_balls == self.board.free_balls).all():
            return np.tile((*self.shot, 0) if envs.timing else self.shot, (envs.num_envs, 1))
        return self.player.act(obs, envs)

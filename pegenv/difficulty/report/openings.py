"""The best opening shots that a player can repeat, and whether one of them decides the game."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.sampling import Sampling
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.agent import Agent, load_agent
from pegenv.evaluation.games import game_seeds, make_envs, quota_met, shot_noise_of
from pegenv.evaluation.halving import successive_halving

COPIES = 16  # of the board, each with its own deal of orange pegs and its own noise
SHOTS_A_COPY = 128
KEPT, REPEATS = (96, 16), (1, 8)  # the shots of later rounds, and how often each is played on each copy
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
        tried = envs.random_shots(SHOTS_A_COPY).reshape(1, -1, 3)
        shots = successive_halving(tried, (tried.shape[1], *KEPT), partial(_worth, envs), winners=KEPT[-1])[0]
        # The best of many was also lucky, so the figures come from fresh tries.
        progress, wins = _means(envs, shots, REPEATS[-1], len(KEPT) + 1)
        touched = envs.preview(np.tile(shots, (COPIES, 1, 1)), 1).body[0]
    firsts = np.sort(np.unique(touched, return_index=True)[1])[:OPENINGS]
    found = [Opening(tuple(shots[at].tolist()), float(progress[at]), float(wins[at])) for at in firsts]
    return sorted((each for each in found if each.progress), key=lambda each: -each.progress - each.wins)


def _worth(envs: PegVectorEnv, shots: np.ndarray, number: int) -> np.ndarray:
    """Summed over a round's tries. In the first, each shot has one, on its own copy."""
    if not number:
        return np.add(*_outcomes(envs, shots.reshape(COPIES, -1, 3), 0)).reshape(1, -1)
    return COPIES * REPEATS[number - 1] * np.add(*_means(envs, shots[0], REPEATS[number - 1], number))[None]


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

    def __getattr__(self, name: str) -> Any:
        return getattr(self.player, name)

    def act(self, obs: Any, envs: PegVectorEnv) -> Any:
        now = envs.status()  # The games of a batch begin together.
        # A ball that was given back has scored.
        if (now.balls_left == self.board.balls).all() and not now.score.any():
            return np.tile((*self.shot, 0) if envs.timing else self.shot, (envs.num_envs, 1))
        return self.player.act(obs, envs)

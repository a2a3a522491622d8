"""The score of every opening shot, over the rail and the aim."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from pegenv.agent import load_agent
from pegenv.boards import Board
from pegenv.difficulty.play import game_seeds, make_envs
from pegenv.errors import UserError

FULL = 65536  # the end of the rail, and full power
RAIL_STEPS, MAX_RAIL_STEPS = 257, 4097
SAMPLES, MAX_SAMPLES = 48, 10_000


@dataclass(frozen=True)
class ShotMap:
    """`exact[i, j]` is the score of the shot `(rails[j], aims[i], power)` on the fresh board, and
    `smoothed[i, j]` its mean score from a trembling hand."""

    rails: np.ndarray
    aims: np.ndarray
    power: int
    noise: float
    exact: np.ndarray
    smoothed: np.ndarray

    def peak(self, scores: np.ndarray) -> dict[str, Any]:
        """The shot at which `scores`, either `exact` or `smoothed`, is highest."""
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        return self.shot(int(row), int(column))

    def shot(self, row: int, column: int) -> dict[str, Any]:
        return {
            "rail_t": int(self.rails[column]),
            "aim": int(self.aims[row]),
            "power": self.power,
            "exact": int(self.exact[row, column]),
            "smoothed": float(self.smoothed[row, column]),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "power": self.power,
            "noise": self.noise,
            "best_exact": self.peak(self.exact),
            "best_smoothed": self.peak(self.smoothed),
            **{key: getattr(self, key).tolist() for key in ("rails", "aims", "exact", "smoothed")},
        }


def map_shots(
    board: Board,
    *,
    power: float = 1.0,
    noise: float = 1.0,
    rail_steps: int = RAIL_STEPS,
    samples: int = SAMPLES,
    seed: int = 0,
    num_threads: int | None = None,
) -> ShotMap:
    """Play every whole degree of aim from `rail_steps` places: once exactly, `samples` times with noise."""
    for name, value, low, high in [
        ("power", power, 0, 1),
        ("rail steps", rail_steps, 2, MAX_RAIL_STEPS),
        ("samples", samples, 1, MAX_SAMPLES),
    ]:
        if not low <= value <= high:
            raise UserError(f"{name} must be from {low} to {high:,}, not {value}")
    rails = np.arange(rail_steps) * FULL // (rail_steps - 1)
    aims = np.arange(-board.arc, board.arc + 1)
    strength = round(power * FULL)
    # One copy of the board for each aim, so that the threads share the work.
    shots = np.stack(np.broadcast_arrays(rails, aims[:, None], strength), axis=-1)
    envs = make_envs(load_agent("random"), len(aims), board=board, noise=noise, num_threads=num_threads)
    with closing(envs):
        envs.reset(seed=game_seeds(seed, len(aims)).tolist())
        exact = envs.simulate(shots).reward
        total = np.zeros(exact.shape)
        for stream in range(samples):
            total += envs.simulate(envs.tremble(shots, stream)).reward
    return ShotMap(rails, aims, strength, noise, exact, total / samples)

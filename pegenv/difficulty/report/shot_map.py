"""The score of every opening shot, over the rail and the aim."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.sampling import as_board
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.games import game_seeds, make_envs
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.support.reading import StrPath
from pegenv.support.tables import check_range

RAIL_STEPS, MAX_RAIL_STEPS = 257, 4097
SAMPLES, MAX_SAMPLES = 48, 10_000
RETRIES = 16  # times the samples, for the few shots that may be the best
MOST_AIMS_A_DEGREE = 10  # for a fixed cannon; on a rail there is one
# Where a negative and a positive aim turn to, on the screen.
TURNS = {
    "north": ("right", "left"),
    "south": ("left", "right"),
    "east": ("down", "up"),
    "west": ("up", "down"),
}


class MappedShot(NamedTuple):
    """A shot, its exact score, and its mean score under noise."""

    rail_t: int
    aim: int
    power: int
    exact: int
    smoothed: float


@dataclass(frozen=True)
class ShotMap:
    """`exact[i, j]` is the score of the shot `(rails[j], aims[i], power)` on the fresh board, and
    `smoothed[i, j]` its mean score under shot noise. A fixed cannon has one place on the rail.
    With `random_orange` both are means over deals, and `exact` is rounded."""

    rails: np.ndarray
    aims: np.ndarray
    power: int
    noise: float
    exact: np.ndarray
    smoothed: np.ndarray
    best_exact: MappedShot
    best_smoothed: MappedShot
    board: Board

    @property
    def places(self) -> np.ndarray:
        """The `rails` in pixels, along the cannon's side."""
        return places_of(self.board, self.rails.tolist())

    @property
    def degrees(self) -> np.ndarray:
        """The `aims` in degrees."""
        return self.aims / self.board.aim_steps

    def __iter__(self) -> Iterator[MappedShot]:
        for aim, exact, smoothed in zip(self.aims.tolist(), self.exact, self.smoothed, strict=True):
            for rail_t, *scores in zip(self.rails.tolist(), exact.tolist(), smoothed.tolist(), strict=True):
                yield MappedShot(rail_t, aim, self.power, *scores)

    def to_dict(self) -> dict[str, Any]:
        return {
            "power": self.power,
            "noise": self.noise,
            "best_exact": self.best_exact._asdict(),
            "best_smoothed": self.best_smoothed._asdict(),
            **{key: getattr(self, key).tolist() for key in ("rails", "aims", "exact", "smoothed")},
            "places": self.places.tolist(),
            "degrees": self.degrees.tolist(),
        }


def axis_of(board: Board) -> str:
    """The coordinate along which the cannon slides."""
    return "x" if board.launch_side in ("north", "south") else "y"


def places_of(board: Board, rails: list[int]) -> np.ndarray:
    game = Game(board)
    return np.array([game.muzzle(rail_t)["xy".index(axis_of(board))] for rail_t in rails]) / PIXEL


def shot_in_words(board: Board, rail_t: int, aim: int, power: int) -> str:
    """In pixels and degrees, without the knobs that the board fixes."""
    turn = f"{round(abs(aim) / board.aim_steps, 2):g}° {TURNS[board.launch_side][aim > 0]}"
    words = [f"aimed {turn if aim else 'straight ahead'}"]
    if board.rail_range[0] < board.rail_range[1]:
        words.insert(0, f"from {axis_of(board)} = {places_of(board, [rail_t])[0]:.0f}")
    weakest, strongest = board.power_range
    if weakest < strongest:
        words.append(f"at {weakest + (strongest - weakest) * power / ONE:.0%} power")
    return " ".join(words)


def map_shots(
    board: Board | StrPath,
    *,
    power: float = 1.0,
    noise: float = 1.0,
    rail_steps: int = RAIL_STEPS,
    samples: int = SAMPLES,
    seed: int = 0,
    num_threads: int | None = None,
) -> ShotMap:
    """Score the opening shots once exactly, and many times with noise.

    A cannon on a rail is aimed at every whole degree, and a fixed one in its own steps, up to ten a degree.

    Args:
        board, seed, num_threads: As for `rate`.
        power: Of every shot, from 0 to 1.
        noise: The `shot_noise` of the smoothed map.
        rail_steps: Places on the rail, ends included.
        samples: Noisy tries of each shot. With `random_orange` each has its own deal.

    Returns:
        Each shot's exact and smoothed score.

    Raises:
        ValueError: The board cannot be loaded, or a keyword is out of range.
    """
    check_range("power", power, 0, 1)
    check_range("rail steps", rail_steps, 2, MAX_RAIL_STEPS)
    check_range("samples", samples, 1, MAX_SAMPLES)
    board = as_board(board)
    rails, stride = np.arange(rail_steps) * ONE // (rail_steps - 1), board.aim_steps
    if fixed := board.rail_range[0] == board.rail_range[1]:
        rails, stride = np.array([ONE // 2]), -(-board.aim_steps // MOST_AIMS_A_DEGREE)
    aims = stride * np.arange(-(board.aim_limit // stride), board.aim_limit // stride + 1)
    strength = round(power * ONE)
    # One copy of the board for each aim, or one for all if the cannon is fixed.
    shots = np.stack(np.broadcast_arrays(rails, aims[:, None], strength), axis=-1)
    shots = shots.swapaxes(0, 1) if fixed else shots
    copies = partial(make_envs, load_agent("random"), len(shots), board=board, num_threads=num_threads)
    deals = game_seeds(seed, samples * (RETRIES + 1), stream=1).tolist()

    def mean_scores(tried: np.ndarray, streams: range, noisy: bool) -> np.ndarray:
        streams = streams if noisy or board.random_orange else streams[:1]
        total = np.zeros(tried.shape[:2])
        for stream in streams:
            if board.random_orange:  # One deal for all copies, or the map would be striped.
                envs.reset(seed=[deals[stream]] * len(tried))
            total += envs.simulate(hands.tremble(tried, stream) if noisy else tried).reward
        return total / len(streams) if noisy else np.rint(total / len(streams)).astype(np.int64)

    with closing(copies()) as envs, closing(copies(noise=noise)) as hands:
        for each in (envs, hands):
            each.reset(seed=game_seeds(seed, len(shots)).tolist())
        exact, smoothed = (mean_scores(shots, range(samples), noisy) for noisy in (False, True))
        # The highest of thousands of rough means is mostly luck, so each aim's best are played afresh.
        columns = np.stack([exact.argmax(axis=1), smoothed.argmax(axis=1)], axis=1)
        finalists = shots[np.arange(len(shots))[:, None], columns]
        scores, means = (mean_scores(finalists, range(samples, len(deals)), noisy) for noisy in (False, True))

    def best(by: np.ndarray) -> MappedShot:
        at = np.unravel_index(by.argmax(), by.shape)
        rail_t, aim, _ = finalists[at].tolist()
        return MappedShot(rail_t, aim, strength, int(scores[at]), float(means[at]))

    exact, smoothed = (each.reshape(len(aims), len(rails)) for each in (exact, smoothed))
    return ShotMap(rails, aims, strength, noise, exact, smoothed, best(scores), best(means), board)

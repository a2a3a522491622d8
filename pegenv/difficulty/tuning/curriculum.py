"""Graded sets of boards: generated levels or a designer's own, each tuned to its step of difficulty."""

from collections.abc import Iterator, Mapping
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.rating import rate
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.scales import HIGHEST, LOWEST, SCALE
from pegenv.difficulty.tuning.tuner import Tuner
from pegenv.evaluation.games import Progress, game_seeds
from pegenv.evaluation.intervals import Estimate
from pegenv.levels.build import Family, make_level
from pegenv.levels.generator import SPLIT_SIZE
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath
from pegenv.support.tables import check_range, one_of

FAMILIES = [family.name.lower() for family in Family if family != Family.CAMPAIGN]
MAX_COUNT = 10_000
NARROWEST_RANGE = 2.0  # difficulty is measured to about a point
TOLERANCE = 2.0  # points from a board's step
ATTEMPTS = 12  # levels tried for one step
SEARCH_GAMES = 100  # for each of the ladder's players
CONFIRMING_GAMES = 300


class GradedBoard(NamedTuple):
    board: Board
    level: int
    difficulty: Estimate

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "scale": SCALE.version,
            **self.difficulty.named("difficulty", "difficulty"),
        }


def generate(
    low: float,
    high: float,
    count: int,
    *,
    family: str = "classic",
    seed: int = 0,
    num_threads: int | None = None,
) -> list[Board]:
    """Make `count` boards whose difficulty rises evenly, ready for an environment's `board=`.

    Args:
        low, high: The range of difficulty, within 0 to 100.
        family: "classic", "siege" or "arcade", whose train-split levels are tuned.
        seed, num_threads: As for `rate`.

    Returns:
        The boards, easiest first.

    Raises:
        ValueError: An argument is out of range, or some step of difficulty is out of reach.
    """
    sampling = Sampling(seed=seed, num_threads=num_threads)
    return [graded.board for graded in grade(low, high, count, family, sampling)]


def grade(
    low: float, high: float, count: int, family: str, sampling: Sampling, progress: Progress | None = None
) -> list[GradedBoard]:
    """Boards from the train split, easiest first, each confirmed to lie in the range on fresh seeds."""
    _check_range(low, high)
    check_range("the count", count, 1, MAX_COUNT)
    family = one_of(FAMILIES, family, "cannot generate from the family")
    first = int(game_seeds(sampling.seed, 1)[0]) % (SPLIT_SIZE - MAX_COUNT * ATTEMPTS)
    levels = iter(range(first, SPLIT_SIZE))
    steps = (low + (np.arange(count) + 0.5) * (high - low) / count).tolist()
    graded = []
    # The steps most likely to be out of reach come first, so that a hopeless request fails soon.
    for step in sorted(steps, key=lambda step: -abs(step - median(SCALE.rung_skills))):
        allowed = max(low, step - TOLERANCE), min(high, step + TOLERANCE)
        graded.append(_board_within(allowed, family, levels, sampling))
        if progress:
            progress(1)
    return sorted(graded, key=lambda each: each.difficulty.value)


def steps_for(
    low: float, high: float, boards: Mapping[str, Board | StrPath], **keywords: Any
) -> dict[str, float]:
    """Even steps from `low` to `high`, the lowest for the easiest board. The keywords are `rate`'s."""
    _check_range(low, high)
    order = sorted(
        boards, key=lambda label: rate(boards[label], games=SEARCH_GAMES, **keywords).difficulty or ()
    )
    return dict(zip(order, np.linspace(low, high, len(order)).round(1).tolist(), strict=True))


def _board_within(
    allowed: tuple[float, float], family: str, levels: Iterator[int], sampling: Sampling
) -> GradedBoard:
    low, high = allowed
    aim = (low + high) / 2
    found = []
    for level in islice(levels, ATTEMPTS):
        tuner = Tuner.for_difficulty(aim, (high - low) / 4, sampling, SEARCH_GAMES)
        board = tuner.nearest(make_level(family, level))
        difficulty = SCALE.difficulty(board, tuner.play(board, range(CONFIRMING_GAMES)))
        if low <= difficulty.value <= high:
            return GradedBoard(board, level, difficulty)
        found.append(difficulty.value)
    nearest = min(found, key=lambda value: abs(value - aim))
    raise UserError(
        f"difficulty {aim:.0f} is out of reach: of {ATTEMPTS} {family} levels, "
        f"the nearest was tuned to {nearest:.0f}; ask for a range that is nearer the middle of the scale"
    )


def _check_range(low: float, high: float) -> None:
    if not LOWEST <= low <= high - NARROWEST_RANGE <= HIGHEST - NARROWEST_RANGE:
        raise UserError(
            f"the difficulty must rise by at least {NARROWEST_RANGE:g} within {LOWEST:g} to "
            f"{HIGHEST:g}, such as 30:60, not {low:g}:{high:g}"
        )

"""Games that people played, set beside the ladder."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.scales import HIGHEST, LOWEST, SCALE
from pegenv.evaluation.intervals import Estimate, Z, wilson

SKILLS = np.linspace(LOWEST, HIGHEST, 1001)
SIGNIFICANCE = 0.05  # for all of a player's boards together


class FinishedGame(NamedTuple):
    """A finished game, and the difficulty and par of its board as it was dealt."""

    player: str
    board: Board
    won: bool
    difficulty: float
    par: float


@dataclass(frozen=True)
class BoardRecord:
    """One player's games on one board, in any deal of its orange pegs."""

    board: Board
    games: int
    wins: int
    difficulty: float
    """As rated."""
    expected: Estimate | None
    """The win rate that the player's skill on the other boards predicts. None if there are no others."""
    verdict: str
    """`harder` or `easier` for this player than it is rated, or `agrees`."""

    @property
    def win_rate(self) -> Estimate:
        return wilson(self.wins, self.games)

    def to_dict(self) -> dict[str, Any]:
        expected = self.expected or Estimate(None, None, None)  # type: ignore[arg-type]
        return {
            "board": self.board.name,
            "balls": self.board.balls,
            "difficulty": self.difficulty,
            "games": self.games,
            "wins": self.wins,
            **self.win_rate.named("win_rate", "ci"),
            **expected.named("expected", "expected"),
            "verdict": self.verdict,
        }


@dataclass(frozen=True)
class PlayerRecord:
    player: str
    skill: Estimate
    boards: list[BoardRecord]
    """The easiest first."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "scale": SCALE.version,
            "player": self.player,
            "games": sum(each.games for each in self.boards),
            "wins": sum(each.wins for each in self.boards),
            **self.skill.named("skill", "skill"),
            "boards": [each.to_dict() for each in self.boards],
        }


def player_records(games: Sequence[FinishedGame]) -> list[PlayerRecord]:
    """Each player's maximum-likelihood skill, and the boards on which their wins contradict it."""
    by_player = _grouped(games, lambda game: game.player)
    return [_record(own) for own in by_player]


def _record(games: list[FinishedGame]) -> PlayerRecord:
    boards = _grouped(games, lambda game: _without_colours(game.board))
    evidence = [_log_likelihoods(own) for own in boards]
    everything, records = np.sum(evidence, axis=0), []
    for own, part in zip(boards, evidence, strict=True):
        expected, verdict, wins = None, "agrees", sum(game.won for game in own)
        if len(boards) > 1:
            others = _likeliest(everything - part)
            expected = Estimate(*(fmean(SCALE.win_chance(at, game.par) for game in own) for at in others))
            verdict = _verdict(own, everything - part, SIGNIFICANCE / len(boards))
        difficulty = round(fmean(game.difficulty for game in own), 2)
        records.append(BoardRecord(own[0].board, len(own), wins, difficulty, expected, verdict))
    return PlayerRecord(
        games[0].player, _likeliest(everything), sorted(records, key=lambda each: each.difficulty)
    )


def _chances(games: list[FinishedGame]) -> np.ndarray:
    """(games, SKILLS): the chance of a win."""
    return 1 / (1 + np.exp((np.array([[game.par] for game in games]) - SKILLS) / SCALE.points_per_logit))


def _log_likelihoods(games: list[FinishedGame]) -> np.ndarray:
    chances = _chances(games)
    return np.log(np.where([[game.won] for game in games], chances, 1 - chances)).sum(axis=0)


def _likeliest(log_likelihoods: np.ndarray) -> Estimate:
    """With the likelihood-ratio interval, or the exact one for a player who won every game or none."""
    drop = Z**2 / 2 if 0 < log_likelihoods.argmax() < len(SKILLS) - 1 else -math.log(SIGNIFICANCE / 2)
    plausible = SKILLS[log_likelihoods >= log_likelihoods.max() - drop]
    return Estimate(
        *(round(float(at), 1) for at in (SKILLS[log_likelihoods.argmax()], plausible[0], plausible[-1]))
    )


def _verdict(games: list[FinishedGame], elsewhere: np.ndarray, significance: float) -> str:
    """A two-sided test of the wins, over all the skills that the player's other games allow."""
    count, wins, chance = len(games), sum(game.won for game in games), _chances(games).mean(axis=0)
    ways = [math.log(math.comb(count, k)) for k in range(count + 1)]
    k = np.arange(count + 1)[:, None]
    logs = np.array(ways)[:, None] + k * np.log(chance) + (count - k) * np.log1p(-chance) + elsewhere
    spread = np.exp(logs - logs.max()).sum(axis=1)
    if spread[: wins + 1].sum() < spread.sum() * significance / 2:
        return "harder"
    return "easier" if spread[wins:].sum() < spread.sum() * significance / 2 else "agrees"


def _without_colours(board: Board) -> Board:
    pegs = tuple(peg.model_copy(update={"orange": False}) for peg in board.pegs)
    return board.model_copy(update={"pegs": pegs})


def _grouped(
    games: Sequence[FinishedGame], key: Callable[[FinishedGame], object]
) -> list[list[FinishedGame]]:
    groups = defaultdict(list)
    for game in games:
        groups[key(game)].append(game)
    return list(groups.values())

"""How good an agent is: its score and win rate over many levels."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from pegenv.agent import Agent, load_agent
from pegenv.difficulty.intervals import Estimate, mean_of_sums, wilson
from pegenv.difficulty.play import Games, env_keywords, game_seeds, play_games
from pegenv.envs.levels import read_boards
from pegenv.envs.options import read_options
from pegenv.errors import UserError, quote, suggest
from pegenv.registry import CLASSIC


class _Default(str):
    """A keyword's default, which can be told from the same word given by a caller."""


SPLIT = _Default("test")
BOARD_ORDER_STREAM = 1000  # far from the streams of games' seeds


@dataclass(frozen=True)
class Evaluation:
    """An agent's results. `games` holds them game by game."""

    games: Games
    boards_in_turn: bool = False
    """Whether the games were spread over the user's boards, and not each on a level drawn at random."""

    @cached_property
    def distinct_games(self) -> int:
        """The games that the intervals count. Playing a board again, shot for shot, tells nothing new."""
        levels = len(np.unique(self.games.level))
        # Among levels drawn at random the draw itself is news, even if it repeats a game.
        repeats = (self.boards_in_turn or levels == 1) and self.games.repeat_on_each_level()
        return levels if repeats else len(self.games)

    @property
    def win_rate(self) -> Estimate:
        return wilson(int(self.games.won.sum()), len(self.games), self.distinct_games)

    @property
    def mean_score(self) -> Estimate:
        scores = self.games.score.tolist()
        return mean_of_sums(len(scores), sum(scores), sum(score**2 for score in scores), self.distinct_games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "games": len(self.games),
            "wins": int(self.games.won.sum()),
            **self.win_rate.named("win_rate", "ci"),
            **self.mean_score.named("mean_score", "score"),
            "mean_shots": float(self.games.turns.mean()),
        }


def evaluate(
    agent: Agent | str | Path,
    env_id: str | None = None,
    games: int = 1000,
    seed: int = 0,
    *,
    split: str | None = SPLIT,
    **options: Any,
) -> Evaluation:
    """Play exactly `games` games, each on a level drawn from `split`, or spread evenly over `board`.

    `env_id` is by default the one that the agent was trained on, or else Classic.
    The same seed gives every agent the same levels. `options` are `noise`, `batch_size`, `progress` and the
    environment's keywords, such as `preset`, `board` or `num_threads`. What is not given is taken from the
    agent's `env_kwargs`, and then from the id. If none names a split, it is the test split.
    """
    if isinstance(agent, str | Path):
        agent = load_agent(agent)
    env_id, seeds, levels = env_id_for(agent, env_id), game_seeds(seed, games), None
    keywords = env_keywords(agent, env_id, split=None if split is SPLIT else split) | options
    options["split"] = keywords.get("split", str(SPLIT))
    if boards := read_boards(keywords.get("board")):
        options["board"] = boards
        levels = _in_turn(len(boards), keywords, games, seed)
    return Evaluation(play_games(agent, seeds, env_id, levels, **options), bool(boards))


def _in_turn(boards: int, keywords: dict[str, Any], games: int, seed: int) -> np.ndarray:
    """Each game's board. The order is shuffled, so that a last, partial round is a fair sample."""
    part = read_options({key: keywords[key] for key in ("start_level", "num_levels") if key in keywords})
    pool = np.arange(boards)[part.start_level :][: part.num_levels or None]
    return np.resize(
        pool[np.argsort(game_seeds(seed, boards, stream=BOARD_ORDER_STREAM)[: len(pool)])], games
    )


def env_id_for(agent: Agent, name: str | None) -> str:
    """The id that `name` stands for, such as `siege`. By default the agent's own `env_id`, or Classic."""
    name = str(name or getattr(agent, "env_id", None) or CLASSIC)
    ids = [env_id for env_id, spec in gym.registry.items() if str(spec.entry_point).startswith("pegenv.")]
    if name in ids:
        return name
    for env_id in ids:
        spellings = (env_id, env_id.removeprefix("pegenv/"), gym.registry[env_id].name)
        if name.removeprefix("pegenv:").lower() in map(str.lower, spellings):
            return env_id
    raise UserError(f"there is no environment {quote(name)}; {suggest(name, ids)}")

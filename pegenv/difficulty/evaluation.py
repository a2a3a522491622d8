"""How good an agent is: its score and win rate over many levels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium as gym

from pegenv.agent import Agent, load_agent
from pegenv.difficulty.intervals import Estimate, mean_of_sums, wilson
from pegenv.difficulty.play import Games, game_seeds, play_games
from pegenv.errors import UserError, quote, suggest
from pegenv.registry import CLASSIC


@dataclass(frozen=True)
class Evaluation:
    """An agent's results. `games` holds them game by game."""

    games: Games

    @property
    def win_rate(self) -> Estimate:
        return wilson(int(self.games.won.sum()), len(self.games))

    @property
    def mean_score(self) -> Estimate:
        scores = self.games.score.tolist()
        return mean_of_sums(len(scores), sum(scores), sum(score**2 for score in scores))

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
    split: str = "test",
    **options: Any,
) -> Evaluation:
    """Play exactly `games` games, each on a level drawn from `split`.

    `env_id` is by default the one that the agent was trained on, or else Classic.
    The same seed gives every agent the same levels. `options` are `noise`, `batch_size`, `progress` and the
    environment's keywords, such as `preset`, `board` or `num_threads`.
    """
    if isinstance(agent, str | Path):
        agent = load_agent(agent)
    seeds = game_seeds(seed, games)
    return Evaluation(play_games(agent, seeds, env_id_for(agent, env_id), split=split, **options))


def env_id_for(agent: Agent, name: str | None) -> str:
    """The id that `name` stands for, such as `siege`. By default the agent's own `env_id`, or Classic."""
    name = name or getattr(agent, "env_id", None) or CLASSIC
    ids = [env_id for env_id, spec in gym.registry.items() if str(spec.entry_point).startswith("pegenv.")]
    for env_id in ids:
        spellings = (env_id, env_id.removeprefix("pegenv/"), gym.registry[env_id].name)
        if name.removeprefix("pegenv:").lower() in map(str.lower, spellings):
            return env_id
    raise UserError(f"there is no environment {quote(name)}; {suggest(name, ids)}")

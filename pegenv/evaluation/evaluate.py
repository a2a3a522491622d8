"""How good an agent is: its score and win rate over many levels."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np

from pegenv.envs.options import read_options
from pegenv.envs.registry import CLASSIC, keywords_of
from pegenv.envs.task.levels import is_generator, read_boards
from pegenv.envs.task.plug_ins import BoardGenerator
from pegenv.evaluation.agent import Agent
from pegenv.evaluation.games import (
    BATCH_SIZE,
    Games,
    Progress,
    env_keywords,
    game_seeds,
    make_envs,
    play_games,
)
from pegenv.evaluation.intervals import Estimate, mean_score, wilson
from pegenv.evaluation.lineup import AgentSpec, as_agent
from pegenv.game.replay import Replay
from pegenv.support.errors import UserError, quote, suggest

DEFAULT_SPLIT = "test"
LEVEL_KEYWORDS = ("family", "preset", "start_level", "num_levels", "vary", "shot_noise", "max_episode_steps")
BOARD_ORDER_STREAM = 1000  # far from the streams of games' seeds


@dataclass(frozen=True, repr=False)
class Evaluation:
    """An agent's results, and the levels that they are of. `games` holds them game by game."""

    games: Games
    env_id: str
    split: str | None
    """None on the campaign and on a list of boards."""
    boards: tuple[str, ...]
    """The names of the user's boards, or of their generator."""
    settings: dict[str, Any]
    """The other keywords that choose or change levels, such as `preset`, where they are not the id's."""

    def __repr__(self) -> str:
        return f"<Evaluation on {self.levels}: {self.win_rate.value:.1%} of {len(self.games):,} games won>"

    @property
    def levels(self) -> str:
        """What was played, in words."""
        boards = self.boards if len(self.boards) <= 3 else (f"{len(self.boards):,} boards",)
        settings = (f"{key}={value}" for key, value in self.settings.items())
        return ", ".join(filter(None, (self.env_id, self.split, *boards, *settings)))

    @cached_property
    def distinct_games(self) -> int:
        """The games that the intervals count. Playing a board again, shot for shot, tells nothing new."""
        # Among levels drawn at random the draw itself is news, even if it repeats a game.
        drawn = (self.split or not self.boards) and np.ptp(self.games.level)
        return len(self.games) if drawn else self.games.distinct()

    @property
    def win_rate(self) -> Estimate:
        return wilson(int(self.games.won.sum()), len(self.games), self.distinct_games)

    @property
    def mean_score(self) -> Estimate:
        scores = self.games.score.tolist()
        return mean_score(len(scores), sum(scores), sum(score**2 for score in scores), self.distinct_games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "env": self.env_id,
            "split": self.split,
            "boards": list(self.boards),
            "levels": self.levels,
            "games": len(self.games),
            "wins": int(self.games.won.sum()),
            **self.win_rate.named("win_rate", "ci"),
            **self.mean_score.named("mean_score", "score"),
            "mean_shots": float(self.games.turns.mean()),
        }


def evaluate(
    agent: AgentSpec,
    env_id: str | None = None,
    games: int = 1000,
    seed: int = 0,
    *,
    split: str | None = None,
    noise: float | None = None,
    batch_size: int = BATCH_SIZE,
    progress: Progress | None = None,
    **env_kwargs: Any,
) -> Evaluation:
    """Measure an agent's win rate and score: `evaluate("aimer", games=200).win_rate.value`.

    A setting that is not given is taken from the agent, and then from the id. A trained agent plays the
    games that it was trained on, unless `env_id`, `family` or `board` names others.

    Args:
        agent: An agent, a stable-baselines3 model, or what `load_agent` takes.
        env_id: By default the one that the agent was trained on, or else Classic.
        games: Exactly so many are played, each on a level drawn from `split`, or spread evenly over `board`.
        seed: The same seed gives every agent the same levels.
        split: "train", "test" (the default), "unseen" or "validation". The campaign and `board` have none.
        noise: The `shot_noise`, times the agent's `tremor`.
        batch_size: Games played at once. It changes only the speed.
        progress: Called with the number of games just finished.
        **env_kwargs: The environment's keywords, such as `preset`, `board` or `num_threads`.

    Returns:
        The win rate and mean score with their 95% intervals, and each game.

    Raises:
        ValueError: The agent cannot be loaded or fails, or a setting is wrong.
    """
    agent = as_agent(agent)
    env_kwargs = trained_on(agent, env_id, split=split, noise=noise, **env_kwargs) | env_kwargs
    env_id, seeds, levels = env_id_for(agent, env_id), game_seeds(seed, games), None
    keywords = env_keywords(agent, env_id, split=split) | env_kwargs
    if has_splits(keywords):
        env_kwargs["split"] = keywords.get("split", DEFAULT_SPLIT)
    elif split is not None:
        raise UserError("split has no effect on the campaign or on your own boards; leave it out")
    names = [BoardGenerator(keywords["board"]).name] if is_generator(keywords.get("board")) else []
    if boards := read_boards(keywords.get("board")):
        env_kwargs["board"], names = boards, [board.name or "a board" for board in boards]
        levels = _in_turn(len(boards), keywords, games, seed)
    played = play_games(
        agent,
        seeds,
        env_id,
        levels=levels,
        noise=noise,
        batch_size=batch_size,
        progress=progress,
        **env_kwargs,
    )
    usual = keywords_of(env_id)
    settings = {
        key: keywords[key] for key in LEVEL_KEYWORDS if keywords.get(key) not in (None, 0, usual.get(key))
    }
    return Evaluation(played, env_id, env_kwargs.get("split"), tuple(names), settings)


def trained_on(agent: Agent, env_id: str | None = None, **given: Any) -> dict[str, Any]:
    """The keywords of the games that an agent was trained on, but for what `given` puts in their place."""
    if env_id or given.keys() & {"board", "family"} or not hasattr(agent, "trained_on"):
        return {}
    try:
        own = dict(agent.trained_on())
        if has_splits(keywords_of(env_id_for(agent, None)) | own):  # It is judged on all of another split.
            own |= {"start_level": None, "num_levels": None}
        elif given.get("split"):
            return {}
        if own.get("board"):
            own |= {"board": read_boards(own["board"]) or own["board"], "family": None, "physics": None}
    except UserError as error:
        raise UserError(
            f"the agent's own boards are not at hand: {error}\nOr name others, by an id or as a board."
        ) from error
    if given.get("noise") is not None:
        own["shot_noise"] = None
    return {key: value for key, value in own.items() if value is not None or key in ("board", "vary")}


def has_splits(keywords: dict[str, Any]) -> bool:
    """Whether an environment with these keywords draws its levels from a split."""
    board = keywords.get("board")
    return keywords.get("family") != "campaign" if board is None else is_generator(board)


def replays_of(games: Games, agent: Agent, name: str, env_id: str, **env_kwargs: Any) -> Iterator[Replay]:
    """Each game as a replay, given the environment that it was played in."""
    with closing(make_envs(agent, 1, env_id, **env_kwargs)) as envs:
        for number, level in enumerate(games.level):
            envs.reset(seed=int(games.seed[number]), options={"level": int(level)})
            yield Replay.of(envs.game(0).board, games.shots_of(number).tolist(), player=name)


def _in_turn(boards: int, keywords: dict[str, Any], games: int, seed: int) -> np.ndarray:
    """Each game's board. The order is shuffled, so that a last, partial round is a fair sample."""
    part = read_options({key: keywords[key] for key in ("start_level", "num_levels") if key in keywords})
    pool = np.arange(boards)[part.start_level :][: part.num_levels or None]
    order = np.argsort(game_seeds(seed, boards, stream=BOARD_ORDER_STREAM)[: len(pool)])
    return np.resize(pool[order], games)


def env_id_for(agent: Agent | None, name: str | None) -> str:
    """The id that `name` stands for: `arcade` is its newest version. By default the agent's, or Classic."""
    name = str(name or getattr(agent, "env_id", None) or CLASSIC)
    specs = {spec.id: spec for spec in gym.registry.values() if str(spec.entry_point).startswith("pegenv.")}
    if name in specs:
        return name
    for spec in sorted(specs.values(), key=lambda spec: (spec.namespace != "pegenv", -(spec.version or 0))):
        spellings = (spec.id, spec.id.removeprefix("pegenv/"), spec.name)
        if name.removeprefix("pegenv:").lower() in map(str.lower, spellings):
            return spec.id
    raise UserError(f"there is no environment {quote(name)}; {suggest(name, specs)}")

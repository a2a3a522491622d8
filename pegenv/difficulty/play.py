"""Playing exactly N seeded games of an agent.

Each game has its own seed and its own slot in a batch, and is played to its end. So short games are not
favoured, and no result depends on the size of a batch or on the number of threads.
"""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, cast

import gymnasium as gym
import numpy as np

from pegenv.agent import Agent
from pegenv.envs.options import MAX_NOISE
from pegenv.errors import UserError
from pegenv.registry import CLASSIC

if TYPE_CHECKING:
    from pegenv.envs.vector import PegVectorEnv

BATCH_SIZE = 512
MAX_GAMES = 10_000_000
SEED_BLOCK = 1024

Progress = Callable[[int], None]
"""Called with the number of things just finished."""


@dataclass(frozen=True)
class Games:
    """Finished games, one array element each."""

    seed: np.ndarray
    level: np.ndarray
    won: np.ndarray
    score: np.ndarray
    coins: np.ndarray
    turns: np.ndarray
    shots_needed: np.ndarray
    """Shots until the win was certain; 0 in a lost game. Play goes on after a quota is met."""
    shots: np.ndarray
    """Every game's shots end to end, as they were really played: (sum of turns, 3)."""

    def __len__(self) -> int:
        return len(self.seed)

    def shots_of(self, game: int) -> np.ndarray:
        start = self.turns[:game].sum()
        return self.shots[start : start + self.turns[game]]

    @classmethod
    def join(cls, parts: Sequence[Games]) -> Games:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def game_seeds(seed: int, games: int, *, start: int = 0, stream: int = 0) -> np.ndarray:
    """The seeds of games `start` to `start + games`. Different seeds or streams share no games."""
    if seed < 0:
        raise UserError(f"the seed must not be negative, and is {seed}")
    if not 1 <= games <= MAX_GAMES:
        raise UserError(f"games must be from 1 to {MAX_GAMES:,}, not {games}")
    blocks = [
        np.random.SeedSequence(seed, spawn_key=(stream, block)).generate_state(SEED_BLOCK, np.uint64)
        for block in range(start // SEED_BLOCK, math.ceil((start + games) / SEED_BLOCK))
    ]
    return np.concatenate(blocks)[start % SEED_BLOCK :][:games]


def shot_noise_of(agent: Agent, noise: float | None) -> float:
    """`noise` times the agent's own tremor. Without `noise`: that tremor, or a steady hand if it has none."""
    if noise is None:
        return getattr(agent, "tremor", 0.0)
    if not 0 <= noise <= MAX_NOISE:
        raise UserError(f"the noise must be from 0 to {MAX_NOISE:,}, not {noise}")
    return noise * getattr(agent, "tremor", 1.0)


def make_envs(
    agent: Agent, count: int, env_id: str = CLASSIC, noise: float | None = None, **env_kwargs: Any
) -> PegVectorEnv:
    """`count` boards in the modes that `agent` wants, where a finished game stays finished."""
    keywords = {**getattr(agent, "env_kwargs", {}), **env_kwargs}
    keywords.update(shot_noise=shot_noise_of(agent, noise), autoreset_mode="disabled")
    return cast("PegVectorEnv", gym.make_vec(env_id, num_envs=count, **keywords).unwrapped)


def play_batch(agent: Agent, envs: PegVectorEnv, seeds: np.ndarray) -> Games:
    """Play one game on each board, and leave `envs` as those games ended."""
    obs, info = envs.reset(seed=seeds.tolist())
    playing, undecided, shots = [], [], []
    while not envs.finished.all():
        playing.append(~envs.finished)
        undecided.append(playing[-1] & ~_quota_met(envs))
        obs = _take_turn(agent, obs, envs)
        shots.append(envs.last_shots.astype(np.int32))
    end = envs.status()
    won = end.won.astype(bool)
    return Games(
        seed=seeds,
        level=info["level"],
        won=won,
        score=end.score,
        coins=end.coins,
        turns=np.sum(playing, axis=0),
        shots_needed=np.where(won, np.sum(undecided, axis=0), 0),
        shots=np.stack(shots, axis=1)[np.stack(playing, axis=1)],
    )


def _quota_met(envs: PegVectorEnv) -> np.ndarray:
    now = envs.status()
    return (now.quota > 0) & (now.coins >= now.quota) & (now.pickups_left == 0)


def _take_turn(agent: Agent, obs: Any, envs: PegVectorEnv) -> Any:
    try:
        actions = agent.act(obs, envs)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{frame.filename}, line {frame.lineno}"
        raise UserError(f"the agent failed at {where}: {type(error).__name__}: {error}") from error
    try:
        return envs.step(actions)[0]
    except ValueError as error:
        raise UserError(f"the agent's actions cannot be played: {error}") from error


def play_batches(
    agent: Agent, seeds: np.ndarray, env_id: str = CLASSIC, *, batch_size: int = BATCH_SIZE, **env_kwargs: Any
) -> Iterator[tuple[Games, PegVectorEnv]]:
    """Play a game for each seed, yielding each batch with the boards as it left them."""
    if batch_size < 1:
        raise UserError(f"the batch size must be at least 1, not {batch_size}")
    for batch in np.array_split(seeds, math.ceil(len(seeds) / batch_size)):
        with closing(make_envs(agent, len(batch), env_id, **env_kwargs)) as envs:
            yield play_batch(agent, envs, batch), envs


def play_games(
    agent: Agent,
    seeds: np.ndarray,
    env_id: str = CLASSIC,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Games:
    """Play a game for each seed. `options` are `noise`, `batch_size` and the environment's keywords."""
    parts = []
    for games, _ in play_batches(agent, seeds, env_id, **options):
        parts.append(games)
        if progress:
            progress(len(games))
    return Games.join(parts)

"""Playing exactly N seeded games of an agent.

Each game has its own seed and its own board in a batch, and is played to its end. So short games are not
favoured, and no result depends on the size of a batch or on the number of threads.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any, cast

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from pegenv.envs.options import MAX_NOISE
from pegenv.envs.registry import CLASSIC, keywords_of, spec_of
from pegenv.envs.task.plug_ins import PlugInError, call
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.agent import Agent, env_kwargs_of
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import check_range

BATCH_SIZE = 512
MAX_GAMES = 10_000_000
SEED_BLOCK = 1024

Integers = NDArray[np.signedinteger]
Progress = Callable[[int], None]
"""Called with the number of things just finished."""


@dataclass(frozen=True)
class Games:
    """Finished games, one array element each."""

    seed: NDArray[np.uint64]
    level: Integers
    won: NDArray[np.bool_]
    score: Integers
    coins: Integers
    turns: Integers
    shots_needed: Integers
    """Shots until the win was certain; 0 in a lost game. Play goes on after a quota is met."""
    shots: Integers
    """Every game's shots end to end, as they were really played: (sum of turns, 3), or 4 with a wait."""
    balls_needed: Integers
    """The fewest balls with which the same shots would have won; 0 in a lost game."""
    checksum: Integers
    """Of the level, its orange pegs, what `vary` drew and the shots: the same only for the same game."""

    def __len__(self) -> int:
        return len(self.seed)

    def shots_of(self, game: int) -> Integers:
        """One game's shots, each (rail_t, aim, power) and perhaps a wait."""
        start = self.turns[:game].sum()
        return self.shots[start : start + self.turns[game]]

    def distinct(self) -> int:
        """How many games count. Where nothing is left to chance, all on a level are one."""
        _, games = np.unique(self.level, return_counts=True)
        _, kinds = np.unique(np.unique([self.level, self.checksum], axis=1)[0], return_counts=True)
        return int(np.where(kinds == 1, 1, games).sum())

    @classmethod
    def join(cls, parts: Sequence[Games]) -> Games:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def game_seeds(seed: int, games: int, *, start: int = 0, stream: int = 0) -> np.ndarray:
    """The seeds of games `start` to `start + games`. Different seeds or streams share no games."""
    if seed < 0:
        raise UserError(f"the seed must not be negative, and is {seed}")
    check_range("games", games, 1, MAX_GAMES)
    blocks = [
        np.random.SeedSequence(seed, spawn_key=(stream, block)).generate_state(SEED_BLOCK, np.uint64)
        for block in range(start // SEED_BLOCK, math.ceil((start + games) / SEED_BLOCK))
    ]
    return np.concatenate(blocks)[start % SEED_BLOCK :][:games]


def env_keywords(agent: Agent, env_id: str, **given: Any) -> dict[str, Any]:
    """The id's keywords, then the agent's, then those given. One that is given as None is left unsaid."""
    said = {key: value for key, value in given.items() if value is not None}
    return keywords_of(env_id) | env_kwargs_of(agent) | said


def shot_noise_of(agent: Agent, noise: float | None, env_id: str = CLASSIC) -> float:
    """The agent's own tremor, times `noise` or else the `shot_noise` of its `env_kwargs` or of the id.

    With none of these, an agent that has no tremor plays without noise.
    """
    tremor = getattr(agent, "tremor", None)
    noise = env_keywords(agent, env_id, shot_noise=noise).get("shot_noise")
    if noise is None:
        noise = 0.0 if tremor is None else 1.0
    check_range("the noise", noise, 0, MAX_NOISE)
    if tremor is not None:
        check_range("the agent's tremor", tremor, 0, MAX_NOISE)
    return noise * (1.0 if tremor is None else tremor)


def make_envs(
    agent: Agent, count: int, env_id: str = CLASSIC, noise: float | None = None, **env_kwargs: Any
) -> PegVectorEnv:
    """`count` boards in the modes that `agent` wants, where a finished game stays finished."""
    shot_noise = env_kwargs.pop("shot_noise", None)
    if None not in (noise, shot_noise) and noise != shot_noise:
        raise UserError(f"noise={noise} and shot_noise={shot_noise} set the same thing; give one of them")
    keywords: dict[str, Any] = env_kwargs_of(agent) | {"autoreset_mode": "disabled"} | env_kwargs
    keywords["shot_noise"] = shot_noise_of(agent, shot_noise if noise is None else noise, env_id)
    if "wrappers" in keywords:
        raise UserError("wrappers belong to the agent; give it a method wrap_envs(envs) that returns them")
    # Given an id and not its spec, Gymnasium warns if there is a later version.
    envs = cast(PegVectorEnv, gym.make_vec(spec_of(env_id), num_envs=count, **keywords).unwrapped)
    if envs.autoreset_mode != gym.vector.AutoresetMode.DISABLED:
        envs.close()
        raise UserError("each game is played once, to its end; leave out autoreset_mode")
    return envs


def play_batch(
    agent: Agent, envs: PegVectorEnv, seeds: np.ndarray, levels: np.ndarray | None = None
) -> Games:
    """Play one game on each board, and leave `envs` as those games ended. Without `levels`, seeds pick."""
    envs._batch.judge(seeds, levels)
    outer, obs = _start_games(agent, envs, seed=envs._batch.seeds().tolist())  # Not the hidden ones.
    playing, undecided, shots = [], [], []
    over, balls = envs.finished, envs.status().balls_left
    spent = np.zeros_like(balls)  # The most at any time, before the shot that decides the game.
    while not over.all():
        playing.append(~over)
        now = envs.status()
        undecided.append(playing[-1] & ~quota_met(now.quota, now.coins, now.pickups_left))
        spent = np.maximum(spent, undecided[-1] * (balls - now.balls_left))
        obs, truncated = _take_turn(agent, obs, outer)
        shots.append(envs.last_shots.astype(np.int32))
        over = envs.finished | truncated
    end = envs.status()
    won, turns = end.won.astype(bool), np.sum(playing, axis=0)
    played = np.stack(shots, axis=1)[np.stack(playing, axis=1)]
    return Games(
        seed=seeds,
        level=envs.conditions().level.copy(),
        won=won,
        score=end.score,
        coins=end.coins,
        turns=turns,
        shots_needed=np.where(won, np.sum(undecided, axis=0), 0),
        shots=played,
        balls_needed=np.where(won, spent + 1, 0),
        checksum=_checksums(envs, np.split(played, turns.cumsum()[:-1])),
    )


def quota_met(quota: np.ndarray, coins: np.ndarray, pickups_left: np.ndarray) -> np.ndarray:
    """Where a win by the quota is certain, though play goes on."""
    return (quota > 0) & (coins >= quota) & (pickups_left <= 0)


def _checksums(envs: PegVectorEnv, shots: list[np.ndarray]) -> np.ndarray:
    labels = np.stack(list(envs._batch.labels().values()), axis=1).astype("<f8")
    # A row's length depends on the other boards of the batch.
    deals = (row.tobytes().rstrip(b"\0") for row in envs.bodies().orange)
    games = zip(labels, deals, shots, strict=True)
    return np.array([zlib.crc32(label.tobytes() + deal + own.tobytes()) for label, deal, own in games])


def _start_games(agent: Agent, envs: gym.vector.VectorEnv, **how: Any) -> tuple[gym.vector.VectorEnv, Any]:
    """Resets `envs` through the agent's own wrappers, and tells it. Returns them, and its observations."""
    base, outer = cast(PegVectorEnv, envs.unwrapped), envs
    if hasattr(agent, "wrap_envs"):
        # Some wrappers accept no other mode. The two differ only after a game's end, which does not count.
        base.autoreset_mode = gym.vector.AutoresetMode.NEXT_STEP
        outer = call("the agent's wrap_envs", agent.wrap_envs, envs)
        base.autoreset_mode = gym.vector.AutoresetMode.DISABLED
        if getattr(outer, "unwrapped", None) is not base:
            raise UserError(f"the agent's wrap_envs must return its argument in wrappers, not {quote(outer)}")
    obs, _ = outer.reset(**how)
    if hasattr(agent, "on_game_start"):
        call("the agent", agent.on_game_start, np.ones(base.num_envs, bool), base)
    return outer, obs


class _UnderWay(gym.vector.VectorWrapper):
    """Starts with the games as they stand."""

    def reset(self, **how: Any) -> tuple[Any, dict[str, Any]]:
        return cast(PegVectorEnv, self.unwrapped).observe(), {}


def next_shots(agent: Agent, envs: PegVectorEnv) -> np.ndarray:
    """Has an agent take over games that are under way, as if they began here. Returns the shots it plays."""
    outer, obs = _start_games(agent, _UnderWay(envs))
    _take_turn(agent, obs, outer)
    return envs.last_shots


def _take_turn(agent: Agent, obs: Any, envs: gym.vector.VectorEnv) -> tuple[Any, np.ndarray]:
    """The next observations, and which games a step limit has cut short."""
    actions = call("the agent", agent.act, obs, envs.unwrapped)
    try:
        obs, _, _, truncated, _ = envs.step(actions)
    except PlugInError:
        raise
    except ValueError as error:
        raise UserError(f"the agent's actions cannot be played: {error}") from error
    return obs, truncated


def play_batches(
    agent: Agent,
    seeds: np.ndarray,
    env_id: str = CLASSIC,
    levels: np.ndarray | None = None,
    *,
    batch_size: int = BATCH_SIZE,
    progress: Progress | None = None,
    **env_kwargs: Any,
) -> Iterator[tuple[Games, PegVectorEnv]]:
    """Play a game for each seed, yielding each batch with the boards as it left them."""
    if batch_size < 1:
        raise UserError(f"the batch size must be at least 1, not {batch_size}")
    # Making an environment packs all its boards, so batches of one size share it. There are two at most.
    batches = np.array_split(np.arange(len(seeds)), math.ceil(len(seeds) / batch_size))
    for size, alike in groupby(batches, len):
        with closing(make_envs(agent, size, env_id, **env_kwargs)) as envs:
            for batch in alike:
                yield play_batch(agent, envs, seeds[batch], None if levels is None else levels[batch]), envs
                if progress:
                    progress(size)


def play_games(agent: Agent, seeds: np.ndarray, env_id: str = CLASSIC, **keywords: Any) -> Games:
    """All the batches of `play_batches`, which takes the keywords, as one."""
    return Games.join([games for games, _ in play_batches(agent, seeds, env_id, **keywords)])

"""Many games for several players, as a Gymnasium vector environment in which one policy plays them all."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.vector.utils import batch_space

from pegenv.envs.adapter import VectorAdapter
from pegenv.envs.infos import vector_info
from pegenv.envs.keywords import Keywords
from pegenv.envs.players import SeveralPlayers
from pegenv.game import Game
from pegenv.game.shots import as_arrays
from pegenv.kernel.state.records import Array
from pegenv.support.tables import checked_integer, plain


class PegSelfPlayEnv(SeveralPlayers, VectorAdapter):
    """Row `game * players + player` is that player of that game. `pegenv.self_play_env` makes one.

    A game starts again in the step after its last. Seeds, levels and `queue_levels` go by game, not by row.
    """

    def __init__(
        self,
        num_games: int,
        players: int | Sequence[str],
        turns: bool,
        standing: bool = False,
        num_threads: int | None = None,
        max_episode_steps: int | None = None,
        **keywords: Unpack[Keywords],
    ) -> None:
        self.max_episode_steps = max_episode_steps
        self.num_games = checked_integer("num_games", num_games, 1, 2**31)
        batch = self._begin(keywords, players, turns, standing, self.num_games, num_threads)
        self.num_players, self.num_envs = batch.levels.players, batch.size * batch.levels.players
        self.single_action_space = batch.actions.space
        self.single_observation_space = self._observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Starts games. `seed` and the option `level` are one, or one a game; `reset_mask` goes by row."""
        outcome, games = self._start(seed, options)
        return self._seen(*outcome, np.zeros(self.num_envs, bool), games)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Plays the actions of the rows that were `to_play`. The others must be legal, and are ignored.

        `info["learn"]` marks the rows to learn from: those that fired, were paid, or saw their game end.
        """
        batch, players = self._batch.in_play(), self.num_players
        shots = batch.actions.decode(actions, batch.arcs.repeat(players), (self.num_envs,))
        fired = self._to_play().ravel()
        buffer, results = self._shoot(shots.reshape(batch.size, players, -1), reset_finished=True)
        result, truncated = as_arrays(results), self._truncated().repeat(players)
        rewards, terminated = batch.rewards(result), result.terminated.copy()
        learn = (result.ticks > 0) & (fired | (rewards != 0) | terminated | truncated)
        observations, info = self._seen(buffer, results, learn)
        return observations, rewards, terminated, truncated, info

    def game(self, index: int) -> Game:
        """A copy of one game."""
        return self._batch.in_play().game(plain(index)).copy()

    def _seen(
        self, buffer: Array, results: Array, learn: Array, games: Array | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._display.update(self._batch, games)
        labels = {key: values.repeat(self.num_players) for key, values in self._batch.labels().items()}
        rows = np.ones(self.num_envs, bool) if games is None else games.repeat(self.num_players)
        observations, own = self._shown(buffer)
        info = vector_info(labels | {"learn": learn}, results, rows)
        for key, values in own.items():  # The games that go on need these for their next step.
            info[key], info[f"_{key}"] = values, np.ones(self.num_envs, bool)
        return observations, info

"""Many games for several players, as a Gymnasium vector environment in which one policy plays them all."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pegenv.envs.adapter import SavingAdapter
from pegenv.envs.display import METADATA
from pegenv.envs.infos import vector_info
from pegenv.envs.keywords import Keywords
from pegenv.envs.options import read_reset_mask, read_reset_options
from pegenv.envs.players import SeveralPlayers
from pegenv.game import Game
from pegenv.game.shots import as_arrays
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError
from pegenv.support.tables import checked_integer, plain


class PegSelfPlayEnv(SeveralPlayers, SavingAdapter, VectorEnv[Any, Any, Array]):
    """Row `game * players + player` is that player of that game. `pegenv.self_play_env` makes one.

    A game starts again in the step after its last. Seeds, levels and `queue_levels` go by game, not by row.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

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
        self.max_episode_steps, self.num_games = (
            max_episode_steps,
            checked_integer("num_games", num_games, 1, 2**31),
        )
        batch = self._begin(keywords, players, turns, standing, self.num_games, num_threads)
        self.num_players, self.num_envs = batch.levels.players, batch.size * batch.levels.players
        self.single_action_space = batch.actions.space
        self.single_observation_space = self._observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Starts games. `seed` and the option `level` are one, or one a game; `reset_mask` goes by row."""
        given = read_reset_options(options, ("level", "reset_mask"))
        rows = read_reset_mask(given, self.num_envs)
        games = None if rows is None else rows[:: self.num_players]
        if games is not None and (games.repeat(self.num_players) != rows).any():
            raise UserError("a game's players start again together, so reset_mask must have all or none")
        outcome = self._batch.reset(seed := plain(seed), given.get("level"), games)
        self._note_seed(seed)
        return self._seen(*outcome, np.zeros(self.num_envs, bool), games)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Plays the actions of the rows that were `to_play`. The others must be legal, and are ignored.

        `info["learn"]` marks the rows to learn from: those that fired, were paid, or saw their game end.
        """
        batch, players = self._batch.in_play(), self.num_players
        shots = batch.actions.decode(actions, batch.arcs.repeat(players), (self.num_envs,))
        fired = batch.to_play().ravel()
        buffer, results = batch.shoot(shots.reshape(batch.size, players, -1), True, self._truncated())
        result, truncated = as_arrays(results), self._truncated().repeat(players)
        rewards, terminated = batch.rewards(result), result.terminated.copy()
        learn = (result.ticks > 0) & (fired | (rewards != 0) | terminated | truncated)
        observations, info = self._seen(buffer, results, learn)
        return observations, rewards, terminated, truncated, info

    def state(self) -> Array:
        """A row for each game, as the PettingZoo environment's `state` is."""
        return self._states()

    def game(self, index: int) -> Game:
        """A copy of one game."""
        return self._batch.in_play().game(plain(index)).copy()

    def render(self) -> Any:
        """A frame for each row; `"human"` shows the first in a window."""
        frames = self._display.frames(self._batch.in_play())
        rows = (frame for frame in frames for _ in range(self.num_players))
        return None if self.render_mode in (None, "human") else tuple(rows)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):
            self._batch.close()
            self._display.close()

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

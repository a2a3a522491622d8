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
from pegenv.envs.options import read_reset_options
from pegenv.envs.planning import shown
from pegenv.envs.players import SeveralPlayers
from pegenv.game import Game
from pegenv.kernel.rules.records import Array
from pegenv.shots import as_arrays
from pegenv.tables import checked_integer, plain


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
        num_threads: int | None = None,
        max_episode_steps: int | None = None,
        **keywords: Unpack[Keywords],
    ) -> None:
        self.max_episode_steps, self.num_games = (
            max_episode_steps,
            checked_integer("num_games", num_games, 1, 2**31),
        )
        batch = self._begin(keywords, players, turns, self.num_games, num_threads)
        self.num_players, self.num_envs = batch.levels.players, batch.size * batch.levels.players
        self.single_action_space = batch.actions.space
        self.single_observation_space = batch.observation.new_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Starts every game. `seed` and the option `level` are one, or one a game."""
        outcome = self._batch.reset(seed := plain(seed), read_reset_options(options).get("level"))
        self._note_seed(seed)
        return self._seen(*outcome)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Plays the actions of the rows that were `to_play`. The others must be legal, and are ignored."""
        batch, players = self._batch.in_play(), self.num_players
        shots = batch.actions.decode(actions, batch.arcs.repeat(players), (self.num_envs,))
        buffer, results = batch.shoot(shots.reshape(batch.size, players, -1), True, self._truncated())
        result, (observations, info) = as_arrays(results), self._seen(buffer, results)
        truncated = self._truncated().repeat(players)
        return observations, batch.rewards(result), result.terminated.copy(), truncated, info

    def state(self) -> Array:
        """A row for each game, as the PettingZoo environment's `state` is."""
        return self._states()

    def game(self, index: int) -> Game:
        """A copy of one game."""
        return self._batch.in_play().game(plain(index)).copy()

    def render(self) -> Any:
        """A frame for each game; `"human"` shows the first in a window."""
        frames = self._display.frames(self._batch.in_play())
        return None if self.render_mode in (None, "human") else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):
            self._batch.close()
            self._display.close()

    def _seen(self, buffer: Array, results: Array) -> tuple[Any, dict[str, Any]]:
        batch = self._batch
        self._display.update(batch)
        labels = {key: values.repeat(self.num_players) for key, values in batch.labels().items()}
        info = vector_info(
            labels | {"to_play": batch.to_play().ravel()}, results, np.ones(self.num_envs, bool)
        )
        return shown(batch, batch.observation, buffer), info

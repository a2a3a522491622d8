"""What the environments for several players share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.adapter import TruncatingAdapter
from pegenv.envs.batch import Batch
from pegenv.envs.display import Display
from pegenv.envs.levels import levels_for
from pegenv.envs.observations import observation_for, preview
from pegenv.envs.options import read_keywords
from pegenv.envs.planning import observe
from pegenv.errors import CannotSet, UserError, quote
from pegenv.kernel.rules.records import Array
from pegenv.kernel.storage import heads
from pegenv.tables import plain

TYPICAL_SCORE = 10_000


class SeveralPlayers(TruncatingAdapter):
    def _begin(
        self, keywords: Mapping[str, Any], players: int | Sequence[str], turns: bool, games: int, threads: Any
    ) -> Batch:
        options = read_keywords(keywords, ("players", "turns", "max_episode_steps"))
        if not isinstance(plain(turns), bool):
            raise UserError(f"turns must be True or False, not {quote(turns)}")
        if (levels := levels_for(options, players, plain(turns))).players < 2:
            raise UserError("players must be 2 or 3; for one player, use gymnasium.make")
        if options.obs_mode == "preview":
            preview.refuse_several(levels.players)
        self._batch, self._display = Batch(options, games, threads, levels), Display(options)
        return self._batch

    @property
    def turns(self) -> bool:
        return self._batch.levels.turns

    @turns.setter
    def turns(self, turns: bool) -> None:
        raise CannotSet("turns is fixed when the environment is made; make another with it")

    @property
    def state_space(self) -> spaces.Box:
        """Of one game's `state`."""
        pegs: Any = observation_for("pegs", self._batch.options).space
        each = [pegs["scalars"], spaces.Box(0, 1, (2,), np.float32)] * self._batch.levels.players
        space: Any = spaces.flatten_space(
            spaces.Tuple([*each, pegs["settings"], pegs["mask"], pegs["table"]])
        )
        return space

    def _states(self) -> Array:
        batch, players = self._batch.in_play(), self._batch.levels.players
        seen = observe(batch, observation_for("pegs", self._batch.options))
        scores = heads(batch.rows)["progress"]["players"]["score"][:, :players].ravel()
        each = np.column_stack([seen["scalars"], scores / (scores + TYPICAL_SCORE), batch.to_play().ravel()])
        parts = [each, *(seen[key][::players] for key in ("settings", "mask", "table"))]
        return np.concatenate([part.reshape(batch.size, -1) for part in parts], axis=1, dtype=np.float32)

"""What the environments for several players share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs.adapter import TruncatingAdapter
from pegenv.envs.batch import Batch, Outcome
from pegenv.envs.copies import fork
from pegenv.envs.display import Display
from pegenv.envs.options import read_keywords
from pegenv.envs.planning import Planning, observe, shown
from pegenv.envs.task.levels import levels_for
from pegenv.envs.task.observations import observation_for
from pegenv.envs.vector import PegVectorEnv
from pegenv.game.shots import with_knobs
from pegenv.kernel.rules.shot import SITS_OUT
from pegenv.kernel.state.records import Array
from pegenv.support.errors import CannotSet, UserError, quote
from pegenv.support.tables import plain

TYPICAL_SCORE, TYPICAL_BALLS = 10_000, 5
_FOR_AGENTS = {"num_envs", "single_action_space", *(name for name in vars(Planning) if name[0] != "_")}


class SeveralPlayers(TruncatingAdapter):
    _standing = False

    def _begin(
        self,
        keywords: Mapping[str, Any],
        players: int | Sequence[str],
        turns: bool,
        standing: bool,
        games: int,
        threads: Any,
    ) -> Batch:
        options = read_keywords(keywords, ("players", "turns", "standing", "max_episode_steps"))
        for name, value in (("turns", turns), ("standing", standing)):
            if not isinstance(plain(value), bool):
                raise UserError(f"{name} must be True or False, not {quote(value)}")
        if (levels := levels_for(options, players, plain(turns))).players < 2:
            raise UserError("players must be 2 or 3; for one player, use gymnasium.make")
        if options.obs_mode == "preview":
            raise UserError('obs_mode="preview" is for one player; give several players "features" or "pegs"')
        self._batch, self._display = Batch(options, games, threads, levels), Display(options)
        self._standing = bool(standing)
        return self._batch

    def alone(self) -> PegVectorEnv:
        """A vector environment to look ahead on: each player's game as it stands, as if it played alone.

        The game of a player who is not `to_play` counts as finished there.
        """
        batch, count = self._batch.in_play(), self._batch.levels.players
        games, players = np.divmod(every := np.arange(batch.size * count), count)
        levels = batch.levels.lent(players=1, given_players=1, turns=False)
        twin = fork(batch, games, batch.options.model_copy(update={"render_mode": None}), levels)
        twin.last_shots, head = batch.last_shots[games, players, None], twin.rows.heads
        for each in (head["rules"]["cannons"], head["progress"]["players"]):
            each[:, 0] = each[every, players]
        head["rules"]["players"], head["progress"]["over"] = 1, ~self._to_play().ravel()
        return PegVectorEnv._over(twin, self._max_steps)

    def state(self) -> Array:
        """A row for each game: the whole of it as one vector, for a critic that sees everything."""
        batch, players = self._batch.in_play(), self._batch.levels.players
        seen = observe(batch, observation_for("pegs", self._batch.options))
        scores = batch.rows.heads["progress"]["players"]["score"][:, :players].ravel()
        each = np.column_stack([seen["scalars"], scores / (scores + TYPICAL_SCORE), self._to_play().ravel()])
        parts = [each, *(seen[key][::players] for key in ("settings", "mask", "table"))]
        return np.concatenate([part.reshape(batch.size, -1) for part in parts], axis=1, dtype=np.float32)

    def __getattr__(self, name: str) -> Any:
        """So that an agent can play here as in any vector environment."""
        if name not in _FOR_AGENTS or not self._batch.started:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self.alone(), name)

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

    def _to_play(self) -> Array:
        """(boards, players): who fires in the next step.

        In turns, that is whoever has fired least, counting round from one that a game's seed picks.
        """
        head, count = self._batch.rows.heads, self._batch.levels.players
        rules, players = head["rules"], head["progress"]["players"][:, :count]
        able = (players["balls_left"] > 0) & (head["progress"]["over"] == 0)[:, None]
        if not self.turns:
            return able
        # A ball that the bucket gave back has gone from the one count to the other.
        given = (rules["balls"] + rules["free_balls"])[:, None] + players["earned"]
        fired = given - players["balls_left"] - players["free_balls"]
        seat = (np.arange(count) - self._batch.counters["deal"][:, None]) % count
        place = np.where(able, fired * count + seat, 2**31)
        return able & (place == place.min(axis=1, keepdims=True))

    def _shoot(self, shots: Array, reset_finished: bool) -> Outcome:
        """Plays those of (boards, players, knobs) legal shots that are due."""
        batch = self._batch
        if not self.turns:
            return batch.shoot(shots, reset_finished, self._truncated())
        firing, timed = self._to_play(), with_knobs(shots, 4)
        timed[~firing, 3] = SITS_OUT
        try:
            return batch.shoot(timed, reset_finished, self._truncated())
        finally:
            batch.last_shots = timed[..., : shots.shape[2]] * firing[..., None]

    def _observation_space(self) -> spaces.Space[Any]:
        space = self._batch.observation.new_space()
        standing = spaces.Box(-1, 1, (3,), np.float32)
        return spaces.Dict(observation=space, standing=standing) if self._standing else space

    def _shown(self, buffer: Array) -> tuple[Any, dict[str, Array]]:
        """Each player's observation, and what its `info` has that a lone player's has not."""
        batch, to_play = self._batch, self._to_play().ravel()
        count = batch.levels.players
        players = batch.rows.heads["progress"]["players"][:, :count]
        rivals = (np.arange(count)[:, None] + np.arange(1, count)) % count
        lead = (players["score"] - players["score"][:, rivals].max(axis=2)).ravel()
        seen = shown(batch, batch.observation, buffer)
        if self._standing:
            balls = players["balls_left"][:, rivals].max(axis=2).ravel()
            columns = lead / (abs(lead) + TYPICAL_SCORE), to_play, balls / (balls + TYPICAL_BALLS)
            seen = {"observation": seen, "standing": np.stack(columns, axis=1, dtype=np.float32)}
        return seen, {"to_play": to_play, "lead": lead}

"""What a vector environment offers an agent that plans. Nothing here changes a board."""

from operator import itemgetter
from typing import Any, Literal, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from pegenv.envs.adapter import TruncatingAdapter
from pegenv.envs.arrays import Bodies, Conditions, Traces, bodies_of, conditions_of, traces_of
from pegenv.envs.batch import Batch
from pegenv.envs.copies import onlooker
from pegenv.envs.options import read_options
from pegenv.envs.streams import fill_noisy, fill_shots, fill_uniform
from pegenv.envs.task.observations import Observation, observation_for, preview
from pegenv.envs.task.observations.own import in_groups, interleaved, mapped
from pegenv.game import Game
from pegenv.game.shots import (
    SHOT_BYTES,
    Previews,
    ShotResult,
    as_arrays,
    as_integers,
    checked_contacts,
    play,
    preview_records,
    refuse_illegal,
    with_knobs,
)
from pegenv.kernel.results import PREVIEW, RESULT
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError
from pegenv.support.tables import as_array, plain, refuse_too_many


class Status(NamedTuple):
    """Every board's counters."""

    score: Array
    coins: Array
    quota: Array
    """0 for the objective `clear`."""
    balls_left: Array
    free_balls: Array
    streak: Array
    orange_left: Array
    pickups_left: Array
    won: Array


class Afterstates(NamedTuple):
    """The fields of a `ShotResult`, as (num_envs, k) arrays, and what the environment would make of each."""

    reward: Array
    """The shot's score, whatever the `reward_mode`."""
    ticks: Array
    pegs_cleared: Array
    caught: Array
    balls_left: Array
    streak: Array
    coins: Array
    orange_cleared: Array
    pickups: Array
    score: Array
    terminated: Array
    won: Array
    env_reward: Array
    """What `step` would pay, under `reward_mode` and `reward_scale`."""
    observation: Any
    """What `step` would show, before any reset, with (num_envs, k) as its first axes."""


class Planning(TruncatingAdapter):
    """`shots` are integers of shape (num_envs, k, 3), or 4 with a wait. A terminated game's results are 0.

    A wrong shape or an illegal shot raises `ValueError`, and a call before the first reset `ResetNeeded`.
    """

    _player = 0  # Whose counters and observations are shown.

    @overload
    def simulate(self, shots: ArrayLike, observe: Literal[False] = False) -> ShotResult[Array, Array]: ...
    @overload
    def simulate(self, shots: ArrayLike, observe: Literal[True]) -> Afterstates: ...
    def simulate(self, shots: ArrayLike, observe: bool = False) -> Any:
        """What each shot would do if played exactly.

        Args:
            shots: (num_envs, k, 3) integers, or 4 with a wait. The other methods take the same.
            observe: Add the `observation` that each would lead to, and its `env_reward`.

        Returns:
            (num_envs, k) arrays, which are 0 for a terminated game.

        Raises:
            ValueError: The shape is wrong, or a shot is illegal. So do the other methods that take shots.
        """
        batch, tries = self._batch.in_play(), self._per_board(shots, RESULT.itemsize)
        if not observe:
            return as_arrays(play(batch.thread_pool, batch.rows, tries[:, :, None])[:, :, 0])
        if not tries.size:
            raise UserError("there must be a shot for each board, to observe what it leads to")
        boards, (buffer, records) = batch.after(tries)
        records[records["ticks"] == 0] = 0
        results, seen = as_arrays(records.reshape(tries.shape[:2])), shown(boards, batch.observation, buffer)
        seen = mapped(batch.observation.space, lambda part: in_groups(part, *tries.shape[:2]), seen)
        return Afterstates._make((*results, batch.rewards(results), seen))

    def trace(self, shots: ArrayLike, contacts: int | None = None) -> Traces:
        """The path of each shot's first ball: all of it, or its aim preview up to so many `contacts`."""
        batch = self._batch.in_play()
        tries = self._per_board(shots, 3 * 8 * int(batch.rows.heads["rules"]["ball_life"].max()))
        return traces_of(batch, tries, NO_LIMIT if contacts is None else checked_contacts(contacts))

    def preview(self, shots: ArrayLike, contacts: int = 2) -> Previews:
        """Where each shot's aim preview leads within so many `contacts`, as (num_envs, k) arrays."""
        batch, tries = self._batch.in_play(), self._per_board(shots, PREVIEW.itemsize)
        records = preview_records(batch.thread_pool, batch.rows, tries, checked_contacts(contacts))
        return Previews._make(records[field] for field in Previews._fields)

    def describe(self, shots: ArrayLike) -> Array:
        """The columns that the `preview` observation would have for these shots: (num_envs, channels, k)."""
        batch, tries = self._batch.in_play(), self._per_board(shots, PREVIEW.itemsize + preview.COLUMN_BYTES)
        positions = batch.actions.positions(with_knobs(tries, batch.actions.knobs), batch.arcs)
        return preview.describe(batch, tries, positions)["shots"]

    def decode(self, actions: ArrayLike) -> Array:
        """The shots that actions stand for: one action a board, or k."""
        batch, actions = self._batch, as_array(actions)
        many = actions.ndim == 2 + len(batch.actions.space.shape or ())
        shots = batch.actions.decode(
            actions, batch.arcs, (batch.size, actions.shape[1]) if many else (batch.size,)
        )
        return shots if many else shots[:, 0]

    def encode(self, shots: ArrayLike) -> Array:
        """The actions that come nearest to shots: one shot a board, or k. It is the inverse of `decode`."""
        batch, given = self._batch.in_play(), as_array(shots)
        tries = as_integers(given[:, None] if given.ndim == 2 else given, (batch.size, "k"))
        refuse_illegal(batch.rows, tries)
        if tries[..., batch.actions.knobs :].any():
            raise UserError("a shot with a wait has no action here; make the environment with timing=True")
        actions = batch.actions.encode(with_knobs(tries, batch.actions.knobs), batch.arcs)
        return actions[:, 0] if given.ndim == 2 else actions

    def random(self, k: int, stream: int = 0) -> Array:
        """(num_envs, k) numbers in [0, 1), fixed by each board's seed and its turn. Each `stream` differs."""
        refuse_too_many(self._batch.size * plain(k), "numbers", 8)
        numbers = np.empty((self._batch.size, plain(k)))
        fill_uniform(self._batch.in_play().counters, _stream(stream), numbers)
        return numbers

    def random_shots(self, k: int, stream: int = 0) -> Array:
        """k uniformly random shots for each board, fixed as `random` is. With `timing` they wait too."""
        batch = self._batch.in_play()
        refuse_too_many(batch.size * plain(k), "shots", SHOT_BYTES)
        shots = np.empty((batch.size, plain(k), batch.actions.knobs), np.int64)
        fill_shots(batch.counters, _stream(stream), batch.arcs, batch.actions.longest_wait, shots)
        return shots

    def tremble(self, shots: ArrayLike, stream: int = 0, noise: float | None = None) -> Array:
        """The shots with `noise` added, by default `shot_noise`. This does not foretell the real noise."""
        batch, noisy = self._batch.in_play(), self._per_board(shots, SHOT_BYTES).copy()
        noise = batch.options.shot_noise if noise is None else read_options({"shot_noise": noise}).shot_noise
        fill_noisy(batch.counters, _stream(stream), noise, batch.rows.heads["rules"].copy(), noisy)
        return noisy

    def observe(self, obs_mode: Any = None) -> Any:
        """The present observations, in any mode: a name, or one of your own."""
        batch = self._batch.in_play()
        observation = batch.observation if obs_mode is None else _observation(batch, obs_mode)
        own = itemgetter(slice(self._player, None, batch.levels.players))
        return mapped(observation.space, own, observe(batch, observation))

    def bodies(self) -> Bodies:
        """Every peg and fixture, as read-only (num_envs, bodies) arrays."""
        return bodies_of(self._batch.in_play())

    def conditions(self) -> Conditions:
        """Every board's level, time, size, gravity and bucket, as read-only (num_envs,) arrays."""
        return conditions_of(self._batch.in_play(), self._player)

    def status(self) -> Status:
        """Every board's counters, as (num_envs,) arrays."""
        head = self._batch.in_play().rows.heads
        progress, player = head["progress"], head["progress"]["players"][:, self._player]
        counters = {
            field: player[field] for field in ("score", "coins", "balls_left", "free_balls", "streak")
        }
        counters |= {field: progress[field] for field in ("orange_left", "pickups_left")}
        return Status(
            **{field: values.astype(np.int64) for field, values in counters.items()},
            quota=np.maximum(head["rules"]["quota"], 0, dtype=np.int64),
            won=player["won"] != 0,
        )

    def hp(self) -> Array:
        """(num_envs, bodies): the hp left. A peg that only the finale cleared keeps its own."""
        return self._batch.in_play().rows.body_states()["hp"].astype(np.int64)

    def present(self) -> Array:
        """(num_envs, bodies): which bodies are still there."""
        return self._batch.in_play().rows.bodies_present()

    def game(self, index: int) -> Game:
        """A copy of one board's game."""
        return self._batch.in_play().game(plain(index)).copy()

    def view(self, indices: Any) -> "BatchView":
        """The boards at `indices` as they stand, with these methods and the same random numbers."""
        view = BatchView(self._batch.in_play().some(indices), self._player)
        view._max_steps = self._max_steps
        return view

    @property
    def longest_wait(self) -> int:
        """The ticks that an action's wait reaches, or 0 without `timing`."""
        return self._batch.actions.longest_wait

    @property
    def arcs(self) -> Array:
        """How far each board's cannon turns either way, in degrees times its `aim_steps`."""
        return self._batch.arcs.copy()

    @property
    def finished(self) -> Array:
        """Which boards' games have terminated, or have been truncated."""
        return (self._batch.in_play().rows.heads["progress"]["over"] != 0) | self._truncated()

    @property
    def last_shots(self) -> Array:
        """(num_envs, 3), or 4 with `timing`: the last step's shots as really played, noise included."""
        return self._batch.last_shots[:, self._player].copy()

    def _per_board(self, shots: ArrayLike, result_bytes: int) -> Array:
        if self._batch.levels.players > 1:
            raise UserError("an observation cannot try out shots in a game for several players")
        tries = as_integers(shots, (self._batch.size, "k"), result_bytes)
        refuse_illegal(self._batch.rows, tries)
        return tries


class BatchView(Planning):
    """Boards to look at, as one player sees them. An observation of the user's is called with one."""

    def __init__(self, batch: Batch, player: int = 0) -> None:
        self._batch, self._player, self.num_envs = batch, player, batch.size

    @property
    def unwrapped(self) -> Self:
        return self


def shown(batch: Batch, observation: Observation, buffer: Array) -> Any:
    """The observations of each board and player, after a step that wrote `buffer`."""
    if observation.write:
        return observation.layout.arrays(buffer)
    return observe(batch, observation)


def observe(batch: Batch, observation: Observation) -> Any:
    """The same at any time."""
    refuse_too_many(batch.size, "boards observed", batch.levels.players * observation.size)
    if observation.look:
        return observation.look(batch)
    if observation.own is None:
        return observation.layout.arrays(batch.write(observation))
    views = [observation.own(BatchView(batch, player)) for player in range(batch.levels.players)]
    return mapped(observation.space, interleaved, *views) if len(views) > 1 else views[0]


def observe_game(game: Game, obs_mode: Any, **keywords: Any) -> Any:
    """`Game.observe`: the first player's observation."""
    batch = onlooker(game, **keywords)
    observation = _observation(batch, obs_mode)
    return observation.one_by_one(observe(batch, observation), [0])[0]


def _observation(batch: Batch, obs_mode: Any) -> Observation:
    return observation_for(read_options({"obs_mode": obs_mode}).obs_mode, batch.options)


def _stream(stream: int) -> int:
    return int(plain(stream)) % 2**60  # Never negative, which would reach the environment's own streams.

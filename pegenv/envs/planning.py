"""What a vector environment offers an agent that plans. Nothing here changes a board."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pegenv import shots as kernel_shots
from pegenv.envs.adapter import TruncatingAdapter
from pegenv.envs.observations import OBSERVATIONS
from pegenv.envs.options import read_options
from pegenv.envs.streams import fill_noisy, fill_shots, fill_uniform
from pegenv.game import Game
from pegenv.kernel.rules.records import Array
from pegenv.kernel.storage import bodies_present, body_states, heads
from pegenv.shots import Previews, ShotResult, as_arrays, as_integers, refuse_illegal
from pegenv.tables import as_array, plain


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


class Planning(TruncatingAdapter):
    """`shots` are integers of shape (num_envs, k, 3), or 4 with a wait. A terminated game's results are 0.

    A wrong shape or an illegal shot raises `ValueError`, and a call before the first reset `ResetNeeded`.
    """

    def simulate(self, shots: ArrayLike) -> ShotResult[Array, Array]:
        """What each shot would do if played exactly, as (num_envs, k) arrays."""
        batch = self._batch.in_play()
        return as_arrays(
            kernel_shots.play(batch.thread_pool, batch.rows, self._per_board(shots)[:, :, None])[:, :, 0]
        )

    def preview(self, shots: ArrayLike, contacts: int = 2) -> Previews:
        """Where each shot's aim preview leads within so many `contacts`, as (num_envs, k) arrays."""
        batch = self._batch.in_play()
        return kernel_shots.preview(batch.thread_pool, batch.rows, self._per_board(shots), contacts)

    def decode(self, actions: ArrayLike) -> Array:
        """The shots that actions stand for: one action a board, or k."""
        batch, actions = self._batch, as_array(actions)
        many = actions.ndim == 2 + len(batch.actions.space.shape or ())
        shots = batch.actions.decode(
            actions, batch.arcs, (batch.size, actions.shape[1]) if many else (batch.size,)
        )
        return shots if many else shots[:, 0]

    def random(self, k: int, stream: int = 0) -> Array:
        """(num_envs, k) numbers in [0, 1), fixed by each board's seed and its turn. Each `stream` differs."""
        numbers = np.empty((self._batch.size, plain(k)))
        fill_uniform(self._batch.in_play().counters, _stream(stream), numbers)
        return numbers

    def random_shots(self, k: int, stream: int = 0) -> Array:
        """k uniformly random shots for each board, fixed as `random` is. With `timing` they wait too."""
        batch = self._batch.in_play()
        shots = np.empty((batch.size, plain(k), batch.actions.knobs), np.int64)
        fill_shots(batch.counters, _stream(stream), batch.arcs, batch.actions.longest_wait, shots)
        return shots

    def tremble(self, shots: ArrayLike, stream: int = 0, noise: float | None = None) -> Array:
        """The shots with `noise` added, by default `shot_noise`. This does not foretell the real noise."""
        batch, noisy = self._batch.in_play(), self._per_board(shots).copy()
        refuse_illegal(batch.rows, noisy)
        noise = batch.options.shot_noise if noise is None else read_options({"shot_noise": noise}).shot_noise
        fill_noisy(batch.counters, _stream(stream), noise, heads(batch.rows)["rules"].copy(), noisy)
        return noisy

    def observe(self, obs_mode: str | None = None) -> Any:
        """The present observations, in any mode."""
        batch = self._batch.in_play()
        return batch.observe(OBSERVATIONS[read_options({"obs_mode": obs_mode or self.obs_mode}).obs_mode])

    def status(self) -> Status:
        """Every board's counters, as (num_envs,) arrays."""
        head = heads(self._batch.in_play().rows)
        progress, player = head["progress"], head["progress"]["players"][:, 0]
        counters = {
            field: player[field] for field in ("score", "coins", "balls_left", "free_balls", "streak")
        }
        counters |= {field: progress[field] for field in ("orange_left", "pickups_left")}
        return Status(
            **{field: values.astype(np.int64) for field, values in counters.items()},
            quota=np.maximum(head["rules"]["quota"], 0),
            won=player["won"] != 0,
        )

    def hp(self) -> Array:
        """(num_envs, bodies): the hp left. A peg that only the last sweep cleared keeps its own."""
        return body_states(self._batch.in_play().rows)["hp"].astype(np.int64)

    def present(self) -> Array:
        """(num_envs, bodies): which bodies are still there."""
        return bodies_present(self._batch.in_play().rows)

    def game(self, index: int) -> Game:
        """A copy of one board's game."""
        return self._batch.in_play().game(plain(index)).copy()

    @property
    def arcs(self) -> Array:
        """How far each board's cannon turns either way, in degrees times its `aim_steps`."""
        return self._batch.arcs.copy()

    @property
    def finished(self) -> Array:
        """Which boards' games have terminated, or have been truncated."""
        return (heads(self._batch.in_play().rows)["progress"]["over"] != 0) | self._truncated()

    @property
    def last_shots(self) -> Array:
        """(num_envs, 3), or 4 with `timing`: the last step's shots as really played, noise included."""
        return self._batch.last_shots[:, 0].copy()

    def _per_board(self, shots: ArrayLike) -> Array:
        return as_integers(shots, (self._batch.size, "k"))


def _stream(stream: int) -> int:
    return int(plain(stream)) % 2**60  # Never negative, which would reach the environment's own streams.

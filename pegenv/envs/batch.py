"""A batch of boards in play. Every environment is a thin adapter over one."""

import functools
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from pegenv.envs.actions import ActionMode, Actions
from pegenv.envs.canvas import views_of
from pegenv.envs.observations import NUMBERS, OBSERVATIONS, Observation
from pegenv.envs.options import Options
from pegenv.envs.recycling import Recycler
from pegenv.envs.source import Source
from pegenv.envs.step import DEAL, LOOK, SHOOT, SHOOT_OR_DEAL, SKIP, advance
from pegenv.envs.streams import COUNTERS, branch_seeds
from pegenv.errors import UserError, quote
from pegenv.game import Game
from pegenv.kernel.cores import usable_cores
from pegenv.kernel.results import RESULT
from pegenv.kernel.rules.records import Array
from pegenv.kernel.threads import ThreadPool
from pegenv.saving import export_progress, import_progress, refuse_other_format
from pegenv.tables import checked_integer, plain

MAX_BATCH_BYTES = 8 * 2**30  # For the boards and one set of observations.
MAX_THREADS = 1024
_COUNTER_FIELDS = ("seed", "games", "turns", "level")


class Outcome(NamedTuple):
    """An observation and a RESULT record for each board and player."""

    canvas: Array
    results: Array


class Batch:
    def __init__(
        self, options: Options, size: int, threads: int | None = 1, source: Source | None = None
    ) -> None:
        self.source = source or Source(options)
        self.adopt(options)
        self.observation = OBSERVATIONS[options.obs_mode]
        most = MAX_BATCH_BYTES // (self.source.row_size + self.observation.layout.size)
        self.size = checked_integer("num_envs", size, 1, most)
        self.thread_pool = ThreadPool(
            usable_cores() if threads is None else checked_integer("num_threads", threads, 1, MAX_THREADS)
        )
        self.actions = Actions(ActionMode[options.action_mode.upper()], options.action_bins, self.source.arc)
        self.rows = np.zeros((self.size, self.source.row_size), np.uint8)
        self.counters = np.zeros(self.size, COUNTERS)
        self.arcs = np.full(self.size, self.source.arc, np.int64)
        self.last_shots = np.zeros((self.size, self.source.players, 3), np.int64)
        self.started = self._seeded = False
        self._canvases = self._new_canvases(self.observation)
        self._shoot, self._shoot_or_deal = (
            np.full(self.size, order, np.int64) for order in (SHOOT, SHOOT_OR_DEAL)
        )

    def adopt(self, options: Options) -> None:
        """Takes on options that differ from the present ones in reward, noise or rendering."""
        self.options, self._setup = options, self.source.setup.copy()
        self._setup["noise"] = options.shot_noise
        self._rewards_wins, self._reward_scale = options.reward_mode == "win", options.reward_scale

    def seeds(self) -> Array:
        """Each board's seed. Until there are any, they are drawn as if from one seed."""
        if not self._seeded:
            self.counters["seed"] = np.random.default_rng().integers(2**62) + np.arange(self.size)
            self._seeded = True
        return self.counters["seed"].astype(np.uint64)

    def reseed(self, boards: Any, seeds: Array) -> None:
        """Starts some boards' random streams again. Their games go on."""
        self.seeds()
        self.counters["seed"][boards], self.counters["games"][boards] = seeds, 0

    def reset(self, seeds: Any = None, levels: Any = None, mask: Array | None = None) -> Outcome:
        """Starts games. `seeds` is one seed (board i gets `seed + i`) or one a board; so is `levels`."""
        if mask is not None and not self.started:
            raise UserError("reset all the boards once before resetting some with reset_mask")
        chosen = np.ones(self.size, bool) if mask is None else mask
        given, values = self._read_seeds(seeds)
        orders = np.where(chosen, self._read_levels(levels), LOOK)
        self.reseed(given & chosen, values[given & chosen])
        self.started = True
        return self.carry_out(orders)

    def reset_alone(self, seed: int | None, level: int | None) -> Outcome:
        """`reset` for a batch of one, from checked values. A `Game` on the old row keeps it."""
        self.rows = np.empty_like(self.rows)
        if seed is None and self.started:
            return self.carry_out(np.array([DEAL if level is None else level]))
        return self.reset(seed, level)

    def in_play(self) -> "Batch":
        if not self.started:
            raise ResetNeeded("there is no game yet; call reset() first")
        return self

    def shoot(self, shots: Array, deal_finished: bool = False, cut_short: Array | None = None) -> Outcome:
        """Plays (boards, players, 3) legal shots, and leaves them as the hand really played them.

        The boards in the mask `cut_short` count as finished.
        """
        self.last_shots = shots
        orders = self._shoot_or_deal if deal_finished else self._shoot
        if cut_short is not None:
            orders = np.where(cut_short, DEAL if deal_finished else LOOK, orders)
        return self.carry_out(orders)

    def deal(self, finished: Array, canvas: Array) -> Array:
        """Starts games on some boards and draws them on `canvas`. Only their results are filled in."""
        return self.carry_out(np.where(finished, DEAL, SKIP), canvas).results

    def look(self, observation: Observation) -> Any:
        canvas = self._canvases if observation is self.observation else self._new_canvases(observation)
        outcome = self.carry_out(np.full(self.size, LOOK, np.int64), canvas.fresh(), observation)
        return observation.layout.arrays(outcome.canvas)

    def carry_out(
        self, orders: Array, canvas: Array | None = None, observation: Observation | None = None
    ) -> Outcome:
        source, canvas = self.source, self._canvases.fresh() if canvas is None else canvas
        results = np.empty(self.size * source.players, RESULT)
        self.thread_pool.run(
            advance, self.size, self._setup, source.library, self.rows, self.counters, self.arcs,
            orders, self.last_shots, results, NUMBERS[observation or self.observation], views_of(canvas),
        )  # fmt: skip
        return Outcome(canvas, results)

    def rewards(self, scores: Any, won: Any) -> Any:
        """From the `reward` and `won` of shots that were just played: arrays, or plain numbers."""
        return (won if self._rewards_wins else scores) * self._reward_scale

    def game(self, board: int) -> Game:
        """A `Game` that plays on a board's own row."""
        level, row = int(self.counters["level"][board]), self.rows[board]
        return Game._playing_on(row, functools.partial(self.source.board, level), self.source.kinds(level))

    def fork(self, boards: Array, options: Options) -> "Batch":
        """Copies of some boards, each with a random stream of its own."""
        twin = Batch(options, len(boards), self.thread_pool.threads, self.source)
        twin.rows, twin.counters, twin.arcs = self.rows[boards], self.counters[boards], self.arcs[boards]
        seeds = np.empty(len(boards), np.int64)
        branch_seeds(self.counters, boards, np.zeros(self.size, np.int64), seeds)
        twin.counters["seed"], twin.last_shots = seeds, self.last_shots[boards]
        twin.started = twin._seeded = True
        return twin

    def snapshot(self) -> "Batch":
        """A copy of the boards as they stand, to look at. It shares everything else."""
        twin = Batch.__new__(Batch)
        vars(twin).update(vars(self), rows=self.rows.copy(), counters=self.counters.copy())
        return twin

    def get_state(self) -> dict[str, Any]:
        counters = {field: self.counters[field].copy() for field in _COUNTER_FIELDS}
        return {
            **export_progress(self.rows),
            **counters,
            "last_shots": self.last_shots.copy(),
            "levels_from": self.source.identity,
            "level_pool": _describe(self.source.pool),
        }

    def set_state(self, state: Mapping[str, Any], check_pool: bool = True) -> None:
        refuse_other_format(state)
        if state.get("levels_from") != self.source.identity:
            raise UserError(
                f"this state is of {state.get('levels_from')}, and the environment has {self.source.identity}"
            )
        # On a twin, so that a damaged state changes nothing.
        twin = Batch(self.options, self.size, source=self.source)
        try:
            if len(state["level"]) != self.size:
                raise UserError(f"it has {len(state['level'])} boards, and the environment {self.size}")
            twin.carry_out(twin._read_levels(state["level"]))
            import_progress(twin.rows, state)
            for field in _COUNTER_FIELDS:
                twin.counters[field] = state[field]
            twin.last_shots[:] = state.get("last_shots", 0)  # Release 0.1 stored none.
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"this state does not fit: {error}") from None
        if check_pool:
            self._refuse_stray_levels(twin.counters["level"], state.get("level_pool"))
        self.rows, self.counters, self.arcs, self.last_shots = (
            twin.rows,
            twin.counters,
            twin.arcs,
            twin.last_shots,
        )
        self.started = self._seeded = True

    def close(self) -> None:
        """Lets go of threads and spare memory. The batch can still be played."""
        self.thread_pool.close()
        self._canvases = self._new_canvases(self.observation)

    def _new_canvases(self, observation: Observation) -> Recycler:
        return Recycler(self.size * self.source.players * observation.layout.size)

    def _refuse_stray_levels(self, levels: Array, their_pool: Any) -> None:
        """A state of this same pool may be on any level, since `reset` can pick one outside it."""
        pool = self.source.pool
        stray = levels[(levels < pool.start) | (levels >= pool.stop)]
        if not len(stray) or str(their_pool) == _describe(pool):
            return
        message = (
            f"this state is on level {stray[0]}, and the environment plays {_describe(pool)}; "
            "give it the split, start_level and num_levels that the state was saved with"
        )
        if their_pool is not None:
            raise UserError(message)
        warnings.warn(message, stacklevel=4)  # Release 0.1 stored no pool, so the state may be right.

    def _read_seeds(self, seeds: Any) -> tuple[Array, Array]:
        """Which boards are given a seed, and the seeds' 64 bits."""
        if seeds is None:
            return np.zeros(self.size, bool), np.zeros(self.size, np.int64)
        if not isinstance(seeds, Sequence):
            values = np.arange(self.size, dtype=np.uint64) + np.uint64(checked_seed(seeds))
            return np.ones(self.size, bool), values.view(np.int64)
        if len(seeds) != self.size:
            raise UserError(
                f"seed must be one number, or one for each of the {self.size} boards, not {len(seeds)}"
            )
        values = np.array([0 if seed is None else checked_seed(seed) for seed in seeds], np.uint64)
        return np.array([seed is not None for seed in seeds]), values.view(np.int64)

    def _read_levels(self, levels: Any) -> Array:
        levels = plain(levels)
        if not isinstance(levels, Sequence) or isinstance(levels, str):
            return np.full(self.size, DEAL if levels is None else self.source.checked_level(levels), np.int64)
        if len(levels) != self.size:
            raise UserError(
                f"level must be one number, or one for each of the {self.size} boards, not {len(levels)}"
            )
        return np.array(
            [DEAL if level is None else self.source.checked_level(level) for level in levels], np.int64
        )

    def __reduce__(self) -> tuple[Any, ...]:
        options = dict(self.options) | {"board": [board.to_dict() for board in self.source.given] or None}
        state = self.get_state() if self.started else None
        seeds = self.counters["seed"].tolist() if self._seeded and not self.started else None
        return _revive, (
            options,
            self.source.given_players,
            self.size,
            self.thread_pool.threads,
            state,
            seeds,
        )


def _revive(
    keywords: dict[str, Any], players: Any, size: int, threads: int, state: Any, seeds: Any = None
) -> Batch:
    options = Options.model_construct(**keywords)  # They were checked when the first batch was made.
    batch = Batch(options, size, threads, Source(options, players))
    if state is not None:
        batch.set_state(state, check_pool=False)
    if seeds is not None:
        batch.reseed(slice(None), seeds)
    return batch


def _describe(pool: range) -> str:
    return f"levels {pool[0]} to {pool[-1]}"


def checked_seed(given: Any) -> int:
    seed = plain(given)
    if isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed < 2**64:
        raise UserError(f"a seed is a whole number from 0 to 2^64 - 1, not {quote(seed)}")
    return seed

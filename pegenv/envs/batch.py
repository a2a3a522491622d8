"""A batch of boards in play. Every environment is a thin adapter over one."""

import functools
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded

from pegenv.envs.actions import ACTIONS
from pegenv.envs.levels import Levels, levels_for
from pegenv.envs.observations import NUMBERS, OBSERVATIONS, Observation
from pegenv.envs.observations.recycling import Recycler
from pegenv.envs.options import Options
from pegenv.envs.rewards import REWARDS
from pegenv.envs.step import OBSERVE, RESET, SHOOT, SHOOT_OR_RESET, SKIP, advance
from pegenv.envs.streams import COUNTERS, branch_seeds, read_seeds
from pegenv.errors import UserError
from pegenv.game import Game
from pegenv.kernel.cores import usable_cores
from pegenv.kernel.results import RESULT
from pegenv.kernel.rules.records import Array
from pegenv.kernel.threads import ThreadPool
from pegenv.saving import export_progress, import_progress, refuse_other_format
from pegenv.shots import ShotResult
from pegenv.tables import checked_integer

MAX_BATCH_BYTES = 8 * 2**30  # For the boards and one set of observations.
MAX_THREADS = 1024
_COUNTER_FIELDS = ("seed", "games", "turns", "level")
Outcome: TypeAlias = tuple[Array, Array]  # The observations' buffer, and a RESULT for each board and player.


class Batch:
    """Boards with a task. Its four parts are levels, actions, an observation and a reward."""

    def __init__(
        self, options: Options, size: int, threads: int | None = 1, levels: Levels | None = None
    ) -> None:
        self.levels = levels or levels_for(options)
        self.adopt(options)
        self.observation = OBSERVATIONS[options.obs_mode]
        most = MAX_BATCH_BYTES // (self.levels.row_size + self.observation.layout.size)
        self.size = checked_integer("num_envs", size, 1, most)
        self.thread_pool = ThreadPool(
            usable_cores() if threads is None else checked_integer("num_threads", threads, 1, MAX_THREADS)
        )
        knobs = self.levels.knobs(options.timing)
        self.actions = ACTIONS[options.action_mode](knobs, options.action_bins)
        self.rows = np.zeros((self.size, self.levels.row_size), np.uint8)
        self.counters = np.zeros(self.size, COUNTERS)
        self.arcs = np.full(self.size, knobs.arc, np.int64)
        self.last_shots = np.zeros((self.size, self.levels.players, self.actions.knobs), np.int64)
        self.started = self._seeded = False
        self._views = self.size * self.levels.players  # Each player sees each board.
        self._buffers = self._new_buffers(self.observation)
        self._shoot, self._shoot_or_reset = (
            np.full(self.size, order, np.int64) for order in (SHOOT, SHOOT_OR_RESET)
        )

    def adopt(self, options: Options) -> None:
        """Takes on options that differ from the present ones in reward, noise or rendering."""
        self.options, self._setup = options, self.levels.setup.copy()
        self._setup["noise"] = options.shot_noise
        self._reward, self._reward_scale = REWARDS[options.reward_mode], options.reward_scale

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
        given, values = read_seeds(seeds, self.size)
        orders = np.where(chosen, self.levels.orders(levels, self.size), OBSERVE)
        self.reseed(given & chosen, values[given & chosen])
        self.started = True
        return self.carry_out(orders)

    def reset_alone(self, seed: int | None, level: int | None) -> Outcome:
        """`reset` for a batch of one, from a checked seed. A `Game` on the old row keeps it."""
        order = self.levels.order(level)
        self.rows = np.empty_like(self.rows)
        return self.carry_out(np.array([order])) if seed is None and self.started else self.reset(seed, level)

    def in_play(self) -> "Batch":
        if not self.started:
            raise ResetNeeded("there is no game yet; call reset() first")
        return self

    def shoot(self, shots: Array, reset_finished: bool = False, cut_short: Array | None = None) -> Outcome:
        """Plays (boards, players, knobs) legal shots, and leaves them as they were really played, with noise.

        The boards in the mask `cut_short` count as finished.
        """
        self.last_shots = shots
        orders = self._shoot_or_reset if reset_finished else self._shoot
        if cut_short is not None:
            orders = np.where(cut_short, RESET if reset_finished else OBSERVE, orders)
        return self.carry_out(orders)

    def restart(self, finished: Array, outcome: Outcome) -> None:
        """Starts games on the boards of a mask, and writes them over their part of a step's outcome."""
        self.carry_out(np.where(finished, RESET, SKIP), outcome)

    def observe(self, observation: Observation) -> Any:
        buffers = self._buffers if observation is self.observation else self._new_buffers(observation)
        outcome = buffers.fresh(), np.empty(self._views, RESULT)
        self.carry_out(np.full(self.size, OBSERVE, np.int64), outcome, observation)
        return observation.layout.arrays(outcome[0])

    def carry_out(
        self, orders: Array, onto: Outcome | None = None, observation: Observation | None = None
    ) -> Outcome:
        """Runs the compiled step, with an order for each board."""
        buffer, results = onto or (self._buffers.fresh(), np.empty(self._views, RESULT))
        self.thread_pool.run(
            advance, self.size, self._setup, self.levels.library, self.rows, self.counters, self.arcs,
            orders, self.last_shots, results, NUMBERS[observation or self.observation],
            (buffer, buffer.view(np.float32)),
        )  # fmt: skip
        return buffer, results

    def rewards(self, result: ShotResult) -> Any:
        """What shots that were just played earn: arrays, or plain numbers, as `result` holds."""
        return self._reward(result) * self._reward_scale

    def labels(self) -> dict[str, Array]:
        """What `info` says of each game's level: its number, and what `vary` drew."""
        return {"level": self.counters["level"], **self.levels.drawn(self.counters)}

    def first_labels(self) -> dict[str, Any]:
        """The same for the first board, as plain numbers."""
        if not self.levels.ranges:
            return {"level": self.counters.item(0)[-1]}
        return {key: values.item(0) for key, values in self.labels().items()}

    def game(self, board: int) -> Game:
        """A `Game` that plays on a board's own row."""
        level, row = int(self.counters["level"][board]), self.rows[board]
        make_board = functools.partial(self.levels.as_played, self.counters[[board]])
        return Game._playing_on(row, make_board, self.levels.ball_kinds(level))

    def fork(self, boards: Array, options: Options) -> "Batch":
        """Copies of some boards, each with a random stream of its own."""
        twin = Batch(options, len(boards), self.thread_pool.threads, self.levels)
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
            **({"format": 2, "deal": self.counters["deal"].copy()} if self.levels.deals else {}),
            "last_shots": self.last_shots.copy(),
            "levels_from": self.levels.identity,
            "level_pool": self.levels.pool_name,
        }

    def set_state(self, state: Mapping[str, Any], check_pool: bool = True) -> None:
        refuse_other_format(state)
        if state.get("levels_from") != self.levels.identity:
            raise UserError(
                f"this state is of {state.get('levels_from')}, and the environment has {self.levels.identity}"
            )
        # On a twin, so that a damaged state changes nothing.
        twin = Batch(self.options, self.size, levels=self.levels)
        try:
            if len(state["level"]) != self.size:
                raise UserError(f"it has {len(state['level'])} boards, and the environment {self.size}")
            if self.levels.deals:
                twin.counters["deal"], twin._setup["restoring"] = state["deal"], True
            twin.carry_out(self.levels.orders(state["level"], self.size))
            import_progress(twin.rows, state)
            for field in _COUNTER_FIELDS:
                twin.counters[field] = state[field]
            last_shots = np.asarray(state.get("last_shots", twin.last_shots))  # Release 0.1 stored none.
            twin.last_shots[..., : last_shots.shape[-1]] = last_shots[..., : twin.actions.knobs]
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"this state does not fit: {error}") from None
        if check_pool:
            self.levels.refuse_strays(twin.counters["level"], state.get("level_pool"))
        self.rows, self.counters = twin.rows, twin.counters
        self.arcs, self.last_shots = twin.arcs, twin.last_shots
        self.started = self._seeded = True

    def close(self) -> None:
        """Lets go of threads and spare memory. The batch can still be played."""
        self.thread_pool.close()
        self._buffers = self._new_buffers(self.observation)

    def _new_buffers(self, observation: Observation) -> Recycler:
        return Recycler(self._views * observation.layout.size)

    def __reduce__(self) -> tuple[Any, ...]:
        options = dict(self.options) | {"board": [board.to_dict() for board in self.levels.given] or None}
        state = self.get_state() if self.started else None
        seeds = self.counters["seed"].tolist() if self._seeded and not self.started else None
        players, threads = self.levels.given_players, self.thread_pool.threads
        return _revive, (options, players, self.size, threads, state, seeds)


def _revive(
    keywords: dict[str, Any], players: Any, size: int, threads: int, state: Any, seeds: Any = None
) -> Batch:
    options = Options.model_construct(**keywords)  # They were checked when the first batch was made.
    batch = Batch(options, size, threads, levels_for(options, players))
    if state is not None:
        batch.set_state(state, check_pool=False)
    if seeds is not None:
        batch.reseed(slice(None), seeds)
    return batch

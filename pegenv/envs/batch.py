"""A batch of boards in play. Every environment is a thin adapter over one."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from pegenv.envs.actions import ActionMode, Actions
from pegenv.envs.observations import ObsMode, bytes_per_observation, canvas_makers
from pegenv.envs.options import Options
from pegenv.envs.recycling import Recycler
from pegenv.envs.source import Source
from pegenv.envs.step import DEAL, LOOK, SHOOT, SHOOT_OR_DEAL, SKIP, advance
from pegenv.envs.streams import SLOT, branch_seeds
from pegenv.errors import UserError, quote
from pegenv.game import Game
from pegenv.kernel.layout import RESULT, Array
from pegenv.kernel.threads import Crew, usable_cores
from pegenv.saving import export_progress, import_progress, refuse_other_format

MAX_BATCH_BYTES = 8 * 2**30  # For the boards and one set of observations.
MAX_THREADS = 1024
_SLOT_FIELDS = ("seed", "games", "turns", "level")


class Outcome(NamedTuple):
    """An observation and a RESULT record for each board and player."""

    canvas: tuple[Array, Array]
    results: Array


class Batch:
    def __init__(
        self, options: Options, size: int, threads: int | None = 1, source: Source | None = None
    ) -> None:
        self.options, self.source = options, source or Source(options)
        self.obs_mode = ObsMode[options.obs_mode.upper()]
        most = MAX_BATCH_BYTES // (self.source.row_size + bytes_per_observation(self.obs_mode))
        self.size = counted("num_envs", size, most)
        self.crew = Crew(usable_cores() if threads is None else counted("num_threads", threads, MAX_THREADS))
        self.actions = Actions(ActionMode[options.action_mode.upper()], options.action_bins, self.source.arc)
        self.rows = np.zeros((self.size, self.source.row_size), np.uint8)
        self.slots = np.zeros(self.size, SLOT)
        self.arcs = np.full(self.size, self.source.arc, np.int64)
        self.last_shots = np.zeros((self.size, self.source.players, 3), np.int64)
        self.started = False
        self._rewards_wins, self._reward_scale = options.reward_mode == "win", options.reward_scale
        self._canvas_makers = self._new_canvas_makers(self.obs_mode)
        self._shoot, self._shoot_or_deal = (
            np.full(self.size, order, np.int64) for order in (SHOOT, SHOOT_OR_DEAL)
        )

    def reset(self, seeds: Any = None, levels: Any = None, mask: Array | None = None) -> Outcome:
        """Starts games. `seeds` is one seed (board i gets `seed + i`) or one a board; so is `levels`."""
        if mask is not None and not self.started:
            raise UserError("reset all the boards once before resetting some with reset_mask")
        chosen = np.ones(self.size, bool) if mask is None else mask
        given, values = self._read_seeds(seeds)
        orders = np.where(chosen, self._read_levels(levels), LOOK)
        if not self.started:
            self.slots["seed"] = np.random.default_rng().integers(2**63, size=self.size)
        reseeded = given & chosen
        self.slots["seed"][reseeded], self.slots["games"][reseeded] = values[reseeded], 0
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

    def deal(self, finished: Array, canvas: tuple[Array, Array]) -> Array:
        """Starts games on some boards and draws them on `canvas`. Only their results are filled in."""
        return self.carry_out(np.where(finished, DEAL, SKIP), canvas).results

    def look(self, mode: ObsMode | None = None) -> Outcome:
        return self.carry_out(np.full(self.size, LOOK, np.int64), mode=mode)

    def carry_out(
        self, orders: Array, canvas: tuple[Array, Array] | None = None, mode: ObsMode | None = None
    ) -> Outcome:
        source, mode = self.source, self.obs_mode if mode is None else mode
        floats, pixels = self._canvas_makers if mode is self.obs_mode else self._new_canvas_makers(mode)
        canvas = canvas or (floats.fresh(), pixels.fresh())
        results = np.empty(self.size * source.players, RESULT)
        self.crew.run(
            advance, self.size, source.setup, source.library, self.rows, self.slots, self.arcs,
            orders, self.last_shots, results, int(mode), *canvas,
        )  # fmt: skip
        return Outcome(canvas, results)

    def rewards(self, scores: Any, won: Any) -> Any:
        """From the `reward` and `won` of shots that were just played: arrays, or plain numbers."""
        return (won if self._rewards_wins else scores) * self._reward_scale

    def game(self, board: int, row: Array | None = None) -> Game:
        """A `Game` that plays on a board's own row, or on another of the same level."""
        level = int(self.slots["level"][board])
        row = self.rows[board] if row is None else row
        return Game._playing_on(row, functools.partial(self.source.board, level), self.source.kinds(level))

    def fork(self, boards: Array, options: Options) -> "Batch":
        """Copies of some boards, each with a random stream of its own."""
        twin = Batch(options, len(boards), self.crew.threads, self.source)
        twin.rows, twin.slots, twin.arcs = self.rows[boards], self.slots[boards], self.arcs[boards]
        seeds = np.empty(len(boards), np.int64)
        branch_seeds(self.slots, boards, np.zeros(self.size, np.int64), seeds)
        twin.slots["seed"], twin.started = seeds, True
        return twin

    def get_state(self) -> dict[str, Any]:
        slots = {field: self.slots[field].copy() for field in _SLOT_FIELDS}
        return {**export_progress(self.rows), **slots, "levels_from": self.source.identity}

    def set_state(self, state: Mapping[str, Any]) -> None:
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
            twin.carry_out(twin._read_levels(state["level"]), mode=ObsMode.FEATURES)
            import_progress(twin.rows, state)
            for field in _SLOT_FIELDS:
                twin.slots[field] = state[field]
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"this state does not fit: {error}") from None
        self.rows, self.slots, self.arcs, self.started = twin.rows, twin.slots, twin.arcs, True

    def close(self) -> None:
        """Lets go of threads and spare memory. The batch can still be played."""
        self.crew.close()
        self._canvas_makers = self._new_canvas_makers(self.obs_mode)

    def _new_canvas_makers(self, mode: ObsMode) -> tuple[Recycler, Recycler]:
        return canvas_makers(mode, self.size * self.source.players)

    def _read_seeds(self, seeds: Any) -> tuple[Array, Array]:
        """Which boards are given a seed, and the seeds' 64 bits."""
        if seeds is None:
            return np.zeros(self.size, bool), np.zeros(self.size, np.int64)
        if not isinstance(seeds, Sequence | np.ndarray):
            values = np.arange(self.size, dtype=np.uint64) + np.uint64(checked_seed(seeds))
            return np.ones(self.size, bool), values.view(np.int64)
        if len(seeds) != self.size:
            raise UserError(
                f"seed must be one number, or one for each of the {self.size} boards, not {len(seeds)}"
            )
        values = np.array([0 if seed is None else checked_seed(seed) for seed in seeds], np.uint64)
        return np.array([seed is not None for seed in seeds]), values.view(np.int64)

    def _read_levels(self, levels: Any) -> Array:
        if not isinstance(levels, Sequence | np.ndarray) or np.ndim(levels) == 0:
            return np.full(self.size, DEAL if levels is None else self.source.checked_level(levels), np.int64)
        if len(levels) != self.size:
            raise UserError(
                f"level must be one number, or one for each of the {self.size} boards, not {len(levels)}"
            )
        numbers = levels.tolist() if isinstance(levels, np.ndarray) else levels
        return np.array(
            [DEAL if level is None else self.source.checked_level(level) for level in numbers], np.int64
        )

    def __reduce__(self) -> tuple[Any, ...]:
        options = dict(self.options) | {"board": [board.to_dict() for board in self.source.given] or None}
        state = self.get_state() if self.started else None
        return _revive, (options, self.source.given_players, self.size, self.crew.threads, state)


def _revive(keywords: dict[str, Any], players: Any, size: int, threads: int, state: Any) -> Batch:
    options = Options(**keywords)
    batch = Batch(options, size, threads, Source(options, players))
    if state is not None:
        batch.set_state(state)
    return batch


def checked_seed(seed: Any) -> int:
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or not 0 <= int(seed) < 2**64:
        raise UserError(f"a seed is a whole number from 0 to 2^64 - 1, not {quote(seed)}")
    return int(seed)


def counted(name: str, count: Any, most: int) -> int:
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= count <= most:
        raise UserError(f"{name} must be a whole number from 1 to {most:,}, not {quote(count)}")
    return int(count)

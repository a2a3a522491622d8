"""A batch of boards in play. Every environment is a thin adapter over one."""

import struct
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded

from pegenv.boards import Board
from pegenv.boards.board import stored_board
from pegenv.envs.infos import info_of
from pegenv.envs.options import Options
from pegenv.envs.queue import Queue, as_levels
from pegenv.envs.states import restore, state_of
from pegenv.envs.step import (
    AS_PLACED,
    OBSERVE,
    RESET,
    SHOOT,
    SHOOT_OR_RESET,
    SKIP,
    advance,
    advance_alone,
    foresee_levels,
)
from pegenv.envs.streams import COUNTERS, branched, read_seeds
from pegenv.envs.task.actions import ACTIONS
from pegenv.envs.task.levels import Levels, levels_for
from pegenv.envs.task.note import TaskNote
from pegenv.envs.task.observations import Observation, observation_for
from pegenv.envs.task.observations.buffer import views_of
from pegenv.envs.task.observations.recycling import Recycler
from pegenv.envs.task.rewards import reward_for
from pegenv.game import Game, effort
from pegenv.game.shots import ShotResult
from pegenv.kernel.compiler import NO_HANDLE
from pegenv.kernel.results import RESULT
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.kernel.threads import ThreadPool
from pegenv.support.errors import UserError
from pegenv.support.tables import MAX_BATCH_BYTES, checked_integer, refuse_too_many

MAX_THREADS = 1024
# Three times as quick as a record's `item()`.
_unpack_result: Any = struct.Struct("".join(RESULT[name].char for name in RESULT.names or ())).unpack_from
Outcome: TypeAlias = tuple[Array, Array]  # The observations' buffer, and a RESULT for each board and player.


class Boards(NamedTuple):
    """All that differs from one board of a batch to the next, once they are in play."""

    rows: Rows
    counters: Array
    last_shots: Array
    placed: Array
    """The last `Board` that the order AS_PLACED started; or, in a mix, a function that gives its `Game`."""


class Batch:
    """Boards with a task. Its four parts are levels, actions, an observation and a reward."""

    options: Options
    copy = True  # If not, each step's observations are written over the last's.
    kept: Any = None  # What an observation keeps from one look to the next. It never changes what is seen.
    _judged: tuple[Array, Array] | None = None  # The seeds and orders of games that an agent is judged on.

    def __init__(
        self, options: Options, size: int, threads: int | None = 1, levels: Levels | None = None
    ) -> None:
        self.levels = levels or levels_for(options)
        self.adopt(options)
        self.observation = observation_for(options.obs_mode, options)
        most = MAX_BATCH_BYTES // (sum(self.levels.row_sizes) + self.levels.players * self.observation.size)
        self.size = checked_integer("num_envs", size, 1, most)
        self.thread_pool = ThreadPool(
            None if threads is None else checked_integer("num_threads", threads, 1, MAX_THREADS)
        )
        knobs = self.levels.knobs(options.timing)
        self.actions = ACTIONS[options.action_mode](knobs, options.action_bins, options.preview_shots)
        self.note = TaskNote(options, self.actions.bins.tolist(), self.levels.given)
        vars(self.actions.space)["task"] = self.note
        self.rows = Rows(np.zeros((self.size, self.levels.row_sizes[0]), np.uint8), self.levels.stock.levels)
        self.counters = np.zeros(self.size, COUNTERS)
        self.arcs = np.full(self.size, knobs.arc, np.int64)
        self.last_shots = np.zeros((self.size, self.levels.players, self.actions.knobs), np.int64)
        self.placed = np.empty(self.size, object)
        self.queue = Queue(self.size)
        self.started = self._seeded = False
        self._buffers = self._new_buffers(self.observation)
        self._one_result = np.empty(1, RESULT)

    def adopt(self, options: Options) -> None:
        """Takes on options that differ from the present ones in reward, noise or rendering."""
        if self._judged and options.shot_noise != self.options.shot_noise:
            self.refuse_if_judged("change the noise")
        self._reward, self._reward_scale = reward_for(options.reward_mode), options.reward_scale
        self.options, self.setup = options, self.levels.setup.copy()
        self.setup["noise"] = options.shot_noise

    def judge(self, seeds: Array, levels: Any) -> None:
        """From now on `reset` starts these games, and their seeds are hidden from all who ask or copy."""
        self._judged = seeds.astype(np.int64), self.levels.orders(levels, self.size)
        self.counters["seed"], self.counters["games"], self.counters["turns"] = self._judged[0], 0, 0
        self._seeded = True

    def refuse_if_judged(self, what: str) -> None:
        if self._judged:
            raise UserError(f"an agent cannot {what} while it is judged; look ahead with simulate or fork")

    def seeds(self) -> Array:
        """Each board's seed, or a fork's if it is hidden. Until there are any, they are drawn as from one."""
        if not self._seeded:
            self.counters["seed"] = np.random.default_rng().integers(2**62) + np.arange(self.size)
            self._seeded = True
        seeds = branched(self.counters, np.arange(self.size)) if self._judged else self.counters["seed"]
        return seeds.astype(np.uint64)

    def reseed(self, boards: Any, seeds: Array) -> None:
        """Starts some boards' random streams again. Their games go on."""
        self.refuse_if_judged("seed the games")
        self.seeds()
        self.counters["seed"][boards], self.counters["games"][boards] = seeds, 0

    def reset(self, seeds: Any = None, levels: Any = None, mask: Array | None = None) -> Outcome:
        """Starts games. `seeds` is one seed (board i gets `seed + i`) or one a board; so is `levels`."""
        if mask is not None and not self.started:
            raise UserError("reset all the boards once before resetting some with reset_mask")
        if self._judged:
            if self.counters["turns"].any():
                self.refuse_if_judged("start the games again")
            self.counters["games"], orders = 0, self._judged[1]
        else:
            chosen = np.ones(self.size, bool) if mask is None else mask
            given, values = read_seeds(seeds, self.size)
            orders = np.where(chosen, self.levels.orders(levels, self.size), OBSERVE)
            self.reseed(given & chosen, values[given & chosen])
        outcome, self.started = self._play(orders), True
        return outcome

    def reset_alone(self, seed: int | None, level: int | None) -> Outcome:
        """`reset` for a batch of one, from a checked seed. A `Game` on the old rows keeps them."""
        order = self.levels.order(level)
        rows = self.rows
        self.rows = Rows(rows.states.copy(), rows.levels.copy() if rows.own else rows.levels, rows.own)
        return self._play(np.array([order])) if seed is None and self.started else self.reset(seed, level)

    def queue_levels(self, levels: Any, indices: Any) -> None:
        self.refuse_if_judged("choose the levels")
        self.queue.put(self.levels, levels, indices, self._most_row_bytes())

    def in_play(self) -> "Batch":
        if not self.started:
            raise ResetNeeded("there is no game yet; call reset() first")
        return self

    def shoot(self, shots: Array, reset_finished: bool = False, cut_short: Array | None = None) -> Outcome:
        """Plays (boards, players, knobs) legal shots, and leaves them as they were really played, with noise.

        The boards in the mask `cut_short` count as finished.
        """
        effort.count(self.rows)
        orders = np.full(self.size, SHOOT_OR_RESET if reset_finished else SHOOT, np.int64)
        if cut_short is not None:
            orders = np.where(cut_short, RESET if reset_finished else OBSERVE, orders)
        self.last_shots = shots
        return self._play(orders) if reset_finished else self.carry_out(orders)

    def shoot_alone(self, shots: Array) -> tuple[Array, tuple[Any, ...]]:
        """`shoot` for one board and one player, with the least Python. The RESULT comes as a tuple."""
        effort.count(self.rows)
        self.last_shots, buffer = shots, np.empty(self.observation.layout.size, np.uint8)
        advance_alone.unchecked(
            own_workspace(), self.setup, NO_HANDLE, self.levels.stock.games, self.rows.games, False,
            self.counters, self.arcs, SHOOT, shots, self._one_result, self.observation.writer,
            (buffer, buffer.view(np.float32), self.observation.sizes),
        )  # fmt: skip
        return buffer, _unpack_result(self._one_result)

    def restart(self, finished: Array, outcome: Outcome) -> None:
        """Starts games on the boards of a mask, and writes them over their part of a step's outcome."""
        self._play(np.where(finished, RESET, SKIP), outcome)

    def _play(self, orders: Array, onto: Outcome | None = None) -> Outcome:
        """`carry_out`, for orders that may start games: on what is queued, or the user's generator makes."""
        self.levels.refuse_if_borrowed()
        if not self.rows.own and not self._can_share(orders):
            self.rows = self.rows.with_own_levels(self.levels.row_sizes)
        if not self.queue.in_use and self.levels.generator is None:
            return self.carry_out(orders, onto)
        over = self.rows.heads["progress"]["over"] != 0
        starting = (orders == RESET) | ((orders == SHOOT_OR_RESET) & over)
        levels = np.where(starting, self.queue.orders, orders)
        queued = np.flatnonzero(levels == AS_PLACED).tolist()
        boards = {board: (self.queue.boards[board], self.queue.rows[board]) for board in queued}
        if self.levels.generator is not None:
            foresee_levels(self.setup, self.counters.copy(), drawn := np.empty(self.size, np.int64))
            levels = np.where(levels == RESET, drawn, levels)
            for board in np.flatnonzero(levels >= 0).tolist():
                made = self.levels.board(int(levels[board]), 1.0)
                boards[board] = made, self.levels.packed(made, self._most_row_bytes())
        return self._play_placed(boards, levels, starting, onto)

    def _can_share(self, orders: Array) -> bool:
        """Whether games can start with no room for levels of their own."""
        wanted = np.concatenate([orders, self.queue.orders]) if self.queue.in_use else orders
        return self.rows.levels is self.levels.stock.levels and self.levels.stocks(wanted)

    def _play_placed(
        self,
        boards: Mapping[int, tuple[Board, Rows]],
        levels: Array,
        from_queue: Array,
        onto: Outcome | None,
    ) -> Outcome:
        """Puts packed boards in their rows, and plays. Wherever Ctrl-C strikes, that is done or undone."""
        sizes = tuple(map(max, zip(self.rows.sizes, *(new.sizes for _, new in boards.values()), strict=True)))
        if boards and (sizes != self.rows.sizes or not self.rows.own):
            self.rows = self.rows.with_own_levels(sizes)
        where, orders, games = np.array(list(boards), np.int64), levels.copy(), self.counters["games"].copy()
        rows, placed = self.rows[where], self.placed[where]

        def settle() -> None:
            begun = self.counters["games"] != games
            np.copyto(self.counters["level"], levels, where=begun & (levels >= 0))
            self.queue.remove(begun & from_queue)
            if (undone := ~begun[where]).any():
                self.rows.put(where[undone], rows[np.flatnonzero(undone)])
                self.placed[where[undone]] = placed[undone]

        try:
            for index, (board, packed) in boards.items():
                self.rows.put(index, packed)
                self.placed[index], orders[index] = board, AS_PLACED
            outcome = self.carry_out(orders, onto)
            settle()
        except BaseException:  # A `finally` could itself be cut short.
            settle()
            raise
        return outcome

    def _most_row_bytes(self) -> int:
        return MAX_BATCH_BYTES // self.size - self.levels.players * self.observation.size

    def placed_in_play(self, boards: Any) -> Any:
        if self.levels.generator is not None:
            return self.placed[boards]
        return np.where(self.counters["level"][boards] == AS_PLACED, self.placed[boards], None)

    def write(self, observation: Observation) -> Array:
        """A buffer of the present observations, in a mode that is compiled into the step."""
        buffers = self._buffers if observation is self.observation else self._new_buffers(observation)
        outcome = self._blank(buffers.fresh())
        return self.carry_out(np.full(self.size, OBSERVE, np.int64), outcome, observation)[0]

    def carry_out(
        self, orders: Array, onto: Outcome | None = None, observation: Observation | None = None
    ) -> Outcome:
        """Runs the compiled step, with an order for each board."""
        buffer, results = onto or self._blank(self._buffers.fresh() if self.copy else self._buffers.same)
        rows = self.rows
        boards = self.setup, *self.levels.source_for(rows), rows.games, rows.own, self.counters, self.arcs
        observation = observation or self.observation
        rest = self.last_shots, results, observation.writer, views_of(buffer, observation.sizes)
        if self.size == 1:
            advance_alone.unchecked(own_workspace(), *boards, orders.item(), *rest)
        else:
            self.thread_pool.run(
                advance, self.size, *boards, orders, *rest, observation.layout.largest_part(buffer)
            )
        return buffer, results

    def rewards(self, result: ShotResult) -> Any:
        """What shots that were just played earn: arrays, or plain numbers, as `result` holds."""
        return self._reward(result) * self._reward_scale

    def labels(self) -> dict[str, Array]:
        """What `info` says of each game's level: its number, and what `vary` drew."""
        return {"level": self.counters["level"], **self.levels.drawn(self.counters)}

    def first_info(self, result: tuple[Any, ...]) -> dict[str, Any]:
        """The first board's `info`, as plain numbers, from a RESULT as a tuple."""
        info = info_of(self.counters["level"].item(0), result)
        if self.levels.ranges:
            info |= {key: values.item(0) for key, values in self.levels.drawn(self.counters).items()}
        return info

    def game(self, board: int) -> Game:
        """A `Game` that plays on a board's own row."""
        rows = Rows(self.rows.states[board][None], self.rows.levels, self.rows.own)
        if callable(self.placed[board]):
            origin = self.placed[board]()
            return Game._playing_on(rows, origin._board, origin._kinds)
        return self.levels.game(rows, self.counters.take([board]), self.placed_in_play([board])[0])

    def pick(self, indices: Array) -> Boards:
        """Copies of some boards, repeats allowed."""
        arrays = self.counters, self.last_shots, self.placed
        return Boards(self.rows[indices], *(array.take(indices, axis=0) for array in arrays))

    def hold(self, boards: Boards) -> None:
        """Plays on with these boards in the place of its own."""
        self.rows, self.counters, self.last_shots, self.placed = boards
        self.size, self.arcs = len(self.rows), self.rows.heads["rules"]["arc"].astype(np.int64)
        self.started = self._seeded = True

    def showing(self, boards: Boards) -> "Batch":
        """A batch to look at these boards in. It shares everything else."""
        twin = Batch.__new__(Batch)
        vars(twin).update(vars(self), kept=None)
        twin.hold(boards)
        twin._buffers = twin._new_buffers(self.observation)
        return twin

    def some(self, indices: Any = slice(None)) -> "Batch":
        """The same for copies of some of its own, as they stand."""
        return self.showing(self.pick(np.arange(self.size)[indices].ravel()))

    def after(self, shots: Array) -> tuple["Batch", Outcome]:
        """A board for each of (boards, k, knobs) legal shots, on which it has been played without noise."""
        boards, tries, knobs = shots.shape
        refuse_too_many(boards * tries, "afterstates", self.rows.sizes[0] + self.observation.size)
        twin = self.some(np.arange(boards).repeat(tries))
        twin.setup = self.levels.setup
        return twin, twin.shoot(shots.reshape(-1, 1, knobs))

    def set_state(self, state: Mapping[str, Any]) -> None:
        self.refuse_if_judged("set the games' state")
        twin = Batch(self.options, self.size, levels=self.levels)  # So that a damaged state changes nothing.
        restore(twin, state)
        self.levels.refuse_strays(twin.counters["level"], state.get("level_pool"))
        self.hold(Boards(twin.rows, twin.counters, twin.last_shots, twin.placed))
        self.queue = twin.queue

    def close(self) -> None:
        """Lets go of threads and spare memory. The batch can still be played."""
        self.thread_pool.close()
        self._buffers, self.kept = self._new_buffers(self.observation), None

    def _new_buffers(self, observation: Observation) -> Recycler:
        return Recycler(self.size * self.levels.players * observation.layout.size)

    def _blank(self, buffer: Array) -> Outcome:
        return buffer, np.empty(self.size * self.levels.players, RESULT)

    def __reduce__(self) -> tuple[Any, ...]:
        given = [board.to_dict() for board in self.levels.given]
        options = dict(self.options) | {"board": given or self.options.board}
        state = state_of(self) if self.started else None
        seeds = self.seeds().view(np.int64).tolist() if self._seeded and not self.started else None
        players, threads = self.levels.given_players, self.thread_pool.threads
        queued = None if self.started else as_levels(self.queue.orders, self.queue.boards)
        arguments = options, players, self.size, threads, state, seeds, queued, self.levels.turns
        return _revive, arguments, {"copy": self.copy}


def _revive(
    keywords: dict[str, Any],
    players: Any,
    size: int,
    threads: int,
    state: Any,
    seeds: Any = None,
    queued: Any = None,
    turns: bool = False,
) -> Batch:
    if isinstance(keywords["board"], list):
        keywords = keywords | {"board": [stored_board(table) for table in keywords["board"]]}
    options = Options.model_construct(**keywords)  # They were checked when the first batch was made.
    batch = Batch(options, size, threads, levels_for(options, players, turns))
    if state is not None:
        restore(batch, state)
    if seeds is not None:
        batch.reseed(slice(None), seeds)
    if queued is not None:
        batch.queue_levels(queued, None)
    return batch

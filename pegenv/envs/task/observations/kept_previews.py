"""Never playing the same preview twice.

Each look compares a board with the MEMO of the last, so nothing that changes a board has to tell of it.
"""

from typing import Any

import numpy as np

from pegenv.envs.task.actions.continuous import knob_at
from pegenv.envs.task.actions.previewed import lattice
from pegenv.game import effort
from pegenv.game.shots import fill_previews
from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import scratch, wide
from pegenv.kernel.results import PREVIEW
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.constants import COOLDOWN
from pegenv.kernel.rules.edges import is_caught
from pegenv.kernel.rules.kinds import TRAITS
from pegenv.kernel.rules.movers import is_mover, motion_of
from pegenv.kernel.rules.random import draw
from pegenv.kernel.state.records import Array, Record, record
from pegenv.kernel.state.storage import Games, load_game
from pegenv.kernel.state.world import MAX_BODIES, World
from pegenv.kernel.threads import next_single_job

CONTACTS = 2  # As in the preview that a person sees. So a PREVIEW names every body that its ball touched.
OPENINGS = 64  # The levels whose first previews are kept.
MEMO = record(("fingerprint clock", np.int64), ("conditions", (np.int64, MAX_BODIES)))
_GONE, _FLAGS = 0, MAX_BODIES + 1


class KeptPreviews:
    """The previews of a batch's lattice: a row for each board, and after those for each of the OPENINGS."""

    def __init__(self, boards: int, shots: int) -> None:
        self._memos = np.zeros((boards + OPENINGS, MEMO.itemsize), np.uint8)  # Bytes are quicker to copy.
        self._previews = np.zeros((boards + OPENINGS, shots * PREVIEW.itemsize), np.uint8)

    def of(self, batch: Any) -> Array:
        """PREVIEW records for the boards as they stand, until the next call. Their `orange` may be old."""
        effort.count(batch.rows, batch.options.preview_shots, CONTACTS)
        if len(starting := np.flatnonzero(batch.counters["turns"] == 0)):
            openings = batch.size + batch.counters["level"][starting] % OPENINGS
            used, first, which = np.unique(openings, return_index=True, return_inverse=True)
            memos, previews = self._memos[used], self._previews[used]
            _update(batch, starting[first], memos, previews)
            self._memos[used], self._previews[used] = memos, previews
            self._memos[starting], self._previews[starting] = memos[which], previews[which]
        return _update(batch, np.arange(batch.size), self._memos[: batch.size], self._previews[: batch.size])


def _update(batch: Any, boards: Array, memos: Array, previews: Array) -> Array:
    threads, previews, actions = batch.thread_pool, previews.view(PREVIEW), batch.actions
    shots = np.empty((*previews.shape, actions.knobs), np.int64)
    aims = lattice(previews.shape[1]), actions.longest_wait, shots
    threads.run(_sift_all, len(boards), batch.rows.games, boards, memos.view(MEMO)[:, 0], previews, *aims)
    fill_previews(threads, batch.rows, boards, shots, CONTACTS, previews)
    return previews


@entry
def _sift_all(
    workspace: Array,
    cursor: Array,
    games: Games,
    boards: Array,
    memos: Array,
    previews: Array,
    positions: Array,
    longest_wait: int,
    shots: Array,
) -> None:
    """Leaves `known` only the previews that still hold, and fills in `shots` for the others."""
    world, at = workspace[0].slots[0].world, next_single_job(cursor)
    while at < len(boards):
        load_game(world, games, boards[at])
        _sift(world, memos[at], previews[at])
        for k in range(len(positions)):
            if not previews[at, k].known:
                for knob in range(shots.shape[2]):
                    shots[at, k, knob] = knob_at(positions[k, knob], knob, world.rules.arc, longest_wait)
        at = next_single_job(cursor)


@compiled
def _sift(world: World, memo: Record, previews: Array) -> None:
    """A body that has gone matters only to the previews that met it. One that is back may matter to any."""
    rules, clock, fingerprint = world.rules, world.progress.clock, _fingerprint(world)
    void, later = fingerprint != memo.fingerprint, clock != memo.clock
    changed, any_changed, pickup_changed = scratch(_FLAGS), False, False
    changed[0] = 0  # For NO_BODY.
    for index in range(rules.bodies):
        before, now = memo.conditions[index], _condition(world, index)
        changed[index + 1], memo.conditions[index] = now != before, now
        if now != before:
            void, any_changed = void or before == _GONE, True
            pickup_changed |= not TRAITS[world.bodies[index].kind].stops_cast
    void |= rules.volley > 1 and (later or any_changed)  # A PREVIEW says nothing of the other balls.
    over = world.progress.over != 0  # Then there is nothing to play, and nothing to keep.
    memo.fingerprint, memo.clock = -1 if over else fingerprint, clock
    for preview in previews:
        if void or over:
            preview.known = over
            continue
        met_change = changed[preview.body + 1] + changed[preview.last_body + 1] > 0
        stale = met_change | (later & preview.near_mover) | (pickup_changed & (preview.pickups > 0))
        preview.known &= not (stale | (any_changed & preview.at_seam))
        if preview.drained & later & preview.known:
            preview.caught = is_caught(rules, preview.x, preview.y, clock + preview.wait + preview.ticks)


@inlined
def _condition(world: World, index: int) -> int:
    """Whether a body is there, its hp, and what is left of its cooldown."""
    state = world.states[index]
    cooldown = max(wide(state.damaged_at) + COOLDOWN - world.progress.clock, 0)
    return wide(state.hp) << 40 | cooldown << 1 | 1 if is_present(world, index) else _GONE


@inlined
def _fingerprint(world: World) -> int:
    """63 bits for all that a preview depends on, but the clock, the bodies' conditions and the deal."""
    rules, cannon = world.rules, world.rules.cannons[0]
    key = _mixed(0, (rules.width, rules.height, rules.drain, rules.gravity_x, rules.gravity_y, rules.arc))
    key = _mixed(key, (rules.max_speed, rules.wall_restitution, rules.grip, rules.volley, rules.bucket_width))
    key = _mixed(key, (rules.rail_low, rules.rail_span, rules.power_low, rules.power_span))
    key = _mixed(key, (cannon.radius, cannon.launch_speed, cannon.restitution, cannon.punch, cannon.mass))
    key = _mixed(key, (rules.bucket_speed, wide(rules.aim_steps), wide(rules.clears_stuck), cannon.side))
    key = _mixed(key, (world.progress.clean, min(world.progress.players[0].balls_left, 1), rules.fixtures))
    key = _mixed(key, (rules.physics, rules.ball_life))
    for bounce in world.bounces:
        key = draw(key, wide(bounce))
    for index in range(rules.bodies):
        body = world.bodies[index]
        own = _mixed(wide(body.kind) << 8 | wide(body.form), (body.x, body.y, body.x2, body.y2, body.radius))
        if index < rules.fixtures:
            own = _mixed(own, (world.fixtures[index].kick_x, world.fixtures[index].kick_y))
        if is_mover(world, index):
            way = motion_of(world, index)
            own = _mixed(
                own, (way.path, way.x, way.y, way.dx, way.dy, way.orbit, way.turn, way.period, way.phase)
            )
        key = draw(key, own)
    return key


@inlined
def _mixed(key: int, numbers: tuple[int, ...]) -> int:
    for number in numbers:
        key = draw(key, wide(number))
    return key

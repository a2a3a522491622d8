"""A game's hash, of the numbers that `docs/game.md` lists. They do not depend on the kernel's layout."""

import hashlib

import numpy as np

from pegenv.kernel.compiler import compiled, entry, inlined
from pegenv.kernel.compiler.scalars import wide
from pegenv.kernel.rules.broad_phase import is_present
from pegenv.kernel.rules.constants import BALL_LIFE, COOLDOWN, ONE
from pegenv.kernel.rules.kinds import TRAITS
from pegenv.kernel.rules.movers import is_mover, motion_of
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Games, Rows, load_game
from pegenv.kernel.state.world import MAX_BODIES, Motion, World

_MOST_NUMBERS = 26 * MAX_BODIES  # A body has up to 24, and the rest of a game fewer than 700.


def hash_game(rows: Rows) -> int:
    """Of the only game in `rows`."""
    out = np.empty(_MOST_NUMBERS, "<i8")
    _list_numbers(own_workspace(), rows.games, out)
    return int.from_bytes(hashlib.blake2b(out[1 : out[0]].data, digest_size=8).digest(), "little")


@entry
def _list_numbers(workspace: Array, games: Games, out: Array) -> None:
    """They follow `out[0]`, which says where they end."""
    world, out[0] = workspace[0].slots[0].world, 1
    load_game(world, games, 0)
    _add_board(world, out)
    _add_play(world, out)
    _add_later_rules(world, out)


@compiled
def _add(out: Array, index: int, count: int, fields: tuple[int, ...]) -> None:
    """The fields of one of so many records. Each field runs over all of them before the next begins."""
    for column, field in enumerate(fields):
        out[out[0] + column * count + index] = field
    if index == count - 1:
        out[0] += len(fields) * count


@inlined
def _travel(motion: Motion) -> tuple[int, ...]:
    return motion.dx, motion.dy, motion.orbit, motion.turn, motion.period, motion.phase


@inlined
def _add_board(world: World, out: Array) -> None:
    rules = world.rules
    _add(out, 0, 1, (rules.width, rules.height, rules.drain, rules.gravity_x, rules.gravity_y))
    _add(out, 0, 1, (rules.max_speed, rules.wall_restitution, rules.grip, rules.bucket_width))
    _add(out, 0, 1, (rules.bucket_speed, rules.volley, rules.arc, rules.quota))
    _add(out, 0, 1, (rules.players, rules.fixtures, rules.bodies))
    for index in range(rules.players):
        cannon = rules.cannons[index]
        ball = cannon.radius, cannon.launch_speed, cannon.restitution, cannon.punch, cannon.mass
        _add(out, index, rules.players, (cannon.side, *ball))
    for index, body in enumerate(world.bodies):
        place = body.x, body.y, body.x2, body.y2, body.radius
        _add(out, index, rules.bodies, (body.kind, body.form, *place, world.states[index].orange, body.money))
    for index, fixture in enumerate(world.fixtures):
        travel = _travel(motion_of(world, index)) if TRAITS[world.bodies[index].kind].moves else (0,) * 6
        _add(out, index, rules.fixtures, (fixture.coins, fixture.kick_x, fixture.kick_y, *travel))


@inlined
def _add_play(world: World, out: Array) -> None:
    _add(out, 0, 1, (world.progress.clock,))
    for index in range(world.rules.players):
        player = world.progress.players[index]
        counters = player.score, player.coins, player.balls_left, player.free_balls, player.streak, player.won
        _add(out, index, world.rules.players, counters)
    for index in range(world.rules.bodies):
        state, present = world.states[index], wide(is_present(world, index))
        cooldown = max(0, state.damaged_at + COOLDOWN - world.progress.clock)
        _add(out, index, world.rules.bodies, (present, state.hp * present, cooldown * present))


@inlined
def _has_motion(world: World, index: int) -> bool:
    return is_mover(world, index) and not TRAITS[world.bodies[index].kind].moves


@inlined
def _add_later_rules(world: World, out: Array) -> None:
    """Each group counts only where a board uses it, so that one of an earlier format keeps its hash."""
    rules, motions, number = world.rules, 0, 0
    for index in range(rules.movers_end):
        motions += _has_motion(world, index)
    ranges = rules.rail_low, rules.rail_span, rules.power_low, rules.power_span
    extras = *ranges, rules.aim_steps, wide(rules.clears_stuck), rules.random_orange
    if motions or extras != (0, ONE, 0, ONE, 1, 0, 0):
        _add(out, 0, 1, extras)
        for index, body in enumerate(world.bodies):
            if body.never_orange and rules.random_orange:
                _add(out, 0, 1, (index,))
        for index in range(rules.movers_end):
            if _has_motion(world, index):
                motion = motion_of(world, index)
                _add(out, number, motions, (index, motion.path, motion.x, motion.y, *_travel(motion)))
                number += 1
    if rules.ball_life != BALL_LIFE or rules.score_balls or rules.bounces:
        _add(out, 0, 1, (rules.ball_life, rules.score_balls))
        for score in world.score_balls:
            _add(out, 0, 1, (wide(score),))
        for index in range(rules.players):
            _add(out, 0, 1, (world.progress.players[index].earned,))
        for bounce in world.bounces:
            _add(out, 0, 1, (wide(bounce),))

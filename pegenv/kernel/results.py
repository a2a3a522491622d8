"""What the entries report of a shot."""

import numpy as np

from .compiler import compiled, inlined
from .state.records import Record, record
from .state.world import NO_BODY, Ball, Shot, World

RESULT = record(
    ("reward ticks pegs_cleared caught balls_left streak coins orange_cleared pickups score", np.int64),
    ("terminated won", np.bool_),
    ("orange_left pickups_left", np.int16),  # For an environment's `info`; a `ShotResult` ends before them.
)
PREVIEW = record(
    ("ticks body pickups", np.int64),
    ("orange lost caught near_mover drained at_seam", np.bool_),
    ("known", np.bool_),  # It is filled in, and is not to be played again.
    (
        "wait last_body first_age first_impact first_hp last_hp",
        np.int16,
    ),  # The hp is what the contacts leave.
    ("vx vy", np.int16),  # The ball at the preview's end.
    ("x y", np.int32),
)


@inlined
def _report_standing(world: World, number: int, result: Record) -> None:
    """Fills in the part of a RESULT that is about the game so far."""
    player = world.progress.players[number]
    result.balls_left, result.streak = player.balls_left, player.streak
    result.coins, result.score = player.coins, player.score
    result.terminated, result.won = world.progress.over != 0, player.won != 0
    result.orange_left, result.pickups_left = world.progress.orange_left, world.progress.pickups_left


@inlined
def report_no_shot(world: World, number: int, result: Record) -> None:
    result.reward = result.ticks = result.caught = 0
    result.pegs_cleared = result.orange_cleared = result.pickups = 0
    _report_standing(world, number, result)


@compiled
def report_shot(world: World, shot: Shot, number: int, result: Record) -> None:
    turn = shot.turns[number]
    result.reward, result.ticks, result.caught = turn.reward, world.progress.clock - shot.start, turn.caught
    result.pegs_cleared, result.orange_cleared = turn.pegs_cleared, turn.orange_cleared
    result.pickups = turn.pickups
    _report_standing(world, number, result)


@inlined
def report_preview(world: World, shot: Shot, ball: Ball, preview: Record) -> None:
    preview.ticks, preview.pickups = world.progress.clock - shot.start, shot.turns[0].pickups
    preview.body, preview.last_body = shot.first_contact, shot.last_contact
    preview.orange = preview.body != NO_BODY and world.states[preview.body].orange != 0
    preview.lost, preview.caught = ball.live == 0, shot.turns[0].caught != 0
    preview.wait, preview.first_age, preview.first_impact = (
        shot.turns[0].wait,
        shot.first_age,
        shot.first_impact,
    )
    preview.first_hp = 0 if preview.body == NO_BODY else world.states[preview.body].hp
    preview.last_hp = 0 if preview.last_body == NO_BODY else world.states[preview.last_body].hp
    preview.near_mover, preview.drained, preview.known = shot.near_mover, shot.drained, True
    preview.at_seam = shot.at_seam
    preview.x, preview.y, preview.vx, preview.vy = ball.x, ball.y, ball.vx, ball.vy

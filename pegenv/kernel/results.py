"""What the entries report of a shot."""

import numpy as np

from .compiler import compiled, inlined
from .rules.records import Record, record
from .rules.state import NO_BODY, Shot, World

RESULT = record(
    ("reward ticks pegs_cleared caught balls_left streak coins orange_cleared pickups score", np.int64),
    ("terminated won", np.bool_),
    ("orange_left pickups_left", np.int16),  # For an environment's `info`; a `ShotResult` ends before them.
)
PREVIEW = record(("ticks body pickups", np.int64), ("orange", np.bool_))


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
def report_preview(world: World, shot: Shot, preview: Record) -> None:
    preview.ticks, preview.pickups = world.progress.clock - shot.start, shot.turns[0].pickups
    preview.body = shot.first_contact
    preview.orange = preview.body != NO_BODY and world.bodies[preview.body].orange != 0

"""Small scenes for watching one rule at a time. Lengths are pixels."""

import numpy as np

from pegenv import Board
from pegenv.game.sandbox import Sandbox
from pegenv.kernel.rules.events import Event

DEATHS = (Event.DRAIN, Event.CATCH, Event.CRUSH, Event.SPIKE, Event.SWALLOW, Event.BLOW_UP, Event.EXPIRE)
OUT_OF_THE_WAY = {"x": 890, "y": 10, "radius": 1, "orange": True}
LET_FALL = (32768, 0, 0)  # Straight down from (450, 30).


def board_with(*fixtures, pegs=(), **settings):
    table = {"fixtures": list(fixtures), "pegs": [*pegs, OUT_OF_THE_WAY], "bucket_width": 0}
    return Board.from_dict(table | settings)


def drop(sandbox, x, y, vx=0, vy=0, kind="normal"):
    x, y, vx, vy = (round(100 * pixels) for pixels in (x, y, vx, vy))
    return sandbox.drop(x, y, kind, vx, vy)


def life_of_a_ball(board, *placing, **keywords):
    """Every event from a ball's being dropped to its death."""
    sandbox = Sandbox(board)
    ball, ticks = drop(sandbox, *placing, **keywords), []
    while sandbox.balls["live"][ball]:
        ticks.append(sandbox.tick())
    return np.concatenate(ticks)


def story(events):
    """The names of the events, but for the positions."""
    return [Event(kind).name for kind in events["kind"] if kind != Event.POSITION]

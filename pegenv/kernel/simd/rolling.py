"""Balls that touch something in tick after tick, as they roll along bricks or lie in a corner.

On boards of bricks these are over half of the lanes. Such a ball takes as its candidates all bodies within a
margin, and keeps them until it has moved that far. Until then it needs no search. A mover might come into the
margin, so a ball near one does not roll.
"""

from ..compiler import inlined
from ..compiler.vectors import Vector, bits, store, where
from .batch import among, each, update
from .workspace import BallBatch

MARGIN = 700  # Sub-units.


@inlined
def note_rolling(batch: BallBatch, touching: int) -> None:
    """After a tick in which the balls in the lanes `touching` touched something."""
    rolling = touching & bits(each(batch.quiet) == 0) & ~batch.near_movers
    without_candidates = among(rolling & ~batch.rolling)
    update(batch.roll_x, without_candidates, each(batch.x) + 2 * MARGIN)
    batch.rolling = rolling


@inlined
def keeping_candidates(batch: BallBatch) -> int:
    """The lanes that need no search in this round. Other rolling balls get a `margin` for theirs."""
    rolling = batch.rolling & batch.flying
    keeping = rolling & bits(_is_within_margin(batch, 0) & _is_within_margin(batch, 1))
    searching = among(rolling & ~keeping)
    update(batch.roll_x, searching, each(batch.path[0].x))
    update(batch.roll_y, searching, each(batch.path[0].y))
    store(batch.margin, 0, where(searching, MARGIN, 0))
    update(batch.quiet, among(rolling), each(batch.margin) * 0)
    return keeping


@inlined
def _is_within_margin(batch: BallBatch, point: int) -> Vector:
    dx, dy = each(batch.path[point].x) - each(batch.roll_x), each(batch.path[point].y) - each(batch.roll_y)
    return dx * dx + dy * dy < MARGIN * MARGIN

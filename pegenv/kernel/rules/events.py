"""Recording what happens, for viewers. For a shot with no room for events, it compiles to nothing."""

from enum import IntEnum

from ..compiler import inlined
from ..state.world import Ball, Shot


class Event(IntEnum):
    """What a recording holds. The numbers are public, and the comments give the event's `value`."""

    POSITION = 0  # The ball's spin.
    HIT = 1  # The speed into the surface.
    DAMAGE = 2  # The hp left.
    MARK = 3
    WALL = 4
    CLASH = 5  # The other ball.
    SHATTER = 6  # The coins paid.
    SWALLOW = 7  # The coins paid.
    KICK = 8
    COLLECT = 9
    NUDGE = 10
    DRAIN = 11
    CATCH = 12
    CRUSH = 13
    SPIKE = 14
    BLOW_UP = 15
    EXPIRE = 16
    CLEAR = 17  # The peg's value.
    RELEASE = 18  # A marked peg lets a stuck ball go. It still clears with the rest.
    PORTAL = 19  # It is at the place where the ball went in.


@inlined
def note(shot: Shot, kind: Event, ball: Ball, body: int, value: int) -> None:
    note_at(shot, kind, ball.index, body, ball.x, ball.y, value)


@inlined
def note_at(shot: Shot, kind: Event, ball: int, body: int, x: int, y: int, value: int) -> None:
    if len(shot.events) and shot.events_used < len(shot.events):
        event = shot.events[shot.events_used]
        event.kind, event.ball, event.body, event.x, event.y, event.value = kind, ball, body, x, y, value
        shot.events_used += 1


@inlined
def end_ball(shot: Shot, ball: Ball, cause: Event, body: int, value: int) -> None:
    ball.live = 0
    shot.turns[ball.player].in_flight -= 1
    note(shot, cause, ball, body, value)

"""Recording what happens, for viewers. It costs one predictable branch when off."""

from .jit import compiled, inlined
from .layout import MAX_TICK_EVENTS, Ball, Flight

NO_BODY = -1
NO_BALL = -1


@inlined
def note(flight: Flight, kind: int, ball: Ball, body: int, value: int) -> None:
    if flight.recording:
        append_event(flight, kind, ball.index, body, ball.x, ball.y, value)


@compiled
def append_event(flight: Flight, kind: int, ball: int, body: int, x: int, y: int, value: int) -> None:
    if flight.events_used < MAX_TICK_EVENTS:
        event = flight.events[flight.events_used]
        event.kind, event.ball, event.body, event.x, event.y, event.value = kind, ball, body, x, y, value
        flight.events_used += 1


@inlined
def end_ball(flight: Flight, ball: Ball, cause: int, body: int, value: int) -> None:
    ball.live = 0
    flight.turns[ball.player].in_flight -= 1
    note(flight, cause, ball, body, value)

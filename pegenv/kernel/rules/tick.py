"""A tick: steps 1 to 3 for the balls that are in play."""

from ..compiler import inlined
from ..state.records import Array
from ..state.world import NO_BODY, Shot, World
from .cast import cast
from .edges import meet_edges
from .events import Event, note
from .motion import accelerate, clamp_speed
from .pairs import collide_balls
from .stalls import check_stalls


@inlined
def tick(world: World, shot: Shot, balls: Array) -> bool:
    """Returns whether any ball died."""
    world.progress.clock += 1
    live, any_died = 0, False
    for index in range(len(balls)):
        ball = balls[index]
        if ball.live:
            accelerate(world.rules, ball)  # a
            clamp_speed(world.rules, ball)  # b
            cast(world, shot, ball)  # c, and d if it touches something
            if ball.live:
                meet_edges(world, shot, ball)  # e
            if ball.live:
                check_stalls(world, shot, ball)  # f
            if not ball.live:
                any_died = True
                note(shot, Event.POSITION, ball, NO_BODY, ball.spin)
            live += ball.live
    collide_balls(world.rules, shot, balls, live)
    for ball in balls:
        if ball.live:
            note(shot, Event.POSITION, ball, NO_BODY, ball.spin)
    return any_died

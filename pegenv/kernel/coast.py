"""The fast path, for balls that are alone on their boards.

Most ticks touch nothing. Each round plots a stride of ticks as if the board were empty (`course.py`),
finds the first in which anything could happen (`lookout.py`) and jumps to just before it. The general
tick plays that one, so the fast path decides no outcome: its tests need only be sure never to miss.

Each of those stages is a chain of steps that wait on each other. A bench therefore flies several shots
stage by stage, and the CPU works on one while another waits.

The stall rule needs every tick's position, so it is settled late, from the trail. A ball can have been
still for n ticks only if it has stayed near where it was n ticks ago, and that is rare.
"""

from .bitsets import members
from .course import leave_trail, plot, set_course
from .jit import compiled, inlined
from .layout import TRAIL_START, Array, Ball, Flight, World
from .lookout import first_eventful_tick, may_have_stalled, suspect_at
from .motion import move
from .stalls import handle_stall, stillness_after
from .sweep import ANY_BODY


@compiled
def fly_alone(bench: Array, flying: int) -> None:
    """Plays the newly placed ball at each seat in the bit set `flying`, to its end or its preview's."""
    for seat in members(flying):
        set_course(bench[seat].world.rules, bench[seat].flight, bench[seat].flight.balls[0])
    while flying:
        for seat in members(flying):
            plot(bench[seat].world, bench[seat].flight, bench[seat].flight.balls[0])
        stopped = 0
        for seat in members(flying):
            stopped |= _coast(bench[seat].world, bench[seat].flight, bench[seat].flight.balls[0]) << seat
        for seat in members(stopped):
            flying ^= _play_tick(bench[seat].world, bench[seat].flight, bench[seat].flight.balls[0]) << seat


@inlined
def _coast(world: World, flight: Flight, ball: Ball) -> bool:
    """Skips the plotted ticks that are quiet. Returns whether the next needs the general tick."""
    course = flight.course
    if course.plotted == 0:
        course.suspect = ANY_BODY
        return True
    quiet = first_eventful_tick(world, flight, ball)
    ball.age += quiet
    world.progress.clock += quiet
    ball.x, ball.y = int(flight.trail_x[TRAIL_START + ball.age]), int(flight.trail_y[TRAIL_START + ball.age])
    ball.vx, ball.vy = int(flight.plot_vx[quiet]), int(flight.plot_vy[quiet])
    course.suspect = suspect_at(flight, quiet)
    return quiet < course.plotted


@inlined
def _play_tick(world: World, flight: Flight, ball: Ball) -> bool:
    """Returns whether the flight is over."""
    world.progress.clock += 1
    move(world, flight, ball, flight.course.suspect)
    leave_trail(flight, ball)
    if may_have_stalled(flight, ball) and ball.live:
        _settle_stillness(flight, ball)
        handle_stall(world.rules, flight, ball)
    return (ball.live == 0) | (flight.contacts >= flight.contact_limit)


@compiled
def _settle_stillness(flight: Flight, ball: Ball) -> None:
    stillness = ball.anchor_x, ball.anchor_y, ball.still
    for at in range(TRAIL_START + flight.course.settled + 1, TRAIL_START + ball.age + 1):
        stillness = stillness_after(stillness, int(flight.trail_x[at]), int(flight.trail_y[at]))
    ball.anchor_x, ball.anchor_y, ball.still = stillness
    flight.course.settled = ball.age

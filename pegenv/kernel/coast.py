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
from .course import leave_trail, plot, set_course, trail_at
from .events import NO_BODY
from .jit import compiled, inlined
from .layout import Array, Ball, Flight, World
from .lookout import first_eventful_tick, may_have_stalled, suspect_at
from .motion import approach, arrive
from .stalls import handle_stall, stillness_after, watch_perch
from .sweep import ANY_BODY


@compiled
def fly_alone(bench: Array, flying: int) -> None:
    """Plays the newly placed ball at each seat in the bit set `flying`, to its end or its preview's."""
    for seat in members(flying):
        set_course(bench[seat].world, bench[seat].flight)
    while flying:
        stopped = 0
        for seat in members(flying):
            plot(bench[seat].world, bench[seat].flight)
        for seat in members(flying):
            stopped |= _coast(bench[seat].world, bench[seat].flight) << seat
        for seat in members(stopped):
            _begin_tick(bench[seat].world, bench[seat].flight)
        for seat in members(stopped):
            flying ^= _end_tick(bench[seat].world, bench[seat].flight) << seat


@inlined
def _coast(world: World, flight: Flight) -> bool:
    """Skips the plotted ticks that are quiet. Returns whether the next needs the general tick."""
    ball, course = flight.balls[0], flight.course
    if course.plotted == 0:
        course.suspect = ANY_BODY
        return True
    quiet = first_eventful_tick(world, flight, ball)
    if ball.perch != NO_BODY:
        _watch_perch_through(world, flight, ball, quiet)
    ball.age += quiet
    world.progress.clock += quiet
    ball.x, ball.y = trail_at(flight, ball.age)
    ball.vx, ball.vy = int(flight.plot_vx[quiet]), int(flight.plot_vy[quiet])
    course.suspect = suspect_at(flight, quiet)
    return quiet < course.plotted


@compiled
def _watch_perch_through(world: World, flight: Flight, ball: Ball, ticks: int) -> None:
    for tick in range(1, ticks + 1):
        if ball.perch != NO_BODY:
            x, y = trail_at(flight, ball.age + tick)
            watch_perch(world, ball, x, y, world.progress.clock + tick)


@inlined
def _begin_tick(world: World, flight: Flight) -> None:
    ball, course = flight.balls[0], flight.course
    world.progress.clock += 1
    course.touched, course.stop, course.samples = approach(world, flight, ball, course.suspect)


@inlined
def _end_tick(world: World, flight: Flight) -> bool:
    """Returns whether the flight is over."""
    ball, course = flight.balls[0], flight.course
    arrive(world, flight, ball, (course.touched, course.stop, course.samples))
    leave_trail(flight, ball)
    if may_have_stalled(flight, ball) and ball.live:
        _settle_stillness(flight, ball)
        handle_stall(world.rules, flight, ball)
    return (ball.live == 0) | (flight.contacts >= flight.contact_limit)


@compiled
def _settle_stillness(flight: Flight, ball: Ball) -> None:
    stillness = ball.anchor_x, ball.anchor_y, ball.still
    for age in range(flight.course.settled + 1, ball.age + 1):
        x, y = trail_at(flight, age)
        stillness = stillness_after(stillness, x, y)
    ball.anchor_x, ball.anchor_y, ball.still = stillness
    flight.course.settled = ball.age

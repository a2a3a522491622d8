"""The fast path, for a ball that is alone on the board.

Most ticks touch nothing. `_coast` plots a stride of ticks as if the board were empty, finds the first in
which anything could happen, and jumps to just before it. The general tick plays that one, so the fast
path decides no outcome: its tests need only be sure never to miss.

The stall rule needs every tick's position, so it is settled late, from the trail. A ball can have been
still for n ticks only if it has stayed near where it was n ticks ago, and that is rare.
"""

from .arithmetic import lowest_bit
from .constants import EXPIRE_AFTER, MAX_AGE, NUDGE_AFTER, STILL_RADIUS
from .course import Course, course_for, plot
from .events import NO_BODY
from .jit import compiled, inlined
from .lanes import Lanes, bits, load, most
from .layout import STRIDE, TRAIL_START, Ball, Flight, World
from .lookout import near_other_bodies, near_round_bodies, suspect_at
from .motion import move
from .stalls import handle_stall, stillness_after
from .sweep import ANY_BODY

_ALL_QUIET = -3


@compiled
def fly_alone(world: World, flight: Flight, ball: Ball) -> None:
    """Plays a newly placed ball until it is dead, or has made the preview's last contact."""
    course = course_for(world.rules, ball)
    settled = 0  # The age up to which the ball's anchor and stillness are known.
    leave_trail(flight, ball)
    while ball.live and flight.contacts < flight.contact_limit:
        suspect = _coast(world, flight, ball, course) if ball.perch == NO_BODY else ANY_BODY
        if suspect != _ALL_QUIET:
            world.progress.clock += 1
            move(world, flight, ball, suspect)
            leave_trail(flight, ball)
            if ball.live and _may_have_stalled(flight, ball):
                _settle_stillness(flight, ball, settled)
                settled = ball.age
                handle_stall(world.rules, flight, ball)


@inlined
def _coast(world: World, flight: Flight, ball: Ball, course: Course) -> int:
    """Skips the quiet ticks ahead. Returns what the tick after them could touch, or _ALL_QUIET."""
    now = TRAIL_START + ball.age + 1
    x, y, vx, vy, plotted, cells = plot(world.rules, flight, ball, course)
    off_course = most(abs(x - course.middle_x) - course.room_x, abs(y - course.middle_y) - course.room_y)
    eventful = bits(most(off_course, vx * vx + vy * vy - course.top_speed_squared) > 0)
    eventful |= _ticks_that_may_stall(flight, now, _stall_time(ball), x, y)
    eventful |= near_round_bodies(world, flight, ball, course, cells, x, y, vx, vy)
    others = near_other_bodies(world, flight, ball, cells) if world.rules.other_bodies else 0
    quiet = lowest_bit(eventful | others | 1 << plotted)

    ball.x, ball.y = int(flight.trail_x[now + quiet - 1]), int(flight.trail_y[now + quiet - 1])
    ball.vx, ball.vy = int(flight.plot_vx[quiet]), int(flight.plot_vy[quiet])
    ball.age += quiet
    world.progress.clock += quiet
    if quiet == plotted:
        return _ALL_QUIET if plotted else ANY_BODY
    return ANY_BODY if others >> quiet & 1 else suspect_at(flight, quiet)


@inlined
def leave_trail(flight: Flight, ball: Ball) -> None:
    flight.trail_x[TRAIL_START + ball.age], flight.trail_y[TRAIL_START + ball.age] = ball.x, ball.y


@inlined
def _stall_time(ball: Ball) -> int:
    """The stillness at which something next happens to a ball."""
    return EXPIRE_AFTER if ball.nudged else NUDGE_AFTER


@inlined
def _ticks_that_may_stall(flight: Flight, now: int, wait: int, x: Lanes, y: Lanes) -> int:
    anchor_x, anchor_y = load(flight.trail_x, now - wait, STRIDE), load(flight.trail_y, now - wait, STRIDE)
    still = bits(most(abs(x - anchor_x), abs(y - anchor_y)) < STILL_RADIUS)
    if still:  # Usually it only bounced back to the same place.
        x, y = load(flight.trail_x, now - wait // 2, STRIDE), load(flight.trail_y, now - wait // 2, STRIDE)
        still &= bits(most(abs(x - anchor_x), abs(y - anchor_y)) < STILL_RADIUS)
    return still


@inlined
def _may_have_stalled(flight: Flight, ball: Ball) -> bool:
    """`_ticks_that_may_stall` for the tick just played."""
    now, wait = TRAIL_START + ball.age, _stall_time(ball)
    return ball.age >= MAX_AGE or (
        _near(flight, now - wait, now) and _near(flight, now - wait, now - wait // 2)
    )


@inlined
def _near(flight: Flight, a: int, b: int) -> bool:
    x, y = flight.trail_x, flight.trail_y
    return max(abs(x[a] - x[b]), abs(y[a] - y[b])) < STILL_RADIUS


@compiled
def _settle_stillness(flight: Flight, ball: Ball, settled: int) -> None:
    stillness = ball.anchor_x, ball.anchor_y, ball.still
    for at in range(TRAIL_START + settled + 1, TRAIL_START + ball.age + 1):
        stillness = stillness_after(stillness, int(flight.trail_x[at]), int(flight.trail_y[at]))
    ball.anchor_x, ball.anchor_y, ball.still = stillness

"""The fast path, for a ball that is alone on the board.

Most ticks touch nothing. While a ball is under the speed limit and too young for drag, its position
k ticks on is `p + k v + k (k + 1) / 2 g`. `coast` works that out for a stride of ticks at once, finds
the first in which anything could happen, and jumps to just before it. The general tick plays that one,
so the fast path decides no outcome: its tests need only be sure never to miss.

The stall rule needs every tick's position, so it is settled late, from the trail. A ball can have
been still for n ticks only if it is near where it was n ticks ago, and that is rare.
"""

import numpy as np

from .arithmetic import lowest_bit
from .boxes import bodies_meeting, coarse, page_count
from .constants import DRAG_AGE, EXPIRE_AFTER, MAX_AGE, NUDGE_AFTER, SAMPLE_SPACING, STILL_RADIUS
from .events import NO_BODY
from .jit import compiled, inlined
from .lanes import Lanes, bits, least, load, most, store
from .layout import PAGE, STRIDE, TRAIL_START, Ball, Flight, Kind, Rules, Shape, Side, World
from .motion import move
from .shapes import Pose, extent, pose
from .stalls import handle_stall, track_stillness

_TICKS = np.arange(1, STRIDE + 1, dtype=np.float32)
_FALL = _TICKS * (_TICKS + 1) / 2
_SLACK = 3  # Sub-units. A sample lies under 1.5 off the true line, and float32 adds under 0.5.


@compiled
def fly_alone(world: World, flight: Flight, ball: Ball) -> None:
    """Plays a newly placed ball until it is dead, or has made the preview's last contact."""
    tracked = 0  # The age up to which the ball's anchor and stillness are known.
    leave_trail(flight, ball)
    while ball.live and flight.contacts < flight.contact_limit:
        while _can_coast(world.rules, ball) and _coast(world, flight, ball) == STRIDE:
            pass
        world.progress.clock += 1
        move(world, flight, ball)
        leave_trail(flight, ball)
        if ball.live and _may_have_stalled(flight, ball):
            for at in range(TRAIL_START + tracked + 1, TRAIL_START + ball.age + 1):
                track_stillness(ball, int(flight.trail_x[at]), int(flight.trail_y[at]))
            tracked = ball.age
            handle_stall(world.rules, flight, ball)


@inlined
def leave_trail(flight: Flight, ball: Ball) -> None:
    flight.trail_x[TRAIL_START + ball.age], flight.trail_y[TRAIL_START + ball.age] = ball.x, ball.y


@inlined
def _stall_time(ball: Ball) -> int:
    """The stillness at which something next happens to a ball."""
    return EXPIRE_AFTER if ball.nudged else NUDGE_AFTER


@inlined
def _may_have_stalled(flight: Flight, ball: Ball) -> bool:
    then = TRAIL_START + ball.age - _stall_time(ball)
    drift = max(abs(ball.x - int(flight.trail_x[then])), abs(ball.y - int(flight.trail_y[then])))
    return drift < STILL_RADIUS or ball.age >= MAX_AGE


@inlined
def _can_coast(rules: Rules, ball: Ball) -> bool:
    vx, vy = ball.vx + rules.gravity_x, ball.vy + rules.gravity_y
    return (
        ball.age < DRAG_AGE
        and ball.perch == NO_BODY
        and vx * vx + vy * vy < rules.max_speed * rules.max_speed
    )


@inlined
def _coast(world: World, flight: Flight, ball: Ball) -> int:
    """Skips the quiet ticks at the start of the next stride, and returns how many there were."""
    rules, ticks, fall = world.rules, load(_TICKS, 0, STRIDE), load(_FALL, 0, STRIDE)
    vx, vy = ticks * rules.gravity_x + ball.vx, ticks * rules.gravity_y + ball.vy
    x, y = (
        fall * rules.gravity_x + ball.x + ticks * ball.vx,
        fall * rules.gravity_y + ball.y + ticks * ball.vy,
    )
    now = TRAIL_START + ball.age + 1
    then = now - _stall_time(ball)
    drift = most(abs(x - load(flight.trail_x, then, STRIDE)), abs(y - load(flight.trail_y, then, STRIDE)))
    store(flight.trail_x, now, x)
    store(flight.trail_y, now, y)

    eventful = bits(
        (drift < STILL_RADIUS)
        | (vx * vx + vy * vy >= rules.max_speed * rules.max_speed)
        | (ticks > DRAG_AGE - ball.age)
        | _at_edge(rules, ball, x, y)
    )
    eventful |= _near_bodies(world, ball, x, y, vx, vy)
    quiet = lowest_bit(eventful | 1 << STRIDE)

    ball.x, ball.y = _position_after(rules, ball, quiet)
    ball.vx += quiet * rules.gravity_x
    ball.vy += quiet * rules.gravity_y
    ball.age += quiet
    world.progress.clock += quiet
    return quiet


@inlined
def _position_after(rules: Rules, ball: Ball, ticks: int) -> tuple[int, int]:
    fall = ticks * (ticks + 1) >> 1
    return (
        ball.x + ticks * ball.vx + fall * rules.gravity_x,
        ball.y + ticks * ball.vy + fall * rules.gravity_y,
    )


@inlined
def _at_edge(rules: Rules, ball: Ball, x: Lanes, y: Lanes) -> Lanes:
    drain, radius = rules.drain, ball.radius
    return (
        (x < (1 if drain == Side.WEST else radius))
        | (y < (1 if drain == Side.NORTH else radius))
        | (x > rules.width - (1 if drain == Side.EAST else radius))
        | (y > rules.height - (1 if drain == Side.SOUTH else radius))
    )


@inlined
def _stride_box(rules: Rules, ball: Ball) -> Pose:
    """Holds the ball through a whole stride. The arc bulges from its chord against gravity."""
    end_x, end_y = _position_after(rules, ball, STRIDE)
    left, top, right, bottom = extent((ball.x, ball.y, end_x, end_y), ball.radius)
    bulge_x, bulge_y = -rules.gravity_x * (STRIDE * STRIDE // 8), -rules.gravity_y * (STRIDE * STRIDE // 8)
    return left + min(bulge_x, 0), top + min(bulge_y, 0), right + max(bulge_x, 0), bottom + max(bulge_y, 0)


@inlined
def _near_bodies(world: World, ball: Ball, x: Lanes, y: Lanes, vx: Lanes, vy: Lanes) -> int:
    """A bit for each tick whose sweep, which ends at (x, y), comes within reach of a body."""
    cells = coarse(world.rules, _stride_box(world.rules, ball))
    inverse = 1 / most(vx * vx + vy * vy, 1)
    back_x, back_y = vx * inverse, vy * inverse
    # The sweep's start is no sample. Leaving it out lets a ball coast away from the peg that it just hit.
    longest = 1 - SAMPLE_SPACING / (world.rules.max_speed + SAMPLE_SPACING)
    near = 0
    for page in range(page_count(world.rules)):
        nearby = bodies_meeting(world, page, cells)
        while nearby:
            index = page * PAGE + lowest_bit(nearby)
            nearby &= nearby - 1
            body = world.bodies[index]
            if body.shape == Shape.CIRCLE and body.kind != Kind.COG:
                dx, dy, reach = x - body.x, y - body.y, ball.radius + body.radius + _SLACK
                back = least(most(dx * back_x + dy * back_y, 0), longest)
                dx, dy = dx - back * vx, dy - back * vy
                near |= bits(dx * dx + dy * dy < reach * reach)
            else:
                left, top, right, bottom = _all_it_covers(world, index, ball.radius)
                across = (most(x, x - vx) >= left) & (least(x, x - vx) <= right)
                near |= bits(across & (most(y, y - vy) >= top) & (least(y, y - vy) <= bottom))
    return near


@inlined
def _all_it_covers(world: World, index: int, margin: int) -> Pose:
    if index < world.rules.fixtures:
        box = world.fixtures[index]
        return box.left - margin, box.top - margin, box.right + margin, box.bottom + margin
    return extent(pose(world, index, 0), margin + world.bodies[index].radius)

"""The paths of movers. Each gives a body's points at a tick of its cycle, from those at rest."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from .arithmetic import along, heading, mul
from .constants import ONE
from .records import Record
from .state import Points

DEGREE = 256  # Movers turn in steps this much finer than the sine table.


@inlined
def cycle_tick(mover: Record, clock: int) -> int:
    return (clock + wide(mover.phase)) % wide(mover.period)


@inlined
def stand_still(at: Points, mover: Record, tick: int) -> Points:
    return at


@inlined
def slide(at: Points, mover: Record, tick: int) -> Points:
    wave = _wave(mover, tick)
    return _moved(at, mul(mover.dx, wave), mul(mover.dy, wave))


@inlined
def orbit(at: Points, mover: Record, tick: int) -> Points:
    dx, dy = turned(wide(mover.orbit), 0, div(DEGREE * wide(mover.turn) * tick, wide(mover.period)))
    return _moved(at, dx, dy)


@inlined
def swing(at: Points, mover: Record, tick: int) -> Points:
    x, y, x2, y2 = at
    arm_x, arm_y = turned(x2 - x, y2 - y, mul(DEGREE * wide(mover.turn), _wave(mover, tick)))
    return x, y, x + arm_x, y + arm_y


@compiled
def turned(x: int, y: int, angle: int) -> tuple[int, int]:
    """The vector (x, y), turned clockwise by an angle in 1/256 degrees."""
    degrees, rest = abs(angle) // DEGREE, abs(angle) % DEGREE
    cos, sin = heading(degrees)
    next_cos, next_sin = heading(degrees + 1)
    cos += div((next_cos - cos) * rest, DEGREE)
    sin += div((next_sin - sin) * rest, DEGREE)
    if angle < 0:
        sin = -sin
    return along(x, y, cos, -sin), along(x, y, sin, cos)


@inlined
def _wave(mover: Record, tick: int) -> int:
    """From 0 to ONE and back."""
    period = wide(mover.period)
    return div(2 * min(tick, period - tick) * ONE, period)


@inlined
def _moved(at: Points, dx: int, dy: int) -> Points:
    return at[0] + dx, at[1] + dy, at[2] + dx, at[3] + dy

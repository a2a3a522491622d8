"""Steps c and d for the whole flock at once, where a tick holds at most a plain bounce off a round peg.

The floats here are whole numbers, or quotients that are truncated at once and cannot round across an
integer. So each lane comes to what `sweep` and `contact` would.
"""

from .constants import CRUSH_DEPTH, FULL, ONE, PUSH_OUT, SAMPLE_SPACING
from .flock import among, clear_of_edges, each, update
from .jit import inlined
from .lanes import EXACT, Lanes, bits, double, least, most, root, single, store, truncated, where
from .layout import Flock
from .sweep import NEVER

# Outweighs three roundings of float32. A sample lies on a whole sub-unit, or at least 1/27 short of one.
_OVERSHOOT = 1 + 2**-20


@inlined
def bounce(flock: Flock, seats: int) -> tuple[int, int]:
    """Returns the `seats` whose tick it played, and those of them that touched their peg.

    A ball is left as it was if it would be crushed or end at an edge, or if its peg is too large for float32.
    """
    x, y, vx, vy = each(flock.x), each(flock.y), each(flock.vx), each(flock.vy)
    move_x, move_y, reach, touching = vx, vy, where(among(seats), each(flock.reach), 0), 0
    if bits(reach > 0):
        dx, dy = x - each(flock.peg_x), y - each(flock.peg_y)
        touched, way_x, way_y = _sweep(dx, dy, vx, vy, reach)
        depth, nx, ny = _overlap(dx + way_x, dy + way_y, reach)
        impact = most(truncated((double(vx) * nx + double(vy) * ny) / -ONE), 0)
        impulse = truncated(double(each(flock.restitution) + FULL) * impact / FULL)
        move_x = where(touched, way_x + _mul(double(depth + PUSH_OUT), nx), vx)
        move_y = where(touched, way_y + _mul(double(depth + PUSH_OUT), ny), vy)
        vx, vy = where(touched, vx + _mul(impulse, nx), vx), where(touched, vy + _mul(impulse, ny), vy)
        store(flock.impact, 0, single(impact))
        touching = bits(touched)
        seats &= ~bits(touched & (depth > CRUSH_DEPTH) | (reach * reach > EXACT))
    x, y = x + move_x, y + move_y
    played = seats & bits(clear_of_edges(flock, x, y))
    update(flock.x, among(played), x)
    update(flock.y, among(played), y)
    update(flock.vx, among(played), vx)
    update(flock.vy, among(played), vy)
    return played, played & touching


@inlined
def _sweep(dx: Lanes, dy: Lanes, vx: Lanes, vy: Lanes, reach: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Whether any sample is within reach of a peg, and the way to the first. (dx, dy) is from the peg."""
    speed = truncated(root(vx * vx + vy * vy))
    samples = most(truncated((speed + (SAMPLE_SPACING - 1)) / SAMPLE_SPACING), 1)
    share, wanted = _OVERSHOOT / samples, where(reach > 0, samples, 0)
    step_x, step_y, first, sample = vx * share, vy * share, samples + NEVER, samples * 0 + 1
    while bits(wanted >= sample):
        x, y = dx + truncated(step_x * sample), dy + truncated(step_y * sample)
        first = where(x * x + y * y < reach * reach, least(first, sample), first)
        sample = sample + 1
    return first <= samples, truncated(step_x * first), truncated(step_y * first)


@inlined
def _overlap(dx: Lanes, dy: Lanes, reach: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The depth, and the normal. A ball on the peg's centre has none, but is crushed."""
    distance = truncated(root(dx * dx + dy * dy))
    length = double(most(distance, 1))
    return reach - distance, truncated(double(dx * ONE) / length), truncated(double(dy * ONE) / length)


@inlined
def _mul(length: Lanes, fraction: Lanes) -> Lanes:
    return single(truncated(length * fraction / ONE))

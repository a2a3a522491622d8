"""Numbers: integer arithmetic that gives the same bits on every machine."""

import math

import numpy as np

from ..compiler import inlined
from ..compiler.scalars import div, wide
from .constants import ONE

_QUARTER_SINE = [
    0, 1144, 2287, 3430, 4572, 5712, 6850, 7987, 9121, 10252, 11380, 12505, 13626, 14742, 15855, 16962,
    18064, 19161, 20252, 21336, 22415, 23486, 24550, 25607, 26656, 27697, 28729, 29753, 30767, 31772,
    32768, 33754, 34729, 35693, 36647, 37590, 38521, 39441, 40348, 41243, 42126, 42995, 43852, 44695,
    45525, 46341, 47143, 47930, 48703, 49461, 50203, 50931, 51643, 52339, 53020, 53684, 54332, 54963,
    55578, 56175, 56756, 57319, 57865, 58393, 58903, 59396, 59870, 60326, 60764, 61183, 61584, 61966,
    62328, 62672, 62997, 63303, 63589, 63856, 64104, 64332, 64540, 64729, 64898, 65048, 65177, 65287,
    65376, 65446, 65496, 65526, 65536,
]  # fmt: skip
_HALF_SINE = _QUARTER_SINE + _QUARTER_SINE[-2:0:-1]
SIN = np.array(_HALF_SINE + [-sine for sine in _HALF_SINE])


@inlined
def isqrt(square: int) -> int:
    """Exact below 2^52. There the root of k² - 1 is over 2^-27 short of k, and a double's error is less."""
    return int(math.sqrt(square))


@inlined
def divide(a: int, b: int) -> int:
    """`div` for a `b` that is not a constant. x86 code would branch on the sign of `a`, and guess badly."""
    sign = a >> 63
    return (div((a ^ sign) - sign, b) ^ sign) - sign


@inlined
def mul(a: int, fraction: int) -> int:
    return div(wide(a) * wide(fraction), ONE)


@inlined
def along(x: int, y: int, unit_x: int, unit_y: int) -> int:
    """How far the vector (x, y) runs along a unit vector."""
    return div(x * unit_x + y * unit_y, ONE)


@inlined
def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@inlined
def heading(degrees: int) -> tuple[int, int]:
    """The unit vector at an angle, clockwise on the screen from the x axis."""
    return SIN[(degrees + 90) % 360], SIN[degrees % 360]


@inlined
def fine_heading(angle: int, steps: int) -> tuple[int, int]:
    """The same for an angle that counts so many `steps` to a degree."""
    degrees, rest = div(abs(angle), steps), abs(angle) % steps
    cos, sin = heading(degrees)
    next_cos, next_sin = heading(degrees + 1)
    cos, sin = cos + div((next_cos - cos) * rest, steps), sin + div((next_sin - sin) * rest, steps)
    return cos, -sin if angle < 0 else sin


@inlined
def turned(x: int, y: int, cos: int, sin: int) -> tuple[int, int]:
    """The vector (x, y), turned as far as the unit vector (cos, sin) is from the x axis."""
    return along(x, y, cos, -sin), along(x, y, sin, cos)

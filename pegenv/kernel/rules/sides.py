"""What lies along the board's sides: the rail and the bucket."""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from ..state.world import Rules, Side
from .arithmetic import mul
from .constants import MUZZLE_INSET, ONE


@inlined
def base_angle(side: int) -> int:
    """The direction from a side into the board."""
    return 90 + 90 * side


@inlined
def runs_along_x(side: int) -> bool:
    return side % 2 == 0


@inlined
def half_length(rules: Rules, side: int) -> int:
    return (rules.width if runs_along_x(side) else rules.height) // 2


@inlined
def muzzle(rules: Rules, side: int, rail_t: int) -> tuple[int, int]:
    half, rail_t = half_length(rules, side), wide(rules.rail_low) + mul(rail_t, rules.rail_span)
    position = half + div((rail_t - ONE // 2) * (half - MUZZLE_INSET), ONE // 2)
    if runs_along_x(side):
        return position, MUZZLE_INSET if side == Side.NORTH else rules.height - MUZZLE_INSET
    return MUZZLE_INSET if side == Side.WEST else rules.width - MUZZLE_INSET, position


@compiled
def bucket_centre(rules: Rules, clock: int) -> int:
    half = half_length(rules, rules.drain)
    span = half - rules.bucket_width // 2
    if span == 0:
        return half
    travelled = (clock * abs(rules.bucket_speed) + span) % (4 * span)
    swing = travelled - span if travelled <= 2 * span else 3 * span - travelled
    return half - swing if rules.bucket_speed < 0 else half + swing

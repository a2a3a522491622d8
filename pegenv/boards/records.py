"""A body as the kernel holds it. It is worked out once and kept, so an edited board packs quickly."""

import struct
from typing import Any, TypeAlias

import numpy as np

from pegenv.boards.bodies import Body, Peg, heading_of
from pegenv.boards.units import sub_units
from pegenv.kernel.rules.arithmetic import mul
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.movers import Path
from pegenv.kernel.state.records import record
from pegenv.kernel.state.world import BODY, NO_BOUNCE, Shape

PACKED = record(("body", (np.void, BODY.itemsize)), ("hp orange bounce", np.int16))
_LAYOUT = struct.Struct("5i4b3h")

Records: TypeAlias = tuple[bytes, tuple[int, ...] | None]  # A PACKED, and the fields of its MOTION.


def records_of(bodies: tuple[Any, ...]) -> list[Records]:
    try:
        return [body._records for body in bodies]
    except AttributeError:
        return [getattr(body, "_records", None) or remember(body) for body in bodies]


def remember(body: Body) -> Records:
    peg = (body.never_orange, body.money, body.hp, body.orange) if isinstance(body, Peg) else (0, 0, 0, 0)
    shape = Shape.TILTED_BAR if body.is_tilted else Shape[body.shape.upper()]
    bounce = NO_BOUNCE if body.bounce is None else body.bounce
    packed = _LAYOUT.pack(*_geometry(body), Kind[body.kind.upper()], shape, *peg, bounce)
    object.__setattr__(body, "_records", records := (packed, _motion_record(body) if body.moves else None))
    return records


def _geometry(body: Body) -> tuple[int, ...]:
    """The two points and the radius of a BODY record."""
    (x, y), (x2, y2) = ((sub_units(x), sub_units(y)) for x, y in (body.ends[0], body.ends[-1]))
    if body.width is None or body.height is None:
        return x, y, x2, y2, sub_units(body.radius or 0)
    half_x, half_y = sub_units(body.width) // 2, sub_units(body.height) // 2
    if not body.is_tilted:
        half_x, half_y = (half_y, half_x) if body.angle % 180 else (half_x, half_y)
        return x - half_x, y - half_y, x + half_x, y + half_y, 0
    cos, sin = heading_of(body.angle if half_x >= half_y else body.angle + 90)
    dx, dy = mul(max(half_x, half_y), cos), mul(max(half_x, half_y), sin)
    return x - dx, y - dy, x + dx, y + dy, min(half_x, half_y)


def _motion_record(body: Any) -> tuple[int, ...]:
    """A mover among the fixtures has the keys of a motion itself."""
    keys, path = body.motion or body, Kind[body.kind.upper()].traits.path
    if path is None:
        path = Path.EASE if keys.ease else Path[keys.kind.upper()]
    travel = ("rx", "ry") if path == Path.ELLIPSE else ("dx", "dy")
    lengths = (sub_units(getattr(keys, key, None) or 0) for key in ("x", "y", *travel, "orbit"))
    swing = round(100 * keys.swing) if path == Path.SWING else keys.swing or 0
    return path, *lengths, {True: 360, False: -360, None: swing}[keys.clockwise], keys.period, keys.phase

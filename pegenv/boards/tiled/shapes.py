"""What is drawn in Tiled as the shape and place of an entry, and the reverse.

A point is the complex number x + iy, in pixels.
"""

import cmath
import math
from collections.abc import Iterable
from typing import Any

from pegenv.boards.bodies import FIXTURE_DEFAULTS, Body
from pegenv.boards.tiled.elements import MapObject
from pegenv.boards.tiled.properties import Keys
from pegenv.boards.units import MAX_LENGTH, tidy
from pegenv.kernel.rules.constants import PIXEL
from pegenv.support.errors import UserError
from pegenv.support.tables import as_word

NEARLY_ROUND = 0.9  # An ellipse this round was meant for a circle, and drawn by hand.
CLICK_SIZE = 20  # px

_TOOLS = {
    "circle": "an ellipse or a point",
    "bar": "a rectangle",
    "capsule": "a capsule, or a polyline of two points",
}


def as_shown(drawn: MapObject) -> MapObject:
    """A shape that was placed by one click has no size, and Tiled shows a small one round that point."""
    if drawn.width or drawn.height or drawn.point or drawn.polygon is not None or drawn.polyline is not None:
        return drawn
    corner = drawn.place - turned(CLICK_SIZE * (0.5 + 0.5j), drawn.rotation)
    return drawn.model_copy(
        update={"x": corner.real, "y": corner.imag, "width": CLICK_SIZE, "height": CLICK_SIZE}
    )


def geometry(drawn: MapObject, keys: Keys, notes: list[str]) -> Keys:
    """The keys that the drawing settles, given the object's others. `x`, `y` is its top left on the map."""
    own_shape = FIXTURE_DEFAULTS.get(str(as_word(keys.get("kind"))), {}).get("shape")
    layout, shape = as_word(keys.get("layout")), as_word(keys.get("shape"))
    if drawn.polygon is not None or drawn.polyline is not None:
        found = _path(drawn, layout, shape, is_spaced="count" in keys or "spacing" in keys)
    elif drawn.point:
        turn = {"angle": _angle(drawn)} if drawn.rotation and (shape or own_shape) == "bar" else {}
        found = _place(drawn, 0) | turn
    elif layout:
        found = _area(drawn, layout, keys)
    elif drawn.ellipse or (drawn.gid and (shape or own_shape) == "circle"):
        found = _circle(drawn, notes)
    elif drawn.capsule:
        found = _capsule(drawn)
    else:
        size = {"width": abs(drawn.width), "height": abs(drawn.height)}
        found = {"shape": "bar", **_place(drawn, _middle(drawn)), **size, "angle": _angle(drawn)}
    if own_shape and found.get("shape", own_shape) != own_shape:
        raise UserError(f"a {as_word(keys['kind'])} is always a {own_shape}; draw it as {_TOOLS[own_shape]}")
    return found


def _circle(drawn: MapObject, notes: list[str]) -> Keys:
    short, long = sorted((abs(drawn.width), abs(drawn.height)))
    size = f"{drawn.width:g} by {drawn.height:g} px"
    if short < NEARLY_ROUND * long:
        raise UserError(
            f"it is an oval, {size}, which no body can be; make its width and height equal, "
            "draw a capsule, or give it the property layout = ring"
        )
    if long - short > 1 / PIXEL:
        notes.append(f"it is {size}, and is played as a circle")
    return {"shape": "circle", **_place(drawn, _middle(drawn)), "radius": (short + long) / 4}


def _capsule(drawn: MapObject) -> Keys:
    radius, middle = min(abs(drawn.width), abs(drawn.height)) / 2, _middle(drawn)
    arm = complex(abs(drawn.width) / 2 - radius, abs(drawn.height) / 2 - radius)
    first, second = _points(drawn, (middle - arm, middle + arm))
    if first == second:
        return {"shape": "circle", **_place(drawn, middle), "radius": radius}
    return _between(first, second) | {"radius": radius}


def _path(drawn: MapObject, layout: object, shape: object, is_spaced: bool) -> Keys:
    """With no more said, each side is one capsule."""
    is_closed = drawn.polygon is not None
    points = _points(drawn, (at.place for at in drawn.polygon or drawn.polyline or ()))
    if shape == "rail" or layout in ("curve", "line"):
        return {"points": points + points[:1] * is_closed}
    if layout:
        return {"points": points}
    if len(points) == 2 and not is_spaced and shape in (None, "capsule"):
        return _between(*points)
    path: Keys = {"layout": "outline" if is_closed else "line", "points": points}
    if not is_spaced and shape != "circle":
        return path | {"shape": shape or "capsule", "spacing": MAX_LENGTH}
    return path


def _area(drawn: MapObject, layout: object, keys: Keys) -> Keys:
    """A layout round an ellipse, or in or round a rectangle."""
    if drawn.ellipse and layout in ("ring", "arc", "spiral"):
        r, ry = abs(drawn.width) / 2, abs(drawn.height) / 2
        if abs(r - ry) > 1 / PIXEL and drawn.rotation % 180:
            raise UserError(f"an oval {layout} cannot be turned; set its rotation to 0, or draw a polygon")
        ends = {"start": 0} if layout == "ring" else {}
        ends |= {key: keys[key] for key in ("start", "end") if isinstance(keys.get(key), int | float)}
        keys |= {key: degrees + _angle(drawn) for key, degrees in ends.items()}
        return _place(drawn, _middle(drawn)) | {"r": r} | ({"ry": ry} if abs(r - ry) > 1 / PIXEL else {})
    if drawn.ellipse or drawn.capsule or layout not in ("lattice", "outline"):
        raise UserError(
            "its layout does not suit what is drawn; draw a ring, an arc or a spiral as an ellipse, "
            "a lattice as a rectangle, and a line, a curve or an outline as a polyline or a polygon"
        )
    if layout == "lattice" and drawn.rotation % 90:
        raise UserError("a lattice's rows are level; set its rotation to 0")
    corners = _points(drawn, (0, drawn.width, 2 * _middle(drawn), 1j * drawn.height))
    return {"points": corners[::2] if layout == "lattice" else corners}


def _between(first: list[float], second: list[float]) -> Keys:
    return {"shape": "capsule"} | dict(zip(("x", "y", "x2", "y2"), first + second, strict=True))


def _middle(drawn: MapObject) -> complex:
    return complex(drawn.width, drawn.height) / 2


def _angle(drawn: MapObject) -> float:
    return drawn.rotation if abs(drawn.rotation) <= 360 else drawn.rotation % 360


def _place(drawn: MapObject, point: complex) -> Keys:
    return dict(zip("xy", *_points(drawn, [point]), strict=True))


def _points(drawn: MapObject, points: Iterable[complex]) -> list[list[float]]:
    """Where points of the object's own lie on the map."""
    return [_rounded(drawn.place + turned(point, drawn.rotation)) for point in points]


def turned(point: complex, degrees: float) -> complex:
    return point * cmath.rect(1, math.radians(degrees))


def _rounded(point: complex) -> list[float]:
    """To two decimals. A half goes up wherever it lies, so that `as_object` can undo the rounding."""
    return [math.floor(value * PIXEL + 0.500001) / PIXEL for value in (point.real, point.imag)]


def as_object(body: Body) -> dict[str, Any]:
    """Tiled keeps six digits, so every length has two decimals. Before 1.12 it has no capsules."""
    start = complex(body.x, body.y)
    if body.shape == "capsule":
        end = complex(*body.ends[1]) - start
        return _coordinates(start) | {"polyline": [_coordinates(0), _coordinates(end)]}
    width, height = (tidy(side or 2 * (body.radius or 0)) for side in (body.width, body.height))
    corner = start - complex(*_rounded(turned(complex(width, height) / 2, body.angle)))
    box = _coordinates(corner) | {"width": width, "height": height}
    return box | ({"rotation": tidy(body.angle)} if body.shape == "bar" else {"ellipse": True})


def _coordinates(point: complex) -> dict[str, Any]:
    return dict(zip("xy", map(tidy, _rounded(point)), strict=True))

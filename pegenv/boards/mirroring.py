"""An entry's mirror images, in the board's centre lines."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BeforeValidator

from pegenv.boards.bodies import Body, Fixture, Peg
from pegenv.boards.settings import Settings
from pegenv.support.tables import Table, as_word

B = TypeVar("B", bound=Body)


def _as_axes(given: Any) -> Any:
    return ("x" if given else None) if isinstance(given, bool) else as_word(given)


class Mirrored(Table):
    """An entry that can have copies. `true` is `"x"`: left and right."""

    mirror: Annotated[Literal["x", "y", "xy"] | None, BeforeValidator(_as_axes)] = None


class MirroredPeg(Mirrored, Peg):
    """A peg."""


class MirroredFixture(Mirrored, Fixture):
    """A fixture."""


def with_images(bodies: Sequence[B], axes: str | None, board: Settings) -> list[B]:
    """The bodies, and then those of their images that do not fall on one of them."""
    found = list(bodies)
    for axis in axes or "":
        images = (mirror_image(body, axis, board.width if axis == "x" else board.height) for body in found)
        places = np.array([_place(body) for body in found])
        found = found + [image for image in images if abs(places - _place(image)).max(axis=1).min() > 0.1]
    return found


def mirror_image(body: B, axis: str, size: float) -> B:
    """With the coordinate `axis` running the other way across a board of that size."""
    entry = dict(_flipped(dict(body), axis, size))
    if body.motion is not None:
        entry["motion"] = dict(_flipped(dict(body.motion), axis, size))
        if body.motion.rx is not None and axis == "x":  # An ellipse's centre goes to the body's other side.
            entry["motion"] |= {"rx": -body.motion.rx, "clockwise": body.motion.clockwise}
    if entry.get("orbit") and axis == "x":  # A cog starts east of its centre.
        entry["phase"] = (entry["phase"] + entry["period"] // 2) % entry["period"]
    return type(body).model_validate(entry)


def _flipped(keys: dict[str, Any], axis: str, size: float) -> Iterator[tuple[str, Any]]:
    for key, value in keys.items():
        if value is not None and key in (axis, f"{axis}2", f"to_{axis}"):
            yield key, size - value
        elif value and key in (f"d{axis}", f"kick_{axis}", "angle", "swing"):
            yield key, -value
        else:
            yield key, not value if value is not None and key == "clockwise" else value


def _place(body: Body) -> tuple[float, ...]:
    """The same for a body and its image only if they are in one place, whichever way round they are."""
    xs, ys = np.array(body.corners).T
    return xs.min(), xs.max(), ys.min(), ys.max(), np.sign(round(np.dot(xs - xs.mean(), ys - ys.mean())))

"""How a peg or a fixture moves, and how fast it may."""

import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from pegenv.boards.units import Offset, Period, Phase, Rounded, between, sub_units, tidy
from pegenv.kernel.rules.constants import MAX_MOVER_SPEED, PIXEL
from pegenv.support.tables import NotTruthValue, Table, Word, as_word

# The keys of each kind, with their defaults. One without a default is required.
MOTION_KEYS: dict[str, dict[str, Any]] = {
    "orbit": {"x": None, "y": None, "clockwise": True},
    "slide": {"dx": 0, "dy": 0, "ease": False},
    "conveyor": {"dx": 0, "dy": 0},
    "ellipse": {"rx": 0, "ry": 0, "clockwise": True},
    "swing": {"x": None, "y": None, "swing": 60},
}
MAX_SWING_ARM = 2000  # px. See `_PATH_ERROR` in the kernel's `movers.py`.


class Motion(Table):
    """A path that a body follows by the clock. The keys of the other kinds are None."""

    kind: Word[Literal["orbit", "slide", "conveyor", "ellipse", "swing"]]
    x: Offset | None = None
    y: Offset | None = None
    clockwise: bool | None = None
    dx: Offset | None = None
    dy: Offset | None = None
    ease: bool | None = None
    rx: Offset | None = None
    ry: Offset | None = None
    swing: Annotated[float, between(-180, 180), NotTruthValue, Rounded] | None = None
    period: Period = 240
    phase: Phase = 0

    def to_dict(self) -> dict[str, Any]:
        """The shortest table that gives this motion, but always with its period."""
        defaults = MOTION_KEYS[self.kind] | {"phase": 0}
        return {key: tidy(value) for key, value in self if value != defaults.get(key)}

    def round_trip(self, corners: Iterable[tuple[float, float]]) -> float:
        """How far the fastest of a body's corners would go in one period at its top speed, in sub-units."""
        if self.x is not None and self.y is not None:
            arm = max(length(x - self.x, y - self.y) for x, y in corners)
            if self.swing and arm > MAX_SWING_ARM * PIXEL:
                raise ValueError(
                    f"it is over {MAX_SWING_ARM} px from the point that it swings about; move that"
                )
            return math.tau * arm * (math.radians(abs(self.swing)) if self.swing else 1)
        if self.kind == "ellipse":
            return math.tau * max(length(self.rx or 0, 0), length(0, self.ry or 0))
        return length(self.dx or 0, self.dy or 0) * (
            math.pi if self.ease else 2 if self.kind == "slide" else 1
        )

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A pickle of an earlier release lacks the keys that its kind has gained since."""
        keys = state["__dict__"]
        super().__setstate__(state | {"__dict__": MOTION_KEYS[keys["kind"]] | keys})

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, entry: Any) -> Any:
        if not isinstance(entry, Mapping):
            return entry
        kind = as_word(entry.get("kind"))
        given = {key: value for key, value in entry.items() if value is not None}
        return (MOTION_KEYS.get(kind, {}) if isinstance(kind, str) else {}) | given

    @model_validator(mode="after")
    def _check_keys_of_kind(self) -> Self:
        for key in ("x", "y", "clockwise", "dx", "dy", "ease", "rx", "ry", "swing"):
            needed, given = key in MOTION_KEYS[self.kind], getattr(self, key) is not None
            if needed and not given:
                what = "an orbit" if self.kind == "orbit" else "a swing"
                raise ValueError(f"{what} needs '{key}', for the point that it goes round; add it")
            if given and not needed:
                raise ValueError(f"a motion of the kind '{self.kind}' has no '{key}'; remove it")
        for keys in (("dx", "dy"), ("rx", "ry"), ("swing",)):
            if all(getattr(self, key) == 0 for key in keys):
                raise ValueError(f"the {self.kind} goes nowhere; give it {' or '.join(keys)}")
        return self


def refuse_if_too_fast(what: str, round_trip: float, period: int) -> None:
    """A faster mover could sink far enough into a free ball to crush it."""
    if period < (shortest := math.ceil(round_trip / MAX_MOVER_SPEED)):
        raise ValueError(
            f"the {what} would move more than {MAX_MOVER_SPEED // PIXEL} px a tick; "
            f"raise its period to {shortest} or more, or shorten its path"
        )


def length(dx: float, dy: float) -> float:
    """In sub-units. Unlike hypot, sqrt rounds alike everywhere, so all machines load the same boards."""
    return math.sqrt(sub_units(dx) ** 2 + sub_units(dy) ** 2)

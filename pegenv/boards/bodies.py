"""What stands on a board: pegs and fixtures, each a circle, a bar or a capsule."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import model_validator

from pegenv.boards.motion import Motion, length, refuse_if_too_fast
from pegenv.boards.units import Angle, Bounce, Offset, Period, Phase, Size, Velocity, between, sub_units, tidy
from pegenv.kernel.rules.arithmetic import fine_heading, turned
from pegenv.kernel.rules.constants import COEFFICIENT_ONE, MONEY_VALUE, ORANGE_VALUE, PIXEL
from pegenv.kernel.rules.kinds import Kind
from pegenv.support.tables import NotTruthValue, Table, Word, as_word

Shape = Literal["circle", "bar", "capsule"]
HitPoints = Annotated[int, between(1, 30_000), NotTruthValue]
Coins = Annotated[int, between(0, 100_000), NotTruthValue]
MoneyTier = Annotated[int, between(0, 3), NotTruthValue]

DEFAULT_RADIUS = 14.0
SHAPE_KEYS = {"circle": ("radius",), "bar": ("width", "height"), "capsule": ("x2", "y2", "radius")}
_USUAL_VALUES = {"kind": "normal", "angle": 0, "orange": False, "money": 0, "never_orange": False}

_CYCLE = {"period": 240, "phase": 0}
# The keys that a kind of fixture has in a file, with their defaults. Without a row it has any shape.
_FIXTURE_KEYS: dict[Kind, dict[str, Any]] = {
    Kind.BARREL: {"shape": "circle", "radius": 18, "coins": 100},
    Kind.GARGOYLE: {"shape": "circle", "radius": 18, "kick_x": 0, "kick_y": -8},
    Kind.COG: {"shape": "circle", "radius": 18, "orbit": 20, "clockwise": True, **_CYCLE},
    Kind.DRAWBRIDGE: {"shape": "capsule", "radius": 6, "swing": 60, **_CYCLE},
    Kind.PORTCULLIS: {"shape": "bar", "dx": 0, "dy": -60, **_CYCLE},
    Kind.CART: {"shape": "bar", "dx": 100, "dy": 0, **_CYCLE},
    Kind.CALTROP: {"shape": "circle", "radius": 10},
    Kind.HOLE: {"shape": "circle", "radius": 20, "coins": 200},
    Kind.PICKUP: {"shape": "circle", "radius": 12},
    Kind.PORTAL: {"shape": "circle", "radius": 20, "to_x": None, "to_y": None},
}
FIXTURE_DEFAULTS = {kind.name.lower(): _FIXTURE_KEYS.get(kind, {}) for kind in Kind if not kind.traits.is_peg}
PEG_HP = {kind.name.lower(): kind.traits.hp for kind in Kind if kind.traits.is_peg}

if TYPE_CHECKING:  # A type checker cannot read a computed Literal.
    PegKind = str
    FixtureKind = str
else:
    PegKind, FixtureKind = Literal[*PEG_HP], Literal[*FIXTURE_DEFAULTS]


class Body(Table):
    """A shape and its place, in pixels. The keys that its shape does not have are None."""

    __slots__ = ("_records",)  # See `records.py`. Unlike a field, a slot is not copied, compared or saved.
    BY_KIND: ClassVar[dict[str, dict[str, Any]]]  # The defaults that depend on the kind.

    kind: str
    shape: Word[Shape] = "circle"
    x: Offset
    y: Offset
    x2: Offset | None = None
    y2: Offset | None = None
    width: Size | None = None
    height: Size | None = None
    radius: Size | None = None
    angle: Angle = 0.0
    bounce: Bounce | None = None
    motion: Motion | None = None

    @property
    def ends(self) -> tuple[tuple[float, float], ...]:
        """The centre of a circle or a bar, or both ends of a capsule."""
        if self.x2 is None or self.y2 is None:
            return ((self.x, self.y),)
        return ((self.x, self.y), (self.x2, self.y2))

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """A bar's four, clockwise from its own top left; for the other shapes, `ends`."""
        if self.width is None or self.height is None:
            return self.ends
        width, height, facing = sub_units(self.width), sub_units(self.height), heading_of(self.angle)
        arms = (turned(width * x, height * y, *facing) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return tuple((self.x + x / (2 * PIXEL), self.y + y / (2 * PIXEL)) for x, y in arms)

    @property
    def is_tilted(self) -> bool:
        """Whether it is a bar that is not upright, or that turns."""
        turns = self.motion is not None and self.motion.kind in ("orbit", "swing")
        return self.shape == "bar" and (turns or self.angle % 90 != 0)

    @property
    def is_bumper(self) -> bool:
        """Whether a ball leaves it faster than it came."""
        return (self.bounce or 0) > COEFFICIENT_ONE

    @property
    def moves(self) -> bool:
        return self.motion is not None or Kind[self.kind.upper()].traits.moves

    def to_dict(self) -> dict[str, Any]:
        """The shortest entry of a board file that gives this body."""
        defaults = _USUAL_VALUES | self._defaults(self.kind, self.shape)
        entry = {key: tidy(value) for key, value in self if value is not None and value != defaults.get(key)}
        if self.motion is not None:
            del entry["motion"]  # It goes last.
            entry["motion"] = self.motion.to_dict()
        return entry

    @classmethod
    def _defaults(cls, kind: str, shape: object) -> dict[str, Any]:
        defaults = {"shape": "circle", "radius": DEFAULT_RADIUS, **cls.BY_KIND.get(kind, {})}
        if (shape or defaults["shape"]) == "bar":
            del defaults["radius"]
        return defaults

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, entry: Any) -> Any:
        if not isinstance(entry, Mapping):
            return entry
        given = {
            key: value for key, value in entry.items() if value is not None or key not in cls.model_fields
        }
        kind = as_word(given.get("kind"))
        return cls._defaults(kind if isinstance(kind, str) else "", as_word(given.get("shape"))) | given

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        own_shape = self.BY_KIND[self.kind].get("shape", self.shape)
        if self.shape != own_shape:
            raise ValueError(f"a {self.kind} is always a {own_shape}; remove its shape")
        for key in ("x2", "y2", "width", "height", "radius"):
            needed, given = key in SHAPE_KEYS[self.shape], getattr(self, key) is not None
            if needed and not given:
                raise ValueError(f"a {self.shape} needs '{key}'; add it")
            if given and not needed:
                owner = next(shape for shape, keys in SHAPE_KEYS.items() if key in keys)
                raise ValueError(
                    f"a {self.shape} has no '{key}', which is a {owner}'s; remove it, or set shape"
                )
        if (self.x, self.y) == (self.x2, self.y2):
            raise ValueError("the capsule's two ends are the same point; move x2, y2 or make it a circle")
        if self.angle and self.shape != "bar":
            raise ValueError(f"a {self.shape} has no 'angle', which is a bar's; remove it, or set shape")
        if self.is_tilted and max(self.width or 0, self.height or 0) < 1:
            raise ValueError("a bar that is tilted or turns needs a width or a height of 1 px or more")
        if self.motion is not None:
            refuse_if_too_fast(self.motion.kind, self.motion.round_trip(self.corners), self.motion.period)
        return self


def heading_of(angle: float) -> tuple[int, int]:
    """The kernel's unit vector at an angle. A mirrored or quarter-turned angle gives the like vector."""
    hundredths = round(100 * angle)
    quarters = (hundredths + 4500) // 9000
    return turned(*fine_heading(hundredths - 9000 * quarters, 100), *fine_heading(90 * quarters, 1))


class Peg(Body):
    """What a ball damages and clears."""

    BY_KIND: ClassVar = {kind: {"hp": hp} for kind, hp in PEG_HP.items()}

    kind: Word[PegKind] = "normal"
    hp: HitPoints = 1
    orange: bool = False
    money: MoneyTier = 0
    never_orange: bool = False

    @property
    def value(self) -> int:
        """The coins that it pays when cleared."""
        base = Kind[self.kind.upper()].traits.value
        return base + ORANGE_VALUE * self.orange + MONEY_VALUE * self.money

    @model_validator(mode="after")
    def _check_colour(self) -> Self:
        if self.orange and self.never_orange:
            raise ValueError("it is both orange and never_orange; remove one")
        return self


class Fixture(Body):
    """Whatever is not a peg. The keys of the other kinds of fixture are None."""

    BY_KIND: ClassVar = FIXTURE_DEFAULTS

    kind: Word[FixtureKind]
    coins: Coins | None = None
    kick_x: Velocity | None = None
    kick_y: Velocity | None = None
    orbit: Size | None = None
    clockwise: bool | None = None
    swing: Annotated[int, between(-180, 180), NotTruthValue] | None = None
    dx: Offset | None = None
    dy: Offset | None = None
    period: Period | None = None
    phase: Phase | None = None
    to_x: Offset | None = None
    to_y: Offset | None = None

    @model_validator(mode="after")
    def _check_keys_of_kind(self) -> Self:
        for key, value in self:
            owners = [kind for kind, keys in FIXTURE_DEFAULTS.items() if key in keys]
            if value is not None and key not in Body.model_fields and owners and self.kind not in owners:
                raise ValueError(f"a {self.kind} has no '{key}'; remove it (it is for: {', '.join(owners)})")
            if value is None and self.kind in owners:
                raise ValueError(f"a {self.kind} needs '{key}'; add it")
        if self.bounce is not None and not Kind[self.kind.upper()].traits.solid:
            raise ValueError(f"no ball bounces off a {self.kind}; remove its bounce")
        if self.period is not None:
            if self.motion is not None:
                raise ValueError(f"a {self.kind} moves already; remove its motion, or make it a block")
            refuse_if_too_fast(self.kind, self._round_trip(), self.period)
        return self

    def _round_trip(self) -> float:
        """How far its fastest point goes in one period, in sub-units."""
        if self.orbit is not None:
            return math.tau * sub_units(self.orbit)
        if self.swing is not None:
            (x, y), (x2, y2) = self.ends
            return 2 * math.radians(abs(self.swing)) * length(x2 - x, y2 - y)
        return 2 * length(self.dx or 0, self.dy or 0)

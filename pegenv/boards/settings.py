"""A board's settings: everything about it but what stands on it."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from pegenv.boards.units import MAX_LENGTH, MAX_SPEED, Of256, Offset, Rounded, between
from pegenv.kernel.rules.constants import BALL_LIFE, MAX_BALL_LIFE, PHYSICS
from pegenv.kernel.state.world import MAX_BODIES, MAX_QUOTA, MAX_SCORE_BALLS
from pegenv.support.errors import BoardError, quote, suggest
from pegenv.support.tables import NotTruthValue, Table, Word

Side = Literal["north", "east", "south", "west"]
BallKind = Literal["normal", "heavy", "foam", "steel"]
Biome = Literal["meadow", "forest", "harbour", "desert", "glacier", "volcano"]

FORMAT = 3
MAX_NAME_LENGTH = 200
# The kinds of finding that `check_board` has, the worst first, and those that only stored boards still waive.
FINDINGS = (
    "unreachable", "cannon", "muzzle", "crush", "platform", "pocket", "timeout", "quota too high",
    "too few orange pegs", "too few pegs",
)  # fmt: skip
_FORMER_FINDINGS = ("blocked", "peril on a peg", "overlap", "narrow gap")

_SideLength = Annotated[int, between(100, MAX_LENGTH), NotTruthValue]
_LaunchSpeed = Annotated[float, between(0, MAX_SPEED), NotTruthValue, Rounded]
_Share = Annotated[float, between(0, 1), NotTruthValue]
_Punch = Annotated[int, between(0, 1000), NotTruthValue]
_Mass = Annotated[int, between(1, 1000), NotTruthValue]
_Score = Annotated[int, between(1, MAX_QUOTA), NotTruthValue]


if TYPE_CHECKING:  # A type checker cannot read a computed Literal.
    Finding = str
else:
    Finding = Literal[*FINDINGS, *_FORMER_FINDINGS]


def as_name(text: str) -> str:
    """Text that a file can hold as a name. A path may be too long, and need not be Unicode."""
    return text.encode(errors="replace").decode()[:MAX_NAME_LENGTH]


class BallSpec(Table):
    """One row of the ball table, with the normal ball's values. Lengths are in pixels."""

    radius: Annotated[float, between(5, 30), NotTruthValue, Rounded] = 10.0
    launch_speed: _LaunchSpeed = 9.0
    restitution: Of256 = 205
    punch: _Punch = 2
    mass: _Mass = 1


class HeavyBallSpec(BallSpec):
    """The heavy ball's row."""

    launch_speed: _LaunchSpeed = 7.6
    restitution: Of256 = 150
    punch: _Punch = 5


class FoamBallSpec(BallSpec):
    """The foam ball's row: light and bouncy."""

    restitution: Of256 = 240
    punch: _Punch = 0


class SteelBallSpec(BallSpec):
    """The steel ball's row: dense, and hard on pegs."""

    restitution: Of256 = 120
    punch: _Punch = 8
    mass: _Mass = 12


class BallKinds(Table):
    """The ball table. A board gives only the columns that it changes."""

    normal: BallSpec = Field(default_factory=BallSpec)
    heavy: HeavyBallSpec = Field(default_factory=HeavyBallSpec)
    foam: FoamBallSpec = Field(default_factory=FoamBallSpec)
    steel: SteelBallSpec = Field(default_factory=SteelBallSpec)


class Settings(Table):
    """The keys that a board and its file share. Lengths are in pixels and times in ticks."""

    format: Annotated[int, between(1, FORMAT), NotTruthValue] = FORMAT
    name: str = Field(default="board", max_length=MAX_NAME_LENGTH, coerce_numbers_to_str=True)
    biome: Word[Biome] | None = None
    width: _SideLength = 900
    height: _SideLength = 1200
    drain: Word[Side] = "south"
    launch_side: Word[Side] = "north"
    gravity_accel: Annotated[float, between(0.02, MAX_SPEED), NotTruthValue, Rounded] = 0.22
    max_speed: Annotated[float, between(1, MAX_SPEED), NotTruthValue, Rounded] = 22.0
    wall_restitution: Of256 = 205
    grip: Of256 = 0
    bucket_width: Annotated[float, between(0, MAX_LENGTH), NotTruthValue, Rounded] = 120.0
    bucket_speed: Offset = 3.0
    ball: Word[BallKind] = "normal"
    balls: Annotated[int, between(1, 1000), NotTruthValue] = 10
    free_balls: Annotated[int, between(0, 1000), NotTruthValue] = 3
    volley: Annotated[int, between(1, 64), NotTruthValue] = 1
    arc_rank: Annotated[int, between(0, 100), NotTruthValue] = 0
    objective: Word[Literal["clear", "quota"]] = "clear"
    quota: Annotated[int, between(0, MAX_QUOTA), NotTruthValue] = 0
    ball_kinds: BallKinds = Field(default_factory=BallKinds)
    rail_range: tuple[_Share, _Share] = (0.0, 1.0)
    power_range: tuple[_Share, _Share] = (0.0, 1.0)
    aim_steps: Annotated[int, between(1, 256), NotTruthValue] = 1
    random_orange: Annotated[int, between(0, MAX_BODIES), NotTruthValue] = 0
    stuck: Word[Literal["end", "clear"]] = "end"
    ball_life: Annotated[int, between(120, MAX_BALL_LIFE), NotTruthValue] = BALL_LIFE
    score_balls: tuple[_Score, ...] = Field(default=(), max_length=MAX_SCORE_BALLS)
    physics: Annotated[int, between(1, PHYSICS), NotTruthValue] = PHYSICS
    waive: tuple[Word[Finding], ...] = Field(default=(), max_length=64)

    @property
    def arc(self) -> int:
        """How far the cannon turns to either side, in degrees."""
        return min(35 + 7 * self.arc_rank, 84)

    @property
    def aim_limit(self) -> int:
        """The same in steps of a shot's `aim`."""
        return self.arc * self.aim_steps

    def ball_spec(self, kind: str | None = None) -> BallSpec:
        """This board's row of the ball table for a kind, by default its own `ball`."""
        specs: dict[str, BallSpec] = dict(self.ball_kinds)
        if kind is not None and not (isinstance(kind, str) and kind in specs):
            raise BoardError(f"there is no ball of the kind {quote(kind)}; {suggest(kind, specs)}")
        return specs[kind or self.ball]

    @model_validator(mode="after")
    def _check_settings_agree(self) -> Self:
        drain_length = self.width if self.drain in ("north", "south") else self.height
        if self.bucket_width > drain_length:
            raise ValueError(
                f"bucket_width: {self.bucket_width:g} px is wider than the drain side; "
                f"make it at most {drain_length}, or 0 for no bucket"
            )
        if self.objective == "quota" and not self.quota:
            raise ValueError("quota: the objective 'quota' needs a quota of 1 or more; add it")
        if self.quota and "objective" not in self.model_fields_set:
            raise ValueError('quota: it would not count; add objective = "quota", or remove it')
        for key in ("rail_range", "power_range"):
            low, high = getattr(self, key)
            if low > high:
                raise ValueError(f"{key}: it runs backward; write [{high:g}, {low:g}]")
        return self

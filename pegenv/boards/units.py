"""The numbers of a board file: pixels to two decimals, whole numbers, and their ranges."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from pegenv.kernel.rules.constants import PIXEL
from pegenv.support.tables import NotTruthValue

MAX_LENGTH = 4096  # px; with it the kernel's largest product stays within 64 bits
MAX_SPEED = 40  # px a tick


def sub_units(pixels: float) -> int:
    """A length as the kernel holds it."""
    return round(pixels * PIXEL)


def between(low: float, high: float) -> Any:
    """A field's range, ends included."""
    return Field(ge=low, le=high)


def tidy(value: Any) -> Any:
    """450.0 as people write it: 450."""
    if isinstance(value, tuple):
        return [tidy(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def changed_numbers(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, int]:
    """The whole numbers and truth values that differ, which are all that an edit of a file can change."""
    return {key: value for key, value in new.items() if isinstance(value, int) and value != old[key]}


# Rounded on the way in, so that a board holds no finer length than the kernel plays.
Rounded = AfterValidator(lambda pixels: sub_units(pixels) / PIXEL)

Offset = Annotated[float, between(-MAX_LENGTH, MAX_LENGTH), NotTruthValue, Rounded]
Size = Annotated[float, between(0.01, MAX_LENGTH), NotTruthValue, Rounded]
Velocity = Annotated[float, between(-MAX_SPEED, MAX_SPEED), NotTruthValue, Rounded]
Angle = Annotated[float, between(-360, 360), NotTruthValue, Rounded]
Period = Annotated[int, between(2, 30_000), NotTruthValue]
Phase = Annotated[int, between(0, 30_000), NotTruthValue]
Bounce = Annotated[int, between(0, 1024), NotTruthValue]  # Of 256. The lanes are exact up to this.
Of256 = Annotated[int, between(0, 256), NotTruthValue]

"""The difficulty scales. A new one is a file here and a line in `SCALES`; a released one never changes."""

from collections.abc import Collection

from pegenv.difficulty.scales.base import Scale
from pegenv.difficulty.scales.v1 import Scale1

LADDER = "ladder"
# Each scale, under the name that stands for all its players where an agent is asked for.
SCALES: dict[str, Scale] = {
    LADDER: Scale1(),
}


def scale_of(players: Collection[str]) -> Scale | None:
    """The first scale whose whole ladder is among these players."""
    return next((scale for scale in SCALES.values() if scale.skills.keys() <= set(players)), None)

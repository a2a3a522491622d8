"""The difficulty scales. A new one is a file here and a line in `SCALES`; a released one never changes."""

from collections.abc import Mapping

from pegenv.agent import Agent
from pegenv.difficulty.scales.base import Scale
from pegenv.difficulty.scales.v1 import Scale1
from pegenv.difficulty.scales.v2 import Scale2
from pegenv.errors import UserError, quote

LADDER = "ladder"  # stands for all of a scale's players where an agent is asked for
SCALES: dict[int, Scale] = {
    1: Scale1(),
    2: Scale2(),
}
DEFAULT_SCALE = 2


def scale_numbered(version: int) -> Scale:
    if isinstance(version, bool) or version not in list(SCALES):
        raise UserError(f"the scale must be {' or '.join(map(str, SCALES))}, not {quote(version)}")
    return SCALES[version]


def scale_of(players: Mapping[str, Agent]) -> Scale | None:
    """The scale whose players are those that have a ladder's names here, if there are any."""
    for scale in SCALES.values():
        alike = [player == players[name] for name, player in scale.players().items() if name in players]
        if alike and all(alike):
            return scale
    return None

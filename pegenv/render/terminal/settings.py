"""How light becomes characters."""

from dataclasses import dataclass

from pegenv.render.terminal.ink import GLYPHS
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import check_range, plain

RAMPS = {
    "classic": " .:-=+*#%@",
    "fine": " .,:;-~=+ilvcxzoeaw&8%#@",
    "dots": " .:o0@",
    "blocks": " ░▒▓█",
}
RANGES = {
    "cutoff": (0.0, 0.9),
    "dither": (0.0, 2.0),
    "exposure": (0.1, 10.0),
    "gamma": (0.5, 4.0),
    "tone_split": (0.0, 1.0),
}


@dataclass(frozen=True)
class AsciiSettings:
    """The terminal renderer's settings, such as `AsciiSettings(ramp="blocks", exposure=2.5)`.

    Args:
        ramp: "classic", "fine", "dots", "blocks", or the glyphs themselves, in any order.
        cutoff: Darker cells stay blank. From 0 to 0.9.
        dither: The spread of the ordered dither, in steps of the ramp. From 0 to 2.
        exposure: How bright the scene is. From 0.1 to 10.
        gamma: Higher lifts the shadows. From 0.5 to 4.
        tone_split: At 0 the glyph's ink carries the brightness, and at 1 the colour does.

    Raises:
        UserError: A number is out of range, or the ramp has a glyph whose ink is not known.
    """

    ramp: str = "classic"
    cutoff: float = 0.07
    dither: float = 0.6
    exposure: float = 1.6
    gamma: float = 2.2
    tone_split: float = 0.35

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            check_range(name, getattr(self, name), low, high)
            object.__setattr__(self, name, plain(getattr(self, name)))
        advice = f"give printable ASCII characters or {RAMPS['blocks'][1:]}, or one of: {', '.join(RAMPS)}"
        if not isinstance(self.ramp, str) or not self.ramp.strip():
            raise UserError(f"the ramp has no glyph with any ink; {advice}")
        if unknown := set(self.glyphs) - set(GLYPHS):
            raise UserError(f"the ramp has {quote(min(unknown))}, whose ink is not known; {advice}")

    @property
    def glyphs(self) -> str:
        """The ramp's glyphs, each once, with the blank among them."""
        return "".join(dict.fromkeys(" " + RAMPS.get(self.ramp, self.ramp)))


DEFAULTS = AsciiSettings()

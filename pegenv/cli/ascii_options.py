"""The terminal renderer's settings, as options for the commands that draw with it."""

from dataclasses import asdict, dataclass
from typing import Annotated

import typer

from pegenv.cli.common import refuse_unused
from pegenv.render.terminal.settings import DEFAULTS, RAMPS, RANGES, AsciiSettings

RAMP_HELP = f"The glyphs to draw with, or one of: {', '.join(RAMPS)}."


def _number(name: str, meaning: str) -> typer.models.OptionInfo:
    low, high = RANGES[name]
    return typer.Option(metavar="X", help=f"{meaning} From {low:g} to {high:g}.")


@dataclass(frozen=True, kw_only=True)
class AsciiOptions:
    ramp: Annotated[str, typer.Option(metavar="TEXT", help=RAMP_HELP)] = DEFAULTS.ramp
    cutoff: Annotated[float, _number("cutoff", "Darker cells stay blank.")] = DEFAULTS.cutoff
    dither: Annotated[float, _number("dither", "Hides the bands between glyphs.")] = DEFAULTS.dither
    exposure: Annotated[float, _number("exposure", "How bright the scene is.")] = DEFAULTS.exposure
    gamma: Annotated[float, _number("gamma", "Higher lifts the shadows.")] = DEFAULTS.gamma
    tone_split: Annotated[
        float, _number("tone_split", "The colour's share of the brightness; glyphs get the rest.")
    ] = DEFAULTS.tone_split

    def __post_init__(self) -> None:
        self.settings()  # They check their own ranges.

    def settings(self) -> AsciiSettings:
        return AsciiSettings(self.ramp, self.cutoff, self.dither, self.exposure, self.gamma, self.tone_split)

    def refuse_settings(self, reason: str) -> None:
        """Where no characters are drawn."""
        changed = {name: getattr(self, name) != usual for name, usual in asdict(DEFAULTS).items()}
        refuse_unused(reason, **changed)

"""The terminal renderer's settings, as options for the commands that draw with it."""

from dataclasses import asdict
from typing import Annotated

import typer

from pegenv.render.terminal.settings import DEFAULTS, RAMPS, RANGES, AsciiSettings


def changed_settings(settings: AsciiSettings) -> dict[str, bool]:
    return {name: value != getattr(DEFAULTS, name) for name, value in asdict(settings).items()}


def _number(name: str, meaning: str) -> typer.models.OptionInfo:
    low, high = RANGES[name]
    return typer.Option(metavar="X", help=f"{meaning} From {low:g} to {high:g}.")


Ramp = Annotated[
    str, typer.Option(metavar="TEXT", help=f"The glyphs to draw with, or one of: {', '.join(RAMPS)}.")
]
Cutoff = Annotated[float, _number("cutoff", "Darker cells stay blank.")]
Dither = Annotated[float, _number("dither", "Hides the bands between glyphs.")]
Exposure = Annotated[float, _number("exposure", "How bright the scene is.")]
Gamma = Annotated[float, _number("gamma", "Higher lifts the shadows.")]
ToneSplit = Annotated[
    float, _number("tone_split", "The colour's share of the brightness; glyphs get the rest.")
]

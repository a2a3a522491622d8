"""How much of its cell each glyph lights. `scripts/measure_ink.py` made the table in ink.json."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

Ink = Mapping[str, float]

GLYPHS = "".join(map(chr, range(32, 127))) + "░▒▓█"


def measure_ink(draw: Callable[[str], ArrayLike]) -> dict[str, float]:
    """Each glyph's share of lit pixels. `draw` gives a glyph's whole cell, from 0 (dark) to 255."""
    return {glyph: round(float(np.mean(np.asarray(draw(glyph)))) / 255, 4) for glyph in GLYPHS}


@cache
def shipped_ink() -> Ink:
    return json.loads(files(__package__).joinpath("ink.json").read_bytes())["ink"]

"""Measure how much ink each glyph has in a monospaced font, and write the terminal renderer's table.

python scripts/measure_ink.py [FONT] [--size PIXELS]
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from pegenv.render.terminal import ink
from pegenv.support.saving import write_atomically

TABLE = Path(ink.__file__).with_suffix(".json")


def table_of(font: ImageFont.FreeTypeFont) -> dict[str, object]:
    cell = round(font.getlength("M")), sum(font.getmetrics())

    def draw(glyph: str) -> NDArray[np.uint8]:
        image = Image.new("L", cell)
        ImageDraw.Draw(image).text((0, 0), glyph, 255, font)
        return np.asarray(image)

    return {"font": font.getname()[0], "size": font.size, "ink": ink.measure_ink(draw)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", nargs="?", default="DejaVuSansMono.ttf", help="a font's file or file name")
    parser.add_argument("--size", type=int, default=20)
    options = parser.parse_args()
    table = table_of(ImageFont.truetype(options.font, options.size))
    write_atomically(TABLE, json.dumps(table, indent=1) + "\n")
    print(f"Wrote {TABLE}")


if __name__ == "__main__":
    main()

"""The one typeface: Pillow's own, so that a picture does not depend on the fonts a machine has."""

from functools import lru_cache

from PIL import ImageFont


@lru_cache(maxsize=64)
def font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, round(size)))


def shortened(text: str, size: float, width: float) -> str:
    """`text` on one line, cut with dots if it would be wider than `width` pixels."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: int(width)]).split())
    if font(size).getlength(line) <= width:
        return line
    while line and font(size).getlength(line + "...") > width:
        line = line[:-1]
    return line + "..."

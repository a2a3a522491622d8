"""The colours of the six biomes."""

from typing import NamedTuple

from pegenv.boards.board import Board

Colour = tuple[int, ...]  # Red, green and blue from 0 to 255, and perhaps opacity.

WHITE = (255, 255, 255)
MARK_COLOUR: Colour = (255, 40, 70)  # Of what `check` finds, in every biome.
BLACK = (0, 0, 0)


class Palette(NamedTuple):
    """What has one meaning everywhere, such as orange, has the same colour in every biome."""

    biome: str
    sky_top: Colour
    sky_bottom: Colour
    far: Colour  # The land at the horizon, and
    near: Colour  # in the foreground.
    wall: Colour
    trim: Colour
    stone: Colour
    peg: Colour
    ink: Colour = (18, 16, 30)
    text: Colour = (250, 245, 230)
    orange: Colour = (255, 128, 16)
    gold: Colour = (255, 208, 72)
    steel: Colour = (196, 206, 220)
    iron: Colour = (78, 84, 104)
    wood: Colour = (158, 102, 56)
    peril: Colour = (240, 44, 64)
    gem: Colour = (255, 96, 214)
    portal: Colour = (176, 132, 255)


def rgb(code: str) -> Colour:
    return tuple(bytes.fromhex(code))


_CODES = {
    #         sky top, bottom  far    near   wall   trim   stone  peg
    "meadow": "3f8fd6 d3efe4 8cc7a0 2f7a3c 6f7468 e3d9a8 a9aa9a 2f56e0",
    "forest": "061d1c 5fa77c 2f7560 071f1a 4a3524 9cc46a 7d8f74 8f8cff",
    "harbour": "070d2e 3d5c9e 24407a 0a1738 34435e d9b871 8794ab 2fd0b4",
    "desert": "5a2f6e f7d59a d9a273 8a4f3d a9794e f5dc9c d2b07c 12a8c4",
    "glacier": "1d1850 a9d4ee 8fb1de dcecf8 5f8bb5 e4f6ff 9fbad2 3d6cf0",
    "volcano": "0f070d 8f2318 42161c 12090d 352b33 f0672c 776a72 58a8f0",
}
BIOMES = {biome: Palette(biome, *map(rgb, codes.split())) for biome, codes in _CODES.items()}


def palette_of(board: Board) -> Palette:
    return BIOMES[board.biome or "harbour"]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`a`, moved by `share` of the way to `b`."""
    return tuple(round(p + (q - p) * share) for p, q in zip(a[:3], b[:3], strict=True))


def faint(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(255 * opacity))

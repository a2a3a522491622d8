"""Pegs. The surface shows the kind, a star says orange, coins count the money tier and cracks the damage."""

import math
from typing import NamedTuple

from pegenv.render.art.figures import arc, path, placed, polar, star, symmetric
from pegenv.render.art.pen import Pen, Sprite
from pegenv.render.art.solids import Form, Solid
from pegenv.render.palette import WHITE, Palette, faint, mix

MAX_CRACKS = 4
CRACK = path("0.95,0 0.66,0.16 0.5,-0.1 0.24,0.1 0.05,-0.04")
CRACK_ANGLES = (-50, 160, 65, 235)
KEYHOLE = symmetric("0,-0.42 0.17,-0.35 0.24,-0.18 0.11,0.03 0.2,0.42")
EMBLEM_SIZES = (10.0, 40.0)  # Thin pegs still need a star that shows; huge ones need no bigger.


class PegLook(NamedTuple):
    kind: str = "normal"
    orange: bool = False
    money: int = 0
    cracks: int = 0
    marked: bool = False


def cracks_for(hp: int, full_hp: int) -> int:
    """Any damage shows at least one crack."""
    return math.ceil(MAX_CRACKS * (full_hp - hp) / full_hp) if hp > 0 else 0


def peg(palette: Palette, scale: float, form: Form, look: PegLook) -> Sprite:
    pen = form.pen(scale)
    size = min(max(form.thickness, EMBLEM_SIZES[0]), EMBLEM_SIZES[1])
    _body(pen, palette, form, look)
    if look.orange:
        pen.shape(star(0, 0, size * 0.54, size * 0.23), WHITE, mix(palette.orange, palette.ink, 0.4))
    elif look.kind == "vault":
        pen.fill(placed(KEYHOLE, size=size), palette.ink)
    draw_cracks(pen, palette, form, look.cracks)
    for coin in range(look.money):
        x, y = polar(size * 0.85, 90 + 38 * (coin - (look.money - 1) / 2))
        pen.shape(arc(x, y, size * 0.22), mix(palette.gold, WHITE, 0.4), palette.ink, palette.gold)
    return pen.sprite(shadow=not look.marked)


def _body(pen: Pen, palette: Palette, form: Form, look: PegLook) -> None:
    colour = palette.orange if look.orange else palette.peg
    if not look.marked:
        solid = Solid(pen, form, colour)
        # An orange peg's pattern is fainter: from afar its colour matters more than its kind.
        _surface(solid, palette, look.kind, form.thickness, strength=0.5 if look.orange else 1)
        solid.draw(mix(colour, palette.ink, 0.85))
        return
    glow = palette.gold if look.orange else mix(colour, WHITE, 0.5)
    solid = Solid(pen, form, mix(glow, WHITE, 0.75))
    solid.halo(glow, reach=14, opacity=1)
    solid.tint(solid.depth < form.thickness * 0.25, glow)
    solid.draw(colour, relief=0.15)


def _surface(solid: Solid, palette: Palette, kind: str, thickness: float, strength: float) -> None:
    unit = min(max(thickness, 8), 20)
    rim = solid.depth < min(thickness, 20) * 0.34
    if kind == "fragile":
        solid.tint(solid.depth > min(thickness, 20) * 0.2, WHITE, 0.4 * strength)
        solid.tint((solid.x + solid.y + unit * 0.4) % (unit * 1.1) < unit * 0.22, WHITE, 0.75 * strength)
    elif kind == "sturdy":
        solid.tint(rim, palette.steel, strength)
        solid.tint(rim & (abs(abs(solid.x) - abs(solid.y)) < unit * 0.12), palette.iron)
    elif kind == "shop":
        solid.tint((solid.x + unit * 0.6) % (unit * 0.8) < unit * 0.4, palette.text, strength)
    elif kind == "gate":
        pitch = unit * 0.56
        across, down = ((axis + pitch * 0.66) % pitch < pitch / 3 for axis in (solid.x, solid.y))
        solid.tint(across | down | (solid.depth < unit * 0.2), mix(palette.iron, palette.ink, 0.3), strength)
    elif kind == "vault":
        solid.tint(rim, palette.gold)


def draw_cracks(pen: Pen, palette: Palette, form: Form, count: int) -> None:
    x, y = form.spine
    for angle, along in zip(CRACK_ANGLES[:count], (0.4, -0.4, 0.75, -0.75), strict=False):
        crack = placed(CRACK, x * along, y * along, form.thickness, angle)
        pen.stroke(placed(crack, 0.8, 0.8), 1.2, faint(WHITE, 0.7))
        pen.stroke(crack, 1.6, palette.ink)

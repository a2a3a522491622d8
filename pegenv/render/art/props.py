"""What the player brings to a board: the cannon and its rail, the ball and its path, and the bucket."""

from functools import lru_cache

from pegenv.render.art.figures import Figure, arc, box, oval, path, placed, symmetric
from pegenv.render.art.pen import Pen, Sprite, around, bounds_of
from pegenv.render.art.solids import Form, Solid
from pegenv.render.palette import BLACK, WHITE, Palette, faint, mix

# The cannon's parts, pointing south from the muzzle position, where it pivots.
BARREL = symmetric("15,0 12,32")
LIP = symmetric("14.5,31 15.5,35 14.5,39")
BAND = symmetric("15,17 14.5,21")
CARRIAGE = symmetric("30,-33 30,-24 14,2")
BALLS = {"normal": (240, 244, 252), "foam": (250, 236, 110), "steel": (150, 184, 222)}


def cannon(palette: Palette, scale: float, inward: int, angle: int, power: float) -> Sprite:
    """The ring on its hub fills with the power."""
    pen = Pen(around(54), scale)
    brass = mix(palette.gold, palette.wood, 0.25)
    pen.shape(placed(CARRIAGE, angle=inward - 90), palette.wood, palette.ink, mix(palette.wood, BLACK, 0.3))
    for x, y in placed(path("-21,-28 21,-28"), angle=inward - 90):
        pen.shape(arc(x, y, 6.5), palette.steel, palette.ink, palette.iron)
        pen.disc(x, y, 2, palette.ink)
    pen.shape(placed(BARREL, angle=angle - 90), palette.iron, palette.ink)
    pen.stroke(placed(path("-6,8 -5,30"), angle=angle - 90), 4, faint(WHITE, 0.4))
    for ring in (BAND, LIP):
        pen.shape(placed(ring, angle=angle - 90), mix(brass, WHITE, 0.3), palette.ink, brass)
    Solid(pen, Form(0, 0, 17), mix(palette.iron, palette.steel, 0.2)).draw(palette.ink, gloss=0.5)
    pen.stroke(arc(0, 0, 9), 5.5, palette.ink)
    if power:
        pen.stroke(arc(0, 0, 9, -90, 360 * power - 90), 3.2, palette.gold)
    return pen.sprite(shadow=True)


@lru_cache(maxsize=12)
def rail(palette: Palette, scale: float, inward: int, length: float) -> Sprite:
    """About the middle of the muzzle's way, of this `length`, with room for the carriage at each end."""
    half = length / 2 + 25
    pen = Pen(bounds_of(placed(box(-half - 5, -30, half + 5, -20), angle=inward - 90)), scale)
    for y, width, colour in ((-25.5, 9, palette.ink), (-25.7, 6.5, palette.iron), (-27, 2, palette.steel)):
        pen.stroke(placed([(-half, y), (half, y)], angle=inward - 90), width, colour)
    return pen.sprite()


def ball(palette: Palette, scale: float, radius: float, kind: str) -> Sprite:
    form = Form(0, 0, radius)
    pen = form.pen(scale)
    solid = Solid(pen, form, mix(palette.iron, palette.steel, 0.15) if kind == "heavy" else BALLS[kind])
    solid.halo(WHITE, reach=10, opacity=0.6)
    solid.draw(palette.ink, gloss=0 if kind == "foam" else 1, relief=0.9 if kind == "steel" else 0.6)
    return pen.sprite()


def dot(palette: Palette, scale: float, radius: float) -> Sprite:
    """One dot of a path, edged so that it shows against snow too."""
    pen = Pen(around(radius + 2), scale)
    pen.disc(0, 0, radius + 1.1, faint(palette.ink, 0.6))
    pen.disc(0, 0, radius, palette.text)
    return pen.sprite()


def wisp(palette: Palette, scale: float, radius: float) -> Sprite:
    """One puff of the tail behind a flying ball."""
    pen = Pen(around(radius), scale)
    pen.disc(0, 0, radius, faint(mix(palette.gold, WHITE, 0.7), 0.2))
    return pen.sprite()


def bucket(palette: Palette, scale: float, width: float, inward: int) -> Sprite:
    """A tub about the middle of its mouth, which is as wide as the stretch that catches."""
    half, foot, turn = width / 2, width / 2 - min(9, width / 6), inward + 90
    pen = Pen(bounds_of(placed(box(-half - 8, -32, half + 8, 32), angle=turn)), scale)
    pen.shape(placed(symmetric(f"{half},-16 {foot},21"), angle=turn), palette.wood, palette.ink)
    staves = max(2, round(width / 15))
    for stave in range(staves):
        left, right = 2 * stave / staves - 1, 2 * (stave + 0.9) / staves - 1
        plank: Figure = [(left * half, -16), (right * half, -16), (right * foot, 21), (left * foot, 21)]
        pen.fill(
            placed(plank, angle=turn), mix(mix(palette.wood, WHITE, 0.2), BLACK, 0.5 * (left + 0.3) ** 2)
        )
    hoop = (half + 3 * foot) / 4
    pen.shape(placed(box(-hoop, 8, hoop, 12), angle=turn), palette.steel, palette.ink)
    pen.shape(placed(oval(0, -16, half, 8), angle=turn), palette.gold, palette.ink)
    pen.fill(placed(oval(0, -16.5, half * 0.92, 5), angle=turn), mix(palette.wood, BLACK, 0.8))
    return pen.sprite(shadow=True)

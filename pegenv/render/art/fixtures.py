"""How each kind of fixture looks. A new kind needs a drawing and a row in `LOOKS`, and nothing else.

Each is drawn over its true shape; the round ones' details are in units of their radius.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegenv.boards.bodies import Fixture
from pegenv.render.art.figures import Point, arc, flipped, oval, path, placed, polar, star, symmetric
from pegenv.render.art.pegs import MAX_CRACKS, draw_cracks
from pegenv.render.art.pen import Field, Pen, Sprite, bounds_of
from pegenv.render.art.solids import Form, Solid
from pegenv.render.palette import BLACK, WHITE, Colour, Palette, faint, mix

COURSE, STONE, MORTAR = 12, 26, 1.3  # The height and the length of a stone, and the width of a joint.
SHADE = 0.25  # The inside of an outline is darker than its edge.
COG_TEETH = 8
TURN_STEP = 3  # Degrees that a cog turns in two ticks.
SWELL = 1.5  # Wings, horns and glows stand out from the radius by this much.


class Look(NamedTuple):
    draw: Callable[[Pen, Palette, Form, int], None]  # The last argument is from `state_of`.
    caption: str  # What it does, for the viewer's legend.
    colour: str = "stone"  # In the terminal: a field of `Palette`.
    sign: str = ""  # In the terminal: a glyph on its centre, one that no named ramp has.
    glows: bool = False  # In the terminal.
    shadow: bool = True


def state_of(fixture: Fixture, hp: int, clock: int) -> int:
    """Its cracks, or how far it has turned. A sprite is kept for each value, so there should be few."""
    if fixture.kind == "cog":
        return (clock if fixture.clockwise else -clock) // 2 * TURN_STEP % (360 // COG_TEETH)
    if fixture.kind == "portal":
        return clock // 3 * 10 % 120
    return MAX_CRACKS if fixture.kind == "barrel" and hp == 1 else 0


def fixture(palette: Palette, scale: float, form: Form, kind: str, state: int) -> Sprite:
    pen = form.pen(scale, SWELL)
    LOOKS[kind].draw(pen, palette, form, state)
    return pen.sprite(shadow=LOOKS[kind].shadow)


def slab(palette: Palette, scale: float, corners: tuple[Point, ...], moves: bool) -> Sprite:
    """The inside of an outline. One that moves is plain, since it may be drawn anew for each frame."""
    pen = Pen(bounds_of(list(corners)), scale)
    pen.fill(list(corners), mix(palette.stone, BLACK, SHADE))
    if not moves:
        for where, colour in _courses(palette, *pen.grid()):
            pen.put(mix(colour, BLACK, SHADE), where & pen.covered())
    return pen.sprite()


def _courses(palette: Palette, x: Field, y: Field) -> list[tuple[NDArray[np.bool_], Colour]]:
    """Where the odd stones and the joints are, each with its colour."""
    row, up = divmod(y, COURSE)
    stone, across = divmod(x + STONE / 2 * row, STONE)
    return [
        ((stone + 2 * row) % 3 == 0, mix(palette.stone, palette.wall, 0.35)),
        ((up < MORTAR) | (across < MORTAR), mix(palette.stone, palette.ink, 0.5)),
    ]


def _block(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    solid = Solid(pen, form, palette.stone)
    for where, colour in _courses(palette, solid.x, solid.y + form.thickness):
        solid.tint(where, colour)
    solid.draw(palette.ink, gloss=0.1)


def _barrel(pen: Pen, palette: Palette, form: Form, cracks: int) -> None:
    r = form.radius
    solid = Solid(pen, form, mix(palette.wood, palette.gold, 0.15))
    bulge = solid.x / (1 - 0.35 * (solid.y / r).clip(-1, 1) ** 2)
    solid.tint((bulge + r * 0.24) % (r * 0.42) < r * 0.07, mix(palette.wood, BLACK, 0.55))
    solid.tint(abs(abs(solid.y) - r * 0.55) < r * 0.11, mix(palette.iron, palette.steel, 0.3))
    solid.draw(palette.ink, gloss=0.2)
    pen.shape(arc(0, 0, r * 0.22), palette.gold, mix(palette.wood, BLACK, 0.6))
    draw_cracks(pen, palette, form, cracks)


def _gargoyle(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    r, hide = form.radius, mix(palette.stone, (124, 104, 160), 0.65)
    wing = path("0.6,-0.3 1.25,-0.75 1.55,0.1 1.28,0 1.2,0.45 1,0.25 0.7,0.6")
    horn = path("0.25,-0.85 0.62,-1.02 0.68,-1.42 0.92,-0.95 0.72,-0.55")
    eye = path("0.12,-0.08 0.66,-0.4 0.58,-0.02 0.3,0.06")
    for side in (list, flipped):
        pen.shape(placed(side(wing), size=r), mix(hide, BLACK, 0.35), palette.ink)
        pen.shape(placed(side(horn), size=r), palette.text, palette.ink, hide)
    Solid(pen, form, hide).draw(palette.ink, gloss=0.2)
    pen.fill(placed(symmetric("0,0.34 0.55,0.26 0.36,0.68 0,0.76"), size=r), palette.ink)
    for side in (list, flipped):
        pen.shape(placed(side(eye), size=r), (190, 255, 110), palette.ink)
        pen.fill(placed(side(path("0.14,0.33 0.4,0.29 0.27,0.62")), size=r), WHITE)


def _cog(pen: Pen, palette: Palette, form: Form, turn: int) -> None:
    r, brass, pitch = form.radius, mix(palette.gold, palette.wood, 0.45), 360 / COG_TEETH
    tooth = ((0.8, -0.3), (1.05, -0.17), (1.05, 0.17), (0.8, 0.3))
    rim = [polar(r * far, turn + pitch * (n + side)) for n in range(COG_TEETH) for far, side in tooth]
    pen.shape(rim, mix(brass, WHITE, 0.35), palette.ink, mix(brass, BLACK, 0.3))
    pen.stroke(arc(0, 0, r * 0.55), r * 0.12, mix(brass, BLACK, 0.45))
    pen.shape(arc(0, 0, r * 0.22), palette.steel, palette.ink, palette.iron)


def _drawbridge(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    solid = Solid(pen, form, mix(palette.wood, WHITE, 0.12))
    along = (solid.x * form.dx + solid.y * form.dy) / (math.hypot(form.dx, form.dy) or 1)
    solid.tint(along % 11 < 1.5, mix(palette.wood, BLACK, 0.55))
    solid.draw(palette.ink, gloss=0.15)
    pen.shape(arc(-form.dx, -form.dy, form.radius * 0.9), palette.steel, palette.ink, palette.iron)
    pen.disc(-form.dx, -form.dy, form.radius * 0.3, palette.ink)


def _portcullis(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    solid = Solid(pen, form, mix(palette.iron, palette.steel, 0.55))
    gaps = ((solid.x + 2.5) % 9 < 5) & ((solid.y + 2.5) % 9 < 5)
    solid.tint(gaps & (solid.depth > 2.2), palette.ink)
    solid.draw(palette.ink, gloss=0.4)


def _cart(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    solid = Solid(pen, form, mix(palette.wood, palette.peril, 0.2))
    solid.tint((solid.y + form.dy) % 7 < 1, mix(palette.wood, BLACK, 0.5))
    solid.tint(abs(solid.x) > form.dx - 5, palette.iron)
    solid.draw(palette.ink, gloss=0.15)
    for x in (-0.6 * form.dx, 0.6 * form.dx):
        pen.shape(arc(x, form.dy, 6), palette.iron, palette.ink)
        pen.fill(star(x, form.dy, 5.5, 1.5, 6), palette.steel)


def _caltrop(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    r = form.radius
    pen.glow(0, 0, r * SWELL + 13, palette.peril)
    pen.shape(star(0, 0, r * 1.35, r * 0.55, 7), WHITE, palette.ink, palette.steel)
    pen.shape(arc(0, 0, r * 0.42), palette.peril, palette.ink)


def _hole(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    r = form.radius
    pen.glow(0, 0, r * SWELL + 13, faint(palette.gold, 0.8))
    pen.shape(arc(0, 0, r), mix(palette.gold, BLACK, 0.35), palette.ink, mix(palette.gold, WHITE, 0.4))
    pen.fill(arc(0, 0, r * 0.8), BLACK, mix(palette.ink, palette.wood, 0.3))
    for x, y in ((-0.26, 0.46), (0.26, 0.48), (0, 0.3)):
        pen.fill(oval(x * r, (y + 0.05) * r, r * 0.27, r * 0.14), mix(palette.gold, BLACK, 0.6))
        pen.fill(oval(x * r, y * r, r * 0.25, r * 0.12), palette.gold)


def _pickup(pen: Pen, palette: Palette, form: Form, _: int) -> None:
    r, gem = form.radius, palette.gem
    pen.glow(0, 0, r * SWELL + 13, mix(gem, WHITE, 0.4))
    pen.shape(
        placed(symmetric("0.55,-0.8 1.05,-0.2 0,1.05"), size=r), gem, palette.ink, mix(gem, BLACK, 0.35)
    )
    pen.fill(placed(symmetric("0.55,-0.8 1.05,-0.2"), size=r), mix(gem, WHITE, 0.45))
    pen.fill(placed(symmetric("0,-0.8 0.42,-0.2 0,1.05"), size=r), faint(WHITE, 0.45))
    pen.fill(star(r * 0.6, -r * 0.75, r * 0.6, r * 0.12, 4), WHITE)


def _portal(pen: Pen, palette: Palette, form: Form, turn: int) -> None:
    r = form.radius
    pen.glow(0, 0, r * SWELL + 13, palette.portal)
    pen.shape(arc(0, 0, r), mix(palette.portal, WHITE, 0.3), palette.ink, palette.portal)
    pen.disc(0, 0, r * 0.84, mix(palette.portal, palette.ink, 0.75))
    for arm in range(turn, turn + 360, 120):
        spiral = [polar(r * 0.078 * step, arm - 17 * step) for step in range(11)]
        pen.stroke(spiral, r * 0.13, mix(palette.portal, WHITE, 0.6))


def cushion(palette: Palette, scale: float, form: Form, is_bumper: bool) -> Sprite:
    """The rim of a body that has a `bounce` of its own. It goes over the body."""
    pen = form.pen(scale)
    solid = Solid(pen, form, WHITE)
    inward, colour = solid.depth / min(0.33 * form.thickness, 7), palette.peril if is_bumper else palette.iron
    for start, end, paint in ((0, 1, colour), (0.35, 0.65, WHITE if is_bumper else palette.ink)):
        pen.put(paint, (inward > start) & (inward < end))
    return pen.sprite()


LOOKS = {
    "block": Look(_block, "never breaks"),
    "barrel": Look(_barrel, "shatters at its second hit, and pays coins", "wood"),
    "gargoyle": Look(_gargoyle, "kicks the ball", "trim"),
    "cog": Look(_cog, "circles, and never breaks", "gold"),
    "drawbridge": Look(_drawbridge, "swings, and never breaks", "wood"),
    "portcullis": Look(_portcullis, "rises and falls, and never breaks", "steel"),
    "cart": Look(_cart, "rolls to and fro, and carries the ball", "wood"),
    "caltrop": Look(_caltrop, "ends the ball", "peril", sign="X", glows=True),
    "hole": Look(_hole, "swallows the ball, and pays coins", "gold", sign="U", shadow=False),
    "pickup": Look(_pickup, "pass through it to collect it", "gem", sign="$", glows=True, shadow=False),
    "portal": Look(_portal, "sends the ball to its ring", "portal", sign="Q", glows=True, shadow=False),
}

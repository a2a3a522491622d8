"""What an event leaves in the air for a moment. `age` runs from 0 to 1."""

from collections.abc import Callable

from pegenv.render.art.figures import arc, polar, star
from pegenv.render.art.pen import Pen, Sprite, around
from pegenv.render.palette import WHITE, Palette, faint, mix

REACH = 52


def spark(palette: Palette, scale: float, look: str, age: float) -> Sprite:
    pen = Pen(around(REACH), scale)
    spread = 1 - (1 - age) ** 2
    DRAWINGS[look](pen, palette, spread, 1 - age)
    return pen.sprite()


def label(palette: Palette, scale: float, text: str) -> Sprite:
    pen = Pen((-10 * len(text), -20, 10 * len(text), 20), scale)
    pen.text(0, 0, text, 28, palette.gold, palette.ink)
    return pen.sprite()


def _ring(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    pen.stroke(arc(0, 0, 8 + 18 * spread), 3 * life, faint(WHITE, 0.8 * life**2))


def _burst(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    pen.disc(0, 0, 15 * life**3, WHITE)
    for angle in range(0, 360, 45):
        far = (14 + 26 * spread) * (1 if angle % 90 else 0.75)
        pen.disc(*polar(far, angle + 12), 4.2 * life, palette.gold if angle % 90 else WHITE)


def _blast(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    pen.fill(star(0, 0, 20 + 28 * spread, 10 + 14 * spread, 9), faint(palette.gold, life))
    pen.fill(star(0, 0, 26 * life, 13 * life, 9), WHITE)


def _glitter(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    pen.glow(0, 0, REACH, faint(palette.gold, life))
    for angle in range(0, 360, 60):
        x, y = polar(10 + 32 * spread, angle + 40 * spread)
        pen.fill(star(x, y, 11 * life, 2.6 * life, 4), mix(palette.gold, WHITE, 0.6))


def _splinters(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    for angle in range(0, 360, 40):
        x, y = polar(8 + 32 * spread, angle)
        if angle % 120:
            pen.stroke([(x, y), polar(11 * life, 3 * angle + 200 * spread, x, y)], 4.5 * life, palette.wood)
        else:
            pen.disc(x, y, 6 * life, palette.gold)


def _smoke(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    for angle in range(0, 360, 72):
        pen.disc(
            *polar(5 + 16 * spread, angle, 0, -12 * spread), 8 + 6 * spread, faint(palette.steel, 0.6 * life)
        )


def _ghost(pen: Pen, palette: Palette, spread: float, life: float) -> None:
    """Where a peg stood before the last shot."""
    pen.disc(0, 0, 13, faint(palette.ink, 0.2))
    for angle in range(0, 360, 60):
        pen.stroke(arc(0, 0, 13, angle, angle + 30), 2.2, faint(WHITE, 0.85))


DRAWINGS: dict[str, Callable[[Pen, Palette, float, float], None]] = {
    "ring": _ring,
    "burst": _burst,
    "blast": _blast,
    "glitter": _glitter,
    "splinters": _splinters,
    "smoke": _smoke,
    "ghost": _ghost,
}

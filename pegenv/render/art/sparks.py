"""What an event leaves in the air for a moment. `age` runs from 0 to 1."""

from PIL import Image, ImageDraw

from pegenv.render.art.figures import arc, polar, star
from pegenv.render.art.pen import Pen, Sprite, around
from pegenv.render.lettering import font
from pegenv.render.palette import WHITE, Colour, Palette, faint, mix

REACH = 52


def spark(palette: Palette, scale: float, look: str, age: float) -> Sprite:
    pen = Pen(around(REACH), scale)
    spread, life = 1 - (1 - age) ** 2, 1 - age
    match look:
        case "ring":
            pen.stroke(arc(0, 0, 8 + 18 * spread), 3 * life, faint(WHITE, 0.8 * life**2))
        case "burst":
            pen.disc(0, 0, 15 * life**3, WHITE)
            for angle in range(0, 360, 45):
                far = (14 + 26 * spread) * (1 if angle % 90 else 0.75)
                pen.disc(*polar(far, angle + 12), 4.2 * life, palette.gold if angle % 90 else WHITE)
        case "blast":
            pen.fill(star(0, 0, 20 + 28 * spread, 10 + 14 * spread, 9), faint(palette.gold, life))
            pen.fill(star(0, 0, 26 * life, 13 * life, 9), WHITE)
        case "glitter":
            pen.glow(0, 0, REACH, faint(palette.gold, life))
            for angle in range(0, 360, 60):
                x, y = polar(10 + 32 * spread, angle + 40 * spread)
                pen.fill(star(x, y, 11 * life, 2.6 * life, 4), mix(palette.gold, WHITE, 0.6))
        case "splinters":
            for angle in range(0, 360, 40):
                x, y = polar(8 + 32 * spread, angle)
                tip = polar(11 * life, 3 * angle + 200 * spread, x, y)
                pen.stroke([(x, y), tip], 4.5 * life, palette.wood if angle % 120 else palette.gold)
        case "smoke":
            for angle in range(0, 360, 72):
                x, y = polar(5 + 16 * spread, angle, 0, -12 * spread)
                pen.disc(x, y, 8 + 6 * spread, faint(palette.steel, 0.6 * life))
        case "ghost":  # Where a peg stood before the last shot.
            pen.disc(0, 0, 13, faint(palette.ink, 0.2))
            for angle in range(0, 360, 60):
                pen.stroke(arc(0, 0, 13, angle, angle + 30), 2.2, faint(WHITE, 0.85))
    return pen.sprite()


def label(palette: Palette, scale: float, text: str, size: float, colour: Colour) -> Sprite:
    """Text about its middle, edged so that it shows against anything."""
    size *= scale
    image = Image.new("RGBA", (round(size * (len(text) + 1)), round(2 * size)))
    x, y, edge = image.width // 2, image.height // 2, round(size / 8)
    ImageDraw.Draw(image).text(
        (x, y), text, colour, font(size), "mm", stroke_width=edge, stroke_fill=palette.ink
    )
    return Sprite(image, -x, -y)

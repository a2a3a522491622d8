"""The six backdrops. Each keeps its detail low and its middle calm, where the pegs will stand."""

from collections.abc import Callable
from functools import lru_cache

from PIL import Image, ImageFilter

from pegenv.render.art.figures import box, oval, path, placed, symmetric
from pegenv.render.art.landscape import HEIGHT, Landscape
from pegenv.render.palette import WHITE, Palette, faint, mix, rgb

# Silhouettes, each standing on its origin and about 1 tall.
PINE = symmetric("0,-1 .11,-.74 .05,-.75 .18,-.48 .09,-.5 .25,-.18 .03,-.2 .03,.1")
TOWER = symmetric("0,-1.25 .2,-.85 .14,-.85 .14,.2")
KEEP = symmetric(".06,-.55 .06,-.48 .16,-.48 .16,-.55 .28,-.55 .28,-.48 .5,-.48 .5,.3")
SAIL = path("0,0 .1,-.03 .1,-.16 .8,-.2 .8,0")
HULL = path("-.55,-.16 .62,-.2 .4,0 -.42,0")
SAILS = path("-.02,-1.1 -.02,-.23 -.48,-.23 -.02,-1.1 .03,-.95 .5,-.26 .03,-.23 .03,-.95")
CACTUS = ("0,0 0,-1", "0,-.35 -.22,-.4 -.28,-.5 -.28,-.72", "0,-.5 .2,-.55 .26,-.64 .26,-.84")
PEAK = path("-1.1,0 -.6,-.42 -.45,-.48 -.2,-.84 0,-1 .22,-.72 .34,-.68 .62,-.36 1.1,0")
PEAK_SHADE = path("0,-1 .22,-.72 .34,-.68 .62,-.36 1.1,0 .2,0 .02,-.3 .12,-.5 -.03,-.72")
SNOWCAP = path(
    "-.38,-.58 -.2,-.84 0,-1 .22,-.72 .34,-.68 .44,-.57 .24,-.6 .14,-.5 0,-.62 -.14,-.52 -.22,-.64"
)
SHARD = path("-.14,0 -.18,-.62 .02,-1 .17,-.55 .13,0")
CONE = symmetric("0,-.98 .06,-.97 .13,-1 .24,-.76 .44,-.46 .76,-.2 1.3,0")
LAVA = rgb("ff5a1e")
HAZE = 0.28  # Sets the scenery back, so that none of it is taken for something a ball could hit.


@lru_cache(maxsize=12)
def scenery(palette: Palette, width: int, height: int) -> Image.Image:
    """The biome's backdrop, `width` by `height` screen pixels, with the ground at the bottom."""
    land = Landscape(palette, HEIGHT * width / height, height / HEIGHT)
    PAINTINGS[palette.biome](land)
    picture = land.pen.sprite().image.crop((0, 0, width, height)).convert("RGB")
    return Image.blend(picture, picture.filter(ImageFilter.BoxBlur(height / 25)), HAZE)


def _meadow(land: Landscape) -> None:
    land.orb(land.width * 0.8, 170, 46, rgb("fff8d8"))
    land.clouds(3, 150, 330, 0.5)
    land.clouds(3, 480, 760, 0.55)
    land.ground(land.skyline(860, 30, 150), mix(land.land(0), land.palette.sky_bottom, 0.4))
    hill, x = land.skyline(935, 30, 210), land.width * 0.72
    land.stand(KEEP, x, hill(x), 120, rgb("86a9a8"))
    for dx, size in ((-60, 80), (60, 80), (-8, 118)):
        land.stand(TOWER, x + dx, hill(x), size, rgb("789c9f"))
    land.ground(hill, land.land(0.1), land.land(0.5))
    field, x = land.skyline(1030, 28, 170), land.width * 0.2
    land.stand(symmetric("0,-1.15 .17,-.95 .27,.2"), x, field(x), 95, rgb("efe6cc"))
    for angle in range(25, 360, 90):
        land.pen.fill(placed(SAIL, x, field(x) - 88, 85, angle), rgb("a9a48a"))
    for x in land.across(5):
        land.pen.stroke([(x, field(x) + 5), (x, field(x) - 20)], 5, rgb("5d5638"))
        land.pen.fill(oval(x, field(x) - 34, 21, 24), land.land(0.65), land.land(1))
    land.ground(field, rgb("7dbb5e"), land.land(0.9))
    land.ground(land.skyline(1125, 18, 140), rgb("4f9c45"), land.land(1))
    for petals in (WHITE, rgb("ffe27a")):
        land.specks(30, 1140, 1200, petals, 2.6)


def _forest(land: Landscape) -> None:
    land.pen.glow(land.width * 0.4, 620, 560, faint(rgb("b6e59a"), 0.35))
    for nearness, level, size, count in ((-0.25, 820, 190, 16), (0.1, 920, 240, 11), (0.5, 1040, 290, 7)):
        floor, colour = land.skyline(level, 22, 190), land.land(nearness)
        for x in land.across(count):
            land.stand(PINE, x, floor(x), size * land.between(0.7, 1.15), colour)
        land.ground(floor, colour, mix(colour, land.palette.sky_bottom, 0.35))
    for x in land.across(4):
        shaft = placed(path(f"0,0 {land.between(20, 60)},0 400,1100 250,1100"), x - 150, -10)
        land.pen.fill(shaft, faint(rgb("d8ffb0"), 0.11), faint(rgb("d8ffb0"), 0))
    floor = land.skyline(1150, 14, 120)
    for x in (10, land.width - 20):
        land.stand(PINE, x, 1180, 640, land.land(0.9))
    land.ground(floor, land.land(1))
    for x in land.across(7):
        land.pen.stroke([(x, floor(x) + 14), (x, floor(x))], 5, rgb("b9b08e"))
        land.stand(symmetric("0,-1 .6,-.75 1,0"), x, floor(x), 12, rgb("a8453c"))
    for x in land.across(16):
        land.pen.glow(x, land.between(850, 1150), 9, rgb("e6ff8a"))


def _harbour(land: Landscape) -> None:
    moon, lamplight, horizon = land.width * 0.76, rgb("ffe9a8"), 930
    land.specks(110, 0, 700, WHITE)
    land.orb(moon, 165, 44, rgb("dfe6f7"))
    for dx, dy, radius in ((-13, -10, 10), (14, 12, 7), (-6, 22, 5)):
        land.pen.disc(moon + dx, 165 + dy, radius, rgb("c3cde8"))
    land.clouds(3, 300, 780, 0.1)
    land.ground(land.skyline(horizon - 22, 20, 130), land.land(0.1))
    land.ground(lambda x: horizon, rgb("2c5596"), land.land(1))
    land.streaks(46, horizon + 8, HEIGHT, faint(rgb("8fb8ee"), 0.22))
    for y in range(horizon + 6, HEIGHT - 30, 13):
        ripple = oval(moon + land.between(-22, 22), y, land.between(10, 26) + (y - horizon) / 7, 1.8)
        land.pen.fill(ripple, faint(rgb("dfe6f7"), 0.4))
    for x in land.across(2.6):
        waterline = land.between(975, 1090)
        for part, colour in ((SAILS, rgb("8fa3cc")), (HULL, land.land(1))):
            land.stand(part, x + 190, waterline, (waterline - 880) * 0.6, colour)
    x = land.width * 0.12
    for reach in range(100, 700, 40):
        land.pen.fill(placed(path("0,0 1,-.11 1.02,-.02 1,.06"), x, 822, reach), faint(lamplight, 0.012))
    land.stand(symmetric(".08,-1 .14,0"), x, 1020, 185, rgb("9aa8c8"))
    for stripe in (".09,-.82 .1,-.66", ".112,-.46 .122,-.3", "0,-1.26 .11,-1.14", ".12,-1.01 .12,-.97"):
        land.stand(symmetric(stripe), x, 1020, 185, rgb("6e2f4a"))
    land.pen.glow(x, 822, 70, faint(lamplight, 0.8))
    land.pen.fill(box(x - 11, 809, x + 11, 833), lamplight)
    land.stand(path("-2,1 -2,-.1 -.5,-.25 .4,-.2 .8,.1 1.1,.2 1.5,.7 1.2,1"), x, 1025, 90, land.land(0.95))


def _desert(land: Landscape) -> None:
    land.specks(30, 0, 220, WHITE)
    land.orb(land.width * 0.3, 850, 105, rgb("fff0c8"))
    land.clouds(2.5, 300, 680, 0.2, rgb("ffd9c8"))
    for dx, size in ((150, 130), (0, 200), (-150, 90)):
        x = land.width * 0.7 + dx
        land.stand(symmetric("0,-1 1.05,0"), x, 950, size, rgb("dba97c"))
        land.stand(path("0,-1 1.05,0 -.25,0"), x, 950, size, rgb("ad7668"))
    for nearness, level in ((0, 935), (0.3, 1005), (0.62, 1075), (1, 1150)):
        dune, colour = land.skyline(level, 22, 150), land.land(nearness)
        for x in land.across(2.2) if nearness > 0.5 else ():
            for limb in CACTUS:
                land.pen.stroke(
                    placed(path(limb), x + 110, dune(x + 110) + 8, 90 * nearness),
                    14 * nearness,
                    rgb("4c5140"),
                )
        land.ground(dune, mix(colour, land.palette.sky_bottom, 0.2), mix(colour, rgb("5a2f4e"), 0.5))
        land.pen.stroke(land.along(dune), 2, faint(rgb("ffe9bd"), 0.5))


def _glacier(land: Landscape) -> None:
    land.specks(70, 0, 480, WHITE)
    for level, colour in ((250, rgb("c070ff")), (370, rgb("58ffc0"))):
        hem, reach = land.skyline(level, 55, 170), land.skyline(170, 40, 37)
        land.curtain(hem, reach, colour)
    for level, size, count, rock in ((960, 250, 3.4, rgb("93b4e0")), (1060, 230, 2.4, rgb("6f92cc"))):
        for x in land.across(count):
            height = size * land.between(0.8, 1.25)
            land.stand(PEAK, x, level, height, rock)
            land.stand(SNOWCAP, x, level, height, rgb("eaf4ff"))
            land.stand(PEAK_SHADE, x, level, height, faint(rgb("34428f"), 0.25))
        land.ground(land.skyline(level - 22, 12, 160), land.land(0.65), land.land(0.2))
    drift = land.skyline(1135, 16, 130)
    for x in land.across(4):
        for dx, size, angle in ((-16, 52, -24), (18, 60, 20), (0, 88, 0)):
            land.pen.fill(placed(SHARD, x + dx, drift(x) + 18, size, angle), rgb("d5fbff"), rgb("55a8dc"))
    land.ground(drift, WHITE, land.land(0.7))
    land.specks(70, 480, HEIGHT, WHITE, 2.2)


def _volcano(land: Landscape) -> None:
    x, foot, size = land.width * 0.56, 1060, 420
    land.pen.glow(x, foot - size, 460, faint(LAVA, 0.55))
    for peak in land.across(3):
        land.stand(PEAK, peak, 1000, land.between(130, 210), mix(land.land(0), land.palette.sky_bottom, 0.3))
    land.ground(lambda x: 995, land.land(0))
    land.pen.fill(placed(CONE, x, foot, size), land.land(0.15), land.land(0.7))
    for flow in (
        "-.08,-.97 -.12,-.8 -.2,-.68 -.2,-.52 -.36,-.3 -.4,-.1",
        ".05,-.96 .06,-.78 .16,-.6 .13,-.42 .26,-.2 .25,0",
    ):
        for width, opacity in ((16, 0.12), (5, 0.6)):
            land.pen.stroke(placed(path(flow), x, foot, size), width, faint(LAVA, opacity))
    for dx in (-30, 0, 30):
        land.pen.glow(x + dx, foot - size * 0.98, 75, faint(mix(LAVA, land.palette.gold, 0.2), 0.5))
    land.ground(land.skyline(1045, 14, 70), land.land(0.8))
    land.ground(land.skyline(1100, 6, 150), mix(LAVA, land.palette.gold, 0.35), rgb("a01410"))
    land.streaks(26, 1108, 1160, faint(rgb("4a0c0c"), 0.6))
    land.ground(land.skyline(1165, 14, 45), land.land(1))
    land.specks(60, 420, 1100, mix(LAVA, land.palette.gold, 0.3), 1.8)


PAINTINGS: dict[str, Callable[[Landscape], None]] = {
    "meadow": _meadow,
    "forest": _forest,
    "harbour": _harbour,
    "desert": _desert,
    "glacier": _glacier,
    "volcano": _volcano,
}

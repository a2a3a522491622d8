"""The project's own drawings, and the words that they are drawn in. They are released, so none may change.

A word makes entries of a board file. Lengths are in pixels.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

Entry: TypeAlias = dict[str, Any]
Point: TypeAlias = tuple[float, float]

WIDTH, HEIGHT = 1000, 800
MIDDLE, SIDE_MARGIN = WIDTH // 2, 70
_RADIUS = 11


def arc(x: float, y: float, r: float, start: float, end: float, ry: float | None = None) -> Entry:
    return {"layout": "arc", "x": x, "y": y, "r": r, "ry": ry, "start": start, "end": end}


def ring(x: float, y: float, r: float, ry: float | None = None) -> Entry:
    return {"layout": "ring", "x": x, "y": y, "r": r, "ry": ry, "start": 90}


def spiral(x: float, y: float, r: float, r2: float, start: float, end: float) -> Entry:
    return {"layout": "spiral", "x": x, "y": y, "r": r, "r2": r2, "start": start, "end": end}


def line(*points: Point) -> Entry:
    return {"layout": "line", "points": points}


def curve(*points: Point) -> Entry:
    return {"layout": "curve", "points": points}


def wave(left: float, right: float, y: float, height: float, turns: int) -> Entry:
    """From one crest, or one trough for a negative height, through so many more turns."""
    step = (right - left) / turns
    return curve(*((left + step * turn, y - height * (-1) ** turn) for turn in range(turns + 1)))


def bricks(path: Entry, spacing: float = 40) -> Entry:
    return {**path, "shape": "capsule", "radius": _RADIUS, "spacing": spacing}


def pegs(path: Entry, count: int) -> Entry:
    return {**path, "radius": _RADIUS, "count": count}


def dot(x: float, y: float) -> Entry:
    return {"x": x, "y": y, "radius": _RADIUS}


def spokes(x: float, y: float, near: float, far: float, angles: Iterable[float]) -> Iterator[Entry]:
    for angle in angles:
        cos, sin = (round(part(math.radians(angle)), 6) for part in (math.cos, math.sin))
        yield bricks(line((x + near * cos, y + near * sin), (x + far * cos, y + far * sin)))


def lattice(top: float, rows: int, step: float, down: float | None = None, stagger: bool = True) -> Entry:
    """Across the whole board. It fills the room that the figures before it leave."""
    half, down = (MIDDLE - SIDE_MARGIN) // step * step, down or step
    corners = (MIDDLE - half, top), (MIDDLE + half, top + down * (rows - 1))
    spacing = {"spacing": step, "rows": rows, "stagger": stagger}
    return {"layout": "lattice", "points": corners, "radius": _RADIUS, **spacing}


def both(*entries: Entry) -> list[Entry]:
    """On the left and on the right."""
    return [entry | {"mirror": True} for entry in entries]


def wheel(x: float, y: float, period: int, *entries: Entry) -> list[Entry]:
    """A negative period turns it anticlockwise."""
    motion = {"kind": "orbit", "x": x, "y": y, "period": abs(period), "clockwise": period > 0}
    return [entry | {"motion": motion} for entry in entries]


def sliding(dx: float, period: int, entry: Entry) -> Entry:
    return entry | {"motion": {"kind": "slide", "dx": dx, "period": period}}


SHARED: dict[str, list[Entry]] = {
    "rainbow": [
        *both(bricks(arc(500, 690, 420, 190, 264)), bricks(arc(500, 690, 270, 185, 260))),
        bricks(arc(500, 690, 120, 195, 345)),
        pegs(arc(500, 690, 490, 225, 315), 13),
        pegs(arc(500, 690, 345, 180, 360), 19),
        pegs(arc(500, 690, 195, 180, 360), 11),
        pegs(line((440, 700), (560, 700)), 3),
    ],
    "smile": [
        *both(bricks(ring(340, 330, 60)), dot(340, 330), bricks(arc(500, 380, 300, 98, 160))),
        pegs(line((500, 300), (500, 480)), 4),
        pegs(arc(500, 380, 230, 25, 155), 10),
        *both(bricks(arc(340, 330, 120, 225, 305))),
        pegs(arc(500, 440, 400, 160, 380, 300), 25),
        *both(pegs(line((110, 630), (230, 715)), 3)),
    ],
    "mill": [
        *wheel(500, 450, 900, *spokes(500, 450, 60, 180, range(0, 360, 60))),
        pegs(ring(500, 450, 240), 24),
        *both(bricks(arc(500, 450, 320, 135, 215))),
        lattice(360, 6, 70),
    ],
    "waves": [
        *both(
            bricks(wave(200, 455, 310, 28, 2)),
            bricks(wave(90, 380, 470, -28, 2)),
            bricks(wave(170, 455, 640, 28, 2)),
        ),
        lattice(200, 9, 78, 64),
    ],
    "snail": [
        bricks(spiral(500, 450, 60, 250, -90, 420)),
        pegs(spiral(500, 450, 10, 183, -90, 420), 60),
        pegs(ring(500, 450, 310, 270), 30),
        *both(bricks(arc(500, 450, 400, 145, 190))),
    ],
    "chevrons": [
        *(
            bricks(line((500 - w, y + w // 2), (500, y), (500 + w, y + w // 2)))
            for w, y in ((140, 230), (220, 380), (300, 530))
        ),
        lattice(200, 9, 64, 62),
    ],
    "gears": [
        *both(*wheel(295, 470, 800, *spokes(295, 470, 135, 170, range(0, 360, 30)))),
        *both(*wheel(295, 470, 800, *(bricks(arc(295, 470, 80, a, a + 80)) for a in (0, 120, 240)))),
        *both(dot(295, 470), bricks(arc(295, 470, 230, 70, 135))),
        bricks(arc(500, 400, 210, 240, 300)),
        *both(pegs(arc(295, 470, 230, 150, 315), 13)),
        pegs(line((500, 650), (500, 710)), 2),
    ],
    "fountain": [
        *both(
            bricks(curve((465, 560), (420, 300), (320, 240), (230, 330))),
            bricks(curve((400, 620), (330, 440), (220, 420), (130, 540))),
        ),
        pegs(line((500, 200), (500, 440)), 5),
        *both(bricks(line((200, 660), (440, 715)))),
        lattice(330, 7, 62),
    ],
    "target": [
        *(bricks(arc(500, 450, 250, start, start + 70)) for start in (10, 100, 190, 280)),
        *(bricks(arc(500, 450, 125, start, start + 55)) for start in (62.5, 152.5, 242.5, 332.5)),
        dot(500, 450),
        pegs(ring(500, 450, 62), 6),
        pegs(ring(500, 450, 188), 18),
        pegs(ring(500, 450, 315), 30),
        pegs(ring(500, 450, 385), 36),
    ],
    "ferry": [
        sliding(160, 400, bricks(arc(420, 170, 130, 35, 145))),
        sliding(-120, 360, pegs(line((260, 480), (860, 480)), 11)),
        *both(bricks(arc(240, 720, 130, 200, 340))),
        bricks(arc(500, 720, 90, 200, 340)),
        lattice(360, 2, 64, 58),
        lattice(545, 4, 64, 57),
    ],
    "butterfly": [
        *both(bricks(curve((440, 400), (350, 260), (210, 270), (200, 400), (360, 460)))),
        *both(bricks(curve((440, 510), (290, 530), (240, 640), (340, 700)))),
        bricks(line((500, 330), (500, 610))),
        *both(pegs(curve((480, 270), (450, 200), (390, 170)), 3)),
        lattice(270, 9, 58, 55),
    ],
    "scales": [
        *(
            bricks(arc(x, y, 75, 200, 340))
            for y, xs in ((320, (290, 500, 710)), (480, (185, 395, 605, 815)), (640, (290, 500, 710)))
            for x in xs
        ),
        lattice(190, 7, 70, 80),
    ],
    "planet": [
        *wheel(500, 440, 1400, pegs(ring(500, 440, 215), 20)),
        *wheel(500, 440, -700, *(bricks(arc(500, 440, 140, a, a + 85)) for a in (0, 120, 240))),
        dot(500, 440),
        pegs(ring(500, 440, 70), 6),
        *both(bricks(arc(500, 440, 290, 130, 190)), bricks(arc(500, 440, 410, 140, 190))),
        pegs(ring(500, 440, 350), 34),
        pegs(arc(500, 440, 275, 200, 340), 11),
    ],
    "hourglass": [
        *both(
            bricks(curve((280, 240), (380, 370), (455, 440))),
            bricks(curve((440, 510), (360, 590), (270, 710))),
        ),
        *both(bricks(arc(230, 470, 90, 100, 260))),
        lattice(200, 9, 70, 63),
    ],
    "crown": [
        bricks(line((420, 400), (500, 230), (580, 400))),
        *both(bricks(line((200, 560), (230, 320), (360, 440)))),
        *both(bricks(arc(500, 1300, 670, 245, 266))),
        lattice(200, 9, 72, 64),
    ],
    "shuttles": [
        *(
            sliding(dx, 420, bricks(line((x, y), (x + 200, y + tilt))))
            for x, y, dx, tilt in ((300, 290, 200, 24), (620, 470, -400, -24))
        ),
        *both(bricks(line((100, 600), (420, 660)))),
        lattice(180, 10, 62, 58),
    ],
    "sun": [
        *spokes(500, 430, 150, 270, range(15, 360, 30)),
        dot(500, 430),
        pegs(ring(500, 430, 88), 9),
        pegs(ring(500, 430, 240), 12),
        pegs(ring(500, 430, 335), 24),
        pegs(ring(500, 430, 400), 36),
    ],
    "helix": [
        *both(
            *(bricks(curve((x, 300), (x + 45, 400), (x, 500), (x - 45, 600), (x, 700))) for x in (210, 390))
        ),
        lattice(190, 9, 64, 65, stagger=False),
    ],
    "carousel": [
        *wheel(500, 330, 700, pegs(ring(500, 330, 110), 12)),
        *both(*wheel(250, 560, -700, pegs(ring(250, 560, 110), 12))),
        bricks(ring(500, 330, 45)),
        *both(bricks(ring(250, 560, 45))),
        *both(bricks(arc(500, 330, 170, 175, 250)), bricks(arc(250, 560, 170, 140, 250))),
        bricks(arc(500, 730, 90, 210, 330)),
        *both(pegs(arc(250, 560, 170, 275, 410), 8)),
    ],
    "diamonds": [
        *(
            bricks(line((x - w, y), (x, y - w), (x + w, y)))
            for x, y, w in ((500, 370, 140), (220, 500, 110), (780, 500, 110))
        ),
        *both(
            bricks(line((375, 430), (465, 520))),
            bricks(line((125, 560), (185, 620))),
            bricks(line((315, 560), (255, 620))),
        ),
        bricks(line((400, 700), (500, 610), (600, 700))),
        lattice(200, 9, 72, 64),
    ],
    "lotus": [
        *both(
            bricks(curve((460, 620), (420, 420), (470, 240))),
            bricks(curve((400, 650), (290, 490), (280, 310))),
            bricks(curve((340, 700), (190, 620), (110, 470))),
        ),
        pegs(line((500, 310), (500, 550)), 5),
        pegs(arc(500, 720, 540, 225, 315), 14),
        lattice(260, 9, 60, 57),
    ],
    "propellers": [
        *both(*wheel(330, 400, 600, *spokes(330, 400, 55, 140, range(45, 360, 90)))),
        *both(*wheel(330, 400, 600, pegs(ring(330, 400, 125), 4))),
        *both(dot(330, 400)),
        *both(bricks(arc(330, 400, 215, 105, 175)), bricks(curve((130, 640), (280, 700), (440, 680)))),
        lattice(170, 10, 60),
    ],
    "steps": [
        *(
            bricks(line((x, y), (x + 160, y + 35)))
            for x, y in (
                (300, 230),
                (540, 300),
                (190, 390),
                (430, 450),
                (680, 460),
                (110, 560),
                (340, 620),
                (600, 640),
            )
        ),
        lattice(200, 9, 74, 64),
    ],
    "bells": [
        *(
            bricks(curve((x - 110, y + 150), (x - 70, y + 50), (x, y), (x + 70, y + 50), (x + 110, y + 150)))
            for x, y in ((500, 230), (240, 420), (760, 420))
        ),
        sliding(60, 200, pegs(line((410, 520), (530, 520)), 3)),
        sliding(-120, 420, pegs(line((260, 700), (860, 700)), 11)),
        lattice(220, 8, 66, 60),
    ],
}
TEST_ONLY: dict[str, list[Entry]] = {
    "owl": [
        *both(
            bricks(arc(360, 380, 110, 120, 420)),
            dot(360, 380),
            pegs(ring(360, 380, 55), 6),
            bricks(arc(500, 420, 360, 125, 185)),
        ),
        *both(bricks(line((440, 560), (470, 640)))),
        lattice(180, 10, 68, 59),
    ],
    "pinwheel": [
        *wheel(
            500,
            440,
            1100,
            *(bricks(spiral(500, 440, 60, 215, angle, angle + 110)) for angle in range(0, 360, 90)),
        ),
        dot(500, 440),
        pegs(ring(500, 440, 275), 28),
        *both(bricks(line((100, 420), (190, 680)))),
        pegs(ring(500, 440, 335), 36),
        lattice(500, 4, 70),
    ],
    "scroll": [
        *both(bricks(spiral(290, 420, 45, 175, 60, 400)), bricks(curve((110, 620), (270, 690), (440, 650)))),
        *both(dot(285, 405)),
        lattice(190, 10, 66, 58),
    ],
    "pagoda": [
        *both(
            *(
                bricks(curve((465, y), (465 - w // 2, y + 60), (465 - w, y + 75)))
                for w, y in ((160, 220), (260, 380), (360, 540))
            )
        ),
        lattice(200, 9, 68, 64, stagger=False),
    ],
    "tide": [
        sliding(110, 380, bricks(wave(245, 645, 300, 25, 4))),
        sliding(-110, 380, bricks(wave(235, 875, 560, 25, 6), spacing=44)),
        lattice(170, 1, 60),
        lattice(390, 2, 60, 70),
        lattice(655, 2, 60),
    ],
    "fish": [
        bricks(curve((690, 420), (540, 290), (330, 290), (190, 430))),
        bricks(curve((200, 500), (300, 600), (420, 630))),
        bricks(curve((490, 630), (600, 590), (690, 500))),
        bricks(line((860, 340), (760, 460), (860, 590))),
        bricks(arc(250, 450, 160, -40, 40)),
        lattice(200, 9, 72, 63),
    ],
}

"""The part of a board's picture that never changes: scenery, walls, outlines, tracks and portals' exits."""

import cmath
import math
from functools import lru_cache

import numpy as np
from PIL import Image

from pegenv.boards.board import Board
from pegenv.boards.bodies import Fixture
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.render.art import masonry
from pegenv.render.art.figures import Figure, Point, arc, box, oval, placed
from pegenv.render.art.pen import Pen
from pegenv.render.art.scenery import scenery
from pegenv.render.palette import BLACK, WHITE, Palette, faint, mix
from pegenv.render.scene import INWARD
from pegenv.render.walls import outlines_of

MARGIN = 24  # Board pixels of wall round the board.
BRICK_LENGTH = 46
RAIL_OVERHANG = 44  # Beyond the muzzle's furthest place: room for the carriage.
TRACK_OPACITY = 0.3


def in_background(fixture: Fixture) -> bool:
    """Capsule blocks are drawn all together, so that a curve made of them has no seams."""
    return fixture.kind == "block" and fixture.shape == "capsule" and not fixture.moves


def background(palette: Palette, scale: float, board: Board) -> Image.Image:
    game = Game(board)
    poses, muzzles = game.poses() / PIXEL, np.array([game.muzzle(0), game.muzzle(ONE)]) / PIXEL
    rail, inset = tuple(map(tuple, muzzles.tolist())), math.ceil(MARGIN * scale)
    image = _scenery_and_walls(
        palette, scale, board.width, board.height, board.drain, board.launch_side, rail
    ).copy()
    if any(body.motion for body in board.bodies):
        layer = _motion_tracks(Pen((0, 0, board.width, board.height), scale), palette, board)
        image.paste(layer, (inset, inset), layer.getchannel("A").point(lambda alpha: alpha * TRACK_OPACITY))
    for outline in (outline for outline in outlines_of(board) if not outline.moves):
        wall = masonry.wall(palette, scale, tuple(map(tuple, outline.corners(poses, board).tolist())))
        image.paste(wall.image, (inset + wall.left, inset + wall.top), wall.image)
    if board.fixtures:
        pen = _pen(scale, board.width, board.height)
        for fixture in board.fixtures:
            (_way_out if fixture.kind == "portal" else _track)(pen, palette, fixture)
        _capsules(pen, palette, [fixture for fixture in board.fixtures if in_background(fixture)])
        layer = pen.sprite().image
        image.paste(layer, mask=layer)
    return image


def _pen(scale: float, width: int, height: int) -> Pen:
    return Pen((-MARGIN, -MARGIN, width + MARGIN, height + MARGIN), scale)


@lru_cache(maxsize=12)
def _scenery_and_walls(
    palette: Palette,
    scale: float,
    width: int,
    height: int,
    drain: str,
    launch_side: str,
    rail: tuple[Point, ...],
) -> Image.Image:
    pen = _pen(scale, width, height)
    sides = {side: _Side(pen, palette, side, width, height) for side in INWARD}
    sides[drain].pit()
    walls = [side for name, side in sides.items() if name != drain]
    for layer in (_Side.shade, _Side.wall, _Side.trim):
        for wall in walls:
            layer(wall)
    sides[launch_side].cannon_rail(rail)
    frame = pen.sprite().image
    # The ground lies at the drain, so that the scenery shows which way things fall.
    turn = (INWARD["south"] - INWARD[drain]) % 360
    image = scenery(palette, *(frame.size[::-1] if turn % 180 else frame.size)).rotate(turn, expand=True)
    image.paste(frame, mask=frame)
    return image


class _Side:
    """One side of the board, drawn as if it were the north: x runs along it from its middle, y inward."""

    def __init__(self, pen: Pen, palette: Palette, name: str, width: int, height: int) -> None:
        self._pen, self._palette, self._turn = pen, palette, INWARD[name] - 90
        self._half = (height if self._turn % 180 else width) / 2
        middles = {"north": (0.5, 0), "east": (1, 0.5), "south": (0.5, 1), "west": (0, 0.5)}
        self._middle = middles[name][0] * width, middles[name][1] * height

    def _place(self, figure: Figure) -> Figure:
        return placed(figure, *self._middle, angle=self._turn)

    def _strip(self, top: float, bottom: float, overhang: float = MARGIN + 9) -> Figure:
        return self._place(box(-self._half - overhang, top, self._half + overhang, bottom))

    def pit(self) -> None:
        for edge in range(-MARGIN, 16, 2):
            self._pen.fill(self._strip(-MARGIN - 9, edge), faint(self._palette.ink, 0.1))

    def shade(self) -> None:
        for edge in range(2, 18, 2):
            self._pen.fill(self._strip(0, edge), faint(BLACK, 0.045))

    def wall(self) -> None:
        wall = self._palette.wall
        self._pen.fill(self._strip(-MARGIN - 9, 0), mix(wall, BLACK, 0.55))
        for row, top in enumerate((-MARGIN, -MARGIN / 2 - 1)):
            start = -int(self._half) - MARGIN - row * BRICK_LENGTH // 2
            for index, left in enumerate(range(start, int(self._half) + MARGIN, BRICK_LENGTH)):
                colour = mix(wall, WHITE, (index * index + 3 * row) % 7 / 45)
                self._pen.fill(self._place(box(left, top, left + BRICK_LENGTH - 2, top + 9)), colour)

    def trim(self) -> None:
        self._pen.fill(self._strip(-4.5, 0, overhang=0), self._palette.ink)
        self._pen.fill(self._strip(-3.5, -1, overhang=0), self._palette.trim)

    def cannon_rail(self, muzzles: tuple[Point, ...]) -> None:
        """As long as the cannon's way between its two furthest places."""
        offsets = placed(list(muzzles), -self._middle[0], -self._middle[1])
        left, right = sorted(x for x, _ in placed(offsets, angle=-self._turn))
        left, right = max(left - RAIL_OVERHANG, -self._half), min(right + RAIL_OVERHANG, self._half)
        palette = self._palette
        for top, bottom, colour in ((0, 9, palette.ink), (1, 7.5, palette.iron), (2, 4, palette.steel)):
            self._pen.fill(self._place(box(left, top, right, bottom)), colour)


def _motion_tracks(pen: Pen, palette: Palette, board: Board) -> Image.Image:
    """Opaque, so that tracks that coincide show no more than one does.

    What turns together has its hub, and the path of its outermost body.
    """
    colour, arms = mix(palette.text, palette.steel, 0.3), dict[tuple[Point, float | None], complex]()
    for body in board.bodies:
        if (motion := body.motion) is None:
            continue
        x, y = np.mean(body.ends, axis=0)
        if motion.x is not None and motion.y is not None:
            turning = (motion.x, motion.y), motion.swing
            arms[turning] = max(arms.get(turning, 0), complex(x - motion.x, y - motion.y), key=abs)
        elif motion.rx is not None and motion.ry is not None:
            pen.stroke(oval(x - motion.rx, y, motion.rx, motion.ry), 3, colour)
        else:
            pen.stroke([(x, y), (x + (motion.dx or 0), y + (motion.dy or 0))], 3, colour)
    for (hub, swing), arm in arms.items():
        middle, half = math.degrees(cmath.phase(arm)) if swing else 180, swing or 180
        path = arc(*hub, abs(arm), middle - half, middle + half)
        pen.stroke([hub, *path, hub] if swing else path, 3, colour)
        pen.disc(*hub, 6, colour)
    return pen.sprite().image


def _way_out(pen: Pen, palette: Palette, portal: Fixture) -> None:
    """A broken ring where the ball comes out, and dots that lead there."""
    start, end = (portal.x, portal.y), (portal.to_x or 0, portal.to_y or 0)
    for x, y in np.linspace(start, end, int(math.dist(start, end)) // 26 + 2)[1:-1]:
        pen.disc(x, y, 2, faint(palette.portal, 0.55))
    for width, colour in ((6.5, palette.ink), (4, palette.portal)):
        for angle in range(0, 360, 90):
            pen.stroke(arc(*end, portal.radius or 0, angle + 18, angle + 72), width, colour)


def _track(pen: Pen, palette: Palette, fixture: Fixture) -> None:
    """A groove along the path of a mover's centre."""
    x, y = fixture.x, fixture.y
    if fixture.orbit:
        groove = arc(x, y, fixture.orbit)
    elif fixture.dx or fixture.dy:
        groove = [(x, y), (x + (fixture.dx or 0), y + (fixture.dy or 0))]
    else:
        return
    pen.stroke(groove, 6, faint(palette.ink, 0.35))
    pen.stroke(groove, 1.6, faint(palette.steel, 0.5))


def _capsules(pen: Pen, palette: Palette, pieces: list[Fixture]) -> None:
    # Width as a share of the diameter, offset in radii, and colour: from the outline in to the highlight.
    coats = (
        (1.0, 0.0, palette.ink),
        (0.82, 0.0, mix(palette.stone, BLACK, 0.3)),
        (0.58, -0.16, palette.stone),
        (0.18, -0.38, mix(palette.stone, WHITE, 0.55)),
    )
    for share, offset, colour in coats:
        for piece in pieces:
            radius = piece.radius or 0
            ends = [(piece.x, piece.y), (piece.x2 or 0, piece.y2 or 0)]
            pen.stroke(placed(ends, offset * radius * 0.6, offset * radius), 2 * radius * share, colour)

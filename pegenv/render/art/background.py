"""The part of a board's picture that never changes: scenery, walls, outlines, tracks and portals' exits."""

import cmath
import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image

from pegenv.boards.board import Board
from pegenv.boards.bodies import Fixture
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.render.art import fixtures, props
from pegenv.render.art.figures import Figure, Point, arc, box, oval, placed
from pegenv.render.art.pen import Pen
from pegenv.render.art.scenery import scenery
from pegenv.render.palette import BLACK, WHITE, Colour, Palette, faint, mix
from pegenv.render.scene import INWARD
from pegenv.render.walls import outlines_of

MARGIN = 24  # Board pixels of wall round the board.
BRICK_LENGTH = 46
TRACK_OPACITY = 0.42


def in_background(fixture: Fixture) -> bool:
    """Capsule blocks are drawn all together, so that a curve made of them has no seams."""
    return fixture.kind == "block" and fixture.shape == "capsule" and not fixture.moves


def background(palette: Palette, scale: float, board: Board) -> Image.Image:
    game, inset = Game(board), math.ceil(MARGIN * scale)
    image = _scenery_and_walls(palette, scale, board.width, board.height, board.drain).copy()
    muzzles = np.array([game.muzzle(0), game.muzzle(ONE)]) / PIXEL
    rail = props.rail(palette, scale, INWARD[board.launch_side], math.dist(*muzzles))
    rail.paste_on(image, *(inset + scale * muzzles.mean(axis=0)))
    for outline in (outline for outline in outlines_of(board) if not outline.moves):
        corners = tuple(map(tuple, outline.corners(game.poses() / PIXEL, board).tolist()))
        fixtures.slab(palette, scale, corners, moves=False).paste_on(image, inset, inset)
    if board.fixtures or any(peg.motion for peg in board.pegs):
        pen = Pen((0, 0, board.width, board.height), scale)
        for width, colour in ((6, palette.ink), (2.6, palette.text)):
            for track in _tracks(board):
                pen.stroke(track, width, colour)
        pen.fade(TRACK_OPACITY)  # Only now, so that tracks that coincide show no more than one does.
        for portal in (fixture for fixture in board.fixtures if fixture.kind == "portal"):
            _way_out(pen, palette, portal)
        _capsules(pen, palette, [fixture for fixture in board.fixtures if in_background(fixture)])
        pen.sprite().paste_on(image, inset, inset)
    return image


@lru_cache(maxsize=12)
def _scenery_and_walls(palette: Palette, scale: float, width: int, height: int, drain: str) -> Image.Image:
    pen = Pen((-MARGIN, -MARGIN, width + MARGIN, height + MARGIN), scale)
    for side in sorted(INWARD, key=lambda side: side != drain):  # The walls go over the ends of the pit.
        length, depth = (width, height) if side in ("north", "south") else (height, width)
        for figure, colour in (_pit if side == drain else _wall)(palette, length / 2):
            northern = placed(figure, 0, -depth / 2)
            pen.fill(placed(northern, width / 2, height / 2, angle=INWARD[side] - 90), colour)
    frame = pen.sprite().image
    # The ground lies at the drain, so that the scenery shows which way things fall.
    turn = (INWARD["south"] - INWARD[drain]) % 360
    image = scenery(palette, *(frame.size[::-1] if turn % 180 else frame.size)).rotate(turn, expand=True)
    image.paste(frame, mask=frame)
    return image


def _wall(palette: Palette, half: float) -> Iterator[tuple[Figure, Colour]]:
    """One side of the board, as if it were the north: x runs along it from its middle, y inward."""
    for edge in range(2, 18, 2):
        yield box(-half, 0, half, edge), faint(BLACK, 0.045)
    yield box(-half - 2 * MARGIN, -2 * MARGIN, half + 2 * MARGIN, 0), mix(palette.wall, BLACK, 0.55)
    for row, top in enumerate((-MARGIN, -MARGIN / 2 - 1)):
        start = -int(half) - MARGIN - row * BRICK_LENGTH // 2
        for index, left in enumerate(range(start, int(half) + MARGIN, BRICK_LENGTH)):
            colour = mix(palette.wall, WHITE, (index * index + 3 * row) % 7 / 45)
            yield box(left, top, left + BRICK_LENGTH - 2, top + 9), colour
    yield box(-half, -4.5, half, 0), palette.ink
    yield box(-half, -3.5, half, -1), palette.trim


def _pit(palette: Palette, half: float) -> Iterator[tuple[Figure, Colour]]:
    for edge in range(-MARGIN, 16, 2):
        yield box(-half - MARGIN, -2 * MARGIN, half + MARGIN, edge), faint(palette.ink, 0.1)


def _tracks(board: Board) -> Iterator[Figure]:
    """Where each mover's centre goes. What turns together has its hub, and its outermost body's path."""
    for fixture in board.fixtures:
        if fixture.orbit:
            yield arc(fixture.x, fixture.y, fixture.orbit)
        elif fixture.dx or fixture.dy:
            yield placed([(0, 0), (fixture.dx or 0, fixture.dy or 0)], fixture.x, fixture.y)
    arms: dict[tuple[Point, float | None], complex] = {}
    for body in board.bodies:
        if (motion := body.motion) is None:
            continue
        x, y = np.mean(body.ends, axis=0)
        if motion.x is not None and motion.y is not None:
            turning = (motion.x, motion.y), motion.swing
            arms[turning] = max(arms.get(turning, 0), complex(x - motion.x, y - motion.y), key=abs)
        elif motion.rx is not None and motion.ry is not None:
            yield oval(x - motion.rx, y, motion.rx, motion.ry)
        else:
            yield [(x, y), (x + (motion.dx or 0), y + (motion.dy or 0))]
    for (hub, swing), arm in arms.items():
        middle, half = math.degrees(cmath.phase(arm)) if swing else 180, swing or 180
        path = arc(*hub, abs(arm), middle - half, middle + half)
        yield [hub, *path, hub] if swing else path
        yield arc(*hub, 4)


def _way_out(pen: Pen, palette: Palette, portal: Fixture) -> None:
    """A broken ring where the ball comes out, and dots that lead there."""
    start, end = (portal.x, portal.y), (portal.to_x or 0, portal.to_y or 0)
    for x, y in np.linspace(start, end, int(math.dist(start, end)) // 26 + 2)[1:-1]:
        pen.disc(x, y, 2, faint(palette.portal, 0.55))
    for width, colour in ((6.5, palette.ink), (4, palette.portal)):
        for angle in range(0, 360, 90):
            pen.stroke(arc(*end, portal.radius or 0, angle + 18, angle + 72), width, colour)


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
            ends = placed(list(piece.ends), offset * radius * 0.6, offset * radius)
            pen.stroke(ends, 2 * radius * share, colour)

"""A scene as the lamp sees it: rounded solids, each with an albedo and perhaps a glow of its own."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, Peg
from pegenv.render.art.figures import polar
from pegenv.render.art.fixtures import LOOKS
from pegenv.render.palette import WHITE, Colour, mix, palette_of
from pegenv.render.scene import INWARD, Scene
from pegenv.render.terminal.grid import Floats

BAR_ROUNDING = 8.0
BALL_GLOW, MARKED_GLOW, ORANGE_GLOW, FIXTURE_GLOW = 8.0, 2.5, 0.5, 0.6
KIND_TINTS = {"sturdy": "steel", "shop": "text", "gate": "iron", "vault": "gold"}


class Solids(NamedTuple):
    """A row a solid, back to front: what lies within `radius` of a core that runs from `a` to `b`."""

    a: Floats
    b: Floats
    radius: Floats
    spread: Floats  # Half the core's width: 0 for a sphere or a capsule.
    albedo: Floats
    glow: Floats  # Its own light, as a multiple of its albedo.

    def boxes(self, reach: Floats) -> tuple[Floats, Floats]:
        """The low and the high corner of a box that holds all within `reach` of each core."""
        axis = np.abs(self.b - self.a)
        reach = reach + self.spread[:, None] * axis[:, ::-1] / np.maximum(np.hypot(*axis.T), 1e-9)[:, None]
        return np.minimum(self.a, self.b) - reach, np.maximum(self.a, self.b) + reach


def linear(colour: Colour) -> Floats:
    return (np.array(colour) / 255) ** 2.2


def solids_of(scene: Scene, thinnest: float) -> Solids:
    """No solid gets a radius under `thinnest`, or it could fall between the samples."""
    materials = _materials(scene.board)
    albedo, (glow, full_hp, bars) = materials[:, :3], materials[:, 3:].T
    worn = np.where(full_hp > 0, 0.4 + 0.6 * scene.hp / np.maximum(full_hp, 1), 1)
    albedo = np.where(scene.marked[:, None], (albedo + 0.25) / 1.25, albedo * worn[:, None])
    bodies = np.column_stack([scene.poses, albedo, np.where(scene.marked, MARKED_GLOW, glow)])
    shown = scene.in_view()
    table = np.vstack([bodies[shown], *_props(scene)])
    a, b, radius = table[:, 0:2], table[:, 2:4], table[:, 4]
    is_bar = np.pad(bars[shown] > 0, (0, len(table) - shown.sum()))
    upright = is_bar & (radius == 0)  # Posed by two corners; a tilted one by the middles of its ends.
    radius[upright] = (b - a)[upright, 1] / 2
    a[upright, 1] = b[upright, 1] = a[upright, 1] + radius[upright]
    length = np.maximum(np.hypot(*(b - a).T), 1e-9)
    rounding = np.where(is_bar, np.minimum(np.minimum(radius, 0.499 * length), BAR_ROUNDING), radius)
    inset = (b - a) * (is_bar * rounding / length)[:, None]
    return Solids(
        a + inset, b - inset, np.maximum(rounding, thinnest), radius - rounding, table[:, 5:8], table[:, 8]
    )


@lru_cache(maxsize=8)
def _materials(board: Board) -> Floats:
    """A row a body: its albedo, glow, hp when new (0 for a fixture), and whether it is a bar."""
    palette, rows = palette_of(board), []
    for body in board.bodies:
        if isinstance(body, Peg):
            tint = getattr(palette, KIND_TINTS.get(body.kind, "peg"))
            colour = palette.orange if body.orange else mix(mix(palette.peg, WHITE, 0.15), tint, 0.6)
            glow, hp = ORANGE_GLOW * body.orange, body.hp
        else:
            look = LOOKS[body.kind]
            colour, glow, hp = getattr(palette, look.colour), FIXTURE_GLOW * look.glows, 0
        rows.append((*linear(colour), glow + FIXTURE_GLOW * body.is_bumper, hp, body.shape == "bar"))
    return np.array(rows, dtype=float).reshape(-1, 6)


def _props(scene: Scene) -> Iterator[tuple[float, ...]]:
    board, palette = scene.board, palette_of(scene.board)
    if board.bucket_width:
        (x, y), reach = scene.bucket, max(1, board.bucket_width / 2 - 14)
        along = INWARD[board.drain] + 90
        yield *polar(-reach, along, x, y), *polar(reach, along, x, y), 18, *linear(palette.gold), 0.5
    x, y, angle, _ = scene.cannon
    yield x, y, *polar(50, angle, x, y), 11, *linear(palette.steel), 0.3
    yield x, y, x, y, 26, *linear(palette.trim), 0.2
    for ball in scene.balls:
        yield ball.x, ball.y, ball.x, ball.y, ball.radius, 1, 1, 1, BALL_GLOW

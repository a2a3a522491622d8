"""What the report draws on a board, in pixels. `page.jinja` turns it into SVG."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np

from pegenv.boards import Body
from pegenv.difficulty.report.diagnosis import Diagnosis
from pegenv.difficulty.report.reasons import OFTEN_STUCK
from pegenv.difficulty.report.shot_map import shot_in_words
from pegenv.game import Game
from pegenv.kernel.rules.constants import ONE, PIXEL
from pegenv.render.scene import jumps

CONTACTS_DRAWN_BOLD = 3  # After these a path differs from game to game.


class Outline(NamedTuple):
    """Any body, as a rounded rectangle about its centre."""

    x: float
    y: float
    width: float
    height: float
    corner: float
    degrees: float


def board_picture(diagnosis: Diagnosis) -> dict[str, Any]:
    rating, game = diagnosis.rating, Game(diagnosis.rating.board)
    board, total = rating.board, rating.total
    outlines = list(map(_outline, board.bodies, game.poses() / PIXEL))
    hard, first_peg = total.hard_pegs(board), len(board.fixtures)
    pegs = [
        {
            "outline": outlines[first_peg + index],
            "orange": peg.orange,
            "bumper": peg.is_bumper,
            "hit": total.pegs_hit[index] / total.games,
            "left": total.pegs_left[index] / max(total.losses, 1),
            "numbered": index in hard or index in rating.unreachable.pegs,
        }
        for index, peg in enumerate(board.pegs)
    ]
    openings = [
        {
            "words": shot_in_words(board, *each.shot),
            "progress": each.progress,
            "bold": _stretches(game, each.shot[0], game.preview(*each.shot, CONTACTS_DRAWN_BOLD)),
            "whole": _stretches(game, each.shot[0], game.trace(*each.shot)),
            "muzzle": np.divide(game.muzzle(each.shot[0]), PIXEL),
        }
        for each in diagnosis.openings
    ]
    return {
        "pegs": pegs,
        "fixtures": list(zip(board.fixtures, outlines, strict=False)),
        "openings": openings,
        "traps": [trap for trap in diagnosis.traps if trap.share >= OFTEN_STUCK],
        "rail": np.divide([*game.muzzle(0), *game.muzzle(ONE)], PIXEL),
        "unit": round(max(board.width, board.height) / 1000, 2),  # for lines and text
    }


def _outline(body: Body, pose: np.ndarray) -> Outline:
    x, y, x2, y2, radius = pose.tolist()
    span, middle = complex(x2 - x, y2 - y), ((x + x2) / 2, (y + y2) / 2)
    if body.shape == "bar" and not body.is_tilted:
        return Outline(*middle, span.real, span.imag, 0, 0)
    corner = 0 if body.shape == "bar" else radius
    return Outline(*middle, abs(span) + 2 * corner, 2 * radius, corner, math.degrees(cmath.phase(span)))


def _stretches(game: Game, rail_t: int, path: np.ndarray) -> list[str]:
    """The points of a polyline for each part of a path between portals."""
    points = np.vstack([game.muzzle(rail_t), path]) / PIXEL
    parts = np.split(points, np.flatnonzero(jumps(points)) + 1)
    return [" ".join(f"{x:.0f},{y:.0f}" for x, y in part) for part in parts]

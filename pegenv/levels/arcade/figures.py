"""The words that the designs are drawn in, which make the entries of a board file. Lengths are in pixels."""

import math
from typing import Any, TypeAlias

import numpy as np

from pegenv.boards import Board, Peg

Entry: TypeAlias = dict[str, Any]
Point: TypeAlias = tuple[float, float]

WIDTH, HEIGHT = 1000, 800
MIDDLE = WIDTH // 2
SETTINGS = {
    "width": WIDTH, "height": HEIGHT, "rail_range": (0.5, 0.5), "power_range": (1, 1), "arc_rank": 7,
    "aim_steps": 10, "stuck": "clear", "random_orange": 1,
}  # fmt: skip

_RADIUS = 11
_PITCH = 51.5  # From a round peg's centre to any other peg's core: the ball's diameter and 9 px between them.
_SIDE_MARGIN, _LOWEST = 70, 720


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


def ray(x: float, y: float, angle: float, near: float, far: float) -> Entry:
    cos, sin = (round(part(math.radians(angle)), 6) for part in (math.cos, math.sin))
    return line((x + near * cos, y + near * sin), (x + far * cos, y + far * sin))


def bricks(path: Entry, **keys: Any) -> Entry:
    return {
        **path,
        "shape": "capsule",
        "radius": _RADIUS,
        **({} if "count" in keys else {"spacing": 40}),
        **keys,
    }


def pegs(path: Entry, count: int, **keys: Any) -> Entry:
    return {**path, "radius": _RADIUS, "count": count, **keys}


def dot(x: float, y: float, **keys: Any) -> Entry:
    return {"x": x, "y": y, "radius": _RADIUS, **keys}


def lattice(top: float, rows: int, step: float, down: float | None = None, stagger: bool = True) -> Entry:
    """Across the whole board. It fills the room that the figures before it leave."""
    half, down = (MIDDLE - _SIDE_MARGIN) // step * step, down or step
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


def drawn(entries: list[Entry]) -> Board:
    """The board of a design, without the round pegs that are out of range or too near an earlier peg."""
    board = Board.from_dict({**SETTINGS, "height": 2 * HEIGHT, "pegs": entries})  # Rings may hang below.
    kept, taken = [], np.zeros(0, complex)
    for peg in board.pegs:
        gives_way = peg.shape == "circle" and peg.motion is None
        if not gives_way or (_is_in_range(peg) and _has_room(peg, taken)):
            kept.append(peg)
            taken = np.concatenate([taken, _places(peg)])
    return board.replace(pegs=kept, height=HEIGHT)


def _has_room(peg: Peg, taken: np.ndarray) -> bool:
    nearest = np.abs(taken - complex(peg.x, peg.y)).min(initial=np.inf)
    return bool(round(nearest, 3) >= _PITCH)  # Rounded, since machines differ in the last digit.


def _is_in_range(peg: Peg) -> bool:
    """Whether it is clear of the edges, and under the flattest shot, which falls as the square of its way."""
    aside = abs(peg.x - MIDDLE)
    return aside <= MIDDLE - _SIDE_MARGIN and 110 + aside * aside / 900 <= peg.y <= _LOWEST


def _places(peg: Peg) -> np.ndarray:
    """Points that cover a peg's core wherever it goes, as x + iy."""
    core = np.linspace(complex(*peg.ends[0]), complex(*peg.ends[-1]), 4 * len(peg.ends) - 3)
    if peg.motion is None:
        return core
    if peg.motion.kind == "slide":
        return (core[:, None] + np.linspace(0, peg.motion.dx or 0, 32)).ravel()
    centre = complex(peg.motion.x or 0, peg.motion.y or 0)
    return (centre + (core[:, None] - centre) * np.exp(2j * np.pi * np.arange(96) / 96)).ravel()

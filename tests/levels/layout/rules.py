"""The layout rules that generated levels keep. They are stricter than `check` is with a drawn board."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from pegenv.boards import Board, Body, Peg, sub_units
from pegenv.kernel.rules.constants import PIXEL
from pegenv.levels.validator import Finding, check_board, grouped
from pegenv.levels.validator import _name as name_of_body
from tests.levels.layout.obstacles import Gap, Obstacles
from tests.levels.layout.pockets import pockets

CLEARANCE = 9  # px that a gap needs beyond the ball's diameter, or balls wedge in it
SCANLINE_SPACING = 10  # px
SHALLOWEST_POCKET = 6  # px: with the default gravity, the nudge lifts a stalled ball by 5


def flaws(board: Board) -> list[str]:
    """What `check` finds, and a sentence for each layout rule that is broken."""
    return check_board(board) + grouped(breaches(board))


def breaches(board: Board) -> list[Finding]:
    obstacles = Obstacles(board)
    return [found for rule in (_at_muzzle, _pockets, _blocked, _too_close) for found in rule(obstacles)]


def tightest_gap(board: Board) -> float:
    """The least room, in pixels, between two obstacles or an obstacle and a wall; negative for an overlap.

    This is the strict measure that generated levels keep: movers count at their whole extent.
    """
    obstacles = Obstacles(board)
    to_wall = min((gap.width for gap in obstacles.wall_gaps()), default=float("inf"))
    gaps, rails = list(obstacles.gaps_under(to_wall, whole_tracks=True)), np.arange(len(board.bodies))
    for first, second, _ in gaps:
        ours, theirs = obstacles.bodies[first], obstacles.bodies[int(second)]
        if ours.shape == theirs.shape == "capsule" and set(ours.ends) & set(theirs.ends):
            rails[rails == rails[first]] = rails[int(second)]
    apart = (gap.width for gap in gaps if rails[gap.first] != rails[int(gap.second)])
    return min(apart, default=to_wall) / PIXEL


def _at_muzzle(obstacles: Obstacles) -> Iterator[Finding]:
    for index in obstacles.at_muzzle():
        text = f"a ball can start inside {_name(obstacles.board, index)}"
        yield Finding("muzzle", text, (index,), mend="keep the cannon's rail clear, or narrow rail_range")


def _pockets(obstacles: Obstacles) -> Iterator[Finding]:
    board = obstacles.board
    solid = pockets(board, obstacles.tracks, with_pegs=False)
    found = {pocket: "" for pocket in solid if pocket.depth > sub_units(SHALLOWEST_POCKET)}
    if board.stuck == "end":  # The dip between two pegs is left to the rule on narrow gaps.
        for pocket in pockets(board, obstacles.tracks, with_pegs=True):
            is_new = all(abs(pocket.bottom - other.bottom) > PIXEL for other in solid)
            if is_new and pocket.depth > 3 * sub_units(board.ball_spec().radius):
                found[pocket] = 'with stuck = "clear", pegs let it go'
    for pocket in sorted(found, key=lambda pocket: (bool(found[pocket]), -pocket.depth)):
        x, y = round(pocket.bottom.real / PIXEL), round(pocket.bottom.imag / PIXEL)
        text = f"{'pegs' if found[pocket] else 'fixtures'} trap a ball at ({x}, {y})"
        yield Finding("pocket", f"{text}, {pocket.depth // PIXEL} px deep", (), (x, y), found[pocket])


def _blocked(obstacles: Obstacles) -> Iterator[Finding]:
    board, spacing = obstacles.board, sub_units(SCANLINE_SPACING)
    upright = board.drain in ("north", "south")
    bodies = {index: obstacles.bodies[index] for index in obstacles.indices.tolist()}
    barriers = [index for index, body in bodies.items() if not (body.motion or _gives_way(board, body))]
    lines = obstacles.blocked_lines(barriers, sub_units(board.ball_spec().radius), spacing)
    for _, neighbours in groupby(enumerate(lines), key=lambda entry: entry[1] - entry[0] * spacing):
        first, *rest = (line // PIXEL for _, line in neighbours)
        axis, place = ("y", (board.width / 2, first)) if upright else ("x", (first, board.height / 2))
        which = f"scanlines {axis} = {first} to {rest[-1]} have" if rest else f"scanline {axis} = {first} has"
        yield Finding("blocked", f"{which} no gap that a ball can pass", place=place)


def _too_close(obstacles: Obstacles) -> Iterator[Finding]:
    board = obstacles.board
    needed = 2 * sub_units(board.ball_spec().radius) + sub_units(CLEARANCE)
    for gap in _between_walls(obstacles, needed):
        first, second = _name(board, gap.first), _name(board, gap.second)
        pair = tuple(index for index in gap[:2] if isinstance(index, int))
        bodies = [obstacles.bodies[index] for index in pair]
        if gap.width < 0:
            is_peril = bodies[0].kind == "caltrop" and isinstance(bodies[-1], Peg)
            yield Finding("peril on a peg" if is_peril else "overlap", f"{first} overlaps {second}", pair)
        elif not any(_gives_way(board, body) for body in bodies):
            text = f"{first} and {second} are {int(gap.width) / PIXEL:g} px apart"
            yield Finding("narrow gap", text, pair, mend=f"a ball needs {needed / PIXEL:g}")


def _between_walls(obstacles: Obstacles, limit: float) -> list[Gap]:
    """The gaps under a limit, the tightest first. Of those that are open, one for each pair of walls."""
    at_sides = [gap for gap in obstacles.wall_gaps() if gap.width < limit]
    gaps = sorted([*obstacles.gaps_under(limit), *at_sides], key=lambda gap: (gap.width, gap.first))
    joints, walls = set(filter(obstacles.joins, gaps)), np.arange(len(obstacles.bodies))
    for first, second, _ in joints:
        if isinstance(second, int):
            walls[walls == walls[first]] = walls[second]

    def sides_of(gap: Gap) -> frozenset[int | str]:
        return frozenset(part if isinstance(part, str) else int(walls[part]) for part in gap[:2])

    kept, seen = [], set(map(sides_of, joints))
    for gap in gaps:
        if gap not in joints and (gap.width < 0 or sides_of(gap) not in seen):
            kept.append(gap)
            seen.add(sides_of(gap))
    return kept


def _gives_way(board: Board, body: Body) -> bool:
    """Whether it lets a stuck ball go."""
    return board.stuck == "clear" and isinstance(body, Peg)


def _name(board: Board, which: int | str) -> str:
    return f"the {which} wall" if isinstance(which, str) else name_of_body(board, which)

"""What makes a board that can be played a poor one: overlaps, traps for the ball, a quota out of reach."""

from collections.abc import Iterator
from itertools import groupby

from pegenv.boards import Board, Peg, sub_units
from pegenv.errors import UserError, quote
from pegenv.kernel.rules.constants import PIXEL
from pegenv.levels.obstacles import Gap, Obstacles

MIN_PEGS = 30
MIN_ORANGE_PEGS = 5
CLEARANCE = 9  # px that a gap needs beyond the ball's diameter, or balls wedge in it
SCANLINE_SPACING = 10  # px
MAX_QUOTA_PERCENT = 62  # of the coins that the board could pay


def check_board(board: Board) -> list[str]:
    """What makes a board a poor one. It can be played all the same.

    Returns:
        A sentence for each finding, naming its peg, fixture or scanline. Movers count at their whole extent.

    Raises:
        ValueError: `board` is not a `Board`.
    """
    if not isinstance(board, Board):
        raise UserError(f"check_board needs a Board, not {quote(board)}; see load_board and make_level")
    obstacles = Obstacles(board)
    return [*_too_few_pegs(board), *_quota_too_high(board), *_blocked(obstacles), *_too_close(obstacles)]


def tightest_gap(board: Board) -> float:
    """The least room, in pixels, between two obstacles or an obstacle and a wall; negative for an overlap."""
    obstacles = Obstacles(board)
    to_wall = min((gap.width for gap in obstacles.wall_gaps()), default=float("inf"))
    return min((gap.width for gap in obstacles.gaps_under(to_wall)), default=to_wall) / PIXEL


def payable_coins(board: Board) -> int:
    """All pegs and barrels, and the best hole once a ball."""
    barrels = sum(fixture.coins or 0 for fixture in board.fixtures if fixture.kind == "barrel")
    best_hole = max((fixture.coins or 0 for fixture in board.fixtures if fixture.kind == "hole"), default=0)
    return sum(peg.value for peg in board.pegs) + barrels + best_hole * board.balls


def highest_quota(board: Board) -> int:
    return payable_coins(board) * MAX_QUOTA_PERCENT // 100


def _too_few_pegs(board: Board) -> Iterator[str]:
    orange = sum(peg.orange for peg in board.pegs)
    if len(board.pegs) < MIN_PEGS:
        yield f"too few pegs: {len(board.pegs)}, where a board should have at least {MIN_PEGS}"
    if orange < MIN_ORANGE_PEGS:
        yield f"too few orange pegs: {orange}, where a board should have at least {MIN_ORANGE_PEGS}"


def _quota_too_high(board: Board) -> Iterator[str]:
    payable, highest = payable_coins(board), highest_quota(board)
    if board.objective == "quota" and board.quota > highest:
        yield (
            f"quota too high: {board.quota} is above {MAX_QUOTA_PERCENT}% of the {payable} coins "
            f"that the board could pay; make it at most {highest}"
        )


def _blocked(obstacles: Obstacles) -> Iterator[str]:
    board, spacing = obstacles.board, sub_units(SCANLINE_SPACING)
    axis = "y" if board.drain in ("north", "south") else "x"
    lines = obstacles.blocked_lines(sub_units(board.ball_spec().radius), spacing)
    for _, neighbours in groupby(enumerate(lines), key=lambda entry: entry[1] - entry[0] * spacing):
        first, *rest = (line // PIXEL for _, line in neighbours)
        which = f"scanlines {axis} = {first} to {rest[-1]} have" if rest else f"scanline {axis} = {first} has"
        yield f"blocked: {which} no gap that a ball can pass"


def _too_close(obstacles: Obstacles) -> Iterator[str]:
    board = obstacles.board
    needed = 2 * sub_units(board.ball_spec().radius) + sub_units(CLEARANCE)
    at_walls = (gap for gap in obstacles.wall_gaps() if gap.width < needed)
    for gap in sorted(
        [*obstacles.gaps_under(needed), *at_walls], key=lambda gap: (gap.width >= 0, gap.first)
    ):
        first, second = _name(board, gap.first), _name(board, gap.second)
        if gap.width >= 0:
            room = f"{int(gap.width) / PIXEL:g} px apart, where a ball needs {needed / PIXEL:g}"
            yield f"narrow gap: {first} and {second} are {room}"
        elif _is_peril_on_peg(board, gap):
            yield f"peril on a peg: {first} overlaps {second}"
        else:
            yield f"overlap: {first} overlaps {second}"


def _is_peril_on_peg(board: Board, gap: Gap) -> bool:
    on_peg = isinstance(gap.second, int) and gap.second >= len(board.fixtures)
    return on_peg and gap.first < len(board.fixtures) and board.fixtures[gap.first].kind == "caltrop"


def _name(board: Board, which: int | str) -> str:
    if isinstance(which, str):
        return f"the {which} wall"
    index = which - len(board.fixtures)
    body = board.pegs[index] if index >= 0 else board.fixtures[which]
    name = f"peg {index}" if isinstance(body, Peg) else f"fixture {which} ({body.kind})"
    return f"{name} at ({body.x:g}, {body.y:g})"

"""Ways to make a board harder or easier. Each is a list of changes to its keys, hardest first."""

from collections.abc import Collection, Sequence
from typing import Any

from pegenv.boards import Board, Peg
from pegenv.difficulty.tally import Tally
from pegenv.levels.validator import MIN_ORANGE_PEGS, highest_quota

Adjustments = Sequence[dict[str, Any]]

QUOTA_STEPS = 512


def balls_adjustments(board: Board, most: int) -> Adjustments:
    """Up from one ball, or from the fewest that keep a quota within the validator's limit."""
    edits = [{"balls": balls} for balls in range(1, max(most, board.balls) + 1)]
    if board.quota > highest_quota(board):
        return edits
    return [edit for edit in edits if board.quota <= highest_quota(board.model_copy(update=edit))]


def quota_adjustments(board: Board) -> Adjustments:
    """Down from the highest quota that the validator allows."""
    highest = max(highest_quota(board), board.quota)
    quotas = {max(highest * step // QUOTA_STEPS, 1) for step in range(QUOTA_STEPS + 1)}
    return [{"quota": quota} for quota in sorted(quotas, reverse=True)]


def random_orange_adjustments(board: Board) -> Adjustments:
    """Down from every peg that can be dealt orange to the validator's fewest orange pegs."""
    most = sum(not peg.orange and not peg.never_orange for peg in board.pegs)
    fewest = min(max(MIN_ORANGE_PEGS - sum(peg.orange for peg in board.pegs), 1), board.random_orange)
    return [{"random_orange": count} for count in range(most, fewest - 1, -1)]


def orange_adjustments(
    board: Board, played: Tally, easier: bool, among: Collection[int] | None = None
) -> Adjustments:
    """Edits of one peg each: an orange peg made plain if `easier`, or else a plain one made orange.

    A peg matters as much as `played` shows it to be hard to clear. The validator's fewest orange pegs stay.
    """
    if easier and sum(peg.orange for peg in board.pegs) <= MIN_ORANGE_PEGS:
        return []
    eligible = [
        index
        for index, peg in enumerate(board.pegs)
        if peg.orange == easier and not peg.never_orange and (among is None or index in among)
    ]
    eligible.sort(key=lambda index: (played.pegs_left[index], -played.pegs_hit[index]), reverse=not easier)
    return [{"pegs": _recoloured(board, index)} for index in eligible]


def _recoloured(board: Board, index: int) -> list[Peg]:
    pegs = list(board.pegs)
    pegs[index] = pegs[index].model_copy(update={"orange": not pegs[index].orange})
    return pegs

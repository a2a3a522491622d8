"""Ways to make a board harder or easier. Each is a list of changes to its keys, hardest first."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.tally import Tally
from pegenv.levels.validator import MIN_ORANGE_PEGS, highest_quota

Adjustments = Sequence[dict[str, Any]]

QUOTA_STEPS = 512


def of_balls(board: Board, most: int) -> Adjustments:
    """Up from one ball, or from the fewest that keep a quota within the validator's limit."""
    edits = [{"balls": balls} for balls in range(1, max(most, board.balls) + 1)]
    if board.quota > highest_quota(board):
        return edits
    return [edit for edit in edits if board.quota <= highest_quota(board.model_copy(update=edit))]


def of_quota(board: Board) -> Adjustments:
    """Down from the highest quota that the validator allows."""
    highest = max(highest_quota(board), board.quota)
    quotas = {max(highest * step // QUOTA_STEPS, 1) for step in range(QUOTA_STEPS + 1)}
    return [{"quota": quota} for quota in sorted(quotas, reverse=True)]


def of_random_orange(board: Board) -> Adjustments:
    """Down from every peg that can be dealt orange to the validator's fewest orange pegs."""
    fewest = min(max(MIN_ORANGE_PEGS - sum(peg.orange for peg in board.pegs), 1), board.random_orange)
    return [{"random_orange": count} for count in range(len(dealable(board)), fewest - 1, -1)]


def of_orange(board: Board, played: Tally, easier: bool, among: Collection[int] | None = None) -> Adjustments:
    """Edits of one peg each: an orange peg made plain if `easier`, or else a plain one made orange.

    A peg matters as much as `played` shows it to be hard to clear. The validator's fewest orange pegs stay.
    """
    if orange_count(board) <= MIN_ORANGE_PEGS if easier else len(dealable(board)) <= board.random_orange:
        return []
    eligible = [
        index
        for index, peg in enumerate(board.pegs)
        if peg.orange == easier and not peg.never_orange and (among is None or index in among)
    ]
    eligible.sort(key=lambda index: _hardness(played, [index]), reverse=not easier)
    return [_with(board, [index], orange=not easier) for index in eligible]


def of_never_orange(
    board: Board, played: Tally, easier: bool, groups: Iterable[Sequence[int]]
) -> Adjustments:
    """More and more groups of pegs left out of the deal: the hardest first if `easier`, or the easiest."""
    free, left_out, edits = dealable(board), list[int](), []
    for pegs in sorted(filter(free.issuperset, groups), key=partial(_hardness, played), reverse=easier):
        if len(free) - len(left_out) - len(pegs) >= board.random_orange:
            left_out += pegs
            edits.append(_with(board, left_out, never_orange=True))
    return edits if easier else edits[::-1]


def dealable(board: Board) -> set[int]:
    return {index for index, peg in enumerate(board.pegs) if not peg.orange and not peg.never_orange}


def orange_count(board: Board) -> int:
    return board.random_orange + sum(peg.orange for peg in board.pegs)


def _hardness(played: Tally, pegs: Sequence[int]) -> tuple[float, float]:
    return fmean(played.pegs_left[at] for at in pegs), -fmean(played.pegs_hit[at] for at in pegs)


def _with(board: Board, indices: Iterable[int], **keys: bool) -> dict[str, Any]:
    pegs = list(board.pegs)
    for index in indices:
        pegs[index] = pegs[index].model_copy(update=keys)
    return {"pegs": pegs}

"""The ways to make a board harder or easier. A dial is a list of edits, from the hardest to the easiest."""

from collections.abc import Sequence
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.tally import Tally
from pegenv.levels.validator import MIN_ORANGE_PEGS, highest_quota

Dial = Sequence[dict[str, Any]]

QUOTA_STEPS = 512


def balls_dial(board: Board, most: int) -> Dial:
    """Up from one ball, or from the fewest that keep a quota within the validator's limit."""
    edits = [{"balls": balls} for balls in range(1, max(most, board.balls) + 1)]
    if board.quota > highest_quota(board):
        return edits
    return [edit for edit in edits if board.quota <= highest_quota(board.model_copy(update=edit))]


def quota_dial(board: Board) -> Dial:
    """Down from the highest quota that the validator allows."""
    highest = max(highest_quota(board), board.quota)
    quotas = {max(highest * step // QUOTA_STEPS, 1) for step in range(QUOTA_STEPS + 1)}
    return [{"quota": quota} for quota in sorted(quotas, reverse=True)]


def orange_dial(board: Board, played: Tally) -> Dial:
    """From every peg orange to as few as the validator allows, by way of the board as it is.

    The pegs that `played` shows to be easiest change colour first, so the steps near the board are small.
    """
    easiest = sorted(range(len(board.pegs)), key=lambda peg: (played.pegs_left[peg], -played.pegs_hit[peg]))
    orange = [peg for peg in easiest if board.pegs[peg].orange]
    others = [peg for peg in easiest if not board.pegs[peg].orange]
    last_to_go = [*reversed(others), *orange]
    fewest = min(MIN_ORANGE_PEGS, len(orange))
    return [
        {"pegs": _recoloured(board, set(last_to_go[gone:]))} for gone in range(len(last_to_go) - fewest + 1)
    ]


def _recoloured(board: Board, orange: set[int]) -> list[Any]:
    return [
        peg if peg.orange == (index in orange) else peg.model_copy(update={"orange": index in orange})
        for index, peg in enumerate(board.pegs)
    ]

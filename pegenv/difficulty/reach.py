"""What a win needs and no ball can touch."""

from typing import NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.tally import Tally
from pegenv.game import Game
from pegenv.kernel.rules.constants import MAX_WAIT, ONE
from pegenv.levels.reach import unreachable as sealed_off

TRIES = 2**15  # shots at the pegs that no game hit
FIRST_TRIES = 2**10  # enough for most


class Unreachable(NamedTuple):
    """Indices into `board.pegs` and `board.fixtures`."""

    pegs: list[int]
    pickups: list[int]


def is_sealed(board: Board) -> bool:
    """Whether walls shut off something that every win needs. Under a quota there are two ways to win."""
    sealed = [board.bodies[index] for index in sealed_off(board)]
    orange = any(getattr(body, "orange", False) for body in sealed)
    if board.objective != "quota":
        return orange
    can_be_clean = board.random_orange or any(peg.orange for peg in board.pegs)
    return any(body.kind == "pickup" for body in sealed) and (orange or not can_be_clean)


def unreachable(board: Board, played: Tally) -> Unreachable:
    """What is sealed off, and the pegs that neither those games nor a search could hit."""
    first_peg, sealed = len(board.fixtures), sealed_off(board)
    pickups = [index for index in sealed if index < first_peg]
    if board.objective == "quota":
        return Unreachable([], pickups)
    pegs = {index - first_peg for index in sealed if index >= first_peg}
    suspects = [
        index
        for index in played.never_hit
        if index not in pegs
        and (board.pegs[index].orange or (board.random_orange and not board.pegs[index].never_orange))
    ]
    return Unreachable(sorted(pegs | {index for index in suspects if not _can_be_hit(board, index)}), pickups)


def _can_be_hit(board: Board, target: int) -> bool:
    """Tries random shots with the other pegs cleared away, and with them there to bounce off."""
    pegs = [
        peg.model_copy(update={"orange": index == target, "never_orange": False, "hp": 1})
        for index, peg in enumerate(board.pegs)
    ]
    low, high = (0, -board.aim_limit, 0, 0), (ONE, board.aim_limit, ONE, MAX_WAIT)
    for tries, standing in ((FIRST_TRIES, [pegs[target]]), (TRIES, [pegs[target]]), (TRIES, pegs)):
        game = Game(board.model_copy(update={"pegs": tuple(standing), "random_orange": 0}))
        shots = np.random.default_rng(0).integers(low, high, (tries, 4), endpoint=True)
        if game.simulate(shots).orange_cleared.any():
            return True
    return False

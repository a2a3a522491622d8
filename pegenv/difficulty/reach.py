"""What a win needs and no ball can touch, and the pegs that no shot can touch first."""

from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pegenv.boards import Board
from pegenv.difficulty.tally import Tally
from pegenv.envs.vector import PegVectorEnv
from pegenv.game import Game
from pegenv.kernel.rules.constants import MAX_WAIT, ONE
from pegenv.levels.reach import can_be_orange, walled_off

TRIES = 2**15  # shots at the pegs that no game hit
FIRST_TRIES = 2**10  # enough for most
PREVIEWS = (2**13, 2**16)  # of the whole board, and then of the pegs that those missed


class Unreachable(NamedTuple):
    """Indices into `board.pegs` and `board.fixtures`."""

    pegs: list[int]
    pickups: list[int]


class DirectShots(NamedTuple):
    """Indices into `board.pegs`. A shot is direct if it touches the peg first; it may bank off walls."""

    covered: list[int]
    """Those that have one only when other pegs or barrels are out of the way."""
    none: list[int]
    """Those that have none even then."""


def is_sealed(board: Board) -> bool:
    """Whether walls shut off something that every win needs. Under a quota there are two ways to win."""
    sealed = [board.bodies[index] for index in walled_off(board)]
    orange = any(getattr(body, "orange", False) for body in sealed)
    if board.objective != "quota":
        return orange
    can_be_clean = board.random_orange or any(peg.orange for peg in board.pegs)
    return any(body.kind == "pickup" for body in sealed) and (orange or not can_be_clean)


def unreachable(board: Board, played: Tally) -> Unreachable:
    """What is sealed off, and the pegs that neither those games nor a search could hit."""
    first_peg, sealed = len(board.fixtures), walled_off(board)
    if board.objective == "quota":
        return Unreachable([], [index for index in sealed if index < first_peg])
    pegs = {index - first_peg for index in sealed if index >= first_peg}
    suspects = [index for index in played.never_hit if index not in pegs and can_be_orange(board, index)]
    return Unreachable(sorted(pegs | {index for index in suspects if not _can_be_hit(board, index)}), [])


def _can_be_hit(board: Board, target: int) -> bool:
    """Tries random shots with the other pegs cleared away, and with them there to bounce off."""
    pegs = [
        peg.model_copy(update={"orange": index == target, "never_orange": False, "hp": 1})
        for index, peg in enumerate(board.pegs)
    ]
    for tries, standing in ((FIRST_TRIES, [pegs[target]]), (TRIES, [pegs[target]]), (TRIES, pegs)):
        game = Game(board.model_copy(update={"pegs": tuple(standing), "random_orange": 0}))
        if game.simulate(_shots(board, tries)).orange_cleared.any():
            return True
    return False


@lru_cache(maxsize=1)
def direct_shots(board: Board) -> DirectShots:
    """Takes away whatever the aim previews touch first, layer by layer, until they touch nothing more."""
    first_peg, orange = len(board.fixtures), {"orange": True, "never_orange": False}  # So that play goes on.
    standing = dict(enumerate([*board.fixtures, *(peg.model_copy(update=orange) for peg in board.pegs)]))
    breakable = [at for at, body in standing.items() if at >= first_peg or body.kind == "barrel"]
    covered: list[int] = []
    for tries in PREVIEWS:
        shots, is_inner = _shots(board, tries), False
        while len(shots) and max(standing, default=-1) >= first_peg:
            fixtures = tuple(body for at, body in standing.items() if at < first_peg)
            pegs = tuple(standing.values())[len(fixtures) :]
            rest = board.model_copy(update={"fixtures": fixtures, "pegs": pegs, "random_orange": 0})
            with closing(PegVectorEnv(1, board=rest, timing=True, num_threads=1)) as envs:
                envs.reset(seed=0)
                bodies = envs.preview(shots[None], 1).body[0]
            touched = np.where(bodies >= 0, np.array(list(standing))[np.maximum(bodies, 0)], -1)
            stopped = np.isin(touched, breakable)
            for at in np.unique(touched[stopped]).tolist():
                del standing[at]
                covered += [at - first_peg] * (is_inner and at >= first_peg)
            shots, is_inner = shots[stopped], True
    return DirectShots(sorted(covered), [at - first_peg for at in standing if at >= first_peg])


def _shots(board: Board, count: int) -> np.ndarray:
    """Every aim in turn, with the other knobs at random and often at their limits. One round may be all."""
    aims = np.arange(-board.aim_limit, board.aim_limit + 1)
    knobs = board.rail_range, board.power_range
    is_free = any(low < high for low, high in knobs) or any(body.moves for body in board.bodies)
    count = max(count * is_free, len(aims))
    shares = np.random.default_rng(0).uniform(-0.05, 1.05, (count, 3)).clip(0, 1)
    return np.insert((shares * (ONE, ONE, MAX_WAIT)).astype(np.int64), 1, np.resize(aims, count), axis=1)

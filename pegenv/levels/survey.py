"""Random shots on a board: where their balls went, and how they ended."""

from typing import NamedTuple

import numpy as np

from pegenv.boards import Board, sub_units
from pegenv.boards.packing import pack
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.arithmetic import clamp
from pegenv.kernel.rules.cast import sample_count
from pegenv.kernel.rules.constants import MAX_WAIT, ONE, VOLLEY_SPREAD
from pegenv.kernel.rules.events import Event
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.rules.scoring import end_shot
from pegenv.kernel.rules.shot import begin_shot, play_ticks, take_aim
from pegenv.kernel.simd.workspace import balls_of, own_workspace
from pegenv.kernel.state.records import Array, record
from pegenv.kernel.state.storage import Games, load_game
from pegenv.kernel.state.world import RECORDED_SHOT
from pegenv.levels.reach import Places

SHOTS = 1024
# Tests of a ball against a body. A board that needs more gets fewer shots, the same ones on every machine.
MAX_WORK = 20_000_000
_CELLS = 128  # Along the board's longer side: few enough that the paths of so many shots leave no holes.
_ENDING = record(("cause body x y age still", np.int64))


class Survey(NamedTuple):
    endings: Array  # Of each ball that was played.
    places: Places


def survey(board: Board, *, waits: bool = True) -> Survey:
    """Plays game after game, of one ball a shot: a volley counts only for the angles that it adds."""
    arc = board.aim_limit + board.volley // 2 * VOLLEY_SPREAD * board.aim_steps
    low, high = (0, -arc, 0, 0), (ONE, arc, ONE, MAX_WAIT * waits)
    shots = np.random.default_rng(0).integers(low, high, (SHOTS, 4), endpoint=True)
    places = Places(np.zeros((_CELLS, _CELLS), bool), sub_units(max(board.width, board.height)) // _CELLS + 1)
    game, endings = pack(board.model_copy(update={"volley": 1})), np.zeros(SHOTS, _ENDING)
    recorded = np.zeros(1, RECORDED_SHOT)
    played = _play(own_workspace(), recorded, game.games, shots, endings, places.cells, places.size, MAX_WORK)
    if played < SHOTS // 2:  # Too few to show where no ball goes.
        places.cells[:] = True
    return Survey(endings[:played], places)


@entry
def _play(
    workspace: Array,
    recorded: Array,
    games: Games,
    shots: Array,
    endings: Array,
    cells: Array,
    size: int,
    most_work: int,
) -> int:
    """Returns how many of the shots it had the time for."""
    slot, shot, work = workspace[0].slots[0], recorded[0], 0
    for number in range(len(shots)):
        if number == 0 or slot.world.progress.over:
            load_game(slot.world, games, 0)
        world, balls = slot.world, balls_of(workspace[0], slot)
        take_aim(shot, 0, shots[number, 0], shots[number, 1], shots[number, 2], shots[number, 3])
        begin_shot(world, shot, balls, NO_LIMIT)
        ball, goes_on = balls[0], True
        while goes_on:
            shot.events_used, listed_until = 0, ball.nearby_until
            goes_on = play_ticks(world, shot, balls, 1)
            cells[clamp(ball.y // size, 0, _CELLS - 1), clamp(ball.x // size, 0, _CELLS - 1)] = True
            last = ball.nearby[max(ball.nearby_count - 1, 0)]  # It also stands for all that do not fit.
            nearby = ball.nearby_count + last.last - last.first if ball.nearby_count else 0
            work += 2 + nearby * (1 + sample_count(ball.vx, ball.vy))
            work += world.rules.movers_end * (ball.nearby_until != listed_until or ball.age == 1)
            if work > most_work:
                return number
        end_shot(world, shot)
        ending = endings[number]
        ending.x, ending.y, ending.age, ending.still = ball.x, ball.y, ball.age, ball.still
        for index in range(shot.events_used):
            if shot.events[index].kind == Event.POSITION:  # A ball's last place follows its end.
                ending.cause, ending.body = shot.events[index - 1].kind, shot.events[index - 1].body
    return len(shots)

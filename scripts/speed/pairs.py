"""From how many balls the grid finds touching pairs faster than trying them all."""

import time

import numpy as np

import pegenv
from pegenv.game.sandbox import Sandbox
from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.pairs import collide_all_pairs, collide_through_grid
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.world import SHOT


@entry
def _collide_often(rules: Array, shot: Array, balls: Array, through_grid: bool, times: int) -> None:
    for _ in range(times):
        if through_grid:
            collide_through_grid(rules[0], shot[0], balls)
        else:
            collide_all_pairs(rules[0], shot[0], balls)


def grid_speedup(balls: int) -> float:
    """With balls scattered over a default board, which gravity stirs between timings."""
    sandbox, rng = Sandbox(pegenv.make_level("classic", 0)), np.random.default_rng(balls)
    for x, y in rng.integers(1000, (89000, 80000), (balls, 2)).tolist():
        sandbox.drop(x, y)
    rules, shot, ratios = sandbox.game._rows.heads["rules"].copy(), np.zeros(1, SHOT), []
    for _ in range(30):
        sandbox.tick()
        seconds = []
        for through_grid in (False, True):
            start = time.perf_counter()
            _collide_often(rules, shot, sandbox.balls, through_grid, 20)
            seconds.append(time.perf_counter() - start)
        ratios.append(seconds[0] / seconds[1])
    return float(np.median(ratios))

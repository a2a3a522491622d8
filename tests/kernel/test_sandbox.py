"""Loose balls, held balls, and enough of them that pairs are found through the grid."""

import numpy as np
import pytest

from pegenv import Board
from pegenv.game.sandbox import Sandbox
from pegenv.kernel.rules.pairs import GRID_FROM
from tests.agreement import assert_same_events
from tests.kernel.stage import board_with, drop, story
from tests.nasty import Dice, full_board
from tests.reference import ReferenceGame, Vec


class Twins:
    """A sandbox and the reference, given the same balls."""

    def __init__(self, board):
        self.sandbox, self.reference = Sandbox(board), ReferenceGame(board)

    def drop(self, dice, low, high):
        kind, place = dice.pick("normal", "heavy"), Vec(dice.randint(low, high), dice.randint(low, high))
        velocity = Vec(dice.randint(-900, 900), dice.randint(-900, 900))
        self.reference.add_ball(self.reference.players[0], kind, place, velocity)
        return self.sandbox.drop(*place, kind, *velocity)

    def tick(self):
        self.reference.events.clear()
        self.reference.tick()
        events = self.sandbox.tick()
        assert_same_events(events, self.reference.events)
        balls = self.sandbox.balls[["x", "y", "vx", "vy", "spin", "live"]].tolist()
        assert balls == [(*ball.p, *ball.v, ball.spin, ball.live) for ball in self.reference.balls]
        return events


@pytest.mark.parametrize(
    ("side", "heap", "kinds"),
    [
        (300, 100, {}),
        (900, 300, {"normal": {"radius": 5}, "heavy": {"radius": 30, "mass": 1000}}),
        (900, 450, {"normal": {"radius": 5}, "heavy": {"radius": 5}}),
    ],
    ids=["a heap", "unequal balls", "wider than the grid"],
)
def test_the_grid_gives_the_outcome_of_all_pairs(side, heap, kinds):
    table = {"width": side, "height": 900, "pegs": [{"x": 50, "y": 200, "orange": True}], "ball_kinds": kinds}
    twins, dice = Twins(Board.from_dict(table)), Dice(heap)
    for _ in range(GRID_FROM + 40):
        twins.drop(dice, 0, 100 * heap)
    assert sum(story(twins.tick()).count("CLASH") for _ in range(25)) > 30
    assert twins.sandbox.balls["live"].sum() >= GRID_FROM


@pytest.mark.parametrize("seed", range(6))
def test_held_and_released_balls_follow_the_rules(seed):
    twins, dice = Twins(Board.from_dict(full_board(seed, width=400, height=400, bucket_width=50))), Dice(seed)
    balls = [twins.drop(dice, 10_000, 30_000) for _ in range(4)]
    for tick in range(300):
        ball = dice.choice(balls)
        if tick % 10 == 0 and twins.reference.balls[ball].live:
            pull = dice.pick(None, Vec(dice.randint(-60, 60), dice.randint(-60, 60)))
            twins.reference.balls[ball].pull = pull
            twins.sandbox.hold(ball, *pull) if pull else twins.sandbox.release(ball)
        twins.tick()


def test_a_held_ball_neither_ages_nor_stalls():
    sandbox = Sandbox(board_with())
    ball = drop(sandbox, 450, 100)
    sandbox.hold(ball, 0, -22)
    assert story(np.concatenate([sandbox.tick() for _ in range(1000)])) == []
    assert sandbox.balls[["x", "y", "live"]].tolist() == [(45_000, 10_000, True)]
    sandbox.release(ball)
    assert story(np.concatenate([sandbox.tick() for _ in range(100)])) == ["DRAIN"]

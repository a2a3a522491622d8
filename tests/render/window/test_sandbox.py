import math

import pygame
import pytest

from pegenv.render.window.course import Course
from pegenv.render.window.playing import Playing
from pegenv.render.window.toybox import SHOWER, Toybox


def run(toybox, ticks):
    for _ in range(ticks):
        toybox.tick()


def swing(board, kind):
    toybox = Toybox(board)
    toybox.grab(100, 600, kind)
    for x in range(100, 400, 10):
        toybox.hand = (x, 600)
        toybox.tick()
    return toybox


def test_a_held_ball_settles_under_the_hand_and_never_expires(board):
    toybox = swing(board, "normal")
    run(toybox, 1000)
    assert math.dist(toybox.scene.balls[0][:2], toybox.hand) < 5


def test_a_heavy_ball_lags(board):
    light, heavy = (390 - swing(board, kind).scene.balls[0].x for kind in ("normal", "heavy"))
    assert heavy > 2 * light > 0


def test_letting_go_throws(board):
    toybox = swing(board, "normal")
    toybox.release()
    start = toybox.scene.balls[0].x
    run(toybox, 10)
    assert toybox.scene.balls[0].x - start == pytest.approx(100, abs=5)


def test_a_ball_in_reach_is_grabbed_and_not_doubled(board):
    toybox = Toybox(board)
    ball = toybox.drop(200, 600)
    toybox.grab(215, 610)
    toybox.tick()
    assert toybox.held == ball and len(toybox.scene.balls) == 1


def test_a_ball_pulled_into_the_drain_is_lost_to_the_hand(board):
    toybox = Toybox(board)
    toybox.grab(-500, 1100)
    toybox.hand = (100, 10**6)
    run(toybox, 30)
    assert toybox.held is None and toybox.scene.balls == ()


def test_more_balls_than_there_is_room_for_do_no_harm(board):
    toybox = Toybox(board)
    for _ in range(40):
        toybox.shower()
    toybox.grab(450, 900)
    toybox.tick()
    assert toybox.held is None and len(toybox.scene.balls) == 512


def test_the_game_waits_and_the_file_reloads_under_the_sandbox(viewer, hands, board, tmp_path):
    board.save(tmp_path / "pair.toml")
    playing = viewer.mode = Playing(viewer, Course([tmp_path / "pair.toml"]), adviser=None)
    untouched = playing.session.game.hash()
    hands.press("b", "space")
    hands.send(pygame.MOUSEBUTTONDOWN, pos=hands.at(200, 700), button=3)
    assert [ball.kind for ball in viewer.mode.scene.balls].count("heavy") == 1
    assert len(viewer.mode.scene.balls) == SHOWER + 1
    hands.press("b")
    assert viewer.mode is playing and playing.session.game.hash() == untouched

    hands.press("b")
    board.replace(width=1000).save(tmp_path / "pair.toml")
    hands.wait(3)
    assert viewer.mode is not playing and viewer.mode.scene.board.width == 1000

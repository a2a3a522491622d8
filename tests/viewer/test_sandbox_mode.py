import math

import pygame
import pytest

from pegenv.viewer.play_mode import PlayMode
from pegenv.viewer.playlist import Playlist
from pegenv.viewer.sandbox_session import SHOWER, SandboxSession


def run(session, ticks):
    for _ in range(ticks):
        session.tick()


def swing(board, kind):
    session = SandboxSession(board)
    session.grab(100, 600, kind)
    for x in range(100, 400, 10):
        session.pointer = (x, 600)
        session.tick()
    return session


def test_a_held_ball_settles_under_the_hand_and_never_expires(board):
    session = swing(board, "normal")
    run(session, 1000)
    assert math.dist(session.scene.balls[0][:2], session.pointer) < 5


def test_a_heavy_ball_lags(board):
    light, heavy = (390 - swing(board, kind).scene.balls[0].x for kind in ("normal", "heavy"))
    assert heavy > 2 * light > 0


def test_letting_go_throws(board):
    session = swing(board, "normal")
    session.release()
    start = session.scene.balls[0].x
    run(session, 10)
    assert session.scene.balls[0].x - start == pytest.approx(100, abs=5)


def test_a_ball_in_reach_is_grabbed_and_not_doubled(board):
    session = SandboxSession(board)
    ball = session.drop(200, 600)
    session.grab(215, 610)
    session.tick()
    assert session.held == ball and len(session.scene.balls) == 1


def test_a_ball_pulled_into_the_drain_is_lost_to_the_hand(board):
    session = SandboxSession(board)
    session.grab(-500, 1100)
    session.pointer = (100, 10**6)
    run(session, 30)
    assert session.held is None and session.scene.balls == ()


def test_more_balls_than_there_is_room_for_do_no_harm(board):
    session = SandboxSession(board)
    for _ in range(40):
        session.shower()
    session.grab(450, 900)
    session.tick()
    assert session.held is None and len(session.scene.balls) == 512


def test_the_game_waits_and_the_file_reloads_under_the_sandbox(viewer, hands, board, tmp_path):
    board.save(tmp_path / "pair.toml")
    playing = viewer.mode = PlayMode(viewer, Playlist([tmp_path / "pair.toml"]), adviser=None)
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

import math

import pygame
import pytest

from pegenv.viewer.play_mode import PlayMode
from pegenv.viewer.playlist import Playlist
from pegenv.viewer.sandbox_mode import KINDS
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


def test_nothing_is_scored(board):
    payers = [{"kind": "hole", "x": 200, "y": 300}, {"kind": "barrel", "x": 600, "y": 300}]
    session, labels = SandboxSession(board.replace(fixtures=payers)), set()
    session.drop(200, 250)
    session.drop(600, 250)
    for _ in range(150):
        session.tick()
        labels |= {(spark.look, spark.label) for spark in session.scene.sparks}
        assert (session.scene.counters.score, session.scene.counters.coins) == (0, 0)
    assert {("glitter", ""), ("splinters", "")} <= labels


def test_foam_bounces_highest_and_steel_least(board):
    floor = {"kind": "block", "shape": "bar", "x": 200, "y": 600, "width": 300, "height": 20}

    def rebound(kind):
        session = SandboxSession(board.replace(fixtures=[floor]))
        session.drop(200, 400, kind)
        run(session, 45)
        return min(session.tick() or session.scene.balls[0].y for _ in range(50))

    assert sorted(KINDS, key=rebound) == ["foam", "normal", "heavy", "steel"]
    assert sorted(KINDS, key=lambda kind: -swing(board, kind).scene.balls[0].x) == [
        "foam",
        "normal",
        "heavy",
        "steel",
    ]


def test_a_key_changes_the_kind_of_ball(viewer, hands, board, tmp_path):
    board.replace(rail_range=[0.5, 0.5]).save(tmp_path / "pair.toml")
    viewer.mode = PlayMode(viewer, Playlist([tmp_path / "pair.toml"]), adviser=None)
    hands.press("b", "c", "c", "space")
    hands.press("c")
    hands.click(hands.at(200, 700))
    balls = viewer.mode.scene.balls
    assert [ball.kind for ball in balls] == ["foam"] * SHOWER + ["steel"] and balls[SHOWER - 1].x - balls[
        0
    ].x > 700

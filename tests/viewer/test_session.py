import pytest

import pegenv
from pegenv.game import Game
from pegenv.viewer.app import SLOW, Pace
from pegenv.viewer.session import Session


def play(session, shot):
    session.set_cannon(*shot)
    assert session.fire()
    while session.flying:
        session.tick()


def test_being_shown_changes_no_result():
    board = pegenv.make_level("siege", 5)
    session, game = Session(board), Game(board)
    for shot in [(10000, -12, 65536), (40000, 30, 20000)]:
        wait = session.wait
        play(session, shot)
        game.shoot(*shot, wait)
        assert session.game.hash() == game.hash()
        assert session.scene.counters.score == game.score
    assert session.replay().verify().hash() == game.hash()


def test_undo_goes_back_to_the_start_even_in_flight(board):
    session = Session(board)
    play(session, (0, 0, 100))
    after_one = session.game.hash()
    session.set_cannon(32768, 0, 65536)
    session.fire()
    session.tick()
    assert session.game.won and not session.fire()

    assert session.undo()
    assert session.ready and session.game.hash() == after_one and session.scene.balls == ()
    assert session.undo()
    assert session.game.hash() == Game(board).hash() and session.next_shot == (0, 0, 100)
    assert not session.undo()


def test_the_cannon_stays_within_the_rules(board):
    session = Session(board)
    session.set_cannon(10**6, -90, -5)
    assert session.next_shot == (65536, -35, 0)


@pytest.mark.parametrize(
    ("side", "drain", "ahead", "clockwise"),
    [
        ("north", "south", (240, 230), (140, 203)),
        ("south", "north", (240, 970), (340, 997)),
        ("west", "east", (230, 315), (203, 415)),
        ("east", "west", (670, 315), (697, 215)),
    ],
)
def test_the_pointer_slides_and_aims_from_every_side(board, side, drain, ahead, clockwise):
    session = Session(board.replace(launch_side=side, drain=drain))
    session.slide_to(*ahead)
    assert session.next_shot[0] == 16384
    assert session.depth_of(*ahead) == pytest.approx(200)
    session.point_at(*clockwise)
    assert session.next_shot[1] == 30


def test_a_stall_is_not_a_jump():
    assert Pace().ticks(5.0) == 2


def test_slow_motion_and_pause():
    pace = Pace()
    pace.toggle_speed(SLOW)
    assert sum(pace.ticks(1 / 60) for _ in range(60)) == 12
    pace.toggle_pause()
    assert pace.ticks(1 / 30) == 0


def test_the_clock_runs_on_between_shots_and_the_replay_holds_the_waits():
    session, clocks = Session(pegenv.make_level("arcade", 2)), []
    for _ in range(2):
        for _ in range(50):
            session.tick()
            clocks.append(session.scene.clock)
        shown = session.scene.preview[:-1].tolist()
        session.fire()
        for _ in range(2000):
            session.tick()
            clocks.append(session.scene.clock)
            if not session.flying:
                break
            if shown:
                assert list(session.scene.balls[0][:2]) == shown.pop(0)
    assert clocks == list(range(1, len(clocks) + 1))
    assert session.replay().shots[0].wait == 50 < session.replay().shots[1].wait
    assert session.replay().verify().hash() == session.game.hash()


def test_the_longest_wait_is_never_passed(board):
    session = Session(board.replace(bucket_width=100))
    session.wait = 29_999
    assert [session.tick() or session.wait for _ in range(3)] == [30_000, 0, 1]


def test_a_fixed_cannon_stays_and_aims_finely(board):
    session = Session(board.replace(rail_range=[0.5, 0.5], aim_steps=10))
    session.slide_to(100, 30)
    session.point_at(400, 430)
    assert session.next_shot == (32768, 71, 65536)

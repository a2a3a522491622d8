"""Checks that two ways of playing a shot agree. The tests run them on a sample, the scripts on millions."""

import numpy as np

from pegenv import Game
from pegenv.envs.vector import PegVectorEnv
from pegenv.game import shots as kernel_shots
from pegenv.game.shots import ShotResult
from pegenv.kernel.rules.events import Event
from pegenv.kernel.threads import ThreadPool
from tests.nasty import Dice
from tests.reference import ReferenceGame

FIELDS = ("reward", "ticks", "pegs_cleared", "caught", "balls_left", "streak", "coins", "terminated", "won")


def fields_of(result):
    return {name: getattr(result, name) for name in FIELDS}


def of_kind(events, *kinds):
    return events[np.isin(events["kind"], kinds)]


def path_of(events, ball=0):
    steps = events[(events["kind"] == Event.POSITION) & (events["ball"] == ball)]
    return np.stack([steps["x"], steps["y"]], axis=1)


def assert_same_path(path, expected, what):
    if not np.array_equal(path, expected):
        pairs = zip(np.asarray(path).tolist(), np.asarray(expected).tolist(), strict=False)
        parting = next((f"tick {i}: {a} for {b}" for i, (a, b) in enumerate(pairs, 1) if a != b), "its end")
        raise AssertionError(f"{what} has {len(path)} ticks for {len(expected)}, and differs at {parting}")


def assert_same_events(events, reference):
    """The rules do not order the events within a tick."""
    rows = events[["tick", "kind", "ball", "body", "value"]].tolist()
    ours, theirs = sorted((tick, Event(kind).name, *rest) for tick, kind, *rest in rows), sorted(reference)
    for event, expected in zip(ours, theirs, strict=False):
        assert event == expected, f"the kernel has {event} where the reference has {expected}"
    assert len(ours) == len(theirs), f"the kernel has {len(ours)} events for {len(theirs)}"


def assert_same_board(game, reference):
    assert game.present.tolist() == [body.present for body in reference.bodies]
    standing = [body for body in reference.bodies if body.present and body.hp is not None]
    assert [game.hp[body.index] for body in standing] == [body.hp for body in standing]
    for name in ("clock", "orange_left", "pickups_left", "terminated"):
        assert getattr(game, name) == getattr(reference, name), name


def check_shot(game, reference, shot):
    """Plays a lone player's shot in both games, by each of the kernel's ways of playing it."""
    (expected,) = reference.shoot(shot)
    events = game.record(*shot)
    for ball in reference.balls:
        assert_same_path(path_of(events, ball.index), ball.path, f"ball {ball.index}'s record of {shot}")
    assert_same_events(events, reference.events)
    assert_same_path(game.trace(*shot), reference.balls[0].path, f"the trace of {shot}")
    assert_same_path(
        game.preview(*shot[:3], wait=sum(shot[3:])), reference.preview(), f"the preview of {shot}"
    )
    assert {name: row[0] for name, row in fields_of(game.simulate([shot])).items()} == expected, shot
    assert fields_of(game.shoot(*shot)) == expected, shot
    assert_same_board(game, reference)


def check_game(board, seed, kinds=None):
    """Plays a whole game of seeded shots against the reference. Returns each shot's events."""
    game, reference, dice, history = Game(board, kinds or 1), ReferenceGame(board, kinds), Dice(seed), []
    while not reference.terminated:
        shots = [dice.shot_on(board) for _ in reference.players]
        if len(shots) == 1:
            check_shot(game, reference, shots[0])
        else:
            assert [fields_of(each) for each in game.shoot_together(shots)] == reference.shoot(*shots), shots
            assert_same_board(game, reference)
        history.append(reference.events)
    assert (game.score, game.free_balls) == (reference.players[0].score, reference.players[0].free_balls)
    return history


def check_lanes(board, seed, kinds=None, tries=21):
    """Holds the lanes to the rules through a game, and returns the number of shots compared.

    Each turn tries more shots at once than there are lanes, and then plays the last. `shoot`, `trace` and
    `preview` of a `Game` use the rules alone.
    """
    game, dice, compared, threads = Game(board, kinds or 1), Dice(seed), 0, ThreadPool()
    while not game.terminated:
        shots = np.array([[dice.shot_on(board) for _ in kinds or [0]] for _ in range(tries)])
        in_lanes = kernel_shots.play(threads, game._rows, shots[None])[0][list(ShotResult._fields)]
        for together, results in zip(shots, in_lanes.tolist(), strict=True):
            assert results == [tuple(result) for result in game.copy().shoot_together(together)], together
        if not kinds:
            contacts = dice.pick(1, 2, 40)
            ticks = kernel_shots.preview_records(threads, game._rows, shots[None, :, 0], contacts)["ticks"][0]
            assert ticks.tolist() == [
                len(game.preview(*shot[:3], contacts, wait=sum(shot[3:]))) for shot in shots[:, 0]
            ], shots
        game.shoot_together(shots[-1])
        compared += tries
    return compared


def check_side_by_side(boards, seed, turns=3, tries=5):
    """Holds shots that share a workspace with other boards' to the same shots alone. Returns their number."""
    envs = PegVectorEnv(len(boards), 1, "disabled", board=boards, action_mode="integer", timing=True)
    envs.reset(options={"level": list(range(len(boards)))})
    games, dice, compared = [Game(board) for board in boards], Dice(seed), 0
    for _ in range(turns):
        shots = np.array([[(*dice.shot_on(board), 0)[:4] for _ in range(tries)] for board in boards])
        together, rewards = np.stack(envs.simulate(shots), axis=-1), envs.step(shots[:, 0])[1]
        for index, game in enumerate(games):
            if not game.terminated:
                alone = [np.concatenate(game.simulate([shot])) for shot in shots[index]]
                assert np.array_equal(together[index], alone), (index, shots[index])
                assert game.shoot(*shots[index, 0]).reward == rewards[index], (index, shots[index, 0])
                assert game.hash() == envs.game(index).hash(), (index, shots[index, 0])
                compared += tries
    return compared

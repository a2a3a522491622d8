"""What holds for every siege level: the whole campaign, and a sample with every picture."""

import functools
from typing import get_args

import gymnasium as gym
import numpy as np
import pytest

from pegenv import Game, check_board, make_level
from pegenv.boards.bodies import FixtureKind, PegKind, Shape
from pegenv.kernel.rules.events import Event
from pegenv.levels.generator import SPLIT_SIZE
from tests.levels.layout.rules import breaches, tightest_gap

LEVELS = [("campaign", number) for number in range(1, 49)]
LEVELS += [("siege", SPLIT_SIZE + number) for number in range(60)]
STRETCHES = [1.0, 1.125, 1.25, 1.375, 1.5]
FULL = 65536


@functools.cache
def boards(preset="normal", stretch=1.0):
    return [make_level(family, number, preset, stretch) for family, number in LEVELS]


def of_kind(board, kind):
    return [fixture for fixture in board.fixtures if fixture.kind == kind]


@pytest.mark.parametrize(
    ("preset", "stretch"), [("easy", 1.0), ("normal", 1.0), *(("hard", stretch) for stretch in STRETCHES)]
)
def test_levels_are_valid_and_permeable(preset, stretch):
    for board in boards(preset, stretch):
        assert breaches(board) == [], board.name
        assert tightest_gap(board) >= 29, board.name


@pytest.mark.parametrize(("preset", "stretch"), [("normal", 1.0), ("hard", 1.5)])
def test_playing_shots_finds_nothing_wrong(preset, stretch):
    for board in boards(preset, stretch):
        assert check_board(board) == [], board.name


def shots_through(board, pickup):
    """For each aim, the full-power shot that would pass through a pickup if nothing stood in the way."""
    bare = Game(board.replace(pegs=[], fixtures=[]))
    for aim in sorted(range(-16, 17), key=abs):
        x, y = bare.trace(FULL // 2, aim, FULL).T / 100
        miss = pickup.x - np.interp(pickup.y, y, x)
        yield int(np.clip(FULL // 2 + miss * FULL / (board.width - 60), 0, FULL)), aim, FULL


def collects_untouched(game, shot, body):
    events = game.record(*shot)
    for event in events[events["kind"] != Event.POSITION]:
        if event["kind"] != Event.COLLECT or event["body"] == body:
            return event["kind"] == Event.COLLECT
    return False


@pytest.mark.parametrize("stretch", STRETCHES)
def test_every_pickup_has_a_direct_shot(stretch):
    for board in boards("hard", stretch):
        assert of_kind(board, "pickup")
        for pickup in of_kind(board, "pickup"):
            game, body = Game(board), board.bodies.index(pickup)
            direct = (shot for shot in shots_through(board, pickup) if collects_untouched(game, shot, body))
            shot = next(direct, None)
            assert shot, f"{board.name}: fixture {body}"
            game.shoot(*shot)
            assert not game.present[body]


def test_presets_change_only_the_quota_the_balls_and_the_caltrops():
    for easy, normal, hard in zip(boards("easy"), boards("normal"), boards("hard"), strict=True):
        assert easy.quota < normal.quota < hard.quota
        assert of_kind(normal, "caltrop")
        assert hard == normal.replace(balls=normal.balls - 1, quota=normal.quota * 118 // 100)
        safe = [fixture for fixture in normal.fixtures if fixture.kind != "caltrop"]
        assert easy == normal.replace(fixtures=safe, quota=normal.quota * 80 // 100)


@pytest.mark.parametrize("stretch", STRETCHES[1:])
def test_stretch_scales_places_and_no_size(stretch):
    for narrow, wide in zip(boards("hard"), boards("hard", stretch), strict=True):
        assert (wide.width, wide.quota) == (np.ceil(900 * stretch), narrow.quota)
        for before, after in zip(narrow.bodies, wide.bodies, strict=True):
            assert abs(after.x - before.x * stretch) < 0.011
            assert dict(after) | {"x": before.x, "x2": before.x2} == dict(before)
            if before.kind == "drawbridge":
                assert after.x2 - after.x == pytest.approx(before.x2 - before.x)


def test_siege_uses_every_kind_and_shape():
    generated = boards()[48:]
    pegs = [peg for board in generated for peg in board.pegs]
    fixtures = [fixture for board in generated for fixture in board.fixtures]
    assert {peg.kind for peg in pegs} == set(get_args(PegKind))
    assert {peg.shape for peg in pegs} == set(get_args(Shape))
    assert {peg.money for peg in pegs} == {0, 1, 2, 3}
    assert {fixture.kind for fixture in fixtures} == set(get_args(FixtureKind)) - {"portal"}  # It is newer.
    assert {fixture.shape for fixture in fixtures if fixture.kind == "block"} == set(get_args(Shape))


def test_the_quota_is_the_field_and_a_hole_a_ball_less_the_caltrops():
    for board in boards()[48:]:
        field = sum(peg.value for peg in board.pegs) + sum(
            barrel.coins for barrel in of_kind(board, "barrel")
        )
        holes = board.balls * min(hole.coins for hole in of_kind(board, "hole"))
        discount = 0.03 * len(of_kind(board, "caltrop"))
        assert board.quota == pytest.approx((0.68 * field + holes) * (1 - discount), abs=2)


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_an_environment_plays_the_level_that_make_level_gives(preset):
    """The boards are built one after another on one bench, so this also shows that none leaves a trace."""
    numbers = [number for family, number in LEVELS if family == "siege"]
    envs = gym.make_vec("pegenv/Siege-v0", len(numbers), preset=preset, num_threads=1).unwrapped
    envs.reset(seed=0, options={"level": numbers})
    for index, board in enumerate(boards(preset)[48:]):
        assert envs.game(index).hash() == Game(board).hash()

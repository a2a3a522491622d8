"""The games in tests/data/rules.json pin part 1 of the rules, for the kernel and for the reference."""

import json
from pathlib import Path

import pytest

from pegenv import Board, Game
from tests.agreement import fields_of, path_of
from tests.reference import ReferenceGame

GAMES = json.loads((Path(__file__).parents[1] / "data" / "rules.json").read_text())

each_game = pytest.mark.parametrize("vector", GAMES, ids=[game["board"]["name"] for game in GAMES])


def assert_matches(expected, outcome):
    assert {key: outcome[key] for key in expected} == expected


@each_game
@pytest.mark.parametrize("physics", [1, 2])  # No ball in them meets a seam.
def test_the_kernel_plays_the_vectors(vector, physics):
    game = Game(Board.from_dict(vector["board"] | {"physics": physics}))
    for expected in vector["shots"]:
        shot = expected["shot"]
        path = game.trace(*shot).tolist()
        assert path_of(game.record(*shot)).tolist() == path
        assert_matches(expected, fields_of(game.shoot(*shot)) | {"shot": shot, "path": path})


@each_game
def test_the_reference_plays_the_vectors(vector):
    game = ReferenceGame(Board.from_dict(vector["board"]))
    for expected in vector["shots"]:
        (outcome,) = game.shoot(expected["shot"])
        path = [list(point) for point in game.balls[0].path]
        assert_matches(expected, outcome | {"shot": expected["shot"], "path": path})

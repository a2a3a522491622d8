import copy
import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.support.errors import UserError
from tests.envs.helpers import assert_same

STORED = Path(__file__).parent / "data" / "formats" / "v1"
SHOTS = [(20000, 5, 40000), (40000, -12, 65536), (33000, 20, 9000)]


@pytest.fixture
def game():
    game = pegenv.Game(pegenv.load_board(STORED / "board.toml"))
    game.shoot(*SHOTS[0])
    return game


def test_looking_ahead_changes_nothing(game):
    before = game.hash()
    results = game.simulate(SHOTS)
    for look in (game.trace, game.preview, game.record):
        assert len(look(*SHOTS[1])) > 0
    assert game.hash() == before
    assert [game.copy().shoot(*shot) for shot in SHOTS] == list(zip(*results, strict=True))


@pytest.mark.parametrize(
    "clone", [pegenv.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_equal_and_apart(game, clone):
    twin = clone(game)
    assert (twin.hash(), twin.board) == (game.hash(), game.board)
    result = twin.shoot(*SHOTS[1])
    assert twin.hash() != game.hash()
    assert game.shoot(*SHOTS[1]) == result
    assert twin.hash() == game.hash()


def test_the_hash_follows_play_and_not_labels():
    board = pegenv.make_level("classic", 1)
    boards = [
        board,
        board.replace(name="other", biome="desert"),
        board.replace(balls=9),
        board.replace(grip=1),
    ]
    same, renamed, *changed = (pegenv.Game(each).hash() for each in boards)
    assert same == renamed
    assert len({same, *changed}) == 3


@pytest.mark.parametrize(
    ("shot", "message"),
    [
        ((65537, 0, 0), "rail_t must be from 0 to 65536, not 65537"),
        ((0, 85, 0), "aim must be from"),
        ((0, 0, -1), "power must be from 0 to 65536, not -1"),
        ((0.5, 0, 0), "three integers"),
        ((2**70, 0, 0), "three integers"),
        ((0, [1, 2], 0), "differ in length"),
    ],
)
def test_a_bad_shot_is_named_and_changes_nothing(game, shot, message):
    before = game.hash()
    for method in (game.shoot, game.trace, game.preview, game.record, lambda *shot: game.simulate([shot])):
        with pytest.raises(ValueError, match=message):
            method(*shot)
    assert game.hash() == before


def test_any_integer_array_is_simulated_without_compiling_again(game):
    from pegenv.kernel.entries import try_shots

    shots = np.array(SHOTS)
    frozen = shots.copy()
    frozen.flags.writeable = False
    for variant in (shots.astype(np.int32), np.asfortranarray(shots), frozen):
        assert_same(game.simulate(variant), game.simulate(shots))
    assert game.simulate(shots[:0]).reward.shape == (0,)
    game.preview(*SHOTS[0])
    assert len(try_shots.signatures) == 1


def test_a_finished_game_takes_no_shot():
    game = pegenv.Game(pegenv.Board.from_dict({"pegs": [{"x": 450, "y": 300, "orange": True}]}))
    assert game.shoot(33000, 0, 0).won
    with pytest.raises(ValueError, match="over"):
        game.shoot(0, 0, 0)


def test_a_stored_game_opens_and_continues(game):
    stored = pickle.loads((STORED / "game.pickle").read_bytes())
    assert (stored.board, stored.hash()) == (game.board.replace(physics=1), game.hash())
    assert stored.shoot(*SHOTS[1]) == game.shoot(*SHOTS[1])


def test_a_stored_state_opens_and_continues():
    played, restored = (
        gym.make_vec("pegenv/Classic-v0", 2, action_mode="integer", shot_noise=1) for _ in range(2)
    )
    played.reset(seed=1)
    played.step(SHOTS[:2])
    restored.set_state(np.load(STORED / "state.npz"))
    assert_same(restored.step(SHOTS[1:]), played.step(SHOTS[1:]))


@pytest.mark.parametrize(
    ("found", "message"),
    [
        *((newer, "has format 4; upgrade") for newer in (4, np.array(4))),
        *((junk, "not a saved state") for junk in (0, None, "1", np.array([1, 1]))),
    ],
)
def test_only_a_newer_state_asks_for_an_upgrade(game, found, message):
    with pytest.raises(UserError, match=message):
        game.__setstate__(game.__getstate__() | {"format": found})

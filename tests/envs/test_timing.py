"""Waits, and orange pegs dealt for each game, in every kind of environment."""

import copy

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import ACTION_MODES, KINDS, Player, actions_for, assert_same, play

ARCADE = "pegenv/Arcade-v0"
DEALT = pegenv.Board.from_dict({"picture": "########\n########", "random_orange": 5, "balls": 2})


def first_game(player):
    game = player.base.game
    return game(0) if callable(game) else game


@pytest.mark.parametrize("kind", KINDS)
def test_a_wait_is_exact_under_noise(kind):
    player = Player(kind, ARCADE, timing=True, shot_noise=5, action_mode="integer")
    assert player.reset(seed=0)["orange_left"] == 25
    ticks = player.step((0, 40, 0, 777)).info["ticks"]
    assert first_game(player).clock == 777 + ticks


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_deals_the_orange_pegs(kind):
    player, dealt = Player(kind, board=DEALT), []
    for seed in (1, None, 1):
        player.reset(seed)
        dealt.append([peg.orange for peg in first_game(player).board.pegs])
        assert (
            first_game(player).hash()
            == pegenv.Game(first_game(player).board, 1 + (kind == "parallel")).hash()
        )
    assert dealt[0] == dealt[2] != dealt[1]
    assert list(map(sum, dealt)) == [5] * 3


@pytest.mark.parametrize("board", [None, DEALT], ids=["arcade", "dealt"])
@pytest.mark.parametrize("mode", ACTION_MODES)
def test_a_batch_is_like_single_environments_and_continues_from_its_state(mode, board):
    keywords = {"timing": True, "shot_noise": 1, "action_mode": mode, "board": board}
    envs, other, synced = (gym.make_vec(ARCADE, 2, how, **keywords) for how in (None, None, "sync"))
    assert_same(envs.reset(seed=0), synced.reset(seed=0))
    assert_same(play(envs, actions := actions_for(envs, 15)), play(synced, actions))
    other.set_state(envs.get_state())
    twin, expected = copy.deepcopy(envs), play(envs, actions)
    assert_same((play(other, actions), play(twin, actions)), (expected, expected))
    assert np.any([step[2] for step in expected])

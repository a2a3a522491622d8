"""Stored samples of the formats that have a version 2."""

import json
import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pegenv

STORED = Path(__file__).parents[1] / "data" / "formats" / "v2"
EXPECTED = json.loads((STORED / "hashes.json").read_text())
ACTIONS = np.array([[0.2, -0.3, 0.5, 0.1], [-0.7, 0.2, 1, -0.4]])


@pytest.mark.parametrize("name", ["board.toml", "board.json", "board.tmx", "board.tmj"])
def test_a_board(name):
    board = pegenv.load_board(STORED / name)
    assert board.format == 3
    assert pegenv.Game(board, seed=3).hash() == EXPECTED["dealt"]


def test_a_replay():
    replay = pegenv.load_replay(STORED / "replay.json")
    assert [shot.wait for shot in replay.shots] == [40, 0, 333]
    assert replay.verify().hash() == EXPECTED["played"]


def test_a_pickled_game():
    assert pickle.loads((STORED / "game.pickle").read_bytes()).hash() == EXPECTED["played"]


def test_an_environments_state():
    envs = gym.make_vec("pegenv/Classic-v0", 2, board=STORED / "board.toml", timing=True)
    envs.set_state(dict(np.load(STORED / "state.npz")))
    envs.step(ACTIONS)
    assert [envs.game(board).hash() for board in range(2)] == EXPECTED["stepped"]

"""Whatever a file holds, it gives a `BoardError`, or a board that saves losslessly and plays to its end."""

import copy
import random
import tomllib
from pathlib import Path

import pytest

import pegenv
from pegenv.boards import Board, load_board
from pegenv.support.errors import BoardError

STORED = Path(__file__).parents[1] / "data/formats/v1"
SAMPLE = tomllib.loads((STORED / "board.toml").read_text(encoding="utf-8"))
MAX_SHOT_TICKS = 8 * 63 + 960  # the last ball of the longest volley, at the age limit

EDGES = [0, 0.01, 0.02, 1, 2, 5, 30, 40, -40, 64, 100, 180, -180, 256, 1000, 4096, -4096, 30_000, 10**9]
JUNK = [None, True, "", "rail", "bar", "cog", "east", "o", "\ud800", [], {}, [[]], {"x": 1}, {1: 2}, b"\xff"]
JUNK += [-1, 0.5, 1e308, 2**63, 10**5000, float("nan"), float("inf"), [[0, 0], [4096, 4096], [0, 0]]]


def slots(value):
    """Every (container, key) in nested data."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def assert_sound(board):
    assert Board.from_dict(board.to_dict()) == board
    game = pegenv.Game(board)
    shots = [(rail_t, aim, 65536) for rail_t in (0, 30_000, 65536) for aim in (-board.arc, 0, board.arc)]
    assert all(0 < ticks <= MAX_SHOT_TICKS for ticks in game.simulate(shots).ticks)
    assert game.shoot(32768, 0, 0).reward >= 0


def test_any_value_in_any_place():
    chance, loaded = random.Random(0), 0
    for _ in range(1500):
        table = copy.deepcopy(SAMPLE)
        container, key = chance.choice(list(slots(table)))
        if chance.random() < 0.1:
            del container[key]
        else:
            container[key] = chance.choice(chance.choice([EDGES, JUNK]))
        try:
            board = Board.from_dict(table)
        except BoardError:
            continue
        assert_sound(board)
        loaded += 1
    assert 200 < loaded < 1300


@pytest.mark.parametrize("seed", range(6))
def test_many_extremes_at_once(seed):
    """Keeps each change that still loads, so that the board drifts into the corners of what is allowed."""
    chance, table = random.Random(seed), copy.deepcopy(SAMPLE)
    numbers = [(owner, key) for owner, key in slots(table) if type(owner[key]) in (int, float)]
    for owner, key in chance.choices(numbers, k=250):
        before, owner[key] = owner[key], chance.choice(EDGES)
        try:
            board = Board.from_dict(table)
        except BoardError:
            owner[key] = before
    assert_sound(board)
    assert pegenv.check_board(board)


@pytest.mark.parametrize("name", ["board.toml", "board.json", "picture.txt"])
def test_any_damage_to_a_file(tmp_path, name):
    chance, original, refused = random.Random(1), (STORED / name).read_bytes(), 0
    for _ in range(300):
        start = chance.randrange(len(original))
        scrap = chance.choice(
            [chance.randbytes(2), bytes(chance.choices(original, k=2)), original[-start:], b""]
        )
        (tmp_path / name).write_bytes(
            original[:start] + scrap + original[start + chance.choice([0, 1, 9, 9999]) :]
        )
        try:
            assert_sound(load_board(tmp_path / name))
        except BoardError as error:
            assert name in str(error)
            refused += 1
    assert 50 < refused < 300

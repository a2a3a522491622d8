"""`pegenv people`, on replays as `play --replays` leaves them."""

import json
from pathlib import Path

import pytest

import pegenv
from pegenv.game.replay import Replay
from tests.difficulty.specimens import CERTAIN, CHANCY

QUICK = ("--games", 20)


@pytest.fixture(autouse=True)
def replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, board in [("first", CERTAIN), ("second", CHANCY.replace(balls=1))]:
        for aim in range(4):
            Replay.of(board, [(30_000, aim, 60_000)]).save(f"{folder}/{aim}.replay.json")


def test_a_player_is_placed_by_all_their_boards(cli):
    (result,) = json.loads(cli("people", "first", "second", *QUICK, "--json").out)
    assert (result["games"], result["wins"], result["scale"]) == (8, 4, 3)
    easy, hard = (each["difficulty"] for each in result["boards"])
    assert easy == pegenv.rate(CERTAIN, games=20).difficulty.value < result["skill"] < hard
    assert "unnamed: skill" in cli("people", "first", "second", *QUICK).out


def test_folders_may_stand_for_players(cli):
    results = json.loads(cli("people", "first", "second", "--by-folder", *QUICK, "--json").out)
    assert [(each["player"], each["wins"]) for each in results] == [("first", 4), ("second", 0)]


def test_damaged_unfinished_and_copied_games_are_named_and_left_out(cli):
    Path("first/damaged.json").write_text("{")
    Path("first/copy.json").write_bytes(Path("first/0.replay.json").read_bytes())
    Replay.of(CHANCY, [(0, 0, 0)]).save("first/unfinished.json")
    outcome = cli("people", "first", *QUICK, "--json")
    assert (outcome.status, json.loads(outcome.out)[0]["games"]) == (2, 4)
    assert all(words in outcome.err for words in ("damaged.json", "1 unfinished", "1 that repeat"))


def test_an_empty_folder_is_refused(cli):
    Path("empty").mkdir()
    outcome = cli("people", "empty")
    assert (outcome.status, "no finished game" in outcome.err) == (2, True)

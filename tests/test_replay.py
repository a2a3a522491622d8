import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pegenv
from pegenv.game import Game
from pegenv.game.replay import FORMAT, MAX_SHOTS, Replay, ReplayError, load_replay, save_numbered

SAMPLE = Path(__file__).parent / "data/formats/v1/replay.json"
SHOTS = [(32768, 10, 65536), (9000, -20, 50000), (60000, 35, 30000)]


@pytest.fixture
def replay():
    return Replay.of(pegenv.make_level("siege", 3, stretch=1.25), SHOTS, player="zoë", stretch=1.25)


def edited(tmp_path, edit):
    table = json.loads(SAMPLE.read_text())
    edit(table)
    (tmp_path / "edited.json").write_text(json.dumps(table))
    return tmp_path / "edited.json"


def test_a_replay_survives_its_file(replay, tmp_path):
    replay.save(tmp_path / "game.json")
    assert load_replay(tmp_path / "game.json") == replay


def test_whole_numbers_may_be_written_with_a_point(replay, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(replay.to_json(), parse_int=float)))
    assert load_replay(tmp_path / "game.json").to_json() == replay.to_json()
    assert Replay.of(replay.board, np.float32(SHOTS)).hashes == replay.hashes
    with pytest.raises(ReplayError, match="shot 1 cannot be played"):
        Replay.of(replay.board, [(0.5, 0, 0)])


def test_it_holds_the_hash_after_each_shot(replay):
    game = Game(replay.board)
    for shot, recorded in zip(SHOTS, replay.hashes, strict=True):
        game.shoot(*shot)
        assert game.hash() == recorded
    assert replay.verify().score == game.score > 0


def test_shots_may_be_an_array(replay, tmp_path):
    Replay.of(replay.board, np.array(SHOTS, dtype=np.int32)).save(tmp_path / "game.json")
    assert load_replay(tmp_path / "game.json").hashes == replay.hashes


def test_any_path_serves_as_the_players_name(replay, tmp_path):
    Replay.of(replay.board, [], player="runs/\udcff" + "x" * 300).save(tmp_path / "game.json")
    assert load_replay(tmp_path / "game.json").player == "runs/?" + "x" * 194


def test_the_stored_sample_still_plays():
    sample = load_replay(SAMPLE)
    game = sample.verify()
    assert (sample.player, len(sample.shots), game.score, game.won) == ("expert", 7, 15775, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_is_read(tmp_path, encoding):
    text = json.dumps(json.loads(SAMPLE.read_text()), indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    assert load_replay(tmp_path / "game.json") == load_replay(SAMPLE)


def test_the_first_shot_that_differs_is_named(replay):
    altered = replace(replay, shots=(replay.shots[0], (9000, 20, 50000), replay.shots[2]))
    with pytest.raises(ReplayError, match=f"shot 2 of 3 differs: .* {replay.hashes[1]:016x}"):
        altered.verify()


def test_shots_that_cannot_be_played_are_named(replay):
    with pytest.raises(ReplayError, match=r"shot 2 cannot be played: .*aim"):
        Replay.of(replay.board, [SHOTS[0], (0, 84, 0)])
    with pytest.raises(ReplayError, match="shot 2 comes after the end"):
        Replay.of(replay.board.replace(balls=1, free_balls=0), SHOTS)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table.update(format=3, novelty=1), "format 3.*upgrade"),
        (lambda table: table.pop("format"), "format: missing"),
        (lambda table: table.pop("shots"), "not a replay"),
        (lambda table: table.update(strech=1), "did you mean 'stretch'"),
        (lambda table: table["shots"][1].update(aim=True), r"shots\[1\].aim: must be a whole number"),
        (lambda table: table["shots"][0].update(power=65537), r"shots\[0\].power: must be at most 65,536"),
        (lambda table: table["shots"][1].update(aim=1.5), r"shots\[1\].aim: must be a whole number"),
        (lambda table: table["shots"][0].update(hash="12"), r"shots\[0\].hash"),
        (lambda table: table.update(shots=table["shots"][:1] * (MAX_SHOTS + 1)), "limit of 3,000"),
        (lambda table: table["board"].update(width=5), "board: width: must be at least 100"),
        (lambda table: table.update(player="x" * 2**20), "larger than the limit"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, edit, message):
    with pytest.raises(ReplayError, match=f"edited.json: .*{message}"):
        load_replay(edited(tmp_path, edit))


def reads_or_refuses(path):
    try:
        replay = load_replay(path)
        game = replay.verify()
    except ReplayError as error:
        assert 0 < len(str(error)) < 2000
    else:
        assert not replay.shots or game.hash() == replay.hashes[-1]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.data(), JSON)
def test_any_value_anywhere_is_read_or_refused(tmp_path_factory, data, value):
    def plant(table):
        while True:
            key = data.draw(st.sampled_from(list(table) if isinstance(table, dict) else range(len(table))))
            if not (table[key] and isinstance(table[key], dict | list) and data.draw(st.integers(0, 4))):
                table[key] = value
                return
            table = table[key]

    reads_or_refuses(edited(tmp_path_factory.getbasetemp(), plant))


@settings(max_examples=150)
@given(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
def test_any_damage_to_the_bytes_is_read_or_refused(tmp_path_factory, where, lost, inserted):
    whole = SAMPLE.read_bytes()
    start = int(where * len(whole))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_bytes(whole[:start] + inserted + whole[start + lost :])
    reads_or_refuses(path)


def test_a_new_file_never_takes_an_old_ones_name_or_leaves_the_folder(replay, tmp_path):
    (tmp_path / "etc-anvil-1.json").touch()
    for name, file in [("../etc/anvil", "etc-anvil-2.json"), ("\0/..", "replay-1.json")]:
        assert save_numbered(Replay.of(replay.board.replace(name=name), []), tmp_path) == tmp_path / file


def test_replays_that_are_saved_at_once_get_a_name_each(replay, tmp_path):
    replays = [replace(replay, player=str(number)) for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(save_numbered, replays, [tmp_path / "new"] * 24))
    assert list(map(load_replay, paths)) == replays


def test_every_shot_has_a_wait_and_the_newest_format_is_written(replay):
    assert replay.shots == tuple((*shot, 0) for shot in SHOTS)
    stored = json.loads(load_replay(SAMPLE).to_json())
    assert (stored["format"], stored["board"]["format"]) == (FORMAT, pegenv.boards.settings.FORMAT)


def test_shots_that_were_pickled_with_a_rating_open():
    assert pickle.loads(b"cpegenv.replay\nShot\n(I1\nI2\nI3\ntR.") == (1, 2, 3, 0)
    assert pickle.loads(b"cpegenv.replay\nTimedShot\n(I1\nI2\nI3\nI4\ntR.").wait == 4

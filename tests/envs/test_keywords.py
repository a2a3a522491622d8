import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import actions_for, assert_same

CLASSIC = "pegenv/Classic-v0"
ONE_PEG = {"pegs": [{"x": 450, "y": 300, "orange": True}], "balls": 2}


def levels(env_id=CLASSIC, **keywords):
    return gym.make_vec(env_id, 500, **keywords).reset(seed=0)[1]["level"]


@pytest.mark.parametrize(("split", "index"), [("train", 0), ("test", 1), ("validation", 2)])
def test_a_split_has_its_own_levels(split, index):
    assert set(levels(split=split) >> 30) == {index}
    assert set(levels(split=split, start_level=5, num_levels=3) - (index << 30)) == {5, 6, 7}


def test_the_campaign_ignores_the_split():
    assert set(levels("pegenv/Campaign-v0")) == set(range(1, 49))


def test_boards_come_as_objects_files_and_folders(tmp_path):
    boards = [pegenv.make_level("classic", number) for number in range(3)]
    for number, board in enumerate(boards):
        board.save(tmp_path / f"{number}.toml")
    for given in (boards, tmp_path, [str(tmp_path / "0.toml"), tmp_path / "1.toml", boards[2]]):
        env = gym.make(CLASSIC, board=given)
        env.reset(options={"level": 2})
        assert env.unwrapped.game.board == boards[2]
        assert set(levels(board=given)) == {0, 1, 2}


def test_a_preset_applies_to_a_designers_board():
    caltrop = {"kind": "caltrop", "x": 100, "y": 600}
    board = pegenv.Board.from_dict(ONE_PEG | {"objective": "quota", "quota": 100, "fixtures": [caltrop]})
    seen = {}
    for preset in ("easy", "normal", "hard"):
        env = gym.make(CLASSIC, board=board, preset=preset)
        env.reset()
        played = env.unwrapped.game.board
        seen[preset] = (played.quota, played.balls, len(played.fixtures))
    assert seen == {"easy": (80, 2, 0), "normal": (100, 2, 1), "hard": (118, 1, 1)}


def test_the_win_reward_comes_once():
    board = pegenv.Board.from_dict(ONE_PEG)
    keywords = {"board": board, "reward_mode": "win", "reward_scale": 3, "autoreset_mode": "disabled"}
    envs = gym.make_vec(CLASSIC, 2, **keywords)
    envs.reset(seed=0)
    hit_and_miss = [[0.01, 0, 0], [-0.8, 0, 0]]
    outcomes = [envs.step(hit_and_miss) for _ in range(3)]
    assert [outcome[1].tolist() for outcome in outcomes] == [[3, 0], [0, 0], [0, 0]]
    assert outcomes[-1][2].all()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"obs_mod": "pegs"}, "did you mean 'obs_mode'"),
        ({"split": "tset"}, "did you mean 'test'"),
        ({"shot_noise": -1}, "shot_noise"),
        ({"shot_noise": float("nan")}, "shot_noise"),
        ({"reward_scale": float("inf")}, "reward_scale"),
        ({"action_bins": (4, 0, 2)}, "action_bins"),
        ({"start_level": 2**30}, "start_level"),
        ({"board": []}, "no board"),
        ({"board": 7}, "board must be"),
        ({"board": "missing.toml"}, "missing.toml"),
        ({"num_threads": 0}, "num_threads"),
        ({"num_envs": 10**9}, "num_envs"),
        ({"autoreset_mode": "never"}, "autoreset_mode"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(ValueError, match=message):
        gym.make_vec(CLASSIC, **keywords)


@pytest.mark.parametrize(
    "arguments",
    [
        {"seed": -1},
        {"seed": 2**64},
        {"seed": [1]},
        {"seed": 1, "options": {"level": -1}},
        {"seed": 1, "options": {"level": [0, 3 << 30]}},
        {"options": {"level": 1.5}},
        {"options": {"reset_mask": np.ones(3, bool)}},
    ],
)
def test_a_bad_reset_changes_nothing(arguments):
    envs = gym.make_vec(CLASSIC, 2)
    envs.reset(seed=0)
    before = envs.get_state()
    with pytest.raises(ValueError, match=r"seed|level|reset_mask"):
        envs.reset(**arguments)
    assert_same(envs.get_state(), before)


def test_a_finished_or_unstarted_game_asks_for_a_reset():
    env = gym.make(CLASSIC, board=pegenv.Board.from_dict(ONE_PEG)).unwrapped
    with pytest.raises(gym.error.ResetNeeded):
        env.step([0, 0, 0])
    env.reset()
    finished = env.game
    assert env.step([0.01, 0, 0])[2]
    with pytest.raises(gym.error.ResetNeeded):
        env.step([0, 0, 0])
    env.reset()
    assert (finished.won, env.game.won) == (True, False)


def test_a_state_that_does_not_fit_changes_nothing():
    envs, others = (
        gym.make_vec(CLASSIC, 2),
        [gym.make_vec(CLASSIC, 3), gym.make_vec(CLASSIC, 2, preset="hard")],
    )
    for each in (envs, *others):
        each.reset(seed=0)
        each.step(actions_for(each, 1)[0])
    before = envs.get_state()
    damaged = [
        before | {"format": 4},
        before | {"hp": np.zeros((2, 1000))},
        before | {"balls_left": [[-5], [0]]},
        before | {"clock": [-1, 0]},
        None,
    ]
    for state in (*(other.get_state() for other in others), *damaged):
        with pytest.raises(ValueError, match="state"):
            envs.set_state(state)
    assert_same(envs.get_state(), before)

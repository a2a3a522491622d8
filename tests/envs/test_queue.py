"""`queue_levels`."""

import copy
import io
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import KINDS, Player, actions_for, assert_same, play

CLASSIC = "pegenv/Classic-v0"
STORED = Path(__file__).parents[1] / "data/formats/v2/state-queue.npz"
SMALL = pegenv.Board.from_dict({"picture": "#o#\n###", "balls": 1, "free_balls": 0, "random_orange": 2})
LARGE = pegenv.Board.from_dict(
    {
        "width": 2000,
        "ball": "heavy",
        "arc_rank": 3,
        "pegs": [{"x": 40 + 64 * (n % 30), "y": 200 + 55 * (n // 30), "orange": n < 9} for n in range(500)],
        "fixtures": [{"kind": "caltrop", "x": 30, "y": 100}, {"kind": "cog", "x": 300, "y": 120}],
    }
)


@pytest.mark.parametrize("mode", gym.vector.AutoresetMode)
def test_a_board_plays_what_is_queued_at_its_next_reset_and_only_then(mode):
    envs = gym.make_vec(CLASSIC, 4, autoreset_mode=mode, max_episode_steps=2, num_levels=1)
    envs.reset(seed=0)
    envs.queue_levels([LARGE, 2**30 + 7, 5], [3, 0, 1])
    envs.queue_levels(None, np.arange(4) == 1)
    envs.step(np.zeros((4, 3)))
    assert envs.conditions().level.tolist() == [0] * 4
    for expected in ([2**30 + 7, 0, 0, -1], [0] * 4):
        while True:
            obs, _, _, truncated, info = envs.step(np.zeros((4, 3)))
            if mode.name == "DISABLED" and truncated.all():
                obs, info = envs.reset(options={"reset_mask": truncated})
            if not info["ticks"].any():
                break
        assert info["level"].tolist() == expected
        for board, level in enumerate(expected):
            game = pegenv.Game(LARGE if level < 0 else pegenv.make_level("classic", level))
            assert (envs.game(board).hash(), envs.game(board).board) == (game.hash(), game.board)
            assert envs.arcs[board] == game.arc
            assert_same(obs[board], game.observe())


def test_a_queue_waits_for_each_boards_own_end():
    envs = gym.make_vec(CLASSIC, 2)
    envs.queue_levels(SMALL, 0)
    envs.reset(seed=0)
    envs.queue_levels(np.array([11, 12]))
    levels = [step[-1]["level"].tolist() for step in play(envs, actions_for(envs, 16))]
    assert [level for level, _ in levels[:2]] == [-1, 11]
    assert levels[1][1] != 12
    assert 12 in [level for _, level in levels]


def test_levels_may_repeat_and_come_in_any_kind_of_list():
    envs = gym.make_vec(CLASSIC, 4, num_levels=1)
    mixed = np.fromiter([SMALL, np.int32(7), SMALL, None], object)
    for levels, indices, expected in [
        (mixed, None, [-1, 7, -1, 0]),
        (list(np.arange(5, 8)), np.array([3, 1, 0], np.uint8), [7, 6, 0, 5]),
        (np.int64(9), np.int64(2), [0, 0, 9, 0]),
        (SMALL, range(1, 3), [0, -1, -1, 0]),
        ([], [], [0, 0, 0, 0]),
    ]:
        envs.queue_levels(levels, indices)
        assert envs.reset()[1]["level"].tolist() == expected


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_a_queued_board_plays_as_it_would_through_the_keyword(preset):
    for board in (SMALL, LARGE):
        keywords = {"preset": preset, "vary": {"gravity_accel": (0.1, 0.3)}}
        queued, given = (
            gym.make_vec(CLASSIC, 2, **keywords),
            gym.make_vec(CLASSIC, 2, board=board, **keywords),
        )
        queued.queue_levels(board)
        assert_same(queued.reset(seed=4)[0], given.reset(seed=4)[0])
        assert_same(queued.step(np.zeros((2, 3)))[:3], given.step(np.zeros((2, 3)))[:3])
        assert (queued.game(1).hash(), queued.game(1).board) == (given.game(1).hash(), given.game(1).board)
        assert queued.fork([1]).game(0).board == given.game(1).board


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_environment_has_a_queue(kind):
    player = Player(kind, vary={"stretch": 1.5})
    player.env.unwrapped.queue_levels([LARGE], [0])
    assert player.reset(0, {"level": 3})["level"] == 3
    info = player.reset(0)
    assert (info["level"], info["orange_left"], info["stretch"]) == (-1, 9, 1)
    assert player.reset()["stretch"] == 1.5


def test_stable_baselines3_queues_for_some_boards():
    venv = Player("sb3", num_levels=1).env
    assert venv.env_method("queue_levels", 8, indices=[1]) == [None]
    venv.reset()
    assert [info["level"] for info in venv.reset_infos] == [0, 8]


def busy_envs():
    envs = gym.make_vec("pegenv/Arcade-v0", 4, timing=True, shot_noise=1, vary={"balls": (2, 3)})
    envs.queue_levels([SMALL, pegenv.make_level("campaign", 40)], [0, 1])
    envs.reset(seed=0)
    envs.step(np.full((4, 4), 0.25))
    envs.queue_levels([7, SMALL, None, SMALL])
    return envs


def test_the_queue_and_its_boards_are_part_of_the_state():
    envs, file = busy_envs(), io.BytesIO()
    np.savez(file, **envs.get_state())
    twins = [copy.deepcopy(envs)]
    for source in (io.BytesIO(file.getvalue()), STORED):
        twins.append(gym.make_vec("pegenv/Arcade-v0", 4, timing=True, shot_noise=1, vary={"balls": (2, 3)}))
        twins[-1].queue_levels(3)
        with np.load(source) as state:
            twins[-1].set_state(state)
    expected = play(envs, actions := actions_for(envs, 10))
    for twin in twins:
        assert_same(play(twin, actions), expected)


def test_a_copy_made_before_the_first_reset_keeps_the_queue():
    envs = gym.make_vec(CLASSIC, 3, num_levels=1)
    envs.queue_levels([SMALL, None, 4])
    assert copy.deepcopy(envs).reset()[1]["level"].tolist() == [-1, 0, 4]


@pytest.mark.parametrize(
    ("levels", "indices", "message"),
    [
        ([1, 2, 3], None, "one for each of the 2 boards"),
        ([1, -1], None, "level must be a whole number from 0"),
        (np.array([1, 2**40]), None, "level must be a whole number from 0"),
        ([1, 1.5], None, "level must be a whole number"),
        ([1, True], None, "level must be a whole number"),
        ("board.toml", None, "a number, a Board or None"),
        (1, [2], "from 0 to 1"),
        (1, [True], "a mask of 2"),
        ([1, LARGE], None, "502 bodies, so 100 rows are too few"),
    ],
)
def test_a_wrong_call_queues_nothing(levels, indices, message):
    envs = gym.make_vec(CLASSIC, 2, num_levels=1, peg_rows=100)
    with pytest.raises(ValueError, match=message):
        envs.queue_levels(levels, indices)
    assert envs.reset()[1]["level"].tolist() == [0, 0]


def test_the_campaign_has_no_level_0_to_queue():
    with pytest.raises(ValueError, match="from 1 to 48, not 0"):
        gym.make_vec("pegenv/Campaign-v0", 2).queue_levels([0, 1])

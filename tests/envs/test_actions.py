import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import assert_same

CLASSIC = "pegenv/Classic-v0"


@pytest.mark.parametrize(
    ("keywords", "action", "shot"),
    [
        ({}, [0, 0, 0], (32768, 0, 32768)),
        ({}, [-1, 1, 0.5], (0, 35, 49152)),
        ({}, [7, -7, 1e300], (65536, -35, 65536)),
        ({}, [0.1, -0.33, -0.1], (36045, -12, 29491)),
        ({"action_mode": "bins"}, [0, 0, 0], (0, -35, 0)),
        ({"action_mode": "bins"}, [47, 14, 3], (65536, 35, 65536)),
        ({"action_mode": "bins"}, [1, 8, 1], (1394, 5, 21845)),
        ({"action_mode": "bins", "action_bins": (1, 3, 2)}, [0, 2, 1], (32768, 35, 65536)),
        ({"action_mode": "discrete"}, 0, (0, -35, 0)),
        ({"action_mode": "discrete"}, 9, (1394, 0, 65536)),
        ({"action_mode": "discrete"}, 287, (65536, 35, 65536)),
        ({"action_mode": "integer"}, [5, -6, 7], (5, -6, 7)),
    ],
)
def test_what_an_action_means(keywords, action, shot):
    envs = gym.make_vec(CLASSIC, 1, **keywords)
    envs.reset(seed=0)
    assert envs.decode([action]).tolist() == [list(shot)]
    assert envs.decode([[action] * 2]).tolist() == [[list(shot)] * 2]
    envs.step(np.array([action]))
    assert envs.last_shots.tolist() == [list(shot)]


@pytest.mark.parametrize(
    ("mode", "action", "message"),
    [
        ("continuous", [0, np.nan, 0], "aim must be finite, not nan"),
        ("continuous", [0, 0, np.inf], "power must be finite"),
        ("continuous", [0, 0], "shape"),
        ("continuous", ["a", "b", "c"], "numbers"),
        ("continuous", [0, [0], 0], "shape"),
        ("continuous", None, "numbers"),
        ("bins", [48, 0, 0], "rail_t must be a whole number from 0 to 47, not 48"),
        ("bins", [0, 0.5, 0], "whole number"),
        ("discrete", -1, "from 0 to 287"),
        ("integer", [0, 36, 0], "aim must be a whole number from -35 to 35"),
        ("integer", [0, 0, 2**63 - 1], "power"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(mode, action, message):
    env, envs = gym.make(CLASSIC, action_mode=mode).unwrapped, gym.make_vec(CLASSIC, 2, action_mode=mode)
    for target, given in ((env, action), (envs, [env.action_space.sample().tolist(), action])):
        target.reset(seed=0)
        before = target.get_state()
        with pytest.raises(ValueError, match=message if target is env else None):
            target.step(given)
        assert_same(target.get_state(), before)


def test_each_board_has_its_own_arc():
    narrow = pegenv.make_level("classic", 0)
    envs = gym.make_vec(CLASSIC, 2, board=[narrow, narrow.replace(arc_rank=2)])
    envs.reset(options={"level": [0, 1]})
    assert envs.decode(np.ones((2, 3)))[:, 1].tolist() == [35, 49]


def test_noise_has_the_stated_deviations():
    envs = gym.make_vec(CLASSIC, 8000, action_mode="integer", shot_noise=2)
    envs.reset(seed=0)
    aimed = np.tile([32768, 0, 32768], (8000, 1))
    imagined = envs.tremble(aimed[:, None])[:, 0]
    envs.step(aimed)
    for shots in (envs.last_shots, imagined):
        errors = (shots - aimed) * [420 / 32768, 1, 100 / 65536]  # px, degrees, percent
        np.testing.assert_allclose(errors.std(axis=0), [8, 2, 4], rtol=0.04)
        np.testing.assert_allclose(errors.mean(axis=0), 0, atol=0.25)
    assert abs(np.corrcoef(imagined[:, 0], envs.last_shots[:, 0])[0, 1]) < 0.05

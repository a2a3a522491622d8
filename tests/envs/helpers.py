import numpy as np

IDS = ["pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Campaign-v0"]
ACTION_MODES = ["continuous", "bins", "discrete", "integer"]
OBS_MODES = ["features", "pegs", "image"]


def assert_same(got, expected):
    """Equal in structure, values and dtypes."""
    if isinstance(expected, dict):
        assert got.keys() == expected.keys()
        for key in expected:
            assert_same(got[key], expected[key])
    elif isinstance(expected, tuple | list) or getattr(expected, "dtype", None) == np.dtype(object):
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(got, expected, strict=True)
    else:
        assert (got, type(got)) == (expected, type(expected))


def arrays_in(value):
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value]
    if isinstance(value, dict | tuple | list | np.ndarray):
        return [
            array
            for part in (value.values() if isinstance(value, dict) else value)
            for array in arrays_in(part)
        ]
    return []


def actions_for(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.action_space.sample() for _ in range(steps)]


def play(env, actions):
    """Every step's outcome. A single environment is reset when its game ends."""
    outcomes = []
    for action in actions:
        outcomes.append(env.step(action))
        if outcomes[-1][2] is True:
            outcomes.append(env.reset())
    return outcomes

"""A program that follows the released manual keeps working."""

import json

import gymnasium as gym
import pytest

import pegenv
from tests.released import pins, surface

RELEASED = json.loads((pins.DATA / "surface.json").read_text())
# Keywords and flags that have gone since. Each has its upgrade step in the changelog.
WITHDRAWN = {"scale", "--scale"}

ENV_KEYWORDS = {
    "family": "siege", "board": None, "split": "test", "num_levels": 5, "start_level": 2, "preset": "easy",
    "action_mode": "bins", "action_bins": (4, 3, 2), "obs_mode": "pegs", "reward_mode": "win",
    "reward_scale": 0.5, "shot_noise": 1, "render_mode": "ansi", "ascii_settings": pegenv.AsciiSettings(),
}  # fmt: skip


def breaks(old, new):
    """The ways in which a call that fitted the `old` parameters could fail with the `new`."""
    now = {name: (place, kind) for place, (name, kind, _) in enumerate(new)}
    for place, (name, kind, _) in enumerate(old):
        if name in WITHDRAWN or kind.startswith("VAR_"):
            continue  # The keywords behind the latter are tried below.
        if name not in now:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and now[name] != (place, kind):
            yield f"{name} has moved"
    known = {name for name, _, required in old if required}
    for name, kind, required in new:
        if required and name not in known and not kind.startswith("VAR_"):
            yield f"{name} is newly required"


@pytest.mark.parametrize(
    ("new", "found"),
    [
        (lambda a, b=1, c=2: 0, []),
        (lambda a: 0, ["b is gone"]),
        (lambda a, *, b=1: 0, ["b has moved"]),
        (lambda a, b=2: 0, []),
        (lambda a, b=1, *, c: 0, ["c is newly required"]),
        (lambda a, b: 0, ["b is newly required"]),
    ],
)
def test_breaks_are_noticed(new, found):
    assert list(breaks(surface.parameters_of(lambda a, b=1: 0), surface.parameters_of(new))) == found


def test_names_and_parameters_stay():
    now = surface.python_surface()
    assert RELEASED["python"].keys() - now.keys() == set()
    broken = {name: list(breaks(old, now[name])) for name, old in RELEASED["python"].items() if old}
    assert {name: ways for name, ways in broken.items() if ways} == {}


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags_stay(command):
    assert set(RELEASED["flags"][command]) - set(surface.flags_of(command)) <= WITHDRAWN


def test_the_environments_keywords_stay():
    vector_only = {"num_threads": 1, "max_episode_steps": 3}
    pegenv.register("released/Keywords-v0", **ENV_KEYWORDS)
    action_spaces = [
        gym.make(pins.IDS[0], **ENV_KEYWORDS).action_space,
        gym.make("released/Keywords-v0").action_space,
        gym.make_vec(
            pins.IDS[0], 2, autoreset_mode="disabled", **vector_only, **ENV_KEYWORDS
        ).single_action_space,
        pegenv.sb3.make_vec_env(pins.IDS[0], 2, **vector_only, **ENV_KEYWORDS).action_space,
        pegenv.parallel_env(**ENV_KEYWORDS).action_space("player_0"),
    ]
    assert action_spaces == [gym.spaces.MultiDiscrete([4, 3, 2])] * 5


def test_the_keywords_for_playing_many_games_stay():
    board, speed = pegenv.make_level("classic", 0), {"batch_size": 2, "num_threads": 1}
    sampling = {"games": 4, "precision": 0.5, "noise": 0.5, "seed": 1, **speed}
    assert pegenv.rate(board, "random", **sampling).total.games == 4
    played = []
    levels = {"preset": "easy", "num_levels": 3, "start_level": 1}
    pegenv.evaluate("random", games=4, noise=1, progress=played.append, **levels, **speed)
    assert sum(played) == 4

"""Settings drawn for each game, and the split of unseen designs."""

import copy

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.levels.build import Family
from tests.envs.helpers import KINDS, Player, actions_for, assert_same, play

CLASSIC = "pegenv/Classic-v0"
SOME = {"gravity_accel": (0.18, 0.28), "stretch": (1, 1.5), "balls": (2, 4)}
ALL = SOME | {
    "free_balls": (0, 2), "volley": (1, 2), "max_speed": (10, 30), "wall_restitution": (100, 250),
    "grip": (0, 60), "bucket_width": (0, 300), "bucket_speed": (-5, 5), "launch_speed": (5, 12),
    "restitution": (120, 240),
}  # fmt: skip


@pytest.mark.parametrize("family", Family)
def test_a_game_is_played_with_what_info_reports(family):
    envs = gym.make_vec(CLASSIC, 3, family=family, vary=ALL, action_mode="integer")
    _, info = envs.reset(seed=1)
    shots, games = envs.random_shots(1)[:, 0], []
    for board in range(3):
        drawn = {key: info[key][board] for key in ALL}
        level = pegenv.make_level(family.value, info["level"][board], stretch=drawn.pop("stretch"))
        ball = {key: drawn.pop(key) for key in ("launch_speed", "restitution")}
        games.append(pegenv.Game(level.replace(**drawn, ball_kinds={"normal": ball})))
        assert pegenv.Game(envs.game(board).board).hash() == games[-1].hash()
    envs.step(shots)
    for board, game in enumerate(games):
        game.shoot(*shots[board])
        assert envs.game(board).hash() == game.hash()


def test_draws_cover_their_ranges_and_are_new_for_each_game():
    envs = gym.make_vec(CLASSIC, 400, vary=SOME | {"grip": 7}, num_levels=1)
    first, second = envs.reset(seed=0)[1], envs.reset()[1]
    assert set(first["balls"]) == {2, 3, 4}
    assert set(first["grip"]) == {7}
    assert set(first["gravity_accel"]) == {hundredths / 100 for hundredths in range(18, 29)}
    assert 1 <= first["stretch"].min() < 1.02 < 1.48 < first["stretch"].max() <= 1.5
    assert abs(np.corrcoef(first["stretch"], first["gravity_accel"])[0, 1]) < 0.15
    assert abs(np.corrcoef(first["stretch"], second["stretch"])[0, 1]) < 0.15


@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode)[:2])
def test_a_batch_draws_as_single_environments_do(mode):
    native = gym.make_vec(CLASSIC, 3, vary=SOME, autoreset_mode=mode)
    synced = gym.make_vec(CLASSIC, 3, "sync", {"autoreset_mode": mode}, vary=SOME)
    assert_same(native.reset(seed=3), synced.reset(seed=3))
    assert_same(play(native, actions_for(native, 12)), play(synced, actions_for(native, 12)))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_environment_reports_the_draw(kind):
    player = Player(kind, vary=SOME)
    start = player.reset(seed=5)
    assert start["balls"] == start["balls_left"]
    assert player.step().info["stretch"] == start["stretch"]


def test_draws_are_part_of_the_state():
    envs, other = (gym.make_vec(CLASSIC, 3, vary=SOME) for _ in range(2))
    envs.reset(seed=0)
    play(envs, actions := actions_for(envs, 7))
    other.set_state(state := envs.get_state())
    twin, expected = copy.deepcopy(envs), play(envs, actions)
    assert_same(play(other, actions), expected)
    assert_same(play(twin, actions), expected)
    with pytest.raises(ValueError, match="balls 2 to 4"):
        gym.make_vec(CLASSIC, 3).set_state(state)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"vary": {"gravity": (0.1, 0.2)}}, "did you mean 'gravity_accel'"),
        ({"vary": {"balls": (5, 2)}}, "runs backward"),
        ({"vary": {"balls": (0, 2)}}, "balls: must be at least 1"),
        ({"vary": {"balls": (1, 2.5)}}, "whole number"),
        ({"vary": {"balls": (1, 2, 3)}}, "a pair"),
        ({"vary": {"stretch": (0.9, 1)}}, "from 1.0 to 1.5"),
        ({"vary": {"bucket_width": (0, 901)}}, "at most 900"),
        ({"vary": ["balls"]}, "must be a dict"),
        ({"vary": {"stretch": 1.2}, "board": {"picture": "o"}}, "only generated levels"),
    ],
)
def test_wrong_ranges_are_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        gym.make(CLASSIC, **keywords)


@pytest.mark.parametrize("family", ["classic", "siege", "arcade"])
def test_unseen_is_the_test_levels_whose_design_training_never_has(family):
    generator = Family(family).generator

    def designs(levels):
        return [generator.labels(int(level))["name"].split("-", 2)[2] for level in levels]

    def drawn(count, **keywords):
        return gym.make_vec(CLASSIC, count, family=family, **keywords).reset(seed=0)[1]["level"]

    seen, levels = set(designs(range(200))), drawn(100, split="unseen")
    assert ((levels >= 2**30) & (levels < 2**31)).all()
    assert len(set(designs(levels))) == 6
    assert not seen & set(designs(levels))
    tests = range(2**30, 2**30 + 200)
    unseen = [level for level, design in zip(tests, designs(tests), strict=True) if design not in seen]
    assert set(drawn(100, split="unseen", start_level=2, num_levels=8)) == set(unseen[2:10])
    assert 2**31 - 40 < generator.split("unseen").level(-1) < 2**31


def test_a_state_on_a_seen_level_is_refused():
    envs = gym.make_vec(CLASSIC, 20, split="test")
    envs.reset(seed=0)
    with pytest.raises(ValueError, match="plays unseen levels"):
        gym.make_vec(CLASSIC, 20, split="unseen").set_state(envs.get_state())

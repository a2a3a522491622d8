"""A setting takes effect or is refused, in every kind of environment."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.envs.registry import keywords_of
from tests.envs.helpers import KINDS, Player, assert_same

CLASSIC = "pegenv/Classic-v0"

pytestmark = pytest.mark.filterwarnings("error")
every_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def short_id():
    pegenv.register("tests/Short-v0", max_episode_steps=np.int64(2))
    yield "tests/Short-v0"
    del gym.registry["tests/Short-v0"]


@every_kind
@pytest.mark.parametrize(
    ("keywords", "expected"),
    [({}, [False, True]), ({"max_episode_steps": 1}, [True]), ({"max_episode_steps": -1}, [False] * 3)],
)
def test_an_id_s_step_limit_truncates_unless_overruled(kind, short_id, keywords, expected):
    player = Player(kind, short_id, **keywords)
    player.reset(0)
    assert [player.step().truncated for _ in expected] == expected


def test_an_id_s_step_limit_is_among_its_keywords(short_id):
    assert keywords_of(short_id) == keywords_of(short_id, max_episode_steps=None) == {"max_episode_steps": 2}
    with pytest.raises(ValueError, match="max_episode_steps"):
        pegenv.register("tests/Never-v0", max_episode_steps=0)


def test_truncated_boards_are_finished_and_their_forks_too(short_id):
    envs = gym.make_vec(short_id, 2, autoreset_mode="disabled")
    envs.reset(seed=0)
    envs.step(np.zeros((2, 3)))
    assert not envs.finished.any()
    assert envs.fork([1]).step([(0, 0, 0)])[3].all()
    envs.step(np.zeros((2, 3)))
    assert envs.finished.all()


def test_truncated_players_leave():
    player = Player("parallel", max_episode_steps=1)
    player.reset(0)
    player.step()
    assert player.env.agents == []


@every_kind
@pytest.mark.parametrize(
    ("name", "value"), [("reward_scale", 0.5), ("reward_mode", "win"), ("shot_noise", 9)]
)
def test_a_keyword_that_is_set_acts_as_if_given(kind, name, value):
    changed, given, untouched = Player(kind), Player(kind, **{name: value}), Player(kind)
    for player in (changed, given, untouched):
        player.reset(0)
    changed.set(name, value)
    changed = copy.deepcopy(changed)
    rewards = [[player.step().reward for _ in range(4)] for player in (changed, given, untouched)]
    assert rewards[0] == rewards[1] != rewards[2]


@every_kind
def test_a_keyword_that_cannot_be_set_is_refused(kind):
    player = Player(kind)
    fixed = {"split": "test", "obs_mode": "pegs", "board": "a.toml", "num_levels": 1, "physics": 2}
    for name, value in fixed.items():
        with pytest.raises(AttributeError, match=name):
            player.set(name, value)
    with pytest.raises(ValueError, match="shot_noise"):
        player.set("shot_noise", -1)


def test_noise_that_is_set_leaves_a_fork_alone():
    envs = gym.make_vec(CLASSIC, 1)
    envs.reset(seed=0)
    fork = envs.fork([0])
    envs.shot_noise = 100
    fork.step([(30000, 0, 30000)])
    assert fork.last_shots.tolist() == [[30000, 0, 30000]]


def test_the_vector_env_s_attributes_are_each_board_s():
    native, sync = (gym.make_vec(CLASSIC, 3, mode) for mode in (None, "sync"))
    for envs in (native, sync):
        envs.reset(seed=4)
        envs.set_attr("reward_scale", [2, 2, 2])
        envs.set_attr("label", "mine")
    for name in ("action_space", "np_random_seed", "reward_scale", "label", "render_mode", "render"):
        assert native.get_attr(name) == sync.get_attr(name)
    assert [game.hash() for game in native.call("game")] == [game.hash() for game in sync.call("game")]
    for name, value in (("reward_scale", [1, 2, 3]), ("reward_scale", [1]), ("num_envs", 2), ("step", 1)):
        with pytest.raises(AttributeError, match=name):
            native.set_attr(name, value)
    with pytest.raises(AttributeError, match="did you mean 'reward_scale'"):
        native.set_attr("reward_scal", 3)
    assert native.reward_scale == 2


@every_kind
@pytest.mark.parametrize("started", [False, True])
def test_an_assigned_generator_decides_the_levels(kind, started):
    def levels(seed):
        player = Player(kind)
        if started:
            player.reset()
        player.set("np_random", np.random.default_rng(seed))
        player = pickle.loads(pickle.dumps(player))
        assert player.base.np_random_seed == -1
        return [player.reset()["level"] for _ in range(2)]

    assert levels(5) == levels(5) != levels(6)
    assert len(set(levels(5))) == 2


@pytest.mark.parametrize("make", [np.random.default_rng, lambda seed: np.random.default_rng(seed).spawn(3)])
def test_assigned_generators_act_as_in_sync_vector_env(make):
    native, sync = (gym.make_vec(CLASSIC, 3, mode) for mode in (None, "sync"))
    for envs in (native, sync):
        envs.set_attr("np_random", make(1))
    assert_same(native.reset(), sync.reset())


@every_kind
@pytest.mark.parametrize("ask_first", [False, True])
def test_the_reported_seed_plays_the_same_levels(kind, ask_first):
    player = Player(kind)
    early = player.base.np_random_seed if ask_first else None
    level = player.reset()["level"]
    assert Player(kind).reset(early or player.base.np_random_seed)["level"] == level
    assert Player(kind).reset()["level"] != level


def test_several_seeds_are_reported_as_several():
    envs = gym.make_vec(CLASSIC, 2)
    envs.reset(seed=7)
    assert (envs.np_random_seed, envs.np_random.random()) == (7, np.random.default_rng(7).random())
    envs.reset(seed=[2**64 - 1, 3])
    assert envs.np_random_seed == (2**64 - 1, 3)


@every_kind
def test_a_misspelt_reset_option_is_refused_and_a_wrappers_own_only_warns(kind):
    with pytest.raises(ValueError, match="'levle'; did you mean 'level'"):
        Player(kind).reset(options={"levle": 3})
    with pytest.warns(UserWarning, match="ignores the option 'warm_up'"):
        assert Player(kind).reset(options={"warm_up": 3, "level": 4})["level"] == 4


@every_kind
def test_an_unknown_keyword_is_a_type_error_and_a_value_error(kind):
    with pytest.raises(TypeError, match="got an unexpected keyword argument 'frameskip'") as caught:
        Player(kind, frameskip=1)
    assert isinstance(caught.value, ValueError)


@every_kind
@pytest.mark.parametrize("keywords", [{"action_bins": (2, 2, 2)}, {"ascii_settings": {"ramp": "x"}}])
def test_a_keyword_for_another_mode_warns(kind, keywords):
    with pytest.warns(UserWarning, match=f"{next(iter(keywords))} has no effect"):
        Player(kind, **keywords)


def state_of(options=None, **keywords):
    env = gym.make(CLASSIC, **keywords).unwrapped
    env.reset(seed=0, options=options)
    return env.get_state()


@pytest.mark.parametrize("keywords", [{"split": "test"}, {"num_levels": 10}])
def test_a_state_from_other_levels_is_refused(keywords):
    env = gym.make(CLASSIC, **keywords).unwrapped
    env.reset(seed=1)
    before = env.get_state()
    with pytest.raises(ValueError, match="the environment plays levels"):
        env.set_state(state_of())
    assert_same(env.get_state(), before)


def test_a_state_that_the_environment_could_reach_is_taken(tmp_path):
    env = gym.make(CLASSIC, split="test").unwrapped
    for state in (state_of({"level": 3}, split="test"), state_of(split="test", num_levels=5)):
        np.savez(tmp_path / "state.npz", **state)
        env.set_state(np.load(tmp_path / "state.npz"))
        assert env.get_state()["level"] == state["level"]


def test_a_state_that_names_no_pool_opens_with_a_warning():
    state = {key: value for key, value in state_of().items() if key not in ("level_pool", "last_shots")}
    env = gym.make(CLASSIC, split="test").unwrapped
    with pytest.warns(UserWarning, match="the environment plays levels"):
        env.set_state(state)
    assert env.get_state()["level"] == state["level"]

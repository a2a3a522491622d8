"""What other libraries assume of any environment."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import pegenv
from tests.envs.helpers import KINDS, Player, assert_same

CLASSIC = "pegenv/Classic-v0"

pytestmark = pytest.mark.filterwarnings("error")


def tensor(value):
    """It needs a gradient if it can have one."""
    made = pytest.importorskip("torch").tensor(value)
    return made.requires_grad_(made.is_floating_point())


@pytest.fixture(
    params=[lambda value: np.array(value)[()], np.array, tensor], ids=["scalar", "array", "tensor"]
)
def wrap(request):
    return request.param


@pytest.mark.parametrize("kind", KINDS)
def test_reset_and_step_give_the_same_info_keys(kind):
    player = Player(kind)
    first, later = player.reset(0), player.step().info
    later.pop("TimeLimit.truncated", None)
    assert {key: type(value) for key, value in first.items()} == {key: type(later[key]) for key in later}
    assert [first[key] for key in ("ticks", "pegs_cleared", "caught", "is_success")] == [0, 0, 0, False]


def test_a_board_that_stays_finished_succeeds_once():
    board = {"pegs": [{"x": 450, "y": 300, "orange": True}]}
    envs = gym.make_vec(CLASSIC, 1, board=board, autoreset_mode="disabled")
    envs.reset(seed=0)
    assert [envs.step([[0.01, 0, 0]])[4]["is_success"][0] for _ in range(2)] == [True, False]


@pytest.mark.parametrize("kind", ["single", "vector", "sb3"])
def test_a_spec_with_any_board_survives_json(kind, tmp_path):
    board, path = pegenv.make_level("classic", 3), tmp_path / "board.toml"
    board.save(path)
    for given in (board, board.to_dict(), path, tmp_path, [path], (board, path), iter([board])):
        player = Player(kind, board=given, reward_scale=np.float32(2), max_episode_steps=5)
        spec = EnvSpec.from_json(player.env.spec.to_json())
        again = gym.make_vec(spec) if kind == "vector" else gym.make(spec)
        again.reset(seed=0)
        game = again.unwrapped.game(0) if kind == "vector" else again.unwrapped.game
        assert (spec.id, game.board, again.unwrapped.reward_scale) == (CLASSIC, board, 2)
        assert 5 in (spec.max_episode_steps, spec.kwargs.get("max_episode_steps"))


def test_a_spec_with_an_autoreset_mode_survives_json():
    mode = gym.vector.AutoresetMode.SAME_STEP
    spec = gym.make_vec(CLASSIC, 2, autoreset_mode=mode).spec
    assert gym.make_vec(EnvSpec.from_json(spec.to_json())).autoreset_mode is mode


@pytest.mark.parametrize("kind", KINDS)
def test_an_environment_takes_any_library_s_numbers(kind, wrap):
    def outcome(wrap):
        numbers = {"num_levels": 9, "start_level": 2, "shot_noise": 0.5, "reward_scale": 0.25}
        if kind != "single":  # There it is for Gymnasium's TimeLimit to read.
            numbers["max_episode_steps"] = 2
        player = Player(kind, size=wrap(2), **{key: wrap(value) for key, value in numbers.items()})
        infos = [player.reset(wrap(3), {"level": wrap(5)}), player.reset()]
        return infos, player.step(wrap([0.25, 0.0, 0.5])), player.step([wrap(0.25), 0, wrap(0.5)])

    assert_same(outcome(wrap), outcome(lambda value: value))


def test_planning_takes_any_library_s_numbers(wrap):
    def outcome(wrap):
        envs = gym.make_vec(CLASSIC, 2, num_threads=wrap(1), action_mode="bins", action_bins=wrap([4, 3, 2]))
        envs.reset(seed=wrap([8, 1]), options={"level": wrap([3, 4])})
        envs.reset(seed=[wrap(2), None], options={"reset_mask": wrap([True, False])})
        shots = wrap(envs.random_shots(wrap(2), wrap(1)).tolist())
        return (
            envs.random(wrap(2)),
            envs.simulate(shots),
            envs.preview(shots, wrap(3)),
            envs.tremble(shots, noise=wrap(2.0)),
            envs.decode(wrap([[1.0, 2.0, 0.0]] * 2)),
            envs.game(wrap(1)).hash(),
            envs.fork(wrap([1, 1])).get_state(),
            envs.fork(wrap(1)).get_state(),
        )

    assert_same(outcome(wrap), outcome(lambda value: value))


def test_a_game_takes_any_library_s_numbers(wrap, tmp_path):
    def outcome(wrap):
        board = pegenv.make_level("siege", wrap(3), stretch=wrap(1.25)).replace(balls=wrap(4))
        game, shot = pegenv.Game(board, wrap(1)), [wrap(30000), wrap(5), wrap(60000)]
        pegenv.record_video(tmp_path / "film.gif", game, wrap([[0, 0, 65536]]), width=wrap(64), fps=wrap(1))
        return (
            game.preview(*shot, contacts=wrap(1)),
            game.poses(wrap(9)),
            (game.bucket_centre(wrap(9)), game.muzzle(wrap(9)), game.shoot(*shot), game.hash()),
            (tmp_path / "film.gif").read_bytes(),
            pegenv.AsciiSettings(gamma=wrap(2.0)),
        )

    assert_same(outcome(wrap), outcome(lambda value: value))


@pytest.mark.parametrize("keywords", [{"num_envs": True}, {"shot_noise": True}, {"max_episode_steps": 1.5}])
def test_what_is_no_such_number_is_still_refused(keywords, wrap):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        gym.make_vec(CLASSIC, **{key: wrap(value) for key, value in keywords.items()})


def test_every_kind_of_copy_keeps_the_last_shots():
    envs, restored = (gym.make_vec(CLASSIC, 2, shot_noise=1) for _ in range(2))
    envs.reset(seed=0)
    envs.step(np.full((2, 3), 0.5))
    restored.set_state(envs.get_state())
    assert envs.last_shots.all()
    for twin in (restored, copy.deepcopy(envs), pickle.loads(pickle.dumps(envs)), envs.fork([0, 1])):
        assert_same(twin.last_shots, envs.last_shots)

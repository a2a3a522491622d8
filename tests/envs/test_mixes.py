"""A fork of any games: this environment's boards, other environments', and `Game`s."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from tests.envs.helpers import OBS_MODES, assert_same

CLASSIC = "pegenv/Classic-v0"
DEALT = pegenv.Board.from_dict({"picture": "####\n####\n####", "random_orange": 4})


def under_way(env_id, size, **keywords):
    envs = gym.make_vec(env_id, size, **keywords)
    envs.reset(seed=3)
    envs.step(envs.encode(envs.random_shots(1)[:, 0]))
    return envs


def mixed(envs):
    """A fork of every kind of part, and its games."""
    siege = under_way("pegenv/Siege-v0", 3, preset="hard", timing=True, vary={"gravity_accel": (0.1, 0.3)})
    dealt, single = under_way(CLASSIC, 2, board=DEALT), gym.make("pegenv/Arcade-v1")
    single.reset(seed=1)
    heavy = pegenv.Game(pegenv.make_level("arcade", 2), ["heavy"])
    heavy.shoot(0, 50, 0)
    fork = envs.fork([heavy, 1, siege.view([2, 0]), gym.wrappers.vector.ClipReward(dealt, 0), single])
    others = siege.game(2), siege.game(0), dealt.game(0), dealt.game(1), single.unwrapped.game.copy()
    return fork, [heavy, envs.game(1), *others]


@pytest.mark.parametrize("obs_mode", [*OBS_MODES, "preview"])
def test_a_mix_plays_and_shows_each_game_as_it_is(obs_mode):
    fork, games = mixed(under_way(CLASSIC, 2, obs_mode=obs_mode))
    assert fork.arcs.tolist() == [game.arc for game in games]
    for _ in range(2):
        shots = fork.random_shots(1)[:, 0]
        obs, rewards, *_ = fork.step(shots)
        for board, game in enumerate(games):
            assert rewards[board] == (0 if game.terminated else game.shoot(*shots[board]).reward)
            own = {key: part[board] for key, part in obs.items()} if isinstance(obs, dict) else obs[board]
            assert_same(own, game.observe(obs_mode))


def test_a_game_comes_out_of_any_number_of_mixes_whole():
    envs = under_way(CLASSIC, 2)
    fork, games = mixed(envs)
    for _ in range(3):
        fork = envs.fork([fork.view([0]), fork.fork(slice(1, None))])
    for board, game in enumerate(games):
        stored = pickle.loads(pickle.dumps(fork.game(board)))
        assert (stored.hash(), stored.board) == (game.hash(), game.board)


def test_a_mix_and_its_parts_leave_each_other_alone():
    envs, other = under_way(CLASSIC, 1), under_way("pegenv/Siege-v0", 1)
    game = pegenv.Game(DEALT)
    fork, before = envs.fork([game, other]), [game.hash(), other.game(0).hash(), other.game(0).board]
    fork.fork([fork]).step(fork.random_shots(1)[:, 0])
    game.shoot(0, 0, 0)
    other.reset(seed=9)
    assert [fork.game(0).hash(), fork.game(1).hash(), fork.game(1).board] == before


@pytest.mark.parametrize("levels", [{}, {"board": [DEALT] * 3}, {"vary": {"balls": (3, 9)}}])
def test_a_mix_of_an_environments_own_boards_is_a_plain_fork(levels):
    envs = under_way(CLASSIC, 3, shot_noise=1, **levels)
    mix, plain = envs.fork([envs.view([2]), 0, envs]), envs.fork([2, 0, 0, 1, 2])
    assert_same(copy.deepcopy(mix).get_state(), plain.get_state())
    assert_same(mix.reset(), plain.reset())


def test_each_copy_has_noise_of_its_own_which_follows_the_seed():
    envs, game = under_way(CLASSIC, 2, shot_noise=1), pegenv.Game(DEALT)
    numbers = [envs.fork([game, game, 0, envs]).random(1)[:, 0] for _ in range(2)]
    assert_same(*numbers)
    assert len({*numbers[0], *envs.random(1)[:, 0]}) == 7
    envs.reset(seed=8)
    assert envs.fork([game]).random(1).item() not in numbers[0]


def test_mixing_again_and_again_piles_up_no_levels():
    envs = under_way(CLASSIC, 2, board=[DEALT] * 50)
    older = newer = envs.fork([0])
    for _ in range(12):
        older, newer = newer, envs.fork([older.view([0]), newer.view([0]), envs.view([])])
    assert len(newer._batch.rows.levels) <= newer.num_envs == 2


@pytest.mark.parametrize("call", [lambda fork: fork.reset(), lambda fork: fork.get_state(), copy.deepcopy])
def test_games_from_elsewhere_cannot_be_reset_or_saved(call):
    with pytest.raises(ValueError, match="games from elsewhere"):
        call(under_way(CLASSIC, 1).fork([pegenv.Game(DEALT)]))


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (lambda: pegenv.Game(DEALT, 2), "for one player"),
        (lambda: pegenv.Game(pegenv.make_level("classic", 0)), "12 rows are too few"),
        (lambda: gym.make("CartPole-v1"), "fork takes indices, Games"),
    ],
)
def test_what_does_not_fit_is_refused(part, message):
    with pytest.raises(ValueError, match=message):
        under_way(CLASSIC, 1, board=DEALT, obs_mode="pegs", peg_rows=12).fork([0, part()])


def test_a_game_is_observed_with_each_calls_own_keywords():
    game = pegenv.Game(pegenv.make_level("arcade", 3))
    for keywords in ({"shot_noise": 1}, {"timing": True}, {"preview_shots": np.array(8)}, {}):
        envs = gym.make_vec(CLASSIC, 1, board=game.board, obs_mode="preview", **keywords)
        expected = {key: part[0] for key, part in envs.reset(seed=0)[0].items()}
        assert_same(game.observe("preview", **keywords), expected)
    assert game.observe("image", image_size=[8, 9]).shape == (8, 9, 3)
    game.observe("preview", preview_shots=1)
    with pytest.raises(ValueError, match="preview_shots"):
        game.observe("preview", preview_shots=True)

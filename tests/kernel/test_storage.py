"""Games share a level, which nothing writes to, and which lasts just as long as they do."""

import copy
import gc
import pickle
import tracemalloc
import weakref

import gymnasium as gym
import numpy as np
import pytest

from pegenv import Game, make_level
from pegenv.game.hashing import hash_game
from pegenv.kernel.state.storage import Rows

CLASSIC, SIEGE = "pegenv/Classic-v0", "pegenv/Siege-v0"


def started(env_id, size, **keywords):
    envs = gym.make_vec(env_id, size, num_threads=1, **keywords)
    envs.action_space.seed(0)
    envs.reset(seed=0)
    return envs


def play(envs, steps):
    return [envs.step(envs.action_space.sample()) for _ in range(steps)][-1]


def hashes(envs):
    return [envs.game(index).hash() for index in range(envs.num_envs)]


@pytest.mark.parametrize("generated", [False, True])
def test_a_game_takes_under_a_kilobyte_when_many_are_on_one_board(generated):
    keywords = {"num_levels": 1} if generated else {"board": make_level("classic", 0)}
    play(started(CLASSIC, 2, **keywords), 1)
    tracemalloc.start()
    envs = started(CLASSIC, 4096, **keywords)
    observed = envs.step(np.zeros((4096, 3)))[0].nbytes
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held - observed < 4096 * 1024


def test_deals_and_settings_and_resets_leave_shared_levels_as_they_were():
    plain = make_level("siege", 3)
    pegs = [peg.model_copy(update={"orange": False}) for peg in plain.pegs]
    boards = [plain.replace(pegs=pegs, random_orange=9), make_level("classic", 1)]
    envs = started(SIEGE, 20, board=boards, preset="easy", vary={"balls": (1, 3), "grip": (0, 64)})
    levels = envs._batch.rows.levels
    before, fork = levels.copy(), envs.fork([0, 0, 5])
    play(envs, 10)
    fork.reset(seed=1)
    assert envs._batch.rows.levels is levels and fork._batch.rows.levels is levels
    assert len({tuple(orange) for orange in envs.bodies().orange}) > 2
    envs.queue_levels(make_level("siege", 4))
    play(envs, 10)
    assert np.array_equal(levels, before)


def test_forks_and_copies_outlive_their_parents_levels():
    envs = started(SIEGE, 6)
    fork, game, expected = envs.fork([4, 4, 1]), envs.game(2), hashes(envs)
    assert len(fork._batch.rows.levels) == 2
    twin = fork.fork([2, 0])
    assert twin._batch.rows.levels is fork._batch.rows.levels
    play(envs, 30)
    assert hashes(fork) == [expected[index] for index in (4, 4, 1)]
    fork.reset(seed=9)
    del envs, fork
    gc.collect()
    assert [*hashes(twin), game.hash()] == [expected[index] for index in (1, 4, 2)]
    assert game.copy().shoot(30000, 3, 60000) == Game(game.board).shoot(30000, 3, 60000)


def test_a_level_goes_with_its_last_game():
    game = Game(make_level("classic", 0))
    twin, level = game.copy(), weakref.ref(game._rows.levels)
    del game
    assert level() is twin._rows.levels
    del twin
    assert level() is None


@pytest.mark.parametrize("family", ["classic", "siege", "arcade"])
def test_a_small_pool_is_shared_and_levels_beyond_it_are_built(family):
    envs = started(CLASSIC, 8, family=family, start_level=5, num_levels=3, preset="easy")
    assert len(envs._batch.rows.levels) == 3
    for level in (None, 4, 8):
        envs = started(CLASSIC, 8, family=family, start_level=5, num_levels=3, preset="easy")
        envs.queue_levels(level, [0])
        _, info = envs.reset()
        assert level in (None, info["level"][0])
        assert hashes(envs) == [Game(make_level(family, each, "easy")).hash() for each in info["level"]]


def test_any_games_can_be_joined():
    envs, game = started(SIEGE, 3), Game(make_level("arcade", 2))
    play(envs, 2)
    expected = [game.hash(), *hashes(envs), game.hash()]
    rows = Rows.joined([game._rows, envs._batch.rows, game.copy()._rows])
    envs.reset(seed=7)
    assert [hash_game(rows[[index]]) for index in range(5)] == expected
    assert len(rows.levels) == 4


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_without_copies_observations_are_the_same_and_use_one_array(mode):
    keywords = {"autoreset_mode": mode, "vary": {"balls": 2}}
    usual, lean = started(CLASSIC, 5, **keywords), started(CLASSIC, 5, copy=False, **keywords)
    first, looked = play(lean, 1)[0], lean.observe()
    assert np.array_equal(play(usual, 1)[0], first)
    kept = looked.copy()
    for _ in range(5):
        (expected, *_, its_info), (seen, *_, info) = play(usual, 1), play(lean, 1)
        assert np.array_equal(seen, expected) and np.shares_memory(seen, first)
        assert all(map(np.array_equal, info.get("final_obs", ()), its_info.get("final_obs", ())))
    assert np.array_equal(looked, kept)
    assert [each.copy for each in (usual, copy.deepcopy(lean), pickle.loads(pickle.dumps(lean)))] == [1, 0, 0]
    with pytest.raises(ValueError, match="copy must be True or False"):
        gym.make_vec(CLASSIC, 2, copy="no")

import gymnasium as gym
import numpy as np
import pytest

from tests.envs.helpers import IDS, assert_same


@pytest.fixture(params=IDS[:2])
def envs(request):
    envs = gym.make_vec(request.param, 6, action_mode="integer", autoreset_mode="disabled")
    envs.reset(seed=4)
    for _ in range(3):
        envs.step(envs.random_shots(1)[:, 0])
    return envs


def test_simulate_foretells_a_step_and_changes_nothing(envs):
    shots, before = envs.random_shots(50), envs.get_state()
    foretold = envs.simulate(shots)
    assert_same(envs.get_state(), before)
    _, rewards, terminated, _, info = envs.step(shots[:, 17])
    assert_same((rewards, terminated), (foretold.reward[:, 17].astype(float), foretold.terminated[:, 17]))
    assert_same(info["ticks"], foretold.ticks[:, 17])


def test_a_finished_board_previews_nothing(envs):
    shots = envs.random_shots(20)
    while not envs.finished.all():
        assert envs.preview(shots).ticks[~envs.finished].all()
        envs.step(shots[:, 0])
    assert [np.unique(each).tolist() for each in envs.preview(shots)] == [[0], [-1], [0], [False]]


def test_the_batched_preview_is_the_games(envs):
    shots = envs.random_shots(20)
    previews = envs.preview(shots)
    for board in range(6):
        game = envs.game(board)
        assert previews.ticks[board].tolist() == [len(game.preview(*shot)) for shot in shots[board]]
        orange = [
            body >= 0 and getattr(game.board.bodies[body], "orange", False) for body in previews.body[board]
        ]
        assert previews.orange[board].tolist() == orange
    assert previews.orange.any()


def test_a_fork_plays_on_without_the_original(envs):
    before, shots = envs.get_state(), envs.random_shots(2)
    fork = envs.fork([2, 2])
    assert fork.game(1).hash() == envs.game(2).hash()
    assert fork.step(shots[2])[1].tolist() == envs.simulate(shots).reward[2].tolist()
    assert_same(envs.get_state(), before)
    assert len(set(fork.random(1)[:, 0])) == 2
    assert_same(envs.fork([0, 2, 5, 2]).random(3)[[1, 3]], envs.fork([2, 2]).random(3))


def test_randomness_is_fixed_by_the_turn_and_the_stream(envs):
    numbers = envs.random(1000)
    assert_same(envs.random(1000), numbers)
    assert numbers.min() >= 0 and numbers.max() < 1 and abs(numbers.mean() - 0.5) < 0.02
    assert not np.isin(envs.random(10, stream=1), numbers).any()
    envs.step(envs.random_shots(1)[:, 0])
    assert not np.isin(envs.random(10), numbers).any()


def test_an_illegal_what_if_shot_is_named(envs):
    shots = envs.random_shots(2)
    shots[3, 1, 1] = 36
    with pytest.raises(ValueError, match="aim must be from -35 to 35, not 36"):
        envs.simulate(shots)
    with pytest.raises(ValueError, match=r"shape \(6, k, 3\)"):
        envs.simulate(shots[0])


def test_a_volleys_preview_ends_with_its_first_ball():
    """The second ball collects the pickup six ticks later."""
    pickup = {"kind": "pickup", "x": 415, "y": 1190}
    board = {"volley": 3, "pegs": [{"x": 50, "y": 600, "orange": True}], "fixtures": [pickup]}
    envs = gym.make_vec(IDS[0], 1, board=board)
    envs.reset(seed=0)
    shots = [[(32768, 0, 65536)]]
    assert envs.simulate(shots).pickups.item() == 1
    assert (envs.preview(shots).ticks.item(), envs.preview(shots).pickups.item()) == (71, 0)


def test_a_view_has_its_boards_own_numbers():
    envs = gym.make_vec("pegenv/Classic-v0", 4, timing=True, shot_noise=0.05)
    envs.reset(seed=0)
    shots, some = envs.random_shots(30), envs.view([3, 1])
    assert np.array_equal(some.tremble(some.random_shots(30)), envs.tremble(shots)[[3, 1]])
    assert (envs.conditions().aim_steps.tolist(), envs.longest_wait) == ([1] * 4, 520)

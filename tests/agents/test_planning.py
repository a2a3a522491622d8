"""The agents that spend their simulated shots wisely: `planner` and `guided`."""

import numpy as np
import pytest

from pegenv import load_agent
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.games import game_seeds, make_envs, play_games


def play(spec, games=64, **options):
    return play_games(load_agent(spec), game_seeds(0, games), num_threads=1, **options)


def test_the_planner_scores_a_fifth_more_than_search_with_any_number_of_shots():
    best_search = max(play(f"search:shots={shots}").score.mean() for shots in (16, 32, 64, 128, 256))
    planner = play("planner")
    assert planner.score.mean() > 1.2 * best_search
    assert planner.won.mean() > 0.95


def test_the_planner_fills_its_streak_before_the_finale():
    agent = load_agent("planner")
    envs = make_envs(agent, 32, num_threads=1)
    obs, _ = envs.reset(seed=0)
    while not envs.finished.all():
        obs, *_ = envs.step(agent.act(obs, envs))
    assert (envs.status().streak >= 6).mean() > 0.8


def test_with_noise_the_planner_wins_far_more_often_than_search():
    planner, search = (
        play(f"{name}:shots=256,objective=win", 128, noise=1) for name in ("planner", "search")
    )
    assert planner.won.mean() > search.won.mean() + 0.2


def test_each_objective_is_the_better_at_its_own_aim():
    score, win = (play(f"planner:shots=32,objective={objective}", 128) for objective in ("score", "win"))
    assert score.score.mean() > win.score.mean()
    assert win.won.mean() > score.won.mean()


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize(
    ("name", "budget"), [("planner", 32), ("planner", 100), ("planner", 256), ("guided", 8)]
)
def test_every_shot_played_in_thought_counts_against_the_budget(monkeypatch, name, budget, noise):
    played = []

    def counted(method):
        def count_and_call(envs, shots, *more):
            played.append(np.size(shots) // 3)
            return method(envs, shots, *more)

        return count_and_call

    for method in ("simulate", "preview", "step"):
        monkeypatch.setattr(PegVectorEnv, method, counted(getattr(PegVectorEnv, method)))
    agent = load_agent(f"{name}:shots={budget}")
    envs = make_envs(agent, 1, noise=noise)
    agent.act(envs.reset(seed=0)[0], envs)
    assert 0.9 * budget <= sum(played) <= budget


@pytest.mark.parametrize("spec", ["planner:shots=32", "guided"])
@pytest.mark.parametrize("noise", [0, 1])
def test_games_do_not_depend_on_the_batch(spec, noise):
    together, apart = (
        play(spec, 6, env_id="pegenv/Siege-v0", noise=noise, batch_size=size) for size in (6, 1)
    )
    assert np.array_equal(together.shots, apart.shots)


def test_guided_search_with_8_shots_scores_as_much_as_blind_search_with_32():
    assert play("guided:shots=8", 512).score.mean() >= play("search:shots=32", 512).score.mean()

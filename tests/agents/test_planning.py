"""The agents that spend their simulated shots wisely: `planner` and `guided`."""

import subprocess
import sys

import numpy as np
import pytest
from pegenv_agents.policies.afterstates import Prospects, inputs_of, prospects_of
from pegenv_agents.policies.archive import shipped_archive
from pegenv_agents.scripted.planner import _best_on_average
from pegenv_agents.training.recipe_files import load_recipe

from pegenv import load_agent
from pegenv.evaluation.games import game_seeds, make_envs, play_games
from pegenv.game.effort import counting

SHIPPED = shipped_archive("planner")


def play(spec, games=64, **options):
    return play_games(load_agent(spec), game_seeds(0, games), num_threads=1, **options)


def test_the_planner_scores_a_fifth_more_than_search_with_any_number_of_shots():
    specs = (f"search:shots={shots},objective=score" for shots in (16, 32, 64, 128, 256))
    planner = play("planner")
    assert planner.score.mean() > 1.2 * max(play(spec).score.mean() for spec in specs)
    assert planner.won.mean() > 0.95


def test_the_planner_fills_its_streak_before_the_finale():
    agent = load_agent("planner")
    envs = make_envs(agent, 32, num_threads=1)
    obs, _ = envs.reset(seed=0)
    while not envs.finished.all():
        obs, *_ = envs.step(agent.act(obs, envs))
    assert (envs.status().streak >= 6).mean() > 0.8


@pytest.mark.parametrize("env_id", ["pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Arcade-v1"])
def test_with_noise_the_planner_wins_more_than_its_policy_and_far_more_than_search(env_id):
    planner, policy, search = (
        play(spec, 48, env_id=env_id, noise=1, vary={"balls": 14 if "Arcade" in env_id else 8}).won.mean()
        for spec in ("planner", "generalist", "search:shots=256,objective=win")
    )
    assert planner > policy > search


def test_a_noisy_sample_speaks_for_the_shots_near_it():
    """Two clusters of shots, whose worth differs by less than a few samples of one shot can show."""
    envs = make_envs(load_agent("planner"), 64, noise=1)
    envs.reset(seed=0)
    shots, luck = np.tile([0, 0, 30_000, 0], (64, 64, 1)), np.random.default_rng(0)
    shots[..., 0] = np.tile([10_000, 50_000], 32) + np.arange(64)

    def value_of(tried):
        return luck.normal(0.4 * (tried[..., 0] > 30_000))

    chosen = _best_on_average(envs, shots, np.zeros((64, 64)), value_of, 256)
    assert (chosen[:, 0] > 30_000).mean() > 0.95


def test_the_objective_score_scores_more_and_still_wins():
    score, win = (play(f"planner:shots=64,objective={objective}", 32) for objective in ("score", "win"))
    assert score.score.mean() > 1.05 * win.score.mean()
    assert score.won.all() and win.won.all()


@pytest.mark.parametrize("env_id", ["pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Arcade-v1"])
def test_an_afterstate_is_valued_as_the_position_that_the_shot_really_leaves(env_id):
    envs, weights = make_envs(load_agent("planner"), 32, env_id, noise=1), SHIPPED.weights
    envs.reset(seed=0)
    before = Prospects(envs.view(slice(None)), weights)
    envs.step(load_agent("planner:shots=16,previews=128").choose(envs))
    foreseen = before.after(envs.last_shots[:, None])[:, 0, 0]
    chance, _ = prospects_of(inputs_of(Prospects(envs, weights).now), weights)
    going = ~envs.finished
    assert np.abs(foreseen - chance[:, 0])[going].mean() < 0.01
    assert np.ptp(foreseen) > 0.02


def test_the_shipped_values_come_from_the_recipe_and_play_without_torch():
    assert SHIPPED.recipe == load_recipe("planner")
    assert SHIPPED.steps >= SHIPPED.recipe.steps
    program = "import pegenv, sys; pegenv.evaluate('planner', games=2); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize(
    ("name", "budget"), [("planner", 8), ("planner", 100), ("planner", 256), ("guided", 8)]
)
def test_every_shot_played_in_thought_counts_against_the_budget(name, budget, noise):
    agent = load_agent(f"{name}:shots={budget}")
    envs = make_envs(agent, 1, noise=noise)
    obs, _ = envs.reset(seed=0)
    with counting() as effort:
        agent.act(obs, envs)
    assert 0.9 * budget <= effort.simulations <= budget


@pytest.mark.parametrize("spec", ["planner:shots=32", "guided"])
@pytest.mark.parametrize("noise", [0, 1])
def test_games_do_not_depend_on_the_batch(spec, noise):
    together, apart = (
        play(spec, 18, env_id="pegenv/Siege-v0", noise=noise, batch_size=size) for size in (18, 1)
    )
    assert np.array_equal(together.shots, apart.shots)


def test_guided_search_with_8_shots_scores_as_much_as_blind_search_with_32():
    assert play("guided:shots=8", 512).score.mean() >= play("search:shots=32", 512).score.mean()

import numpy as np
import pytest
from pegenv_agents.modes import shots_at
from pegenv_agents.scripted.planner import Planner
from pegenv_agents.scripted.search import Search, shot_values
from pegenv_agents.scripted.simple import Aimer, RandomAgent

import pegenv
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.games import make_envs
from pegenv.evaluation.lineup import RUNGS
from tests.difficulty.specimens import SMALL


def started(count=32, **keywords):
    envs = make_envs(RandomAgent(), count, **keywords)
    envs.reset(seed=0)
    return envs


def test_the_aimer_touches_orange_first():
    envs = started()
    assert envs.preview(Aimer().act(None, envs)[:, None], contacts=1).orange.all()


def test_search_plays_the_best_of_all_its_shots_however_many():
    envs = started(4)
    tried = np.concatenate([envs.random_shots(256, 0), envs.random_shots(44, 1)], axis=1)
    chosen = Search(shots=300, objective="score").act(None, envs)
    assert envs.simulate(chosen[:, None]).reward[:, 0].tolist() == envs.simulate(tried).reward.max(1).tolist()


def test_score_and_win_want_different_shots():
    rich, orange = {"x": 30, "y": 200, "kind": "vault", "hp": 1}, {"x": 470, "y": 200, "orange": True}
    spare = {"x": 250, "y": 480, "orange": True, "hp": 1000}
    envs = started(1, board=pegenv.Board.from_dict({**SMALL, "pegs": [rich, orange, spare]}))
    left_and_right = np.array([[[0, 0, 0], [65536, 0, 0]]])
    assert shot_values(envs, left_and_right, "score").argmax() == 0
    assert shot_values(envs, left_and_right, "win").argmax() == 1


def test_a_player_who_allows_for_noise_does_better_than_one_who_does_not():
    # As many simulated shots, which the second imagines with a steady hand.
    wary = pegenv.evaluate(Planner(32, "win"), games=100, split="train", noise=1)
    trusting = pegenv.evaluate(Search(32, "win"), games=100, split="train", noise=1)
    assert wary.win_rate.low > trusting.win_rate.high


def test_the_ladder_rises_in_looking_and_in_dexterity():
    players = [load_agent(name) for name in RUNGS]
    shots, tremors = [player.looks for player in players], [player.tremor for player in players]
    assert min(tremors) >= 0.2  # A pixel of the mouse.
    assert shots == sorted(set(shots))
    assert tremors == sorted(set(tremors), reverse=True)


@pytest.mark.parametrize("env_id", ["classic", "siege"])
def test_each_rung_wins_more_than_the_one_below(env_id):
    wins = [pegenv.evaluate(name, env_id, games=200, split="train").games.won.sum() for name in RUNGS]
    assert wins == sorted(set(wins))


@pytest.mark.parametrize("env_id", ["classic", "siege", "arcade"])
def test_greedy_wins_far_more_than_aiming_at_orange_pegs(env_id):
    greedy, aimer = (pegenv.evaluate(name, env_id, 100, obs_mode="features") for name in ("greedy", "aimer"))
    assert greedy.win_rate.low > aimer.win_rate.high


def test_search_plays_to_win_unless_told_to_score():
    plain, scoring = (
        pegenv.benchmark(name, 200, tasks="siege-scarce").standings[name].overall
        for name in ("search", "search:objective=score")
    )
    assert plain.low > scoring.high


@pytest.mark.parametrize("shots", [8, 32])
def test_guided_beats_blind_search_on_arcade_with_as_many_shots(shots):
    agents = {name: f"{name}:shots={shots}" for name in ("guided", "search")}
    guided, search = pegenv.benchmark(agents, 60, tasks="arcade-scarce").standings.values()
    assert guided.lead_over(search).low > 0


@pytest.mark.parametrize("timing", [False, True])
@pytest.mark.parametrize("env_id", ["pegenv/Classic-v0", "pegenv/Arcade-v1"])
def test_a_previews_column_is_read_as_the_shot_that_it_shows(env_id, timing):
    envs = started(2, env_id=env_id, action_mode="preview", timing=timing)
    shown = envs.decode(np.tile(np.arange(256), (2, 1)))
    assert np.array_equal(shots_at(envs.observe("preview")["shots"], envs), shown)

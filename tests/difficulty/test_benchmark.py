import json
import re
import runpy
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from pegenv_agents.policies.archive import Archive
from pegenv_agents.policies.trained import archive_of
from pegenv_agents.training.run_folder import recipe_text

import pegenv
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation import benchmark as benchmarking
from pegenv.evaluation.agent import built_in_agents
from pegenv.evaluation.lineup import RUNGS
from pegenv.evaluation.standings import TRACKS, Played, Standing, interquartile_mean
from pegenv.evaluation.tasks import TASKS
from pegenv.levels.generator import whole_split
from pegenv.support.errors import UserError

ROOT = Path(__file__).parents[2]


class Spy:
    """Plays at random, and notes each game's board and noise."""

    def __init__(self, look=lambda envs: None, **env_kwargs):
        self.env_kwargs, self.look, self.met, self._envs = (
            {"action_mode": "integer"} | env_kwargs,
            look,
            [],
            None,
        )

    def act(self, obs, envs):
        if envs is not self._envs:
            self._envs = envs
            self.met += [(envs.game(index).board, envs.shot_noise) for index in range(envs.num_envs)]
        self.look(envs)
        return envs.random_shots(1)[:, 0]


def standing(name, *runs, seed=0):
    """From each run's wins, as (tasks, games). A lost game scores 8,000 ± 4,000, and a win 12,000 more."""
    luck = np.random.default_rng(seed)
    played = [
        {
            task: Played(won, luck.gamma(4, 2000, len(won)) + 12_000 * won, won, won, won)
            for task, won in zip(TASKS, 1.0 * np.array(run), strict=False)
        }
        for run in runs
    ]
    return Standing(name, dict(enumerate(played)), (None, None))


def test_the_tasks_are_what_they_say():
    pegenv.benchmark(spy := Spy(), 2)
    boards = {task: [board for board, _ in spy.met[2 * n : 2 * n + 2]] for n, task in enumerate(TASKS)}
    assert [board.gravity_accel for board in boards["gravity"]] == [0.18, 0.28]
    assert [boards[task][0].balls for task in ("classic", "scarce", "siege-scarce", "arcade-scarce")] == [
        10,
        5,
        5,
        6,
    ]
    assert boards["wide"][0].width == 1.5 * boards["classic"][0].width
    assert boards["siege"][0].quota and boards["arcade"][0].rail_range == (0.5, 0.5)
    noises = {task: noise for task, (_, noise) in zip(TASKS, spy.met[::2], strict=True) if noise}
    assert noises == {"shaky": 1, "arcade-shaky": 1, "siege-shaky": 1}
    assert {board.physics for task in TASKS if "arcade" in task for board in boards[task]} == {2}


def test_version_2_never_changes():
    rows = pegenv.benchmark("random", 8).rows()
    assert zlib.crc32(str([(row["task"], row["mean_score"]) for row in rows]).encode()) == 2544220119


@pytest.mark.parametrize("split", ["test", "validation"])
def test_every_task_keeps_to_the_split(split):
    levels = []
    rows = pegenv.benchmark(Spy(lambda envs: levels.extend(envs.conditions().level)), 2, split=split).rows()
    assert levels and all(int(level) in whole_split(split) for level in levels)
    assert [row["split"] for row in rows] == [split] * 12


def test_an_agents_track_is_its_furthest_look_in_any_task():
    def on_siege(look):
        return Spy(lambda envs: envs.status().quota.any() and look(envs, envs.random_shots(1)))

    agents = {
        "blind": "ppo",
        "preview": on_siege(PegVectorEnv.preview),
        "planner": on_siege(PegVectorEnv.simulate),
    }
    rows = pegenv.benchmark(agents, 2, tasks=["siege", "arcade"]).rows()
    assert [row["track"] for row in rows] == [row["agent"] for row in rows]


@pytest.mark.parametrize(
    ("agent", "effort"), [("random", (0, 0)), (Spy(), (0, 0)), ("aimer", (128, 0)), ("search", (0, 32))]
)
def test_an_agent_does_not_pay_for_an_observation_that_it_never_chose(agent, effort):
    assert pegenv.benchmark({"it": agent}, 2, tasks="arcade").standings["it"].effort() == effort


@pytest.mark.parametrize(("env_id", "track"), [("pegenv/Arcade-v1", "preview"), ("mine/Gone-v0", "blind")])
def test_an_agent_keeps_the_observation_of_its_own_id(env_id, track):
    (spy := Spy()).env_id = env_id
    assert pegenv.benchmark({"it": spy}, 1, tasks="classic").standings["it"].track == track


def test_shots_that_an_agent_simulates_on_a_thread_of_its_own_count():
    with ThreadPoolExecutor(1) as pool:
        spy = Spy(lambda envs: pool.submit(envs.simulate, envs.random_shots(3)).result())
        standing = pegenv.benchmark({"it": spy}, 2, tasks="scarce").standings["it"]
    assert (standing.track, standing.effort()) == ("planner", (0, 3))


def test_a_training_cost_is_reported_if_the_agent_knows_it():
    (spy := Spy()).training_cost = np.int64(500), None
    rows = json.loads(json.dumps(pegenv.benchmark([spy, "random"], 1, tasks="scarce").rows()))
    assert [(row["training_shots"], row["training_simulations"]) for row in rows] == [
        (500, None),
        (None, None),
    ]
    spy.training_cost = "a week"
    with pytest.raises(UserError, match="training_cost must be two whole numbers"):
        pegenv.benchmark(spy, 1)


def test_every_agent_meets_the_same_games_whatever_it_asks_for():
    plain, fussy, steady = (
        Spy(),
        Spy(preset="easy", shot_noise=0, vary={"balls": 99}, obs_mode="pegs", peg_rows=99),
        Spy(),
    )
    steady.tremor = 0.25
    with pytest.warns(UserWarning, match="fussy: the benchmark sets preset, shot_noise, vary, in place"):
        pegenv.benchmark({"plain": plain, "fussy": fussy, "steady": steady}, 3, tasks=["classic", "shaky"])
    assert fussy.met == plain.met
    assert steady.met == [(board, noise or 0.25) for board, noise in plain.met]


def test_an_agents_wrappers_and_hooks_are_used():
    spy, calls = Spy(), []
    spy.wrap_envs = lambda envs: calls.append("wrapped") or envs
    spy.on_game_start = lambda starts, envs: calls.append(starts.sum())
    pegenv.benchmark(spy, 3, tasks="siege")
    assert calls == ["wrapped", 3]


def test_fewer_games_are_the_first_of_more():
    few, more = Spy(), Spy()
    pegenv.benchmark(few, 3, tasks="siege")
    pegenv.benchmark(more, 7, tasks=["siege"])
    assert few.met == more.met[:3]


def on_each_game(use):
    return lambda envs: [use(envs.game(index)) for index in np.flatnonzero(~envs.finished)]


@pytest.mark.parametrize(
    ("agent", "effort"),
    [
        ("ppo", (0, 0)),
        ("aimer:shots=16", (16, 0)),
        ("greedy:shots=9", (9, 0)),
        ("search:shots=5", (0, 5)),
        ("guided:shots=5", (256, 5)),
        (Spy(lambda envs: envs.preview(envs.random_shots(4), contacts=3)), (0, 4)),
        (Spy(lambda envs: envs.simulate(envs.random_shots(3), observe=True)), (0, 3)),
        (Spy(lambda envs: (envs.trace(envs.random_shots(3), 2), envs.trace(envs.random_shots(1)))), (3, 1)),
        (Spy(lambda envs: envs.fork(np.arange(6).repeat(2)).step([[0, 0, 0]] * 12)), (0, 2)),
        (Spy(on_each_game(lambda game: (game.preview(0, 0, 0), game.trace(0, 0, 0)))), (1, 1)),
        (Spy(on_each_game(lambda game: (game.record(0, 0, 0), game.shoot(0, 0, 0)))), (0, 2)),
    ],
)
def test_every_way_of_looking_ahead_is_counted(agent, effort):
    assert pegenv.benchmark({"it": agent}, 6, tasks="classic").standings["it"].effort() == effort


@pytest.mark.parametrize("name", RUNGS)
def test_a_ladder_players_looks_are_counted_and_it_simulates_nothing(name):
    previews, simulations = pegenv.benchmark(name, 6, tasks="classic").standings[name].effort()
    assert previews >= 12 and simulations == 0


def test_an_observations_previews_are_counted():
    class Sighted:
        space = gym.spaces.Box(0, 1, (7,))

        def __call__(self, envs):
            return envs.preview(envs.random_shots(7)).orange

    assert pegenv.benchmark({"it": Spy(obs_mode=Sighted())}, 2, tasks="wide").standings["it"].effort() == (
        7,
        0,
    )


def test_run_folders_of_one_recipe_are_seeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped = archive_of("ppo")
    changes = {
        "run-0": {"seed": 0},
        "run-1": {"seed": 1},
        "copy": {"seed": 1},
        "other": {"seed": 2, "steps": 9},
    }
    for folder, change in changes.items():
        recipe = shipped.recipe.model_copy(update=change)
        Archive(recipe, 1, shipped.weights).save(tmp_path / folder / "agent.npz")
        (tmp_path / folder / "recipe.toml").write_text(recipe_text(recipe))
    result = pegenv.benchmark(list(changes), 4, tasks=["classic", "wide", "siege"])
    shapes = {name: matrix.shape for name, matrix in result.matrices().items()}
    assert shapes == {"run-{0,1}": (2, 3), "copy": (1, 3), "other": (1, 3)}
    assert list(json.loads(json.dumps(result.rows()))[0]["runs"]) == ["run-0", "run-1"]


def test_the_interquartile_mean_leaves_out_a_quarter_at_each_end():
    assert interquartile_mean(np.array([[100, 2, 0, 4], [1, 1, 1, 9]])).tolist() == [3, 1]
    assert interquartile_mean(np.array([0, 0, 9])) == 3
    runs = [[np.arange(100) < wins] for wins in (0, 60, 62, 64, 100)]
    rate = standing("five", *runs).win_rate("classic")
    assert rate.value == pytest.approx(0.62) and rate.low < 0.4 and rate.high > 0.8


def test_the_overall_figure_is_stratified_and_paired():
    half = np.arange(400) < 200
    one = standing("one", [half, np.ones(400), np.zeros(400)])
    assert one.overall.value == 0.5  # Only the first task varies, and it is a third of the mean.
    assert one.overall.margin == pytest.approx(1.96 * 0.5 / 20 / 3, rel=0.1)
    better = standing("better", [np.arange(400) < 212, np.ones(400), np.zeros(400)])
    lead = better.lead_over(one)
    assert better.overall.low < one.overall.value and lead.value == pytest.approx(0.01) and lead.low > 0.003
    assert better.lead_over(one, "classic").low > 0


def holds(intervals, truth):
    return np.mean([each.low <= truth <= each.high for each in intervals])


@pytest.mark.parametrize("games", [1, 20, 100])
@pytest.mark.parametrize("rates", [[0.005, 0.02], [0.99, 0.995], [0.01, 0.99] * 5, [0.5] * 10, [0.97]])
def test_the_overall_figure_and_leads_cover_the_truth_at_the_ends(rates, games):
    wins = np.random.default_rng(0).random((1000, len(rates), games)) < np.array(rates)[:, None]
    agents, loser = [standing("it", won) for won in wins], standing("loser", 0 * wins[0])
    assert holds([each.overall for each in agents], np.mean(rates)) >= 0.93
    assert holds([each.lead_over(loser) for each in agents], np.mean(rates)) >= 0.93
    assert holds([loser.lead_over(each, "classic") for each in agents], -rates[0]) >= 0.93


@pytest.mark.parametrize("seeds", [2, 3, 5])
@pytest.mark.parametrize(("mean", "spread"), [(0.5, 0.1), (0.002, 0), (0.99, 0.002)])
def test_several_seeds_cover_the_truth(seeds, mean, spread):
    luck = np.random.default_rng(0)
    wins = luck.random((300, seeds, 2, 200)) < luck.normal(mean, spread, (300, seeds, 1, 1))
    agents = [standing("it", *runs, seed=seed) for seed, runs in enumerate(wins)]
    assert holds([each.overall for each in agents], mean) >= 0.92
    assert holds([each.win_rate("classic") for each in agents], mean) >= 0.92
    assert holds([each.mean_score("classic") for each in agents], 8000 + 12_000 * mean) >= 0.92
    for task in (None, "classic"):
        assert holds([one.lead_over(other, task) for one, other in pairwise(agents)], 0) >= 0.92


def test_an_agent_may_see_frames():
    frames = []
    pegenv.benchmark(
        Spy(lambda envs: frames.extend(envs.render()), render_mode="rgb_array"), 1, tasks="scarce"
    )
    assert frames and all(frame.shape[2] == 3 and frame.any() for frame in frames)


def test_a_cluster_and_other_batches_give_the_same_results(monkeypatch):
    distributed = pytest.importorskip("distributed")
    request = {"agents": ["aimer:shots=8", "novice"], "games": 9, "tasks": ["shaky", "gravity"]}
    expected = pegenv.benchmark(**request).rows()
    monkeypatch.setattr(benchmarking, "JOB_GAMES", 4)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", **local
    ) as cluster:
        assert pegenv.benchmark(**request, scheduler=cluster.scheduler_address).rows() == expected


def test_faults_are_named():
    with pytest.raises(UserError, match="did you mean 'siege'"):
        pegenv.benchmark("random", tasks="seige")
    with pytest.raises(UserError, match="has no split 'train'"):
        pegenv.benchmark("random", split="train")
    with pytest.raises(UserError, match="games must be from 1"):
        pegenv.benchmark("random", 0)
    with pytest.raises(UserError, match=r"mine, on wide: .*ZeroDivisionError"):
        pegenv.benchmark({"mine": Spy(lambda envs: 1 / 0)}, 1, tasks="wide")


def test_the_page_has_the_built_in_agents_and_takes_a_new_row():
    """If not, run scripts/standings.py."""
    script = runpy.run_path(str(ROOT / "scripts/standings.py"))
    page = (ROOT / "docs/benchmark.md").read_text("utf-8")
    row = script["cells"](pegenv.benchmark("random", 2).standings["random"])
    changed = script["with_rows"](page, {"Wins": row}, script["rank"]).splitlines()
    assert set(changed) - set(page.splitlines()) == {f"| {' | '.join(row)} |"}
    assert len(changed) == len(page.splitlines())
    assert f"| overall | {' | '.join(TASKS)} |" in page
    listed = re.findall(rf"(?m)^\| `(\w+)(?::objective=win)?` \| (?:{'|'.join(TRACKS)}) \|", page)
    assert set(built_in_agents()) - set(listed) <= set(RUNGS[:-1])

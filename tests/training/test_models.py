"""A trained model is judged as it was trained, live or saved, or is refused with the cause."""

import json
import threading
import warnings
from contextlib import closing
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import sb3_contrib
import stable_baselines3 as sb3
from pegenv_agents.policies.archive import Archive
from pegenv_agents.training.models import build_model, captured, training_env
from pegenv_agents.training.recipe_files import load_recipe
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3.common import vec_env
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.env_util import make_vec_env as make_stock_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import pegenv
from pegenv.evaluation.games import game_seeds
from pegenv.sb3 import make_vec_env

CLASSIC, ARCADE = "pegenv/Classic-v0", "pegenv/Arcade-v0"
BOARD = pegenv.Board.from_dict({"name": "Mine", "picture": "o#o#o"})


def ppo(env, algorithm=sb3.PPO, policy=None):
    """Untrained, with weights large enough for its shots to depend on what it sees."""
    policy = policy or (
        "MultiInputPolicy" if isinstance(env.observation_space, gym.spaces.Dict) else "MlpPolicy"
    )
    small = {"net_arch": [16], "ortho_init": False}
    return algorithm(policy, env, n_steps=8, batch_size=8, n_epochs=1, policy_kwargs=small, seed=0)


def played(agent, *env_id, games=4, **keywords):
    return pegenv.evaluate(agent, *env_id, games=games, num_threads=1, **keywords)


def shots(agent, *env_id, **keywords):
    return played(agent, *env_id, **keywords).games.shots.tolist()


def saved(model, folder, suffix=""):
    model.save(folder / "model.zip")
    return pegenv.load_agent(f"{folder / 'model.zip'}{suffix}", allow_pickle=True)


def in_its_own_library(model, make):
    """The shots of the games that `played` plays, in a stable-baselines3 environment that `make` wraps."""
    fired = []
    for seed in game_seeds(0, 4).tolist():
        env = make()
        env.seed(seed)
        obs, state, done = env.reset(), None, [False]
        while not done[0]:
            action, state = model.predict(obs, state, deterministic=True)
            obs, _, done, _ = env.step(action)
            fired.append(env.unwrapped.envs.last_shots[0].tolist())
    return fired


@pytest.mark.parametrize(
    ("env_id", "keywords"),
    [
        (ARCADE, {"action_mode": "discrete"}),
        (CLASSIC, {"action_mode": "discrete", "action_bins": (96, 3, 1)}),
        (CLASSIC, {"obs_mode": "preview", "action_mode": "preview", "preview_shots": 16, "timing": True}),
        (
            "pegenv/Siege-v0",
            {"preset": "hard", "vary": {"balls": 3}, "shot_noise": 1, "max_episode_steps": 2},
        ),
        (CLASSIC, {"family": "siege", "obs_mode": "image", "image_size": (8, 12)}),
    ],
)
def test_a_model_remembers_its_task(env_id, keywords, tmp_path):
    make = partial(make_vec_env, env_id, **keywords)
    model = ppo(make(num_levels=5))
    wanted = in_its_own_library(model, partial(make, split="test"))
    for agent in (model, saved(model, tmp_path), sb3.PPO.load(tmp_path / "model.zip")):
        assert shots(agent) == wanted


@pytest.mark.parametrize("obs_mode", ["features", "pegs", "image"])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: VecFrameStack(env, 3),
        lambda env: VecNormalize(VecFrameStack(env, 2)),
        lambda env: VecFrameStack(vec_env.VecMonitor(VecNormalize(env)), 2),
    ],
)
def test_a_live_model_plays_through_its_stack_and_statistics(wrap, obs_mode):
    make = partial(make_vec_env, obs_mode=obs_mode, image_size=(8, 8), peg_rows=200)
    model = ppo(trained := wrap(make(n_envs=2))).learn(16)

    def frozen():
        env = wrap(make(split="test"))
        if normalizer := vec_env.unwrap_vec_normalize(env):
            normalizer.obs_rms, normalizer.training = trained.obs_rms, False
        return env

    assert shots(model) == in_its_own_library(model, frozen)


def test_a_recurrent_model_keeps_its_memory(tmp_path):
    model = ppo(make_vec_env(), sb3_contrib.RecurrentPPO, "MlpLstmPolicy")
    wanted = in_its_own_library(model, partial(make_vec_env, split="test"))
    assert shots(model) == shots(saved(model, tmp_path), batch_size=3) == wanted


def test_continuous_shots_do_not_depend_on_the_batch():
    model = sb3.PPO("MlpPolicy", make_vec_env(), policy_kwargs={"ortho_init": False}, seed=0)
    model.policy.action_net.weight.data *= 10
    assert (
        shots(model, games=60, batch_size=1) == shots(model, games=60, batch_size=7) == shots(model, games=60)
    )


@pytest.mark.parametrize("algorithm", [ppo, partial(sb3.SAC, "MlpPolicy", buffer_size=64)])
def test_statistics_are_needed_only_if_observations_were_normalised(algorithm, tmp_path):
    for wrap in (lambda env: env, partial(VecNormalize, norm_obs=False)):
        model = algorithm(wrap(make_vec_env(n_envs=2))).learn(16)
        assert shots(saved(model, tmp_path)) == shots(model)
    model = algorithm(env := VecNormalize(make_vec_env(n_envs=2))).learn(16)
    with pytest.raises(ValueError, match="learnt under VecNormalize"):
        saved(model, tmp_path)
    with pytest.raises(ValueError, match="learnt under VecNormalize"):
        played(type(model).load(tmp_path / "model.zip"))
    env.save(tmp_path / "mine.pkl")
    assert shots(saved(model, tmp_path, f":vecnormalize={tmp_path / 'mine.pkl'}")) == shots(model)
    with pytest.raises(ValueError, match=r"cannot read .* as a saved VecNormalize"):
        saved(model, tmp_path, ":vecnormalize=missing.pkl")


@pytest.mark.parametrize("bound", [1, np.inf])
def test_normalised_numbers_that_equal_their_raw_ones_by_chance_hide_nothing(bound, tmp_path):
    env = VecNormalize(make_vec_env(n_envs=2))
    model = sb3.SAC("MlpPolicy", env, buffer_size=64, seed=5).learn(16)
    assert np.count_nonzero((model._last_obs == model._last_original_obs) & (model._last_obs != 0)) == 2
    model.observation_space = gym.spaces.Box(-bound, bound, env.observation_space.shape)
    with pytest.raises(ValueError, match="learnt under VecNormalize"):
        saved(model, tmp_path)


@pytest.mark.parametrize("name", ["model.pkl", "vec_normalize.pkl", "pegenv-Classic-v0/vecnormalize.pkl"])
def test_statistics_are_found_beside_the_model(name, tmp_path):
    model = ppo(env := VecNormalize(make_vec_env(n_envs=2))).learn(16)
    (tmp_path / "pegenv-Classic-v0").mkdir()
    (tmp_path / "pegenv-Classic-v0" / "config.yml").touch()
    env.save(tmp_path / name)
    assert shots(saved(model, tmp_path)) == shots(model)


def test_a_checkpoint_finds_its_own_statistics_and_no_others(tmp_path):
    model = ppo(env := VecNormalize(make_vec_env(n_envs=2)))
    model.learn(32, CheckpointCallback(8, tmp_path, save_vecnormalize=True))
    first = tmp_path / "rl_model_16_steps.zip"
    own = VecNormalize.load(tmp_path / "rl_model_vecnormalize_16_steps.pkl", make_vec_env(n_envs=2))
    assert shots(pegenv.load_agent(first, allow_pickle=True)) == shots(sb3.PPO.load(first, own))
    env.save(tmp_path / "vecnormalize.pkl")
    with pytest.raises(ValueError, match="learnt under VecNormalize"):
        saved(model, tmp_path)


class Halved(gym.Wrapper):
    def reset(self, **how):
        obs, info = self.env.reset(**how)
        return obs / 2, info


class Negated(vec_env.VecEnvWrapper):
    def reset(self):
        return -self.venv.reset()

    def step_wait(self):
        obs, *rest = self.venv.step_wait()
        return -obs, *rest


class Shaped(gym.Wrapper):
    def step(self, action):
        obs, reward, *rest = self.env.step(action)
        return obs, reward - 1, *rest


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("Halved", lambda: Halved(gym.make(CLASSIC))),
        ("Negated", lambda: Negated(make_vec_env())),
        ("NormalizeObservation", lambda: gym.wrappers.NormalizeObservation(gym.make(CLASSIC))),
        ("StickyAction", lambda: gym.wrappers.StickyAction(gym.make(CLASSIC), 0.5)),
    ],
)
def test_a_wrapper_that_cannot_be_played_through_is_named(name, make):
    with pytest.raises(ValueError, match=f"a wrapper may change .*{name}"):
        played(ppo(make()))


def test_wrappers_of_rewards_are_no_obstacle():
    env = gym.wrappers.RecordEpisodeStatistics(gym.wrappers.NormalizeReward(Shaped(gym.make(CLASSIC))))
    assert shots(ppo(env)) == shots(ppo(gym.make(CLASSIC)))


def test_a_saved_model_without_its_frame_stack_is_refused(tmp_path):
    with pytest.raises(ValueError, match="frame stack"):
        played(saved(ppo(VecFrameStack(make_vec_env(), 2)), tmp_path))


def test_a_model_without_its_masks_is_refused(tmp_path):
    env = ActionMasker(gym.make(CLASSIC, action_mode="discrete"), lambda env: np.arange(288) < 9)
    model = ppo(env, sb3_contrib.MaskablePPO)
    for judge in (played, partial(saved, folder=tmp_path)):
        with pytest.raises(ValueError, match="action masks"):
            judge(model)


def test_a_model_without_a_note_is_read_by_its_spaces(tmp_path):
    env = make_vec_env(n_envs=2, obs_mode="preview", action_mode="preview", preview_shots=16, timing=True)
    wanted = shots(model := ppo(env).learn(16))
    del env.action_space.task
    assert shots(saved(model, tmp_path)) == wanted


def test_what_is_asked_for_wins_over_what_a_model_remembers(tmp_path):
    model = ppo(make_vec_env(board=[BOARD] * 3, start_level=2, preset="easy", shot_noise=2))
    agent, plain = saved(model, tmp_path), ppo(make_vec_env())
    own = {"board": [BOARD] * 3, "start_level": 2, "preset": "easy", "noise": 2}
    assert played(agent).boards == ("Mine",) * 3
    with warnings.catch_warnings(action="error"):
        for asked in ({}, {"preset": "hard"}, {"noise": 0}):
            assert shots(agent, **asked) == shots(plain, **own | asked)
        for asked in ({"env_id": "siege"}, {"family": "siege"}, {"board": BOARD}, {"split": "unseen"}):
            assert shots(agent, **asked) == shots(plain, **asked)
        for judge in (partial(pegenv.rate, BOARD), partial(pegenv.benchmark, tasks=["arcade", "wide"])):
            assert judge({"a": agent}, games=4).rows() == judge({"a": plain}, games=4).rows()


def test_the_benchmark_knows_how_long_a_model_trained(tmp_path):
    model = ppo(make_vec_env())
    model.num_timesteps = 4321
    rows = pegenv.benchmark({"live": model, "saved": saved(model, tmp_path)}, 1, tasks="scarce").rows()
    assert [row["training_shots"] for row in rows] == [4321, 4321]


def test_a_model_in_another_environment_is_judged_on_that(tmp_path):
    ppo(make_vec_env()).save(tmp_path / "model.zip")
    assert played(sb3.PPO.load(tmp_path / "model.zip", make_vec_env(board=BOARD))).boards == ("Mine",)


def test_a_model_outlives_its_id(tmp_path):
    pegenv.register("mine/Gone-v0", board=BOARD)
    wanted = shots(model := ppo(gym.make("mine/Gone-v0")))
    del gym.registry["mine/Gone-v0"]
    assert shots(saved(model, tmp_path)) == wanted


def test_code_that_cannot_be_pickled_stops_only_what_needs_it(tmp_path):
    lock = threading.Lock()
    model = ppo(
        make_vec_env(board=lambda level: lock and BOARD, reward_mode=lambda shot: lock and shot.reward)
    )
    agent = saved(model, tmp_path)
    assert played(model).split == "test"
    assert shots(agent, "classic") == shots(model, "classic")
    with pytest.raises(ValueError, match="board is code that could not be pickled"):
        played(agent)


def test_a_generator_comes_back_from_other_processes(tmp_path):
    keywords = {"board": lambda level: BOARD.replace(balls=2), "reward_mode": lambda shot: shot.reward}
    forked = partial(vec_env.SubprocVecEnv, start_method="fork")
    with closing(make_stock_env(CLASSIC, 2, env_kwargs=keywords, vec_env_cls=forked)) as env:
        assert shots(model := ppo(env)) == shots(saved(model, tmp_path)) == shots(model, **keywords)


def test_a_normalised_model_plays_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    model = ppo(VecNormalize(make_vec_env(n_envs=2))).learn(16)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        there = pegenv.benchmark(model, 4, tasks="classic", scheduler=cluster.scheduler_address)
    assert there.rows() == pegenv.benchmark(model, 4, tasks="classic").rows()


def test_an_earlier_version_of_an_id_is_played_without_a_warning():
    with warnings.catch_warnings(action="error"):
        assert played("random", ARCADE).env_id == ARCADE


def run_of(folder, config, *settings):
    """The folder of a run that has learnt nothing."""
    recipe = load_recipe(config, ["env.num_envs=8", *settings])
    with closing(training_env(recipe.env)) as env:
        captured(build_model(recipe, env), Archive(recipe, 0, {})).save(folder / "agent.npz")
    return folder


@pytest.mark.parametrize("config", ["previews", "ppo-lanes", "dqn"])
def test_a_run_is_judged_and_watched_on_its_boards(config, cli, tmp_path):
    BOARD.save(file := tmp_path / "mine.toml")
    run = run_of(tmp_path, config, f"env.board={json.dumps(str(file))}", "env.preset=easy")
    assert shots(run) == shots(run, board=file, preset="easy")
    assert "Mine" in cli("eval", run, "--games", 2).out
    assert cli("watch", run, "--out", tmp_path / "game.gif").out.startswith("Mine: ")
    file.unlink()
    assert played(run, "siege").split == played(run, split="test").split == "test"
    with pytest.raises(ValueError, match=r"own boards are not at hand: .*mine\.toml"):
        played(run)


def generated(level):
    return BOARD


def test_a_runs_generator_is_imported_only_if_it_is_trusted(tmp_path):
    run = run_of(tmp_path, "ppo-lanes", f"env.generator={__name__}:generated")
    assert played(run, "classic").boards == ()
    with pytest.raises(ValueError, match="--allow-pickle"):
        played(run)
    assert played(pegenv.load_agent(run, allow_pickle=True)).levels == f"{CLASSIC}, test, generated"


@pytest.mark.parametrize("name", ["ppo", "generalist"])
def test_the_shipped_agents_play_plain_classic(name):
    assert played(name, games=1).levels == f"{CLASSIC}, test"

"""What release 0.2 computed and stored.

`python -m tests.released.release_0_2` wrote these samples and hashes into `tests/data/formats/v2/` at that
release. They are never made again: a difference is a broken promise.
"""

import json
import pickle
import random
import shutil
from functools import partial

import gymnasium as gym
import numpy as np

import pegenv
from tests.released import pins

STORED = pins.DATA / "formats" / "v2"
CLASSIC, ARCADE = "pegenv/Classic-v0", "pegenv/Arcade-v0"


def action_in(space, dice):
    """As in `pins`, with any number of knobs."""
    if isinstance(space, gym.spaces.Box):
        shares = np.array([dice.random() for _ in space.low])
        return (space.low + shares * (space.high - space.low)).astype(space.dtype)
    return pins.action_in(space, dice)


def play_on(envs, steps=pins.STEPS):
    dice = random.Random(1)
    for _ in range(steps):
        actions = np.array([action_in(envs.single_action_space, dice) for _ in range(envs.num_envs)])
        obs, rewards, terminated, truncated, info = envs.step(actions)
        yield from (obs, rewards, terminated, truncated, pins.released_info(info))


def play_together(env, steps=pins.STEPS):
    """Without the observations, to which a later release may add."""
    dice = random.Random(4)
    for _ in range(steps):
        _, rewards, ended, *_ = env.step(
            {name: action_in(env.action_space(name), dice) for name in env.agents}
        )
        yield from (*rewards.values(), *ended.values())
        if not env.agents:
            env.reset()


def started(env):
    env.reset(seed=5)
    return env


def vector(env_id, **keywords):
    return started(gym.make_vec(env_id, 3, **keywords))


BOARD = pegenv.load_board(STORED / "board.toml")
PREVIEWS = {"obs_mode": "preview", "action_mode": "preview"}
# Each is pickled after two steps.
ENVIRONMENTS = {
    "arcade_env": (partial(vector, ARCADE, timing=True, shot_noise=1, vary={"balls": (4, 8)}), play_on),
    "preview_env": (partial(vector, CLASSIC, board=BOARD, timing=True, **PREVIEWS), play_on),
    "single_env": (lambda: started(gym.make(ARCADE, action_mode="discrete")), pins.play_alone),
    "self_play_env": (lambda: started(pegenv.self_play_env(CLASSIC, 2, shot_noise=1)), play_on),
    "parallel_env": (lambda: started(pegenv.parallel_env(ARCADE, turns=True)), play_together),
}
OBSERVED = {
    f"{env_id} {mode} {timing}": partial(vector, env_id, obs_mode=mode, timing=timing)
    for env_id in (*pins.IDS, ARCADE)
    for mode in (("preview", *pins.OBS_MODES) if env_id == ARCADE else ("preview",))
    for timing in (False, True)
}
RECIPE_SETTINGS = ("--steps", "768", "--set", "evaluation.times=1", "--set", "evaluation.games=4")


def scores(agent, env_id=None):
    return pegenv.evaluate(agent, env_id, games=6).games.score.tolist()


def store():
    from pegenv_agents import PPO_SETTINGS, LanePolicy
    from pegenv_agents.training.recipe_files import recipe_path
    from stable_baselines3 import PPO

    from pegenv.cli import main

    expected = {name: pins.digest(play_on(make())) for name, make in OBSERVED.items()}
    for name, (make, play) in ENVIRONMENTS.items():
        list(play(env := make(), 2))
        (STORED / f"{name}.pickle").write_bytes(pickle.dumps(env))
        expected[name] = pins.digest(play(env))

    rating = pegenv.rate(BOARD, games=24)
    for name, thing in {"board": BOARD, "rating": rating}.items():
        (STORED / f"{name}.pickle").write_bytes(pickle.dumps(thing))
    expected["rating"] = rating.rows()

    shutil.copy(recipe_path("general"), STORED / "recipe.toml")
    try:
        main(["train", "generalist", "--out", str(STORED / "run"), *RECIPE_SETTINGS])
    except SystemExit as ending:
        assert not ending.code
    for log in ("snapshots", "tensorboard"):
        shutil.rmtree(STORED / "run" / log)
    (STORED / "run" / "curve.png").unlink()
    shutil.copy(recipe_path("general").parents[1] / "agents" / "generalist.npz", STORED / "generalist.npz")
    for name in ("run", "generalist.npz"):
        expected[name] = scores(STORED / name, ARCADE)

    envs = pegenv.sb3.make_vec_env(CLASSIC, 16, reward_scale=1 / 2000)
    PPO(LanePolicy, envs, seed=0, policy_kwargs={"width": 8}, **PPO_SETTINGS).learn(512).save(
        STORED / "lanes.zip"
    )
    expected["lanes.zip"] = scores(pegenv.load_agent(STORED / "lanes.zip", allow_pickle=True))
    (STORED / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    store()

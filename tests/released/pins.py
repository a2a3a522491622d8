"""Plays everything that release 0.1 promised to keep, and gives a hash of each case.

`tests/data/golden_0_1.json` is what `python -m tests.released.pins` printed at that release. It is never
made again: a difference is a broken promise.
"""

import hashlib
import itertools
import json
import random
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np

import pegenv

DATA = Path(__file__).parents[1] / "data"
IDS = ("pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Campaign-v0")
OBS_MODES = ("features", "pegs", "image")
ACTION_MODES = ("continuous", "bins", "discrete", "integer")
REWARD_MODES = ("score", "win")
AUTORESET_MODES = ("next_step", "same_step", "disabled")
NOISES = (0, 1)
STEPS = 16  # More than any of these games lasts.

# Later releases may add keys and fields, and may give the keys of a shot where there was no shot.
STANDING_KEYS = ("level", "score", "coins", "balls_left", "streak")
SHOT_KEYS = ("ticks", "pegs_cleared", "caught", "is_success")
RESULT_FIELDS = (
    "reward", "ticks", "pegs_cleared", "caught", "balls_left", "streak", "coins", "orange_cleared", "pickups",
    "score", "terminated", "won",
)  # fmt: skip


def odd_boards():
    """Between them they have every kind of fixture, volleys, grip and other sides."""
    games = json.loads((DATA / "golden_play.json").read_text())
    return [pegenv.Board.from_dict(game["board"]) for game in games]


def digest(parts):
    found = hashlib.sha256()
    for part in parts:
        for array in map(
            np.asarray, [part[key] for key in sorted(part)] if isinstance(part, dict) else [part]
        ):
            found.update(f"{array.dtype.name}{array.shape}".encode() + array.tobytes())
    return found.hexdigest()[:16]


def action_in(space, dice):
    """Not `space.sample`, whose numbers may change with numpy's version."""
    if isinstance(space, gym.spaces.Discrete):
        return int(dice.random() * space.n)
    shares = np.array([dice.random() for _ in range(3)])
    if isinstance(space, gym.spaces.MultiDiscrete):
        return (shares * space.nvec).astype(np.int64)
    return (space.low + shares * (space.high - space.low)).astype(space.dtype)


def bounds_of(space):
    if isinstance(space, gym.spaces.Dict):
        return [bound for key in sorted(space) for bound in bounds_of(space[key])]
    if isinstance(space, gym.spaces.Box):
        return [space.low, space.high]
    return [space.nvec if isinstance(space, gym.spaces.MultiDiscrete) else space.n]


def released_info(info):
    return {key: info[key] for key in STANDING_KEYS + (SHOT_KEYS if np.any(info.get("ticks")) else ())}


def play_on(envs, steps=STEPS):
    """All that a vector environment returns from here on."""
    dice = random.Random(1)
    for _ in range(steps):
        actions = np.array([action_in(envs.single_action_space, dice) for _ in range(envs.num_envs)])
        obs, rewards, terminated, truncated, info = envs.step(actions)
        yield from (obs, rewards, terminated, truncated, released_info(info))
        if "final_obs" in info:
            yield from (*info["final_obs"][info["_final_obs"]], released_info(info["final_info"]))
        if envs.metadata["autoreset_mode"] == gym.vector.AutoresetMode.DISABLED and terminated.sum() > 1:
            obs, info = envs.reset(options={"reset_mask": terminated})
            yield from (obs, released_info(info))


def vector(env_id, boards=5, **keywords):
    if "Campaign" in env_id:
        keywords.pop("split", None)  # It never had an effect there, and is refused.
    envs = gym.make_vec(env_id, boards, **keywords)
    obs, info = envs.reset(seed=7)
    yield from (*bounds_of(envs.single_observation_space), *bounds_of(envs.single_action_space))
    yield from (obs, released_info(info), *play_on(envs))


def play_alone(env, steps=STEPS):
    dice = random.Random(2)
    for _ in range(steps):
        obs, reward, terminated, truncated, info = env.step(action_in(env.action_space, dice))
        yield from (obs, reward, terminated, truncated, released_info(info))
        if terminated:
            obs, info = env.reset()
            yield from (obs, released_info(info))


def single(env_id, **keywords):
    env = gym.make(env_id, **keywords)
    yield from (env.reset(seed=8)[0], *play_alone(env))


def sb3(env_id, **keywords):
    venv, dice = pegenv.sb3.make_vec_env(env_id, 4, seed=9, **keywords), random.Random(3)
    yield venv.reset()
    for _ in range(STEPS):
        obs, rewards, dones, infos = venv.step(
            np.array([action_in(venv.action_space, dice) for _ in range(4)])
        )
        yield from (obs, rewards, dones, *map(released_info, infos))
        yield from (info["terminal_observation"] for info in infos if "terminal_observation" in info)


def play_together(env, steps=STEPS):
    dice = random.Random(4)
    for _ in range(steps):
        *parts, infos = env.step({name: action_in(env.action_space(name), dice) for name in env.agents})
        yield from (value for part in parts for value in part.values())
        yield from map(released_info, infos.values())
        if not env.agents:
            yield from env.reset()[0].values()


def parallel(env_id, **keywords):
    env = pegenv.parallel_env(env_id, turns=False, **keywords)
    yield from (*env.reset(seed=10)[0].values(), *play_together(env))


def planning(env_id, **keywords):
    envs = gym.make_vec(env_id, 8, action_mode="integer", shot_noise=1, **keywords).unwrapped
    envs.reset(seed=11)
    for _ in range(4):
        shots = envs.random_shots(20)
        results = envs.simulate(shots)
        yield from (shots, envs.random(3), envs.tremble(shots), envs.hp(), envs.present())
        yield from (getattr(results, field) for field in RESULT_FIELDS)
        for contacts in (1, 2, 5):
            previews = envs.preview(shots, contacts)
            yield from (previews.ticks, previews.body, previews.pickups, previews.orange)
        yield envs.fork([0, 0, 3]).step(shots[[0, 0, 3], 1])[1]
        envs.step(shots[:, 0])
        yield envs.last_shots


def paths(board):
    game, dice = pegenv.Game(board), random.Random(5)
    space = gym.spaces.Box(np.array([0, -game.arc, 0]), np.array([65536, game.arc, 65536]), dtype=np.int64)
    while not game.terminated:
        shot = action_in(space, dice).tolist()
        events = game.record(*shot)
        yield {field: events[field] for field in ("tick", "kind", "ball", "body", "x", "y", "value")}
        yield from (game.trace(*shot), game.preview(*shot), game.shoot(*shot).reward, game.poses())


def evaluation(agent, env_id):
    games = pegenv.evaluate(agent, env_id, games=8).games
    yield from (games.level.tolist(), games.score.tolist(), games.turns.tolist())


def _each(play, env_ids=IDS, **choices):
    """A case for each id with each combination of the keywords' values."""
    for env_id, *values in itertools.product(env_ids, *choices.values()):
        name = " ".join([env_id.removeprefix("pegenv/"), *map(str, values)])
        yield name, partial(play, env_id, **dict(zip(choices, values, strict=True)))


def _on_odd_boards(play):
    return lambda env_id, **keywords: play(env_id, board=odd_boards(), **keywords)


_MODES = {
    "obs_mode": OBS_MODES,
    "action_mode": ACTION_MODES,
    "reward_mode": REWARD_MODES,
    "shot_noise": NOISES,
}
_PLAYERS = (2, 3, ["heavy", "normal"])
GROUPS = {
    "vector": dict(_each(vector, **_MODES, autoreset_mode=AUTORESET_MODES)),
    "single": dict(_each(single, **_MODES)),
    "sb3": dict(_each(sb3, obs_mode=OBS_MODES, shot_noise=NOISES)),
    "parallel": dict(
        _each(parallel, players=_PLAYERS, obs_mode=OBS_MODES, reward_mode=REWARD_MODES, shot_noise=NOISES)
    ),
    "levels": dict(_each(vector, split=("train", "test", "validation"), preset=("easy", "normal", "hard"))),
    "own boards": dict(_each(_on_odd_boards(partial(vector, boards=24)), IDS[:1], obs_mode=OBS_MODES)),
    "planning": dict(_each(planning)) | {"own boards": partial(_on_odd_boards(planning), IDS[0])},
    "paths": {board.name: partial(paths, board) for board in odd_boards()},
    "agents": {
        f"{agent} {env_id}": partial(evaluation, agent + options, env_id)
        for agent, options in (("random", ""), ("aimer", ""), ("search", ":objective=score"))
        for env_id in IDS[:2]
    },
}


def hashes_of(group):
    return {name: digest(play()) for name, play in GROUPS[group].items()}


if __name__ == "__main__":
    print(json.dumps({group: hashes_of(group) for group in GROUPS}, indent=1))

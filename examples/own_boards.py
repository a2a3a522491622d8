"""Your own boards under an id of their own, for any library that takes an id."""

from pathlib import Path

import gymnasium as gym

import pegenv

boards = Path(__file__).parent.parent / "configs" / "boards"  # Or a list of files or `Board`s.
pegenv.register("mine/Gallery-v0", board=boards, action_mode="bins")

env = gym.make("mine/Gallery-v0")
obs, info = env.reset(options={"level": 3})  # A level's number is the board's place among them.
print(env.unwrapped.game.board)

envs = gym.make_vec("mine/Gallery-v0", num_envs=256)  # Native, as the built-in ids are.
obs, infos = envs.reset(seed=0)
print("levels in play:", sorted(set(infos["level"].tolist())))
envs.close()

"""One stable-baselines3 policy plays both sides of the PettingZoo game. Needs `pip install supersuit`."""

import supersuit
from stable_baselines3 import PPO

import pegenv

game = pegenv.parallel_env(players=2, action_mode="bins", reward_scale=1 / 2000)
players = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.frame_stack_v1(game, 2))
venv = supersuit.concat_vec_envs_v1(players, 4, base_class="stable_baselines3")
model = PPO("MlpPolicy", venv, n_steps=64).learn(2048)
print(f"{model.num_timesteps} shots by {venv.num_envs} players")

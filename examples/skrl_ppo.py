"""skrl's PPO on the native vector environment. Needs `pip install skrl`."""

import gymnasium as gym
from skrl.agents.torch.ppo import PPO
from skrl.envs.wrappers.torch import wrap_env
from skrl.memories.torch import RandomMemory
from skrl.trainers.torch import SequentialTrainer
from skrl.utils.model_instantiators.torch import deterministic_model, gaussian_model

ROLLOUT = 16

native = gym.make_vec("pegenv:pegenv/Classic-v0", 64, reward_scale=1 / 2000, autoreset_mode="same_step")
envs = wrap_env(native, wrapper="gymnasium")
spaces = {"observation_space": envs.observation_space, "action_space": envs.action_space}
network = [{"name": "net", "input": "OBSERVATIONS", "layers": [64, 64], "activations": "tanh"}]
agent = PPO(
    models={
        "policy": gaussian_model(**spaces, network=network, output="ACTIONS"),
        "value": deterministic_model(**spaces, network=network, output="ONE"),
    },
    memory=RandomMemory(memory_size=ROLLOUT, num_envs=envs.num_envs),
    cfg={"rollouts": ROLLOUT, "experiment": {"write_interval": 0, "checkpoint_interval": 0}},
    **spaces,
)
SequentialTrainer(env=envs, agents=agent, cfg={"timesteps": 10 * ROLLOUT}).train()

"""Tianshou's PPO on single environments, which its collector resets itself. Needs `pip install tianshou`."""

import gymnasium as gym
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams
from tianshou.utils.net.common import Net
from tianshou.utils.net.discrete import DiscreteActor, DiscreteCritic

BOARDS, ROLLOUT = 16, 1024


def make() -> gym.Env:
    return gym.make("pegenv:pegenv/Classic-v0", action_mode="discrete", reward_scale=1 / 2000)


env, envs = make(), DummyVectorEnv([make] * BOARDS)
envs.seed(0)
body = Net(state_shape=env.observation_space.shape, hidden_sizes=[64, 64])
actor = DiscreteActor(preprocess_net=body, action_shape=env.action_space.n, softmax_output=False)
ppo = PPO(
    policy=DiscreteActorPolicy(actor=actor, action_space=env.action_space),
    critic=DiscreteCritic(preprocess_net=body),
    optim=AdamOptimizerFactory(lr=1e-3),
    gamma=0.7,
)
result = ppo.run_training(
    OnPolicyTrainerParams(
        training_collector=Collector(ppo, envs, VectorReplayBuffer(ROLLOUT, BOARDS)),
        max_epochs=1,
        epoch_num_steps=10 * ROLLOUT,
        collection_step_num_env_steps=ROLLOUT,
        show_progress=False,
    )
)
print(f"{result.train_step:,} shots in {result.train_episode:,} games")

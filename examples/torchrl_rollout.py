"""The native vector environment in TorchRL. Needs `pip install torchrl`."""

import gymnasium as gym
from torchrl.envs import GymWrapper, RewardSum, TransformedEnv, check_env_specs

# TorchRL expects a finished board to be reset within the same step.
native = gym.make_vec(
    "pegenv:pegenv/Classic-v0", num_envs=64, autoreset_mode=gym.vector.AutoresetMode.SAME_STEP
)
envs = TransformedEnv(GymWrapper(native), RewardSum())
check_env_specs(envs)

envs.set_seed(0)
steps = envs.rollout(40, break_when_any_done=False)["next"]
scores = steps["episode_reward"][steps["done"]]
print(f"{len(scores)} games, mean score {scores.mean():,.0f}")
envs.close()

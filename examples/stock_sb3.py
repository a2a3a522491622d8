"""Stable-baselines3 as its own tutorials use it, with nothing from pegenv but the id.

    python examples/stock_sb3.py ppo 20000      # or sac, or dqn

`pegenv.sb3.make_vec_env` is the fast way; this shows that the usual way works too.
"""

import sys

from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize

ENV_ID = "pegenv:pegenv/Classic-v0"  # The prefix makes each worker process import pegenv.
ALGORITHMS = {
    "ppo": (PPO, "bins", {"n_steps": 64}),
    "sac": (SAC, "continuous", {"buffer_size": 20_000}),
    "dqn": (DQN, "discrete", {"buffer_size": 20_000}),
}


def train(name: str, steps: int, start_method: str | None = None) -> float:
    """Train in two worker processes, and return the best mean score on validation levels."""
    algorithm, action_mode, settings = ALGORITHMS[name]
    workers = make_vec_env(
        ENV_ID,
        n_envs=2,
        seed=0,
        env_kwargs={"action_mode": action_mode},
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": start_method},
    )
    envs = VecNormalize(workers)  # A shot's reward runs to thousands, so it needs scaling.
    unseen = make_vec_env(ENV_ID, seed=1, env_kwargs={"action_mode": action_mode, "split": "validation"})
    evaluation = EvalCallback(VecNormalize(unseen, training=False), eval_freq=steps // 4, verbose=0)
    algorithm("MlpPolicy", envs, seed=0, **settings).learn(steps, callback=evaluation)
    envs.close()
    return evaluation.best_mean_reward


if __name__ == "__main__":
    print(f"best mean score: {train(sys.argv[1], int(sys.argv[2])):,.0f}")

"""A jitted JAX loop that steps the batch through `io_callback`, and its rate. Needs `pip install jax`."""

import time
from collections.abc import Callable

import gymnasium as gym
import jax
import numpy as np
from jax.experimental import io_callback

BOARDS, STEPS = 4096, 64


def make_rollout(envs: gym.vector.VectorEnv, steps: int) -> Callable:
    """A function that plays so many steps with a linear policy, and returns to Python only at their end."""
    shapes = (
        jax.ShapeDtypeStruct((envs.num_envs, *envs.single_observation_space.shape), np.float32),
        jax.ShapeDtypeStruct((envs.num_envs,), np.float32),
        jax.ShapeDtypeStruct((envs.num_envs,), bool),
    )

    def step_on_host(actions: jax.Array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        obs, rewards, terminated, truncated, _ = envs.step(actions)
        return obs, rewards.astype(np.float32), terminated | truncated

    @jax.jit
    def rollout(weights: jax.Array, obs: jax.Array, key: jax.Array) -> tuple:
        def step(obs: jax.Array, key: jax.Array) -> tuple:
            actions = jax.nn.tanh(obs @ weights + jax.random.normal(key, (envs.num_envs, 3)))
            # The boards live outside JAX, so it must keep every call, and their order.
            obs, rewards, ended = io_callback(step_on_host, shapes, actions, ordered=True)
            return obs, (actions, rewards, ended)

        return jax.lax.scan(step, obs, jax.random.split(key, steps))

    return rollout


if __name__ == "__main__":
    envs = gym.make_vec("pegenv:pegenv/Classic-v0", BOARDS)
    obs, _ = envs.reset(seed=0)
    rollout, rates = make_rollout(envs, STEPS), []
    weights = 0.01 * jax.random.normal(jax.random.key(0), (obs.shape[1], 3))
    for key in jax.random.split(jax.random.key(1), 6):
        start = time.perf_counter()
        obs, _ = jax.block_until_ready(rollout(weights, obs, key))
        rates.append(BOARDS * STEPS / (time.perf_counter() - start))
    print(f"{np.median(rates[1:]):,.0f} steps a second, on {envs.num_threads} threads")  # The first compiles.

"""The stable-baselines3 model that a recipe describes, and its state as plain arrays."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import stable_baselines3 as sb3
import torch
from gymnasium import spaces
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.preprocessing import is_image_space
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from pegenv.sb3 import make_vec_env
from pegenv.toolkit import UserError, quote

from ..policies.archive import MAX_BYTES, Archive, Arrays
from ..policies.recipe import PPO, Env, Recipe, Stage
from .policy import AfterstatePolicy, LanePolicy, PreviewPolicy

Model = sb3.PPO | sb3.DQN

MEMORY_FIELDS = ("observations", "next_observations", "actions", "rewards", "dones", "pos", "full")
# On a CPU, torch raises a plain RuntimeError: its allocator's, C++'s, or that of its convolution library.
OUT_OF_MEMORY = re.compile("DefaultCPUAllocator|bad.alloc|out of memory|could not create a primitive$")


@contextmanager
def explaining_memory(advice: str) -> Iterator[None]:
    """Turn a lack of memory, in torch or in numpy, into a `UserError` that gives this advice."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not OUT_OF_MEMORY.search(str(error)):
            raise
        raise UserError(f"out of memory; {advice}") from error


def usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:  # A build without CUDA asserts.
        raise UserError(f"torch cannot use the device {quote(name)}: {str(error).splitlines()[0]}") from None
    return device


def training_env(env: Env) -> VecEnv:
    return VecMonitor(make_vec_env(env.id, n_envs=env.num_envs, **env.keywords()))


def build_model(recipe: Recipe, env: VecEnv, device: torch.device | str = "cpu") -> Model:
    """A model with fresh weights. Stages other than DQN all train the policy of one PPO model."""
    width = recipe.policy.width
    policy, policy_kwargs = {
        "lanes": (LanePolicy, {"width": width, "dilations": recipe.policy.dilations}),
        "previews": (PreviewPolicy, {"width": width}),
        "afterstates": (AfterstatePolicy, {"width": width}),
        "stock": (_stock_policy(env.observation_space), {"net_arch": [width, width]}),
    }[recipe.policy.network]
    stage = recipe.dqn or recipe.ppo or PPO(n_steps=1, batch_size=env.num_envs)
    settings = stage.model_dump(exclude=set(Stage.model_fields))
    settings.update(policy_kwargs=policy_kwargs, device=device)
    round_size = stage.n_steps * env.num_envs
    model: Model
    if recipe.dqn:
        _check_fits(2 * recipe.dqn.buffer_size, env.observation_space, "dqn.buffer_size")
        settings.update(train_freq=stage.n_steps, target_update_interval=round_size, learning_starts=0)
        model = sb3.DQN(_stock_policy(env.observation_space), env, **settings)
    else:
        _check_fits(round_size, env.observation_space, "ppo.n_steps or env.num_envs")
        model = sb3.PPO(policy, env, n_steps=stage.n_steps, **settings)  # type: ignore[arg-type]
    model.set_logger(Logger(None, []))
    return model


def _stock_policy(space: spaces.Space) -> str:
    if isinstance(space, spaces.Dict):
        return "MultiInputPolicy"
    return "CnnPolicy" if is_image_space(space) else "MlpPolicy"


def _check_fits(observations: int, space: spaces.Space, keys: str) -> None:
    parts = space.values() if isinstance(space, spaces.Dict) else [space]
    needed = observations * sum(np.zeros(part.shape or (), part.dtype).nbytes for part in parts)
    if needed > MAX_BYTES // 2:
        raise UserError(f"the stored observations would take {needed:,} bytes, over 2 GiB; lower {keys}")


def captured(model: Model, state: Archive) -> Archive:
    """`state` with the model as it is now. The replay buffer is too large to copy, so it is shared."""
    moments = model.policy.optimizer.state_dict()["state"]
    buffer = model.replay_buffer if isinstance(model, sb3.DQN) else None
    return replace(
        state,
        weights=copies_of(model.policy.state_dict()),
        optimizer=copies_of({f"{i}/{key}": value for i in moments for key, value in moments[i].items()}),
        memory={name: np.asarray(getattr(buffer, name)) for name in MEMORY_FIELDS} if buffer else {},
    )


def copies_of(tensors: dict[str, torch.Tensor]) -> Arrays:
    return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}


def restore(model: Model, archive: Archive) -> None:
    model.policy.load_state_dict({name: torch.tensor(array) for name, array in archive.weights.items()})
    optimizer = model.policy.optimizer.state_dict()
    for name, array in archive.optimizer.items():
        index, key = name.split("/")
        optimizer["state"].setdefault(int(index), {})[key] = torch.tensor(array)
    model.policy.optimizer.load_state_dict(optimizer)
    if isinstance(model, sb3.DQN) and archive.memory:
        for name in MEMORY_FIELDS:
            array = archive.memory[name]
            setattr(model.replay_buffer, name, array if array.ndim else array.item())

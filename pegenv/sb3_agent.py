"""A stable-baselines3 model, live or saved, as an agent: it plays as it was trained, or is refused."""

import inspect
import pickle
import re
from abc import ABC
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_empty_array

from pegenv.envs.task.note import FORMAT, GAMES, MODES, recalled
from pegenv.envs.task.observations import image
from pegenv.envs.task.observations.own import mapped
from pegenv.envs.vector import PegVectorEnv
from pegenv.support.errors import UserError, require_extra
from pegenv.support.reading import refuse_newer_format

STATISTICS = ":vecnormalize="  # Between a .zip and the file of its statistics.
# A wrapper that changes observations has a `reset` of its own. These have one, and leave them alone.
_HARMLESS = (
    "Wrapper", "OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "Monitor", "RecordEpisodeStatistics",
    "NormalizeReward", "RecordVideo", "RenderCollection", "HumanRendering", "VecMonitor", "VecCheckNan",
    "VecVideoRecorder",
)  # fmt: skip
_OWN_AGENT = "write an agent whose act does the same"


def is_model(thing: Any) -> bool:
    return hasattr(thing, "policy") and hasattr(thing, "get_vec_normalize_env")


class ModelAgent:
    """Plays a model's likeliest action, in its modes and through its `VecNormalize` and `VecFrameStack`.

    It asks the model about one board at a time, since torch rounds differently in batches of other sizes.
    """

    def __init__(self, model: Any, normalizer: Any = None) -> None:
        self.policy, env = model.policy, model.env
        masked = "action_masks" in inspect.signature(self.policy.predict).parameters
        if masked and (env is None or env.has_attr("action_masks")):
            raise UserError(f"the model's action masks come from its own environment; {_OWN_AGENT}")
        self._steps, self._space = _steps_of(model)
        if normalizer is not None:
            self._steps.append(_Normalizer(normalizer))
        if _saw_normalised(model) and not any(isinstance(step, _Normalizer) for step in self._steps):
            raise UserError(
                "the model learnt under VecNormalize, and needs its statistics. Load it into that wrapper, "
                f"or name the file that the wrapper's `save` wrote: model.zip{STATISTICS}FILE"
            )
        self._note = getattr((env or model).action_space, "task", {})
        refuse_newer_format(self._note, FORMAT, "the model")
        self.env_kwargs = recalled(self._note, MODES) if self._note else _modes_of(model)
        self.env_id = self._note.get("id") if self._note.get("id") in gym.registry else None
        self.training_cost = model.num_timesteps, None  # It has no record of what was simulated for it.
        self._memories: dict[int, dict[Any, Any]] = {}  # For each board, its frames and a recurrent state.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_memories": {}}

    def trained_on(self) -> dict[str, Any]:
        return recalled(self._note, GAMES) if self._note else {}

    def on_game_start(self, starts: np.ndarray, envs: PegVectorEnv) -> None:
        self._memories = {board: self._memories.get(board, {}) for board in np.flatnonzero(~starts).tolist()}

    def act(self, obs: Any, envs: PegVectorEnv) -> np.ndarray:
        """An action for each board. Raises a `ValueError` if `envs` is not in the modes of `env_kwargs`."""
        space, own = envs.single_observation_space, self.policy.action_space
        if own != envs.single_action_space:
            self._refuse(f"its actions are {own}, and would be misread as {envs.single_action_space}")
        if not self._reads(self._space, space):
            self._refuse("it saw other observations than these, as through a frame stack or another wrapper")
        actions: Any = create_empty_array(own, envs.num_envs)
        for board in np.flatnonzero(~envs.finished).tolist():
            seen, memory = _row(space, obs, board), self._memories.setdefault(board, {})
            for step in self._steps:
                seen = step(seen, memory)
            (actions[board],), memory["state"] = self.policy.predict(
                seen, memory.get("state"), deterministic=True
            )
        return actions

    def _reads(self, own: Any, given: Any) -> bool:
        if isinstance(own, spaces.Dict) and isinstance(given, spaces.Dict) and own.keys() == given.keys():
            return all(self._reads(own[key], given[key]) for key in own)
        # stable-baselines3 turns an image's axes, and VecNormalize changes its type.
        is_image = given.dtype == np.uint8 and (own.dtype == np.uint8 or bool(self._steps))
        return own == given or (is_image and own.shape in (given.shape, (given.shape[-1], *given.shape[:2])))

    def _refuse(self, reason: str) -> None:
        raise UserError(
            f"the agent needs the spaces that it learnt in: {reason}. Give its keywords, or {_OWN_AGENT}"
        )


def _row(space: spaces.Space[Any], obs: Any, board: int) -> Any:
    return mapped(space, lambda part: part[board : board + 1], obs)


class _Altering(ABC):  # noqa: B024
    """The wrappers that may change observations or actions. A class can be asked of another process."""

    @classmethod
    def __subclasshook__(cls, kind: Any) -> bool:
        return issubclass(kind, gym.ActionWrapper) or kind.reset.__qualname__.split(".")[0] not in _HARMLESS


class _Normalizer:
    """What a `VecNormalize` does. That cannot be pickled twice, as a cluster's scheduler would."""

    def __init__(self, wrapper: Any) -> None:
        self._kind: Any = type(wrapper)
        self._state = {
            key: value for key, value in vars(wrapper).items() if key not in ("venv", "class_attributes")
        }

    def __call__(self, obs: Any, memory: dict[Any, Any]) -> Any:
        vars(wrapper := self._kind.__new__(self._kind)).update(self._state)
        return wrapper.normalize_obs(obs)


class _FrameStack:
    """What a `VecFrameStack` does: zeros stand for the frames before a game's first."""

    def __init__(self, stack: Any) -> None:
        parts = getattr(stack, "sub_stacked_observations", {})
        self._axes = {key: part.stack_dimension for key, part in parts.items()} or stack.stack_dimension
        self._space, self._count = stack.observation_space, stack.n_stack

    def __call__(self, obs: Any, memory: dict[Any, Any]) -> Any:
        before = memory.get(self) or [mapped(self._space, np.zeros_like, obs)] * self._count
        memory[self] = [*before[1:], mapped(self._space, np.copy, obs)]
        return mapped(
            self._space, lambda axis, *frames: np.concatenate(frames, axis), self._axes, *memory[self]
        )


def _steps_of(model: Any) -> tuple[list[Any], spaces.Space[Any]]:
    """What a model's wrappers do to an observation, in order, and the space that they start from."""
    steps: list[Any] = []
    if (env := model.env) is None:
        return steps, model.observation_space
    vec_env, altering = require_extra("stable_baselines3.common.vec_env", "train"), ""
    while isinstance(env, vec_env.VecEnvWrapper):
        if isinstance(env, vec_env.VecNormalize):
            steps.append(_Normalizer(env))
        elif isinstance(env, vec_env.VecFrameStack):
            steps.append(_FrameStack(env.stacked_obs))
        elif steps if isinstance(env, vec_env.VecTransposeImage) else isinstance(env, _Altering):
            altering = type(env).__name__  # The policy itself transposes, but only as the last step.
        env = env.venv
    if altering or any(env.env_is_wrapped(_Altering)):
        raise UserError(
            f"a wrapper may change what the model sees or does: {altering or env.env_method('__str__')[0]}. "
            f"If it does, {_OWN_AGENT}. If not, save the model and judge the file"
        )
    return steps[::-1], env.observation_space


def _saw_normalised(model: Any) -> bool:
    """Told by its last observations, since it keeps raw ones too if off-policy or scaling only rewards."""
    raws, lasts, on_policy = model._last_original_obs, model._last_obs, not hasattr(model, "buffer_size")
    if raws is None or lasts is None:
        return raws is not None and on_policy
    boxes = model.observation_space
    if not isinstance(raws, dict):
        boxes, raws, lasts = {"": boxes}, {"": raws}, {"": lasts}
    for box, raw, last in ((boxes[key], raws[key], lasts[key]) for key in raws):
        if raw.shape != last.shape or not isinstance(box, spaces.Box):
            continue
        if _is_within(box, raw) and not _is_within(box, last):
            return True
        # Many standardised numbers are sure to spread out. Two raw observations share some, such as settings.
        spread = (last.min() < 0 and abs(last).max() > 1) or (on_policy and last.size < 64 and last.any())
        shared = (raw == last) & (last != 0) & (abs(last) != 1)  # A sign can be its own standard score.
        if spread and shared.sum() * 1000 < np.count_nonzero(last):
            return True
    return False


def _is_within(box: spaces.Box, values: np.ndarray) -> bool:
    return bool((values >= box.low).all() and (values <= box.high).all())


def _modes_of(model: Any) -> dict[str, Any]:
    """For a model that has no note of its task: its keywords, as far as its spaces tell."""
    space, actions = model.observation_space, model.action_space
    parts = getattr(space, "spaces", {})
    modes: dict[str, Any] = {
        "obs_mode": "features",
        "action_mode": "continuous",
        "timing": actions.shape == (4,),
    }
    if "mask" in parts:
        modes |= {"obs_mode": "pegs", "peg_rows": spaces.flatdim(space["mask"])}
    elif "shots" in parts:
        modes |= {"obs_mode": "preview", "preview_shots": space["shots"].shape[1]}
    elif len(space.shape or ()) == 3:
        size = space.shape[1:] if space.shape[0] == image.PLANES else space.shape[:2]
        modes |= {"obs_mode": "image", "image_size": size}
    if isinstance(actions, spaces.MultiDiscrete):
        modes |= {"action_mode": "bins", "action_bins": tuple(actions.nvec.tolist())}
    elif isinstance(actions, spaces.Discrete):
        modes["action_mode"] = "preview" if actions.n == modes.get("preview_shots") else "discrete"
    if modes["action_mode"] == "preview" and model._last_obs is not None:  # Its columns show their waits.
        modes["timing"] = bool(np.ptp(model._last_obs["shots"][:, 3]))
    return modes


def load_model(path: Path, allow_pickle: bool, statistics: Path | None = None) -> ModelAgent:
    """The .zip that any of stable-baselines3's algorithms saved."""
    if not allow_pickle:
        raise UserError(
            f"{path}: a stable-baselines3 .zip is read by unpickling, which runs any code that its author "
            "put in it. If you trust the file, pass --allow-pickle"
        )
    saving = require_extra("stable_baselines3.common.save_util", "train")
    try:
        data, parameters, _ = saving.load_from_zip_file(path, device="cpu")
        model = SimpleNamespace(**{"env": None, "_last_obs": None, "_last_original_obs": None} | data)
        options = model.policy_kwargs | ({"use_sde": True} if data.get("use_sde") else {})
        model.policy = model.policy_class(
            model.observation_space, model.action_space, lambda _: 0.0, **options
        )
        model.policy.load_state_dict(parameters["policy"])
    except Exception as error:
        raise UserError(f"{path}: not a model that stable-baselines3 can load: {error!r}") from error
    statistics = statistics or (_statistics_beside(path) if _saw_normalised(model) else None)
    try:
        return ModelAgent(model, statistics and _read_statistics(statistics, model))
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _statistics_beside(path: Path) -> Path | None:
    """Under the names that `CheckpointCallback`, RL Zoo and stable-baselines3's manual give them."""
    names = [re.sub(r"(\d+_steps)$", r"vecnormalize_\1", path.stem) + ".pkl"]
    names += [f"{config.parent.name}/vecnormalize.pkl" for config in path.parent.glob("*/config.yml")]
    if len(list(path.parent.glob("*.zip"))) == 1:  # Or they may be another model's.
        names += ["vecnormalize.pkl", "vec_normalize.pkl"]
    return next(filter(Path.is_file, map(path.parent.joinpath, names)), None)


def _read_statistics(path: Path, model: Any) -> Any:
    try:
        normalizer = pickle.loads(path.read_bytes())
        fits = normalizer.observation_space == model.observation_space or not normalizer.norm_obs
    except Exception as error:
        raise UserError(f"cannot read {path} as a saved VecNormalize: {error}") from error
    if not fits:
        raise UserError(f"{path} holds the VecNormalize statistics of other observations than the model's")
    return normalizer

"""The environments' ids. Registering one imports nothing of the kernel."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from pegenv.errors import UserError, require_extra

CLASSIC = "pegenv/Classic-v0"
_ENTRY_POINT = "pegenv.envs.single:PegEnv"


def register(env_id: str, board: Any = None, **defaults: Any) -> None:
    """Registers an id, single and vector, whose keywords default to these: usually your own boards."""
    if board is not None:
        from pegenv.envs.source import read_boards

        # Read now and kept as plain data, so that the id outlives the files and its spec fits in JSON.
        defaults["board"] = [each.to_dict() for each in read_boards(board)]
    limit = defaults.pop("max_episode_steps", None)
    if limit is not None:
        from pegenv.envs.options import read_step_limit

        limit = read_step_limit(limit)
    gym.register(
        env_id,
        _ENTRY_POINT,
        vector_entry_point="pegenv.envs.vector:PegVectorEnv",
        max_episode_steps=limit,
        kwargs=defaults,
    )


def spec_of(env_id: str) -> gym.envs.registration.EnvSpec:
    try:
        spec = gym.spec(env_id.removeprefix("pegenv:"))
    except gym.error.Error as error:
        raise UserError(str(error)) from None
    if spec.entry_point != _ENTRY_POINT:
        raise UserError(f"{env_id} is not a pegenv environment")
    return spec


def keywords_of(env_id: str, /, **changes: Any) -> dict[str, Any]:
    """The defaults that one of this package's ids was registered with, under some changes.

    As in `gymnasium.make`, a `max_episode_steps` of None leaves the id's own limit.
    """
    spec = spec_of(env_id)
    keywords = spec.kwargs | changes
    if keywords.get("max_episode_steps") is None and spec.max_episode_steps is not None:
        keywords["max_episode_steps"] = spec.max_episode_steps
    return keywords


def parallel_env(env_id: str = CLASSIC, players: int | Sequence[str] = 2, **keywords: Any) -> Any:
    """A PettingZoo `ParallelEnv` for two or three players: a count, or each one's kind of ball."""
    require_extra("pettingzoo", "multi")
    from pegenv.envs.parallel import PegParallelEnv

    return PegParallelEnv(players, **keywords_of(env_id, **keywords))

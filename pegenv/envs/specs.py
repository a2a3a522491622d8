"""An environment's `spec`, with keywords that JSON can hold."""

import dataclasses
import os
from collections.abc import Sequence
from enum import Enum
from typing import Any

from gymnasium.envs.registration import EnvSpec, registry

from pegenv.boards import Board
from pegenv.envs.task.levels import refuse_unused
from pegenv.support.tables import plain


class PlainSpec:
    """The attribute `spec`. Gymnasium assigns one that holds the keywords as the user gave them.

    They are converted when it is first read, since that takes long for many boards.
    """

    def __get__(self, env: Any, owner: type | None = None) -> EnvSpec | None:
        spec = None if env is None else vars(env).get("spec")
        if spec is not None and spec is not vars(env).get("_plain_spec"):
            keywords = {key: _as_data(value) for key, value in spec.kwargs.items() if key != "board"}
            if "board" in spec.kwargs:
                keywords["board"] = _boards_as_data(spec.kwargs["board"], env._batch.levels.given)
            spec = env._plain_spec = vars(env)["spec"] = dataclasses.replace(spec, kwargs=keywords)
        return spec

    def __set__(self, env: Any, spec: EnvSpec | None) -> None:
        """Only now does an environment learn its id, and so which of its keywords the user chose."""
        # A stored spec has an equal id, but not the very same. It opens, whatever it was made with.
        if spec is not None and spec.id in registry and spec.id is registry[spec.id].id:
            refuse_unused(spec.kwargs, registry[spec.id].kwargs)
        if spec is not None and spec.kwargs.get("max_episode_steps", -1) is None:
            env.max_episode_steps = spec.max_episode_steps  # `make_vec` lets None lift it, unlike `make`.
        vars(env)["spec"] = spec
        env._batch.note.update(id=spec and spec.id, max_episode_steps=getattr(env, "max_episode_steps", None))


def _as_data(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else plain(value)


def _boards_as_data(given: Any, boards: Sequence[Board]) -> Any:
    """Paths stay paths, and a generator stays as it is. Anything else is written out."""
    if callable(given):
        return given
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    if isinstance(given, list | tuple) and all(isinstance(entry, str | os.PathLike) for entry in given):
        return [os.fspath(entry) for entry in given]
    return [board.to_dict() for board in boards] or None

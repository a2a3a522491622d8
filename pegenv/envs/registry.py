"""The environments' ids. Registering one imports nothing of the kernel."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import gymnasium as gym

from pegenv.envs.keywords import Boards, Keywords, KeywordsButBoard, VectorKeywords
from pegenv.support.errors import UserError, quote, require_extra

if TYPE_CHECKING:
    from pegenv.envs.parallel import PegParallelEnv
    from pegenv.envs.self_play import PegSelfPlayEnv

CLASSIC = "pegenv/Classic-v0"
_ENTRY_POINT = "pegenv.envs.single:PegEnv"

# A released id names its whole task, so a change of default cannot reach it. A new version is a new line.
# `split` and `shot_noise` stay unsaid: `evaluate` would take them for the user's choice.
_V0: KeywordsButBoard = {
    "preset": "normal", "action_mode": "continuous", "obs_mode": "features", "reward_mode": "score",
    "reward_scale": 1.0,
}  # fmt: skip
RELEASED_IDS: dict[str, KeywordsButBoard] = {
    CLASSIC: {**_V0, "family": "classic"},
    "pegenv/Siege-v0": {**_V0, "family": "siege"},
    "pegenv/Campaign-v0": {**_V0, "family": "campaign"},
    "pegenv/Arcade-v0": {**_V0, "family": "arcade"},
    "pegenv/Arcade-v1": {
        **_V0,
        "family": "arcade",
        "physics": 2,
        "obs_mode": "preview",
        "preview_shots": 256,
    },
}


def register_released_ids() -> None:
    for env_id, defaults in RELEASED_IDS.items():
        register(env_id, **defaults)


def register(
    env_id: str,
    board: Boards = None,
    *,
    max_episode_steps: int | None = None,
    **defaults: Unpack[KeywordsButBoard],
) -> None:
    """Registers an id, single and vector: `register("mine/Castles-v0", board="boards/", shot_noise=1)`.

    Args:
        env_id: A Gymnasium id.
        board: A `Board`, a file, a folder or a list of them. They are read now, and the id outlives them.
            Or a generator: a function from a level's number to a `Board`.
        max_episode_steps: Truncates a game after so many shots.
        **defaults: The id's values for the environments' keywords, checked when one is made.

    Raises:
        ValueError: A board cannot be read, `family` or `split` has no effect, or the step limit is wrong.
    """
    keywords: dict[str, Any] = dict(defaults)
    if board is not None or "split" in keywords:
        from pegenv.envs.task.levels import read_boards, refuse_unused

        refuse_unused(keywords | {"board": board}, {})
    if board is not None:
        # Written out, so that its spec fits in JSON. A generator stays as it is.
        keywords["board"] = [each.to_dict() for each in read_boards(board)] or board
    if max_episode_steps is not None:
        from pegenv.envs.options import read_step_limit

        max_episode_steps = read_step_limit(max_episode_steps)
    gym.register(
        env_id,
        _ENTRY_POINT,
        vector_entry_point="pegenv.envs.vector:PegVectorEnv",
        max_episode_steps=max_episode_steps,
        kwargs=keywords,
    )


def spec_of(env_id: str) -> gym.envs.registration.EnvSpec:
    if not isinstance(env_id, str):
        raise UserError(f"the id must be a name such as 'pegenv/Arcade-v1', not {quote(env_id)}")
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
    from pegenv.envs.task.levels import refuse_unused

    spec = spec_of(env_id)
    refuse_unused(keywords := spec.kwargs | changes, spec.kwargs)
    if keywords.get("max_episode_steps") is None and spec.max_episode_steps is not None:
        keywords["max_episode_steps"] = spec.max_episode_steps
    return keywords


def parallel_env(
    env_id: str = CLASSIC,
    players: int | Sequence[str] = 2,
    *,
    turns: bool = True,
    standing: bool = False,
    max_episode_steps: int | None = None,
    **keywords: Unpack[Keywords],
) -> "PegParallelEnv":
    """A PettingZoo `ParallelEnv` of several players on one board.

    Args:
        env_id: The id whose levels and defaults are used.
        players: 2 or 3, or each player's kind of ball, such as `["normal", "heavy"]`.
        turns: Fire one at a time from the same rail. False fires together from sides that are far from even.
        standing: Show each player its lead, and whose turn it is, beside its observation.
        max_episode_steps: Truncates a game after so many shots, in place of the id's own limit.
        **keywords: The environments' keywords.

    Raises:
        ValueError: The id or a keyword is unknown, a value is wrong, or the extra `multi` is missing.
    """
    require_extra("pettingzoo", "multi")
    from pegenv.envs.parallel import PegParallelEnv

    chosen = keywords_of(env_id, max_episode_steps=max_episode_steps, **keywords)
    return PegParallelEnv(players, turns=turns, standing=standing, **chosen)


def self_play_env(
    env_id: str = CLASSIC,
    num_games: int = 1,
    players: int | Sequence[str] = 2,
    *,
    turns: bool = True,
    standing: bool = False,
    **keywords: Unpack[VectorKeywords],
) -> "PegSelfPlayEnv":
    """Many games of `parallel_env` as one Gymnasium vector environment, with a row for each player of each.

    Args:
        env_id: The id whose levels and defaults are used.
        num_games: The number of boards.
        players: 2 or 3, or each player's kind of ball.
        turns: As for `parallel_env`.
        standing: As for `parallel_env`.
        **keywords: The environments' keywords, `num_threads` and `max_episode_steps`.

    Raises:
        ValueError: The id or a keyword is unknown, or a value is wrong.
    """
    from pegenv.envs.self_play import PegSelfPlayEnv

    return PegSelfPlayEnv(num_games, players, turns, standing, **keywords_of(env_id, **keywords))

"""What an agent is, and how one is found from the text that names it."""

import inspect
import os
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import pydantic
from numpy.typing import ArrayLike

from pegenv.envs.task.plug_ins import imported, is_import_path
from pegenv.envs.vector import PegVectorEnv
from pegenv.sb3_agent import STATISTICS, ModelAgent, is_model, load_model
from pegenv.support.errors import UserError, quote, suggest

TrainingCost = tuple[int | None, int | None]


@runtime_checkable
class Agent(Protocol):
    """Anything that chooses one action for each board of a batch.

    Four attributes are optional. `env_kwargs` holds the keywords that the agent wants its environment made
    with, such as `obs_mode` and `action_mode`. `env_id` is where it is evaluated unless told otherwise.
    `tremor` is its own shot noise, as a multiple of the noise that it is asked to play with.
    `training_cost` is the shots that it played in training and those that it simulated, or None for either.

    So are three methods. `wrap_envs(envs)` returns the vector environment inside the wrappers that the agent
    plays through. `on_game_start(starts, envs)` comes before a game's first `act`, with a mask of the boards
    on which one starts, so that an agent can keep state for each board. `trained_on()` returns the
    keywords of the games that it is evaluated and watched on unless others are named, such as `board`.
    """

    def act(self, obs: Any, envs: PegVectorEnv) -> ArrayLike:
        """An action for each of the observations. `envs` is their vector environment, to plan with."""


def env_kwargs_of(agent: Agent) -> dict[str, Any]:
    """The keywords that an agent wants its environment made with."""
    keywords = getattr(agent, "env_kwargs", None)
    if keywords is None:
        return {}
    if not isinstance(keywords, Mapping) or not all(isinstance(key, str) for key in keywords):
        raise UserError(f"the agent's env_kwargs must be a dictionary of keywords, not {quote(keywords)}")
    return dict(keywords)


def training_cost_of(agent: Agent) -> TrainingCost:
    cost = getattr(agent, "training_cost", (None, None))
    try:
        return pydantic.TypeAdapter(TrainingCost).validate_python(cost)
    except pydantic.ValidationError:
        raise UserError(f"the agent's training_cost must be two whole numbers, not {quote(cost)}") from None


@cache  # A look reads every installed package's metadata.
def _built_ins() -> EntryPoints:
    return entry_points(group="pegenv.agents")


def built_in_agents() -> list[str]:
    return sorted(_built_ins().names)


def load_agent(spec: str | Path, allow_pickle: bool = False) -> Agent:
    """Make the agent that `spec` names.

    Args:
        spec: A built-in name with optional settings (`search:shots=8,objective=win`), a trained model's file
            or run folder, or `module:attribute`: an agent, or a class or function that makes one.
            `model.zip:vecnormalize=FILE` names a stable-baselines3 model and its statistics.
        allow_pickle: Accept a model that can only be read by unpickling or importing, which may run code.

    Returns:
        The agent. Make its environment with its `env_kwargs`.

    Raises:
        ValueError: There is no such agent, or it cannot be loaded.
    """
    if isinstance(spec, Path):
        return _load_trained(spec, allow_pickle)
    if STATISTICS in spec:
        model, statistics = map(Path, spec.split(STATISTICS, 1))
        return load_model(model, allow_pickle, statistics)
    name, _, options = spec.partition(":")
    for entry in _built_ins().select(name=name):
        factory = entry.load()
        return factory(**_parse_options(name, options, factory))
    if os.path.exists(spec):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return _load_trained(Path(spec), allow_pickle)
    if is_import_path(spec):
        return _import_agent(spec)
    raise UserError(
        f"there is no agent or file {quote(spec)}; {suggest(name, built_in_agents())}\n"
        "An agent is a built-in name, a trained model's file or run folder, or module:attribute."
    )


def _parse_options(name: str, text: str, factory: Callable[..., Agent]) -> dict[str, Any]:
    """Turn `a=1,b=x` into keywords, converted and checked by the annotations of `factory`."""
    parameters = inspect.signature(factory, eval_str=True).parameters if text else {}
    options = {}
    for option in filter(None, text.split(",")):
        key, equals, value = (part.strip() for part in option.partition("="))
        if key not in parameters or not equals:
            known = ", ".join(f"{key}=..." for key in parameters) or "no options"
            raise UserError(f"cannot read the option {quote(option)}: the agent {name} takes {known}")
        if key in options:
            raise UserError(f"agent {name}: the option {key} is given twice; keep one")
        annotation = parameters[key].annotation
        kind = Any if annotation is inspect.Parameter.empty else annotation
        try:
            options[key] = pydantic.TypeAdapter(kind).validate_python(value)
        except pydantic.ValidationError as error:
            raise UserError(f"agent {name}, option {key}={value}: {error.errors()[0]['msg']}") from None
    return options


def _load_trained(path: Path, allow_pickle: bool) -> Agent:
    """Ask each installed loader in turn; one that does not know the format returns None."""
    for entry in entry_points(group="pegenv.agent_loaders"):
        if (agent := entry.load()(path, allow_pickle)) is not None:
            return agent
    if path.suffix.lower() == ".zip":
        return load_model(path, allow_pickle)
    raise UserError(f"{path} is not a trained model or a run folder")


def _import_agent(spec: str) -> Agent:
    try:
        found = imported(spec)
        if inspect.isclass(found) or (callable(found) and not isinstance(found, Agent)):
            found = found()
    except Exception as error:
        raise UserError(f"cannot load the agent {spec}: {type(error).__name__}: {error}") from error
    if is_model(found) and not isinstance(found, Agent):
        return ModelAgent(found)
    if not isinstance(found, Agent):
        raise UserError(f"{spec} is not an agent: it has no method act(obs, envs)")
    return found

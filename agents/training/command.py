"""`pegenv train`: train an agent from a recipe."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pegenv.toolkit import (
    JsonFlag,
    UserError,
    command_line,
    is_import_path,
    print_json,
    progress_bar,
    require_extra,
    say,
    tell,
)

from ..modes import Modes
from ..policies.archive import Archive, Row, load_archive
from ..policies.recipe import SHIPPED, Recipe
from ..policies.trained import archive_of
from .recipe_files import built_in_recipes, load_recipe, overridden, playing, recipe_from, recipe_path
from .run_folder import (
    AGENT_FILE,
    CHECKPOINT_FILE,
    RECIPE_FILE,
    check_inputs_are_safe,
    check_unused,
    locked,
    same_file,
)

DEFAULT_RECIPE = "previews"
RECIPE_FOR_NETWORK = {
    "previews": "previews",
    "lanes": "ppo-lanes",
    "afterstates": "planner",
    "stock": "ppo-bins",
}
CONFIG_HELP = f"A recipe's file, or one of {', '.join(built_in_recipes())}. By default {DEFAULT_RECIPE}."


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder: agent, checkpoint and logs.")],
    config: Annotated[str | None, typer.Argument(metavar="CONFIG", help=CONFIG_HELP)] = None,
    env: Annotated[
        str | None, typer.Option(metavar="ID", help="What to play, such as pegenv/Arcade-v1 or siege.")
    ] = None,
    board: Annotated[
        list[str] | None,
        typer.Option("--board", metavar="BOARD", help="Play this file, folder or level. Repeatable."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="AGENT", help="Start from a run, or from generalist, planner or ppo."),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Shots to train for, instead of the recipe's.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same agent.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in ppo.gamma=0.5. Repeatable."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    device: Annotated[str, typer.Option(metavar="NAME", help="Torch's device, such as cuda or mps.")] = "cpu",
    as_json: JsonFlag = False,
) -> None:
    """Train an agent. Ctrl-C saves the run, and --resume goes on with it.

    Examples:
      # Learn Classic, in half a minute.
      pegenv train --out runs/first
      # Learn a board of your own, starting from the shipped agent.
      pegenv train --out runs/mine --board mine.toml --from generalist
      # A short run of another recipe.
      pegenv train siege --out runs/siege --steps 200000
    """
    flags = {"steps": steps, "seed": seed}
    overrides = [*(settings or []), *(f"{key}={value}" for key, value in flags.items() if value is not None)]
    out = Path(os.path.expanduser(out))
    recipe_file = recipe_path(config) if config else None
    with locked(out):
        checkpoint = _checkpoint_in(out) if resume else None
        recipe = checkpoint.recipe if checkpoint and not config else load_recipe(config or DEFAULT_RECIPE)
        if start:
            recipe = _starting_from(start, recipe, bool(config or checkpoint))
        recipe = overridden(playing(recipe, env, board), overrides)
        if checkpoint:
            _refuse_changes(checkpoint.recipe, recipe)
        else:
            check_unused(out, recipe)
        check_inputs_are_safe(out, recipe, recipe_file)
        final = train_in_view(recipe, out, checkpoint, same_file(recipe_file, out / RECIPE_FILE), device)
    result = {"agent": str(out / AGENT_FILE), **final.history[-1]} if final.history else {}
    if as_json:
        print_json(result)
    else:
        say(f"Trained for {final.steps:,} steps. Next: {command_line(['pegenv', 'eval', _typed(out)])}")


def _checkpoint_in(folder: Path) -> Archive:
    if not (folder / CHECKPOINT_FILE).exists():
        raise UserError(f"{folder}: there is no run to resume; leave out --resume to start one")
    return load_archive(folder / CHECKPOINT_FILE)


def _starting_from(agent: str, recipe: Recipe, chosen: bool) -> Recipe:
    """With the agent's network and modes. Unless the user has `chosen` the recipe, it is one that suits."""
    start = agent if agent in SHIPPED else str(Path(os.path.expanduser(agent)).absolute())
    theirs = archive_of(start).recipe
    if not chosen:
        recipe = load_recipe("dqn" if theirs.dqn else RECIPE_FOR_NETWORK[theirs.policy.network])
    if (theirs.policy.network, bool(theirs.dqn)) != (recipe.policy.network, bool(recipe.dqn)):
        raise UserError(f"{agent} has another kind of network than this recipe trains; leave out the recipe")
    if is_import_path(own := theirs.env.obs_mode) and own != recipe.env.obs_mode:
        raise UserError(f"{agent} observes through the code {own}; if you trust it, give a recipe that does")
    env = recipe.env.model_dump(exclude=set(Modes.__annotations__)) | theirs.env.modes()
    return recipe_from({**recipe.to_dict(), "start": start, "env": env, "policy": theirs.policy}, agent)


def _refuse_changes(saved: Recipe, asked: Recipe) -> None:
    """Repeating the first command's arguments is fine; only `steps` may differ."""
    if changed := [key for key, value in asked if key != "steps" and value != getattr(saved, key)]:
        raise UserError(
            f"a resumed run can change only its steps, and this changes {', '.join(changed)}; "
            "give just --out, --resume and --steps, or start a new run"
        )


def train_in_view(
    recipe: Recipe,
    folder: Path,
    checkpoint: Archive | None = None,
    keep_recipe_file: bool = False,
    device: str = "cpu",
) -> Archive:
    """Train with a progress bar and a line for each evaluation."""
    for module in ("stable_baselines3", "tensorboard", "matplotlib"):
        require_extra(module, "train")
    from . import run

    done = checkpoint.steps if checkpoint else 0

    def show(state: Archive) -> None:
        nonlocal done
        advance(state.steps - done)
        done = state.steps
        if state.just_evaluated:
            tell(_describe(state.history[-1]))

    try:
        with _ending_cleanly(), progress_bar("Training", recipe.steps - done) as advance:
            return run.train(recipe, folder, checkpoint, show, keep_recipe_file, device)
    except KeyboardInterrupt:
        if (folder / CHECKPOINT_FILE).exists():
            words = ["pegenv", "train", "--out", _typed(folder), "--resume"]
            tell(f"Stopped. To go on: {command_line(words)}")
        raise


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    # A scheduler's SIGTERM saves the run, as Ctrl-C does.
    handler, hook = signal.signal(signal.SIGTERM, signal.default_int_handler), threading.excepthook
    # On a full disk TensorBoard's thread prints its error, and then raises it again in ours.
    threading.excepthook = lambda failure: isinstance(failure.exc_value, OSError) or hook(failure)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, handler)
        threading.excepthook = hook


def _describe(row: Row) -> str:
    return (
        f"{row['steps']:>11,} steps {row['cpu_seconds']:>5.0f} s of CPU   "
        f"validation: wins {row['win_rate']:>6.1%}, score {row['mean_score']:>6,.0f}"
    )


def _typed(folder: Path) -> str:
    """The folder as the user would type it. With a slash, `ppo` is not taken for the built-in agent."""
    return str(folder) if len(folder.parts) > 1 else f".{os.sep}{folder}"

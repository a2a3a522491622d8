"""`pegenv train`: train an agent from a recipe."""

import shlex
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from pegenv.cli import common
from pegenv.cli.common import JsonFlag, err, plain, print_json
from pegenv.errors import UserError, require_extra

from .archive import Archive, Row, load_archive
from .recipe import Recipe
from .recipe_files import built_in_recipes, load_recipe, overridden
from .trained import AGENT_FILE, CHECKPOINT_FILE, RECIPE_FILE

DEFAULT_RECIPE = "ppo-lanes"
CONFIG_HELP = f"A recipe's file, or one of {', '.join(built_in_recipes())}. By default {DEFAULT_RECIPE}."


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder: agent, checkpoint and logs.")],
    config: Annotated[str | None, typer.Argument(metavar="[CONFIG]", help=CONFIG_HELP)] = None,
    steps: Annotated[int | None, typer.Option(help="Shots to train for, instead of the recipe's.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same agent.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in ppo.gamma=0.5. Repeatable."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Train an agent. Ctrl-C saves the run, and --resume goes on with it."""
    flags = {"steps": steps, "seed": seed}
    overrides = [*(settings or []), *(f"{key}={value}" for key, value in flags.items() if value is not None)]
    checkpoint = _checkpoint_in(out, resume)
    if checkpoint:
        recipe = _resumed_recipe(checkpoint.recipe, config, overrides)
    else:
        recipe = load_recipe(config or DEFAULT_RECIPE, overrides)
    final = train_in_view(recipe, out, checkpoint)
    result = {"agent": str(out / AGENT_FILE), **final.history[-1]} if final.history else {}
    if as_json:
        print_json(result)
    else:
        common.out.print(
            f"Trained for {final.steps:,} steps. Next: pegenv eval {_typed(out)}", soft_wrap=True
        )


def _checkpoint_in(folder: Path, resume: bool) -> Archive | None:
    path = folder / CHECKPOINT_FILE
    if resume and not path.exists():
        raise UserError(f"{folder}: there is no run to resume; leave out --resume to start one")
    if not resume and (path.exists() or (folder / AGENT_FILE).exists()):
        raise UserError(
            f"{folder} already holds a run; add --resume to go on with it, or choose another --out"
        )
    if not resume and (folder / RECIPE_FILE).exists():
        raise UserError(f"{folder} holds a {RECIPE_FILE}, which the run would replace; choose another --out")
    return load_archive(path) if resume else None


def _resumed_recipe(saved: Recipe, config: str | None, overrides: list[str]) -> Recipe:
    """The run's own recipe. Repeating the first command's arguments is fine; only `steps` may differ."""
    asked = load_recipe(config, overrides) if config else overridden(saved, overrides)
    if changed := [key for key, value in asked if key != "steps" and value != getattr(saved, key)]:
        raise UserError(
            f"a resumed run can change only its steps, and this changes {', '.join(changed)}; "
            "give just --out, --resume and --steps, or start a new run"
        )
    return asked


def train_in_view(recipe: Recipe, folder: Path, checkpoint: Archive | None = None) -> Archive:
    """Train with a progress bar and a line for each evaluation."""
    for module in ("stable_baselines3", "tensorboard", "matplotlib"):
        require_extra(module, "train")
    from .training import run

    try:
        with _ending_like_ctrl_c(), _progress(recipe, checkpoint) as show:
            return run.train(recipe, folder, checkpoint, show)
    except KeyboardInterrupt:
        if (folder / CHECKPOINT_FILE).exists():
            err.print(f"Stopped. To go on: pegenv train --out {_typed(folder)} --resume", soft_wrap=True)
        raise


@contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """A scheduler's SIGTERM saves the run too."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress(recipe: Recipe, checkpoint: Archive | None) -> Iterator[Callable[[Archive], None]]:
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("Starting", total=recipe.steps, completed=checkpoint.steps if checkpoint else 0)

        def show(state: Archive) -> None:
            stage, _ = recipe.stage_at(state.steps)
            bar.update(task, description=f"Training ({stage})", completed=state.steps)
            if state.history and state.history[-1]["steps"] == state.steps:
                err.print(_describe(state.history[-1]), soft_wrap=True)

        yield show


def _describe(row: Row) -> str:
    return (
        f"{row['steps']:>11,} steps {row['cpu_seconds']:>5.0f} s of CPU   "
        f"validation: wins {row['win_rate']:>6.1%}, score {row['mean_score']:>6,.0f}"
    )


def _typed(folder: Path) -> str:
    """The folder as the user would type it. With a slash, `ppo` is not taken for the built-in agent."""
    text = str(folder)
    return plain(shlex.quote(text if len(folder.parts) > 1 else f"./{text}"))

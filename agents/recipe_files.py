"""Finding a recipe, reading it, and changing its settings from the command line."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from pegenv.errors import UserError, quote, suggest
from pegenv.files import read_table, refuse_newer_format
from pegenv.tables import validate, within

from .recipe import Recipe


def built_in_recipes() -> dict[str, Path]:
    """The recipes of `configs/`, by name."""
    folder = Path(str(files(f"{__package__}.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recipe(config: str | Path, overrides: Iterable[str] = ()) -> Recipe:
    """Read a recipe's file or a built-in recipe, then apply overrides such as `ppo.gamma=0.5`."""
    path, built_in = Path(config), built_in_recipes()
    if not path.is_file() and str(config) in built_in:
        path = built_in[str(config)]
    elif not path.exists():
        raise UserError(f"there is no recipe or file {quote(str(config))}; {suggest(path.stem, built_in)}")
    table = read_table(path)
    _anchor_boards(table, path.parent)
    return overridden(recipe_from(table, path), overrides)


def recipe_from(table: dict[str, Any], source: object) -> Recipe:
    try:
        refuse_newer_format(table)
    except UserError as error:
        raise UserError(within(source, error)) from None
    return validate(Recipe, table, source)


def overridden(recipe: Recipe, overrides: Iterable[str]) -> Recipe:
    """The recipe with each `key=value` or `section.key=value` applied."""
    table = recipe.to_dict()
    for override in overrides:
        name, equals, text = override.partition("=")
        section, _, key = name.strip().rpartition(".")
        keys = table.setdefault(section, {}) if section else table
        if not equals or not isinstance(keys, dict):
            raise UserError(f"cannot read the setting {quote(override)}; write it like ppo.gamma=0.5")
        keys[key] = _value_of(text)
    _anchor_boards(table, Path.cwd())
    return recipe_from(table, "on the command line")


def _value_of(text: str) -> Any:
    """A TOML value, or else the text itself, so that words need no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def _anchor_boards(table: dict[str, Any], folder: Path) -> None:
    """Make `env.board` a list of absolute paths, so that a run resumes from any working folder."""
    env = table.get("env")
    if isinstance(env, dict) and isinstance(boards := env.get("board"), str | list):
        env["board"] = [
            str((folder / board).absolute()) if isinstance(board, str) else board
            for board in ([boards] if isinstance(boards, str) else boards)
        ]

"""Finding a recipe, reading it, and changing its settings from the command line."""

import os
import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from pegenv.toolkit import UserError, env_id_for, quote, read_table, refuse_newer_format, suggest, validate

from ..policies.recipe import FORMAT, SHIPPED, Recipe

_WHAT_IS_PLAYED = {"more", "generator", "num_levels", "start_level"}
_LEVELS = re.compile(r"campaign|[\w.:]{2,}:\d+(-\d+)?")


def built_in_recipes() -> dict[str, Path]:
    """The recipes of `configs/`, by name."""
    folder = Path(str(files("pegenv_agents.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def recipe_path(config: str | Path) -> Path:
    """The file of a recipe that is given by its path, or by a built-in name."""
    path, built_in = Path(os.path.expanduser(str(config))), built_in_recipes()
    if not path.is_file() and str(config) in built_in:
        return built_in[str(config)]
    if not path.exists():
        raise UserError(f"there is no recipe or file {quote(str(config))}; {suggest(path.stem, built_in)}")
    return path


def load_recipe(config: str | Path, overrides: Iterable[str] = ()) -> Recipe:
    """Read a recipe's file or a built-in recipe, then apply overrides such as `ppo.gamma=0.5`."""
    path = recipe_path(config)
    table = read_table(path)
    _resolve_paths(table, path.parent)
    return overridden(recipe_from(table, path), overrides)


def recipe_from(table: dict[str, object], source: object) -> Recipe:
    refuse_newer_format(table, FORMAT, source)
    env = table.get("env")
    if isinstance(env, dict) and isinstance(ids := env.get("more_ids"), list):  # Of format 1.
        more = env.get("more", [])
        env["more"] = [*({"id": each} for each in ids), *more] if isinstance(more, list) else more
        del env["more_ids"]
    if table.get("format") == 1 and isinstance(distil := table.get("distil"), dict):  # Teachers then scored.
        name, _, options = str(distil.get("teacher", "search")).partition(":")
        if name in ("search", "guided") and "objective" not in options:
            distil["teacher"] = f"{name}:{options}{',' * bool(options)}objective=score"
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
    _resolve_paths(table, Path.cwd())
    return recipe_from(table, "on the command line")


def playing(recipe: Recipe, env_id: str | None, boards: list[str] | None) -> Recipe:
    """The recipe on another id or on other boards, in place of all that it would have played."""
    if not (env_id or boards):
        return recipe
    table = recipe.to_dict()
    table["env"] = env = recipe.env.model_dump(mode="json", exclude=_WHAT_IS_PLAYED, exclude_none=True)
    env |= {"id": env_id_for(None, env_id or recipe.env.id), "board": boards or None}
    if boards:
        env.get("vary", {}).pop("stretch", None)  # A designer's board is never stretched.
    _resolve_paths(table, Path.cwd())
    return recipe_from(table, "on the command line")


def _value_of(text: str) -> object:
    """A TOML value, or else the text itself, so that words need no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def _resolve_paths(table: dict[str, object], folder: Path) -> None:
    """Expand `~`, and make `env.board` a list of absolute paths, so that a run resumes from any folder."""
    env, distil = table.get("env"), table.get("distil")
    if isinstance(distil, dict) and isinstance(distil.get("teacher"), str):
        distil["teacher"] = os.path.expanduser(distil["teacher"])
    if isinstance(env, dict) and isinstance(boards := env.get("board"), str | list):
        env["board"] = [
            _found(board, folder) if isinstance(board, str) else board
            for board in ([boards] if isinstance(boards, str) else boards)
        ]
    if isinstance(start := table.get("start"), str) and start not in SHIPPED:
        table["start"] = _found(start, folder)


def _found(name: str, folder: Path) -> str:
    path = folder / os.path.expanduser(name)
    return name if _LEVELS.fullmatch(name) and not path.exists() else str(path.absolute())

"""The public names, keywords and flags, as plain data.

`python -m tests.released.surface` prints those that the manual shows. `tests/data/surface.json` is what it
printed at the last release.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import re
from pathlib import Path
from unittest import mock

import gymnasium as gym

import pegenv
from pegenv.cli import main

COMMANDS = (
    "eval", "rate", "compare", "tune", "generate", "map", "check", "show", "export", "play", "watch",
    "replay", "train", "benchmark", "people", "list",
)  # fmt: skip


def parameters_of(function):
    """Each as `[name, how it is passed, whether it is required]`."""
    parameters = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, each.default is each.empty] for each in parameters]


def own_members(kind):
    """The public names that a class has from this project, and not from a library's base class."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("pegenv")]
    names = {name for base in ours for name in vars(base)} | set(getattr(kind, "model_fields", ()))
    names |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def public_objects():
    """What `pegenv` exports, and the classes of what those return."""
    board = pegenv.make_level("siege", 0)
    envs = gym.make_vec("pegenv/Classic-v0", 1).unwrapped
    envs.reset(seed=0)
    rating, evaluation = pegenv.rate(board, "random", games=2), pegenv.evaluate("random", games=2)
    results = {
        "env": gym.make("pegenv/Classic-v0").unwrapped,
        "vector env": envs,
        "sb3 env": pegenv.sb3.make_vec_env(),
        "parallel env": pegenv.parallel_env(),
        "peg": board.pegs[0],
        "fixture": board.fixtures[0],
        "shot result": pegenv.Game(board).shoot(0, 0, 0),
        "previews": envs.preview(envs.random_shots(1)),
        "status": envs.status(),
        "rating": rating,
        "tally": rating.total,
        "evaluation": evaluation,
        "games": evaluation.games,
        "estimate": evaluation.win_rate,
    }
    exported = {name: getattr(pegenv, name) for name in pegenv.__all__}
    return exported | {"sb3.make_vec_env": pegenv.sb3.make_vec_env} | {k: type(v) for k, v in results.items()}


def python_surface():
    """Each name with its parameters, or with None if it is not called."""
    found = {}
    for name, thing in public_objects().items():
        built = name in ("Game", "env", "vector env")
        found[name] = parameters_of(thing) if inspect.isfunction(thing) or built else None
        for member in own_members(thing) if inspect.isclass(thing) else ():
            value = getattr(thing, member, None)
            found[f"{name}.{member}"] = parameters_of(value) if callable(value) else None
    return found


def flags_of(command):
    with (
        mock.patch.dict(os.environ, COLUMNS="300"),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.suppress(SystemExit),
    ):
        main([command, "--help"])
    text = re.sub(r"\x1b\[[\d;]*m", "", printed.getvalue())
    rows = re.findall(r"^\W*?((?:--?[a-z][\w-]*[ ,]+)+)", text, re.MULTILINE)
    return sorted(set(re.findall(r"--?[a-z][\w-]*", " ".join(rows))))


def words_in_the_manuals_code():
    manual = "".join(page.read_text("utf-8") for page in (Path("README.md"), *Path("docs").glob("*.md")))
    code = re.findall(r"(?ms)```.*?```|`[^`]+`|^::: \S+", manual)
    return set(re.findall(r"\w+", " ".join(code)))


if __name__ == "__main__":
    shown = words_in_the_manuals_code()
    names = {name: each for name, each in python_surface().items() if name.rpartition(".")[2] in shown}
    sections = {"python": names, "flags": {command: flags_of(command) for command in COMMANDS}}
    lines = {
        section: ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in sections.items()
    }
    print("{\n" + ",\n".join(f'"{section}": {{\n{text}\n}}' for section, text in lines.items()) + "\n}")

"""The public names, keywords and flags, as plain data.

`tests/data/surface_0_1.json` is what `python -m tests.released.surface` printed at release 0.1.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import re
from unittest import mock

import gymnasium as gym

import pegenv
from pegenv.cli import main

COMMANDS = (
    "eval", "rate", "compare", "tune", "generate", "map", "check", "show", "export", "play", "watch",
    "replay", "train",
)  # fmt: skip


def parameters_of(function):
    """Each as `[name, how it is passed, its default if that is a plain value]`."""
    found = []
    for each in inspect.signature(function).parameters.values():
        plain = each.default is None or isinstance(each.default, int | float | str)
        default = "required" if each.default is each.empty else repr(each.default) if plain else "optional"
        found.append([each.name, each.kind.name, default])
    return found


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


if __name__ == "__main__":
    flags = {command: flags_of(command) for command in COMMANDS}
    sections = {"python": python_surface(), "flags": flags}
    lines = {
        section: ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in sections.items()
    }
    print("{\n" + ",\n".join(f'"{section}": {{\n{text}\n}}' for section, text in lines.items()) + "\n}")

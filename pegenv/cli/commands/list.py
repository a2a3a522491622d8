"""`pegenv list`: the agents, recipes and example boards that are installed."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib.metadata import entry_points
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Literal

import typer

from pegenv.boards import board_files, load_board
from pegenv.cli.common import JsonFlag, out, print_json, say
from pegenv.evaluation.agent import built_in_agents
from pegenv.support.reading import read_text

Entry = dict[str, str]
Things = Literal["agents", "recipes", "boards"]


def list(
    what: Annotated[
        Things | None, typer.Argument(metavar="WHAT", case_sensitive=False, help="agents, recipes or boards.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the built-in agents, the training recipes and the example boards.

    Examples:
      pegenv list                # all three lists
      pegenv list agents --json  # one of them, for a program to read
    """
    configs = Path(str(files("pegenv_agents.configs")))
    sections = {
        "agents": ("Agents, for eval, watch and rate. Options go as in search:shots=8", _agents()),
        "recipes": (f"Recipes, for train, in {configs}", _recipes(configs)),
        "boards": (f"Example boards, in {configs / 'boards'}", _boards(configs / "boards")),
    }
    chosen = {what: sections[what]} if what else sections
    if as_json:
        print_json({things: [*entries] for things, (_, entries) in chosen.items()})
        return
    for number, (heading, entries) in enumerate(chosen.values()):
        if number:
            say("")
        say(heading)
        for entry in entries:
            text = f"  {entry['name']:15} {entry['summary']}"
            for line in textwrap.wrap(text, max(out.width, 40), subsequent_indent=" " * 18):
                say(line)


def _agents() -> Iterator[Entry]:
    for name in built_in_agents():
        try:
            factory = entry_points(group="pegenv.agents")[name].load()
        except ImportError as error:
            yield {"name": name, "summary": f"It cannot be loaded: {error}"}
            continue
        options = ", ".join(inspect.signature(factory).parameters)
        summary = _first_sentence(factory.__doc__ or _player(factory()))
        yield {"name": name, "summary": summary + f" Options: {options}." * bool(options)}


def _player(agent: object) -> str:
    if (tremor := getattr(agent, "tremor", None)) is None:
        return "It has no description."
    return f"A simulated player of the rating ladder, with shot noise {tremor:g}."


def _recipes(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.glob("*.toml")):
        yield {"name": path.stem, "summary": _opening_comment(path), "path": str(path)}


def _boards(folder: Path) -> Iterator[Entry]:
    for path in board_files(folder):
        summary = (
            f"{len(load_board(path).pegs)} pegs. {_opening_comment(path) if path.suffix == '.toml' else ''}"
        )
        yield {"name": path.name, "summary": summary.strip(), "path": str(path)}


def _opening_comment(path: Path) -> str:
    lines = takewhile(lambda line: line.startswith("# "), read_text(path).splitlines())
    return _first_sentence(" ".join(line.removeprefix("# ") for line in lines))


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=\.) ", " ".join(text.split()))[0]

"""Putting the commands together, importing only the one that is asked for."""

import sys
from collections.abc import Sequence
from importlib.metadata import EntryPoint, entry_points, version
from typing import Annotated

import typer

from pegenv.cli.help import Command, Group

PLUGIN_GROUP = "pegenv.commands"


def run(built_in: Sequence[str], args: Sequence[str] | None) -> None:
    first, *_ = (sys.argv[1:] if args is None else args) or [""]
    build(built_in, first)(args, prog_name="pegenv", help_option_names=["--help", "-h"])


def build(built_in: Sequence[str], first: str) -> typer.Typer:
    """With the commands that a command line with this first word needs."""
    commands = {} if first in built_in else {each.name: each for each in entry_points(group=PLUGIN_GROUP)}
    commands |= {name: EntryPoint(name, f"pegenv.cli.{name}:{name}", PLUGIN_GROUP) for name in built_in}
    app = typer.Typer(cls=Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(pegenv)
    needed = [first] if first in commands else [] if first == "--version" else list(commands)
    for name in needed:
        try:
            app.command(name, cls=Command)(commands[name].load())
        except ImportError as error:
            if name == first:
                raise
            print(f"warning: the command '{name}' cannot be loaded: {error}", file=sys.stderr)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pegenv {version('pegenv')}")
        raise typer.Exit


def pegenv(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A fast, exact Peggle-like environment: train agents, rate boards by win rate, watch and play."""

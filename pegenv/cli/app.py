"""Putting the commands together, importing only the one that is asked for."""

import sys
from collections.abc import Sequence
from importlib.metadata import EntryPoint, entry_points, version
from typing import Annotated

import typer

PLUGIN_GROUP = "pegenv.commands"


def run(built_in: Sequence[str], args: Sequence[str] | None) -> None:
    commands = {plugin.name: plugin for plugin in entry_points(group=PLUGIN_GROUP)}
    commands |= {name: EntryPoint(name, f"pegenv.cli.{name}:{name}", PLUGIN_GROUP) for name in built_in}
    first, *_ = (sys.argv[1:] if args is None else args) or [""]

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(pegenv)
    needed = [first] if first in commands else [] if first == "--version" else list(commands)
    for name in needed:
        try:
            app.command(name)(commands[name].load())
        except ImportError as error:
            if name == first:
                raise
            print(f"warning: the command '{name}' cannot be loaded: {error}", file=sys.stderr)
    app(args, prog_name="pegenv", help_option_names=["--help", "-h"])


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

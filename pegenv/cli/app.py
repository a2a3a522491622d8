"""Putting the commands together, importing only the one that is asked for."""

import inspect
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from importlib.metadata import EntryPoint, entry_points, version
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

PLUGIN_GROUP = "pegenv.commands"


def build(built_in: Sequence[str], first: str) -> typer.Typer:
    """With the commands that a command line with this first word needs."""
    commands = {} if first in built_in else {each.name: each for each in entry_points(group=PLUGIN_GROUP)}
    commands |= {
        name: EntryPoint(name, f"pegenv.cli.commands.{name}:{name}", PLUGIN_GROUP) for name in built_in
    }
    app = typer.Typer(
        rich_markup_mode=None, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
    )
    app.callback(**_help_of(pegenv))(pegenv)
    needed = [first] if first in commands else [] if first == "--version" else list(commands)
    for name in needed:
        try:
            command = commands[name].load()
            app.command(name, cls=_Command, **_help_of(command))(_with_shared_options(command))
        except ImportError as error:
            if name == first:
                raise
            print(f"warning: the command '{name}' cannot be loaded: {error}", file=sys.stderr)
    return app


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """A required parameter whose type is a dataclass is a group of options. Typer is shown its fields."""
    parameters = inspect.signature(command, eval_str=True).parameters
    required = {name: each.annotation for name, each in parameters.items() if each.default is each.empty}
    groups: dict[str, Any] = {name: kind for name, kind in required.items() if is_dataclass(kind)}

    def call(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    shown = [each for name, each in parameters.items() if name not in groups]
    shown += [each for group in groups.values() for each in inspect.signature(group).parameters.values()]
    call.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in shown])  # type: ignore[attr-defined]
    return call


class _Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        """Without the Python type, such as `<list[str]>`, that Typer prints after each argument."""
        return re.sub(r" <[\w\[\]|]+>", lambda found: " " * len(found[0]), super().get_help(ctx))


def _help_of(command: object) -> dict[str, Any]:
    """A docstring's examples are shown last. The \\b keeps their lines from being wrapped."""
    text, heading, examples = (inspect.getdoc(command) or "").partition("Examples:")
    return {
        "help": text,
        "short_help": text.partition("\n")[0],
        "epilog": heading and f"\b\n{heading}{examples}",
    }


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pegenv {version('pegenv')}")
        raise typer.Exit


def pegenv(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A fast, exact Peggle-like environment: train agents, rate boards by win rate, watch and play.

    Examples:
      # See an agent play, in the terminal.
      pegenv watch aimer arcade:7 --ascii
      # Name the built-in agents, recipes and example boards.
      pegenv list
      # Explain one command.
      pegenv rate --help
    """

"""Help as a user would type it: `--games N` where typer shows a type, and examples that can be copied."""

import inspect
from enum import Enum
from itertools import groupby
from pathlib import Path
from typing import Any, get_args, get_type_hints

from typer.core import TyperCommand, TyperGroup

from pegenv.cli.examples import EXAMPLES

PLACEHOLDERS = {bool: "", int: "N", float: "X", Path: "FILE"}
WIDEST_NAME = 24  # columns; a longer option has its help on the next line


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_argument(param) for param in self.params if _is_argument(param))]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write(self, ctx, formatter)
        _write_examples(formatter, EXAMPLES.get(self.name or "", ()))


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write(self, ctx, formatter)
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(command.help)) for name, command in self.commands.items()])
        _write_examples(formatter, EXAMPLES[""])


def _write(command: Any, ctx: Any, formatter: Any) -> None:
    command.format_usage(ctx, formatter)
    formatter.write_paragraph()
    with formatter.indentation():
        formatter.write_text(inspect.cleandoc(command.help or ""))
    types = get_type_hints(inspect.unwrap(command.callback))
    params = [param for param in command.get_params(ctx) if not getattr(param, "hidden", False)]
    params.sort(key=lambda param: (not _is_argument(param), _section(param) != "Options"))
    for section, members in groupby(params, _section):
        with formatter.section(section):
            rows = [(_name(param, types.get(param.name, bool)), _meaning(param)) for param in members]
            formatter.write_dl(rows, col_max=WIDEST_NAME)


def _write_examples(formatter: Any, examples: tuple[tuple[str, str], ...]) -> None:
    if examples:
        with formatter.section("Examples"):
            for line, effect in examples:
                formatter.write(f"  pegenv {line}\n      {effect}\n")


def _is_argument(param: Any) -> bool:
    return bool(param.param_type_name == "argument")


def _section(param: Any) -> str:
    return "Arguments" if _is_argument(param) else getattr(param, "rich_help_panel", None) or "Options"


def _argument(param: Any) -> str:
    name = (param.metavar or param.name.upper()).strip("[].") + "..." * (param.nargs != 1)
    return name if param.required else f"[{name}]"


def _name(param: Any, annotation: Any) -> str:
    if _is_argument(param):
        return _argument(param)
    while inner := get_args(annotation):  # As in `list[int] | None`.
        annotation = inner[0]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        placeholder = "|".join(str(member.value) for member in annotation)
    else:
        placeholder = PLACEHOLDERS.get(annotation, "TEXT")
    flags = ", ".join(sorted([*param.opts, *param.secondary_opts], key=len))
    return f"{flags} {param.metavar or placeholder}".strip()


def _meaning(param: Any) -> str:
    default = (
        param.show_default if isinstance(param.show_default, str) else param.show_default and param.default
    )
    if param.required or default is None or default is False:
        return f"{param.help or ''}{' Required.' * (param.required and not _is_argument(param))}"
    return f"{param.help or ''} Default: {getattr(default, 'value', default)}."


def _summary(text: str | None) -> str:
    return " ".join((text or "").split("\n\n")[0].split())

"""Running a page of the manual as its reader would, in the current folder.

A block with a `title` is saved as that file. A `python` block is run, and a `text` block straight after it is
what it prints. A `console` block is one `pegenv` command and what it prints.
"""

import io
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from rich.text import Text

from pegenv.cli import common, main

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs" / "tutorial.md"
COLUMNS = 80
_BLOCK = re.compile(
    r'^```\w+ title="(?P<file>[^"]+)"\n(?P<contents>.*?)^```'
    r"|^```python\n(?P<python>.*?)^```(\n\n```text\n(?P<printed>.*?)^```)?"
    r"|^```console\n\$ pegenv (?P<command>[^\n]*)\n(?P<output>.*?)^```",
    re.MULTILINE | re.DOTALL,
)


class Step(NamedTuple):
    source: str
    run_as: str
    output: str
    shown_at: slice | None  # Where the page shows the output.


def follow(page: Path, edit: Callable[[str], str] = str) -> Iterator[Step]:
    """Runs each step, after `edit` has changed its source. Commands are run only in the tutorial."""
    names = {"__name__": "__main__"}
    for block in _BLOCK.finditer(page.read_text(encoding="utf-8")):
        if block["file"]:
            Path(block["file"]).write_text(block["contents"], encoding="utf-8")
        elif block["python"] or page == TUTORIAL:
            source, shown = (block["python"], "printed") if block["python"] else (block["command"], "output")
            with redirect_stdout(io.StringIO()) as printed:
                if block["python"]:
                    exec(compile(edit(source), page.name, "exec"), names)
                else:
                    _run_command(edit(source))
            lines = Text.from_ansi(printed.getvalue()).plain.splitlines()
            output = "".join(f"{line.rstrip()}\n" for line in lines)
            yield Step(
                source, edit(source), output, None if block[shown] is None else slice(*block.span(shown))
            )


def _run_command(words: str) -> None:
    try:
        with mock.patch.object(common.out, "_width", COLUMNS):
            main(shlex.split(words))
    except SystemExit as ending:
        if ending.code:
            raise RuntimeError(f"pegenv {words} ended with status {ending.code}") from None

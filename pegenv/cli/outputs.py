"""Where a command writes: never over what it reads, and never twice to one file."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pegenv.boards.tiled import linked_files
from pegenv.errors import UserError
from pegenv.files import StrPath

Output = tuple[str, Path | None]
"""An option, and a file or folder that it writes."""

RUN_FILES = ("*.npz", "recipe.toml", "progress.csv")

_listeners: list[list[StrPath]] = []


def json_output(as_json: bool) -> Output:
    return "--json", Path("/dev/stdout") if as_json else None


def refuse_clashes(outputs: Iterable[Output], inputs: Iterable[StrPath] = ()) -> None:
    """Call this before any work. A file is the same under any spelling of its name, and through links."""
    given = [(option, path) for option, path in outputs if path and not path.is_char_device()]
    if not given:
        return
    written: dict[object, str] = {}
    for option, path in given:
        if (other := written.setdefault(_identity(path), option)) != option:
            raise UserError(f"{path}: {other} and {option} would both write it; give each its own name")
    for option, path in given:
        for parent in Path(os.path.realpath(path)).parents:
            if (other := written.get(_identity(parent), option)) not in (option, "--replays"):
                raise UserError(f"{path}: {option} needs a folder where {other} writes a file")
    sources = list(inputs)
    if any(os.path.isfile(path) for _, path in given):  # noqa: PTH113  # Path's raises for too long a name.
        sources += [linked for source in sources for linked in linked_files(source)]
    for source in filter(os.path.exists, sources):
        if writer := written.get(_identity(source)):
            raise UserError(
                f"{writer} would write over {source}, which this command reads; give it another name"
            )


def _identity(path: StrPath) -> object:
    real = os.path.realpath(path)
    try:
        status = Path(real).stat()
    except OSError:
        return os.path.normcase(real)
    return status.st_dev, status.st_ino


@contextmanager
def agents_files(specs: Iterable[str]) -> Iterator[list[StrPath]]:
    """Load agents inside this. Afterwards the list has their files: models, runs, modules and weights."""
    _listen_for_opened_files()
    files: list[StrPath] = list(specs)
    files += [
        file for spec in filter(os.path.isdir, files) for name in RUN_FILES for file in Path(spec).glob(name)
    ]
    _listeners.append(files)
    try:
        yield files
    finally:
        _listeners.pop()
    # A module that has been compiled before is imported without opening its source.
    files += [
        file
        for module in list(sys.modules.values())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
    ]


@cache  # An audit hook cannot be removed, so there is only ever one.
def _listen_for_opened_files() -> None:
    def note(event: str, args: tuple[Any, ...]) -> None:
        if _listeners and event == "open" and isinstance(args[0], str | os.PathLike):
            _listeners[-1].append(args[0])

    sys.addaudithook(note)

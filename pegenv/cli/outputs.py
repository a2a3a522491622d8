"""Where a command writes: not over what it reads, not twice to one file, and not over a user's work."""

import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from pegenv.boards import BOARD_SUFFIXES
from pegenv.boards.tiled import linked_files
from pegenv.sb3_agent import STATISTICS
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath

Output = tuple[str, Path | None]
"""An option, and a file or folder that it writes."""

RUN_FILES = ("*.npz", "recipe.toml", "progress.csv")
# A user's work is known by its name, since unfinished work does not load.
WORK_SUFFIXES = (*BOARD_SUFFIXES, ".tx", ".tsx", ".tj", ".tsj")
CHECKED_ELSEWHERE = ("--journal", "--progress", "--json")  # The first two take only files of their own kind.


def json_output(as_json: bool) -> Output:
    return "--json", Path("/dev/stdout") if as_json else None


def refuse_clashes(
    outputs: Iterable[Output], inputs: Iterable[StrPath] = (), force: bool | None = None
) -> None:
    """Call this before any work. A file is the same under any spelling of its name, and through links.

    `force` is None for a command that has no such option.
    """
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
    for option, path in () if force else given:
        is_work = any(each.suffix.lower() in WORK_SUFFIXES for each in (path, Path(os.path.realpath(path))))
        if is_work and option not in CHECKED_ELSEWHERE and path.is_file():
            mend = "" if force is None else ", or --force to replace it"
            raise UserError(f"{path} exists already; give another name{mend}")


def _identity(path: StrPath) -> object:
    real = os.path.realpath(path)
    try:
        status = Path(real).stat()
    except OSError:
        return os.path.normcase(real)
    return status.st_dev, status.st_ino


def agents_files(specs: Collection[str]) -> list[StrPath]:
    """The files of agents that have been loaded: models, runs and modules."""
    runs = [
        file for spec in filter(os.path.isdir, specs) for name in RUN_FILES for file in Path(spec).glob(name)
    ]
    modules = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    named = [file for spec in specs for file in spec.split(STATISTICS)]
    return [*named, *runs, *(file for file in modules if isinstance(file, str))]

"""Users' own code: finding it from `module:attribute`, calling it, and checking the arrays that it gives."""

import pkgutil
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pegenv.boards import Board
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import as_array

_IMPORT_PATH = re.compile(r"[^\W\d][\w.]*:[^\W\d][\w.]*")


class PlugInError(UserError):
    """The user's own code failed, or gave what it should not."""


def is_import_path(given: Any) -> bool:
    return isinstance(given, str) and _IMPORT_PATH.fullmatch(given) is not None


def imported(path: str) -> Any:
    """What `module:attribute` names. Raises whatever importing it does."""
    # Unlike `python -m`, an installed script does not look in the current folder.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    return pkgutil.resolve_name(path)


def call(who: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a user's function. If it fails, a `UserError` says whose it is, and where."""
    try:
        return function(*arguments)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{frame.filename}, line {frame.lineno}"
        raise PlugInError(f"{who} failed at {where}: {type(error).__name__}: {error}") from error


class PlugIn:
    """A keyword's value that is the user's code: something to call, a class of that, or its import path."""

    def __init__(self, keyword: str, given: Any) -> None:
        try:
            found = imported(given) if isinstance(given, str) else given
            self.code = found() if isinstance(found, type) else found
        except Exception as error:
            raise PlugInError(
                f"{keyword}: cannot load {quote(given)}: {type(error).__name__}: {error}"
            ) from error
        self.name = getattr(self.code, "__name__", type(self.code).__name__)
        self.title = f"the {keyword} {self.name}"
        if not callable(self.code):
            raise PlugInError(f"{keyword}: {quote(given)} cannot be called")

    def __call__(self, argument: Any) -> Any:
        return call(self.title, self.code, argument)

    def numbers(self, given: Any, shape: tuple[int, ...], dtype: Any) -> Array:
        """A fresh array of what it gave."""
        try:
            array = as_array(given)
        except ValueError:
            raise PlugInError(
                f"{self.title} must give the shape {shape}, not rows of unequal length"
            ) from None
        if array.dtype.kind not in "bfiu":
            raise PlugInError(f"{self.title} must give numbers of the shape {shape}, not {quote(given)}")
        if array.shape != shape:
            raise PlugInError(
                f"{self.title} must give the shape {shape}, a row for each board, not {array.shape}"
            )
        return np.array(array, dtype, order="C")


class BoardGenerator(PlugIn):
    """From a level's number to a `Board`."""

    def __init__(self, given: Any) -> None:
        super().__init__("board generator", given)

    def __call__(self, level: int) -> Board:
        board = call(f"on level {level}, {self.title}", self.code, level)
        if not isinstance(board, Board):
            raise PlugInError(f"on level {level}, {self.title} must give a Board, not {quote(board)}")
        return board

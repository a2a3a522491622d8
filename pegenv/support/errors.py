"""The errors that a user's own input can cause, and help with wording them."""

import difflib
import importlib
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from types import ModuleType


class UserError(ValueError):
    """A mistake in what the user gave. The command line prints it as one message, with status 2."""


class BoardError(UserError):
    """A board that cannot be read or played. The message names the file, the key and the mend."""


class BoardWarning(UserWarning):
    """Something in a board's file that is left out of the board, or changed to fit it."""


class UnknownKeyword(UserError, TypeError):
    """Also a `TypeError`, which libraries catch to learn whether an environment takes a keyword."""


class CannotSet(UserError, AttributeError):
    """An assignment to an environment that could have no effect."""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UserError(
            f"this needs {error.name or module}, which comes with the '{extra}' extra. "
            f'In pegenv\'s source folder, run: pip install ".[{extra}]"'
        ) from error


def suggest(word: object, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    choices = list(choices)
    typed = word[:100].lower() if isinstance(word, str) else ""
    nearest = [choice for choice in difflib.get_close_matches(typed, choices) if _is_slip(typed, choice)]
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from: {', '.join(choices)}"


def _is_slip(typed: str, choice: str) -> bool:
    """Whether it may have been meant. Letters in common are not enough: `angle` is no slip for `orange`."""
    if choice.startswith(typed) or typed.startswith(choice) or sorted(typed) == sorted(choice):
        return True
    if typed in choice.split("_") or choice in typed.split("_"):
        return True
    return difflib.SequenceMatcher(None, choice, typed).ratio() >= (0.7 if typed[0] == choice[0] else 0.8)


def quote(value: object) -> str:
    """A user's value as it may stand in a message: short, and with control characters spelt out."""
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if value is None:
        return "null"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def printable(text: object) -> str:
    """A user's text on one line, with whatever a terminal would obey spelt out."""
    obeyed = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(obeyed, lambda found: ascii(found[0])[1:-1], str(text))


def command_line(words: Iterable[str]) -> str:
    """The words as one command, quoted for the user to paste into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(words)
    # list2cmdline quotes only for spaces, but cmd and PowerShell also split or redirect at these signs.
    quoted = (subprocess.list2cmdline([word]) for word in words)
    return " ".join(re.sub(r"""^([^"]*[&|<>^(){},;'][^"]*?)(\\*)$""", r'"\1\2\2"', word) for word in quoted)

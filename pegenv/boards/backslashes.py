"""Backslashes in a picture, which TOML takes for escapes between double quotes."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from pegenv.support.errors import BoardError

ADVICE = "write the picture between ''' instead of \"\"\", so that a backslash stands for itself"

_MARK = "\ue000"  # for private use, and so in no picture
_AT_LINE_END = re.compile(r"(?<!\\)((?:\\\\)*+)(\\[ \t]*)$")
# Where the backslash is still there, the string was a literal one.
_SWALLOWED = re.compile(rf"{_MARK}(\d+){_MARK}(?!\\[ \t]*\n)")


def refuse_joined_rows(text: str, table: Mapping[str, Any]) -> None:
    """Refuse a file, given as its text and its keys, in which a backslash joined a row to the next.

    The parser leaves no trace of that. So each such backslash is marked, and the file is parsed again.
    """
    lines = text.split("\n")
    marked = [
        _AT_LINE_END.sub(rf"\g<1>{_MARK}{number}{_MARK}\g<2>", line) for number, line in enumerate(lines, 1)
    ]
    if marked == lines or "picture" not in table:
        return
    rows, legend = tomllib.loads("\n".join(marked)).get("picture"), table.get("legend")
    picture = "\n".join(map(str, rows)) if isinstance(rows, list) else str(rows)
    is_a_peg = isinstance(legend, Mapping) and "\\" in legend
    for found in _SWALLOWED.finditer(picture):
        # Before the first row or after the last it joins nothing, and is a common way to drop a newline.
        if found.start() > 0 and (is_a_peg or found.end() < len(picture)):
            raise BoardError(
                f"picture: line {found[1]} of the file ends in a backslash, which joins its row to the next; "
                f"{ADVICE}"
            )

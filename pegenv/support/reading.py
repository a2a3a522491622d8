"""Reading files as any editor saves them."""

import codecs
import difflib
import json
import math
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import charset_normalizer

from pegenv.support.errors import UserError, quote
from pegenv.support.tables import within

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 2**20  # The largest board, indented and in UTF-16, is a quarter of this.
MAX_NESTING = 16  # Tables and lists within one another; a board needs five.

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # Of those that fit, the first counts.
_LINE_END = re.compile(r"\r\n?|\n")
_BYTE_ORDER_MARK, _END_OF_FILE = "\ufeff", "\x1a"
_KEY_PART = re.compile(r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+""")
_DOTTED_KEY = re.compile(f"(?:{_KEY_PART.pattern})++")
_MAX_KEY_PARTS = 128  # More than any row of a picture or any name, which can look like a dotted key.


def read_text(path: StrPath, limit: int = MAX_FILE_BYTES) -> str:
    """A text file of at most `limit` bytes, in UTF-8, -16, -32 or Windows-1252, with newlines as \\n."""
    text, _ = _decoded(path, limit)
    return _LINE_END.sub("\n", text.lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE))


def encoded_like(path: StrPath, text: str) -> bytes:
    """An edit of `read_text(path)`, in that file's encoding, with its marks and with each line's own end."""
    whole, encoding = _decoded(path, MAX_FILE_BYTES)
    old = whole.lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE)
    head, _, tail = whole.partition(old)
    ends, lines = _LINE_END.findall(old) or ["\n"], text.split("\n")
    for _, start, _, first, stop in difflib.SequenceMatcher(None, _LINE_END.split(old), lines).get_opcodes():
        for line in range(first, min(stop, len(lines) - 1)):  # A new line ends as its neighbour does.
            lines[line] += ends[min(start + line - first, len(ends) - 1)]
    return "".join([head, *lines, tail]).encode(encoding, "xmlcharrefreplace")  # For a path in a map.


def _decoded(path: StrPath, limit: int) -> tuple[str, str]:
    """All of a file's text, and the codec that gives its bytes back."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise UserError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise UserError(f"{path}: the file is larger than the limit of {limit:,} bytes")
    # The library's `best` is the most like prose, and so takes a picture in UTF-8 for Windows-1252.
    fits = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not fits or "\0" in str(fit := min(fits, key=lambda each: _ENCODINGS.index(each.encoding))):
        raise UserError(f"{path}: this is not a text file; save it as plain text, in UTF-8")
    encoding = fit.encoding
    if encoding in ("utf_16", "utf_32"):
        encoding += "_le" if data.startswith(codecs.BOM_LE) else "_be"
    return data.decode(encoding), encoding


def read_table(path: StrPath, limit: int = MAX_FILE_BYTES, depth: int = MAX_NESTING) -> dict[str, Any]:
    """The keys of a TOML or JSON file. JSON is known by its suffix, or by its opening brace."""
    text = read_text(path, limit)
    is_json = Path(path).suffix.lower() in (".json", ".tmj") or text.lstrip().startswith("{")
    too_deep = f"{path}: tables and lists are nested more than {depth} deep"
    try:
        table = json.loads(text, object_pairs_hook=_without_repeats) if is_json else parse_toml(text)
    except RecursionError:
        raise UserError(too_deep) from None
    except ValueError as error:
        raise UserError(f"{path}: not valid {'JSON' if is_json else 'TOML'}: {_fault(error, text)}") from None
    if not isinstance(table, dict):
        raise UserError(f"{path}: expected keys and values between braces, not {quote(table)}")
    if _is_deeper_than(table, depth):
        raise UserError(too_deep)
    return table


def _fault(error: ValueError, text: str) -> str:
    """The parser's complaint, and the line that it is about."""
    complaint, lines = str(error)[:200], text.split("\n")
    if not text.strip():
        return "the file is empty"
    if (place := re.search(r"line (\d+),? column", complaint)) and int(place[1]) <= len(lines):
        line = lines[int(place[1]) - 1]
        mend = "; if it was pasted, retype its no-break spaces as plain ones" if "\xa0" in line else ""
        return f"{complaint}: {quote(line.strip())}{mend}"
    return complaint


def parse_toml(text: str) -> dict[str, Any]:
    # tomllib takes time and memory quadratic in the number of parts of a dotted key.
    if any(len(_KEY_PART.findall(key)) > _MAX_KEY_PARTS for key in _DOTTED_KEY.findall(text)):
        raise RecursionError
    return tomllib.loads(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {quote(key)} is given twice; keep one")
        table[key] = value
    return table


def _is_deeper_than(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper_than(child, depth - 1) for child in children)


def refuse_newer_format(table: Mapping[str, Any], known: int = 1, source: object = None) -> None:
    """Call this before validating: a newer file's new keys would otherwise be reported as misspelt."""
    found = table.get("format")
    if isinstance(found, int | float) and found > known:
        message = f"format: this is format {quote(found)}, and pegenv reads up to {known}; upgrade pegenv"
        raise UserError(within(source, message))

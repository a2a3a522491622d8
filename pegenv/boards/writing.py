"""A board's keys as text that is pleasant to edit and to diff."""

import json
from typing import Any

import tomlkit

_BODY_LISTS = ("fixtures", "pegs")


def as_toml(table: dict[str, Any]) -> str:
    """Settings first, then a `[[fixtures]]` or `[[pegs]]` entry a body, so that more can be appended."""
    # An empty list has no entries to write, and so stays among the settings.
    sections = [tomlkit.dumps({key: value for key, value in table.items() if not _has_entries(key, value)})]
    for key in _BODY_LISTS:
        for index, entry in enumerate(table.get(key, ())):
            sections.append("\n".join([f"[[{key}]]  # {index}", *_pairs(entry), ""]))
    return "\n".join(sections)


def inline_toml(value: Any) -> str:
    """A value on one line. tomlkit would give a table a header."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    return tomlkit.item(value).as_string()


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{key} = {inline_toml(value)}" for key, value in table.items()]


def as_json(table: dict[str, Any]) -> str:
    """A line a setting and a line a body."""
    lines = []
    for key, value in table.items():
        text = json.dumps(value, ensure_ascii=False)
        if _has_entries(key, value):
            text = "[\n" + ",\n".join(f"    {json.dumps(entry)}" for entry in value) + "\n  ]"
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _has_entries(key: str, value: Any) -> bool:
    return key in _BODY_LISTS and bool(value)

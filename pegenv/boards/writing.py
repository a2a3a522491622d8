"""A board's keys as text that is pleasant to edit and to diff."""

import json
import re
from typing import Any

import tomli_w

_BODY_LISTS = ("fixtures", "pegs")


def as_toml(table: dict[str, Any]) -> str:
    """Settings first, then a `[[fixtures]]` or `[[pegs]]` entry a body, so that more can be appended."""
    # An empty list has no entries to write, and so stays among the settings.
    settings = tomli_w.dumps({key: value for key, value in table.items() if not _has_entries(key, value)})
    sections = [re.sub(r"(?m)(?<== \[)(\n    .*,)+\n(?=\]$)", _on_one_line, settings)]
    for key in _BODY_LISTS:
        for index, entry in enumerate(table.get(key, ())):
            sections.append(f"[[{key}]]  # {index}\n{_entry_as_toml(entry)}")
    return "\n".join(sections)


def _on_one_line(items: re.Match[str]) -> str:
    return items[0].replace("\n    ", " ").strip().removesuffix(",")


def _entry_as_toml(entry: dict[str, Any]) -> str:
    text = tomli_w.dumps({key: value for key, value in entry.items() if key != "motion"})
    if "motion" in entry:
        text += f"motion = {{ {', '.join(tomli_w.dumps(entry['motion']).splitlines())} }}\n"
    return text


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

"""Classes and custom properties as a board file's keys. A nested key has a dotted name: `motion.period`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP
from pegenv.boards.tiled.elements import MAX_PROPERTIES, Described
from pegenv.errors import UserError, quote, suggest
from pegenv.files import MAX_NESTING, parse_toml
from pegenv.tables import as_word

Keys = dict[str, Any]

CLASSES: dict[str, Keys] = {"peg": {}, "orange": {"orange": True}} | {
    kind: {"kind": kind} for kind in (*PEG_HP, *FIXTURE_DEFAULTS)
}
UNSET = "none"  # Tiled's lists have no empty choice.
_LISTS = ("rail_range", "power_range", "waive")


def class_keys(name: str) -> Keys:
    if (word := as_word(name) or "peg") not in CLASSES:
        raise UserError(f"there is no class {quote(name)}; {suggest(name, CLASSES)}")
    return CLASSES[word]


def keys_of(owner: Described) -> Keys:
    """Its custom properties by dotted name, whichever way they were nested. One that is unset is None."""
    keys: Keys = {}
    for each in owner.properties:
        for name, value in _flattened(as_word(each.name), each.value):
            if name in keys:
                raise UserError(f"the property {quote(name)} is given twice; keep one")
            if len(keys) == MAX_PROPERTIES:
                raise UserError(f"it has more than the limit of {MAX_PROPERTIES} properties")
            keys[name] = value
    return keys


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if name.count(".") >= MAX_NESTING:
        raise UserError(f"the property {quote(name)} is nested more than {MAX_NESTING} deep")
    if isinstance(value, str):
        value = _meaning(name, value)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}", inner)
    elif isinstance(value, list):  # Tiled 1.12 gives each item of a list its type.
        yield name, [item.get("value") if isinstance(item, dict) else item for item in value]
    else:
        yield name, value


def _meaning(name: str, text: str) -> Any:
    """Text holds a TOML value, or else a bare word."""
    if name == "name":
        with suppress(ValueError):
            return json.loads(text) if text.startswith('"') else text
    if name in ("name", "picture"):
        return text
    if as_word(text) in ("", UNSET):
        return None
    if name in _LISTS and not text.lstrip().startswith("["):
        return text.split(",")
    try:
        (value,) = parse_toml(f"value = {text}").values()
    except (ValueError, RecursionError):
        if text.lstrip().startswith(("[", "{")):
            example = '[0.5, 1] or { kind = "slide", dx = 80 }'
            raise UserError(f"{quote(name)} is not valid TOML; write it as in {example}") from None
        return text
    return value


def nested(keys: Keys) -> Keys:
    """Dotted names as tables within tables, without what is unset."""
    table: Keys = {}
    for name, value in sorted(keys.items()):  # So a name comes before those that continue it.
        if value is None:
            continue
        *parents, last = name.split(".")
        inner = table
        for parent in parents:
            inner = inner.setdefault(parent, {})
            if not isinstance(inner, dict):
                raise UserError(f"it has both {quote(parent)} and {quote(name)}; keep one")
        inner[last] = value
    return table


def as_properties(table: Mapping[str, Any], prefix: str = "") -> list[dict[str, Any]]:
    """The properties that `keys_of` and `nested` turn back into this table."""
    properties = []
    for key, value in table.items():
        if isinstance(value, dict):
            properties += as_properties(value, f"{prefix}{key}.")
        else:
            properties.append({"name": prefix + key} | _typed(prefix + key, value))
    return properties


def _typed(name: str, value: Any) -> dict[str, Any]:
    if name == "name":  # XML cannot hold every character.
        is_plain = value.isprintable() and not value.startswith('"')
        return {"type": "string", "value": value if is_plain else json.dumps(value)}
    if name == "waive":
        value = ",".join(value)
    if isinstance(value, str | None):  # The project has a list of choices under the key's name.
        return {"type": "string", "propertytype": name, "value": UNSET if value is None else value}
    if isinstance(value, list | tuple):
        return {"type": "string", "value": json.dumps(value)}
    return {"type": type(value).__name__, "value": value}

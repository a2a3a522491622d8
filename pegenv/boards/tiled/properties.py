"""Custom properties as a board file's keys. A nested key has a dotted name: `motion.period`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pegenv.boards.tiled.elements import MAX_PROPERTIES, Property
from pegenv.boards.tiled.project import Project
from pegenv.support.errors import UserError, quote
from pegenv.support.reading import MAX_NESTING, parse_toml
from pegenv.support.tables import as_word

Keys = dict[str, Any]

UNSET = "none"  # Tiled's lists have no empty choice.
_LISTS = ("rail_range", "power_range", "score_balls", "waive")


def keys_of(project: Project, *owners: Iterable[Property]) -> Keys:
    """Properties by dotted name, whichever way they were nested. One that is unset is None.

    A later owner's property replaces the whole of an earlier owner's.
    """
    keys: Keys = {}
    replaced: set[str] = set()
    for properties in reversed(owners):
        own: Keys = {}
        kept = [each for each in properties if as_word(each.name) not in replaced]
        found = (pair for each in kept for pair in _flattened(as_word(each.name), each, project))
        for number, (name, value) in enumerate(found):
            if name in own:
                raise UserError(f"the property {quote(name)} is given twice; keep one")
            if len(own) == MAX_PROPERTIES or number == MAX_NESTING * MAX_PROPERTIES:
                raise UserError(f"it has more than the limit of {MAX_PROPERTIES} properties")
            if value != {}:
                own[name] = value
        if own.get("motion", True) is None:
            own.setdefault("motion.kind", None)
        keys = own | keys
        replaced |= {as_word(each.name) for each in kept}
    return keys


def _flattened(name: str, given: Property, project: Project) -> Iterator[tuple[str, Any]]:
    """A table comes as {}, and then as its keys."""
    if name.count(".") >= MAX_NESTING:
        raise UserError(f"the property {quote(name)} is nested more than {MAX_NESTING} deep")
    value, custom = given.value, project.find("property", given.propertytype)
    if given.type == "object":  # Its number is an id, and no key's value.
        value = f"a link to object {value}"
    if custom and custom.storage == "int" and str(value).isdecimal():
        shown = enumerate(custom.values)
        value = ",".join(
            word for n, word in shown if (int(value) >> n & 1 if custom.is_flags else int(value) == n)
        )
    if isinstance(value, str):
        value = _meaning(name, value)
    if not isinstance(value, dict):
        yield name, _without_types(value)
        return
    yield name, {}
    members = {each.name: each for each in custom.members} if custom else {}
    for key in members | value:
        member = members.get(key) or Property.model_construct(name=key)
        inner = member.model_copy(update={"value": value.get(key, member.value)})
        yield from _flattened(f"{name}.{key}", inner, project)


def _without_types(value: Any) -> Any:
    """Tiled 1.12 gives each item of a list its type."""
    if not isinstance(value, list):
        return value
    return [_without_types(item.get("value") if isinstance(item, dict) else item) for item in value]


@lru_cache(4 * MAX_PROPERTIES)  # Many objects may share a template, a tile or a class.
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
    if name == "name" and value is not None:  # XML cannot hold every character.
        is_plain = value.isprintable() and not value.startswith('"')
        return {"type": "string", "value": value if is_plain else json.dumps(value)}
    if name == "waive" and value is not None:
        value = ",".join(value)
    if isinstance(value, str | None):  # The project has a list of choices under the key's name.
        return {"type": "string", "propertytype": name, "value": UNSET if value is None else value}
    if isinstance(value, list | tuple):
        return {"type": "string", "value": json.dumps(value)}
    return {"type": type(value).__name__, "value": value}

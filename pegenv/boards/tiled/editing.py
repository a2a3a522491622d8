"""Changing a few keys of a designer's map, and keeping all the rest."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from pegenv.boards.document import Document
from pegenv.boards.json_text import patched
from pegenv.boards.settings import Settings, as_name
from pegenv.boards.tiled.properties import Keys, as_properties
from pegenv.boards.tiled.reading import Drawing, Place
from pegenv.boards.tiled.tmx import LAYER_TYPES, as_element, as_table, parse_xml
from pegenv.boards.tiled.xml_text import XmlText
from pegenv.boards.units import changed_numbers
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath, read_text
from pegenv.support.tables import as_word, validate

_LINKS = ("source", "template", "image", "target")


class _Edit(NamedTuple):
    place: Place  # (), for the map itself
    properties: list[dict[str, Any]]
    class_name: str | None = None


def edited(path: StrPath, board: Settings, saved_as: StrPath | None = None) -> str:
    """The text of the map at `path`, changed so that it loads as `board`.

    Args:
        path: A `.tmx` or `.tmj` file.
        board: Its `Board`, with other whole-number settings, or with other `orange`, `hp`, `money` or
            `never_orange` for all the pegs of an object.
        saved_as: Where the text will go, if not to `path`. Links to other files are made to work from there.

    Raises:
        UserError: The board differs in some other way.
    """
    path, target = Path(path), Path(saved_as or path)
    drawing, document = _loaded(path)
    before, wanted = document.expanded(), dict(board)
    settings: Keys = changed_numbers(before, wanted)
    if as_name(target.stem) != as_name(path.stem) == before["name"]:
        settings["name"] = wanted["name"]  # It may have been only the file's.
    edits = [_Edit((), as_properties(settings))]
    for source, pegs in zip(drawing.sources["pegs"], document.peg_ranges(), strict=True):
        keys = changed_numbers(dict(before["pegs"][pegs[0]]), dict(wanted["pegs"][pegs[0]]))
        class_name = None
        if source.class_decides and "orange" in keys:
            class_name = "orange" if keys.pop("orange") else "peg"
        if source.place:
            edits.append(_Edit(source.place, as_properties(keys), class_name))
    old, new = (Path(os.path.realpath(each.parent)) for each in (path, target))
    rewrite = _rewrite_xml if path.suffix.lower() == ".tmx" else _rewrite_json
    text, contents = rewrite(path, edits, partial(_relinked, old, new))
    saved, after = _loaded(new / target.name, contents)
    if after.expanded() != wanted:
        if saved.project.files != drawing.project.files:
            raise UserError(
                f"{target}: its classes have other defaults there; save it within its own Tiled project"
            )
        raise UserError(f"{path}: the changes are more than the map's properties can say; save it as .toml")
    return text


def peg_groups(path: StrPath) -> list[range]:
    """The pegs of each object that can be changed."""
    drawing, document = _loaded(Path(path))
    objects = zip(drawing.sources["pegs"], document.peg_ranges(), strict=True)
    return [pegs for source, pegs in objects if source.place]


def _loaded(path: Path, contents: Keys | None = None) -> tuple[Drawing, Document]:
    drawing = Drawing(path)
    drawing.read(contents)
    return drawing, validate(Document, drawing.table, path)


def _rewrite_xml(path: Path, edits: list[_Edit], relinked: Callable[[str], str]) -> tuple[str, Keys]:
    root = parse_xml(text := read_text(path), path)
    file = XmlText(text, root)
    for place, properties, class_name in edits:
        owner = root
        for number in place[:-1]:
            owner = [each for each in owner if each.tag in LAYER_TYPES][number]
        owner = owner.findall("object")[place[-1]] if place else root
        if class_name:
            file.set(owner, "class" if "class" in owner.attrib else "type", class_name)
        _set_xml_properties(file, owner, [as_element("property", each) for each in properties])
    for element in root.iter():
        for key in _links_of(element.attrib):
            file.set(element, key, relinked(element.attrib[key]))
    return file.text(), as_table(parse_xml(file.text(), path))


def _set_xml_properties(file: XmlText, owner: Element, properties: list[Element]) -> None:
    present = {as_word(each.get("name")): each for each in owner.findall("properties/property")}
    added = Element("properties")
    for new in properties:
        if (old := present.get(new.get("name"))) is None:
            added.append(new)
            continue
        if not _can_hold(old.get("type", "string"), new.attrib["type"]):
            file.set(old, "type", new.attrib["type"])
        if old.text and "value" not in old.attrib and not len(old):
            file.set_text(old, new.attrib["value"])
        else:
            file.set(old, "value", new.attrib["value"])
    if len(added) and (holder := owner.find("properties")) is not None:
        file.prepend(holder, list(added))
    elif len(added):
        file.prepend(owner, [added])


def _rewrite_json(path: Path, edits: list[_Edit], relinked: Callable[[str], str]) -> tuple[str, Keys]:
    root = json.loads(text := read_text(path))
    for place, properties, class_name in edits:
        owner = root
        for number in place[:-1]:
            owner = owner["layers"][number]
        owner = owner["objects"][place[-1]] if place else root
        if class_name:
            owner["class" if "class" in owner else "type"] = class_name
        present = {as_word(each["name"]): each for each in owner.get("properties", ())}
        for new in properties:
            if (old := present.get(new["name"])) is None:
                owner.setdefault("properties", []).append(new)
                continue
            if not _can_hold(old.get("type", "string"), new["type"]):
                old["type"] = new["type"]
            is_text = isinstance(old.get("value"), str) and new["type"] != "string"
            old["value"] = json.dumps(new["value"]) if is_text else new["value"]
    for table in _tables(root):
        table |= {key: relinked(table[key]) for key in _links_of(table)}
    return patched(text, root), root


def _can_hold(old_type: str, new_type: str) -> bool:
    return old_type in ("string", new_type) or (old_type, new_type) == ("float", "int")


def _tables(value: Any) -> Iterator[dict[str, Any]]:
    """All within a map, but for the values of properties of a class, whose keys are the designer's."""
    if isinstance(value, dict):
        yield value
        value = [inner for key, inner in value.items() if key != "value" or isinstance(inner, list)]
    if isinstance(value, list):
        for inner in value:
            yield from _tables(inner)


def _links_of(table: dict[str, Any]) -> list[str]:
    keys = ("value",) if table.get("type") == "file" else _LINKS
    return [key for key in keys if table.get(key) and isinstance(table[key], str)]


def _relinked(old: Path, new: Path, link: str) -> str:
    """A link from the folder `old`, as from `new`."""
    if old == new or re.match(r"\w*:|[/\\]", link):  # It is absolute, a URL, or one of Tiled's resources.
        return link
    with suppress(ValueError):  # No path leads to another drive.
        return Path(os.path.relpath(old / link, new)).as_posix()
    return (old / link).as_posix()

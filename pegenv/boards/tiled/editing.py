"""Changing a few keys of a designer's map, and keeping all the rest."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from pegenv.boards.document import Document
from pegenv.boards.json_text import patched
from pegenv.boards.settings import Settings, as_name
from pegenv.boards.tiled.elements import read_file
from pegenv.boards.tiled.properties import Keys, as_properties
from pegenv.boards.tiled.reading import Drawing
from pegenv.boards.tiled.tmx import as_element, as_table, read_xml, xml_text
from pegenv.boards.units import tidy
from pegenv.errors import UserError
from pegenv.files import StrPath, read_text
from pegenv.tables import as_word, validate

_PEG_KEYS = ("orange", "hp", "money", "never_orange")
_LINKS = ("source", "template", "image")


class _Edit(NamedTuple):
    object_id: object  # or None, for the map itself
    keys: Keys
    class_name: str | None = None


def edited(path: StrPath, board: Settings, saved_as: StrPath | None = None) -> str:
    """The text of the map at `path`, changed so that it loads as `board`.

    Args:
        path: A `.tmx` or `.tmj` file.
        board: Its `Board`, with other settings, or with other `orange`, `hp`, `money` or `never_orange` for
            pegs that are objects of their own.
        saved_as: Where the text will go, if not to `path`. Links to other files are made to work from there.

    Raises:
        UserError: The board differs in some other way.
    """
    path, target = Path(path), Path(saved_as or path)
    if target.suffix.lower() != path.suffix.lower():
        raise UserError(f"{target}: a changed map keeps its format; end the name with {path.suffix}")
    wanted, (drawing, before) = dict(board), _loaded(path)
    if as_name(target.stem) != as_name(path.stem) == before["name"]:
        before["name"] = None  # It may have been only the file's.
    edits = [_Edit(None, _changed_settings(before, wanted)), *_peg_edits(drawing, before, wanted)]
    rewrite = _rewrite_xml if path.suffix.lower() == ".tmx" else _rewrite_json
    text, contents = rewrite(path, edits, target.parent)
    if _loaded(target, contents)[1] | {"format": wanted["format"]} != wanted:
        raise UserError(f"{path}: the changes are more than the map's properties can say; save it as .toml")
    return text


def _loaded(path: Path, contents: dict[str, Any] | None = None) -> tuple[Drawing, dict[str, Any]]:
    drawing = Drawing(path)
    drawing.read(contents)
    try:
        return drawing, validate(Document, drawing.table).expanded()
    except UserError as error:
        raise UserError(drawing.explained(error)) from None


def _changed_settings(before: Keys, wanted: Keys) -> Keys:
    keys = [key for key in Settings.model_fields if before[key] != wanted[key] and key != "format"]
    if "quota" in keys:
        keys.append("objective")
    return {key: wanted[key].model_dump() if key == "ball_kinds" else tidy(wanted[key]) for key in keys}


def single_pegs(path: StrPath) -> list[int]:
    """The pegs that are objects of their own, and so can be changed singly."""
    objects = _objects(*_loaded(Path(path)))
    return [own.start for source, own in objects if own.stop - own.start == 1 and source.id is not None]


def _objects(drawing: Drawing, before: Keys) -> Iterator[tuple[Any, slice]]:
    """Each object that makes pegs, and which."""

    def count(**entries: Any) -> int:
        return len(validate(Document, settings | {"pegs": []} | entries).expanded()["pegs"])

    settings = {key: before[key] for key in ("width", "height", "bucket_width", "drain")}
    first = count(**{key: drawing.table[key] for key in ("picture", "legend") if key in drawing.table})
    for entry, source in zip(drawing.table["pegs"], drawing.sources["pegs"], strict=True):
        yield source, slice(first, first := first + count(pegs=[entry]))


def _peg_edits(drawing: Drawing, before: Keys, wanted: Keys) -> Iterator[_Edit]:
    if before["pegs"] == wanted["pegs"] or len(before["pegs"]) != len(wanted["pegs"]):
        return
    for source, own in _objects(drawing, before):
        old, new = before["pegs"][own], wanted["pegs"][own]
        if old == new:
            continue
        if len(old) > 1 or source.id is None:
            raise UserError(
                f"{drawing.path}: {source.label}: it makes {len(old)} pegs, which cannot be changed singly; "
                "save the board as .toml"
            )
        keys = {
            key: getattr(new[0], key) for key in _PEG_KEYS if getattr(old[0], key) != getattr(new[0], key)
        }
        if source.class_decides and "orange" in keys:
            class_name = "orange" if keys.pop("orange") else "peg"
            yield _Edit(source.id, keys, class_name)
        else:
            yield _Edit(source.id, keys)


def _rewrite_xml(path: Path, edits: list[_Edit], folder: Path) -> tuple[str, dict[str, Any]]:
    root = read_xml(path)
    objects = [each for layer in root.iter("objectgroup") for each in layer.findall("object")]
    owners: dict[object, Element] = {each.get("id"): each for each in objects} | {None: root}
    for object_id, keys, class_name in edits:
        owner = owners[object_id]
        if class_name:
            owner.set("class" if "class" in owner.attrib else "type", class_name)
        for new in as_properties(keys):
            _set_xml_property(owner, as_element("property", new))
    for element in root.iter():
        _relink(element.attrib, path.parent, folder)
    text = xml_text(root)
    if " />" not in read_text(path):  # Tiled closes an empty element without the space.
        text = text.replace(" />", "/>")
    return text, as_table(root)


def _set_xml_property(owner: Element, new: Element) -> None:
    if (properties := owner.find("properties")) is None:
        owner.insert(0, properties := Element("properties"))
        properties.tail = owner.text
    for old in properties.findall("property"):
        if as_word(old.get("name")) == new.get("name"):
            old.attrib, old.text = new.attrib, None
            return
    new.tail = properties.text
    properties.insert(0, new)


def _rewrite_json(path: Path, edits: list[_Edit], folder: Path) -> tuple[str, dict[str, Any]]:
    root = read_file(path)
    objects = [each for table in _tables(root["layers"]) for each in table.get("objects", ())]
    owners = {str(each.get("id")): each for each in objects} | {"None": root}
    for object_id, keys, class_name in edits:
        owner = owners[str(object_id)]
        if class_name:
            owner["class" if "class" in owner else "type"] = class_name
        for new in as_properties(keys):
            kept = [
                new if as_word(old["name"]) == new["name"] else old for old in owner.get("properties", ())
            ]
            owner["properties"] = kept if new in kept else [*kept, new]
    for table in _tables(root):
        _relink(table, path.parent, folder)
    try:
        return patched(read_text(path), root), root
    except ValueError:  # The reader forgives more than JSON does.
        return json.dumps(root, indent=1) + "\n", root


def _tables(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [inner for key, inner in value.items() if key != "properties"]
    if isinstance(value, list):
        for inner in value:
            yield from _tables(inner)


def _relink(table: dict[str, Any], old: Path, new: Path) -> None:
    for key in _LINKS if old != new else ():
        if isinstance(link := table.get(key), str) and link and not Path(link).is_absolute():
            table[key] = Path(os.path.relpath(old / link, new)).as_posix()

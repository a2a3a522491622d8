"""Tiled's XML, to and from the tables of its JSON format. Values that are read stay text."""

import re
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pegenv.errors import UserError
from pegenv.files import MAX_NESTING, StrPath, read_text

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"object": "objects", "tile": "tiles", "tileset": "tilesets"}
_MARKS = ("ellipse", "capsule", "point", "text")


def read_xml(path: StrPath) -> Element:
    """A file's root element, with its comments."""
    text = read_text(path)
    if re.search("<!(ENTITY|ATTLIST)", text):  # Either can make a small file vast. Tiled writes neither.
        raise UserError(f"{path}: it declares XML entities or attributes of its own; remove its DOCTYPE")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    try:
        root = ElementTree.fromstring(text, parser)
    except ElementTree.ParseError as error:
        raise UserError(f"{path}: not valid XML: {error if text.strip() else 'the file is empty'}") from None
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise UserError(f"{path}: its elements are nested more than {MAX_NESTING} deep; use fewer groups")
    return root


def xml_text(root: Element) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def as_table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for child in element:
        if child.tag == "properties":
            table.setdefault("properties", []).extend(map(_property, child.findall("property")))
        elif child.tag in _LAYER_TYPES:
            table.setdefault("layers", []).append(as_table(child) | {"type": _LAYER_TYPES[child.tag]})
        elif element.tag == "template" or child.tag == "tileoffset":
            table[child.tag] = as_table(child)
        elif child.tag in _LISTS:
            table.setdefault(_LISTS[child.tag], []).append(as_table(child))
        elif child.tag in _MARKS:
            table[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            table[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "data":
            tiles = "".join(tile.get("gid", "") for tile in child.iter("tile"))
            table["data"] = tiles + "".join(child.itertext())
    return element.attrib | table


def _property(element: Element) -> dict[str, Any]:
    value: Any = element.get("value", element.text or "")  # Text of several lines stands between the tags.
    if element.get("type") == "class":
        members = map(_property, element.findall("properties/property"))
        value = {member.get("name", ""): member["value"] for member in members}
    return element.attrib | {"value": value}


def as_element(tag: str, table: Mapping[str, Any]) -> Element:
    """The reverse of `as_table`, for what pegenv writes."""
    element = Element(tag)
    for key, value in table.items():
        if key == "properties":
            ElementTree.SubElement(element, key).extend(as_element("property", each) for each in value)
        elif key == "layers":
            element.extend(as_element(layer["type"], layer) for layer in value)
        elif key == "objects":
            element.extend(as_element("object", each) for each in value)
        elif key == "polyline":
            ElementTree.SubElement(element, key, points=" ".join(f"{at['x']},{at['y']}" for at in value))
        elif key in _MARKS:
            ElementTree.SubElement(element, key)
        elif isinstance(value, bool):
            element.set(key, str(value).lower() if tag == "property" else str(int(value)))
        elif (key, value) != ("type", tag) and value != []:
            element.set(key, str(value))
    return element

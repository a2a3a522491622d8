"""Tiled's XML, to and from the tables of its JSON format. Values that are read stay text."""

import re
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pegenv.support.errors import UserError
from pegenv.support.reading import MAX_NESTING, StrPath

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"object": "objects", "tile": "tiles", "tileset": "tilesets", "objecttype": "propertyTypes"}
_BLANKS = {"int": "0", "float": "0", "bool": "false"}
_MARKS = ("ellipse", "capsule", "point", "text")


def parse_xml(text: str, path: StrPath) -> Element:
    if re.search("<!(ENTITY|ATTLIST)", text):  # Either can make a small file vast. Tiled writes neither.
        raise UserError(f"{path}: it declares XML entities or attributes of its own; remove its DOCTYPE")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise UserError(f"{path}: not valid XML: {error if text.strip() else 'the file is empty'}") from None
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise UserError(f"{path}: its elements are nested more than {MAX_NESTING} deep; use fewer groups")
    return root


def as_table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for child in element:
        if child.tag == "properties":
            table.setdefault("properties", []).extend(map(_property, child.findall("property")))
        elif child.tag == "property" and element.tag == "objecttype":
            table.setdefault("properties", []).append(child.attrib | {"value": child.get("default", "")})
        elif element.tag in ("template", "tile") or child.tag in ("tileoffset", "grid"):
            table[child.tag] = as_table(child)
            if child.tag == "image":
                table |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        elif child.tag in LAYER_TYPES:
            table.setdefault("layers", []).append(as_table(child) | {"type": LAYER_TYPES[child.tag]})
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
    kind = element.get("type", "")
    # Text of several lines stands between the tags.
    value: Any = element.get("value") or element.text or _BLANKS.get(kind, "")
    if kind == "list":
        value = [_property(item) for item in element.findall("item")]
    elif kind == "class":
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

"""A board as a Tiled map, with an object for each body."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pegenv.boards.bodies import Body, Fixture, Peg
from pegenv.boards.tiled.classes import MAP_CLASS, usual_defaults
from pegenv.boards.tiled.properties import Keys, as_properties
from pegenv.boards.tiled.reading import Drawing
from pegenv.boards.tiled.shapes import as_object
from pegenv.boards.tiled.tmx import as_element

BACKGROUND = "#20283a"
LAYER_COLOURS = {"fixtures": "#a0a0a4", "pegs": "#4a90e2"}

_GRID_STEPS = (20, 25, 16, 10, 8, 5, 4, 2, 1)  # A map is a whole number of tiles.
_DRAWN = {"shape", "x", "y", "x2", "y2", "width", "height", "angle"}


def map_text(table: Mapping[str, Any], path: Path) -> str:
    """The map of what `Board.to_dict` gives, to be saved at `path`. JSON has a line an object."""
    drawn = _as_map(table, Drawing(path))
    if path.suffix.lower() == ".tmj":
        return json.dumps(drawn, ensure_ascii=False).replace('{"id": ', '\n{"id": ') + "\n"
    ElementTree.indent(root := as_element("map", drawn), " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _as_map(table: Mapping[str, Any], drawing: Drawing) -> dict[str, Any]:
    settings = {key: value for key, value in table.items() if key not in ("width", "height", *LAYER_COLOURS)}
    across, down = (next(n for n in _GRID_STEPS if table[side] % n == 0) for side in ("width", "height"))
    layers: list[dict[str, Any]] = []
    next_id = 1
    for name, model in (("fixtures", Fixture), ("pegs", Peg)):
        bodies = map(model.model_validate, table.get(name, ()))
        objects = [{"id": number} | _object(body, drawing) for number, body in enumerate(bodies, next_id)]
        looks = {"color": LAYER_COLOURS[name], "opacity": 1, "visible": True, "draworder": "index"}
        layers.append(
            {"id": len(layers) + 1, "type": "objectgroup", "name": name, **looks, "objects": objects}
        )
        next_id += len(objects)
    return {
        "type": "map",
        "version": "1.10",
        "class": MAP_CLASS,
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": table["width"] // across,
        "height": table["height"] // down,
        "tilewidth": across,
        "tileheight": down,
        "infinite": False,
        "backgroundcolor": BACKGROUND,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": next_id,
        "properties": _properties(settings, "map", MAP_CLASS, drawing),
        "tilesets": [],
        "layers": layers,
    }


def _object(body: Body, drawing: Drawing) -> dict[str, Any]:
    keys = {key: value for key, value in body.to_dict().items() if key not in _DRAWN}
    if body.shape == "circle":
        keys.pop("radius", None)
    class_name = "orange" if keys.pop("orange", False) else keys.pop("kind", "peg")
    properties = {"properties": own} if (own := _properties(keys, "object", class_name, drawing)) else {}
    return {"type": class_name, "visible": True} | properties | as_object(body)


def _properties(keys: Keys, use: str, class_name: str, drawing: Drawing) -> list[dict[str, Any]]:
    """A default is spelt out too, where the project has another."""
    own, usual = as_properties(keys), usual_defaults(class_name)
    edited = drawing.defaults(use, class_name).keys() - {each["name"] for each in own}
    return own + as_properties({key: usual.get(key) for key in sorted(edited)})

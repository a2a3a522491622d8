"""Write the Tiled project in configs/tiled: classes, colours and lists of choices, from the board's models.

Tiled saves only the properties that a designer has set. A map must load alike without the project, so every
default shown here is pegenv's own.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from pegenv.boards.bodies import PEG_HP, Shape
from pegenv.boards.layouts import Layout
from pegenv.boards.motion import MOTION_KEYS
from pegenv.boards.settings import FINDINGS, Settings
from pegenv.boards.tiled.classes import CLASSES, MAP_CLASS, members_of
from pegenv.boards.tiled.properties import UNSET, as_properties
from pegenv.boards.tiled.writing import LAYER_COLOURS
from pegenv.support.saving import write_atomically

FOLDER = Path(__file__).resolve().parent.parent / "configs" / "tiled"
OBJECT_TYPES = "objecttypes.json"  # the classes of objects and tiles, where Tiled 1.8 and later all find them

COLOURS = {
    "peg": LAYER_COLOURS["pegs"], "normal": LAYER_COLOURS["pegs"], "orange": "#ff8c1a", "fragile": "#a8dcf0",
    "sturdy": "#3cb371", "shop": "#f0d040", "gate": "#b070e0", "vault": "#e060a8",
    "block": LAYER_COLOURS["fixtures"], "barrel": "#b07840", "gargoyle": "#70a890", "cog": "#c8b078",
    "drawbridge": "#c8b078", "portcullis": "#c8b078", "cart": "#c8b078", "caltrop": "#e84040",
    "hole": "#786890", "pickup": "#50f0d0", "portal": "#9678ff",
}  # fmt: skip


def choices_of(model: type[BaseModel], key: str) -> list[str]:
    """The words that a key may be, if it is one of a few."""
    field = model.model_json_schema()["properties"][key]
    return [word for option in field.get("anyOf", [field]) for word in option.get("enum", ())]


@cache
def lists() -> dict[str, list[str]]:
    """The choices of each key that has some."""
    return {key: words for key in Settings.model_fields if (words := choices_of(Settings, key))} | {
        "biome": [UNSET, *choices_of(Settings, "biome")],
        "waive": list(FINDINGS),
        "kind": list(PEG_HP),
        "layout": [UNSET, *choices_of(Layout, "layout")],
        "shape": [UNSET, *get_args(Shape), "rail"],
        "mirror": [UNSET, *choices_of(Layout, "mirror")],
        "motion.kind": [UNSET, *MOTION_KEYS],
    }


def members(keys: dict[str, Any], type_key: str) -> list[dict[str, Any]]:
    known = lists()
    return [
        {key: value for key, value in member.items() if key != "propertytype"}
        | ({type_key: member["name"]} if member["name"] in known else {})
        for member in sorted(as_properties(keys), key=lambda member: member["name"])
    ]


def project_files() -> dict[str, str]:
    """Their text, by name."""
    settings = members_of(MAP_CLASS)
    types: list[dict[str, Any]] = [
        {
            "type": "enum",
            "name": key,
            "storageType": "string",
            "valuesAsFlags": key == "waive",
            "values": words,
        }
        for key, words in lists().items()
    ]
    types.append(
        {"type": "class", "name": MAP_CLASS, "useAs": ["map"], "members": members(settings, "propertyType")}
    )
    old_types = []
    for name in CLASSES:
        keys = members_of(name)
        looks = {"name": name, "color": COLOURS.get(name, LAYER_COLOURS["fixtures"])}
        # If it were for objects too, Tiled would replace it with the old type, which no layer can have.
        use = {"type": "class", "useAs": ["layer"]}
        types.append(looks | use | {"members": members(keys, "propertyType")})
        old_types.append(looks | {"properties": members(keys, "propertytype")})
    project = {
        "folders": ["."],
        "objectTypesFile": OBJECT_TYPES,
        "propertyTypes": [{"id": number} | each for number, each in enumerate(types, 1)],
    }
    return {"pegenv.tiled-project": as_text(project), OBJECT_TYPES: as_text(old_types)}


def as_text(value: object) -> str:
    """JSON with a line a type."""
    return re.sub(r' ?(\{"id"|\{"name": "\w+", "color")', r"\n\1", json.dumps(value)) + "\n"


if __name__ == "__main__":
    for name, text in project_files().items():
        write_atomically(FOLDER / name, text)

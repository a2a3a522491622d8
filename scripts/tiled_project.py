"""Write the Tiled project in configs/tiled: classes, colours and lists of choices, from the board's models.

Tiled saves only the properties that a designer has set, so every default shown here must be pegenv's own.
A key whose default depends on other keys is blank text, which a map reads as unset.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP, Shape
from pegenv.boards.layouts import Layout
from pegenv.boards.motion import MOTION_KEYS
from pegenv.boards.settings import FINDINGS, Settings
from pegenv.boards.tiled.properties import UNSET, as_properties
from pegenv.boards.tiled.writing import LAYER_COLOURS, MAP_CLASS
from pegenv.files import write_atomically

FOLDER = Path(__file__).resolve().parent.parent / "configs" / "tiled"
OBJECT_TYPES = "objecttypes.json"  # where Tiled 1.8 looks for the classes of objects

COLOURS = {
    "peg": LAYER_COLOURS["pegs"], "normal": LAYER_COLOURS["pegs"], "orange": "#ff8c1a", "fragile": "#a8dcf0",
    "sturdy": "#3cb371", "shop": "#f0d040", "gate": "#b070e0", "vault": "#e060a8",
    "block": LAYER_COLOURS["fixtures"], "barrel": "#b07840", "gargoyle": "#70a890", "cog": "#c8b078",
    "drawbridge": "#c8b078", "portcullis": "#c8b078", "cart": "#c8b078", "caltrop": "#e84040",
    "hole": "#786890", "pickup": "#50f0d0",
}  # fmt: skip

MOTION = {"kind": None, "x": "", "y": "", "clockwise": True, "dx": 0.0, "dy": 0.0, "period": 240, "phase": 0}
ANY_SHAPE = {"layout": None, "shape": None, "count": "", "spacing": "", "radius": ""}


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


def object_classes() -> dict[str, dict[str, Any]]:
    """Each class's keys, with their defaults."""
    peg = ANY_SHAPE | {"money": 0, "mirror": None, "motion": MOTION}
    colour = {"orange": False, "never_orange": False}
    classes = {
        "peg": peg | colour | {"kind": "normal", "hp": ""},
        "orange": peg | {"kind": "normal", "hp": ""},
    }
    classes |= {kind: peg | colour | {"hp": hp} for kind, hp in PEG_HP.items()}
    for kind, defaults in FIXTURE_DEFAULTS.items():
        keys: dict[str, Any] = {"mirror": None} | ({} if defaults else ANY_SHAPE)
        keys |= {key: value for key, value in defaults.items() if key not in ("shape", "radius")}
        keys |= {key: float(keys[key]) for key in ("kick_x", "kick_y", "orbit", "dx", "dy") if key in keys}
        keys |= {"radius": ""} if defaults.get("shape") == "capsule" else {}
        classes[kind] = keys | ({} if "period" in keys else {"motion": MOTION})
    return classes


def members(keys: dict[str, Any], type_key: str) -> list[dict[str, Any]]:
    known = lists()
    return [
        {key: value for key, value in member.items() if key != "propertytype"}
        | ({type_key: member["name"]} if member["name"] in known else {})
        for member in sorted(as_properties(keys), key=lambda member: member["name"])
    ]


def project_files() -> dict[str, str]:
    """Their text, by name."""
    settings = Settings().model_dump(exclude={"format", "name", "width", "height"})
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
    for name, keys in object_classes().items():
        looks = {"name": name, "color": COLOURS.get(name, LAYER_COLOURS["fixtures"])}
        use = {"type": "class", "useAs": ["object", "tile", "layer"]}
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

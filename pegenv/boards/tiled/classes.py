"""The classes that pegenv knows, and what a project has made of their defaults."""

from functools import cache

from pegenv.boards.bodies import FIXTURE_DEFAULTS, PEG_HP
from pegenv.boards.settings import Settings
from pegenv.boards.tiled.elements import Property
from pegenv.boards.tiled.project import Project
from pegenv.boards.tiled.properties import Keys, as_properties, keys_of
from pegenv.kernel.rules.kinds import Kind
from pegenv.support.tables import as_word, one_of

MAP_CLASS = "board"
CLASSES: dict[str, Keys] = {"peg": {}, "orange": {"orange": True}} | {
    kind: {"kind": kind} for kind in (*PEG_HP, *FIXTURE_DEFAULTS)
}

_MOTION = {"kind": None, "x": "", "y": "", "clockwise": True, "dx": 0.0, "dy": 0.0, "period": 240, "phase": 0}
_MOTION |= {"ease": False, "rx": 0.0, "ry": 0.0, "swing": 60.0}
# An export that was made with the project of format 2 lacks these.
_NEWER_MEMBERS = {"bounce", "motion.ease", "motion.rx", "motion.ry", "motion.swing"}
_ANY_SHAPE: Keys = {"layout": None, "shape": None, "count": "", "spacing": "", "radius": ""}


def class_keys(name: str) -> Keys:
    return CLASSES[one_of(CLASSES, name.strip() or "peg", "there is no class")]


def members_of(name: str) -> Keys:
    """Those of a class in pegenv's own project. A default that depends on other keys is blank."""
    if name == MAP_CLASS:
        return Settings().model_dump(exclude={"format", "name", "width", "height"})
    if (own := FIXTURE_DEFAULTS.get(name)) is None:
        keys: Keys = _ANY_SHAPE | {"money": 0, "bounce": "", "mirror": None, "motion": _MOTION}
        keys |= {"hp": PEG_HP[name]} if name in PEG_HP else {"kind": "normal", "hp": ""}
        return keys | ({} if name == "orange" else {"orange": False, "never_orange": False})
    keys = {"mirror": None} | ({} if own else _ANY_SHAPE)
    keys |= {"bounce": ""} if Kind[name.upper()].traits.solid else {}
    keys |= {
        key: "" if value is None else value for key, value in own.items() if key not in ("shape", "radius")
    }
    keys |= {key: float(own[key]) for key in ("kick_x", "kick_y", "orbit", "dx", "dy") if key in own}
    keys |= {"radius": ""} if own.get("shape") == "capsule" else {}
    return keys | ({} if "period" in keys else {"motion": _MOTION})


@cache
def usual_defaults(name: str) -> Keys:
    """`members_of`, as a map reads them."""
    if (word := as_word(name)) not in (MAP_CLASS, *CLASSES):
        return {}
    return keys_of(Project(), map(Property.model_validate, as_properties(members_of(word))))


def edited_defaults(name: str, defaults: Keys) -> Keys:
    """Those that differ from pegenv's own. The others leave the key to a layer, or to other keys."""
    usual = usual_defaults(name) | CLASSES.get(as_word(name), {})
    return {key: value for key, value in defaults.items() if value != usual.get(key)}


def is_resolved(name: str, keys: Keys) -> bool:
    """Whether an export has written all of its class's defaults onto it."""
    return bool(usual := usual_defaults(name)) and usual.keys() - _NEWER_MEMBERS <= keys.keys()

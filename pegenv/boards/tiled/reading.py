"""A Tiled map as the keys of a board file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pegenv.boards.bodies import FIXTURE_DEFAULTS
from pegenv.boards.curves import Curve
from pegenv.boards.document import Document, refuse_if_crowded
from pegenv.boards.layouts import FixtureLayout, PegLayout
from pegenv.boards.mirroring import MirroredFixture, MirroredPeg
from pegenv.boards.settings import FORMAT, as_name
from pegenv.boards.tiled.classes import CLASSES, class_keys, edited_defaults, is_resolved
from pegenv.boards.tiled.elements import Described, Layer, Map, MapObject, Property, read_file
from pegenv.boards.tiled.links import Links, Resolved
from pegenv.boards.tiled.project import Project
from pegenv.boards.tiled.properties import Keys, keys_of, nested
from pegenv.boards.tiled.shapes import geometry
from pegenv.support.errors import UserError, quote, suggest
from pegenv.support.reading import StrPath, refuse_newer_format
from pegenv.support.tables import as_word, validate, within

MAP_SUFFIXES = (".tmx", ".tmj")
MAX_NAMED = 3  # of the things that one note is about

_PEG_KEYS = {*MirroredPeg.model_fields, *PegLayout.model_fields, *Curve.model_fields}
_FIXTURE_KEYS = {*MirroredFixture.model_fields, *FixtureLayout.model_fields, *Curve.model_fields}
_ENTRY_KEYS = sorted(_PEG_KEYS | _FIXTURE_KEYS)
_MAP_KEYS = sorted(Document.model_fields.keys() - {"pegs", "fixtures"})
_AT_REST = [("dx", 0), ("dy", 0), ("clockwise", True), ("ease", False), ("rx", 0), ("ry", 0), ("swing", 60)]
_ABOUT_A_POINT = ("orbit", "swing")
# A board file's advice, and the same for a map.
_ADVICE = {
    "orange = true, draw an 'o' in the picture, or set": "the class orange, or give the map",
    "remove it, or set shape": "remove that property",
}

# An object's index in its layer, after those of its groups and its layer. Unlike an id, it cannot repeat.
Place = tuple[int, ...]


class Source(NamedTuple):
    """The object that an entry came from."""

    label: str
    place: Place | None  # None if the object has other shapes too
    class_decides: bool  # whether only its own class says if it is orange


class _Inherited(NamedTuple):
    """What the layers round an object give it."""

    offset: complex
    keys: Keys


class Drawing:
    """What a map holds: `table` for `Board.from_dict`, and `notes` on all that was left out or changed."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.table: dict[str, Any] = {"pegs": [], "fixtures": []}
        self.sources: dict[str, list[Source]] = {"pegs": [], "fixtures": []}
        self.links = Links(self.path.parent, [])
        self.defaults = cache(self._defaults)
        self._noted: dict[str, list[str]] = defaultdict(list)

    def read(self, contents: dict[str, Any] | None = None) -> None:
        """From the file, unless its contents are given. Raises `UserError`, naming the object."""
        contents = read_file(self.path) if contents is None else contents
        with _naming(self.path):
            drawn = validate(Map, contents)
            self.links = Links(self.path.parent, drawn.tilesets)
            self.table |= self._settings(drawn)
            for number, layer in enumerate(drawn.layers):
                self._add_layer(layer, (number,), _Inherited(0, {}))
            if not self.table["pegs"] and "picture" not in self.table:
                raise UserError(
                    "the map has no pegs; draw them as objects, on an object layer that is visible"
                )

    @cached_property
    def project(self) -> Project:
        return Project(self.path.parent)

    def _defaults(self, use: str, name: str) -> Keys:
        """The defaults that the project gives a class, where they are not pegenv's own."""
        label, known = f"class {quote(name)}", _MAP_KEYS if use == "map" else _ENTRY_KEYS
        with _naming(label):
            members = self._usable(self.project.members(use, name), known, label)
            return edited_defaults(name, keys_of(self.project, members))

    @property
    def notes(self) -> list[str]:
        """A line for each kind of thing."""
        lines = []
        for note, repeated in self._noted.items():
            labels = list(dict.fromkeys(repeated))
            more = f" and {len(labels) - MAX_NAMED} more" if len(labels) > MAX_NAMED else ""
            lines.append(f"{self.path}: {', '.join(labels[:MAX_NAMED])}{more}: {note}")
        return lines

    def explained(self, error: UserError) -> str:
        """A complaint about `table`, in terms of the map."""

        def label(entry: re.Match[str]) -> str:
            return self.sources[entry[1]][int(entry[2])].label + (": " if entry[3] else "")

        message = re.sub(r"(?m)^(pegs|fixtures)\[(\d+)\](\.)?", label, str(error))
        for advice, for_a_map in _ADVICE.items():
            message = message.replace(advice, for_a_map)
        if "off the board" in message:
            message += ", or resize the map"
        return within(self.path, re.sub(r"(?m)^(width|height): (.*)", r"the map's \1 in pixels \2", message))

    def _settings(self, drawn: Map) -> Keys:
        if drawn.orientation != "orthogonal":
            raise UserError(
                f"the map's orientation is {quote(drawn.orientation)}; make it Orthogonal, in Map Properties"
            )
        with _naming("the map"):
            keys = self.defaults("map", drawn.class_name) | keys_of(self.project, drawn.properties)
            refuse_newer_format(keys, FORMAT)
            _refuse_unknown(keys, _MAP_KEYS, _ENTRY_KEYS, "an object or a layer")
            size = {"width": drawn.width * drawn.tilewidth, "height": drawn.height * drawn.tileheight}
            settings = {"name": as_name(self.path.stem)} | size | nested(keys)
        if drawn.infinite:
            edges = f"{quote(settings['width'])} by {quote(settings['height'])} px"
            self._noted[f"it is infinite, and the board is {edges}"].append("the map")
        return settings

    def _add_layer(self, layer: Layer, place: Place, outer: _Inherited) -> None:
        label = f"layer {quote(layer.name)}"
        if not layer.visible:
            self._noted["left out, as it is hidden"].append(label)
        elif layer.type == "imagelayer" or _has_tiles(layer):
            self._noted["left out, as tile and image layers are backdrop"].append(label)
        elif layer.type != "tilelayer":
            if (layer.parallaxx, layer.parallaxy) != (1, 1):
                self._noted["its parallax is left out"].append(label)
            offset = outer.offset + complex(layer.offsetx, layer.offsety)
            with _naming(label):
                inherited = self._handed_down("layer", layer, label, outer._replace(offset=offset))
            for number, inner in enumerate(layer.layers):
                self._add_layer(inner, (*place, number), inherited)
            for number, each in enumerate(layer.objects):
                self._add_object(each, (*place, number), label, inherited)

    def _handed_down(self, use: str, owner: Described, label: str, outer: _Inherited) -> _Inherited:
        """With what a layer or a tileset gives its objects."""
        name = owner.class_name
        if name and as_word(name) not in CLASSES and not self.project.find(use, name):
            self._noted[f"its class {quote(name)} is left out"].append(label)
        keys = keys_of(self.project, self._usable(owner.properties, _ENTRY_KEYS, label))
        outer, keys = self._with_class(use, name, keys, outer)
        return outer._replace(keys=outer.keys | CLASSES.get(as_word(name), {}) | _shifted(keys, outer.offset))

    def _with_class(self, use: str, name: str, own: Keys, outer: _Inherited) -> tuple[_Inherited, Keys]:
        """What is inherited once the defaults of a class are added, and the keys that are set besides."""
        if resolved := is_resolved(name, own):
            edited = edited_defaults(name, own)
            for key in own:
                if key not in edited and outer.keys.get(key) not in (None, own[key]):
                    raise UserError(
                        f"it has every default of its class, which hides whether its layer's {quote(key)} "
                        "counts; export the map without Resolve Object Types and Properties"
                    )
            own = edited
        defaults = {} if resolved else self.defaults(use, name)
        if "motion.kind" in defaults:  # Unlike a layer's, its orbit needs no centre.
            own = {"motion.kind": defaults["motion.kind"]} | own
        at_rest = {"motion.kind": None} if resolved or "motion" in map(_head, defaults) else {}
        return outer._replace(keys=at_rest | outer.keys | _shifted(defaults, outer.offset)), own

    def _usable(self, properties: list[Property], known: list[str], label: str) -> Iterator[Property]:
        """A layer, a tileset or a class may serve another program too, so the others are only noted."""
        for each in properties:
            if _head(as_word(each.name)) in known:
                yield each
            else:
                self._noted[f"its property {quote(each.name)} is left out, as it is no key there"].append(
                    label
                )

    def _add_object(self, table: dict[str, Any], place: Place, layer: str, inherited: _Inherited) -> None:
        name = f" {quote(table['name'])}" if table.get("name") else ""
        label = f"object {quote(table.get('id', '?')).strip(chr(39))}{name} in {layer}"
        with _naming(label):
            shapes = self.links.resolved(validate(MapObject, table))
            for shape in shapes:
                if not shape.drawn.visible:
                    self._noted["left out, as it is hidden"].append(label)
                elif shape.drawn.text is not None:
                    self._noted["left out, as it is text"].append(label)
                else:
                    self._add_shape(shape, place if len(shapes) == 1 else None, label, inherited)

    def _add_shape(self, shape: Resolved, place: Place | None, label: str, inherited: _Inherited) -> None:
        drawn, owners, tileset = shape
        name, notes = drawn.class_name, list[str]()
        if tileset:
            inherited = self._handed_down("tileset", tileset, f"tileset {quote(tileset.name)}", inherited)
        keys = keys_of(self.project, *(owner.properties for owner in owners))
        use = "tile" if tileset and not self.project.find("object", name) else "object"
        inherited, own = self._with_class(use, name, keys, inherited)
        entry = _entry(drawn, own, inherited, notes)
        group = "fixtures" if _is_fixture(entry) else "pegs"
        has_say = len(owners) > 1 or "orange" in keys or "orange" in inherited.keys
        is_plain = as_word(name) in ("", "peg", "orange") and not any(
            self.defaults("object", each) for each in (name, "peg", "orange")
        )
        self.table[group].append(entry)
        self.sources[group].append(Source(label, place, is_plain and not has_say))
        refuse_if_crowded(len(self.table["pegs"]), len(self.table["fixtures"]))
        for note in notes:
            self._noted[note].append(label)


def _entry(drawn: MapObject, properties: Keys, inherited: _Inherited, notes: list[str]) -> Keys:
    _refuse_unknown(properties, _ENTRY_KEYS, _MAP_KEYS, "the map")
    of_class = class_keys(drawn.class_name)
    if "kind" in of_class and as_word(properties.get("kind") or of_class["kind"]) != of_class["kind"]:
        raise UserError(
            f"its class is {of_class['kind']}, and its kind {quote(properties['kind'])}; keep one"
        )
    own = _shifted(of_class | properties, inherited.offset)
    # A layer can hold pegs and fixtures together, and each takes the keys that it has.
    usable = _FIXTURE_KEYS if _is_fixture(inherited.keys | own) else _PEG_KEYS
    entry = nested({name: value for name, value in inherited.keys.items() if _head(name) in usable} | own)
    on_map = drawn.model_copy(
        update={"x": drawn.x + inherited.offset.real, "y": drawn.y + inherited.offset.imag}
    )
    settled = geometry(on_map, entry, notes)
    for key, value in settled.items():
        if own.get(key) is not None and as_word(own[key]) != value:
            raise UserError(f"what is drawn decides its '{key}'; remove that property")
    entry |= settled
    if as_word(entry.get("shape")) == "bar" and own.get("radius") is None:
        entry.pop("radius", None)
    if (inherited.keys | own).get("motion.kind", True) is None:
        entry.pop("motion", None)
    if isinstance(motion := entry.get("motion"), dict):  # A class lists the keys of every kind of motion.
        origin = [("x", inherited.offset.real), ("y", inherited.offset.imag)]
        unused = _AT_REST if as_word(motion.get("kind")) in _ABOUT_A_POINT else _AT_REST + origin
        entry["motion"] = dict(pair for pair in motion.items() if pair not in unused)
    if as_word(own.get("motion.kind")) in _ABOUT_A_POINT and "x" in settled:
        entry["motion"] = {"x": settled["x"], "y": settled["y"]} | entry["motion"]
    return entry


def _shifted(keys: Keys, offset: complex) -> Keys:
    """The point that a body turns about, and a portal's exit, move with their layer."""
    shifts = {"motion.x": offset.real, "motion.y": offset.imag, "to_x": offset.real, "to_y": offset.imag}
    numbers = (name for name in shifts if type(keys.get(name)) in (int, float) and abs(keys[name]) < 10**9)
    return keys | {name: keys[name] + shifts[name] for name in numbers}


def _is_fixture(keys: Keys) -> bool:
    return str(as_word(keys.get("kind"))) in FIXTURE_DEFAULTS


def _has_tiles(layer: Layer) -> bool:
    return bool(layer.chunks or re.search(r"[^\s0,\[\]]", str(layer.data or "")))


def _head(name: str) -> str:
    return name.partition(".")[0]


def _refuse_unknown(keys: Keys, known: list[str], elsewhere: list[str], other_owner: str) -> None:
    for key in map(_head, keys):
        if key not in known:
            advice = (
                f"give it to {other_owner}" if key in elsewhere else f"remove it, or {suggest(key, known)}"
            )
            raise UserError(f"it cannot have the property {quote(key)}; {advice}")


@contextmanager
def _naming(source: object) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(within(source, error)) from None


def linked_files(path: StrPath) -> list[Path]:
    """A map's templates, tilesets and project, as far as it can be read. Other files have none."""
    drawing = Drawing(path)
    files = []
    if drawing.path.suffix.lower() in MAP_SUFFIXES:
        with suppress(UserError):
            files = drawing.project.files
            drawing.read()
    return list(dict.fromkeys(drawing.links.files + files))

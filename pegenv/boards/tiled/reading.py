"""A Tiled map as the keys of a board file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pegenv.boards.bodies import FIXTURE_DEFAULTS
from pegenv.boards.curves import Curve
from pegenv.boards.document import Document, refuse_if_crowded
from pegenv.boards.layouts import FixtureLayout, PegLayout
from pegenv.boards.mirroring import MirroredFixture, MirroredPeg
from pegenv.boards.settings import FORMAT, as_name
from pegenv.boards.tiled.elements import Layer, Map, MapObject, read_file
from pegenv.boards.tiled.links import Links
from pegenv.boards.tiled.properties import CLASSES, Keys, class_keys, keys_of, nested
from pegenv.boards.tiled.shapes import geometry
from pegenv.errors import UserError, quote, suggest
from pegenv.files import StrPath, refuse_newer_format
from pegenv.tables import as_word, validate, within

MAP_SUFFIXES = (".tmx", ".tmj")
MAX_NAMED = 3  # of the things that one note is about

_PEG_KEYS = {*MirroredPeg.model_fields, *PegLayout.model_fields, *Curve.model_fields}
_FIXTURE_KEYS = {*MirroredFixture.model_fields, *FixtureLayout.model_fields, *Curve.model_fields}
_ENTRY_KEYS = sorted(_PEG_KEYS | _FIXTURE_KEYS)
_MAP_KEYS = sorted(Document.model_fields.keys() - {"pegs", "fixtures"})
_AT_REST = [("dx", 0), ("dy", 0), ("clockwise", True)]
# A board file's advice, and the same for a map.
_ADVICE = {
    "orange = true, draw an 'o' in the picture, or set": "the class orange, or give the map",
    "remove it, or set shape": "remove that property",
}


class Source(NamedTuple):
    """The object that an entry came from."""

    label: str
    id: object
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
        self._noted: dict[str, list[str]] = defaultdict(list)

    def read(self, contents: dict[str, Any] | None = None) -> None:
        """From the file, unless its contents are given. Raises `UserError`, naming the object."""
        contents = read_file(self.path) if contents is None else contents
        with _naming(self.path):
            drawn = validate(Map, contents)
            self.links = Links(self.path.parent, drawn.tilesets)
            self.table |= self._settings(drawn)
            for layer in drawn.layers:
                self._add_layer(layer, _Inherited(0, {}))
            if not self.table["pegs"] and "picture" not in self.table:
                raise UserError(
                    "the map has no pegs; draw them as objects, on an object layer that is visible"
                )

    @property
    def notes(self) -> list[str]:
        """A line for each kind of thing."""
        lines = []
        for note, labels in self._noted.items():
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
            keys = keys_of(drawn)
            refuse_newer_format(keys, FORMAT)
            _refuse_unknown(keys, _MAP_KEYS, _ENTRY_KEYS, "an object or a layer")
            size = {"width": drawn.width * drawn.tilewidth, "height": drawn.height * drawn.tileheight}
            settings = {"name": as_name(self.path.stem)} | size | nested(keys)
        if drawn.infinite:
            edges = f"{quote(settings['width'])} by {quote(settings['height'])} px"
            self._noted[f"it is infinite, and the board is {edges}"].append("the map")
        return settings

    def _add_layer(self, layer: Layer, outer: _Inherited) -> None:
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
                inherited = _Inherited(offset, outer.keys | _shifted(self._handed_down(layer, label), offset))
            for inner in layer.layers:
                self._add_layer(inner, inherited)
            for each in layer.objects:
                self._add_object(each, label, inherited)

    def _handed_down(self, layer: Layer, label: str) -> Keys:
        """A layer may be there for another program too, so what a board has no use for is only noted."""
        keys = CLASSES.get(as_word(layer.class_name), {}) | keys_of(layer)
        if layer.class_name and as_word(layer.class_name) not in CLASSES:
            self._noted[f"its class {quote(layer.class_name)} is left out"].append(label)
        for name in [name for name in keys if _head(name) not in _ENTRY_KEYS]:
            self._noted[f"its property {quote(name)} is left out, as no object has that key"].append(label)
            del keys[name]
        return keys

    def _add_object(self, table: dict[str, Any], layer: str, inherited: _Inherited) -> None:
        name = f" {quote(table['name'])}" if table.get("name") else ""
        label = f"object {quote(table.get('id', '?')).strip(chr(39))}{name} in {layer}"
        notes: list[str] = []
        with _naming(label):
            drawn, keys = self.links.resolved(validate(MapObject, table), notes)
            if not drawn.visible:
                notes.append("left out, as it is hidden")
            elif drawn.text is not None:
                notes.append("left out, as it is text")
            else:
                entry = _entry(drawn, keys, inherited, notes)
                group = "fixtures" if _is_fixture(entry) else "pegs"
                has_say = drawn.template or drawn.gid or "orange" in keys or "orange" in inherited.keys
                is_plain = as_word(drawn.class_name) in ("", "peg", "orange")
                self.table[group].append(entry)
                self.sources[group].append(Source(label, table.get("id"), is_plain and not has_say))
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
    if "motion.kind" in own and own["motion.kind"] is None:
        entry.pop("motion", None)
    if isinstance(motion := entry.get("motion"), dict):  # A class lists the keys of every kind of motion.
        entry["motion"] = {key: value for key, value in motion.items() if (key, value) not in _AT_REST}
    if as_word(own.get("motion.kind")) == "orbit" and "x" in settled:
        entry["motion"] = {"x": settled["x"], "y": settled["y"]} | entry["motion"]
    return entry


def _shifted(keys: Keys, offset: complex) -> Keys:
    """The point that an orbit goes round moves with its layer."""
    shifts = {"motion.x": offset.real, "motion.y": offset.imag}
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
    """The templates and tilesets that a map reads, as far as it can be read. Other files have none."""
    drawing = Drawing(path)
    if drawing.path.suffix.lower() in MAP_SUFFIXES:
        with suppress(UserError):
            drawing.read()
    return list(dict.fromkeys(drawing.links.files))

"""What an object takes from elsewhere: from its template, and from the tile that it shows."""

import os
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from pegenv.boards.tiled.elements import Described, Element, MapObject, Template, Tile, Tileset, read_file
from pegenv.boards.tiled.properties import Keys, keys_of
from pegenv.boards.tiled.shapes import turned
from pegenv.errors import UserError, printable
from pegenv.files import MAX_FILE_BYTES
from pegenv.tables import validate

MAX_LINKED_BYTES = 2 * MAX_FILE_BYTES  # of a map's templates and tilesets together
_TILE_NUMBER = 2**28 - 1  # A gid's higher bits flip the picture.
_SHAPES = {"gid": 0, "ellipse": False, "capsule": False, "point": False, "polygon": None, "polyline": None}

E = TypeVar("E", bound=Element)


class Resolved(NamedTuple):
    drawn: MapObject  # with `x`, `y` at its top left, as a shape has them
    keys: Keys


class Links:
    """The files that a map refers to, each read once."""

    def __init__(self, folder: Path, tilesets: list[Tileset]) -> None:
        self.files: list[Path] = []
        self._folder, self._tilesets = folder, tilesets
        self._read: dict[tuple[Path, type], Element] = {}
        self._keys: dict[int, Keys] = {}
        self._bytes = 0

    def resolved(self, own: MapObject, notes: list[str]) -> Resolved:
        """Its own values over its template's, over its tile's."""
        drawn, keys, folder, tilesets = own, keys_of(own), self._folder, self._tilesets
        if own.template:
            path = folder / own.template
            template = self._linked(path, Template)
            if template.object.template:
                raise UserError(f"its template {path} has a template of its own; detach one of them")
            drawn, keys = _over(own, template.object), self._keys_of(template.object) | keys
            if not own.gid:
                folder, tilesets = path.parent, [template.tileset] if template.tileset else []
        if not (drawn.gid and drawn.visible):
            return Resolved(drawn, keys)
        tileset, tile = self._tile(drawn.gid & _TILE_NUMBER, tilesets, folder, notes)
        changes = _box(drawn, tileset) | {"class_name": drawn.class_name or tile.class_name}
        return Resolved(drawn.model_copy(update=changes), keys_of(tile) | keys)

    def _tile(
        self, gid: int, tilesets: list[Tileset], folder: Path, notes: list[str]
    ) -> tuple[Tileset, Tile]:
        earlier = [tileset for tileset in tilesets if tileset.firstgid <= gid]
        tileset = max(earlier, key=lambda each: each.firstgid, default=Tileset(firstgid=gid))
        number = gid - tileset.firstgid
        if tileset.source:
            try:
                tileset = self._linked(folder / tileset.source, Tileset)
            except MissingFile:
                notes.append("its tileset is missing, so its tile's class and properties are left out")
        return tileset, next((tile for tile in tileset.tiles if tile.id == number), Tile(id=number))

    def _keys_of(self, owner: Described) -> Keys:
        if id(owner) not in self._keys:
            self._keys[id(owner)] = keys_of(owner)
        return self._keys[id(owner)]

    def _linked(self, path: Path, model: type[E]) -> E:
        if (path, model) not in self._read:
            self.files.append(path)
            if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises for a name that is too long.
                raise MissingFile(
                    f"its {model.__name__.lower()} {printable(path)} is missing; put it back there"
                )
            self._bytes += path.stat().st_size
            if self._bytes > MAX_LINKED_BYTES:
                raise UserError(
                    f"the templates and tilesets are over the limit of {MAX_LINKED_BYTES:,} bytes"
                )
            self._read[path, model] = validate(model, read_file(path), path)
        return cast(E, self._read[path, model])


class MissingFile(UserError):
    pass


def _over(own: MapObject, template: MapObject) -> MapObject:
    changes = {key: getattr(own, key) for key in own.model_fields_set | {"x", "y"}}
    if any(changes.get(key) for key in _SHAPES):
        changes = _SHAPES | changes
    return template.model_copy(update=changes | {"class_name": own.class_name or template.class_name})


def _box(drawn: MapObject, tileset: Tileset) -> dict[str, float]:
    """The rectangle in which a tile object is shown. By default it hangs from its bottom left."""
    anchor = tileset.objectalignment.replace("unspecified", "bottomleft")
    width, height = drawn.width or tileset.tilewidth, drawn.height or tileset.tileheight
    across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
    down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
    across -= tileset.tileoffset.x / (tileset.tilewidth or width or 1)
    down -= tileset.tileoffset.y / (tileset.tileheight or height or 1)
    corner = complex(drawn.x, drawn.y) - turned(complex(across * width, down * height), drawn.rotation)
    return {"x": corner.real, "y": corner.imag, "width": width, "height": height}

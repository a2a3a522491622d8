"""What an object takes from elsewhere: from its template, and from the tile that it shows."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from pegenv.boards.tiled.elements import Described, Element, MapObject, Template, Tile, Tileset, read_file
from pegenv.boards.tiled.shapes import as_shown
from pegenv.boards.tiled.tiles import TILE_NUMBER, shapes_of
from pegenv.support.errors import UserError, printable
from pegenv.support.reading import MAX_FILE_BYTES
from pegenv.support.tables import validate

MAX_LINKED_BYTES = 2 * MAX_FILE_BYTES  # of a map's templates and tilesets together
_SHAPES = {"gid": 0, "ellipse": False, "capsule": False, "point": False, "polygon": None, "polyline": None}

E = TypeVar("E", bound=Element)


class Resolved(NamedTuple):
    """A shape that an object shows."""

    drawn: MapObject  # with `x`, `y` at its top left
    owners: list[Described]  # of its properties; a later one's beat an earlier one's
    tileset: Tileset | None = None


class Links:
    """The files that a map refers to, each read once."""

    def __init__(self, folder: Path, tilesets: list[Tileset]) -> None:
        self.files: list[Path] = []
        self._folder, self._tilesets = folder, tilesets
        self._linked = cache(self._read)
        self._bytes = 0

    def resolved(self, own: MapObject) -> list[Resolved]:
        """Its own values over its template's, over its tile's."""
        drawn, folder, tilesets = own, self._folder, self._tilesets
        owners: list[Described] = [own]
        if own.template:
            path = folder / own.template
            template = self._linked(path, Template)
            if template.object.template:
                raise UserError(f"its template {path} has a template of its own; detach one of them")
            drawn, owners = _over(own, template.object), [template.object, own]
            if not own.gid:
                folder, tilesets = path.parent, [template.tileset] if template.tileset else []
        if not (drawn.gid and drawn.visible):
            return [Resolved(as_shown(drawn), owners)]
        tileset, tile = self._tile(drawn.gid & TILE_NUMBER, tilesets, folder)
        return [
            Resolved(
                shape.model_copy(
                    update={"class_name": drawn.class_name or shape.class_name or tile.class_name}
                ),
                [tile, tile.objectgroup, shape, *owners],
                tileset,
            )
            for shape in shapes_of(drawn, tile, tileset)
        ]

    def _tile(self, gid: int, tilesets: list[Tileset], folder: Path) -> tuple[Tileset, Tile]:
        if not (earlier := [tileset for tileset in tilesets if tileset.firstgid <= gid]):
            raise UserError(f"no tileset has its tile, of gid {gid}; add the tileset, or place it anew")
        tileset = max(earlier, key=lambda each: each.firstgid)
        number = gid - tileset.firstgid
        if tileset.source:
            tileset = self._linked(folder / tileset.source, Tileset)
        if tileset.tileproperties:
            raise UserError("its tileset has tileproperties, of an old format; save it in Tiled 1.2 or later")
        return tileset, next((tile for tile in tileset.tiles if tile.id == number), Tile(id=number))

    def _read(self, path: Path, model: type[E]) -> E:
        if not os.path.isdir(path.parent):  # noqa: PTH112  # Tiled follows `..` out of a folder that is not there.
            path = Path(os.path.normpath(path))
        self.files.append(path)
        if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises for a name that is too long.
            raise UserError(f"its {model.__name__.lower()} {printable(path)} is missing; put it back there")
        self._bytes += path.stat().st_size
        if self._bytes > MAX_LINKED_BYTES:
            raise UserError(f"the templates and tilesets are over the limit of {MAX_LINKED_BYTES:,} bytes")
        return validate(model, read_file(path), path)


def _over(own: MapObject, template: MapObject) -> MapObject:
    changes = {key: getattr(own, key) for key in own.model_fields_set | {"x", "y"}}
    if not (own.width and own.height):  # Tiled takes both sides from the one or from the other.
        changes |= {"width": template.width, "height": template.height}
    if any(changes.get(key) for key in _SHAPES):
        changes = _SHAPES | changes
    return template.model_copy(update=changes | {"class_name": own.class_name or template.class_name})

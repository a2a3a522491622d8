"""Where a tile object's picture is shown, and the collision shapes in it."""

from pegenv.boards.tiled.elements import MapObject, Point, Tile, Tileset
from pegenv.boards.tiled.shapes import as_shown, turned
from pegenv.support.errors import UserError

TILE_NUMBER = 2**28 - 1  # A gid's higher bits flip the picture.
_LEFT_TO_RIGHT, _UPSIDE_DOWN, _DIAGONALLY = 2**31, 2**30, 2**29


def shapes_of(drawn: MapObject, tile: Tile, tileset: Tileset) -> list[MapObject]:
    """The tile's collision shapes, or else its whole picture, as if they were drawn on the object's layer."""
    shapes = tile.objectgroup.objects
    if shapes and tileset.grid.orientation != "orthogonal":
        raise UserError("its tileset's grid is isometric, which skews collision shapes; make it Orthogonal")
    if any(shape.template or shape.gid for shape in shapes):
        raise UserError("a collision shape of its tile is a template or a tile; draw a plain shape there")
    size = _own_size(drawn, tile, tileset)
    box = complex(drawn.width or size.real, drawn.height or size.imag)
    if drawn.gid & _DIAGONALLY and (shapes or box.real != box.imag):
        raise UserError("its tile is flipped diagonally; place it anew, and set its rotation instead")
    scale = complex(box.real / size.real, box.imag / size.imag)
    if tileset.fillmode == "preserve-aspect-fit":
        scale = min(scale.real, scale.imag) * (1 + 1j)
    anchor = tileset.objectalignment.replace("unspecified", "bottomleft")
    across = 0.5 if "left" in anchor else -0.5 if "right" in anchor else 0
    down = 0.5 if "top" in anchor else -0.5 if "bottom" in anchor else 0
    middle = _scaled(complex(across, down), box) + _scaled(tileset.tileoffset.place, scale)
    flips = complex(-1 if drawn.gid & _LEFT_TO_RIGHT else 1, -1 if drawn.gid & _UPSIDE_DOWN else 1)
    scale = _scaled(scale, flips)
    corner = drawn.place + turned(middle - _scaled(size / 2, scale), drawn.rotation)
    whole = MapObject(width=size.real, height=size.imag, gid=drawn.gid)
    return [_placed(as_shown(shape), corner, scale, drawn.rotation) for shape in shapes or [whole]]


def _own_size(drawn: MapObject, tile: Tile, tileset: Tileset) -> complex:
    """In a collection of images each tile has its own, and may be a part of its image."""
    width, height = tile.width or tile.imagewidth, tile.height or tile.imageheight
    if not tile.image:
        width, height = width or tileset.tilewidth, height or tileset.tileheight
    if not (tile.objectgroup.objects or tileset.tileoffset.place or tileset.fillmode != "stretch"):
        width, height = width or drawn.width, height or drawn.height  # Any size gives the same box.
    if not (width and height):
        raise UserError("its tileset does not give its tile's width and height; save the tileset in Tiled")
    return complex(width, height)


def _placed(shape: MapObject, corner: complex, scale: complex, degrees: float) -> MapObject:
    """A shape of a picture that is scaled, and then turned about its `corner`."""

    def moved(point: complex) -> complex:
        return _scaled(turned(point, shape.rotation), scale)

    start = corner + turned(_scaled(shape.place, scale), degrees)
    changes: dict[str, object]
    if points := shape.polygon or shape.polyline:
        path = [Point.model_construct(x=to.real, y=to.imag) for to in (moved(at.place) for at in points)]
        changes = {"polygon" if shape.polygon else "polyline": path, "rotation": degrees}
    else:
        across, down = moved(shape.width), moved(1j * shape.height)
        if abs((across * down.conjugate()).real) > 1e-4 * abs(across * down):
            raise UserError("it is stretched, which skews its tile's turned collision shape; keep its aspect")
        rotation = degrees + (shape.rotation if scale.real * scale.imag > 0 else -shape.rotation)
        start += turned((across + down) / 2, degrees) - turned(complex(abs(across), abs(down)) / 2, rotation)
        changes = {"width": abs(across), "height": abs(down), "rotation": rotation}
    return shape.model_copy(update=changes | {"x": start.real, "y": start.imag})


def _scaled(point: complex, scale: complex) -> complex:
    return complex(point.real * scale.real, point.imag * scale.imag)

"""The parts of Tiled's files that bear on a board, under the names of its JSON format."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, ConfigDict, Field

from pegenv.boards.tiled.tmx import as_table, parse_xml
from pegenv.boards.units import between
from pegenv.support.reading import MAX_NESTING, read_table, read_text
from pegenv.support.tables import NotTruthValue, Table

XML_SUFFIXES = (".tmx", ".tx", ".tsx", ".xml")
MAX_PROPERTIES = 128  # of one map, layer or object

Number = Annotated[float, between(-(10**9), 10**9), NotTruthValue]
Whole = Annotated[int, between(0, 2**32), NotTruthValue]
Alignment = Literal[
    "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom",
    "bottomright",
]  # fmt: skip


def read_file(path: Path) -> dict[str, Any]:
    """A map, a template, a tileset or a project, in either of Tiled's formats."""
    if path.suffix.lower() in XML_SUFFIXES:
        return as_table(parse_xml(read_text(path), path))
    return read_table(path, depth=2 * MAX_NESTING)  # Each of XML's elements is a table within a list.


class Element(Table):
    model_config = ConfigDict(extra="ignore")


class Property(Element):
    name: str
    type: str = "string"
    propertytype: str = Field(default="", validation_alias=AliasChoices("propertytype", "propertyType"))
    value: Any = ""


class Described(Element):
    """What can have a class and custom properties."""

    class_name: str = Field(default="", validation_alias="class")
    properties: list[Property] = Field(default=[], max_length=MAX_PROPERTIES)


class Typed(Described):
    """An object or a tile, whose class only Tiled 1.9 saves as `class`."""

    class_name: str = Field(default="", validation_alias=AliasChoices("class", "type"))


class Point(Element):
    x: Number = 0
    y: Number = 0

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)


class MapObject(Typed, Point):
    """A rectangle, unless it says otherwise. It is turned clockwise about `x`, `y`."""

    name: str = ""
    template: str = ""
    visible: bool = True
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    gid: Whole = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Any = None


class Layer(Described):
    type: Literal["objectgroup", "group", "tilelayer", "imagelayer"]
    name: str = ""
    visible: bool = True
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    data: Any = None
    chunks: Any = None
    objects: list[dict[str, Any]] = Field(default_factory=list)  # Checked singly, so that faults name them.
    layers: list["Layer"] = Field(default_factory=list)


class CollisionShapes(Described):
    objects: list[MapObject] = Field(default=[], max_length=512)


class Tile(Typed):
    id: Whole
    image: Any = None
    imagewidth: Whole = 0
    imageheight: Whole = 0
    width: Number = 0
    height: Number = 0
    objectgroup: CollisionShapes = Field(default_factory=CollisionShapes)


class Grid(Element):
    orientation: str = "orthogonal"


class Tileset(Described):
    """All of one, or only where to find it."""

    firstgid: Whole = 1
    source: str = ""
    name: str = ""
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    objectalignment: Alignment = "unspecified"
    tilewidth: Whole = 0
    tileheight: Whole = 0
    tileoffset: Point = Point()
    grid: Grid = Grid()
    tiles: list[Tile] = Field(default_factory=list)
    tileproperties: Any = None  # JSON before Tiled 1.2


class Template(Element):
    object: MapObject
    tileset: Tileset | None = None


class CustomType(Element):
    """A class, which has members, or an enum, which has values."""

    name: str
    type: str = "class"
    uses: set[str] = Field(
        {"property", "map", "layer", "object", "tileset", "tile"}, validation_alias="useAs"
    )
    members: list[Property] = Field([], validation_alias=AliasChoices("members", "properties"))
    values: list[str] = Field(default_factory=list)
    storage: str = Field("string", validation_alias="storageType")
    is_flags: bool = Field(False, validation_alias="valuesAsFlags")


class ProjectFile(Element):
    folders: list[str] = Field(default_factory=list)
    types: list[CustomType] = Field([], validation_alias="propertyTypes")
    object_types: str = Field("", validation_alias="objectTypesFile")


class Map(Described):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Whole
    height: Whole
    tilewidth: Whole
    tileheight: Whole
    tilesets: list[Tileset] = Field([], max_length=256)
    layers: list[Layer] = Field(default_factory=list)

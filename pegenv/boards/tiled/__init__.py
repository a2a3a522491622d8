"""Boards as maps of the Tiled editor: `.tmx` and `.tmj` files."""

from pegenv.boards.tiled.editing import edited
from pegenv.boards.tiled.reading import Drawing, linked_files
from pegenv.boards.tiled.writing import as_tmj, as_tmx

MAP_SUFFIXES = (".tmx", ".tmj")

__all__ = ["MAP_SUFFIXES", "Drawing", "as_tmj", "as_tmx", "edited", "linked_files"]
